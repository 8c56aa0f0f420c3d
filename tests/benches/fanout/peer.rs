//! One connection of the load generator's.

use std::io::{ErrorKind, Read, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use mio::net::TcpStream;
use socket2::{Domain, Socket, Type};

use crate::dialect::Role;
use crate::{Result, websocket};

/// The server limits the pages at one address, so they come from many.
const PAGES_PER_ADDRESS: usize = 32;
const FIRST_PAGE_ADDRESS: Ipv4Addr = Ipv4Addr::new(127, 1, 0, 1);

pub struct Peer {
    pub socket: TcpStream,
    pub role: Role,
    websocket: Option<websocket::Reader>,
    pub is_ready: bool,
    pub unparsed: Vec<u8>,
    unsent: Vec<u8>,
    snapshot_left: usize,
    /// How many of the script's pixels its snapshot holds, and that snapshot's zlib.
    pub sample: Option<(usize, Vec<u8>)>,
    /// How far it has come in what is published, in bytes and in pixels.
    pub offset: usize,
    pub pixels: usize,
}

pub enum Received {
    /// This many bytes came, and this many of them are no WebSocket's framing.
    Bytes {
        all: usize,
        payload: usize,
    },
    Nothing,
    Closed,
}

impl Peer {
    pub fn connect(to: SocketAddr, number: usize, role: Role, is_websocket: bool) -> Result<Self> {
        let mut socket = Socket::new(Domain::IPV4, Type::STREAM, None)?;
        if role == Role::Page {
            let from = FIRST_PAGE_ADDRESS.to_bits() + (number / PAGES_PER_ADDRESS) as u32;
            socket.bind(&SocketAddr::from((Ipv4Addr::from_bits(from), 0)).into())?;
        }
        socket.connect(&to.into())?;
        socket.set_tcp_nodelay(true)?;
        if is_websocket {
            socket.write_all(websocket::REQUEST)?;
        }
        socket.set_nonblocking(true)?;
        socket.set_linger(Some(Duration::ZERO))?;
        let (is_ready, unparsed, unsent, snapshot_left, sample, offset, pixels) =
            Default::default();
        Ok(Self {
            socket: TcpStream::from_std(socket.into()),
            role,
            websocket: is_websocket.then(Default::default),
            is_ready,
            unparsed,
            unsent,
            snapshot_left,
            sample,
            offset,
            pixels,
        })
    }

    /// On a WebSocket, this is one message.
    pub fn queue(&mut self, bytes: &[u8]) {
        match self.websocket {
            Some(_) => websocket::wrap(bytes, &mut self.unsent),
            None => self.unsent.extend(bytes),
        }
    }

    /// Returns whether all is sent.
    pub fn flush(&mut self) -> bool {
        if !self.unsent.is_empty() && self.websocket.as_ref().is_none_or(|it| it.is_open) {
            let written = self.socket.write(&self.unsent).unwrap_or(0);
            self.unsent.drain(..written);
        }
        self.unsent.is_empty()
    }

    pub fn read(&mut self, buffer: &mut [u8]) -> Result<Received> {
        Ok(match (self.socket.read(buffer), &mut self.websocket) {
            (Ok(all @ 1..), None) => Received::Bytes { all, payload: all },
            (Ok(all @ 1..), Some(reader)) => {
                Received::Bytes { all, payload: reader.unwrap(&mut buffer[..all])? }
            }
            (Err(error), _) if error.kind() == ErrorKind::WouldBlock => Received::Nothing,
            _ => Received::Closed,
        })
    }

    pub fn is_loading(&self) -> bool {
        self.snapshot_left > 0
    }

    pub fn start_snapshot(&mut self, bytes: usize, keeps_it: bool) {
        (self.snapshot_left, self.is_ready) = (bytes, bytes == 0);
        self.sample = keeps_it.then(|| (self.pixels, Vec::new()));
    }

    /// Returns what is left after it.
    pub fn take_snapshot_from<'b>(&mut self, bytes: &'b [u8]) -> &'b [u8] {
        let (part, rest) = bytes.split_at(self.snapshot_left.min(bytes.len()));
        if !part.is_empty() {
            self.sample.iter_mut().for_each(|(_, zlib)| zlib.extend(part));
            self.snapshot_left -= part.len();
            self.is_ready = self.snapshot_left == 0;
        }
        rest
    }
}
