//! One TCP connection, which splits, stalls, fills up and breaks.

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
    pub up: VecDeque<u8>,
    pub down: VecDeque<u8>,
    /// How much the server can write before it blocks.
    pub capacity: usize,
    pub stalled_until_ms: u64,
}

impl Pipe {
    /// Loses all that is in flight.
    pub fn clear(&mut self) {
        self.up.clear();
        self.down.clear();
    }
}

/// Some of the bytes that are waiting.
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
