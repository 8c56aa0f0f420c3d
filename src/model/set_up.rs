//! What the host has set up and only the host is told.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Name, QuizOptions, Scoring, Template, ms};

/// What is planned for each round. The server only keeps it, for the console and for `admin plan`.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Agenda {
    /// Zero if none is planned.
    #[serde(rename = "length_ms", with = "ms")]
    pub length: Duration,
    pub quiz: Option<PlannedQuiz>,
    /// A checksum of each part of the latest plan, so that the same plan changes nothing a second time.
    pub applied: Vec<u32>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlannedQuiz {
    /// A path on the host's machine, or `None` for the built-in questions.
    pub pack: Option<String>,
    pub columns: Option<String>,
    pub questions: Option<u16>,
    pub is_in_order: bool,
    pub options: QuizOptions,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct SetUp {
    pub scoring: Scoring,
    pub agenda: Agenda,
    /// Each team's, and under `None` everybody's. A page has one, or a strip of a large one.
    pub templates: Vec<(Option<Name>, Template)>,
}

impl SetUp {
    pub fn template(&self, team: Option<&Name>) -> Option<&Template> {
        self.templates.iter().find(|it| it.0.as_ref() == team).map(|it| &it.1)
    }

    pub(super) fn followed_by(mut self, next: Self) -> Self {
        for (team, strip) in next.templates {
            match self.templates.last_mut().filter(|last| last.0 == team) {
                Some((_, upper)) => *upper = upper.joined(&strip).unwrap_or(strip),
                None => self.templates.push((team, strip)),
            }
        }
        self
    }
}
