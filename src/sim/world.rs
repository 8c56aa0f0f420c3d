//! One run: a storm of random steps and faults, then a calm in which all must come right.

use std::time::Duration;

use super::checker::Checker;
use super::machine::Machine;
use super::pipe::{LARGEST_READ, Pipe, take_some};
use crate::client::{Identity, JoinState, PlayerState, Session, SessionEvent, Wanted};
use crate::error::ErrorKind;
use crate::formats::palette;
use crate::model::{
    AdminCommand, Area, CanvasId, ColorIndex, Moment, Name, Now, Pace, Pixel, Position, Request,
    Token,
};
use crate::server::{Flushed, Peer, Policy};
use crate::store::{CanvasOptions, Entry};

const STORM_STEPS: u32 = 12_000;
const CALM_STEPS: u32 = 20_000;
const CLIENTS: usize = 6;
/// Fewer than the clients, so that some players have two.
const PLAYERS: usize = 4;
/// The canvas spans two tiles, but all drawing is around the seam, so that players collide.
const SIZE: &str = "70x3";
const LARGEST_SIZE: &str = "72x4";
/// The client that also gives orders.
const HOST: usize = 0;
const COLUMNS: std::ops::Range<u16> = 62..66;

pub struct World {
    random: fastrand::Rng,
    true_ms: u64,
    machine: Machine,
    sessions: Vec<Session>,
    pipes: Vec<Pipe>,
    checker: Checker,
}

fn player_of(client: usize) -> String {
    format!("player{}", client % PLAYERS)
}

fn start_session(random: &mut fastrand::Rng) -> Session {
    let mut session = Session::new(random.u64(..));
    session.follow();
    session.set_host_key(Some((Policy::EXAMPLE_KEY, 0)));
    session
}

impl World {
    pub fn new(seed: u64) -> Self {
        let mut random = fastrand::Rng::with_seed(seed);
        let cooldown = Duration::from_millis([0, 300, 2000, 10_000][random.usize(..4)]);
        let pace = Pace { cooldown, bank: [1, 1, 3][random.usize(..3)] };
        let (size, cooldown, bank) = (SIZE.parse().ok(), Some(cooldown), Some(pace.bank));
        let setup =
            CanvasOptions { size, cooldown, bank, ..CanvasOptions::new(palette::default()) };
        Self {
            checker: Checker::new(
                &setup.new_board(CanvasId([1; 16])),
                LARGEST_SIZE.parse().unwrap(),
                pace,
            ),
            machine: Machine::new(setup, &mut random),
            sessions: (0..CLIENTS).map(|_| start_session(&mut random)).collect(),
            pipes: Vec::new(),
            true_ms: 0,
            random,
        }
    }

    /// Returns the history that it made.
    pub fn run(mut self) -> Vec<Entry> {
        for _ in 0..STORM_STEPS {
            match self.random.u32(..1000) {
                0 => self = self.crash(),
                1..12 => self.fault(),
                12..100 => self.play(),
                100..108 => self.govern(),
                _ => self.step(),
            }
        }
        self.machine.store.set_failing(false);
        self.pipes.iter_mut().for_each(|pipe| pipe.stalled_until_ms = 0);
        let converged = (0..CALM_STEPS).any(|_| {
            self.step();
            self.has_converged()
        });
        assert!(converged, "the clients did not converge");
        let history = self.machine.store.entries();
        self.checker.check_history(&history);
        self.checker.check_authors(&self.machine.store);
        history
    }

    fn has_converged(&self) -> bool {
        let is_settled = |seat: &PlayerState| {
            *seat.join_state() != JoinState::NotJoined && seat.pending().is_none()
        };
        self.machine.is_idle()
            && self.sessions.iter().all(|session| {
                session.player().is_some_and(is_settled) && self.checker.is_shown_by(session)
            })
    }

