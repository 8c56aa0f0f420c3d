//! The hub with its clock, its store and its sockets all in the test's hands.

use std::collections::VecDeque;
use std::io;

use super::*;
use crate::formats::palette::built_in;
use crate::model::{CanvasId, Now, Reason, Refusal, RunId};
use crate::store::{CanvasOptions, Store};
use crate::wire::{self, ClientMessage, Delta, Inbox, Outcome, Resume, ServerMessage};

pub struct Bench {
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

impl Bench {
    fn new(cooldown_s: u64) -> Self {
        let cooldown = Some(std::time::Duration::from_secs(cooldown_s));
        let setup =
            CanvasOptions { cooldown, ..CanvasOptions::new(built_in("place2017").unwrap()) };
        let (store, saved) = Store::temporary(&setup, CanvasId([1; 16]), Now::at_ms(0)).unwrap();
        let policy = Policy {
            heavy_sweep_writes: 15,
            connections: 20,
            players_per_address: 2,
            backlog_frames: 8,
            ..Policy::example(RunId(1))
        };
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

    fn visitor(&mut self) -> ConnectionId {
        let id = self.accept("127.0.0.1");
        self.server.handle_bytes(id, wire::PREAMBLE, self.now());
        assert!(matches!(self.heard(id)[..], [ServerMessage::Welcome(_)]));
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
        self.say(id, &ClientMessage::Join { name: "ana".into(), token: [secret; 32] });
        self.settle();
        assert!(matches!(self.heard(id)[..], [ServerMessage::Joined { .. }]));
        id
    }

    fn say(&mut self, id: ConnectionId, message: &ClientMessage) {
        self.server.handle_bytes(id, &wire::encode(message), self.now());
    }

    /// Request `number` paints the pixel in that column red.
    fn place(&mut self, id: ConnectionId, number: u16) {
        let request =
            ClientMessage::Place { sender: id.number, number: number.into(), pixel: red(number) };
        self.say(id, &request);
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

    fn settle(&mut self) {
        self.pump();
        while let Some(job) = self.jobs.pop_front() {
            self.server.handle_job_result(job.run(&mut self.store), self.now());
            self.pump();
        }
    }

    fn pass_ms(&mut self, ms: u64) {
        self.now_ms += ms;
        self.server.handle_time(self.now());
        self.pump();
    }

    /// What has arrived, without the pings and counts that come by themselves.
    fn heard(&mut self, id: ConnectionId) -> Vec<ServerMessage> {
        self.pump();
        let all = std::iter::from_fn(|| self.peer(id).inbox.pop().unwrap());
        all.filter(|it| !matches!(it, ServerMessage::Ping(_) | ServerMessage::Online(_))).collect()
    }

    /// The answers and goodbyes that have arrived.
    fn outcomes(&mut self, id: ConnectionId) -> Vec<Result<(), Reason>> {
        let outcome = |message| match message {
            ServerMessage::Answer { outcome: Outcome::Refused(why), .. }
            | ServerMessage::JoinRefused(why)
            | ServerMessage::Goodbye(why) => Some(Err(Refusal::from(why).reason)),
            ServerMessage::Answer { .. } | ServerMessage::Joined { .. } => Some(Ok(())),
            _ => None,
        };
        self.heard(id).into_iter().filter_map(outcome).collect()
    }
}

fn red(x: u16) -> Delta {
    Delta { x: x % 64, y: x / 64, color: 5 }
}

#[test]
fn nothing_is_confirmed_or_shown_before_its_commit() {
    let mut bench = Bench::new(10);
    let (ana, watcher) = (bench.player(1), bench.watcher());
    bench.place(ana, 1);
    let late = bench.visitor();
    bench.say(late, &ClientMessage::Follow { resume: None });
    assert_eq!((bench.heard(ana), bench.heard(watcher)), (vec![], vec![]));
    assert!(matches!(&bench.heard(late)[..], [ServerMessage::Snapshot(it)] if it.position == 0));

    bench.settle();
    assert_eq!(bench.outcomes(ana), [Ok(())]);
    assert_eq!(bench.heard(watcher), [ServerMessage::Pixel(red(1))]);
    assert_eq!(bench.heard(late), [ServerMessage::Pixel(red(1))]);
}

#[test]
fn a_placer_sees_its_pixel_and_its_lock_before_the_answer() {
    let mut bench = Bench::new(10);
    let ana = bench.watcher();
    bench.say(ana, &ClientMessage::Join { name: "ana".into(), token: [1; 32] });
    bench.place(ana, 1);
    bench.settle();
    let expected = [
        ServerMessage::Pixel(red(1)),
        ServerMessage::Turns(wire::Turns { banked: 0, next_in_ms: 10_000, bonus: 0 }),
        ServerMessage::Answer { number: 1, outcome: Outcome::Placed },
    ];
    assert_eq!(bench.heard(ana)[1..], expected);
}

#[test]
fn a_second_request_connection_or_visit_gains_nothing() {
    let mut bench = Bench::new(10);
    let (first, second) = (bench.player(1), bench.player(1));
    bench.place(first, 1);
    bench.place(first, 2);
    bench.place(second, 3);
    bench.settle();
    assert_eq!(bench.outcomes(first), [Ok(()), Err(Reason::Locked)]);
    assert_eq!(bench.outcomes(second), [Err(Reason::Locked)]);
    bench.server.handle_disconnect(first, bench.now());
    let third = bench.player(1);
    bench.place(third, 4);
    assert_eq!(bench.outcomes(third), [Err(Reason::Locked)]);
}

#[test]
fn a_request_that_arrives_after_its_retry_was_refused_is_not_applied() {
    let mut bench = Bench::new(10);
    let (abandoned, current) = (bench.player(1), bench.player(1));
    let request = ClientMessage::Place { sender: 7, number: 1, pixel: red(1) };
    for (id, failing, reason) in
        [(current, true, Reason::Storage), (abandoned, false, Reason::Superseded)]
    {
        bench.store.set_failing(failing);
        bench.say(id, &request);
        bench.settle();
        assert_eq!(bench.outcomes(id), [Err(reason)]);
    }
}

#[test]
fn a_failing_disk_charges_nobody_and_lets_old_players_in() {
    let mut bench = Bench::new(10);
    let ana = bench.player(1);
    bench.store.set_failing(true);
    bench.place(ana, 1);
    bench.place(ana, 2);
    let (returning, new) = (bench.visitor(), bench.visitor());
    bench.say(returning, &ClientMessage::Join { name: "ana".into(), token: [1; 32] });
    bench.say(new, &ClientMessage::Join { name: "ben".into(), token: [2; 32] });
    let watcher = bench.watcher();
    assert_eq!(bench.outcomes(ana), [Err(Reason::Storage); 2]);
    assert_eq!(bench.outcomes(returning), [Ok(())]);
    assert_eq!(bench.outcomes(new), [Err(Reason::Storage)]);

    bench.store.set_failing(false);
    bench.place(ana, 3);
    bench.settle();
    assert_eq!(bench.outcomes(ana), [Ok(())]);
    assert_eq!(bench.heard(watcher), [ServerMessage::Pixel(red(3))]);
}

#[test]
fn a_reader_resumes_within_the_backlog_and_is_dropped_beyond_it() {
    let mut bench = Bench::new(0);
    let (ana, stalled) = (bench.player(1), bench.watcher());
    bench.peer(stalled).stalled = true;
    for number in 1..=20 {
        bench.place(ana, number);
        bench.settle();
    }
    bench.pass_ms(250);
    assert!(bench.peer(stalled).closed);
    let mut resume = |run, position| {
        let id = bench.visitor();
        bench.say(id, &ClientMessage::Follow { resume: Some(Resume { run, position }) });
        bench.settle();
        bench.heard(id)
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
    let mut bench = Bench::new(10);
    let (mute, dribbler, watcher) = (bench.accept("192.0.2.1"), bench.visitor(), bench.watcher());
    bench.pass_ms(9000);
    bench.server.handle_bytes(dribbler, &[100, 0], bench.now());
    bench.pass_ms(1000);
    assert_eq!([mute, dribbler, watcher].map(|id| bench.peer(id).closed), [true, true, false]);
    bench.pass_ms(20_000);
    assert_eq!(bench.outcomes(watcher), [Err(Reason::TooSlow)]);
    assert_eq!(bench.server.deadline(), None);
}

#[test]
fn a_flood_of_refused_requests_is_read_at_a_fixed_pace() {
    let mut bench = Bench::new(10);
    let ana = bench.player(1);
    (1..=300).for_each(|number| bench.place(ana, number));
    bench.settle();
    assert_eq!(bench.outcomes(ana).len(), 100);
    assert!(!bench.server.wants_input(ana));
    bench.pass_ms(1000);
    assert_eq!(bench.outcomes(ana).len(), 50);
}

#[test]
fn one_remote_address_has_a_share_of_the_connections() {
    let mut bench = Bench::new(10);
    let mut admitted = |address, tries| {
        let mut is_admitted = || {
            let id = bench.accept(address);
            bench.outcomes(id) != [Err(Reason::Full)]
        };
        (0..tries).filter(|_| is_admitted()).count()
    };
    assert_eq!(admitted("192.0.2.1", 12), 8);
    assert_eq!(admitted("192.0.2.2", 1), 1);
    assert_eq!(admitted("127.0.0.1", 30), 11);
}

#[test]
fn a_stop_commits_what_was_taken_and_then_says_goodbye() {
    let mut bench = Bench::new(10);
    let ana = bench.player(1);
    bench.place(ana, 1);
    bench.server.handle_stop();
    bench.pass_ms(1);
    assert!(!bench.server.has_stopped());
    bench.settle();
    bench.pass_ms(1);
    assert_eq!(bench.outcomes(ana), [Ok(()), Err(Reason::Stopping)]);
    bench.settle();
    assert!(bench.server.has_stopped());
}

/// Who is written to next, up to `most` of them.
fn writes(bench: &mut Bench, most: usize) -> Vec<ConnectionId> {
    let now = bench.now().moment;
    let write = || {
        let id = bench.server.poll_flush(now)?;
        bench.server.flush(id, &mut bench.peers[id.number as usize - 1]);
        Some(id)
    };
    std::iter::from_fn(write).take(most).collect()
}

fn commit_without_writing(bench: &mut Bench, placer: ConnectionId, number: u16) {
    bench.place(placer, number);
    while let Some(action) = bench.server.poll_action() {
        if let Action::Start(job) = action {
            bench.server.handle_job_result(job.run(&mut bench.store), bench.now());
        }
    }
}

#[test]
fn a_few_watchers_get_each_pixel_at_once_and_a_crowd_every_48_ms() {
    for (watchers, expected) in [(5, [6, 6, 6, 0]), (16, [17, 1, 1, 16])] {
        let mut bench = Bench::new(0);
        let placer = bench.player(1);
        (0..watchers).for_each(|_| _ = bench.watcher());
        let counts =
            [(0, Some(1)), (1, Some(2)), (47, Some(3)), (48, None)].map(|(at_ms, number)| {
                bench.now_ms = at_ms;
                bench.server.handle_time(bench.now());
                number.inspect(|&number| commit_without_writing(&mut bench, placer, number));
                writes(&mut bench, 99).len()
            });
        assert_eq!(counts, expected);
    }
}

#[test]
fn a_reply_goes_ahead_of_a_sweep_and_a_slow_sweep_gets_no_rest() {
    let mut bench = Bench::new(0);
    let watchers = Vec::from_iter((0..16).map(|_| bench.watcher()));
    let placer = bench.player(1);
    commit_without_writing(&mut bench, placer, 1);
    assert_eq!(writes(&mut bench, 2), [placer, watchers[0]]);
    commit_without_writing(&mut bench, placer, 2);
    bench.now_ms += 50;
    assert_eq!(writes(&mut bench, 99), [&[placer], &watchers[1..], &watchers[..1]].concat());
}
