//! The placements that a timelapse shows: all of a history, one round, or only what still counts.

use std::collections::BTreeSet;

use super::steps::{CleanSteps, Steps};
use crate::error::Result;
use crate::model::{Board, Pixel, Position};
use crate::store::history::{History, Round};

/// Some rows, and then the pixels that make a clean round's picture blank again. The history's own rows
/// clear the canvas as it was, and the two can differ.
type Part = (Steps, Vec<Pixel>);

/// It starts from a blank canvas.
pub struct Timeline<'a> {
    history: &'a History,
    /// With the size that the canvas had at the timeline's end.
    board: Board,
    parts: Vec<Part>,
}

impl<'a> Timeline<'a> {
    /// Without a round it has them all, with the clearing between two.
    pub fn new(history: &'a History, round: Option<u32>, is_clean: bool) -> Result<Self> {
        let (round, current) =
            (round.map(|it| history.round(it)).transpose()?, history.current_round());
        let size = round.map_or(history.board().size, |it| it.size);
        let rows = |run| vec![(Steps::of([run]), Vec::new())];
        let parts = match (round, is_clean) {
            (Some(round), false) => rows((round.start, round.end)),
            (None, false) => rows((0, history.len())),
            (Some(round), true) => vec![clean_part(round, false, history)?],
            (None, true) => (1..=current)
                .map(|number| clean_part(history.round(number)?, number < current, history))
                .collect::<Result<_>>()?,
        };
        Ok(Self { history, board: Board { size, ..history.board().clone() }, parts })
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn len(&self) -> u64 {
        self.parts.iter().map(|(steps, clearing)| steps.len() + clearing.len() as u64).sum()
    }

    /// Visits the pixels that take the picture from step `from` on to step `to`.
    pub fn travel(&self, from: u64, to: u64, mut visit: impl FnMut(Pixel)) -> Result<()> {
        let mut start = 0;
        let mut within_next = |len: u64| {
            start += len;
            [from, to].map(|step| step.saturating_sub(start - len).min(len))
        };
        for (steps, clearing) in &self.parts {
            let [from, to] = within_next(steps.len());
            steps.travel(from, to, self.history, &mut visit)?;
            let [from, to] = within_next(clearing.len() as u64);
            clearing[from as usize..to as usize].iter().copied().for_each(&mut visit);
        }
        Ok(())
    }
}

fn clean_part(round: Round, clears: bool, history: &History) -> Result<Part> {
    let (mut clean, mut painted) = (CleanSteps::default(), BTreeSet::new());
    clean.update(round, history, |row| {
        let Position { x, y } = row.pixel.position;
        painted.extend(clears.then_some((y, x)));
    })?;
    let blank = history.board().palette.blank().0;
    Ok((clean.steps, painted.into_iter().map(|(y, x)| Pixel::new(x, y, blank)).collect()))
}
