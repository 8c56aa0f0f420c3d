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

/// Fails if a file of the project is not what `make` makes of it, and writes it again.
#[track_caller]
pub fn check_generated(name: &str, make: impl FnOnce(&str) -> String) {
    let path = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join(name);
    let found = std::fs::read_to_string(&path).unwrap_or_default();
    let wanted = make(&found);
    if found != wanted {
        std::fs::write(&path, wanted).unwrap();
        panic!("{name} was out of date, and has been written again; look at the difference");
    }
}
