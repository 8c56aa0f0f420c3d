//! What a rollback or a restore would paint. It is the command's own search, with nothing written.

use std::collections::VecDeque;

use rusqlite::OptionalExtension;

use super::reader::{Reader, explained};
use crate::error::{Error, Result};
use crate::model::{Name, PlayerId, Preview, Report, WallTime, limits};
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
            None => start(preview, history)?,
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

fn start(preview: &Preview, history: &Reader) -> Result<Search> {
    let find = |name: &Name| {
        let select = "SELECT id FROM players WHERE name = ? AND merged_into IS NULL";
        let id = explained(|| {
            Ok(history.db.query_row(select, [name.as_str()], |row| row.get(0)).optional()?)
        })?;
        id.map(PlayerId).ok_or_else(|| Error::bad_input(format!("there is no player {name}")))
    };
    match *preview {
        Preview::Restore { area, .. } | Preview::Rollback { area: Some(area), .. }
            if !area.fits(history.area().size) =>
        {
            Err(Error::bad_input(format!("{area} overhangs the canvas")))
        }
        Preview::Restore { area, to } => Search::new(Repaint::Restore { area, to }, history),
        Preview::Rollback { ref names, since, area } => {
            let players = names.iter().map(find).collect::<Result<Vec<_>>>()?;
            Search::of_rollbacks(&players, since.unwrap_or(WallTime::EARLIEST), area, history)
        }
    }
}
