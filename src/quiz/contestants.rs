//! Who is in a game, and how each is doing.

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::time::Duration;

use crate::model::{GivenAnswer, Name, PlayerId, Rank};

pub struct Contestant {
    pub name: Name,
    pub score: i32,
    pub has_answered: bool,
    /// Where everyone answers, theirs to the question that is open. Nobody else may learn of it.
    pub sealed: Option<GivenAnswer>,
    /// Whether a wrong answer bars them from the present question.
    pub blocked: bool,
    pub present: bool,
    /// The time that their ping took when the present round opened.
    pub round_trip: Option<Duration>,
}

impl Contestant {
    pub fn new(name: Name) -> Self {
        Self {
            name,
            score: 0,
            has_answered: false,
            sealed: None,
            blocked: false,
            present: false,
            round_trip: None,
        }
    }

    pub fn may_buzz(&self) -> bool {
        self.present && !self.blocked
    }
}

pub type Contestants = BTreeMap<PlayerId, Contestant>;

/// Ranks the contestants, best first. Equal scores share a place, and stay in the order of first joining.
pub fn ranking(contestants: &Contestants) -> Vec<(PlayerId, Rank)> {
    let mut sorted = Vec::from_iter(contestants);
    sorted.sort_by_key(|(_, contestant)| Reverse(contestant.score));
    let rank = |&(&id, contestant): &(&PlayerId, &Contestant)| {
        let &Contestant { score, blocked, present, .. } = contestant;
        let place = 1 + sorted.partition_point(|(_, other)| other.score > score) as u32;
        (id, Rank { name: contestant.name.clone(), score, place, blocked, present })
    };
    sorted.iter().map(rank).collect()
}
