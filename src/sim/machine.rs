//! The host's machine: its clocks, workers that are slow, a disk that fails, and a server that crashes.

use std::collections::VecDeque;
use std::time::Duration;

use super::checker::Checker;
use super::event_loop::EventLoop;
use super::pipe::Pipe;
use super::setting::{PLAYERS_PER_ADDRESS, whole_ms};
use crate::model::{CanvasKey, Now, Reason, RunId};
use crate::server::{ConnectionId, Job, JobResult, LogLine, Peer, Policy, Server};
use crate::store::{CanvasOptions, Store};

/// The store's worker and the compressor.
pub const WORKERS: usize = 2;
/// The calendar starts far enough in that it can jump back.
const CALENDAR_START_MS: u64 = 1_000_000_000;

pub struct Machine {
    pub server: Server,
    pub store: Store,
    event_loop: EventLoop,
    options: CanvasOptions,
    policy: Policy,
    checkpoint_lag: u64,
    booted_at_ms: u64,
    calendar_ahead_ms: u64,
    jobs: [VecDeque<Job>; WORKERS],
    /// Results that each worker has yet to send. A crash loses them, though their work is on disk.
    results: [VecDeque<JobResult>; WORKERS],
}

impl Machine {
    pub fn new(options: CanvasOptions, random: &mut fastrand::Rng) -> Self {
        let policy = Policy {
            connections: 40,
            players_per_address: PLAYERS_PER_ADDRESS,
            backlog_frames: random.usize(4..60),
            charge_per_write: Duration::from_millis(random.u64(..24)),
            most_deltas: random.usize(..12),
            repaint_step_rows: random.usize(1..8).pow(2),
            ..Policy::example(RunId(0))
        };
        let (mut store, saved) =
            Store::temporary(&options, &CanvasKey::example(1), Now::at_ms(0)).unwrap();
        let checkpoint_lag = random.u64(1..30);
        store.set_checkpoint_lag(checkpoint_lag);
        Self {
            server: Server::new(saved, policy.clone(), RunId(0)),
            store,
            event_loop: EventLoop::default(),
            // A cooldown that is given at a restart would replace the one that the host has set.
            options: CanvasOptions { cooldown: None, ..options },
            policy,
            checkpoint_lag,
            booted_at_ms: 0,
            calendar_ahead_ms: CALENDAR_START_MS,
            jobs: Default::default(),
            results: Default::default(),
        }
    }

    /// What this machine's clocks read at a true time.
    pub fn now(&self, true_ms: u64) -> Now {
        let wall = Now::at_ms(true_ms + self.calendar_ahead_ms).wall;
        Now { wall, ..Now::at_ms(true_ms - self.booted_at_ms) }
    }

    /// The true time at which the server has asked to be woken.
    pub fn deadline_ms(&self) -> Option<u64> {
        self.server.deadline().map(|deadline| self.booted_at_ms + whole_ms(deadline))
    }

    pub fn jump_calendar(&mut self, by_ms: i64) {
        self.calendar_ahead_ms = self.calendar_ahead_ms.saturating_add_signed(by_ms);
    }

    /// Loses everything but the database, and starts again.
    pub fn restart(self, true_ms: u64, checker: &mut Checker) -> Self {
        let now = Now { wall: self.now(true_ms).wall, ..Now::at_ms(0) };
        let (mut store, saved) = self.store.reload(&self.options, now);
        store.set_checkpoint_lag(self.checkpoint_lag);
        checker.restarted(&saved, now);
        let run = RunId(true_ms + 1);
        let policy = Policy { host_proof: Policy::example(run).host_proof, ..self.policy.clone() };
        let (server, (event_loop, jobs, results)) =
            (Server::new(saved, policy, run), Default::default());
        Self { server, store, event_loop, booted_at_ms: true_ms, jobs, results, ..self }
    }

    pub fn accept(&mut self, peer: Peer, true_ms: u64) -> ConnectionId {
        self.event_loop.has_socket_event = true;
        self.server.handle_connect(peer, self.now(true_ms))
    }

    /// Breaks a connection, and loses all that is in flight on it.
    pub fn reset(&mut self, pipe: &mut Pipe, true_ms: u64) {
        pipe.clear();
        if let Some(id) = pipe.server_end.take() {
            self.event_loop.has_socket_event = true;
            self.server.handle_disconnect(id, self.now(true_ms));
        }
    }

    /// Runs one iteration of the server's loop if anything would wake it, and says whether it did.
    pub fn iterate(
        &mut self,
        pipes: &mut [Pipe],
        checker: &mut Checker,
        random: &mut fastrand::Rng,
        true_ms: u64,
    ) -> bool {
        for result in &self.event_loop.results {
            if let JobResult::Execute(plan, Ok(_)) = result {
                checker.applied(plan, true_ms);
            }
        }
        let now = self.now(true_ms);
        let Some(output) = self.event_loop.iterate(&mut self.server, pipes, random, now) else {
            return false;
        };
        for job in output.jobs {
            self.jobs[usize::from(matches!(job, Job::Compress(_)))].push_back(job);
        }
        for line in output.log {
            if let LogLine::Quiz(event) = line {
                checker.quiz_event(&event, true_ms);
            }
        }
        true
    }

    /// Does a worker's next job, and says whether there was one.
    pub fn run_job(&mut self, worker: usize, checker: &mut Checker) -> bool {
        let Some(job) = self.jobs[worker].pop_front() else { return false };
        let result = job.run(&mut self.store);
        match &result {
            JobResult::Commit(Ok(events)) => checker.committed(events, self.booted_at_ms),
            JobResult::Commit(Err(_)) if checker.are_points_owed() => {
                checker.count("failed commit with a bonus owed");
            }
            JobResult::Execute(plan, Ok((result, _))) => {
                let added = &self.store.entries()[checker.position() as usize..];
                checker.executed(plan, result, added);
                checker.check_rounds(&mut self.store);
            }
            JobResult::Execute(_, Err(refusal)) if refusal.reason == Reason::Cancelled => {
                checker.count("cancelled repaint")
            }
            // Nothing of a repaint shows before its last step.
            JobResult::Repaint(_) => checker.check_authors(&mut self.store),
            _ => {}
        }
        self.results[worker].push_back(result);
        true
    }

    /// Sends a worker's next result to the loop, and says whether there was one.
    pub fn deliver_result(&mut self, worker: usize) -> bool {
        let Some(result) = self.results[worker].pop_front() else { return false };
        self.event_loop.results.push(result);
        true
    }
}
