//! Making a sound canvas file from what can still be read of a damaged one.

use std::collections::HashSet;
use std::path::Path;

use rusqlite::Connection;

use super::draft::Draft;
use super::error::{FileError, Result};
use super::file::PendingFile;
use super::tables::author::Author;
use super::tables::rows::{self, Placement};
use super::tables::{self, board, checksums};
use super::{file, schema, state};
use crate::model::text::count;
use crate::model::{Board, Now, Position, WallTime};

/// What is given up if the canvas does not open otherwise: first each group alone, and then all of them.
static DISPENSABLE: [(&str, &[&str]); 6] = [
    ("the quizzes' questions and answers", &tables::quizzes::TABLES),
    ("the templates, the scoring and the plan", &["template", "settings"]),
    ("the pause, the countdown, the banner and the protected areas", &["conditions", "flags"]),
    (
        "the list of commands, and the rounds with their results",
        &[
            "orders",
            "rounds",
            "results",
            "result_players",
            "result_teams",
            "quizzes",
            "quiz_progress",
            "quiz_answers",
            "quiz_accepts",
        ],
    ),
    ("the players' devices, so each has to claim their name", &["devices"]),
    ("the players and the teams", &["players", "devices", "merges", "teams"]),
];
/// No row of the history takes less room.
const SHORTEST_ROW_BYTES: u64 = 12;

pub struct Salvaged {
    pub placements: u64,
    /// What is lost or in doubt, a sentence for each.
    pub losses: Vec<String>,
}

/// Leaves `source` as it is, and writes the new canvas to the free name `out`.
pub fn salvage(source: &Path, out: &Path, now: Now) -> crate::error::Result<Salvaged> {
    file::check_name(out)?;
    let scratch = PendingFile::create(out).map_err(|error| error.about(out))?;
    let hopeless = |error| match error {
        FileError::Damaged(what) => crate::error::Error::bad_input(format!(
            "{} is damaged where it says what its tables, size or colours are ({what}); put a backup back",
            source.display()
        )),
        other => FileError::about(other, source),
    };
    let damaged = open_copy(source, &scratch).map_err(hopeless)?;
    let lost_colors = board::mend_palette(&damaged).unwrap_or(0);
    let board = board::read(&damaged).map_err(hopeless)?;
    let most_rows =
        scratch.temporary_path().metadata().map_or(0, |it| it.len() / SHORTEST_ROW_BYTES);
    let mut choices =
        [&[][..]].into_iter().chain(DISPENSABLE.chunks(1)).chain([&DISPENSABLE[..]]).peekable();
    loop {
        let (mut draft, given_up) =
            (Draft::start(out, &board, now.wall)?, choices.next().unwrap_or_default());
        match (Attempt { damaged: &damaged, board: &board, given_up, most_rows })
            .fill(&mut draft, now)
        {
            Ok(mut salvaged) => {
                salvaged.losses.extend((lost_colors > 0).then(|| {
                    format!("lost: {} of the palette, now grey", count(lost_colors, "colour"))
                }));
                salvaged.losses.extend(draft.publish()?);
                return Ok(salvaged);
            }
            Err(FileError::Damaged(_)) if choices.peek().is_some() => {}
            Err(error) => return Err(hopeless(error)),
        }
    }
}

/// A copy of the file in the current format, with the tables' definitions put right.
fn open_copy(source: &Path, scratch: &PendingFile) -> Result<Connection> {
    file::copy_damaged(source, &scratch.open()?)?;
    let db = file::connect(scratch.temporary_path())?;
    db.execute_batch("PRAGMA writable_schema = ON; PRAGMA journal_mode = OFF")?;
    let is_current =
        "SELECT EXISTS (SELECT 1 FROM sqlite_schema WHERE 'checksums' IN (name, tbl_name))";
    if let Err(newer @ FileError::Newer { .. }) = schema::version(&db) {
        return Err(newer);
    } else if !db.query_row(is_current, [], |row| row.get(0))? {
        return schema::check_or_migrate(&db).map(|()| db);
    }
    let sound = schema::empty_database(schema::VERSION)?;
    let mut select = sound.prepare("SELECT name, sql FROM sqlite_schema WHERE type = 'table'")?;
    for table in select.query_map([], |row| <(String, String)>::try_from(row))? {
        db.execute(
            "UPDATE sqlite_schema SET type = 'table', name = ?1, tbl_name = ?1, sql = ?2
             WHERE ?1 IN (name, tbl_name) AND type != 'index'",
            table?,
        )?;
    }
    db.execute_batch("PRAGMA writable_schema = RESET; PRAGMA writable_schema = ON")?;
    checksums::add_functions(&db)?;
    Ok(db)
}

