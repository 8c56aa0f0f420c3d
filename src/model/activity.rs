//! What other players are doing.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Name, Pixel, Position, Scoring, TeamStanding, limits, ms, read};

/// A pixel that somebody means to paint.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Intent {
    pub name: Name,
    pub position: Position,
}

/// The lists in the side panel.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Activity {
    #[serde(deserialize_with = "read::list::<{ limits::LISTED_ONLINE }, _, _>")]
    pub online: Vec<Name>,
    /// Newest first.
    #[serde(deserialize_with = "read::list::<{ limits::LISTED_RECENT }, _, _>")]
    pub recent: Vec<Recent>,
    /// Most pixels standing first.
    #[serde(deserialize_with = "read::list::<{ limits::LISTED_LEADERS }, _, _>")]
    pub leaders: Vec<Leader>,
    #[serde(deserialize_with = "read::list::<{ limits::TEAMS }, _, _>")]
    pub teams: Vec<TeamStanding>,
    /// What the teams' places go by.
    pub scoring: Scoring,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Recent {
    pub name: Name,
    pub pixel: Pixel,
    #[serde(rename = "age_ms", with = "ms")]
    pub age: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Leader {
    pub name: Name,
    pub placed: u32,
    /// How many of those are still on top.
    pub standing: u32,
}

/// Where a pixel was placed lately.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct HeatSample {
    pub position: Position,
    #[serde(rename = "age_ms", with = "ms")]
    pub age: Duration,
}
