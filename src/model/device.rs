//! A player's devices, each of which has a secret of its own.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{WallTime, ago, limits, ms, text};

/// Counts from 1 over all players' devices.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DeviceId(pub u32);

impl DeviceId {
    /// Its place in a list of all devices.
    pub fn index(self) -> usize {
        (self.0 as usize).wrapping_sub(1)
    }
}

impl fmt::Display for DeviceId {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum DeviceKind {
    Terminal,
    SshKey,
    /// One visit by ssh with no key. It has no secret to come back with.
    SshVisit,
    Browser,
    Bot,
    /// It is from termplace 0.1, and has not been here since.
    Unknown,
}

impl DeviceKind {
    const ALL: [Self; 6] =
        [Self::Terminal, Self::SshKey, Self::SshVisit, Self::Browser, Self::Bot, Self::Unknown];

    /// As people, JSON and the canvas file have it.
    pub fn word(self) -> &'static str {
        match self {
            Self::Terminal => "terminal",
            Self::SshKey => "ssh",
            Self::SshVisit => "ssh-without-key",
            Self::Browser => "browser",
            Self::Bot => "bot",
            Self::Unknown => "unknown",
        }
    }

    pub fn from_word(word: &str) -> Self {
        Self::ALL.into_iter().find(|kind| kind.word() == word).unwrap_or(Self::Unknown)
    }
}

/// What is to become of a device that the server does not know.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Arrival {
    /// A new player, with a number added to a name that is taken.
    #[default]
    New,
    /// Likewise, but the name of a player who is away is refused, so that a person can be asked.
    Ask,
    /// The player with that name, once the host or a moderator has confirmed it.
    Claim,
    /// The player whose link code this is, as it was typed.
    Link(String),
}

impl Arrival {
    pub fn link(typed: &str) -> Self {
        Self::Link(text::clean(typed, limits::ADMIT_CODE_COLUMNS))
    }
}

/// What its player and the host are shown of a device.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct DeviceInfo {
    pub id: DeviceId,
    pub kind: DeviceKind,
    pub last_seen: WallTime,
    /// How long ago that was, since a screen reads no calendar.
    #[serde(rename = "away_ms", with = "ms")]
    pub away: Duration,
    pub is_online: bool,
    /// Whether it may do all that its player may. Any other only plays.
    pub is_trusted: bool,
    /// Whether it is the one that has asked.
    pub is_this: bool,
}

impl DeviceInfo {
    pub fn powers(&self) -> &'static str {
        if self.is_trusted { "all" } else { "only plays" }
    }

    /// When it was last here, in a few words.
    pub fn state(&self) -> String {
        match self {
            Self { is_this: true, .. } => "this one".to_owned(),
            Self { is_online: true, .. } => "online".to_owned(),
            _ => ago(self.away),
        }
    }
}