struct Attempt<'a> {
    damaged: &'a Connection,
    board: &'a Board,
    given_up: &'a [(&'a str, &'a [&'a str])],
    most_rows: u64,
}

impl Attempt<'_> {
    fn fill(&self, Draft { db, log, .. }: &mut Draft, now: Now) -> Result<Salvaged> {
        let transaction = db.transaction()?;
        let mut losses = self.copy_tables(&transaction)?;
        let (len, mut lost, mut at) = (self.len(), HashSet::new(), WallTime::EARLIEST);
        let mut appender = log.appender(&transaction)?;
        let _reading = self.damaged.unchecked_transaction()?;
        for id in 1..=len {
            // A row that changes nothing takes the place of a lost one, so that the others keep their ids.
            let Some(row) =
                rows::get(self.damaged, id).ok().filter(|row| self.board.fits(row.pixel))
            else {
                lost.insert(id);
                appender.repeat_top(at, Position::default())?;
                continue;
            };
            let (Placement { pixel, restores, .. }, author) = (row, self.author(row));
            at = row.at;
            match restores {
                None => appender.append(at, author, pixel)?,
                Some(layer) if lost.contains(&layer) => appender.append(at, Author::Host, pixel)?,
                Some(layer) => appender.bring_back(at, author, pixel.position, layer)?,
            }
            appender.confirm();
        }
        appender.finish_with_checkpoint()?;
        if let Some(first) = lost.iter().min() {
            losses.push(format!(
                "lost: {}, from number {first} on",
                count(lost.len() as u64, "placement")
            ));
        }
        state::read(&transaction, board::read(&transaction)?, now)?;
        transaction.commit()?;
        Ok(Salvaged { placements: len - lost.len() as u64, losses })
    }

    /// Returns what is lost or in doubt.
    fn copy_tables(&self, db: &Connection) -> Result<Vec<String>> {
        let mut losses =
            Vec::from_iter(self.given_up.iter().map(|(what, _)| format!("lost: {what}")));
        for table in
            tables::small_ones(db)?.iter().filter(|&it| it != "checksums" && !self.is_given_up(it))
        {
            db.execute(&format!("DELETE FROM {table}"), [])?;
            if tables::copy_rows(self.damaged, db, table).is_err()
                || !checksums::is_sound(self.damaged, table).unwrap_or(false)
            {
                if table == "server_key" {
                    db.execute("DELETE FROM server_key", [])?;
                    losses.push("lost: the canvas's key, so players may come back as new ones, for `admin merge`".to_owned());
                    continue;
                }
                losses.push(format!(
                    "in doubt: the table {table}, which was copied as far as it can be read"
                ));
            }
        }
        db.execute("UPDATE canvas SET unfinished_after = NULL", [])?;
        Ok(losses)
    }

    /// Either of the two places that have the history's length may be the damaged one.
    fn len(&self) -> u64 {
        let lengths = [rows::last_finished_id(self.damaged), checksums::length(self.damaged)];
        let [found, noted] = lengths.map(|len| len.ok().filter(|&len| len <= self.most_rows));
        let is_marked =
            self.damaged
                .query_row("SELECT unfinished_after IS NOT NULL FROM canvas", [], |row| row.get(0));
        if is_marked == Ok(true) { found } else { found.max(noted) }.unwrap_or(0)
    }

    fn author(&self, row: Placement) -> Author {
        match Author::from_column(row.author) {
            Author::Player(_) if self.is_given_up("players") => Author::Host,
            author => author,
        }
    }

    fn is_given_up(&self, table: &str) -> bool {
        self.given_up.iter().any(|(_, tables)| tables.contains(&table))
    }
}
