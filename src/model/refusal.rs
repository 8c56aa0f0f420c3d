//! Why the server refuses a request.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Cause, Size, countdown, limits, read};

/// A refusal has a reason for programs and a sentence for people.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Refusal {
    pub reason: Reason,
    #[serde(deserialize_with = "read::line::<{ limits::MESSAGE_COLUMNS }, _>")]
    pub message: String,
    #[serde(default)]
    pub cause: Option<Cause>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Reason {
    /// Its message tells the player what happened.
    Other,
    /// It keeps its place, since every version of the protocol has to read it.
    Version,
    Protocol,
    Stopping,
    TooSlow,
    Full,
    BadName,
    NotJoined,
    Locked,
    OffCanvas,
    BadColor,
    Storage,
    Superseded,
    NoUndo,
    Paused,
    Protected,
    Banned,
    /// A newcomer has to be admitted by the host.
    Waiting,
    Kicked,
    NotHost,
    BadCommand,
    /// An admin command was given up at its sender's request.
    Cancelled,
    /// The server has not the key of the canvas that it names. It is the client that refuses.
    OtherKey,
    Revoked,
    /// The name is that of a player who is away.
    NameKnown,
    /// The host or a moderator has to confirm that this is that player.
    Claimed,
    WrongCode,
    Uninvited,
}

impl Refusal {
    pub fn new(reason: Reason, message: impl Into<String>) -> Self {
        Self { reason, message: message.into(), cause: None }
    }

    pub fn other(message: impl Into<String>) -> Self {
        Self::new(Reason::Other, message)
    }

    /// Whether a client has to give up, and not try again by itself.
    pub fn is_final(&self) -> bool {
        matches!(
            self.reason,
            Reason::Kicked | Reason::OtherKey | Reason::Revoked | Reason::Uninvited
        )
    }

    /// Whether a join that gets it waits for its person to answer, and so is not sent again.
    pub fn needs_answer(&self) -> bool {
        matches!(self.reason, Reason::BadName | Reason::NameKnown | Reason::WrongCode)
    }

    pub fn locked(left: Duration) -> Self {
        Self::new(Reason::Locked, format!("locked for another {}", countdown(left)))
    }

    pub fn off_canvas(x: impl fmt::Display, y: impl fmt::Display, size: Size) -> Self {
        let last = size.clamp(i32::MAX, i32::MAX);
        let message = format!("{x},{y} is off the {size} canvas, which runs from 0,0 to {last}");
        Self::new(Reason::OffCanvas, message)
    }

    /// What a client is told whose protocol is not the server's.
    pub fn other_version(is_client_older: bool) -> Self {
        let message = if is_client_older {
            "your termplace is older than this server's; update it, or open the server's page afresh in a browser"
        } else {
            "this server's termplace is older than yours; its host has to update it, or you can play on its page"
        };
        Self::new(Reason::Version, message)
    }

    pub fn uninvited(has_offered_key: bool) -> Self {
        let (cause, what) = match has_offered_key {
            true => (Cause::WrongInvitation, "that invitation is wrong, or has been replaced"),
            false => (Cause::Uninvited, "this canvas is private"),
        };
        cause.refusal(format!("{what}; ask the host for the link that invites you"))
    }

    pub fn finished() -> Self {
        Cause::Finished.refusal("the event has finished")
    }

    pub fn other_round() -> Self {
        Cause::OtherRound.refusal("the round has changed since that pixel was chosen")
    }

    pub fn unknown_token() -> Self {
        let message = "no player on this canvas has that token; copy it again, from the page's \
                       menu or from `termplace token`";
        Self::new(Reason::NotJoined, message)
    }

    pub fn command_not_stored(cause: impl fmt::Display) -> Self {
        Self::new(Reason::Storage, format!("{cause}; nothing was changed"))
    }

    pub fn storage() -> Self {
        Cause::NotStored.refusal("the host's disk is full or failing; no turn was spent")
    }
}
