//! What the host can tell a server to do, and what it says back.

use std::time::Duration;

use super::{Area, ColorIndex, Name, QuizConfig, Size, Template, WallTime};

#[derive(Clone, Debug, PartialEq)]
pub enum AdminCommand {
    Kick(Name),
    Ban {
        name: Name,
        rollback: bool,
    },
    Unban(Name),
    Rollback {
        name: Name,
        since: Option<WallTime>,
        area: Option<Area>,
    },
    Restore {
        area: Area,
        to: WallTime,
    },
    /// Restores to this long ago, by the server's calendar.
    Rewind {
        area: Area,
        by: Duration,
    },
    Fill {
        area: Area,
        color: ColorIndex,
    },
    Protect(Area),
    Unprotect(Area),
    Pause,
    Resume,
    Cooldown(Duration),
    Grow(Size),
    Say(String),
    Doors {
        closed: bool,
    },
    Admit(String),
    FinishIn(Duration),
    Template(Option<Template>),
    /// Starts a round, or calls one off.
    Quiz(Option<QuizConfig>),
    /// Takes back the latest command that painted and has not been taken back.
    Undo,
    PlayersPerAddress(u32),
}

/// A command that has been carried out and stored.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AdminResult {
    pub report: String,
    /// How many pixels it painted.
    pub pixels: u64,
    /// Later than all that came before it, so restoring to a millisecond earlier undoes it.
    pub at: WallTime,
}

/// How far a long command has come.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct AdminProgress {
    /// Its present stage, such as "filling an area".
    pub doing: String,
    /// Of that stage.
    pub percent: u8,
    /// Whether players' pixels wait until it is over.
    pub holds_placing: bool,
}

impl AdminProgress {
    /// What players are told while their pixels wait.
    pub fn notice(&self) -> Option<String> {
        let Self { doing, percent, holds_placing } = self;
        holds_placing
            .then(|| format!("the host is {doing} ({percent}%); pixels wait until that is done"))
    }
}

/// What the host is shown of a player.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PlayerInfo {
    pub name: Name,
    pub online: bool,
    pub banned: bool,
    /// The address that the player last came from; `None` for the host's own machine.
    pub address: Option<String>,
    pub placed: u32,
    pub last_seen: WallTime,
}