    /// Every client holds the key, but only the host's is local.
    fn govern(&mut self) {
        let (now, random) = (self.machine.now(self.true_ms), &mut self.random);
        let [corner, other] = [(); 2].map(|()| Position::new(random.u16(COLUMNS), random.u16(..4)));
        let (area, name) =
            (Area::spanning(corner, other), Name::lossy(&player_of(random.usize(..CLIENTS))));
        let when = now.wall - Duration::from_millis(random.u64(..30_000));
        let command = match random.u8(..24) {
            0 => AdminCommand::Ban { name, rollback: random.bool() },
            1..5 => AdminCommand::Unban(name),
            5..10 => AdminCommand::Rollback { name, since: random.bool().then_some(when) },
            10..14 => AdminCommand::Restore { area, to: when },
            14 | 15 => AdminCommand::Fill { area, color: ColorIndex(random.u8(..3)) },
            16 => AdminCommand::Protect(area),
            17 | 18 => AdminCommand::Unprotect(area),
            19 => AdminCommand::Pause,
            20 => AdminCommand::Grow(["70x4", LARGEST_SIZE][random.usize(..2)].parse().unwrap()),
            _ => AdminCommand::Resume,
        };
        let client = if random.u8(..10) == 0 { random.usize(..CLIENTS) } else { HOST };
        self.sessions[client].admin(command);
    }

    fn client_now(&self) -> Moment {
        Now::at_ms(self.true_ms).moment
    }

    /// A client tries a pixel, whatever it knows about its lock.
    fn play(&mut self) {
        let random = &mut self.random;
        let pixel = Pixel::new(random.u16(COLUMNS), random.u16(..4), random.u8(..5));
        let session = &mut self.sessions[random.usize(..CLIENTS)];
        session.request(if random.u8(..5) == 0 { Request::Undo } else { Request::Place(pixel) });
        session.set_wanted(Wanted {
            areas: vec![Area::spanning(Position::default(), pixel.position)],
            intent: random.bool().then_some(pixel.position),
            author_of: Some(pixel.position),
            activity: random.u8(..4) == 0,
            heat: random.u8(..20) == 0,
        });
    }

    fn crash(mut self) -> Self {
        self.true_ms += self.random.u64(1..3000);
        self.machine = self.machine.crash(self.true_ms, &mut self.checker);
        self.pipes.iter_mut().for_each(|pipe| pipe.server_end = None);
        self
    }

    fn fault(&mut self) {
        let index = self.random.usize(..self.pipes.len().max(1));
        match (self.random.u8(..8), self.pipes.get_mut(index)) {
            (0..3, Some(pipe)) => pipe.stalled_until_ms = self.true_ms + self.random.u64(..20_000),
            (3, Some(pipe)) => {
                pipe.clear();
                let now = self.machine.now(self.true_ms);
                pipe.server_end
                    .take()
                    .inspect(|&id| self.machine.server.handle_disconnect(id, now));
            }
            (4 | 5, _) => self.machine.store.set_failing(self.random.u8(..4) == 0),
            (6, _) => {
                let by_ms = self.random.i64(-3_600_000..3_600_000);
                self.machine.jump_calendar(by_ms);
                if by_ms > 0 {
                    self.checker.calendar_leapt(self.true_ms);
                }
            }
            _ => self.restart_client(index % CLIENTS),
        }
    }

    fn restart_client(&mut self, client: usize) {
        let old = std::mem::replace(&mut self.sessions[client], start_session(&mut self.random));
        if let Some(request) = old.player().and_then(|seat| seat.pending()) {
            self.checker.abandoned(&player_of(client), request);
        }
        self.tend_client(client);
    }

    fn step(&mut self) {
        let (pipe, worker) = (self.random.usize(..self.pipes.len().max(1)), self.random.usize(..2));
        let is_open =
            self.pipes.get(pipe).is_some_and(|pipe| pipe.stalled_until_ms <= self.true_ms);
        match self.random.u8(..20) {
            0 => self.pass_time(),
            1..3 => self.machine.work(worker, &mut self.checker),
            3..5 => self.machine.report(worker, self.true_ms),
            5..9 => self.flush(),
            9..14 if is_open => self.upload(pipe),
            14.. if is_open => self.download(pipe),
            _ => {}
        }
        self.machine.collect_jobs();
        self.machine.server.assert_bounded(LARGEST_READ);
        self.pipes.retain(|pipe| pipe.server_end.is_some() || pipe.client_end.is_some());
    }

