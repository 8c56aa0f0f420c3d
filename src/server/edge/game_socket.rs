//! A socket on the game's port, which is encrypted or else gets only a goodbye.

use std::io::{self, ErrorKind, IoSlice, Read, Write};
use std::sync::Arc;

use mio::net::TcpStream;
use rustls::{ServerConfig, ServerConnection};

use super::stream::Stream;
use crate::model::limits;
use crate::tls::{self, TlsStream};
use crate::wire::{self, Malformed};

pub struct GameSocket {
    stream: TlsStream<TcpStream>,
    /// How many bytes of a handshake have come. Until some have, a goodbye is written in clear.
    handshake_bytes: usize,
}

impl GameSocket {
    pub fn new(socket: TcpStream, config: &Arc<ServerConfig>) -> io::Result<Self> {
        let tls = ServerConnection::new(Arc::clone(config)).map_err(io::Error::other)?.into();
        Ok(Self { stream: TlsStream { socket, tls }, handshake_bytes: 0 })
    }

    /// Fails with a [`Malformed`] if the peer has started with anything but TLS.
    fn check_start(&mut self) -> io::Result<()> {
        let mut start = [0; wire::PREAMBLE.len()];
        let count = self.stream.socket.peek(&mut start)?;
        Err(match start[..count] {
            [] => ErrorKind::UnexpectedEof.into(),
            [first, ..] if tls::starts_record(first) => return Ok(()),
            _ if wire::preamble(1).starts_with(&start[..count]) => {
                io::Error::other(Malformed::Version(1))
            }
            _ => io::Error::other(Malformed::Unencrypted),
        })
    }

    fn writer(&mut self) -> &mut dyn Write {
        if self.handshake_bytes == 0 { &mut self.stream.socket } else { &mut self.stream }
    }
}

impl Read for GameSocket {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        if !self.is_handshaking() {
            return self.stream.read(buffer);
        }
        if self.handshake_bytes == 0 {
            self.check_start()?;
        }
        let count = self.stream.receive()?;
        self.handshake_bytes += count;
        let is_over =
            count == 0 || (self.is_handshaking() && self.handshake_bytes > limits::HANDSHAKE_BYTES);
        if is_over { Ok(0) } else { Err(ErrorKind::Interrupted.into()) }
    }
}

impl Write for GameSocket {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn write_vectored(&mut self, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        self.writer().write_vectored(slices)
    }

    fn flush(&mut self) -> io::Result<()> {
        self.stream.flush()
    }
}

impl Stream for GameSocket {
    fn socket(&mut self) -> Option<&mut TcpStream> {
        Some(&mut self.stream.socket)
    }

    fn is_handshaking(&self) -> bool {
        self.stream.tls.is_handshaking()
    }

    fn close(&mut self) {
        if !self.is_handshaking() {
            self.stream.tls.send_close_notify();
        }
        self.flush().ok();
    }
}
