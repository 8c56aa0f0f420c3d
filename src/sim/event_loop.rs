//! The server's event loop over simulated pipes. It keeps the order of the real loop, and wakes for
//! the same reasons and no others.

use super::pipe::{LARGEST_READ, Pipe, take_some};
use crate::model::Now;
use crate::server::{Action, Flushed, Job, JobResult, LogLine, Server};

/// A loop that wakes this often in a row with nothing to do is spinning.
const MOST_IDLE_ITERATIONS: u32 = 5;

#[derive(Default)]
pub struct EventLoop {
    /// Results that the workers have sent and the loop has not collected.
    pub results: Vec<JobResult>,
    /// Whether a connection has come or been reset since the last iteration.
    pub has_socket_event: bool,
    has_more_to_write: bool,
    idle_iterations: u32,
}

/// What one iteration hands to the rest of the machine.
#[derive(Default)]
pub struct Output {
    pub jobs: Vec<Job>,
    pub log: Vec<LogLine>,
}

impl EventLoop {
    /// Returns `None` if the real loop would be asleep.
    pub fn iterate(
        &mut self,
        server: &mut Server,
        pipes: &mut [Pipe],
        random: &mut fastrand::Rng,
        now: Now,
    ) -> Option<Output> {
        let has_input = self.has_input(pipes);
        if !has_input && server.deadline().is_none_or(|deadline| deadline > now.moment) {
            assert_nothing_is_unread(server, pipes);
            self.idle_iterations = 0;
            return None;
        }
        self.has_socket_event = false;
        for result in self.results.drain(..) {
            server.handle_job_result(result, now);
        }
        for pipe in pipes.iter_mut() {
            poll_socket(server, pipe, random, now);
        }
        server.handle_time(now);
        let mut output = Output::default();
        apply_actions(server, pipes, &mut output);
        let writes = self.write(server, pipes, random.usize(1..12), now);
        apply_actions(server, pipes, &mut output);
        server.assert_bounded(LARGEST_READ);

        let was_useful = has_input || writes > 0 || !output.jobs.is_empty();
        self.idle_iterations = if was_useful { 0 } else { self.idle_iterations + 1 };
        assert!(
            self.idle_iterations < MOST_IDLE_ITERATIONS,
            "the server spins on a deadline in the past"
        );
        Some(output)
    }

    fn has_input(&self, pipes: &[Pipe]) -> bool {
        let is_ready = |pipe: &Pipe| {
            pipe.server_end.is_some()
                && (pipe.is_readable || pipe.awaits_writable && pipe.has_room())
        };
        self.has_socket_event
            || self.has_more_to_write
            || !self.results.is_empty()
            || pipes.iter().any(is_ready)
    }

    /// Returns how many writes it made. `budget` stands for the real loop's time for writing.
    fn write(&mut self, server: &mut Server, pipes: &mut [Pipe], budget: usize, now: Now) -> usize {
        let mut writes = 0;
        while writes < budget
            && let Some(id) = server.poll_flush(now.moment)
        {
            writes += 1;
            let pipe = pipes.iter_mut().find(|pipe| pipe.server_end == Some(id)).unwrap();
            match server.flush(id, pipe) {
                Flushed::Open => {}
                Flushed::Blocked => pipe.awaits_writable = true,
                Flushed::Close => {
                    pipe.server_end = None;
                    server.handle_disconnect(id, now);
                }
            }
        }
        self.has_more_to_write = writes == budget;
        writes
    }
}

fn poll_socket(server: &mut Server, pipe: &mut Pipe, random: &mut fastrand::Rng, now: Now) {
    let Some(id) = pipe.server_end else { return };
    if pipe.awaits_writable && pipe.has_room() {
        pipe.awaits_writable = false;
        server.handle_writable(id);
    }
    if !std::mem::take(&mut pipe.is_readable) || !server.wants_input(id) {
        return;
    }
    if !pipe.arrived.is_empty() {
        server.handle_bytes(id, &take_some(&mut pipe.arrived, random), now);
        pipe.is_readable = true;
    } else if pipe.has_ended {
        pipe.server_end = None;
        server.handle_disconnect(id, now);
    }
}

fn apply_actions(server: &mut Server, pipes: &mut [Pipe], output: &mut Output) {
    while let Some(action) = server.poll_action() {
        match action {
            Action::Start(job) => output.jobs.push(job),
            Action::Log(line) => output.log.push(line),
            Action::Publish(_) => {}
            Action::Resume(id) => {
                if let Some(pipe) = pipes.iter_mut().find(|pipe| pipe.server_end == Some(id)) {
                    pipe.is_readable = true;
                }
            }
        }
    }
}

/// Input that is wanted while the loop sleeps would lie unread until its client sends more.
fn assert_nothing_is_unread(server: &Server, pipes: &[Pipe]) {
    for pipe in pipes.iter().filter(|pipe| !pipe.arrived.is_empty() || pipe.has_ended) {
        let is_wanted = pipe.server_end.is_some_and(|id| server.wants_input(id));
        assert!(!is_wanted, "the server wants input again, but has not asked to resume");
    }
}
