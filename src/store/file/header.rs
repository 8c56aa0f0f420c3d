//! The first bytes of a canvas file, read without SQLite.

use std::fs::File;
use std::io::{self, Read, Seek, SeekFrom, Write};

use crate::store::schema::APPLICATION_ID;

/// What every canvas has, at these offsets.
const FIXED: [(usize, &[u8]); 3] =
    [(0, b"SQLite format 3\0"), (20, &[0, 64, 32, 32]), (68, &APPLICATION_ID)];
/// The page size, SQLite's schema format and the text's encoding, as every release has written them.
const USUAL: [(usize, &[u8]); 3] = [(16, &[16, 0]), (44, &[0, 0, 0, 4]), (56, &[0, 0, 0, 1])];
/// Two bytes here are 2 in WAL mode, and otherwise 1.
const MODE_AT: usize = 18;
const BYTES: usize = 72;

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
        Ok(Self::parse(&first_bytes(file, BYTES)?))
    }

    pub fn parse(bytes: &[u8]) -> Option<Self> {
        (wrong_bytes(bytes)? == 0).then(|| Self {
            is_in_wal_mode: bytes[MODE_AT] == 2,
            stamp: number_at(bytes, 40),
            format: number_at(bytes, 60),
        })
    }

    /// Whether the file is a canvas but for one byte.
    pub fn is_damaged(file: &File) -> io::Result<bool> {
        Ok(wrong_bytes(&first_bytes(file, BYTES)?) == Some(1))
    }

    /// Makes a copy of a canvas one that no WAL belongs to, and puts its fixed bytes right.
    pub fn make_standalone(copy: &File) -> io::Result<()> {
        write_at(copy, FIXED.into_iter().chain([(MODE_AT, &[1, 1][..])]))
    }

    /// Also puts right the bytes that differ from the usual ones in a single bit.
    pub fn mend(copy: &File) -> io::Result<()> {
        let found = first_bytes(copy, BYTES)?;
        let is_flipped = |&(offset, usual): &(usize, &[u8])| {
            let pairs = usual.iter().zip(found.iter().skip(offset));
            pairs.map(|(usual, found)| (usual ^ found).count_ones()).sum::<u32>() == 1
        };
        write_at(copy, USUAL.into_iter().filter(is_flipped))?;
        Self::make_standalone(copy)
    }
}

fn write_at<'a>(
    mut file: &File,
    parts: impl IntoIterator<Item = (usize, &'a [u8])>,
) -> io::Result<()> {
    for (offset, bytes) in parts {
        file.seek(SeekFrom::Start(offset as u64))?;
        file.write_all(bytes)?;
    }
    Ok(())
}

/// `None` if there are too few.
fn wrong_bytes(bytes: &[u8]) -> Option<usize> {
    let bytes = bytes.get(..BYTES)?;
    let fixed = FIXED.iter().flat_map(|&(offset, wanted)| wanted.iter().zip(&bytes[offset..]));
    let has_mode = matches!(bytes[MODE_AT..][..2], [1, 1] | [2, 2]);
    Some(fixed.filter(|(wanted, found)| wanted != found).count() + usize::from(!has_mode))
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
