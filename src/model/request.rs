//! What a player can ask to have done to the canvas.

use super::Pixel;

/// It is sent with a [`RequestId`](super::RequestId), and applied once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Request {
    Place(Pixel),
    Undo,
}

impl Request {
    pub fn pixel(self) -> Option<Pixel> {
        match self {
            Self::Place(pixel) => Some(pixel),
            Self::Undo => None,
        }
    }
}
