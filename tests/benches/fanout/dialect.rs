//! Just enough of each target's protocol.

use std::io::{self, Write};
use std::ops::Range;

use crate::peer::Peer;
use crate::script::Deltas;
use crate::server::Target;

#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    Watcher,
    Placer,
    /// Both at once, which only termplace has.
    Player,
    /// A watcher who comes as termplace's page does.
    Page,
}

/// What termplace's clients send, besides placements.
pub enum Message {
    Join(usize),
    Follow,
    Inspect((u16, u16)),
    Intend((u16, u16)),
    Look { corner: (u16, u16), size: (u16, u16) },
    AskActivity,
    UsePieces,
    GotPiece,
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
    /// A part of a snapshot's frame.
    Piece(&'a [u8]),
    /// A list of aims, undecoded.
    Intents(&'a [u8]),
    /// The pixel with this index is stored.
    Confirmed(usize),
    Ping(Vec<u8>),
    Other,
}

const PREAMBLE: &[u8] = b"TERMPLACE\n\x02\x00";

pub fn name(player: usize) -> String {
    format!("player{player}")
}

impl Message {
    pub fn encode(&self) -> Vec<u8> {
        let body = match *self {
            Self::Join(number) => {
                postcard::to_stdvec(&(0_u8, name(number), [(number as u64).to_le_bytes(); 4], 0_u8))
            }
            Self::Follow => postcard::to_stdvec(&(1_u8, None::<()>)),
            Self::Inspect(point) => postcard::to_stdvec(&(4_u8, 0_u32, 0_u8, point)),
            Self::Intend(point) => postcard::to_stdvec(&(5_u8, Some(point))),
            Self::Look { corner, size } => postcard::to_stdvec(&(6_u8, vec![(corner, size)])),
            Self::AskActivity => Ok(vec![4, 0, 1]),
            Self::UsePieces => Ok(vec![12]),
            Self::GotPiece => Ok(vec![13]),
        };
        body.and_then(|body| postcard::to_stdvec(&body)).expect("a Vec takes any length")
    }
}

impl Target {
    pub fn greeting(self, role: Role, number: usize) -> Vec<u8> {
        match (self, role) {
            (Self::Termplace, _) => {
                let messages: &[Message] = match role {
                    Role::Watcher => &[Message::Follow],
                    Role::Placer => &[Message::Join(number)],
                    Role::Player => &[Message::Join(number), Message::Follow],
                    Role::Page => &[Message::UsePieces, Message::Follow],
                };
                PREAMBLE.iter().copied().chain(messages.iter().flat_map(Message::encode)).collect()
            }
            (Self::Floor | Self::Bun | Self::BunBatched, Role::Placer) => b"P".to_vec(),
            (Self::Floor | Self::Bun | Self::BunBatched, _) => b"W".to_vec(),
            (Self::Nats, Role::Placer) => b"CONNECT {\"verbose\":false}\r\nPING\r\n".to_vec(),
            (Self::Nats, _) => b"CONNECT {\"verbose\":false}\r\nSUB p 1\r\nPING\r\n".to_vec(),
            (_, Role::Placer) => b"PING\r\n".to_vec(),
            _ => b"SUBSCRIBE p\r\n".to_vec(),
        }
    }

    pub fn place(self, pixels: Range<usize>, deltas: &Deltas, placer: &mut Peer) {
        let step = if self == Self::Floor || self.is_batched() { pixels.len() } else { 1 };
        let mut message = Vec::new();
        for first in pixels.step_by(step) {
            message.clear();
            self.write_placement(first, deltas.slice(first..first + step), &mut message)
                .expect("a Vec takes any length");
            placer.queue(&message);
        }
    }

    fn write_placement(self, number: usize, payload: &[u8], out: &mut Vec<u8>) -> io::Result<()> {
        let head = match self {
            Self::Floor | Self::Bun | Self::BunBatched => return out.write_all(payload),
            Self::Termplace => {
                let mut head = [0; 16];
                let head =
                    postcard::to_slice(&(2_u8, 1_u64, number as u64, None::<u32>, 0_u8), &mut head)
                        .map_err(io::Error::other)?;
                out.push((head.len() + payload.len()) as u8);
                return out.write_all(head).and_then(|()| out.write_all(payload));
            }
            Self::Redis | Self::RedisBatched => "*3\r\n$7\r\nPUBLISH\r\n$1\r\np\r\n$",
            Self::Nats => "PUB p ",
        };
        write!(out, "{head}{}\r\n", payload.len())?;
        out.write_all(payload).and_then(|()| out.write_all(b"\r\n"))
    }

    /// The first frame and what follows it, or `None` if it is not all there.
    pub fn parse(self, bytes: &[u8], is_ready: bool) -> Option<(Frame<'_>, &[u8])> {
        match self {
            Self::Termplace if !is_ready && bytes.starts_with(&PREAMBLE[..2]) => {
                bytes.strip_prefix(PREAMBLE).map(|rest| (Frame::Other, rest))
            }
            Self::Termplace => parse_termplace(bytes),
            Self::Floor | Self::Bun | Self::BunBatched if is_ready => {
                (!bytes.is_empty()).then_some((Frame::Pixels(bytes), &[]))
            }
            Self::Floor | Self::Bun | Self::BunBatched => postcard::take_from_bytes(bytes)
                .ok()
                .map(|(bytes, rest)| (Frame::Snapshot { position: 0, bytes }, rest)),
            Self::Redis | Self::RedisBatched => {
                parse_lines(bytes, b"*3\r\n$7\r\nmessage\r\n$1\r\np\r\n$", is_ready)
            }
            Self::Nats => parse_lines(bytes, b"MSG p 1 ", is_ready),
        }
    }
}

pub fn parse_termplace(bytes: &[u8]) -> Option<(Frame<'_>, &[u8])> {
    let (length, rest) = postcard::take_from_bytes::<usize>(bytes).ok()?;
    if rest.first() == Some(&3) {
        let ((_, position, _, _, _, bytes), rest) =
            postcard::take_from_bytes::<(u8, u64, u16, u16, u8, usize)>(rest).ok()?;
        return Some((Frame::Snapshot { position, bytes }, rest));
    }
    let (body, rest) = rest.split_at_checked(length)?;
    let frame = match body.split_first()? {
        (13, [0, ..]) => Frame::Ready,
        (5, delta) => Frame::Pixels(delta),
        (6, deltas) => Frame::Pixels(postcard::take_from_bytes::<usize>(deltas).ok()?.1),
        (7, answer) => Frame::Confirmed(postcard::from_bytes(answer).ok()?),
        (2, number) => Frame::Ping([&[body.len() as u8, 3], number].concat()),
        (15, list) => Frame::Intents(list),
        (21, piece) => Frame::Piece(postcard::from_bytes(piece).ok()?),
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
