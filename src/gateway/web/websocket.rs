//! A page's WebSocket as a plain stream of bytes, which are the payloads of its binary messages.

use std::io::{self, ErrorKind, IoSlice, Read, Write};
use std::sync::Arc;

use mio::net::TcpStream;
use tungstenite::protocol::frame::coding::CloseCode;
use tungstenite::protocol::{CloseFrame, Role, WebSocketConfig, WebSocketContext};
use tungstenite::{Error, Message};

use super::caller::Caller;
use crate::model::limits;
use crate::server::Stream;

/// tungstenite keeps its buffers as large as they have ever been, so these are small.
const READ_BYTES: usize = 512;
const MESSAGE_BYTES: usize = 2000;
/// A read that brings no payload passes the server's rate limit, so only this many may come between two writes.
const EMPTY_READS: u16 = 256;

pub struct WebSocket {
    socket: TcpStream,
    context: WebSocketContext,
    empty_reads: u16,
    /// It has the page's place in the gateways' limits.
    _caller: Arc<Caller>,
}

impl WebSocket {
    pub fn new(socket: TcpStream, _caller: Arc<Caller>) -> Self {
        let largest = Some(2 * limits::CLIENT_FRAME_BYTES);
        let config = WebSocketConfig::default().read_buffer_size(READ_BYTES);
        let config = config.max_frame_size(largest).max_message_size(largest);
        Self {
            socket,
            context: WebSocketContext::new(Role::Server, Some(config)),
            empty_reads: 0,
            _caller,
        }
    }

    /// Sends a Close, unless one has been sent.
    fn fail(&mut self, code: CloseCode) -> io::Error {
        self.context.close(&mut self.socket, Some(CloseFrame { code, reason: "".into() })).ok();
        ErrorKind::InvalidData.into()
    }
}

/// The caller's buffer has to have room for the largest message.
impl Read for WebSocket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self.context.read(&mut ReadOnce { socket: &mut self.socket, has_read: false }) {
            Ok(Message::Binary(payload)) if !payload.is_empty() => {
                return (&payload[..]).read(buffer);
            }
            Ok(Message::Close(_)) => return Ok(0),
            Ok(Message::Text(_)) => return Err(self.fail(CloseCode::Unsupported)),
            Err(Error::Io(error)) if error.kind() != ErrorKind::Interrupted => return Err(error),
            Ok(_) | Err(Error::Io(_)) => self.empty_reads += 1,
            Err(Error::Capacity(_)) => return Err(self.fail(CloseCode::Size)),
            Err(Error::Utf8(_)) => return Err(self.fail(CloseCode::Invalid)),
            Err(_) => return Err(self.fail(CloseCode::Protocol)),
        }
        Err(if self.empty_reads > EMPTY_READS {
            self.fail(CloseCode::Policy)
        } else {
            ErrorKind::Interrupted.into()
        })
    }
}

impl Write for WebSocket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.flush()?;
        self.empty_reads = 0;
        let mut taken = 0;
        for part in bytes.chunks(MESSAGE_BYTES) {
            self.context.write(&mut self.socket, Message::binary(part.to_vec())).map_err(to_io)?;
            taken += part.len();
            if self.flush().is_err() {
                break;
            }
        }
        Ok(taken)
    }

    fn write_vectored(&mut self, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        self.write(&Vec::from_iter(slices.iter().map(|slice| &**slice)).concat())
    }

    fn flush(&mut self) -> io::Result<()> {
        self.context.flush(&mut self.socket).map_err(to_io)
    }
}

impl Stream for WebSocket {
    fn socket(&mut self) -> Option<&mut TcpStream> {
        Some(&mut self.socket)
    }

    fn close(&mut self) {
        self.fail(CloseCode::Normal);
    }
}

fn to_io(error: Error) -> io::Error {
    if let Error::Io(error) = error { error } else { io::Error::other(error) }
}

/// tungstenite reads until it has a message, which a peer's empty fragments could put off for ever.
struct ReadOnce<'a> {
    socket: &'a mut TcpStream,
    has_read: bool,
}

impl Read for ReadOnce<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match std::mem::replace(&mut self.has_read, true) {
            true => Err(ErrorKind::Interrupted.into()),
            false => self.socket.read(buffer),
        }
    }
}

impl Write for ReadOnce<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.socket.write(bytes)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
