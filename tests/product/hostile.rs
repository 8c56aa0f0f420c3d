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
        (b"TERMPLACE\n\x09\x00".to_vec(), "protocol version 9"),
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
