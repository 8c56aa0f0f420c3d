//! The placements that a timelapse or a replay shows: all of a history, one round, or only what still counts.

use std::collections::BTreeSet;

use super::history::{Entry, History, Round};
use crate::error::Result;
use crate::model::{Board, Name, Pixel, Position, WallTime};
use crate::rules::CleanFilter;

struct Span {
    /// The timeline's position where it begins.
    start: u64,
    steps: Steps,
}

enum Steps {
    /// The history's rows between two of its positions.
    Rows(u64, u64),
    /// What makes a clean round's picture blank again. The history's own rows clear the canvas as it
    /// was, and the two can differ.
    Clearing(WallTime, Vec<Pixel>),
}

/// It starts from a blank canvas, and has positions of its own.
pub struct Timeline<'a> {
    history: &'a History,
    /// With the size that the canvas had at the timeline's end.
    board: Board,
    spans: Vec<Span>,
    len: u64,
    is_clean: bool,
}

impl<'a> Timeline<'a> {
    /// Without a round it has them all, with the clearing between two.
    pub fn new(history: &'a History, round: Option<u32>, is_clean: bool) -> Result<Self> {
        let round = round.map(|number| history.round(number)).transpose()?;
        let board = Board {
            size: round.map_or(history.board().size, |it| it.size),
            ..history.board().clone()
        };
        let mut timeline = Self { history, board, spans: Vec::new(), len: 0, is_clean };
        match (round, is_clean) {
            (Some(round), false) => timeline.push(Steps::Rows(round.start, round.end)),
            (None, false) => timeline.push(Steps::Rows(0, history.len())),
            (Some(round), true) => timeline.push_clean(round, false)?,
            (None, true) => {
                for number in 1..=history.current_round() {
                    timeline
                        .push_clean(history.round(number)?, number < history.current_round())?;
                }
            }
        }
        Ok(timeline)
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    /// In a clean one, what a placement has covered is not what its row says.
    pub fn can_go_back(&self) -> bool {
        !self.is_clean
    }

    /// The placement that leads to `position`, which is at least 1.
    pub fn entry(&self, position: u64) -> Result<Entry> {
        let span = &self.spans[self.spans.partition_point(|span| span.start < position) - 1];
        let step = position - span.start;
        match &span.steps {
            Steps::Rows(after, _) => self.history.entry(after + step),
            Steps::Clearing(at, pixels) => Ok(Entry {
                at: *at,
                author: Name::HOST.to_owned(),
                pixel: pixels[step as usize - 1],
            }),
        }
    }

    /// As [`History::travel`].
    pub fn travel(&self, from: u64, to: u64, mut visit: impl FnMut(&[Pixel])) -> Result<()> {
        debug_assert!(from <= to || self.can_go_back());
        let first = self.spans.partition_point(|span| span.start <= from.min(to)).saturating_sub(1);
        for span in self.spans[first..].iter().take_while(|span| span.start < from.max(to)) {
            let [from, to] =
                [from, to].map(|it| it.saturating_sub(span.start).min(span.steps.len()));
            match &span.steps {
                Steps::Rows(after, _) => {
                    self.history.travel(after + from, after + to, &mut visit)?
                }
                Steps::Clearing(_, pixels) => visit(&pixels[from as usize..to as usize]),
            }
        }
        Ok(())
    }

    fn push_clean(&mut self, round: Round, clears: bool) -> Result<()> {
        let mut filter = CleanFilter::new(self.history.revisions(round));
        let (mut runs, mut painted) = (Vec::new(), BTreeSet::new());
        self.history.for_each_row_back((filter.floor(), round.end), |row| {
            if filter.keeps(row) {
                let Position { x, y } = row.pixel.position;
                painted.extend(clears.then_some((y, x)));
                match runs.last_mut() {
                    Some(Steps::Rows(after, _)) if *after == row.id => *after -= 1,
                    _ => runs.push(Steps::Rows(row.id - 1, row.id)),
                }
            }
        })?;
        runs.into_iter().rev().for_each(|run| self.push(run));
        let (at, blank) =
            (round.cutoff.map(|it| it.at).unwrap_or_default(), self.board.palette.blank().0);
        self.push(Steps::Clearing(
            at,
            painted.into_iter().map(|(y, x)| Pixel::new(x, y, blank)).collect(),
        ));
        Ok(())
    }

    fn push(&mut self, steps: Steps) {
        let start = self.len;
        self.len += steps.len();
        self.spans.extend((self.len > start).then_some(Span { start, steps }));
    }
}

impl Steps {
    fn len(&self) -> u64 {
        match self {
            Self::Rows(after, last) => last - after,
            Self::Clearing(_, pixels) => pixels.len() as u64,
        }
    }
}