    fn pass_time(&mut self) {
        self.true_ms += self.random.u64(..200);
        self.machine.server.handle_time(self.machine.now(self.true_ms));
        for client in 0..CLIENTS {
            let now = self.client_now();
            self.sessions[client].handle_time(now);
            self.tend_client(client);
        }
    }

    /// Does what a driver does: moves bytes out, dials, joins, and hears the news.
    fn tend_client(&mut self, client: usize) {
        let (now, player) = (self.client_now(), player_of(client));
        let session = &mut self.sessions[client];
        if session.board().is_some() && session.player().is_none() {
            let token = Token([(client % PLAYERS) as u8; 32]);
            session.join(Identity { name: Name::lossy(&player), token });
        }
        match self.pipes.iter_mut().find(|pipe| pipe.client_end == Some(client)) {
            Some(pipe) if !session.is_connected() => pipe.client_end = None,
            Some(pipe) if !session.outgoing().is_empty() => {
                pipe.up.extend(session.outgoing());
                session.handle_sent(session.outgoing().len(), now);
            }
            _ => {}
        }
        while let Some(notice) = session.poll_event() {
            match notice {
                SessionEvent::Answered(request, Ok(true)) => {
                    self.checker.confirmed(&player, request)
                }
                // A ban kept the client from asking again.
                SessionEvent::Answered(request, Err(error))
                    if error.kind() == ErrorKind::Failed && !session.is_joined() =>
                {
                    self.checker.abandoned(&player, request);
                }
                SessionEvent::AdminAnswered(Ok(_)) => assert_eq!(client, HOST),
                _ => {}
            }
        }
        self.checker.check_session(session, now);
        if session.poll_dial(now) {
            session.handle_connected(now);
            let peer = Peer::on_socket([192, 0, 2, client as u8].into(), client == HOST);
            self.pipes.push(Pipe {
                server_end: Some(
                    self.machine.server.handle_connect(peer, self.machine.now(self.true_ms)),
                ),
                client_end: Some(client),
                up: Default::default(),
                down: Default::default(),
                capacity: self.random.usize(30..500),
                stalled_until_ms: 0,
            });
        }
    }

    fn flush(&mut self) {
        let (now, server) = (self.machine.now(self.true_ms), &mut self.machine.server);
        let Some(id) = server.poll_flush(now.moment) else { return };
        let pipe = self.pipes.iter_mut().find(|pipe| pipe.server_end == Some(id)).unwrap();
        if server.flush(id, pipe) == Flushed::Close {
            pipe.server_end = None;
            server.handle_disconnect(id, now);
        }
    }

    /// A pipe that its client has given up still delivers what was in it, as TCP does.
    fn upload(&mut self, index: usize) {
        if let Some(client) = self.pipes[index].client_end {
            self.tend_client(client);
        }
        let (now, pipe) = (self.machine.now(self.true_ms), &mut self.pipes[index]);
        let server = &mut self.machine.server;
        let Some(id) = pipe.server_end.filter(|&id| server.wants_input(id)) else { return };
        if !pipe.up.is_empty() {
            server.handle_bytes(id, &take_some(&mut pipe.up, &mut self.random), now);
        } else if pipe.client_end.is_none() {
            pipe.server_end = None;
            server.handle_disconnect(id, now);
        }
    }

    fn download(&mut self, index: usize) {
        let (now, pipe) = (self.client_now(), &mut self.pipes[index]);
        let Some(client) = pipe.client_end else { return };
        let bytes = take_some(&mut pipe.down, &mut self.random);
        match pipe.server_end {
            None if bytes.is_empty() => self.sessions[client].handle_closed("cut", now),
            _ if bytes.is_empty() => return,
            open => {
                self.sessions[client].handle_bytes(&bytes, now);
                open.inspect(|&id| self.machine.server.handle_writable(id));
            }
        }
        self.tend_client(client);
    }
}
