//! The front by itself: its time-outs and its limits.

use super::*;
use crate::model::Now;
use crate::wire::{self, ClientMessage};

fn at(ms: u64) -> Moment {
    Now::at_ms(ms).moment
}

fn front(connections: usize, players_per_address: u32) -> Front {
    let config = FrontConfig {
        run: RunId(1),
        connections,
        players_per_address,
        backlog_frames: 8,
        charge_per_write: CHARGE_PER_WRITE,
    };
    Front::new(config, Board::example("8x8").blank_canvas(), 0, None)
}

fn peer(host: u8) -> Peer {
    Peer::on_socket([192, 0, 2, host].into(), false)
}

/// Why a connection from `host` is turned away, if it is.
fn refusal(front: &mut Front, host: u8) -> Option<String> {
    let id = front.handle_connect(peer(host), at(0));
    let Some(FrontEvent::TurnedAway { why, .. }) = front.poll_event() else { return None };
    front.connections.remove(id);
    Some(why)
}

#[test]
fn the_servers_absence_is_nobodys_silence() {
    let mut front = front(9, 9);
    let connections @ [_, greeted] = [1, 2].map(|host| front.handle_connect(peer(host), at(0)));
    front.handle_bytes(
        greeted,
        &[&wire::PREAMBLE[..], &wire::encode(&ClientMessage::Pong(0))].concat(),
    );
    while front.poll_input(greeted, true, at(0)).is_some() {
        if !front.is_welcomed(greeted) {
            front.welcome(greeted, &Board::example("8x8"), Online::default(), at(0));
        }
    }
    let mut open_after = |from_ms, to_ms| {
        for ms in (from_ms..=to_ms).step_by(250) {
            front.handle_time(Online::default(), at(ms));
        }
        connections.map(|id| front.wants_input(id))
    };
    assert_eq!(open_after(0, 4000), [true, true]);
    // After 45 s in which the server did not run, each has what was left of its 10 or 30 s.
    assert_eq!(open_after(49_250, 54_750), [true, true]);
    assert_eq!(open_after(55_000, 74_750), [false, true]);
    assert_eq!(open_after(75_000, 75_000), [false, false]);
}

#[test]
fn each_limit_gives_its_own_advice() {
    let mut front = front(12, 1);
    let mut fill = |host, players| {
        front.set_players_per_address(players);
        (0..).find_map(|admitted| Some((admitted, refusal(&mut front, host)?))).unwrap()
    };
    let cases = [
        (fill(1, 1), 4, "limit of 4 connections; the host can raise it with `termplace admin"),
        (fill(1, 9), 2, "6 connections, the most that this server gives one address"),
        (fill(2, 9), 6, "full, at the 12 connections that its limit on open files allows"),
    ];
    for ((admitted, why), expected, advice) in cases {
        assert!(admitted == expected && why.contains(advice), "{admitted}: {why}");
        assert_eq!(why.contains("players-per-address"), expected == 4);
    }
}
