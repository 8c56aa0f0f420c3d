//! The `key_frames` table, which spares a reader most of a long round. All of it can be made again, so a row
//! that cannot be read counts as missing.

use rusqlite::Connection;
use serde::Serialize;
use serde::de::DeserializeOwned;

use crate::model::{Mark, TimelineId};

/// What a row holds.
#[derive(Clone, Copy)]
pub enum Kind {
    Picture = 0,
    CleanPicture = 1,
    /// The runs of a [`CleanSteps`](super::steps::CleanSteps), under its basis.
    CleanRuns = 2,
}

impl Kind {
    pub fn picture_of(timeline: TimelineId) -> Self {
        if timeline.is_clean { Self::CleanPicture } else { Self::Picture }
    }
}

#[derive(Clone)]
pub struct KeyFrame {
    round: u32,
    kind: Kind,
    /// Any others of its round and kind after this step are out of date.
    after_step: u64,
    mark: Mark,
    content: Vec<u8>,
}

impl KeyFrame {
    pub(super) fn new(
        round: u32,
        kind: Kind,
        after_step: u64,
        mark: Mark,
        content: &impl Serialize,
    ) -> Self {
        let content = postcard::to_stdvec(content).expect("a Vec takes any length");
        Self { round, kind, after_step, mark, content }
    }

    pub fn write(&self, db: &Connection) -> rusqlite::Result<()> {
        let Self { round, kind, after_step, mark, content } = self;
        db.execute(
            "DELETE FROM key_frames WHERE round = ? AND kind = ? AND step > ?",
            (round, *kind as u8, after_step),
        )?;
        let values = (round, *kind as u8, mark.step, mark.checksum, crc(*mark, content), content);
        db.execute("INSERT INTO key_frames VALUES (?, ?, ?, ?, ?, ?)", values).map(drop)
    }
}

fn crc(mark: Mark, content: &[u8]) -> u32 {
    let mut crc = crc32fast::Hasher::new_with_initial(mark.checksum);
    crc.update(&mark.step.to_le_bytes());
    crc.update(content);
    crc.finalize()
}

/// Those of a canvas file, and those that this reader has made. It cannot write to the file, and so keeps its
/// own in a nameless one.
#[derive(Default)]
pub struct KeyFrames {
    own: Option<Connection>,
    /// For a server to write to the canvas file.
    pub unsaved: Vec<KeyFrame>,
}

impl KeyFrames {
    pub fn add(&mut self, key_frame: KeyFrame) {
        let create = || {
            let db = Connection::open("")?;
            db.execute_batch("CREATE TABLE key_frames (round, kind, step, checksum, crc, content)")
                .map(|()| db)
        };
        self.own = self.own.take().or_else(|| create().ok());
        self.own.iter().for_each(|db| _ = key_frame.write(db));
        self.unsaved.push(key_frame);
    }

    /// The latest of a round's pictures, or else of its runs, whose mark is wanted.
    pub fn find<T: DeserializeOwned>(
        &self,
        file: &Connection,
        (round, kind): (u32, Kind),
        is_wanted: impl Fn(Mark) -> bool,
    ) -> Option<(Mark, T)> {
        let listed = [file].into_iter().chain(&self.own).flat_map(|db| {
            list(db, round, kind).into_iter().flatten().map(move |(id, mark)| (db, id, mark))
        });
        let mut wanted = Vec::from_iter(listed.filter(|it| is_wanted(it.2)));
        wanted.sort_by_key(|it| it.2.step);
        wanted.into_iter().rev().find_map(|(db, id, mark)| {
            let select = "SELECT crc, content FROM key_frames WHERE rowid = ?";
            let (stored, content): (u32, Vec<u8>) =
                db.query_row(select, [id], |row| row.try_into()).ok()?;
            Some((
                mark,
                postcard::from_bytes(&content).ok().filter(|_| crc(mark, &content) == stored)?,
            ))
        })
    }
}

/// A picture of either kind serves any timeline that has its mark.
fn list(db: &Connection, round: u32, kind: Kind) -> rusqlite::Result<Vec<(i64, Mark)>> {
    let select =
        "SELECT rowid, step, checksum FROM key_frames WHERE round = ?1 AND (kind = ?2) = (?3 = ?2)";
    let read =
        |row: &rusqlite::Row| Ok((row.get(0)?, Mark { step: row.get(1)?, checksum: row.get(2)? }));
    db.prepare_cached(select)?
        .query_map((round, Kind::CleanRuns as u8, kind as u8), read)?
        .collect()
}
