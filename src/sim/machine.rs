//! The host's machine: its clocks, a disk that is slow and fails, and a server that crashes.

use std::collections::VecDeque;

use super::checker::Checker;
use crate::model::{CanvasId, Now, RunId};
use crate::server::{Action, Job, JobResult, Policy, Server};
use crate::store::{CanvasOptions, Store};

/// The calendar starts far enough in that it can jump back.
const CALENDAR_START_MS: u64 = 1_000_000_000;

pub struct Machine {
    pub server: Server,
    pub store: Store,
    setup: CanvasOptions,
    policy: Policy,
    checkpoint_lag: u64,
    booted_at_ms: u64,
    calendar_ahead_ms: u64,
    /// The store's jobs and results, and then the compressor's.
    jobs: [VecDeque<Job>; 2],
    results: [VecDeque<JobResult>; 2],
}

impl Machine {
    pub fn new(setup: CanvasOptions, random: &mut fastrand::Rng) -> Self {
        let policy = Policy {
            connections: 30,
            players_per_address: 9,
            backlog_frames: random.usize(4..60),
            heavy_sweep_writes: random.usize(1..12),
            most_deltas: random.usize(..12),
            ..Policy::example(RunId(0))
        };
        let (mut store, saved) =
            Store::temporary(&setup, CanvasId([1; 16]), Now::at_ms(0)).unwrap();
        let checkpoint_lag = random.u64(1..30);
        store.set_checkpoint_lag(checkpoint_lag);
        let (server, (jobs, results)) =
            (Server::new(saved, policy.clone(), RunId(0)), Default::default());
        let calendar_ahead_ms = CALENDAR_START_MS;
        Self {
            server,
            store,
            setup,
            policy,
            checkpoint_lag,
            booted_at_ms: 0,
            calendar_ahead_ms,
            jobs,
            results,
        }
    }

    /// What this machine's clocks read at a true time.
    pub fn now(&self, true_ms: u64) -> Now {
        let wall = Now::at_ms(true_ms + self.calendar_ahead_ms).wall;
        Now { wall, ..Now::at_ms(true_ms - self.booted_at_ms) }
    }

    /// Whether the workers have nothing to do or to report.
    pub fn is_idle(&self) -> bool {
        self.jobs.iter().all(VecDeque::is_empty) && self.results.iter().all(VecDeque::is_empty)
    }

    pub fn jump_calendar(&mut self, by_ms: i64) {
        self.calendar_ahead_ms = self.calendar_ahead_ms.saturating_add_signed(by_ms);
    }

    /// Loses everything but the database, and starts again.
    pub fn crash(self, true_ms: u64, checker: &mut Checker) -> Self {
        let now = Now { wall: self.now(true_ms).wall, ..Now::at_ms(0) };
        let (mut store, saved) = self.store.reload(&self.setup, now);
        store.set_checkpoint_lag(self.checkpoint_lag);
        checker.restarted(&saved);
        let run = RunId(true_ms + 1);
        let policy = Policy { host_proof: Policy::example(run).host_proof, ..self.policy.clone() };
        let (server, (jobs, results)) = (Server::new(saved, policy, run), Default::default());
        Self { server, store, booted_at_ms: true_ms, jobs, results, ..self }
    }

    pub fn collect_jobs(&mut self) {
        while let Some(action) = self.server.poll_action() {
            if let Action::Start(job) = action {
                self.jobs[usize::from(matches!(job, Job::Compress(_)))].push_back(job);
            }
        }
    }

    /// Does a job. The hub hears of it later, or after a crash never.
    pub fn work(&mut self, worker: usize, checker: &mut Checker) {
        let Some(job) = self.jobs[worker].pop_front() else { return };
        let done = job.run(&mut self.store);
        match &done {
            JobResult::Commit(Ok(events)) => checker.committed(events, self.booted_at_ms),
            JobResult::Execute(plan, Ok((result, _))) => {
                checker.executed(
                    plan,
                    result,
                    &self.store.entries()[checker.position() as usize..],
                );
            }
            _ => {}
        }
        self.results[worker].push_back(done);
    }

    pub fn report(&mut self, worker: usize, true_ms: u64) {
        if let Some(done) = self.results[worker].pop_front() {
            self.server.handle_job_result(done, self.now(true_ms));
        }
    }
}
