//! How players and teams are doing in a round.

use std::cmp::Reverse;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::{Name, limits, read};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    /// Pixels that are still on top. Places go by these.
    pub standing: u32,
    pub placed: u32,
    pub quiz: i32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerStanding {
    pub name: Name,
    pub team: Option<Name>,
    pub score: Score,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TeamStanding {
    pub name: Name,
    pub members: u32,
    /// The sum of its members'.
    pub score: Score,
    /// How much of its template is right, if it has one. It is 100 only when all is.
    pub template_percent: Option<u8>,
}

/// One round's players who are not banned, in the order of first joining, and its teams, in the
/// order in which they were added.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standings {
    pub round: u32,
    pub players: Vec<PlayerStanding>,
    #[serde(deserialize_with = "read::list::<{ limits::TEAMS }, _, _>")]
    pub teams: Vec<TeamStanding>,
}

impl AddAssign for Score {
    fn add_assign(&mut self, other: Self) {
        self.standing = self.standing.saturating_add(other.standing);
        self.placed = self.placed.saturating_add(other.placed);
        self.quiz = self.quiz.saturating_add(other.quiz);
    }
}

/// The rows with their places, best first. Equal rows share a place, and keep their order.
pub fn ranked<T>(rows: &[T], standing: impl Fn(&T) -> u32) -> Vec<(usize, &T)> {
    let mut sorted = Vec::from_iter(rows);
    sorted.sort_by_key(|row| Reverse(standing(row)));
    let place = |row| 1 + sorted.partition_point(|other| standing(other) > standing(row));
    sorted.iter().map(|&row| (place(row), row)).collect()
}

/// The error for a round that a canvas has not had.
pub fn no_such_round(wanted: u32, current: u32) -> String {
    format!("there is no round {wanted}; the canvas is in round {current}, and they count from 1")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_rows_share_a_place() {
        let rows = [("a", 1), ("b", 5), ("c", 0), ("d", 5)];
        let places = ranked(&rows, |row| row.1).into_iter().map(|(place, row)| (place, row.0));
        assert_eq!(Vec::from_iter(places), [(1, "b"), (1, "d"), (3, "a"), (4, "c")]);
    }
}
