//! Finding servers: a UDP probe, and a reply that is never larger than it.

use serde::{Deserialize, Serialize};

use super::frame::preamble;
use crate::model::{RunId, Size};

/// Discovery has a version of its own, so that programs of different protocols find each other, and
/// learn on connecting which of them is too old.
const PREAMBLE: &[u8] = &preamble(1);

/// Every server listens for probes here, whichever port it plays on.
pub const PORT: u16 = 7522;
pub const PROBE_BYTES: usize = 512;

const PROBE: u8 = 0;
const REPLY: u8 = 1;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply {
    /// Tells one server heard on two interfaces from two servers.
    pub run: RunId,
    pub port: u16,
    pub size: Size,
    pub players: u32,
    pub title: String,
}

pub fn probe() -> Vec<u8> {
    let mut packet = [PREAMBLE, &[PROBE]].concat();
    packet.resize(PROBE_BYTES, 0);
    packet
}

pub fn is_probe(packet: &[u8]) -> bool {
    packet.len() >= PROBE_BYTES && body(packet, PROBE).is_some()
}

impl Reply {
    /// The title is cut short if it has to be.
    pub fn encode(mut self) -> Vec<u8> {
        const OTHER_BYTES: usize = 64;
        self.title.truncate(self.title.floor_char_boundary(PROBE_BYTES - OTHER_BYTES));
        postcard::to_extend(&(REPLY, self), PREAMBLE.to_vec()).expect("a Vec takes any length")
    }

    pub fn decode(packet: &[u8]) -> Option<Self> {
        postcard::from_bytes(body(packet, REPLY)?).ok()
    }
}

fn body(packet: &[u8], kind: u8) -> Option<&[u8]> {
    packet.strip_prefix(PREAMBLE)?.strip_prefix(&[kind])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_reply_keeps_its_bytes_and_is_never_larger_than_a_probe() {
        let reply =
            Reply { run: RunId(7), port: 7522, size: Size::DEFAULT, players: 2, title: "t".into() };
        assert_eq!(hex::encode(&reply.clone().encode()[12..]), "0107e23a4028020174");
        let title = "é".repeat(999);
        let long = Reply {
            run: RunId(u64::MAX),
            port: 65_535,
            size: Size::LARGEST,
            players: u32::MAX,
            title,
        }
        .encode();
        assert!(long.len() <= probe().len() && Reply::decode(&long).is_some());
        assert!(is_probe(&probe()) && !is_probe(&probe()[..511]) && !is_probe(&reply.encode()));
    }
}
