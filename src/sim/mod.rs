//! A deterministic simulation: the real server, store and sessions, over a network and a machine
//! that fail in many ways. Each is woken only when its real driver would wake it, so a missing
//! deadline or a lost wake-up fails a run.
//!
//! `TERMPLACE_SIM_SEEDS=5000 cargo test simulation` runs more seeds, and
//! `TERMPLACE_SIM_SEED=17 cargo test simulation` repeats one.

mod admin_model;
mod checker;
mod client;
mod event_loop;
mod inputs;
mod machine;
mod people_model;
mod pipe;
mod pixel_model;
mod quiz_model;
mod scenario;
mod setting;
mod standings_model;
mod timing;
mod turn_model;
mod undo_model;
mod world;

use std::collections::BTreeMap;
use std::ops::Range;
use std::thread;

use scenario::Outcome;

/// A seed takes about a second without optimisation, so CI asks for more than a plain run does.
const USUAL_SEEDS: u64 = 8;
/// Fewer seeds than this may miss one of the rarer cases by chance.
const SEEDS_FOR_COVERAGE: u64 = 100;
/// What the runs must come across, or else the checks on it have checked nothing.
const REQUIRED_CASES: &[&str] = &[
    "Accept",
    "AddTeam",
    "Admit",
    "Assign",
    "Ban",
    "Cooldown",
    "Deal",
    "Doors",
    "Fill",
    "FinishIn",
    "Grow",
    "Kick",
    "Merge",
    "Moderator",
    "NewRound",
    "Pause",
    "PlayersPerAddress",
    "Protect",
    "Quiz",
    "RemoveTeam",
    "Rename",
    "Restore",
    "Resume",
    "Rewind",
    "Rollback",
    "Say",
    "Shuffle",
    "TeamTemplate",
    "Template",
    "Title",
    "Unban",
    "Undo",
    "Unprotect",
    "bonus earned",
    "bonus spent",
    "cancelled repaint",
    "countdown ended",
    "failed commit with a bonus owed",
    "guest's placement",
    "moderator's command",
    "quiz ended",
    "team picked",
    "command and undo",
    "moderator's undo",
    "undo in part",
    "undo by AddTeam",
    "undo by Assign",
    "undo by Ban",
    "undo by Banner",
    "undo by Cooldown",
    "undo by DoorsClosed",
    "undo by Finish",
    "undo by Moderator",
    "undo by Paused",
    "undo by PlayersPerAddress",
    "undo by Points",
    "undo by Protect",
    "undo by RemoveTeam",
    "undo by Rename",
    "undo by ResumeRound",
    "undo by Size",
    "undo by Split",
    "undo by StopQuiz",
    "undo by Template",
    "undo by Title",
    "undo that painted",
    "undo",
    "wrong answer",
];

fn variable(name: &str) -> Option<u64> {
    std::env::var(name).ok().map(|value| value.parse().expect(name))
}

/// Names the seed if the run panics.
struct SeedGuard(u64);

impl Drop for SeedGuard {
    fn drop(&mut self) {
        if thread::panicking() {
            eprintln!("repeat with: TERMPLACE_SIM_SEED={} cargo test simulation", self.0);
        }
    }
}

/// Shares the seeds among the machine's cores.
fn run_seeds(seeds: Range<u64>) -> Vec<Outcome> {
    let cores = thread::available_parallelism().map_or(1, usize::from);
    let run_seed = |seed| {
        let _guard = SeedGuard(seed);
        scenario::run(seed)
    };
    thread::scope(|scope| {
        let threads = Vec::from_iter((0..cores).map(|core| {
            let share = seeds.clone().skip(core).step_by(cores);
            scope.spawn(move || Vec::from_iter(share.map(run_seed)))
        }));
        threads.into_iter().flat_map(|thread| thread.join().unwrap()).collect()
    })
}

#[test]
fn simulation() {
    let all = 0..variable("TERMPLACE_SIM_SEEDS").unwrap_or(USUAL_SEEDS);
    let seeds = variable("TERMPLACE_SIM_SEED").map_or(all, |seed| seed..seed + 1);
    let (mut placements, mut cases) = (0, BTreeMap::new());
    for outcome in run_seeds(seeds.clone()) {
        placements += outcome.history.len() as u64;
        for (case, count) in outcome.cases {
            *cases.entry(case).or_insert(0) += count;
        }
    }
    println!("{placements} placements in seeds {seeds:?}, with {cases:?}");
    let runs = seeds.end - seeds.start;
    assert!(placements > 10 * runs, "the faults leave too little to check");
    if runs >= SEEDS_FOR_COVERAGE {
        for &case in REQUIRED_CASES {
            assert!(cases.contains_key(case), "no run came across this case: {case}");
        }
    }
}

#[test]
fn a_seed_repeats_exactly() {
    assert_eq!(scenario::run(3), scenario::run(3));
}
