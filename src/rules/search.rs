//! Finding the rows that a repaint has to append, in one pass from the end of history backwards.
//!
//! Each pixel has a *walk* down its rows. Walks wait in the page of history that they need next, and
//! the pages are taken newest first, so each is read once however many walks cross it.
//!
//! A search goes in short steps, and players may place between them. Once placing is held, it catches
//! up with the pixels that they have painted meanwhile.

use std::collections::{HashMap, HashSet};

use super::history::{NewRow, PixelHistory, Repaint, Row};
use super::repaint::Rule;
use crate::error::Result;
use crate::model::{Area, ColorIndex, Pixel, PlayerId, Position, WallTime};

const PAGE_ROWS: u64 = 4096;
/// Looking up one row costs about as much as reading this many in a run.
const ROWS_PER_LOOKUP: usize = 6;
/// Reading one row costs about as much as looking at the top of this many pixels.
const PIXELS_PER_ROW: usize = 8;

struct Walk {
    position: Position,
    /// The row to look at next.
    next_id: u64,
    /// The layer that shows now. Until the top row has been read, that row stands in for it.
    shown_id: u64,
    /// See `Revisions::next`.
    undone: u32,
}

/// The layer at which a walk has stopped.
#[derive(Clone, Copy)]
struct Found {
    pixel: Pixel,
    id: u64,
    owner: Option<PlayerId>,
}

pub struct Search {
    repaint: Repaint,
    /// `None` for a fill, which looks at each pixel only when its row is taken.
    rule: Option<Rule>,
    area: Area,
    /// How many of the area's pixels have been looked at.
    pixels_seen: usize,
    /// The last row when the search began.
    base_id: u64,
    /// The walks that wait for each page.
    pages: Vec<Vec<Walk>>,
    found: Vec<Found>,
    rows_taken: usize,
    /// While catching up, what had been found under pixels that have since been painted on.
    found_before: HashMap<Position, Found>,
}

impl Search {
    pub fn new(repaint: Repaint, history: &impl PixelHistory) -> Result<Self> {
        Ok(Self::by_rule(repaint, Rule::of(repaint, history)?, history))
    }

    fn by_rule(repaint: Repaint, rule: Option<Rule>, history: &impl PixelHistory) -> Self {
        Self {
            repaint,
            rule,
            area: repaint.area().unwrap_or(history.area()),
            pixels_seen: 0,
            base_id: history.last_id(),
            pages: Vec::new(),
            found: Vec::new(),
            rows_taken: 0,
            found_before: HashMap::new(),
        }
    }

    /// What a rollback of each of these players would paint in all. It cannot catch up.
    pub fn of_rollbacks(
        players: &[PlayerId],
        since: WallTime,
        area: Option<Area>,
        history: &impl PixelHistory,
    ) -> Result<Self> {
        let rule = Rule::of_rollbacks(players, since, area, history)?;
        let player = players.first().copied().unwrap_or(PlayerId::EARLIER_ROUND);
        Ok(Self::by_rule(Repaint::Rollback { player, since, area }, Some(rule), history))
    }

    /// Does about as much work as reading `rows` rows, and returns whether the search is complete.
    pub fn advance(&mut self, rows: usize, history: &impl PixelHistory) -> Result<bool> {
        if self.rule.is_none() {
            return Ok(true);
        }
        for position in self.next_pixels(rows * PIXELS_PER_ROW) {
            // A pixel that has been painted since the search began is left for catching up.
            if history.top(position).id <= self.base_id {
                self.start_walk(position, history);
            }
        }
        if self.pixels_seen < self.area.size.area() {
            return Ok(false);
        }
        let mut cost = 0;
        while cost < rows
            && let Some(walks) = self.pages.pop()
        {
            cost += self.walk_page(walks, history)?;
        }
        Ok(self.pages.is_empty())
    }

    /// Reopens a complete search for the pixels painted since it began. No more may be painted
    /// until the repaint is stored.
    pub fn catch_up(&mut self, history: &impl PixelHistory) -> Result<()> {
        if self.rule.is_none() || history.last_id() == self.base_id {
            return Ok(());
        }
        self.rule = Rule::of(self.repaint, history)?;
        let rows = history.rows(self.base_id + 1..history.last_id() + 1)?;
        let mut painted = Vec::from_iter(rows.iter().map(|row| row.pixel.position));
        painted.retain(|&position| self.area.contains(position));
        painted.sort_unstable();
        painted.dedup();
        let is_painted = HashSet::<_>::from_iter(painted.iter().copied());
        let outdated = self.found.extract_if(.., |it| is_painted.contains(&it.pixel.position));
        self.found_before = outdated.map(|it| (it.pixel.position, it)).collect();
        for position in painted {
            self.start_walk(position, history);
        }
        Ok(())
    }

    /// The next rows of a complete search, at most `most` of them.
    pub fn take_rows(&mut self, most: usize, history: &impl PixelHistory) -> Vec<NewRow> {
        if let Repaint::Fill { color, .. } = self.repaint {
            return self.next_pixels(most).filter_map(|it| fill(it, color, history)).collect();
        }
        let next = self.found[self.rows_taken..].iter().take(most);
        self.rows_taken += next.len();
        next.map(|&Found { pixel, id, owner }| NewRow { pixel, restores: Some(id), owner })
            .collect()
    }

