//! The machine, the clients, the pipes between them and the true time, and the ways to move them on.

use std::time::Duration;

use super::checker::Checker;
use super::client::Client;
use super::machine::{Machine, WORKERS};
use super::pipe::Pipe;
use super::setting::{COOLDOWNS_MS, LARGEST_SIZE, SIZE};
use crate::formats::palette;
use crate::model::{CanvasId, Pace};
use crate::store::CanvasOptions;

pub struct World {
    pub random: fastrand::Rng,
    /// The true time, which the clients' clocks show and the machine's clocks are derived from.
    pub now_ms: u64,
    pub machine: Machine,
    pub clients: Vec<Client>,
    pub pipes: Vec<Pipe>,
    pub checker: Checker,
}

impl World {
    pub fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let cooldown = Duration::from_millis(random.choice(COOLDOWNS_MS).unwrap());
        let pace = Pace { cooldown, bank: random.choice([1, 1, 3]).unwrap() };
        let (size, cooldown, bank) = (SIZE.parse().ok(), Some(cooldown), Some(pace.bank));
        let options =
            CanvasOptions { size, cooldown, bank, ..CanvasOptions::new(palette::default()) };
        let board = options.new_board(CanvasId([1; 16]));
        Self {
            checker: Checker::new(&board, LARGEST_SIZE.parse().unwrap(), pace),
            machine: Machine::new(options, &mut random),
            clients: Client::all(&mut random),
            pipes: Vec::new(),
            now_ms: 0,
            random,
        }
    }

    /// The next time at which the server or a client has asked to be woken.
    pub fn deadline_ms(&self) -> Option<u64> {
        let clients = self.clients.iter().filter_map(Client::deadline_ms);
        clients.chain(self.machine.deadline_ms()).min()
    }

    /// Whether the server is reading a client's connection, if the client has one.
    pub fn is_read(&self, client: usize) -> bool {
        let pipe = self.pipes.iter().find(|pipe| pipe.client_end == Some(client));
        pipe.and_then(|pipe| pipe.server_end).is_none_or(|id| self.machine.server.wants_input(id))
    }

    /// Whether the server still has a connection whose client has gone.
    pub fn has_abandoned_connection(&self) -> bool {
        self.pipes.iter().any(|pipe| pipe.client_end.is_none() && pipe.server_end.is_some())
    }

    /// Moves one thing on: a job, some bytes, or the server's loop.
    pub fn random_step(&mut self) {
        let worker = self.random.usize(..WORKERS);
        match self.random.u8(..20) {
            0..2 => _ = self.machine.run_job(worker, &mut self.checker),
            2..4 => _ = self.machine.deliver_result(worker),
            4..9 => _ = self.run_server(),
            9..14 => {
                if let Some(index) = self.pick_pipe(Pipe::has_upload) {
                    self.pipes[index].upload(&mut self.random);
                }
            }
            _ => {
                if let Some(index) = self.pick_pipe(Pipe::has_download) {
                    self.download(index);
                }
            }
        }
    }

    /// Lets time pass while bytes and jobs stay where they are. Every deadline on the way is met.
    pub fn pass_time_until(&mut self, until_ms: u64) {
        loop {
            self.run_due();
            if self.now_ms == until_ms {
                return;
            }
            self.now_ms = self.deadline_ms().map_or(until_ms, |at_ms| at_ms.min(until_ms));
        }
    }

    /// Lets time pass with a network and a disk that take none.
    pub fn run_for(&mut self, ms: u64) {
        let until_ms = self.now_ms + ms;
        self.run_until_idle();
        while self.now_ms < until_ms {
            self.now_ms = self.deadline_ms().map_or(until_ms, |at_ms| at_ms.min(until_ms));
            self.run_until_idle();
        }
    }

    /// Does all that can be done without time passing.
    pub fn run_until_idle(&mut self) {
        loop {
            self.run_due();
            let mut moved = false;
            for worker in 0..WORKERS {
                moved |= self.machine.run_job(worker, &mut self.checker);
                moved |= self.machine.deliver_result(worker);
            }
            if let Some(index) = self.pick_pipe(Pipe::has_upload) {
                self.pipes[index].upload(&mut self.random);
                moved = true;
            }
            if let Some(index) = self.pick_pipe(Pipe::has_download) {
                self.download(index);
                moved = true;
            }
            if !moved {
                return;
            }
        }
    }

    /// Kills the server and starts it again at a later time.
    pub fn crash(mut self) -> Self {
        self.run_due();
        self.now_ms += self.random.u64(1..3000);
        self.machine = self.machine.restart(self.now_ms, &mut self.checker);
        for pipe in &mut self.pipes {
            pipe.server_end = None;
        }
        self
    }

    pub fn end_faults(&mut self) {
        self.machine.store.set_failing(false);
        for pipe in &mut self.pipes {
            pipe.stalled_until_ms = 0;
        }
        for client in &mut self.clients {
            client.suspended_until_ms = None;
        }
    }

    /// Ends a client's process, without a word to the server beyond closing its socket.
    pub fn stop_client(&mut self, client: usize) {
        self.clients[client].abandon_request(&mut self.checker);
        for pipe in &mut self.pipes {
            pipe.client_end.take_if(|end| *end == client);
        }
    }

    pub fn remove_clients(&mut self) {
        for client in 0..self.clients.len() {
            self.stop_client(client);
        }
        self.clients.clear();
    }

    /// Does what a client's driver does around its session: writes, closes and dials.
    pub fn serve_client(&mut self, index: usize) {
        let client = &mut self.clients[index];
        if let Some(pipe) = self.pipes.iter_mut().find(|pipe| pipe.client_end == Some(index)) {
            match client.session.link.is_connected() {
                true => pipe.up.extend(client.take_output(self.now_ms)),
                false => pipe.client_end = None,
            }
        }
        if client.dial(self.now_ms) {
            let id = self.machine.accept(client.peer, self.now_ms);
            let mut pipe = Pipe::new(id, index, self.random.usize(30..500));
            pipe.up.extend(client.take_output(self.now_ms));
            self.pipes.push(pipe);
        }
    }

    /// Runs the clients whose deadlines have come, and then the server until it would sleep.
    fn run_due(&mut self) {
        let now_ms = self.now_ms;
        self.follow_merges();
        let is_due = |client: &Client| client.deadline_ms().is_some_and(|at_ms| at_ms <= now_ms);
        for index in 0..self.clients.len() {
            let mut wake_ups = 0;
            while is_due(&self.clients[index]) {
                wake_ups += 1;
                assert!(wake_ups < 5, "client {index} spins on a deadline in the past");
                self.wake_client(index);
            }
            self.clients[index].check_not_overdue(now_ms);
        }
        while self.run_server() {}
        self.checker.quiz.check_not_overdue(now_ms);
    }

    /// Two clients of one player take turns at aiming, so nothing is known of that for now.
    fn follow_merges(&mut self) {
        let people = &self.checker.admin.state.people;
        if self.clients.iter().any(|client| people.resolve(&client.origin) != client.player) {
            for client in &mut self.clients {
                (client.player, client.known_aim) = (people.resolve(&client.origin), None);
            }
        }
    }

    /// Runs one iteration of the server's loop if anything would wake it, and says whether it did.
    fn run_server(&mut self) -> bool {
        let Self { machine, pipes, checker, random, now_ms, .. } = self;
        let kicked = checker.kicked.len();
        let has_run = machine.iterate(pipes, checker, random, *now_ms);
        for client in &mut self.clients {
            let is_kicked = checker.kicked[kicked..].contains(&client.player);
            client.is_kicked |= is_kicked && client.session.is_joined();
        }
        pipes.retain(|pipe| pipe.server_end.is_some() || pipe.client_end.is_some());
        has_run
    }

    fn wake_client(&mut self, index: usize) {
        self.follow_merges();
        self.clients[index].wake(self.now_ms, &mut self.checker);
        self.serve_client(index);
    }

    fn download(&mut self, index: usize) {
        let client = self.pipes[index].client_end.expect("a download needs a client");
        let bytes = self.pipes[index].download(&mut self.random);
        self.clients[client].receive(&bytes, self.now_ms);
        self.wake_client(client);
    }

    fn pick_pipe(&mut self, has_work: fn(&Pipe) -> bool) -> Option<usize> {
        let is_ready = |&index: &usize| {
            let pipe = &self.pipes[index];
            let is_suspended = |client: usize| self.clients[client].suspended_until_ms.is_some();
            has_work(pipe)
                && pipe.stalled_until_ms <= self.now_ms
                && !pipe.client_end.is_some_and(is_suspended)
        };
        let ready = Vec::from_iter((0..self.pipes.len()).filter(is_ready));
        self.random.choice(ready)
    }
}
