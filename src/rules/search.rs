//! Finding the rows that a repaint has to append, in one pass from the end of history backwards.
//!
//! Each pixel has a *walk* down its rows. Walks wait in the page of history that they need next, and
//! the pages are taken newest first, so each is read once however many walks cross it.

use super::history::{NewRow, PixelHistory, Repaint, Row};
use super::repaint::Rule;
use crate::error::Result;
use crate::model::{Area, ColorIndex, Pixel, PlayerId, Position};

const PAGE_ROWS: u64 = 4096;
/// Reading a whole page costs about as much as looking up this many of its rows.
const LOOKUPS_PER_PAGE: usize = 600;

struct Walk {
    position: Position,
    /// The row to look at next.
    next_id: u64,
    /// The layer that shows now. Until the top row has been read, that row stands in for it.
    shown_id: u64,
}

/// The layer at which a walk has stopped.
struct Found {
    pixel: Pixel,
    id: u64,
    owner: Option<PlayerId>,
}

/// The rows that `repaint` has to append to `history`.
pub fn find_rows(repaint: Repaint, history: &impl PixelHistory) -> Result<Vec<NewRow>> {
    let area = match repaint {
        Repaint::Fill { area, color } => return Ok(fill(area, color, history)),
        Repaint::Restore { area, .. } => area,
        Repaint::Rollback { .. } => history.area(),
    };
    let Some(rule) = Rule::of(repaint, history)? else { return Ok(Vec::new()) };
    let mut search = Search { rule, pages: Vec::new(), found: Vec::new() };
    for position in area.positions() {
        search.start_walk(position, history);
    }
    while let Some(walks) = search.pages.pop() {
        search.walk_page(walks, history)?;
    }
    let correction = |Found { pixel, id, owner }| NewRow { pixel, restores: Some(id), owner };
    Ok(search.found.into_iter().map(correction).collect())
}

/// A player's pixel is covered even if it has the colour, or rolling them back would make a hole.
fn fill(area: Area, color: ColorIndex, history: &impl PixelHistory) -> Vec<NewRow> {
    let needs_paint = |&position: &Position| {
        let top = history.top(position);
        top.color != color || top.owner.is_some()
    };
    let row = |position| NewRow { pixel: Pixel { position, color }, restores: None, owner: None };
    area.positions().filter(needs_paint).map(row).collect()
}

struct Search {
    rule: Rule,
    /// The walks that wait for each page.
    pages: Vec<Vec<Walk>>,
    found: Vec<Found>,
}

impl Search {
    fn start_walk(&mut self, position: Position, history: &impl PixelHistory) {
        let top = history.top(position);
        if self.rule.concerns(top) {
            self.queue(Walk { position, next_id: top.id, shown_id: top.id });
        }
    }

    fn queue(&mut self, walk: Walk) {
        let page = (walk.next_id / PAGE_ROWS) as usize;
        if self.pages.len() <= page {
            self.pages.resize_with(page + 1, Vec::new);
        }
        self.pages[page].push(walk);
    }

    /// Takes each walk to its end, or to an earlier page. Its own page has just been popped.
    fn walk_page(&mut self, walks: Vec<Walk>, history: &impl PixelHistory) -> Result<()> {
        let mut page = Page::new(self.pages.len() as u64, walks.len());
        for mut walk in walks {
            page.walks_started += 1;
            loop {
                if walk.next_id == 0 {
                    self.finish(&walk, None, history.blank());
                    break;
                }
                if walk.next_id < page.first_id {
                    self.queue(walk);
                    break;
                }
                let row = page.row(walk.next_id, history)?;
                if row.id == walk.shown_id {
                    walk.shown_id = row.restores.unwrap_or(row.id);
                }
                match self.rule.next(walk.position, &row) {
                    Some(id) => walk.next_id = id,
                    None => break self.finish(&walk, row.author, row.color),
                }
            }
        }
        Ok(())
    }

    fn finish(&mut self, walk: &Walk, owner: Option<PlayerId>, color: ColorIndex) {
        if walk.next_id != walk.shown_id {
            let pixel = Pixel { position: walk.position, color };
            self.found.push(Found { pixel, id: walk.next_id, owner });
        }
    }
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
            if self.lookups * self.walks < LOOKUPS_PER_PAGE * self.walks_started {
                return history.row(id);
            }
            let end = (self.first_id + 1).next_multiple_of(PAGE_ROWS).min(history.last_id() + 1);
            self.rows = history.rows(self.first_id..end)?;
        }
        Ok(self.rows[(id - self.first_id) as usize])
    }
}
