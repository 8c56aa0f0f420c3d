//! The client's copy of the canvas. It holds confirmed pixels and nothing else.

use crate::model::{Board, Canvas, Pixel, RunId};
use crate::wire::{self, Malformed, Resume, Snapshot};

pub struct Replica {
    canvas: Canvas,
    run: RunId,
    position: u64,
}

impl Replica {
    pub fn new(snapshot: &Snapshot, board: &Board, run: RunId) -> Result<Self, Malformed> {
        let canvas = wire::snapshot::unpack(snapshot, &board.palette)?;
        Ok(Self { canvas, run, position: snapshot.position })
    }

    pub fn canvas(&self) -> &Canvas {
        &self.canvas
    }

    pub fn position(&self) -> u64 {
        self.position
    }

    pub fn resume_point(&self) -> Resume {
        Resume { run: self.run.0, position: self.position }
    }

    pub fn apply(&mut self, pixel: Pixel, board: &Board) -> Result<(), Malformed> {
        if !board.palette.contains(pixel.color) || self.canvas.set(pixel).is_none() {
            return Err(Malformed::content("a pixel does not fit the canvas"));
        }
        self.position = self.position.saturating_add(1);
        Ok(())
    }
}
