//! The parts of messages that are about roles, teams and standings, and their conversions.

use serde::{Deserialize, Serialize};

use super::admin::PlayerInfo;
use crate::model::{self, Name, limits, text};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Profile {
    pub team: Option<String>,
    pub is_moderator: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Person {
    pub info: PlayerInfo,
    pub profile: Profile,
    pub admit_code: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Score {
    pub standing: u32,
    pub placed: u32,
    pub quiz: i32,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerStanding {
    pub name: String,
    pub team: Option<String>,
    pub score: Score,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct TeamStanding {
    pub name: String,
    pub members: u32,
    pub score: Score,
    pub template_percent: Option<u8>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct StandingsPage {
    pub round: u32,
    pub players: Vec<PlayerStanding>,
    pub teams: Vec<TeamStanding>,
    pub is_last: bool,
}

impl From<model::Profile> for Profile {
    fn from(model::Profile { team, is_moderator }: model::Profile) -> Self {
        Self { team: team.as_ref().map(Name::to_string), is_moderator }
    }
}

impl From<Profile> for model::Profile {
    fn from(Profile { team, is_moderator }: Profile) -> Self {
        Self { team: team.as_deref().map(Name::lossy), is_moderator }
    }
}

impl From<model::PlayerInfo> for Person {
    fn from(player: model::PlayerInfo) -> Self {
        let model::PlayerInfo { online, banned, address, placed, admit_code, .. } = player;
        let (name, seen_ms) = (player.name.to_string(), player.last_seen.unix_ms());
        let info = PlayerInfo { name, online, banned, address, placed, seen_ms };
        Self { info, profile: player.profile.into(), admit_code }
    }
}

impl From<Person> for model::PlayerInfo {
    fn from(Person { info, profile, admit_code }: Person) -> Self {
        let admit_code = admit_code.map(|code| text::clean(&code, limits::ADMIT_CODE_COLUMNS));
        Self { profile: profile.into(), admit_code, ..info.into() }
    }
}

impl From<model::Score> for Score {
    fn from(model::Score { standing, placed, quiz }: model::Score) -> Self {
        Self { standing, placed, quiz }
    }
}

impl From<Score> for model::Score {
    fn from(Score { standing, placed, quiz }: Score) -> Self {
        Self { standing, placed, quiz }
    }
}

impl From<model::TeamStanding> for TeamStanding {
    fn from(
        model::TeamStanding { name, members, score, template_percent }: model::TeamStanding,
    ) -> Self {
        Self { name: name.to_string(), members, score: score.into(), template_percent }
    }
}

impl From<TeamStanding> for model::TeamStanding {
    fn from(TeamStanding { name, members, score, template_percent }: TeamStanding) -> Self {
        let template_percent = template_percent.map(|percent| percent.min(100));
        Self { name: Name::lossy(&name), members, score: score.into(), template_percent }
    }
}

impl From<model::StandingsPage> for StandingsPage {
    fn from(model::StandingsPage { standings, is_last }: model::StandingsPage) -> Self {
        let player = |model::PlayerStanding { name, team, score }| PlayerStanding {
            name: name.to_string(),
            team: team.as_ref().map(Name::to_string),
            score: score.into(),
        };
        Self {
            round: standings.round,
            players: standings.players.into_iter().map(player).collect(),
            teams: standings.teams.into_iter().map(Into::into).collect(),
            is_last,
        }
    }
}

impl From<StandingsPage> for model::StandingsPage {
    fn from(StandingsPage { round, players, teams, is_last }: StandingsPage) -> Self {
        let player = |PlayerStanding { name, team, score }| model::PlayerStanding {
            name: Name::lossy(&name),
            team: team.as_deref().map(Name::lossy),
            score: score.into(),
        };
        let standings = model::Standings {
            round,
            players: players.into_iter().take(limits::ROSTER_PAGE).map(player).collect(),
            teams: teams.into_iter().take(limits::TEAMS).map(Into::into).collect(),
        };
        Self { standings, is_last }
    }
}
