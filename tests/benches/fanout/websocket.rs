//! Just enough of a WebSocket client: it treats the messages as one stream of bytes.

use crate::Result;

pub const REQUEST: &[u8] = b"GET /play HTTP/1.1\r\nHost: localhost\r\nConnection: Upgrade\r\n\
    Upgrade: websocket\r\nSec-WebSocket-Version: 13\r\nSec-WebSocket-Key: dGhlIHNhbXBsZSBub25jZQ==\r\n\r\n";

/// A whole binary message.
const BINARY: u8 = 0x82;
const MASKED: u8 = 0x80;

/// The mask is zero, which leaves the payload as it is.
pub fn wrap(payload: &[u8], out: &mut Vec<u8>) {
    out.push(BINARY);
    match payload.len() {
        length @ ..126 => out.push(MASKED | length as u8),
        length @ ..=0xffff => {
            out.extend([MASKED | 126].iter().chain(&(length as u16).to_be_bytes()))
        }
        length => out.extend([MASKED | 127].iter().chain(&(length as u64).to_be_bytes())),
    }
    out.extend([0; 4]);
    out.extend(payload);
}

#[derive(Default)]
pub struct Reader {
    pub is_open: bool,
    /// What has come of the HTTP answer, or of a frame's header.
    head: Vec<u8>,
    payload_left: usize,
}

impl Reader {
    /// Moves the payloads to the front of `bytes`, and returns their length.
    pub fn unwrap(&mut self, bytes: &mut [u8]) -> Result<usize> {
        let (mut from, mut to) = (0, 0);
        while from < bytes.len() {
            let count = self.payload_left.min(bytes.len() - from);
            if count == 0 {
                self.handle_head_byte(bytes[from])?;
                from += 1;
            } else {
                bytes.copy_within(from..from + count, to);
                (from, to, self.payload_left) =
                    (from + count, to + count, self.payload_left - count);
            }
        }
        Ok(to)
    }

    fn handle_head_byte(&mut self, byte: u8) -> Result<()> {
        self.head.push(byte);
        self.payload_left = match self.head[..] {
            [.., b'\r', b'\n', b'\r', b'\n'] if !self.is_open => {
                if !self.head.starts_with(b"HTTP/1.1 101") {
                    return Err(String::from_utf8_lossy(&self.head).into());
                }
                self.is_open = true;
                0
            }
            [BINARY, length @ ..126] => length.into(),
            [BINARY, 126, high, low] => u16::from_be_bytes([high, low]).into(),
            [BINARY, 127, 0, 0, 0, 0, a, b, c, d] => u32::from_be_bytes([a, b, c, d]) as usize,
            _ => return Ok(()),
        };
        self.head.clear();
        Ok(())
    }
}
