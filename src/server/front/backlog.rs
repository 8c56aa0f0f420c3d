//! The recent deltas, encoded once for everybody.

use std::collections::VecDeque;

use crate::model::{Pixel, limits};
use crate::wire::{self, ServerMessage};

/// Keeps a frame well under the protocol's limit.
const PIXELS_PER_FRAME: usize = 4096;

/// A count of the bytes that the feed has carried since the server started.
pub type Offset = u64;

/// A place between two frames.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Boundary {
    /// The number of pixels in history before it.
    pub position: u64,
    pub offset: Offset,
}

pub struct Backlog {
    bytes: Vec<u8>,
    /// The start of `bytes`, and then the end of each frame in it.
    boundaries: VecDeque<Boundary>,
    max_frames: usize,
    /// A reader at an earlier position has missed something that is not in `bytes`.
    resumable_from: u64,
}

impl Backlog {
    pub fn new(position: u64, max_frames: usize) -> Self {
        let boundaries = [Boundary { position, offset: 0 }].into();
        Self { bytes: Vec::new(), boundaries, max_frames, resumable_from: position }
    }

    pub fn head(&self) -> Boundary {
        self.boundaries[self.boundaries.len() - 1]
    }

    pub fn holds(&self, offset: Offset) -> bool {
        offset >= self.boundaries[0].offset
    }

    /// Where a reader that has seen `position` pixels carries on, if the backlog still has it.
    pub fn find(&self, position: u64) -> Option<Offset> {
        let index =
            self.boundaries.binary_search_by_key(&position, |boundary| boundary.position).ok()?;
        (position >= self.resumable_from).then(|| self.boundaries[index].offset)
    }

    /// Both offsets must be held.
    pub fn between(&self, from: Offset, to: Offset) -> &[u8] {
        let start = self.boundaries[0].offset;
        &self.bytes[(from - start) as usize..(to - start) as usize]
    }

    pub fn append(&mut self, pixels: &[Pixel]) {
        for chunk in pixels.chunks(PIXELS_PER_FRAME) {
            let message = match *chunk {
                [one] => ServerMessage::Pixel(one),
                _ => ServerMessage::Pixels(chunk.to_vec()),
            };
            wire::encode_into(&message, &mut self.bytes);
            self.boundaries.push_back(Boundary {
                position: self.head().position + chunk.len() as u64,
                offset: self.boundaries[0].offset + self.bytes.len() as u64,
            });
            if self.bytes.len() > limits::BACKLOG_BYTES || self.boundaries.len() > self.max_frames {
                self.forget_older_half();
            }
        }
    }

    /// Moves on by `pixels` that readers get as a snapshot.
    pub fn skip(&mut self, pixels: u64) {
        let head = self.boundaries.back_mut().expect("there is always a head");
        self.resumable_from = head.position + 1;
        head.position += pixels;
    }

    fn forget_older_half(&mut self) {
        let start = self.boundaries[0].offset;
        let middle = start + self.bytes.len() as u64 / 2;
        self.boundaries
            .drain(..self.boundaries.partition_point(|boundary| boundary.offset < middle));
        self.bytes.drain(..(self.boundaries[0].offset - start) as usize);
    }

    #[cfg(test)]
    pub fn frames(&self) -> usize {
        self.boundaries.len() - 1
    }
}
