//! One connection's output: its own messages, in order with ranges of the shared backlog.

use std::collections::VecDeque;
use std::io::{self, IoSlice, Write};
use std::sync::Arc;

use super::backlog::{Backlog, Offset};
use crate::wire::{self, ServerMessage};

/// The most chunks that go into one write.
const CHUNKS_PER_WRITE: usize = 32;

enum Chunk {
    Own(Vec<u8>),
    Shared(Arc<[u8]>),
    Feed(Offset, Offset),
}

impl Chunk {
    fn bytes<'a>(&'a self, backlog: &'a Backlog) -> &'a [u8] {
        match self {
            Self::Own(bytes) => bytes,
            Self::Shared(bytes) => bytes,
            Self::Feed(from, to) => backlog.between(*from, *to),
        }
    }
}

#[derive(Default)]
pub struct Output {
    chunks: VecDeque<Chunk>,
    /// How much of the first chunk has been written.
    written: usize,
    own_bytes: usize,
    /// For a follower, where the deltas begin that are not in `chunks` yet.
    feed_from: Option<Offset>,
}

impl Output {
    pub fn starting_with(bytes: &[u8]) -> Self {
        Self {
            chunks: [Chunk::Own(bytes.to_vec())].into(),
            own_bytes: bytes.len(),
            ..Self::default()
        }
    }

    /// Queues a message after every delta so far, so that a reply never overtakes its pixel.
    pub fn push(&mut self, message: &ServerMessage, backlog: &Backlog) {
        self.push_with(backlog, |bytes| wire::encode_into(message, bytes));
    }

    /// Likewise for the frame that `encode` appends.
    pub fn push_with(&mut self, backlog: &Backlog, encode: impl FnOnce(&mut Vec<u8>)) {
        self.catch_up(backlog);
        if !matches!(self.chunks.back(), Some(Chunk::Own(_))) {
            self.queue(Chunk::Own(Vec::new()));
        }
        if let Some(Chunk::Own(bytes)) = self.chunks.back_mut() {
            let before = bytes.len();
            encode(bytes);
            self.own_bytes += bytes.len() - before;
        }
    }

    pub fn push_shared(&mut self, frame: Arc<[u8]>, backlog: &Backlog) {
        self.catch_up(backlog);
        self.queue(Chunk::Shared(frame));
    }

    pub fn follow_from(&mut self, offset: Offset) {
        self.feed_from = Some(offset);
    }

    /// The memory that this connection alone is the cause of.
    pub fn own_bytes(&self) -> usize {
        self.own_bytes
    }

    pub fn shared_bytes(&self) -> usize {
        self.chunks
            .iter()
            .map(|chunk| if let Chunk::Shared(frame) = chunk { frame.len() } else { 0 })
            .sum()
    }

    pub fn is_empty(&self, backlog: &Backlog) -> bool {
        self.chunks.is_empty() && self.feed_from.is_none_or(|from| from == backlog.head().offset)
    }

    /// Whether the backlog has dropped deltas that this reader has not had.
    pub fn is_left_behind(&self, backlog: &Backlog) -> bool {
        let queued = self.chunks.iter().find_map(|chunk| match chunk {
            Chunk::Feed(from, _) => Some(*from),
            _ => None,
        });
        queued.or(self.feed_from).is_some_and(|oldest| !backlog.holds(oldest))
    }

    /// Makes one write of at most `budget` bytes. The reader must not be left behind.
    pub fn write(
        &mut self,
        out: &mut impl Write,
        backlog: &Backlog,
        budget: usize,
    ) -> io::Result<()> {
        // Nearly every write is to a watcher who needs nothing but the latest deltas.
        if let Some(from) = self.feed_from.as_mut().filter(|_| self.chunks.is_empty()) {
            let bytes = backlog.between(*from, backlog.head().offset);
            *from += out.write(&bytes[..bytes.len().min(budget)])? as u64;
            return Ok(());
        }
        self.catch_up(backlog);
        let mut slices = [IoSlice::new(&[]); CHUNKS_PER_WRITE];
        let (mut count, mut skip, mut room) = (0, self.written, budget);
        for (slice, chunk) in slices.iter_mut().zip(&self.chunks) {
            let bytes = &chunk.bytes(backlog)[std::mem::take(&mut skip)..];
            *slice = IoSlice::new(&bytes[..bytes.len().min(room)]);
            room -= slice.len();
            count += 1;
        }
        let taken = match &slices[..count] {
            [] => return Ok(()),
            [only] => out.write(only)?,
            several => out.write_vectored(several)?,
        };
        if taken == 0 {
            return Err(io::ErrorKind::WriteZero.into());
        }
        self.advance(taken, backlog);
        Ok(())
    }

    /// A broadcast gives every output a chunk or two at once, so the first two get no spare capacity.
    fn queue(&mut self, chunk: Chunk) {
        self.chunks.reserve_exact(usize::from(self.chunks.len() < 2));
        self.chunks.push_back(chunk);
    }

    /// Queues the deltas that have been published since the last chunk.
    fn catch_up(&mut self, backlog: &Backlog) {
        let head = backlog.head().offset;
        let Some(from) = self.feed_from.filter(|&from| from < head) else { return };
        match self.chunks.back_mut() {
            Some(Chunk::Feed(_, to)) => *to = head,
            _ => self.queue(Chunk::Feed(from, head)),
        }
        self.feed_from = Some(head);
    }

    fn advance(&mut self, count: usize, backlog: &Backlog) {
        self.written += count;
        while let Some(first) = self.chunks.front_mut() {
            let length = first.bytes(backlog).len();
            let done = self.written.min(length);
            // Chunks that can grow at the back shrink at the front, or a reader that is always a
            // little behind would pin them for ever.
            match first {
                Chunk::Own(bytes) => self.own_bytes -= bytes.drain(..done).len(),
                Chunk::Feed(from, _) => *from += done as u64,
                Chunk::Shared(_) if done < length => return,
                Chunk::Shared(_) => {}
            }
            self.written -= done;
            if done < length {
                return;
            }
            self.chunks.pop_front();
        }
        // An empty output holds no memory, which matters with thousands of watchers.
        self.chunks = VecDeque::new();
    }
}
