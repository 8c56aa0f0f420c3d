//! The first bytes of a canvas file, read without SQLite.

use std::fs::File;
use std::io::{self, Read, Seek};

use super::schema;

#[derive(Clone, Copy, Debug)]
pub struct Header {
    pub is_in_wal_mode: bool,
    /// SQLite's `schema_version`, which a server uses to tie the file to its WAL.
    pub stamp: u32,
    pub format: u32,
}

impl Header {
    /// `None` if the file is not a canvas.
    pub fn read(file: &File) -> io::Result<Option<Self>> {
        Ok(Self::parse(&first_bytes(file, 72)?))
    }

    pub fn parse(bytes: &[u8]) -> Option<Self> {
        let is_ours = bytes.starts_with(b"SQLite format 3\0")
            && bytes.get(68..72) == Some(&schema::APPLICATION_ID);
        is_ours.then(|| Self {
            is_in_wal_mode: bytes[18] == 2,
            stamp: number_at(bytes, 40),
            format: number_at(bytes, 60),
        })
    }
}

/// Fewer than `count` if the file is shorter.
pub fn first_bytes(mut file: &File, count: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(count);
    file.rewind()?;
    file.take(count as u64).read_to_end(&mut bytes)?;
    Ok(bytes)
}

/// SQLite writes its numbers big-endian.
pub fn number_at(bytes: &[u8], offset: usize) -> u32 {
    u32::from_be_bytes(std::array::from_fn(|index| bytes[offset + index]))
}
