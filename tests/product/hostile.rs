//! Peers that misbehave, on real sockets. Honest players must not notice.

use crate::support::Home;
use crate::support::raw::{self, Raw};

#[test]
fn garbage_closes_its_own_connection_with_a_reason() {
    let home = Home::new();
    let server = home.serve("--memory");
    let mut honest = Raw::player(&server.address, "ana", 1).unwrap();
    let greeted = |bytes: &[u8]| [raw::PREAMBLE, bytes].concat();
    for (bytes, complaint) in [
        (b"GET / HTTP/1.1\r\n\r\n".to_vec(), "not the termplace protocol"),
        (greeted(&[0xff, 0xff, 0xff, 0x7f]), "limit of 4096 bytes"),
        (greeted(&[2, 0, 200]), "malformed"),
        (greeted(&raw::FOLLOW.repeat(2)), "follows already"),
    ] {
        let mut peer = Raw::dial(&server.address).unwrap();
        peer.send(&bytes).unwrap();
        peer.read_preamble().unwrap();
        assert!(peer.goodbye().contains(complaint), "{complaint}");
    }
    honest.send(&raw::place(1, 0, 0, 5)).unwrap();
    assert_eq!(honest.until(raw::ANSWER).unwrap(), [1, 0]);
}

#[test]
fn a_sender_of_single_bytes_is_served_like_anyone() {
    let home = Home::new();
    let server = home.serve("--memory");
    let mut slow = Raw::dial(&server.address).unwrap();
    let bytes = [raw::PREAMBLE, &raw::join("slow", 1), &raw::place(1, 3, 4, 5)].concat();
    for (index, byte) in bytes.iter().enumerate() {
        slow.send(&[*byte]).unwrap();
        if index % 20 == 0 {
            home.ask(&server, &format!("put {index} 0 red --name honest{index}")).ok();
        }
    }
    slow.read_preamble().unwrap();
    assert_eq!(slow.next().unwrap().0, raw::WELCOME);
    assert_eq!(slow.until(raw::ANSWER).unwrap(), [1, 0]);
}

/// These read the server's memory and processor time from /proc.
#[cfg(target_os = "linux")]
mod floods {
    use std::io::{ErrorKind, Write};
    use std::time::Duration;

    use rustix::process::Resource;

    use super::*;
    use crate::support::{BINARY, Server, eventually};

    fn proc_file(server: &Server, name: &str) -> String {
        std::fs::read_to_string(format!("/proc/{}/{name}", server.process.0.id())).unwrap()
    }

    fn peak_mb(server: &Server) -> u64 {
        let status = proc_file(server, "status");
        status
            .split("VmHWM:")
            .nth(1)
            .unwrap()
            .split_whitespace()
            .next()
            .unwrap()
            .parse::<u64>()
            .unwrap()
            / 1024
    }

    /// Waits for a stretch in which the server uses next to no processor time.
    fn expect_rest(server: &Server) {
        let ticks = || -> u64 {
            proc_file(server, "stat")
                .split(' ')
                .skip(13)
                .take(2)
                .map(|it| it.parse::<u64>().unwrap())
                .sum()
        };
        eventually(|| {
            let before = ticks();
            std::thread::sleep(Duration::from_millis(500));
            (ticks() - before <= 2).then_some(()).ok_or("the server spins".to_owned())
        });
    }

    fn expect_honest_play(home: &Home, server: &Server, name: &str) {
        home.ask(server, &format!("put 0 0 red --name {name}")).ok();
        home.ask(server, &format!("put 1 0 blue --name {name}-too")).ok();
    }

    /// Paints `count` pixels of noise, as fast as the server takes them.
    fn paint_noise(server: &Server, count: u64, side: u16) {
        let mut painter = Raw::player(&server.address, "painter", 0).unwrap();
        let mut random = fastrand::Rng::with_seed(1);
        for first in (0..count).step_by(2000) {
            let request = |number: u64| {
                let (cell, layer) =
                    (number % u64::from(side).pow(2), number / u64::from(side).pow(2));
                let color = 1 + layer as u8 % 2 * 7 + random.u8(..7);
                raw::place(
                    number + 1,
                    (cell % u64::from(side)) as u16,
                    (cell / u64::from(side)) as u16,
                    color,
                )
            };
            painter.send(&Vec::from_iter((first..first + 2000).flat_map(request))).unwrap();
            (0..2000).for_each(|_| _ = painter.until(raw::ANSWER).unwrap());
        }
    }

