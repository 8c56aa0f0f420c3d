//! One connection, which splits, stalls, fills up and breaks. Like mio, it reports readiness once.

use std::collections::VecDeque;
use std::io;

use crate::server::ConnectionId;

/// The most that either end reads at once.
pub const LARGEST_READ: usize = 200;

pub struct Pipe {
    /// The server's name for it, until the server has closed it or died.
    pub server_end: Option<ConnectionId>,
    /// The client that has it, until that has given it up.
    pub client_end: Option<usize>,
    /// Bytes on their way to the server.
    pub up: VecDeque<u8>,
    /// Bytes that have arrived in the server's socket and have not been read.
    pub arrived: VecDeque<u8>,
    /// Whether the end of the stream has arrived in the server's socket.
    pub has_ended: bool,
    /// Whether the server's loop has been told to read, and has not found the socket empty since.
    pub is_readable: bool,
    /// Whether the server's loop has asked to be told when there is room to write.
    pub awaits_writable: bool,
    pub stalled_until_ms: u64,
    /// Bytes on their way to the client.
    down: VecDeque<u8>,
    /// How much the server can write before it blocks.
    capacity: usize,
}

impl Pipe {
    pub fn new(server_end: ConnectionId, client_end: usize, capacity: usize) -> Self {
        Self {
            server_end: Some(server_end),
            client_end: Some(client_end),
            up: VecDeque::new(),
            arrived: VecDeque::new(),
            has_ended: false,
            is_readable: false,
            awaits_writable: false,
            stalled_until_ms: 0,
            down: VecDeque::new(),
            capacity,
        }
    }

    /// Loses all that is in flight.
    pub fn clear(&mut self) {
        self.up.clear();
        self.arrived.clear();
        self.down.clear();
    }

    /// A pipe that its client has given up still delivers what was in it, as TCP does.
    pub fn has_upload(&self) -> bool {
        let has_to_end = self.client_end.is_none() && !self.has_ended;
        self.server_end.is_some() && (!self.up.is_empty() || has_to_end)
    }

    pub fn has_download(&self) -> bool {
        self.client_end.is_some() && (!self.down.is_empty() || self.server_end.is_none())
    }

    pub fn has_room(&self) -> bool {
        self.down.len() < self.capacity
    }

    /// Brings some bytes to the server's socket, or after the last of them the end of the stream.
    pub fn upload(&mut self, random: &mut fastrand::Rng) {
        self.has_ended = self.up.is_empty();
        self.arrived.extend(take_some(&mut self.up, random));
        self.is_readable = true;
    }

    /// Returns some bytes for the client, or none at the end of the stream.
    pub fn download(&mut self, random: &mut fastrand::Rng) -> Vec<u8> {
        take_some(&mut self.down, random)
    }
}

/// Takes a random number of the bytes that are waiting.
pub fn take_some(bytes: &mut VecDeque<u8>, random: &mut fastrand::Rng) -> Vec<u8> {
    let most = if random.bool() { LARGEST_READ } else { random.usize(1..20) };
    bytes.drain(..most.min(bytes.len())).collect()
}

impl io::Write for Pipe {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.write_vectored(&[io::IoSlice::new(bytes)])
    }

    fn write_vectored(&mut self, slices: &[io::IoSlice]) -> io::Result<usize> {
        let before = self.down.len();
        self.down.extend(slices.iter().flat_map(|slice| slice.iter()).take(self.capacity - before));
        Some(self.down.len() - before)
            .filter(|&count| count > 0)
            .ok_or(io::ErrorKind::WouldBlock.into())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
