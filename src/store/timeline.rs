//! The placements that a timelapse or a replay shows: all of a history, one round, or only what still counts.

use super::history::History;
use super::rows::Entry;
use crate::error::Result;
use crate::model::{Board, Pixel};
use crate::rules::CleanFilter;

/// A run of the history's rows.
struct Span {
    /// The timeline's position where it begins.
    start: u64,
    /// The history's positions where it begins and ends.
    rows: (u64, u64),
}

/// It starts from a blank canvas, and has positions of its own.
pub struct Timeline<'a> {
    history: &'a History,
    spans: Vec<Span>,
    len: u64,
    is_clean: bool,
}

impl<'a> Timeline<'a> {
    /// Without a round it has them all, with the clearing between two.
    pub fn new(history: &'a History, round: Option<u32>, is_clean: bool) -> Result<Self> {
        let mut timeline = Self { history, spans: Vec::new(), len: 0, is_clean };
        let mut last_end = None;
        for number in round.map_or(1..=history.current_round(), |number| number..=number) {
            let (start, end) = history.round(number)?;
            if let Some(last_end) = last_end.replace(end) {
                timeline.push((last_end.min(start), start));
            }
            let runs = if is_clean { clean_runs(history, start, end)? } else { vec![(start, end)] };
            runs.into_iter().for_each(|rows| timeline.push(rows));
        }
        Ok(timeline)
    }

    pub fn board(&self) -> &Board {
        self.history.board()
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
        self.history.entry(span.rows.0 + position - span.start)
    }

    /// As [`History::travel`].
    pub fn travel(&self, from: u64, to: u64, mut visit: impl FnMut(&[Pixel])) -> Result<()> {
        debug_assert!(from <= to || self.can_go_back());
        let first = self.spans.partition_point(|span| span.start <= from.min(to)).saturating_sub(1);
        for span in self.spans[first..].iter().take_while(|span| span.start < from.max(to)) {
            let (after, last) = span.rows;
            let row = |position: u64| last.min(after + position.saturating_sub(span.start));
            self.history.travel(row(from), row(to), &mut visit)?;
        }
        Ok(())
    }

    /// Runs that follow one another are joined, so a timeline that can go back has one span.
    fn push(&mut self, rows @ (after, last): (u64, u64)) {
        match self.spans.last_mut() {
            Some(span) if span.rows.1 == after => span.rows.1 = last,
            _ if after == last => {}
            _ => self.spans.push(Span { start: self.len, rows }),
        }
        self.len += last - after;
    }
}

/// The runs of one round's rows that still count, oldest first.
fn clean_runs(history: &History, start: u64, end: u64) -> Result<Vec<(u64, u64)>> {
    let (mut filter, mut runs) = (CleanFilter::new(start, end, history)?, Vec::<(u64, u64)>::new());
    history.for_each_row_back(end, |position, row| {
        if filter.keeps(position, row) {
            match runs.last_mut() {
                Some((after, _)) if *after == row.id => *after -= 1,
                _ => runs.push((row.id - 1, row.id)),
            }
        }
        filter.needs(row.id - 1)
    })?;
    runs.reverse();
    Ok(runs)
}
