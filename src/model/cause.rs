//! The refusals that a player meets in ordinary play, as codes that a client can put into its own language.

use serde::{Deserialize, Serialize};

use super::{Name, Reason, Refusal, read};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Cause {
    Finished,
    Paused,
    /// The round has changed since the pixel was chosen.
    OtherRound,
    Protected {
        x: u16,
        y: u16,
    },
    Banned,
    Kicked,
    Stopping,
    TooSlow,
    /// The host's disk is full or failing.
    NotStored,
    /// A quiz has no seat left.
    GameFull,
    NameEmpty,
    NameTooLong,
    /// The player whom a newcomer claims to be has been renamed or banned.
    NameGone {
        name: Name,
    },
    NameKnown {
        name: Name,
    },
    NameTaken {
        name: Name,
    },
    NameSetByHost,
    RenameWait {
        left_ms: u32,
    },
    /// The host has to admit the code.
    Waiting {
        #[serde(deserialize_with = "read::code")]
        code: String,
    },
    /// The host has to confirm the code.
    Claimed {
        name: Name,
        #[serde(deserialize_with = "read::code")]
        code: String,
    },
    WrongCode,
    TooManyCodes,
    RevokedByHost,
    RevokedByPlayer,
    ConfirmationUndone,
    Uninvited,
    WrongInvitation,
    UndoTooLate,
    UndoCovered,
    UndoTooOften,
    TeamSetByHost {
        team: Name,
    },
    /// The player has placed a pixel for this team.
    TeamFixed {
        team: Name,
    },
    TooManyDevices,
    /// An answer about the history is too large to send.
    TooLarge,
    HistoryUnreadable,
}

impl Cause {
    /// `message` says the same in English, and may add details.
    pub fn refusal(self, message: impl Into<String>) -> Refusal {
        Refusal { reason: self.reason(), message: message.into(), cause: Some(self) }
    }

    fn reason(&self) -> Reason {
        match self {
            Self::Finished | Self::Paused | Self::OtherRound => Reason::Paused,
            Self::Protected { .. } => Reason::Protected,
            Self::Banned => Reason::Banned,
            Self::Kicked => Reason::Kicked,
            Self::Stopping => Reason::Stopping,
            Self::TooSlow => Reason::TooSlow,
            Self::NotStored | Self::HistoryUnreadable => Reason::Storage,
            Self::GameFull => Reason::Full,
            Self::NameEmpty | Self::NameTooLong | Self::NameGone { .. } => Reason::BadName,
            Self::NameKnown { .. } => Reason::NameKnown,
            Self::Waiting { .. } => Reason::Waiting,
            Self::Claimed { .. } => Reason::Claimed,
            Self::WrongCode | Self::TooManyCodes => Reason::WrongCode,
            Self::RevokedByHost | Self::RevokedByPlayer => Reason::Revoked,
            Self::Uninvited | Self::WrongInvitation => Reason::Uninvited,
            Self::UndoTooLate | Self::UndoCovered | Self::UndoTooOften => Reason::NoUndo,
            Self::NameTaken { .. }
            | Self::NameSetByHost
            | Self::RenameWait { .. }
            | Self::ConfirmationUndone
            | Self::TeamSetByHost { .. }
            | Self::TeamFixed { .. }
            | Self::TooManyDevices
            | Self::TooLarge => Reason::Other,
        }
    }
}
