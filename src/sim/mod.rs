//! A deterministic simulation: the real hub, store and sessions, over a network and a machine that
//! fail in every way we can think of.
//!
//! `TERMPLACE_SIM_SEEDS=5000 cargo test simulation` runs more seeds, and
//! `TERMPLACE_SIM_SEED=17 cargo test simulation` repeats one.

mod checker;
mod machine;
mod pipe;
mod pixel_model;
mod world;

use world::World;

const USUAL_SEEDS: u64 = 400;

fn variable(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().expect(name))
}

/// Names the seed if the run panics.
struct Running(u64);

impl Drop for Running {
    fn drop(&mut self) {
        if std::thread::panicking() {
            eprintln!("repeat with: TERMPLACE_SIM_SEED={} cargo test simulation", self.0);
        }
    }
}

#[test]
fn simulation() {
    let all = 0..variable("TERMPLACE_SIM_SEEDS").unwrap_or(USUAL_SEEDS);
    let seeds = variable("TERMPLACE_SIM_SEED").map_or(all, |seed| seed..seed + 1);
    let mut placements = 0;
    for seed in seeds.clone() {
        let _running = Running(seed);
        placements += World::new(seed).run().len() as u64;
    }
    println!("{placements} placements in seeds {seeds:?}");
    assert!(placements > 10 * (seeds.end - seeds.start), "the faults leave too little to check");
}

#[test]
fn a_seed_repeats_exactly() {
    assert_eq!(World::new(3).run(), World::new(3).run());
}
