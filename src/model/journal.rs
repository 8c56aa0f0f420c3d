//! What has happened lately, as the host's console lists it.

use serde::{Deserialize, Serialize};

use super::{Name, WallTime, limits, read};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LogEntry {
    pub at: WallTime,
    #[serde(deserialize_with = "read::line::<{ limits::MESSAGE_COLUMNS }, _>")]
    pub text: String,
    pub kind: EntryKind,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum EntryKind {
    News,
    Trouble,
    Command(LoggedCommand),
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct LoggedCommand {
    pub number: u32,
    /// What follows `termplace admin`. It is empty for a command of termplace 0.1, and for the end of a countdown.
    #[serde(deserialize_with = "read::line::<{ limits::MESSAGE_COLUMNS }, _>")]
    pub spelling: String,
    /// Who gave it, unless the host did.
    pub moderator: Option<Name>,
    /// Whether it has changed something, and the asker may take that back.
    pub can_undo: bool,
    pub is_undone: bool,
}
