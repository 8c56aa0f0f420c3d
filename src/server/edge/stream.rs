//! A connection's bytes, whether they come by a socket or by a guest's pipe.

use std::io::{self, IoSlice, Read, Write};

use mio::net::TcpStream;

use super::pipe::Pipe;

/// A socket that a gateway has opened, and that carries the protocol inside another one.
pub trait WrappedSocket: Send {
    fn socket(&mut self) -> &mut TcpStream;
    fn reader(&mut self) -> &mut dyn Read;
    fn writer(&mut self) -> &mut dyn Write;
}

pub enum Stream {
    Socket(TcpStream),
    Wrapped(Box<dyn WrappedSocket>),
    Guest(Box<Pipe>),
}

impl Stream {
    /// A pipe needs no registering: it wakes the loop by itself.
    pub fn socket(&mut self) -> Option<&mut TcpStream> {
        match self {
            Self::Socket(socket) => Some(socket),
            Self::Wrapped(wrapped) => Some(wrapped.socket()),
            Self::Guest(_) => None,
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Socket(socket) => socket,
            Self::Wrapped(wrapped) => wrapped.writer(),
            Self::Guest(pipe) => pipe,
        }
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Socket(socket) => socket.read(buffer),
            Self::Wrapped(wrapped) => wrapped.reader().read(buffer),
            Self::Guest(pipe) => pipe.read(buffer),
        }
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.writer().write(bytes)
    }

    fn write_vectored(&mut self, slices: &[IoSlice<'_>]) -> io::Result<usize> {
        self.writer().write_vectored(slices)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
