//! One connection of the load generator's.

use std::io::{ErrorKind, Read, Write};
use std::net::{Ipv4Addr, SocketAddr};
use std::time::Duration;

use mio::net::TcpStream;
use rustls::ClientConnection;
use socket2::{Domain, Socket, Type};

use crate::dialect::Role;
use crate::server::Target;
use crate::{Result, websocket};

/// The server limits the pages at one address, so they come from many.
const PAGES_PER_ADDRESS: usize = 32;
const FIRST_PAGE_ADDRESS: Ipv4Addr = Ipv4Addr::new(127, 1, 0, 1);

/// What an earlier read may have left of a record.
const RECORD_BYTES: usize = 16 << 10;

pub struct Peer {
    pub socket: TcpStream,
    pub role: Role,
    websocket: Option<websocket::Reader>,
    tls: Option<Box<ClientConnection>>,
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
    /// This many bytes came, and this many of them are neither a WebSocket's framing nor TLS's.
    Bytes {
        all: usize,
        payload: usize,
        /// On Linux, a read that leaves room has emptied the socket.
        may_be_more: bool,
    },
    Nothing,
    Closed,
}

impl Peer {
    pub fn connect(to: SocketAddr, number: usize, role: Role, target: Target) -> Result<Self> {
        let is_websocket = role == Role::Page || target.is_bun();
        let is_encrypted = target == Target::Termplace && !is_websocket;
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
            tls: is_encrypted.then(termplace::internal::tls_client).transpose()?.map(Box::new),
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
        if let Some(tls) = &mut self.tls {
            if !self.unsent.is_empty() {
                self.unsent.drain(..tls.writer().write(&self.unsent).unwrap_or(0));
            }
            while tls.wants_write() && tls.write_tls(&mut self.socket).is_ok() {}
            return self.unsent.is_empty() && !tls.wants_write();
        }
        if !self.unsent.is_empty() && self.websocket.as_ref().is_none_or(|it| it.is_open) {
            let written = self.socket.write(&self.unsent).unwrap_or(0);
            self.unsent.drain(..written);
        }
        self.unsent.is_empty()
    }

    pub fn read(&mut self, buffer: &mut [u8]) -> Result<Received> {
        let room = buffer.len() - RECORD_BYTES;
        Ok(match (self.socket.read(&mut buffer[..room]), &mut self.websocket) {
            (Ok(all @ 1..), reader) => {
                let payload = match (reader, &mut self.tls) {
                    (Some(reader), _) => reader.unwrap(&mut buffer[..all])?,
                    (_, Some(tls)) => decrypt(tls, buffer, all)?,
                    _ => all,
                };
                Received::Bytes { all, payload, may_be_more: all == room }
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

/// Replaces the first `count` bytes with their plaintext, and returns the length of that.
fn decrypt(tls: &mut ClientConnection, buffer: &mut [u8], count: usize) -> Result<usize> {
    let (ciphertext, mut length) = (buffer[..count].to_vec(), 0);
    let mut rest = &ciphertext[..];
    while !rest.is_empty() && tls.read_tls(&mut rest)? > 0 {
        let ready = tls.process_new_packets()?.plaintext_bytes_to_read();
        tls.reader().read_exact(&mut buffer[length..length + ready])?;
        length += ready;
    }
    Ok(length)
}
