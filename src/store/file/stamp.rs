//! Stamps, which tie a canvas file to its WAL.
//!
//! Whenever the WAL starts afresh, a server writes the file's header to it twice: with the stamp
//! that the file has, and with a new random one. So a file's stamp is in its own WAL, however much
//! of that has been folded in, and in no other. The stamp is kept in SQLite's `schema_version`,
//! which is the one field that its ways of copying a database do not carry over.

use std::fs::File;

use rusqlite::Connection;

use super::wal;
use crate::store::error::{FileError, Result};
use crate::system;

/// Far above any count of changes to a schema, which is what a file has until it is first stamped.
const LOWEST: u32 = 1 << 30;
/// Stamps from here up are written at a clean stop.
const LOWEST_FINAL: u32 = LOWEST + (1 << 29);
/// How many stamps there are of either kind, which leaves a gap between the kinds.
const CHOICES: u32 = 1 << 28;
/// Each change to the schema adds one to the stamp. No migration makes more than this many.
const SCHEMA_CHANGES: u32 = 100;

pub fn is_random(stamp: u32) -> bool {
    stamp >= LOWEST
}

/// Whether a server was still writing to the file's WAL when the file got this stamp.
pub fn expects_wal(stamp: u32) -> bool {
    (LOWEST..LOWEST_FINAL).contains(&stamp)
}

/// Whether `later` is `earlier`, but for changes to the schema.
pub fn follows(earlier: u32, later: u32) -> bool {
    later.wrapping_sub(earlier) <= SCHEMA_CHANGES
}

/// Stamps the file that a server has open.
pub struct Stamper {
    /// The stamp last seen in the file itself, and those that have been written since.
    expected: Vec<u32>,
    stamped_generation: Option<u32>,
}

impl Stamper {
    pub fn new(stamp_in_file: u32) -> Self {
        Self { expected: vec![stamp_in_file], stamped_generation: None }
    }

    /// False if the file has a stamp that did not come from this server.
    pub fn recognizes(&mut self, stamp_in_file: u32) -> bool {
        let found = self.expected.iter().position(|&stamp| follows(stamp, stamp_in_file));
        self.expected.drain(..found.unwrap_or(0));
        found.is_some()
    }

    pub fn has_stamped(&self) -> bool {
        self.stamped_generation.is_some()
    }

    /// Whether the WAL has started afresh since it was last stamped.
    pub fn is_due(&self, wal: &File) -> bool {
        wal::generation(wal).is_ok_and(|now| now.is_some() && now != self.stamped_generation)
    }

    pub fn renew(&mut self, db: &Connection, wal: &File) -> Result<()> {
        self.write(db, wal, LOWEST)
    }

    /// For the last write before a clean stop.
    pub fn finish(&mut self, db: &Connection, wal: &File) -> Result<()> {
        self.write(db, wal, LOWEST_FINAL)
    }

    fn write(&mut self, db: &Connection, wal: &File, lowest: u32) -> Result<()> {
        let old: i32 = db.pragma_query_value(None, "schema_version", |row| row.get(0))?;
        let random = system::random_u64().map_err(|error| FileError::Disk(error.to_string()))?;
        let new = lowest + random as u32 % CHOICES;
        self.expected.extend([old.cast_unsigned(), new]);
        // The first write can be the one that fills the WAL, and both must be in the same one.
        for _ in 0..2 {
            db.pragma_update(None, "schema_version", old)?;
            let generation = wal::generation(wal)?;
            db.pragma_update(None, "schema_version", new)?;
            if wal::generation(wal)? == generation {
                self.stamped_generation = generation;
                break;
            }
        }
        Ok(())
    }
}
