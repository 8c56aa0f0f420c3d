//! Just enough of each target's protocol.

use std::io::Write;
use std::ops::Range;

use crate::script::Script;
use crate::server::Target;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Watcher,
    Placer,
    /// Both at once, which only termplace has.
    Player,
}

pub enum Frame<'a> {
    Pixels(&'a [u8]),
    /// The peer is subscribed, or may place.
    Ready,
    /// The head of a snapshot at this position, of whose pixels this many bytes follow.
    Snapshot {
        position: u64,
        bytes: usize,
    },
    /// The pixel with this index is stored.
    Confirmed(usize),
    Ping(Vec<u8>),
    Other,
}

const PREAMBLE: &[u8] = b"TERMPLACE\n\x01\x00";

fn frame(fields: impl serde::Serialize, out: &mut Vec<u8>) {
    let body =
        postcard::to_slice(&fields, &mut [0; 64]).map(|body| body.to_vec()).expect("it is small");
    postcard::to_io(&body, out).expect("a Vec takes any length");
}

impl Target {
    pub fn greeting(self, role: Role, number: usize) -> Vec<u8> {
        match (self, role) {
            (Self::Termplace, _) => {
                let mut bytes = PREAMBLE.to_vec();
                if role != Role::Watcher {
                    frame((0_u8, "player", [(number as u64).to_le_bytes(); 4]), &mut bytes);
                }
                if role != Role::Placer {
                    frame((1_u8, None::<()>), &mut bytes);
                }
                bytes
            }
            (Self::Floor, Role::Placer) => b"P".to_vec(),
            (Self::Floor, _) => b"W".to_vec(),
            (Self::Nats, Role::Placer) => b"CONNECT {\"verbose\":false}\r\nPING\r\n".to_vec(),
            (Self::Nats, _) => b"CONNECT {\"verbose\":false}\r\nSUB p 1\r\nPING\r\n".to_vec(),
            (_, Role::Placer) => b"PING\r\n".to_vec(),
            _ => b"SUBSCRIBE p\r\n".to_vec(),
        }
    }

    pub fn place(self, pixels: Range<usize>, script: &Script, out: &mut Vec<u8>) {
        let publish = |payload: &[u8], out: &mut Vec<u8>| {
            let head =
                if self == Self::Nats { "PUB p " } else { "*3\r\n$7\r\nPUBLISH\r\n$1\r\np\r\n$" };
            write!(out, "{head}{}\r\n", payload.len()).expect("a Vec takes any length");
            out.extend(payload.iter().chain(b"\r\n"));
        };
        match self {
            Self::Floor => out.extend(script.slice(pixels)),
            Self::RedisBatched => publish(script.slice(pixels), out),
            Self::Redis | Self::Nats => {
                pixels.for_each(|pixel| publish(script.slice(pixel..pixel + 1), out))
            }
            Self::Termplace => pixels.for_each(|pixel| {
                let (mut head, delta) = ([0; 16], script.slice(pixel..pixel + 1));
                let head = postcard::to_slice(&(2_u8, 1_u64, pixel as u64), &mut head)
                    .expect("it is small");
                out.push((head.len() + delta.len()) as u8);
                out.extend(head.iter().chain(delta));
            }),
        }
    }

    /// The first frame and what follows it, or `None` if it is not all there.
    pub fn parse(self, bytes: &[u8], is_ready: bool) -> Option<(Frame<'_>, &[u8])> {
        match self {
            Self::Termplace => parse_termplace(bytes, is_ready),
            Self::Floor if is_ready => (!bytes.is_empty()).then_some((Frame::Pixels(bytes), &[])),
            Self::Floor => postcard::take_from_bytes(bytes)
                .ok()
                .map(|(bytes, rest)| (Frame::Snapshot { position: 0, bytes }, rest)),
            Self::Redis | Self::RedisBatched => {
                parse_lines(bytes, b"*3\r\n$7\r\nmessage\r\n$1\r\np\r\n$", is_ready)
            }
            Self::Nats => parse_lines(bytes, b"MSG p 1 ", is_ready),
        }
    }
}

fn parse_termplace(bytes: &[u8], is_ready: bool) -> Option<(Frame<'_>, &[u8])> {
    if !is_ready && bytes.starts_with(&PREAMBLE[..1]) {
        return bytes.strip_prefix(PREAMBLE).map(|rest| (Frame::Other, rest));
    }
    let (length, rest) = postcard::take_from_bytes::<usize>(bytes).ok()?;
    if rest.first() == Some(&6) {
        let ((_, position, _, _, _, bytes), rest) =
            postcard::take_from_bytes::<(u8, u64, u16, u16, u8, usize)>(rest).ok()?;
        return Some((Frame::Snapshot { position, bytes }, rest));
    }
    let (body, rest) = rest.split_at_checked(length)?;
    let frame = match body.split_first()? {
        (4, _) => Frame::Ready,
        (8, delta) => Frame::Pixels(delta),
        (9, deltas) => Frame::Pixels(postcard::take_from_bytes::<usize>(deltas).ok()?.1),
        (11, answer) => Frame::Confirmed(postcard::from_bytes(answer).ok()?),
        (12, number) => Frame::Ping([&[body.len() as u8, 3], number].concat()),
        _ => Frame::Other,
    };
    Some((frame, rest))
}

/// Redis and NATS both send a head, a length and a payload, and all else as lines.
fn parse_lines<'a>(bytes: &'a [u8], head: &[u8], is_ready: bool) -> Option<(Frame<'a>, &'a [u8])> {
    let line = |bytes: &'a [u8]| {
        memchr::memchr(b'\n', bytes).map(|end| (&bytes[..end - 1], &bytes[end + 1..]))
    };
    if let Some(rest) = bytes.strip_prefix(head) {
        let (digits, rest) = line(rest)?;
        let length = digits.iter().fold(0, |length, digit| 10 * length + usize::from(digit - b'0'));
        return Some((Frame::Pixels(rest.get(..length)?), rest.get(length + 2..)?));
    }
    let (line, rest) = line(bytes).filter(|_| !head.starts_with(bytes))?;
    let frame = match line {
        b":1" | b"+PONG" | b"PONG" if !is_ready => Frame::Ready,
        b"PING" => Frame::Ping(b"PONG\r\n".to_vec()),
        _ => Frame::Other,
    };
    Some((frame, rest))
}
