//! Guests over SSH. tests/guests has those that need OpenSSH itself.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

use russh::keys::ssh_key::private::Ed25519Keypair;
use sha2::{Digest, Sha256};

use crate::support::guest::{Guest, GuestOptions};
use crate::support::raw::{self, Raw};
use crate::support::{Home, Server, eventually};

pub fn port(server: &Server) -> u16 {
    server.banner["ssh_port"].as_u64().unwrap() as u16
}

pub fn guest(server: &Server, name: &str, key: u8) -> Guest {
    Guest::connect(port(server), name, key, (80, 24), 1 << 20)
}

#[test]
fn the_key_is_the_player_and_a_name_alone_is_not() {
    let home = Home::new();
    let server = home.serve("--ssh-port 0 --cooldown 1h");
    for (name, key, keys) in [("ana", 1, "\r\r"), ("ben", 0, "d\r\r")] {
        let mut guest = guest(&server, name, key);
        guest.expect("ready");
        guest.send(keys);
        guest.expect(&format!("is red, by {name}"));
        guest.send("q");
        assert_eq!(guest.exit_code(), Some(0));
    }
    drop(server);
    let server = home.serve("--ssh-port 0 --cooldown 1h");
    for (name, key, shown) in [
        ("ana", 2, ["Is that you?", "not playing"]),
        ("BEN", 0, ["Is that you?", "not playing"]),
        ("other", 1, ["ana ·", "locked"]),
    ] {
        let guest = guest(&server, name, key);
        shown.iter().for_each(|text| guest.expect(text));
    }
    // What a guest is known by is no secret, so it must be worth nothing on the game's own port.
    let key = russh::keys::PrivateKey::from(Ed25519Keypair::from_seed(&[1; 32]));
    let fingerprint = key.public_key().fingerprint(russh::keys::HashAlg::Sha256);
    let (mut impostor, token) = (
        Raw::greet(&server.address).unwrap(),
        <[u8; 32]>::from(Sha256::digest(format!("key {fingerprint}"))),
    );
    impostor.send(&raw::frame((0_u8, "ana", token, 0_u8))).unwrap();
    assert!(impostor.until(raw::PLAYER).unwrap().starts_with(b"\0\x05ana-2"));
}

#[test]
fn a_guest_on_the_hosts_machine_is_under_its_addresss_limits_and_bans() {
    let home = Home::new();
    let server = home.serve("--memory --ssh-port 0 --players-per-address 2");
    let (mut ana, vandal) = (guest(&server, "ana", 1), guest(&server, "vandal", 2));
    vandal.expect("2 online");
    guest(&server, "third", 3).expect("127.0.0.1 has its limit of players");
    home.ask(&server, "admin ban vandal").ok();
    vandal.expect("banned you");
    home.ask(&server, "admin kick ana").ok();
    assert_eq!(ana.exit_code(), Some(3));
    ana.expect("sent you out");
    #[cfg(unix)]
    {
        let (mut vandal, mut server) = (vandal, server);
        server.process.signal(rustix::process::Signal::TERM);
        assert_eq!((vandal.exit_code(), server.process.exit_code()), (Some(1), Some(0)));
        vandal.expect("the host stopped the server");
    }
}

fn guest_with(server: &Server, options: GuestOptions) -> Guest {
    let guest = Guest::with(port(server), "ana", 1, (80, 24), 1 << 20, options);
    guest.expect("ready");
    guest
}

#[test]
fn a_guests_variables_choose_the_colours() {
    let home = Home::new();
    let server = home.serve("--memory --ssh-port 0");
    let (truecolor, indexed) = (vt100::Color::Rgb(255, 255, 255), vt100::Color::Idx(231));
    for (variables, white) in [
        (&[][..], indexed),
        (&[("COLORTERM", "truecolor")], truecolor),
        (&[("TERMPLACE_COLOR_DEPTH", "truecolor")], truecolor),
        (&[("TERMPLACE_COLOR_DEPTH", "256"), ("COLORTERM", "truecolor")], indexed),
    ] {
        let guest = guest_with(&server, GuestOptions { variables, answers_queries: true });
        eventually(|| match guest.screen().cell(2, 1).unwrap().bgcolor() {
            shown if shown == white => Ok(()),
            shown => Err(format!("{shown:?} with {variables:?}")),
        });
    }
}

