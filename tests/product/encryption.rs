//! What somebody on the way, a server that poses as another, and programs of protocol 1 get.

use std::io::{self, Read, Write};
use std::net::{Shutdown, TcpListener, TcpStream};
use std::sync::{Arc, Mutex};
use std::{fs, thread};

use crate::support::raw::{self, Raw};
use crate::support::{Home, Server};

/// Its address, and all that has passed through it.
fn logging_relay(server: &Server) -> (String, Arc<Mutex<Vec<u8>>>) {
    let (listener, log) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), Arc::<Mutex<Vec<u8>>>::default());
    let (address, target, written) =
        (listener.local_addr().unwrap(), server.address.clone(), Arc::clone(&log));
    thread::spawn(move || {
        for client in listener.incoming().flatten() {
            let server = TcpStream::connect(&target).unwrap();
            for (from, to) in [(&client, &server), (&server, &client)] {
                let (mut from, mut to, log) =
                    (from.try_clone().unwrap(), to.try_clone().unwrap(), Arc::clone(&written));
                thread::spawn(move || {
                    let mut buffer = [0; 4096];
                    while let Ok(count @ 1..) = from.read(&mut buffer) {
                        log.lock().unwrap().extend(&buffer[..count]);
                        to.write_all(&buffer[..count]).ok();
                    }
                    to.shutdown(Shutdown::Write)
                });
            }
        }
    });
    (address.to_string(), log)
}

#[test]
fn a_relay_sees_no_name_title_or_token() {
    let home = Home::new();
    let server = home.serve("art --title Sunflowers");
    let (relay, log) = logging_relay(&server);
    home.run(&format!("put 1 1 red --name Bartholomew --server {relay}")).ok();
    let token = home.run(&format!("token --name Bartholomew --server {relay}")).ok().stdout;
    let log = log.lock().unwrap();
    assert!(log.len() > 1000);
    for secret in
        [&b"Sunflowers"[..], b"Bartholomew", b"TERMPLACE", &hex::decode(token.trim()).unwrap()]
    {
        assert!(!log.windows(secret.len()).any(|window| window == secret), "{secret:?}");
    }
}

#[test]
fn a_new_canvas_has_an_id_that_only_its_key_can_claim_and_the_key_moves_with_the_file() {
    let home = Home::new();
    let first = home.serve("art --cooldown 0");
    home.ask_all(&first, "put 0 0 red, backup moved");
    assert_eq!(home.ask(&home.serve("moved"), "put 1 0 red --json").json()["player"], "ana");
    assert_eq!(home.ask(&home.serve("other"), "put 1 0 red --json").json()["player"], "ana");

    // A server of termplace's own puts a wrong id right, so this one only repeats the welcome.
    let mut watcher = Raw::greet(&first.address).unwrap();
    let welcome = [&[raw::WELCOME][..], &watcher.until(raw::WELCOME).unwrap()].concat();
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let address = listener.local_addr().unwrap();
    let impostor = thread::spawn(move || {
        let config =
            termplace::internal::tls_server(termplace::internal::tls_key().unwrap()).unwrap();
        let tls = rustls::ServerConnection::new(config).unwrap();
        let (mut stream, mut heard) =
            (rustls::StreamOwned::new(tls, listener.accept().unwrap().0), Vec::new());
        stream
            .write_all(&[raw::PREAMBLE, &postcard::to_stdvec(&welcome).unwrap()].concat())
            .unwrap();
        stream.read_to_end(&mut heard).ok();
        heard
    });
    home.run(&format!("put 2 0 red --server {address}")).fails(3, "has another key");
    assert_eq!(impostor.join().unwrap(), raw::PREAMBLE);
}

