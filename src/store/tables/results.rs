//! The `results` table and its two companions. A result is written once, and never changed.

use rusqlite::{Connection, OptionalExtension, Row};

use super::columns::Json;
use crate::model::{
    ColorIndex, Name, PlayerId, Position, Progress, Score, Scoring, Template, WallTime, limits,
    zlib,
};
use crate::store::error::{FileError, Result};

/// What a roster has for a player who was merged into another, and for one with no team. A member of a
/// team has the team's number plus `FIRST_TEAM`.
const MERGED: u8 = 0;
const NO_TEAM: u8 = 1;
const FIRST_TEAM: u8 = 2;

/// One round's figures, without the names and bans that may yet change.
#[derive(Clone, Default)]
pub struct Sheet {
    /// One for each player, in the order of their ids. A player who is merged into another has none.
    pub lines: Vec<Option<Line>>,
    pub teams: Vec<TeamLine>,
    /// What the teams' places go by. It is pixels if none has a template.
    pub scoring: Scoring,
}

#[derive(Clone, Copy, Default)]
pub struct Line {
    /// Its index in [`Sheet::teams`].
    pub team: Option<u8>,
    pub score: Score,
}

#[derive(Clone)]
pub struct TeamLine {
    pub name: Name,
    pub template: Option<Template>,
    pub template_percent: Option<u8>,
    pub progress: Progress,
}

impl Sheet {
    /// Sets all that follows from the picture. `standing` may have several counts for one player, and
    /// `shown` is as for [`Progress::of`].
    pub fn set_pixels(
        &mut self,
        standing: impl Iterator<Item = (PlayerId, u32)>,
        blank: ColorIndex,
        mut shown: impl FnMut(Position) -> (ColorIndex, Option<u64>),
    ) {
        self.lines.iter_mut().flatten().for_each(|line| line.score.standing = 0);
        for (id, count) in standing {
            if let Some(Some(line)) = self.lines.get_mut(id.index()) {
                line.score.standing += count;
            }
        }
        // A result from format 2 has a team's percentage without its template.
        for team in &mut self.teams {
            if let Some(template) = &team.template {
                team.progress = Progress::of(template, blank, &mut shown);
                team.template_percent = Some(team.progress.percent());
            }
        }
    }
}

/// Where a result stands in the history.
#[derive(Clone, Copy)]
pub struct Cutoff {
    /// No command that it includes is later.
    pub at: WallTime,
    /// Its last row.
    pub position: u64,
}

/// Only those who took part get a row. The others take a byte of the roster, before it is compressed.
pub fn write(db: &Connection, id: u32, cutoff: Cutoff, sheet: &Sheet) -> rusqlite::Result<()> {
    let mark = |line: &Option<Line>| {
        line.map_or(MERGED, |line| line.team.map_or(NO_TEAM, |team| FIRST_TEAM + team))
    };
    let roster = zlib::deflate(&Vec::from_iter(sheet.lines.iter().map(mark)));
    db.execute(
        "INSERT INTO results VALUES (?, ?, ?, ?, ?)",
        (id, cutoff.at.unix_ms(), cutoff.position, roster, Json(sheet.scoring)),
    )?;
    let mut insert = db.prepare("INSERT INTO result_players VALUES (?, ?, ?, ?, ?)")?;
    for (player, line) in (1_u32..).zip(&sheet.lines) {
        if let Some(Line { score, .. }) = line.filter(|line| line.score != Score::default()) {
            insert.execute((id, player, score.standing, score.placed, score.quiz))?;
        }
    }
    for (number, TeamLine { name, template, template_percent, progress }) in
        sheet.teams.iter().enumerate()
    {
        let values = (
            id,
            number,
            name.as_str(),
            template_percent,
            template.as_ref().map(Json),
            Json(progress),
        );
        db.execute("INSERT INTO result_teams VALUES (?, ?, ?, ?, ?, ?)", values)?;
    }
    Ok(())
}

/// `None` if there is no such result, as when a canvas has finished in format 2 and has not been served since.
pub fn cutoff(db: &Connection, id: u32) -> rusqlite::Result<Option<Cutoff>> {
    let mut select = db.prepare_cached("SELECT at_ms, position FROM results WHERE id = ?")?;
    let found = select.query_row([id], |row| row.try_into()).optional()?;
    Ok(found.map(|(at_ms, position)| Cutoff { at: WallTime::from_unix_ms(at_ms), position }))
}

pub fn read(db: &Connection, id: u32) -> Result<Sheet> {
    let unreadable = || FileError::damaged("a result is unreadable");
    let (roster, scoring): (Vec<u8>, Option<Json<_>>) =
        db.query_row("SELECT roster, scoring FROM results WHERE id = ?", [id], |row| {
            row.try_into()
        })?;
    let line = |mark: u8| {
        (mark != MERGED).then(|| Line { team: mark.checked_sub(FIRST_TEAM), ..Line::default() })
    };
    let mut lines = Vec::from_iter(
        zlib::inflate(&roster, limits::PLAYERS).map_err(|_| unreadable())?.into_iter().map(line),
    );

    let mut select = db.prepare(
        "SELECT player - 1, standing, placed, quiz_score FROM result_players WHERE result = ?",
    )?;
    for row in select.query_map([id], |row| row.try_into())? {
        let (index, standing, placed, quiz): (usize, _, _, _) = row?;
        lines.get_mut(index).and_then(Option::as_mut).ok_or_else(unreadable)?.score =
            Score { standing, placed, quiz };
    }
    let team = |row: &Row| {
        let (name, template_percent, template, progress): (
            String,
            _,
            Option<Json<_>>,
            Option<Json<_>>,
        ) = row.try_into()?;
        Ok(TeamLine {
            name: Name::lossy(&name),
            template: template.map(|it| it.0),
            template_percent,
            progress: progress.map(|it| it.0).unwrap_or_default(),
        })
    };
    let mut select = db.prepare("SELECT name, template_percent, template, progress FROM result_teams WHERE result = ? ORDER BY number")?;
    let teams = select.query_map([id], team)?.collect::<rusqlite::Result<_>>()?;
    Ok(Sheet { lines, teams, scoring: scoring.map_or(Scoring::Pixels, |it| it.0) })
}
