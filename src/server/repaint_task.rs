//! An admin command that paints, done by the store's thread in steps.
//!
//! The task goes back to the game after each step, so commits and questions get their turns between
//! steps, and the game can report progress or cancel it.

use std::sync::Arc;

use super::front::snapshot_frame;
use crate::error::Result;
use crate::model::{AdminProgress, AdminResult, Canvas, Pixel, Refusal};
use crate::rules::{AdminPlan, Repaint, Search};
use crate::store::Store;

/// What followers have to be sent after an admin command. Frames are packed on the store's thread,
/// because they can be large.
pub enum Update {
    Nothing,
    Pixels(Vec<Pixel>),
    Canvas(Canvas, Arc<[u8]>),
    Template(Arc<[u8]>),
}

impl Update {
    pub fn whole_canvas(store: &Store) -> Self {
        let canvas = store.canvas();
        let frame = snapshot_frame(&canvas, store.position());
        Self::Canvas(canvas, frame)
    }
}

/// How an admin command has ended: stored whole, or with nothing changed.
pub type CommandOutcome = std::result::Result<(AdminResult, Update), Refusal>;

#[derive(Clone, Copy, Debug)]
pub struct RepaintLimits {
    /// How many rows of history one step reads or writes.
    pub step_rows: usize,
    /// A repaint of more pixels than this is published as a snapshot.
    pub most_deltas: usize,
}

#[derive(PartialEq)]
enum Stage {
    /// Players go on placing meanwhile.
    Searching,
    /// The game has to hold placing, and call [`RepaintTask::start_writing`].
    Searched,
    /// The search has yet to hear of the pixels that were placed during it.
    Outdated,
    CatchingUp,
    Writing,
    /// The rows written so far are being deleted, for this reason.
    Discarding(Refusal),
}

pub struct RepaintTask {
    pub plan: AdminPlan,
    repaint: Repaint,
    limits: RepaintLimits,
    stage: Stage,
    /// `None` before the first step.
    search: Option<Search>,
    /// What has been painted, for as long as that is few enough to publish as deltas.
    pixels: Option<Vec<Pixel>>,
}

impl RepaintTask {
    pub fn new(plan: AdminPlan, repaint: Repaint, limits: RepaintLimits) -> Self {
        let (stage, pixels) = (Stage::Searching, Some(Vec::new()));
        Self { plan, repaint, limits, stage, search: None, pixels }
    }

    pub fn is_ready_to_write(&self) -> bool {
        self.stage == Stage::Searched
    }

    /// From now until the task ends, no pixel may be pending or be placed.
    pub fn start_writing(&mut self) {
        self.stage = Stage::Outdated;
    }

    /// The next steps take back what has been written, and the last gives `why` as the outcome.
    pub fn cancel(&mut self, why: Refusal) {
        if !matches!(self.stage, Stage::Discarding(_)) {
            self.stage = Stage::Discarding(why);
        }
    }

    pub fn progress(&self, holds_placing: bool) -> AdminProgress {
        let painting = match self.repaint {
            Repaint::Fill { .. } => "filling an area",
            Repaint::Restore { .. } => "restoring an area",
            Repaint::Rollback { .. } => "rolling back a player",
            Repaint::Clear => "starting a round",
            Repaint::Undo(_) => "taking back a command",
        };
        let (doing, (done, total)) = match (&self.stage, &self.search) {
            (Stage::Discarding(_), _) => ("cancelling a command", (0, 1)),
            (Stage::Searching, Some(search)) => ("searching the history", search.pages_searched()),
            (Stage::Writing, Some(search)) => (painting, search.rows_taken()),
            _ => (painting, (0, 1)),
        };
        let percent = (100 * done as u64 / total.max(1) as u64) as u8;
        AdminProgress { doing: doing.to_owned(), percent, holds_placing }
    }

    /// Returns the outcome if this step was the last.
    pub fn step(&mut self, store: &mut Store) -> Option<CommandOutcome> {
        if let Stage::Discarding(why) = &self.stage {
            self.search = None;
            // Rows that cannot be deleted now do not count, and the store tries again by itself.
            let is_over = store.discard_repaint(self.limits.step_rows).unwrap_or(true);
            return is_over.then(|| Err(why.clone()));
        }
        self.advance(store).unwrap_or_else(|error| {
            self.cancel(Refusal::command_not_stored(error));
            None
        })
    }

    fn advance(&mut self, store: &mut Store) -> Result<Option<CommandOutcome>> {
        let (history, rows) = (store.reader(), self.limits.step_rows);
        let search = match &mut self.search {
            Some(search) => search,
            none => none.insert(Search::new(self.repaint, &history)?),
        };
        if self.stage == Stage::Searching && search.advance(rows, &history)? {
            self.stage = Stage::Searched;
        }
        if self.stage == Stage::Outdated {
            search.catch_up(&history)?;
            self.stage = Stage::CatchingUp;
        }
        if self.stage == Stage::CatchingUp && search.advance(rows, &history)? {
            self.stage = Stage::Writing;
        }
        if self.stage != Stage::Writing {
            return Ok(None);
        }
        let new_rows = search.take_rows(rows, &history);
        self.pixels.take_if(|pixels| pixels.len() + new_rows.len() > self.limits.most_deltas);
        if let Some(pixels) = &mut self.pixels {
            pixels.extend(new_rows.iter().map(|row| row.pixel));
        }
        let (taken, total) = search.rows_taken();
        if taken < total {
            return store.append_repaint(&self.plan, &new_rows).map(|()| None);
        }
        let result = store.execute(&self.plan, &new_rows)?;
        let update = self.pixels.take().map_or_else(|| Update::whole_canvas(store), Update::Pixels);
        Ok(Some(Ok((result, update))))
    }
}
