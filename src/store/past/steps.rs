//! Which rows of the history one timeline has.

use std::hash::Hash;

use crate::error::Result;
use crate::model::{Mark, Pixel, Size};
use crate::rules::{CleanFilter, Row};
use crate::store::history::{History, Round, pages};

/// Undos are close to their placements, so those are looked for in small pages.
const UNDO_PAGE_ROWS: u64 = 256;

/// The rows with ids in `after + 1..=last`.
#[derive(Clone, Copy)]
struct Run {
    after: u64,
    last: u64,
    /// Of the picture before it.
    start: Mark,
}

impl Run {
    fn mark_after(self, rows: u64) -> Mark {
        let numbers = [self.start.checksum.into(), self.after, rows].map(u64::to_le_bytes);
        Mark { step: self.start.step + rows, checksum: crc32fast::hash(numbers.as_flattened()) }
    }
}

/// Two timelines that begin with the same rows have the same marks there, and so share their key frames.
#[derive(Clone, Default)]
pub struct Steps(Vec<Run>);

impl Steps {
    /// Each pair is an `after` and a `last`. They must be in order.
    pub fn of(runs: impl IntoIterator<Item = (u64, u64)>) -> Self {
        let mut steps = Self::default();
        runs.into_iter().for_each(|run| steps.push(run));
        steps
    }

    pub fn runs(&self) -> impl Iterator<Item = (u64, u64)> {
        self.0.iter().map(|run| (run.after, run.last))
    }

    pub fn len(&self) -> u64 {
        self.0.last().map_or(0, |run| run.start.step + run.last - run.after)
    }

    /// That of the picture in this size. `None` past the end.
    pub fn mark(&self, step: u64, size: Size) -> Option<Mark> {
        let rows = self.run_with(step).map(|run| run.mark_after(step - run.start.step));
        let size = u32::from(size.width()) << 16 | u32::from(size.height());
        (step <= self.len())
            .then(|| Mark { step, checksum: rows.unwrap_or_default().checksum ^ size })
    }

    /// The row that leads to a step that is not past the end.
    pub fn row(&self, step: u64) -> Option<u64> {
        self.run_with(step).map(|run| run.after + step - run.start.step)
    }

    /// Visits the pixels that take the picture from step `from` on to step `to`.
    pub fn travel(
        &self,
        from: u64,
        to: u64,
        history: &History,
        mut visit: impl FnMut(Pixel),
    ) -> Result<()> {
        let first = self.0.partition_point(|run| run.start.step <= from).saturating_sub(1);
        for run in self.0[first..].iter().take_while(|run| run.start.step < to) {
            let row = |step: u64| run.last.min(run.after + step.saturating_sub(run.start.step));
            history.travel(row(from), row(to), &mut visit)?;
        }
        Ok(())
    }

    fn run_with(&self, step: u64) -> Option<Run> {
        self.0[..self.0.partition_point(|run| run.start.step < step)].last().copied()
    }

    fn push(&mut self, (after, last): (u64, u64)) {
        match self.0.last_mut() {
            _ if last <= after => {}
            Some(run) if run.last == after => run.last = last,
            run => {
                let start = run.map(|run| run.mark_after(run.last - run.after)).unwrap_or_default();
                self.0.push(Run { after, last, start });
            }
        }
    }

    /// Drops the rows after this one.
    fn cut_at(&mut self, row: u64) {
        self.0.truncate(self.0.partition_point(|run| run.after < row));
        self.0.last_mut().into_iter().for_each(|run| run.last = run.last.min(row));
    }
}

/// The rows of a round that still count, as far as they have been looked at.
#[derive(Default)]
pub struct CleanSteps {
    pub steps: Steps,
    /// The last row that has been looked at, and the checksum of the commands that it was judged by.
    pub basis: Mark,
}

impl CleanSteps {
    pub fn checksum_of(round: Round, history: &History) -> u32 {
        let mut checksum = crc32fast::Hasher::new();
        history.revisions(round).hash(&mut checksum);
        checksum.finalize()
    }

    /// Whether no command has changed the round since.
    pub fn holds_for(&self, round: Round, history: &History) -> bool {
        self.basis.step <= round.end && self.basis.checksum == Self::checksum_of(round, history)
    }

    /// Looks at the rows that are new, or after a command at all of them. `visit` gets those that it keeps.
    pub fn update(
        &mut self,
        round: Round,
        history: &History,
        mut visit: impl FnMut(&Row),
    ) -> Result<()> {
        let mut filter = CleanFilter::new(history.revisions(round));
        let (floor, known) =
            (filter.floor(), self.holds_for(round, history).then_some(self.basis.step));
        let mut runs: Vec<(u64, u64)> = Vec::new();
        let mut scan = |page, filter: &mut CleanFilter| {
            for row in history.rows_back(page)?.filter(|row| filter.keeps(row)) {
                visit(&row);
                match runs.last_mut() {
                    Some((after, _)) if *after == row.id => *after -= 1,
                    _ => runs.push((row.id - 1, row.id)),
                }
            }
            Ok(())
        };
        let mut reached = known.unwrap_or(0).max(floor);
        pages(reached, round.end).rev().try_for_each(|page| scan(page, &mut filter))?;
        // A new undo can take back a placement that was kept the last time.
        let mut undone = filter.open_undos();
        while reached > floor && !undone.is_empty() {
            let after = reached.saturating_sub(UNDO_PAGE_ROWS).max(floor);
            scan((after, std::mem::replace(&mut reached, after)), &mut filter)?;
            undone.retain(|&position| filter.has_open_undo(position));
        }
        self.steps.cut_at(if known.is_some() { reached } else { 0 });
        runs.into_iter().rev().for_each(|run| self.steps.push(run));
        self.basis = Mark { step: round.end, checksum: Self::checksum_of(round, history) };
        Ok(())
    }
}