    /// How many pages of history are behind the search, and how many there are.
    pub fn pages_searched(&self) -> (usize, usize) {
        let total = (self.base_id / PAGE_ROWS) as usize + 1;
        let is_walking = self.pixels_seen == self.area.size.area();
        (if is_walking { total.saturating_sub(self.pages.len()) } else { 0 }, total)
    }

    /// How far [`Search::take_rows`] has come, and where it ends.
    pub fn rows_taken(&self) -> (usize, usize) {
        match self.rule {
            Some(_) => (self.rows_taken, self.found.len()),
            None => (self.pixels_seen, self.area.size.area()),
        }
    }

    fn next_pixels(&mut self, most: usize) -> impl Iterator<Item = Position> + use<> {
        let (area, first) = (self.area, self.pixels_seen);
        self.pixels_seen = area.size.area().min(first + most);
        (first..self.pixels_seen).map(move |index| area.position(index))
    }

    fn start_walk(&mut self, position: Position, history: &impl PixelHistory) {
        let top = history.top(position);
        if self.rule.as_ref().is_some_and(|rule| rule.concerns(top)) {
            self.queue(Walk { position, next_id: top.id, shown_id: top.id, undone: 0 });
        }
    }

    fn queue(&mut self, walk: Walk) {
        let page = (walk.next_id / PAGE_ROWS) as usize;
        if self.pages.len() <= page {
            self.pages.resize_with(page + 1, Vec::new);
        }
        self.pages[page].push(walk);
    }

    /// Takes the walks of the page that has just been popped to their ends, or to earlier pages.
    /// Returns the cost, in rows read.
    fn walk_page(&mut self, walks: Vec<Walk>, history: &impl PixelHistory) -> Result<usize> {
        let mut page = Page::new(self.pages.len() as u64, walks.len());
        for mut walk in walks {
            page.walks_started += 1;
            match self.walk_within(&mut walk, &mut page, history)? {
                Some(found) if found.id == walk.shown_id => {}
                Some(found) => self.found.push(found),
                None => self.queue(walk),
            }
        }
        Ok(page.lookups * ROWS_PER_LOOKUP + page.rows.len())
    }

    /// `None` if the walk leaves the page before it finds its layer.
    fn walk_within(
        &mut self,
        walk: &mut Walk,
        page: &mut Page,
        history: &impl PixelHistory,
    ) -> Result<Option<Found>> {
        let position = walk.position;
        loop {
            // This is where the first walk began, and unless that row is undone it ends the same.
            if walk.next_id <= self.base_id
                && !self.found_before.is_empty()
                && let Some(found) = self.found_before.remove(&position)
                && walk.undone == 0
            {
                return Ok(Some(found));
            }
            if walk.next_id == 0 {
                let pixel = Pixel { position, color: history.blank() };
                return Ok(Some(Found { pixel, id: 0, owner: None }));
            }
            if walk.next_id < page.first_id {
                return Ok(None);
            }
            let row = page.row(walk.next_id, history)?;
            if row.id == walk.shown_id {
                walk.shown_id = row.restores.unwrap_or(row.id);
            }
            let rule = self.rule.as_ref().expect("a fill has no walks");
            match rule.next(&row, &mut walk.undone) {
                Some(id) => walk.next_id = id,
                None => {
                    return Ok(Some(Found {
                        pixel: row.pixel,
                        id: row.id,
                        owner: rule.owner(&row),
                    }));
                }
            }
        }
    }
}

/// A player's pixel is covered even if it has the colour, or rolling them back would make a hole.
fn fill(position: Position, color: ColorIndex, history: &impl PixelHistory) -> Option<NewRow> {
    let top = history.top(position);
    let needs_paint = top.color != color || top.owner.is_some();
    needs_paint.then_some(NewRow { pixel: Pixel { position, color }, restores: None, owner: None })
}

/// Reads one page's rows: one at a time, until it looks as if the walks will need many of them.
struct Page {
    first_id: u64,
    /// Empty until the whole page has been read.
    rows: Vec<Row>,
    lookups: usize,
    walks: usize,
    walks_started: usize,
}

impl Page {
    fn new(number: u64, walks: usize) -> Self {
        let first_id = (number * PAGE_ROWS).max(1);
        Self { first_id, rows: Vec::new(), lookups: 0, walks, walks_started: 0 }
    }

    fn row(&mut self, id: u64, history: &impl PixelHistory) -> Result<Row> {
        if self.rows.is_empty() {
            self.lookups += 1;
            let expected_lookups = self.lookups * self.walks / self.walks_started;
            if expected_lookups * ROWS_PER_LOOKUP < PAGE_ROWS as usize {
                return history.row(id);
            }
            let end = (self.first_id + 1).next_multiple_of(PAGE_ROWS).min(history.last_id() + 1);
            self.rows = history.rows(self.first_id..end)?;
        }
        Ok(self.rows[(id - self.first_id) as usize])
    }
}