    #[test]
    fn readers_that_never_read_or_keep_rejoining_share_one_snapshot() {
        let home = Home::new();
        let server = home.serve("--memory --size 4096x4096 --cooldown 0");
        paint_noise(&server, 400_000, 4096);
        let follow = || {
            let mut peer = Raw::greet(&server.address).unwrap();
            peer.send(raw::FOLLOW).unwrap();
            peer
        };
        follow().until(raw::SNAPSHOT).unwrap();
        let before = peak_mb(&server);
        let _stalled: Vec<Raw> = (0..200).map(|_| follow()).collect();
        for round in 0..300 {
            follow().until(raw::SNAPSHOT).unwrap();
            if round % 100 == 0 {
                expect_honest_play(&home, &server, &format!("ana{round}"));
            }
        }
        expect_rest(&server);
        assert!(peak_mb(&server) < before + 10, "{before} MB, then {}", peak_mb(&server));
    }

    #[test]
    fn a_flood_of_requests_is_left_in_its_socket() {
        let home = Home::new();
        let server = home.serve("--memory");
        let mut flooder = Raw::player(&server.address, "eve", 1).unwrap();
        let (before, socket) = (peak_mb(&server), flooder.0.get_mut());
        socket.sock.set_write_timeout(Some(Duration::from_millis(300))).unwrap();
        let megabyte = raw::place(1, 9, 9, 5).repeat(150_000);
        let error = (0..200).find_map(|_| socket.write_all(&megabyte).err());
        let error = error.expect("the server took 200 MB");
        let is_time_out = matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::TimedOut);
        assert!(is_time_out, "the flooder was closed, and not left unread: {error}");
        expect_honest_play(&home, &server, "ana");
        expect_rest(&server);
        assert!(peak_mb(&server) < before + 5);
    }

    #[test]
    fn a_flood_of_new_identities_costs_little_each() {
        let home = Home::new();
        let server = home.serve("--memory");
        let before = peak_mb(&server);
        for secret in 0..3000 {
            Raw::player(&server.address, "eve", secret).unwrap();
        }
        expect_honest_play(&home, &server, "ana");
        expect_rest(&server);
        assert!(peak_mb(&server) < before + 10);
    }

    #[test]
    fn at_the_file_limit_newcomers_are_told_and_players_go_on() {
        let home = Home::new();
        let script = "ulimit -n 64 && exec \"$0\" serve art --json --bind 127.0.0.1 --port 0";
        let server = Server::start(home.program("sh", ["-c", script, BINARY]));
        let mut honest = Raw::player(&server.address, "ana", 1).unwrap();
        let crowd: Vec<_> = (0..100).map(|_| Raw::in_clear(&server.address).unwrap()).collect();
        home.ask(&server, "status").fails(3, "the server is full");
        honest.send(&raw::place(1, 5, 5, 5)).unwrap();
        assert_eq!(honest.until(raw::ANSWER).unwrap(), [1, 0]);
        drop(crowd);
        eventually(|| {
            Some(home.ask(&server, "status")).filter(|ran| ran.code == 0).ok_or("full".to_owned())
        });
    }

    #[test]
    fn out_of_descriptors_it_waits_without_spinning() {
        let home = Home::new();
        let server = home.serve("art");
        let mut honest = Raw::player(&server.address, "ana", 1).unwrap();
        server.process.limit(Resource::Nofile, Some(32));
        let mut crowd: Vec<Raw> = (0..30).map(|_| Raw::dial(&server.address).unwrap()).collect();
        server.expect_log("cannot take new connections");
        expect_rest(&server);
        honest.send(&raw::place(1, 5, 5, 5)).unwrap();
        assert_eq!(honest.until(raw::ANSWER).unwrap(), [1, 0]);

        let mut last = crowd.pop().unwrap();
        drop(crowd);
        last.send(raw::PREAMBLE).unwrap();
        last.read_preamble().unwrap();
    }
}
