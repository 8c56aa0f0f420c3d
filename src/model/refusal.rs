//! Why the server refuses a request.

use std::fmt;
use std::time::Duration;

use super::{Size, countdown};

/// A refusal has a reason for programs and a sentence for people.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Refusal {
    pub reason: Reason,
    pub message: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Reason {
    /// A reason from a newer server. Its message still tells the player what happened.
    Other,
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
}

impl Refusal {
    pub fn new(reason: Reason, message: impl Into<String>) -> Self {
        Self { reason, message: message.into() }
    }

    pub fn locked(left: Duration) -> Self {
        Self::new(Reason::Locked, format!("locked for another {}", countdown(left)))
    }

    pub fn off_canvas(x: impl fmt::Display, y: impl fmt::Display, size: Size) -> Self {
        let last = size.clamp(i32::MAX, i32::MAX);
        let message = format!("{x},{y} is off the {size} canvas, which runs from 0,0 to {last}");
        Self::new(Reason::OffCanvas, message)
    }

    pub fn other_round() -> Self {
        Self::new(Reason::Paused, "the round has changed since that pixel was chosen")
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
        Self::new(Reason::Storage, "the host's disk is full or failing; no turn was spent")
    }
}