#[test]
fn an_older_canvas_is_pinned_at_first_use() {
    let home = Home::new();
    let [real, impostor] = ["real", "impostor"].map(|name| {
        home.copy_fixture("event-2/canvas.termplace", name);
        home.serve(name)
    });
    home.ask(&real, "token --name eve").ok();
    for command in ["token --name eve", "admin pause", "status", "export a.png --round 1"] {
        home.ask(&impostor, command).fails(3, "has another key");
    }
    assert!(!impostor.log().contains("eve"));
    let advice = home.ask(&impostor, "status").stderr;
    fs::remove_file(advice.split_once("delete ").unwrap().1.trim()).unwrap();
    home.ask(&impostor, "status").ok();
}

#[test]
fn nothing_is_served_in_clear_and_a_client_of_protocol_1_is_told_to_update() {
    let home = Home::new();
    let server = home.serve("--memory");
    let cases: [(&[u8], &[u8], _); 3] = [
        (
            b"TERMPLACE\n\x01\x00",
            b"TERMPLACE\n\x01\x00",
            "your termplace is older than this server's; update it",
        ),
        (raw::PREAMBLE, raw::PREAMBLE, "over TLS"),
        (b"GET / HTTP/1.1\r\n\r\n", raw::PREAMBLE, "over TLS"),
    ];
    for (greeting, preamble, words) in cases {
        let (mut peer, mut answer) = (Raw::in_clear(&server.address).unwrap(), [0; 12]);
        peer.send(&[greeting, &raw::join("eve", 1)].concat()).unwrap();
        peer.0.read_exact(&mut answer).unwrap();
        assert!(answer == preamble && peer.goodbye().contains(words), "{words}");
    }
}

#[test]
fn a_client_says_what_answers_in_clear_and_believes_nothing_of_it() {
    let old_server =
        [&b"TERMPLACE\n\x01\x00"[..], &raw::frame((0_u8, 2_u8, "that is not the protocol"))]
            .concat();
    let kick = [raw::PREAMBLE, &raw::frame((0_u8, 18_u8, "forged"))].concat();
    let cases: [(_, &[u8], _); 5] = [
        ("http://", b"HTTP/1.1 404 Not Found\r\n\r\n", "its host has to update it"),
        ("", &old_server, "this server's termplace is older than yours"),
        ("", &kick, "not the termplace protocol"),
        ("", b"SSH-2.0-x\r\n", "a port for ssh"),
        ("", b"", "the connection was cut"),
    ];
    for (scheme, answer, words) in cases {
        let (listener, answer) = (TcpListener::bind("127.0.0.1:0").unwrap(), answer.to_vec());
        let address = listener.local_addr().unwrap();
        thread::spawn(move || {
            let mut socket = listener.accept()?.0;
            socket.write_all(&answer).and_then(|()| socket.shutdown(Shutdown::Write))?;
            io::copy(&mut socket, &mut io::sink())
        });
        Home::new().run(&format!("status --server {scheme}{address}")).fails(1, words);
    }
}

#[test]
fn handshakes_that_stall_or_never_end_keep_nobody_from_playing() {
    let home = Home::new();
    let server = home.serve("--memory");
    let mut hello = Vec::new();
    termplace::internal::tls_client().unwrap().write_tls(&mut hello).unwrap();
    let start = |bytes: &[u8]| {
        let mut peer = Raw::in_clear(&server.address).unwrap();
        peer.send(bytes).ok();
        peer
    };
    let _stalled =
        Vec::from_iter((0..200).map(|number| start(&hello[..hello.len() - number % 2 * 50])));
    // The head of a hello of 60,000 bytes, in records of 4,096.
    let endless = [&[22, 3, 1, 16, 0, 1, 0, 0xea, 0x60][..], &[0; 4092]].concat();
    let rest = [&[22, 3, 1, 16, 0][..], &[0; 4096]].concat();
    start(&[endless, rest.repeat(2)].concat()).expect_close();
    let mut garbage = start(&[22, 3, 1, 0, 4, 9, 0, 0, 0]);
    garbage.0.read_to_end(&mut Vec::new()).unwrap();
    home.ask(&server, "put 0 0 red").ok();
}
