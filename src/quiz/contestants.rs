//! Who is in a game, and how each is doing.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::model::{GivenAnswer, Name, PlayerId, Rank, ranked};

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
    let rank = |(place, &(&id, contestant)): (usize, &(&PlayerId, &Contestant))| {
        let &Contestant { score, blocked, present, .. } = contestant;
        (id, Rank { name: contestant.name.clone(), score, place: place as u32, blocked, present })
    };
    ranked(&Vec::from_iter(contestants), |(_, it)| it.score).into_iter().map(rank).collect()
}
