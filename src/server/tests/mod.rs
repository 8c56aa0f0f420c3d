//! The server with its clock, its store and its sockets all in the test's hands.

mod writing;

use std::collections::VecDeque;
use std::io;
use std::time::Duration;

use super::*;
use crate::formats::palette::built_in;
use crate::model::{
    Arrival, CanvasKey, JoinAnswer, Now, Outcome, Pixel, Reason, Relative, Request, RequestId,
    RunId, Token, Turns,
};
use crate::store::{CanvasOptions, Store};
use crate::wire::{self, ClientMessage, Inbox, Resume, ServerMessage};

pub struct Harness {
    server: Server,
    store: Store,
    jobs: VecDeque<Job>,
    peers: Vec<FakePeer>,
    now_ms: u64,
}

#[derive(Default)]
struct FakePeer {
    inbox: Inbox<ServerMessage>,
    stalled: bool,
    closed: bool,
}

impl io::Write for FakePeer {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.stalled {
            return Err(io::ErrorKind::WouldBlock.into());
        }
        self.inbox.push(bytes);
        Ok(bytes.len())
    }

    fn write_vectored(&mut self, slices: &[io::IoSlice]) -> io::Result<usize> {
        slices.iter().map(|slice| self.write(slice)).sum()
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Harness {
    fn new(cooldown_s: u64) -> Self {
        let policy = Policy {
            charge_per_write: Duration::from_millis(3),
            connections: 20,
            players_per_address: 2,
            backlog_frames: 8,
            ..Policy::example(RunId(1))
        };
        Self::with_policy(cooldown_s, policy)
    }

    pub fn with_policy(cooldown_s: u64, policy: Policy) -> Self {
        let cooldown = Some(Duration::from_secs(cooldown_s));
        let setup =
            CanvasOptions { cooldown, ..CanvasOptions::new(built_in("place2017").unwrap()) };
        let (store, saved) =
            Store::temporary(&setup, &CanvasKey::example(1), Now::at_ms(0)).unwrap();
        let server = Server::new(saved, policy, RunId(1));
        Self { server, store, jobs: VecDeque::new(), peers: Vec::new(), now_ms: 0 }
    }

    fn now(&self) -> Now {
        Now::at_ms(self.now_ms)
    }

    fn peer(&mut self, id: ConnectionId) -> &mut FakePeer {
        &mut self.peers[id.number as usize - 1]
    }

    fn accept(&mut self, address: &str) -> ConnectionId {
        let address: std::net::IpAddr = address.parse().unwrap();
        self.peers.push(FakePeer::default());
        self.server.handle_connect(Peer::on_socket(address, address.is_loopback()), self.now())
    }

    pub fn visitor(&mut self) -> ConnectionId {
        let id = self.accept("127.0.0.1");
        self.server.handle_bytes(id, wire::PREAMBLE, self.now());
        assert!(matches!(
            self.heard(id)[..],
            [ServerMessage::Welcome(_), ServerMessage::Invitation(_)]
        ));
        id
    }

    fn watcher(&mut self) -> ConnectionId {
        let id = self.visitor();
        self.say(id, &ClientMessage::Follow { resume: None });
        self.settle();
        assert!(matches!(self.heard(id)[0], ServerMessage::Snapshot(_)));
        id
    }

    fn player(&mut self, secret: u8) -> ConnectionId {
        let id = self.visitor();
        self.say(id, &join("ana", secret));
        self.settle();
        assert_eq!(self.outcomes(id), [Ok(())]);
        id
    }

    pub fn say(&mut self, id: ConnectionId, message: &ClientMessage) {
        self.server.handle_bytes(id, &wire::encode(message), self.now());
    }

    /// Request `number` paints the pixel in that column red.
    fn place(&mut self, id: ConnectionId, number: u16) {
        self.say(id, &place(id.number, number));
    }

    /// Collects jobs without doing them, and writes all that can be written.
    fn pump(&mut self) {
        while let Some(action) = self.server.poll_action() {
            if let Action::Start(job) = action {
                self.jobs.push_back(job);
            }
        }
        while let Some(id) = self.server.poll_flush(self.now().moment) {
            if self.server.flush(id, &mut self.peers[id.number as usize - 1]) == Flushed::Close {
                self.peer(id).closed = true;
                self.server.handle_disconnect(id, self.now());
            }
        }
    }

    pub fn settle(&mut self) {
        self.pump();
        while let Some(job) = self.jobs.pop_front() {
            self.server.handle_job_result(job.run(&mut self.store), self.now());
            self.pump();
        }
    }

    pub fn pass_ms(&mut self, ms: u64) {
        self.now_ms += ms;
        self.server.handle_time(self.now());
        self.pump();
    }

    /// Passes time in steps. One long step would look to the server like its own absence.
    fn run_ms(&mut self, ms: u64) {
        for _ in 0..ms / 250 {
            self.pass_ms(250);
        }
    }

    /// What has arrived, without the pings and counts that come by themselves.
    pub fn heard(&mut self, id: ConnectionId) -> Vec<ServerMessage> {
        self.pump();
        let all = std::iter::from_fn(|| self.peer(id).inbox.pop().unwrap());
        all.filter(|it| !matches!(it, ServerMessage::Ping(_) | ServerMessage::Online(_))).collect()
    }

    /// The answers and goodbyes that have arrived.
    fn outcomes(&mut self, id: ConnectionId) -> Vec<Result<(), Reason>> {
        let outcome = |message| match message {
            ServerMessage::Answer { outcome: Outcome::Refused(why), .. }
            | ServerMessage::Player(JoinAnswer::Refused { why, .. })
            | ServerMessage::Goodbye(why) => Some(Err(why.reason)),
            ServerMessage::Answer { .. } | ServerMessage::Player(_) => Some(Ok(())),
            _ => None,
        };
        self.heard(id).into_iter().filter_map(outcome).collect()
    }
}

fn red(x: u16) -> Pixel {
    Pixel::new(x % 64, x / 64, 5)
}

fn join(name: &str, secret: u8) -> ClientMessage {
    ClientMessage::Join {
        name: name.into(),
        token: Token([secret; 32]),
        arrival: Default::default(),
    }
}

fn place(sender: u64, number: u16) -> ClientMessage {
    let id = RequestId { sender, number: number.into() };
    ClientMessage::Request { id, round: Some(1), request: Request::Place(red(number)) }
}

#[test]
fn nothing_is_confirmed_or_shown_before_its_commit() {
    let mut harness = Harness::new(10);
    let (ana, watcher) = (harness.player(1), harness.watcher());
    harness.place(ana, 1);
    let late = harness.visitor();
    harness.say(late, &ClientMessage::Follow { resume: None });
    assert_eq!((harness.heard(ana), harness.heard(watcher)), (vec![], vec![]));
    assert!(matches!(&harness.heard(late)[..], [ServerMessage::Snapshot(it)] if it.position == 0));

    harness.settle();
    assert_eq!(harness.outcomes(ana), [Ok(())]);
    assert_eq!(harness.heard(watcher), [ServerMessage::Pixel(red(1))]);
    assert_eq!(harness.heard(late), [ServerMessage::Pixel(red(1))]);
}

#[test]
fn a_namesake_of_somebody_who_is_still_joining_is_not_asked_whether_that_is_them() {
    let mut harness = Harness::new(10);
    let pupils = [1, 2].map(|secret| {
        let (id, token) = (harness.visitor(), Token([secret; 32]));
        harness
            .say(id, &ClientMessage::Join { name: "pupil".into(), token, arrival: Arrival::Ask });
        id
    });
    harness.settle();
    assert_eq!(pupils.map(|id| harness.outcomes(id)), [[Ok(())], [Ok(())]]);
}

#[test]
fn a_placer_sees_its_pixel_and_its_lock_before_the_answer() {
    let mut harness = Harness::new(10);
    let ana = harness.watcher();
    harness.say(ana, &join("ana", 1));
    harness.place(ana, 1);
    harness.settle();
    let expected = [
        ServerMessage::Pixel(red(1)),
        ServerMessage::Turns(Relative::new(
            Turns { banked: 0, next_at: Now::at_ms(10_000).moment, bonus: 0 },
            harness.now().moment,
        )),
        ServerMessage::Answer { number: 1, outcome: Outcome::Applied },
    ];
    assert_eq!(harness.heard(ana)[2..], expected);
}

#[test]
fn a_second_request_connection_or_visit_gains_nothing() {
    let mut harness = Harness::new(10);
    let (first, second) = (harness.player(1), harness.player(1));
    harness.place(first, 1);
    harness.place(first, 2);
    harness.place(second, 3);
    harness.settle();
    assert_eq!(harness.outcomes(first), [Ok(()), Err(Reason::Locked)]);
    assert_eq!(harness.outcomes(second), [Err(Reason::Locked)]);
    harness.server.handle_disconnect(first, harness.now());
    let third = harness.player(1);
    harness.place(third, 4);
    assert_eq!(harness.outcomes(third), [Err(Reason::Locked)]);
}

#[test]
fn a_request_that_arrives_after_its_retry_was_refused_is_not_applied() {
    let mut harness = Harness::new(10);
    let (abandoned, current) = (harness.player(1), harness.player(1));
    let request = place(7, 1);
    for (id, failing, reason) in
        [(current, true, Reason::Storage), (abandoned, false, Reason::Superseded)]
    {
        harness.store.set_failing(failing);
        harness.say(id, &request);
        harness.settle();
        assert_eq!(harness.outcomes(id), [Err(reason)]);
    }
}

#[test]
fn a_failing_disk_charges_nobody_and_lets_old_players_in() {
    let mut harness = Harness::new(10);
    let ana = harness.player(1);
    harness.store.set_failing(true);
    harness.place(ana, 1);
    harness.place(ana, 2);
    let (returning, new) = (harness.visitor(), harness.visitor());
    harness.say(returning, &join("ana", 1));
    harness.say(new, &join("ben", 2));
    let watcher = harness.watcher();
    assert_eq!(harness.outcomes(ana), [Err(Reason::Storage); 2]);
    assert_eq!(harness.outcomes(returning), [Ok(())]);
    assert_eq!(harness.outcomes(new), [Err(Reason::Storage)]);

    harness.store.set_failing(false);
    harness.place(ana, 3);
    harness.settle();
    assert_eq!(harness.outcomes(ana), [Ok(())]);
    assert_eq!(harness.heard(watcher), [ServerMessage::Pixel(red(3))]);
}

#[test]
fn a_reader_resumes_within_the_backlog_and_is_dropped_beyond_it() {
    let mut harness = Harness::new(0);
    let (ana, stalled) = (harness.player(1), harness.watcher());
    harness.peer(stalled).stalled = true;
    for number in 1..=20 {
        harness.place(ana, number);
        harness.settle();
    }
    harness.pass_ms(250);
    assert!(harness.peer(stalled).closed);
    let mut resume = |run, position| {
        let id = harness.visitor();
        harness
            .say(id, &ClientMessage::Follow { resume: Some(Resume { run: RunId(run), position }) });
        harness.settle();
        harness.heard(id)
    };
    assert_eq!(resume(1, 19), [ServerMessage::Resumed, ServerMessage::Pixel(red(20))]);
    for (run, position) in [(1, 2), (1, 21), (2, 19)] {
        assert!(
            matches!(&resume(run, position)[..], [ServerMessage::Snapshot(it)] if it.position == 20)
        );
    }
}

#[test]
fn stalled_handshakes_and_silent_peers_are_closed() {
    let mut harness = Harness::new(10);
    let (mute, dribbler, watcher) =
        (harness.accept("192.0.2.1"), harness.visitor(), harness.watcher());
    harness.run_ms(9000);
    harness.server.handle_bytes(dribbler, &[100, 0], harness.now());
    harness.run_ms(1000);
    assert_eq!([mute, dribbler, watcher].map(|id| harness.peer(id).closed), [true, true, false]);
    harness.run_ms(20_000);
    assert_eq!(harness.outcomes(watcher), [Err(Reason::TooSlow)]);
    assert_eq!(harness.server.deadline(), None);
}

#[test]
fn a_flood_of_refused_requests_is_read_at_a_fixed_pace() {
    let mut harness = Harness::new(10);
    let ana = harness.player(1);
    (1..=300).for_each(|number| harness.place(ana, number));
    harness.settle();
    assert_eq!(harness.outcomes(ana).len(), 100);
    assert!(!harness.server.wants_input(ana));
    harness.pass_ms(1000);
    assert_eq!(harness.outcomes(ana).len(), 50);
}

#[test]
fn one_remote_address_has_a_share_of_the_connections() {
    let mut harness = Harness::new(10);
    let mut admitted = |address, tries| {
        let mut is_admitted = || {
            let id = harness.accept(address);
            harness.outcomes(id) != [Err(Reason::Full)]
        };
        (0..tries).filter(|_| is_admitted()).count()
    };
    assert_eq!(admitted("192.0.2.1", 12), 8);
    assert_eq!(admitted("192.0.2.2", 1), 1);
    assert_eq!(admitted("127.0.0.1", 30), 11);
}

#[test]
fn a_stop_commits_what_was_taken_and_then_says_goodbye() {
    let mut harness = Harness::new(10);
    let ana = harness.player(1);
    harness.place(ana, 1);
    harness.server.handle_stop();
    harness.pass_ms(1);
    assert!(!harness.server.has_stopped());
    harness.settle();
    harness.pass_ms(1);
    assert_eq!(harness.outcomes(ana), [Ok(()), Err(Reason::Stopping)]);
    harness.settle();
    assert!(harness.server.has_stopped());
}
