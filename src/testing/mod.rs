//! What the unit tests of several modules share.

mod room;

use proptest::test_runner::{Config, RngSeed};
pub use room::Room;

/// Property tests try the same cases on every run.
pub fn seeded() -> Config {
    Config { rng_seed: RngSeed::Fixed(7522), failure_persistence: None, ..Config::default() }
}
