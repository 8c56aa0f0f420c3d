//! From a stream of bytes to messages, and back.

use std::fmt;
use std::marker::PhantomData;

use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::model::limits;

const MAGIC: &[u8] = b"TERMPLACE\n";
pub const VERSION: u16 = 2;
pub const PREAMBLE: &[u8; 12] = &preamble(VERSION);
/// No frame's length takes more.
pub(super) const LENGTH_BYTES: usize = 5;

/// What each side sends first: the magic, and the version in two bytes, low first.
pub const fn preamble(version: u16) -> [u8; 12] {
    let mut bytes = *b"TERMPLACE\n..";
    [bytes[10], bytes[11]] = version.to_le_bytes();
    bytes
}

pub trait Message: Serialize + DeserializeOwned {
    const MAX_BYTES: usize;
    /// The variants that may be larger than `limits::MESSAGE_BYTES`. They are mostly plain bytes, so
    /// unlike a list of small things they take no more memory decoded than they did on the wire.
    const BULKY_VARIANTS: &[u32];
}

/// Why a peer's bytes cannot be used. The connection is beyond repair after any of these.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Malformed {
    NotTermplace,
    Unencrypted,
    Version(u16),
    Oversize { limit: usize },
    OutOfTurn,
    Content(String),
}

impl Malformed {
    pub fn content(problem: impl fmt::Display) -> Self {
        Self::Content(problem.to_string())
    }
}

impl fmt::Display for Malformed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::NotTermplace => write!(f, "that is not the termplace protocol"),
            Self::Unencrypted => write!(f, "this port takes only the termplace protocol, over TLS"),
            Self::Version(theirs) => {
                write!(f, "the other termplace speaks protocol {theirs}, and this one {VERSION}")
            }
            Self::Oversize { limit } => write!(f, "a message is over the limit of {limit} bytes"),
            Self::OutOfTurn => write!(f, "a message came out of turn"),
            Self::Content(problem) => write!(f, "a message is malformed: {problem}"),
        }
    }
}

impl std::error::Error for Malformed {}

pub fn encode(message: &impl Message) -> Vec<u8> {
    let mut frame = Vec::new();
    encode_into(message, &mut frame);
    frame
}

/// Appends one frame to `out`.
pub fn encode_into(message: &impl Message, out: &mut Vec<u8>) {
    let sizer = postcard::ser_flavors::Size::default();
    let length: postcard::Result<usize> = postcard::serialize_with_flavor(message, sizer);
    length
        .inspect(|length| out.reserve(LENGTH_BYTES + length))
        .and_then(|length| postcard::to_io(&(length, message), out))
        .expect("messages are plain data, and a Vec takes any length");
}

/// Gathers one peer's bytes, and yields its messages as they complete.
pub struct Inbox<M> {
    bytes: Vec<u8>,
    consumed: usize,
    has_preamble: bool,
    max_bytes: usize,
    message: PhantomData<M>,
}

impl<M: Message> Default for Inbox<M> {
    fn default() -> Self {
        Self {
            bytes: Vec::new(),
            consumed: 0,
            has_preamble: false,
            max_bytes: M::MAX_BYTES,
            message: PhantomData,
        }
    }
}

impl<M: Message> Inbox<M> {
    pub fn push(&mut self, bytes: &[u8]) {
        self.bytes.drain(..std::mem::take(&mut self.consumed));
        self.bytes.extend_from_slice(bytes);
    }

    pub fn allow_frames_of(&mut self, max_bytes: usize) {
        self.max_bytes = max_bytes;
    }

    /// Whether the peer's preamble has arrived. A wrong one fails at its first wrong byte.
    pub fn greet(&mut self) -> Result<bool, Malformed> {
        if self.has_preamble {
            return Ok(true);
        }
        if self.bytes.iter().zip(MAGIC).any(|(theirs, ours)| theirs != ours) {
            return Err(Malformed::NotTermplace);
        }
        let Some(&[low, high]) = self.bytes.get(MAGIC.len()..PREAMBLE.len()) else {
            return Ok(false);
        };
        match u16::from_le_bytes([low, high]) {
            VERSION => self.consume(PREAMBLE.len()),
            other => return Err(Malformed::Version(other)),
        }
        self.has_preamble = true;
        Ok(true)
    }

    /// The next whole message.
    pub fn pop(&mut self) -> Result<Option<M>, Malformed> {
        if !self.greet()? {
            return Ok(None);
        }
        let unread = &self.bytes[self.consumed..];
        let (length, rest) = match postcard::take_from_bytes::<u32>(unread) {
            Ok((length, rest)) => (length as usize, rest),
            Err(postcard::Error::DeserializeUnexpectedEnd) => return Ok(None),
            Err(problem) => return Err(Malformed::content(problem)),
        };
        if length > self.max_bytes {
            return Err(Malformed::Oversize { limit: self.max_bytes });
        }
        let Some(body) = rest.get(..length) else { return Ok(None) };
        let message = decode(body)?;
        self.consume(unread.len() - rest.len() + length);
        Ok(Some(message))
    }

    #[cfg(test)]
    pub fn len(&self) -> usize {
        self.bytes.len() - self.consumed
    }

    /// An empty inbox holds no memory, which matters with thousands of idle connections.
    fn consume(&mut self, count: usize) {
        self.consumed += count;
        if self.consumed == self.bytes.len() {
            (self.bytes, self.consumed) = (Vec::new(), 0);
        }
    }
}

fn decode<M: Message>(body: &[u8]) -> Result<M, Malformed> {
    let variant: u32 = postcard::from_bytes(body).map_err(Malformed::content)?;
    if body.len() > limits::MESSAGE_BYTES && !M::BULKY_VARIANTS.contains(&variant) {
        return Err(Malformed::Oversize { limit: limits::MESSAGE_BYTES });
    }
    postcard::from_bytes(body).map_err(Malformed::content)
}
