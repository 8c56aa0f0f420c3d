//! A connection's bytes, whether they come by a socket or by a guest's pipe.

use std::io::{self, IoSlice, Read, Write};

use mio::net::TcpStream;

use super::pipe::Pipe;

pub enum Stream {
    Socket(TcpStream),
    Guest(Box<Pipe>),
}

impl Stream {
    /// A pipe needs no registering: it wakes the loop by itself.
    pub fn socket(&mut self) -> Option<&mut TcpStream> {
        match self {
            Self::Socket(socket) => Some(socket),
            Self::Guest(_) => None,
        }
    }

    fn writer(&mut self) -> &mut dyn Write {
        match self {
            Self::Socket(socket) => socket,
            Self::Guest(pipe) => pipe,
        }
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        match self {
            Self::Socket(socket) => socket.read(buffer),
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
