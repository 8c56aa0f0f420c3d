//! What a player can ask to have changed, and what comes of that.

use serde::{Deserialize, Serialize};

use super::{AdminResult, DeviceId, Name, Pixel, Refusal, Token};

/// It is sent with a [`RequestId`](super::RequestId), and applied once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Request {
    Place(Pixel),
    /// Takes back the player's latest pixel.
    Undo,
    PickTeam(Name),
    Edit(Edit),
}

/// A change to the player's own name or devices. Making one twice is the same as making it once.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Edit {
    /// Makes a token that the client has drawn a device of the player's, which only plays.
    AddBot(Token),
    Revoke(DeviceId),
    Rename(Name),
}

impl Request {
    pub fn paints(&self) -> bool {
        matches!(self, Self::Place(_) | Self::Undo)
    }

    pub fn pixel(&self) -> Option<Pixel> {
        if let Self::Place(pixel) = self { Some(*pixel) } else { None }
    }
}

/// What has come of a request or of an admin command.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Applied,
    /// It was so already. No turn was spent.
    Unchanged,
    Refused(Refusal),
    CommandDone(AdminResult),
}
