//! What the unit tests of several modules share.

mod room;

use proptest::test_runner::{Config, RngSeed};
pub use room::Room;

use crate::model::Question;

/// Property tests try the same cases on every run.
pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7522), failure_persistence: None, ..Config::default() }
}

/// Question N is `qN`, and its answer is `aN`.
pub fn numbered_questions(count: u16) -> Vec<Question> {
    let question = |number| Question::new(&format!("q{number}"), &[format!("a{number}")], &[]);
    (1..=count).map(|number| question(number).unwrap()).collect()
}
