//! The phases of one run.
//!
//! In a faulty phase, bytes and jobs move in a random order among crashes, stalls and failures.
//! Recovery ends the faults, and everything must then converge. In a healthy phase the network and
//! the disk take no time, so any delay is the product's own and is held to a limit. The host then gives
//! commands and takes them back, one by one and later out of order. At the end
//! everybody leaves, and the server must finish its work before it runs out of deadlines.

use std::collections::BTreeMap;
use std::time::Duration;

use super::inputs;
use super::timing::{self, DelayChecker};
use super::world::World;
use crate::store::Entry;

const ROUNDS: usize = 2;
const FAULTY_STEPS: u32 = 5000;
const UNDO_TRIALS: usize = 12;
const ENTANGLED_COMMANDS: usize = 50;
const HEALTHY_MS: u64 = 20_000;
const LONGEST_RECOVERY_MS: u64 = 60_000;
/// Longer than any countdown or quiz that a run starts.
const LONGEST_WIND_DOWN_MS: u64 = 600_000;

#[derive(Debug, PartialEq)]
pub struct Outcome {
    pub history: Vec<Entry>,
    /// How often the run came across each case that the checks depend on.
    pub cases: BTreeMap<String, u64>,
}

pub fn run(seed: u64) -> Outcome {
    let mut world = World::new(seed);
    for _ in 0..ROUNDS {
        world = run_faulty(world);
        recover(&mut world);
        run_healthy(&mut world);
        for _ in 0..UNDO_TRIALS {
            recover(&mut world);
            inputs::give_and_undo(&mut world);
        }
    }
    recover(&mut world);
    for _ in 0..ENTANGLED_COMMANDS {
        for _ in 0..world.random.u8(..4) {
            inputs::play(&mut world);
            world.run_for(150);
        }
        inputs::give_entangled_command(&mut world);
    }
    world = world.crash();
    recover(&mut world);
    wind_down(&mut world);
    let history = world.machine.store.entries();
    world.checker.check_history(&history);
    world.checker.check_authors(&mut world.machine.store);
    world.checker.check_rounds(&mut world.machine.store);
    Outcome { history, cases: world.checker.cases }
}

fn run_faulty(mut world: World) -> World {
    // A crash holds a quiz up, so it gets far only in a phase that has few of them.
    let crashes_often = world.random.bool();
    for _ in 0..FAULTY_STEPS {
        match world.random.u32(..1000) {
            0 if crashes_often || world.random.u8(..8) == 0 => world = world.crash(),
            1..10 => inputs::inject_fault(&mut world),
            10..90 => inputs::play(&mut world),
            90..100 => inputs::send_command(&mut world),
            100..130 => inputs::play_quiz(&mut world),
            130..180 => {
                let until_ms = world.now_ms + world.random.u64(..200);
                world.pass_time_until(until_ms);
            }
            _ => world.random_step(),
        }
    }
    world
}

fn recover(world: &mut World) {
    world.end_faults();
    let limit_ms = world.now_ms + LONGEST_RECOVERY_MS;
    loop {
        world.run_until_idle();
        let Some(delay) = timing::delays(world).pop() else { return };
        match world.deadline_ms().filter(|&at_ms| at_ms <= limit_ms) {
            Some(at_ms) => world.now_ms = at_ms,
            None => panic!("no convergence: {}", delay.what),
        }
    }
}

fn run_healthy(world: &mut World) {
    let (end_ms, mut delays) = (world.now_ms + HEALTHY_MS, DelayChecker::default());
    for client in &mut world.clients {
        client.known_aim = None;
    }
    while world.now_ms < end_ms {
        match world.random.u8(..100) {
            0 => inputs::suspend_client(world),
            1 => inputs::flood(world),
            2..14 => inputs::send_command(world),
            14..50 => inputs::play_quiz(world),
            _ => inputs::play(world),
        }
        // Inputs that come close together find the server resting from the one before.
        let longest_gap_ms = if world.random.bool() { 30 } else { 600 };
        let next_input_ms = world.now_ms + world.random.u64(1..longest_gap_ms);
        while world.now_ms < next_input_ms {
            world.run_until_idle();
            let next_ms = world.deadline_ms().map_or(next_input_ms, |it| it.min(next_input_ms));
            delays.check(world, next_ms);
            world.now_ms = next_ms;
        }
        world.run_until_idle();
    }
}

/// With no connection left, only the server's deadlines can bring its remaining work to an end.
fn wind_down(world: &mut World) {
    if world.random.bool() {
        inputs::start_countdown(world, Duration::from_secs(90));
        world.run_until_idle();
    }
    // A disk that fails from before the last answers until after the quiz leaves bonuses owed.
    let disk_fails = world.random.bool();
    world.machine.store.set_failing(disk_fails);
    for _ in 0..20 {
        inputs::play_quiz(world);
        world.run_for(100);
    }
    world.remove_clients();
    if disk_fails {
        world.run_for(45_000);
        world.machine.store.set_failing(false);
    }
    // A restart after the calendar has jumped back lengthens a countdown by as much.
    let now = world.machine.now(world.now_ms).moment;
    let countdown = world.checker.admin.state.conditions.time_left(now).unwrap_or_default();
    let limit_ms = world.now_ms + countdown.as_millis() as u64 + LONGEST_WIND_DOWN_MS;
    world.run_until_idle();
    while let Some(at_ms) = world.deadline_ms() {
        assert!(at_ms <= limit_ms, "a server with no connections never sleeps");
        world.now_ms = at_ms;
        world.run_until_idle();
    }
    world.checker.check_nothing_is_left();
}
