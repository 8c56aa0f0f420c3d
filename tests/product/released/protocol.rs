//! A conversation in protocol 1, replayed against today's server and against today's client.

use std::collections::HashMap;
use std::io::{Read, Write};
use std::net::TcpListener;

use sha2::{Digest, Sha256};
use termplace::{Client, Event};

use super::recording::{Action, Frame, IdKind, Ids, Recording, with_length};
use crate::support::raw::{self, Raw};
use crate::support::{Home, PATIENCE, Server};

/// The kinds of server message in the release. Any later kind is skipped, as its clients skip it.
const RELEASED_KINDS: u8 = 25;
/// The server sends these when it sees fit, so they have no fixed place among the others.
const UNORDERED_KINDS: [u8; 2] = [raw::ONLINE, raw::PING];

fn recording() -> Recording {
    Recording::parse(
        &super::fixture("protocol-1.txt")
            // That release also listed a pixel that had been undone.
            .replace(r#""ben" 04 04 04 0c"#, r#""ben" 03 04 04 0c"#)
            .replace(r#" 02 02 06 "ana" time=fd0b"#, ""),
    )
}

struct Connection {
    raw: Raw,
    /// Unordered frames that have come and have not been asked for.
    set_aside: Vec<Vec<u8>>,
}

impl Connection {
    fn expect(&mut self, frame: &Frame, ids: &mut Ids) -> Result<(), String> {
        let is_unordered = UNORDERED_KINDS.contains(&frame.kind());
        loop {
            if is_unordered && self.set_aside.iter().any(|body| frame.matches(body, ids)) {
                return Ok(());
            }
            let (kind, fields) = self.raw.next().map_err(|error| error.to_string())?;
            let body = [&[kind], &*fields].concat();
            if UNORDERED_KINDS.contains(&kind) {
                self.set_aside.push(body);
            } else if kind < RELEASED_KINDS {
                return match frame.matches(&body, ids) {
                    true => Ok(()),
                    false => Err(format!("got {} ({})", hex::encode(&body), body.escape_ascii())),
                };
            }
        }
    }
}

/// The host's pass for the live server, made as docs/protocol.md says.
fn live_pass(home: &Home, server: &Server, ids: &Ids) -> Vec<u8> {
    let key = hex::decode(std::fs::read_to_string(home.path("host.key")).unwrap().trim()).unwrap();
    let (_, run) = ids.iter().find(|((kind, _), _)| *kind == IdKind::Run).unwrap();
    let run: u64 = postcard::from_bytes(run).unwrap();
    let port: u16 = server.port().parse().unwrap();
    Sha256::digest([&key[..], &run.to_le_bytes(), &port.to_le_bytes()].concat()).to_vec()
}

#[test]
fn the_server_answers_a_released_client_as_the_released_server_did() {
    let (home, recording) = (Home::new(), recording());
    let server = home.serve(&recording.flags);
    let (mut connections, mut ids) = (HashMap::new(), Ids::new());
    for step in &recording.steps {
        let name = &step.connection;
        match &step.action {
            Action::Connects => {
                let raw = Raw::greet(&server.address).unwrap();
                connections.insert(name, Connection { raw, set_aside: Vec::new() });
            }
            Action::Sends(frame) => {
                if let Some(recorded) = frame.pass() {
                    ids.insert((IdKind::Pass, recorded), live_pass(&home, &server, &ids));
                }
                let bytes = with_length(&frame.body(&ids));
                connections.get_mut(name).unwrap().raw.send(&bytes).unwrap();
            }
            Action::Receives(frame) => {
                if let Err(problem) = connections.get_mut(name).unwrap().expect(frame, &mut ids) {
                    panic!("{}\n{problem}", step.source);
                }
            }
            Action::IsClosed => connections.remove(name).unwrap().raw.expect_close(),
        }
    }
    assert!(connections.is_empty(), "the recording ends with connections open");
}

/// The pixels in a `Pixel` or a `Pixels` frame.
fn deltas(body: &[u8]) -> Vec<(u32, u32, u8)> {
    match body[0] {
        raw::PIXEL => vec![postcard::from_bytes(&body[1..]).unwrap()],
        raw::PIXELS => postcard::from_bytes(&body[1..]).unwrap(),
        _ => Vec::new(),
    }
}

#[test]
fn the_client_follows_what_the_released_server_sent() {
    let watched = recording().steps.into_iter().filter(|step| step.connection == "watcher");
    let bodies = Vec::from_iter(watched.filter_map(|step| match step.action {
        Action::Receives(frame) if frame.kind() != raw::GOODBYE => Some(frame.body(&Ids::new())),
        _ => None,
    }));
    let [welcome, snapshot] = [0, 1].map(|index| with_length(&bodies[index]));
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap().to_string();
    let handshake = std::thread::spawn(move || {
        let (mut socket, _) = listener.accept().unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        let greeting = [raw::PREAMBLE, &welcome].concat();
        for (request, reply) in [(raw::PREAMBLE, greeting), (raw::FOLLOW, snapshot)] {
            let mut heard = vec![0; request.len()];
            socket.read_exact(&mut heard).unwrap();
            assert_eq!(heard, request);
            socket.write_all(&reply).unwrap();
        }
        socket
    });

    let mut client = Client::connect(&address).unwrap();
    assert_eq!((client.size(), client.color("red").unwrap().index()), ((8, 6), 5));
    let mut socket = handshake.join().unwrap();
    for body in &bodies[2..] {
        socket.write_all(&with_length(body)).unwrap();
        if body[0] == raw::SNAPSHOT {
            assert_eq!(client.next_event(PATIENCE).unwrap(), Some(Event::Reloaded));
        }
        for delta in deltas(body) {
            match client.next_event(PATIENCE).unwrap() {
                Some(Event::Pixel { x, y, color, .. }) => assert_eq!((x, y, color.index()), delta),
                other => panic!("{other:?} came in place of {delta:?}"),
            }
        }
    }
    let colors = [(1, 2), (9, 5)].map(|(x, y)| client.get(x, y).unwrap().index());
    assert_eq!((client.size(), colors), ((10, 6), [5, 13]));
}
