//! What a rollback or a restore would paint. It is the command's own search, with nothing written.

use std::collections::VecDeque;

use rusqlite::OptionalExtension;

use super::reader::{Reader, explained};
use crate::error::{Error, Result};
use crate::model::{PlayerId, Preview, Report, WallTime, limits};
use crate::rules::{PixelHistory, Repaint, Search};

/// Beyond this many at once, searches wait until another has ended.
const MOST_SEARCHES: usize = 2;

#[derive(Default)]
pub struct Previews(VecDeque<(Preview, Search)>);

impl Previews {
    /// `None` if it has more steps to go.
    pub fn advance(&mut self, preview: &Preview, history: &Reader) -> Result<Option<Report>> {
        let begun = self.0.iter().position(|it| it.0 == *preview).and_then(|it| self.0.remove(it));
        let mut search = match begun {
            Some((_, search)) => search,
            None if self.0.len() == MOST_SEARCHES => return Ok(None),
            None => Search::new(repaint_of(preview, history)?, history)?,
        };
        if !search.advance(limits::REPAINT_STEP_ROWS, history)? {
            self.0.push_back((preview.clone(), search));
            return Ok(None);
        }
        let pixels = search
            .take_rows(limits::PREVIEWED_PIXELS, history)
            .iter()
            .map(|row| row.pixel)
            .collect();
        Ok(Some(Report::Preview { count: search.rows_taken().1 as u64, pixels }))
    }
}

fn repaint_of(preview: &Preview, history: &Reader) -> Result<Repaint> {
    let repaint = match *preview {
        Preview::Restore { area, to } => Repaint::Restore { area, to },
        Preview::Rollback { ref name, since, area } => {
            let select = "SELECT id FROM players WHERE name = ? AND merged_into IS NULL";
            let id = explained(|| {
                Ok(history.db.query_row(select, [name.as_str()], |row| row.get(0)).optional()?)
            })?;
            let player =
                PlayerId(id.ok_or_else(|| Error::bad_input(format!("there is no player {name}")))?);
            Repaint::Rollback { player, since: since.unwrap_or(WallTime::EARLIEST), area }
        }
    };
    match repaint.area().filter(|area| !area.fits(history.area().size)) {
        Some(area) => Err(Error::bad_input(format!("{area} overhangs the canvas"))),
        None => Ok(repaint),
    }
}
