//! Reading all that a server needs to carry on.

use rusqlite::Connection;

use super::error::Result;
use super::log::PlacementLog;
use super::standings::Scoreboard;
use super::tables::results::{self, Cutoff, Sheet};
use super::tables::{
    board, commands, conditions, devices, key, players, quizzes, rounds, rows, settings, teams,
    templates,
};
use crate::model::{Board, Now, Scoring};
use crate::rules::StoredState;

/// A history of up to this many placements is checked whole. In a longer one, a row is checked when it is read.
const FULL_CHECK_ROWS: u64 = 1_000_000;

/// Call it inside a transaction.
pub fn read(db: &Connection, mut board: Board, now: Now) -> Result<(PlacementLog, StoredState)> {
    let (log, canvas) = PlacementLog::load(db, &board)?;
    if log.last_id() <= FULL_CHECK_ROWS {
        rows::for_each(db, 0, PlacementLog::checkpoint(db)?, |_| Ok(()))?;
    }
    let players = players::load(db, board.settings.pace, now)?;
    let devices = devices::load(db, players.len())?;
    board.conditions = conditions::read(db, &board, now)?;
    (board.teams, board.round) = (teams::read(db)?, rounds::current(db)?);
    board.team_colors = settings::read(db, settings::TEAM_COLORS)?;
    let result = conditions::result(db)?;
    if let Some(id) = result
        && results::cutoff(db, id)?.is_none()
    {
        // Format 2 has no result for a round that has finished and not ended.
        let cutoff = Cutoff { at: log.last_time(), position: log.last_id() };
        let sheet = Scoreboard::default().present(db, Some(&log))?.clone();
        results::write(db, id, cutoff, &Sheet { scoring: Scoring::Pixels, ..sheet })?;
    }
    let state = StoredState {
        invite_key: key::invite_key(db)?.unwrap_or_default(),
        templates: templates::read(db, &board)?,
        scoring: settings::read(db, settings::SCORING)?,
        agenda: settings::read(db, settings::AGENDA)?,
        quiz: quizzes::latest(db)?,
        commands: commands::read_log(db, players.len(), devices.len())?,
        players_per_address: board::players_per_address(db)?,
        position: log.last_id(),
        farthest_painted: log.farthest_loaded(),
        board,
        canvas,
        players,
        devices,
        result,
    };
    Ok((log, state))
}
