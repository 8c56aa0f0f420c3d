//! A plan: a canvas's set-up as a TOML file, which docs/reference/plans.md describes.

mod layout;
mod read;
mod source;
mod steps;
mod table;
mod write;

use std::time::Duration;

pub use layout::{centered, free_slots};
pub use source::PICTURES;
pub use write::write;

use crate::model::{Name, Palette, PlannedQuiz, Position, Scoring, Size};

/// All that has been checked without a canvas. [`Plan::commands`] checks the rest.
#[derive(Default)]
pub struct Plan {
    pub title: Option<String>,
    pub size: Option<Size>,
    pub palette: Option<Palette>,
    pub cooldown: Option<Duration>,
    pub bank: Option<u8>,
    pub length: Option<Duration>,
    scoring: Option<Scoring>,
    picture: Option<Picture>,
    teams: Vec<Team>,
    quiz: Option<PlannedQuiz>,
    pub warnings: Vec<String>,
}

struct Team {
    name: Name,
    color: Option<Located<String>>,
    picture: Option<Picture>,
}

struct Picture {
    file: Located<Vec<u8>>,
    at: Option<Located<Position>>,
    fit: Option<Size>,
}

/// A value, with its line and its key for an error.
struct Located<T> {
    value: T,
    place: String,
}

impl<T> Located<T> {
    fn error(&self, problem: impl std::fmt::Display) -> String {
        format!("{}: {problem}", self.place)
    }
}

impl Plan {
    pub fn has_team(&self, name: &Name) -> bool {
        self.teams.iter().any(|team| team.name.key() == name.key())
    }
}
