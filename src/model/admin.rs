//! What the host can tell a server to do, and what it says back.

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    Agenda, Area, ColorIndex, DeviceId, InviteKey, Name, QuizConfig, QuizStep, Refusal, Scoring,
    Size, Template, WallTime, limits, ms, read,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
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
        #[serde(rename = "by_ms", with = "ms")]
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
    Cooldown(#[serde(with = "ms")] Duration),
    Grow(Size),
    Say(String),
    Doors {
        closed: bool,
    },
    Admit(String),
    FinishIn(#[serde(with = "ms")] Duration),
    Template(Option<Template>),
    /// Starts a round, or calls one off.
    Quiz(Option<QuizConfig>),
    /// Takes back the command with this number, or else the giver's latest.
    Undo(Option<u32>),
    PlayersPerAddress(u32),
    Rename {
        name: Name,
        new_name: Name,
    },
    Merge {
        from: Name,
        into: Name,
    },
    Moderator {
        name: Name,
        is_moderator: bool,
    },
    Title(String),
    AddTeam(Name),
    RemoveTeam(Name),
    Assign {
        name: Name,
        team: Name,
    },
    Shuffle {
        seed: u64,
    },
    TeamTemplate {
        team: Name,
        template: Option<Template>,
    },
    NewRound,
    /// Makes a player's wrong answer a right one, with all that are like it. Without a question it is their latest.
    Accept {
        name: Name,
        question: Option<u16>,
    },
    Revoke {
        name: Name,
        device: DeviceId,
    },
    /// Claims, each by its code and the name that it is to.
    Confirm(Vec<(String, Name)>),
    /// Replaces the invitation's key with one that the client has drawn.
    Invitation(InviteKey),
    Scoring(Scoring),
    TeamColor {
        team: Name,
        color: ColorIndex,
    },
    Agenda(Agenda),
    QuizStep(QuizStep),
    /// Gives a team to everybody who is online and has none.
    Deal,
}

impl AdminCommand {
    /// Sets a team's template, or else everybody's.
    pub fn template(team: Option<Name>, template: Option<Template>) -> Self {
        match team {
            Some(team) => Self::TeamTemplate { team, template },
            None => Self::Template(template),
        }
    }

    pub fn is_for_moderators(&self) -> bool {
        matches!(
            self,
            Self::Kick(_)
                | Self::Ban { .. }
                | Self::Rollback { .. }
                | Self::Rename { .. }
                | Self::Admit(_)
                | Self::Confirm(_)
                | Self::Protect(_)
                | Self::Undo(_)
        )
    }
}

/// What the host has made of a player.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Profile {
    pub team: Option<Name>,
    pub is_moderator: bool,
}

/// Whether a connection that has asked to be a player is one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum JoinAnswer {
    Joined {
        name: Name,
        profile: Profile,
        /// Whether this device may do all that its player may. Any other only plays.
        is_trusted: bool,
    },
    Refused {
        why: Refusal,
        /// The code for the host to admit or confirm, if the newcomer has to wait for that.
        #[serde(deserialize_with = "read::optional_line::<{ limits::ADMIT_CODE_COLUMNS }, _>")]
        admit_code: Option<String>,
    },
}

/// A command that has been carried out and stored.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AdminResult {
    pub number: u32,
    /// Whether it has changed something that `admin undo` can take back.
    pub can_undo: bool,
    #[serde(deserialize_with = "read::line::<{ limits::MESSAGE_COLUMNS }, _>")]
    pub report: String,
    /// How many pixels it painted.
    pub pixels: u64,
    /// Later than all that came before it, so restoring to a millisecond earlier undoes it.
    pub at: WallTime,
}

impl fmt::Display for AdminResult {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} (command {})", self.report, self.number)
    }
}

/// How far a long command has come.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct AdminProgress {
    /// Its present stage, such as "filling an area".
    #[serde(deserialize_with = "read::line::<{ limits::TITLE_COLUMNS }, _>")]
    pub doing: String,
    /// Of that stage.
    #[serde(deserialize_with = "read::percent")]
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

/// What the host is shown of a player, or of somebody who waits to be one.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerInfo {
    pub name: Name,
    pub online: bool,
    /// Whether they are online, and have long had a turn without using it.
    pub is_idle: bool,
    pub banned: bool,
    /// The address that the player last came from, and empty once that is forgotten. `None` for the host's
    /// own machine, and to a moderator.
    #[serde(deserialize_with = "read::optional_line::<{ limits::TITLE_COLUMNS }, _>")]
    pub address: Option<String>,
    pub placed: u32,
    pub last_seen: WallTime,
    pub profile: Profile,
    /// Only somebody who waits has one.
    #[serde(deserialize_with = "read::optional_line::<{ limits::ADMIT_CODE_COLUMNS }, _>")]
    pub admit_code: Option<String>,
    /// For somebody who says that they are the player of this name.
    pub claim: Option<Claim>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Claim {
    /// Why it is not confirmed together with others.
    #[serde(deserialize_with = "read::optional_line::<{ limits::TITLE_COLUMNS }, _>")]
    pub doubt: Option<String>,
    /// Whether it concerns a moderator, so that no other can confirm it.
    pub is_for_host: bool,
    /// The name that they play under meanwhile.
    pub plays_as: Option<Name>,
}

impl PlayerInfo {
    /// In a word.
    pub fn state(&self) -> &'static str {
        match self {
            Self { claim: Some(_), .. } => "claiming",
            Self { admit_code: Some(_), .. } => "waiting",
            Self { banned: true, .. } => "banned",
            Self { online: true, .. } => "online",
            _ => "away",
        }
    }

    /// Whether it is a player, and not somebody who waits.
    pub fn is_player(&self) -> bool {
        self.admit_code.is_none()
    }

    /// What [`AdminCommand::Confirm`] takes, if this is a claim.
    pub fn to_confirm(&self) -> Option<(String, Name)> {
        self.claim.as_ref().and(self.admit_code.clone()).map(|code| (code, self.name.clone()))
    }

    /// Whether it is a claim that can be confirmed together with others.
    pub fn is_plain_claim(&self) -> bool {
        self.claim.as_ref().is_some_and(|claim| claim.doubt.is_none())
    }

    /// What there is to know before a claim is confirmed.
    pub fn note(&self) -> String {
        let Some(Claim { doubt, plays_as, .. }) = &self.claim else { return String::new() };
        let meanwhile = plays_as.as_ref().map(|name| format!("plays as {name} meanwhile"));
        Vec::from_iter(doubt.clone().into_iter().chain(meanwhile)).join("; ")
    }

    /// Those who wait come first, and then those who are online.
    pub fn sort_key(&self) -> (bool, bool, String) {
        (self.admit_code.is_none(), !self.online, self.name.key())
    }
}