#[test]
fn a_guest_whose_terminal_does_not_read_utf8_gets_ascii() {
    let home = Home::new();
    let server = home.serve("--memory --ssh-port 0");
    let ana = guest(&server, "ana", 1);
    ana.expect("ana · 1 online");
    ana.send("\x1b[2;3R");
    ana.expect("ana . 1 online");
}

#[test]
fn a_leaving_guests_input_is_read_until_their_terminal_answers_or_time_is_up() {
    const TIME_LIMIT: Duration = Duration::from_secs(2);
    let home = Home::new();
    let server = home.serve("--memory --ssh-port 0");
    let time_to_leave = |answers_queries| {
        let mut guest = guest_with(&server, GuestOptions { variables: &[], answers_queries });
        let start = Instant::now();
        guest.send("q");
        for _ in 0..200 {
            guest.try_send("\x1b[<35;20;8M");
        }
        assert_eq!(guest.exit_code(), Some(0));
        assert!(!guest.screen().alternate_screen());
        start.elapsed()
    };
    assert!(time_to_leave(false) >= TIME_LIMIT);
    // A busy machine may delay one try.
    assert!((0..3).any(|_| time_to_leave(true) < TIME_LIMIT));
}

/// How long a guest waits from typing a move to seeing it.
fn time_move(guest: &Guest, x: u32) -> Duration {
    let start = Instant::now();
    guest.send(&format!("g{x},5\r"));
    guest.expect(&format!("{x},5 is white"));
    start.elapsed()
}

/// The median wait of each guest. They take turns, so that any load on the machine slows both.
fn median_waits(guests: [&Guest; 2]) -> [Duration; 2] {
    let pairs = Vec::from_iter((100..115).map(|x| guests.map(|guest| time_move(guest, x))));
    [0, 1].map(|index| {
        let mut waits = Vec::from_iter(pairs.iter().map(|pair| pair[index]));
        waits.sort();
        waits[waits.len() / 2]
    })
}

#[test]
fn frozen_huge_and_flooding_guests_delay_nobody() {
    let home = Home::new();
    let server = home.serve("--memory --ssh-port 0 --size 1000x1000");
    let frozen = Guest::connect(port(&server), "frozen", 1, (80, 24), 0);
    let huge = Guest::connect(port(&server), "huge", 2, (u32::MAX, u32::MAX), 1 << 20);
    frozen.send(&"wasd\x0c".repeat(2000));
    huge.send(&"+-f\x0c".repeat(2000));
    let ana = guest(&server, "ana", 3);
    ana.expect("3 online");
    home.ask(&server, "admin grow 1100x1000").ok();
    // Whoever sees this pixel has seen the canvas grow.
    home.ask(&server, "put 500 500 blue --name script").ok();
    ana.expect("500,500 is blue, by script");
    ana.send("g1050,5\r");
    ana.expect("1050,5 is white");

    let quiet_server = home.serve("--memory --ssh-port 0 --size 1000x1000");
    let alone = guest(&quiet_server, "alone", 4);
    alone.expect("1 online");
    let is_over = Arc::new(AtomicBool::new(false));
    for (flooder, keys) in [(frozen, "wasd\x0c"), (huge, "+-f\x0c")] {
        let is_over = Arc::clone(&is_over);
        std::thread::spawn(move || {
            while !is_over.load(Ordering::Relaxed) && flooder.try_send(&keys.repeat(2000)) {}
        });
    }
    let [beside_floods, undisturbed] = median_waits([&ana, &alone]);
    // The floods must have lasted for the waits to say anything.
    assert_eq!(home.ask(&server, "status --json").json()["online"], 3);
    is_over.store(true, Ordering::Relaxed);
    println!("a move takes {beside_floods:?} beside the floods, and {undisturbed:?} alone");
    assert!(beside_floods < 4 * undisturbed + Duration::from_millis(100));
}

#[test]
fn a_port_that_is_taken_is_an_error_and_leaves_no_file() {
    let home = Home::new();
    let server = home.serve("--memory");
    home.run(&format!("serve new --bind 127.0.0.1 --port 0 --ssh-port {}", server.port()))
        .fails(1, "another --ssh-port");
    assert!(!home.path("new").exists());
}
