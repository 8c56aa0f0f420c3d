//! Reading a write-ahead log (WAL) without SQLite, which applies one to whatever file it is beside.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read};
use std::path::Path;

use super::header::{Header, first_bytes, number_at};

const HEADER_BYTES: usize = 32;
const FRAME_HEADER_BYTES: usize = 24;
/// The magic number with its last bit clear. That bit gives the byte order of the checksums.
const MAGIC: u32 = 0x377F_0682;

/// What SQLite would apply of a WAL.
#[derive(Default)]
pub struct Wal {
    pub page_bytes: usize,
    pub frames: Vec<Frame>,
}

/// One version of one page.
pub struct Frame {
    /// Counted from 1.
    pub page: u32,
    pub crc: u32,
    /// The file's header, if this is the page that has it.
    pub header: Option<Header>,
    /// How many pages the file has, if this frame ends a commit.
    pub pages_at_commit: Option<u32>,
}

impl Wal {
    pub fn read(path: &Path) -> io::Result<Self> {
        let file = File::open(path)?;
        let header = first_bytes(&file, HEADER_BYTES)?;
        if header.len() < HEADER_BYTES || number_at(&header, 0) & !1 != MAGIC {
            return Ok(Self::default());
        }
        let page_bytes = number_at(&header, 8) as usize;
        if !(512..=65_536).contains(&page_bytes) {
            return Ok(Self::default());
        }
        let mut checksum = Checksum { is_big_endian: header[3] & 1 == 1, sums: [0; 2] };
        checksum.add(&header[..24]);

        let (mut input, mut frames) = (BufReader::new(file), Vec::new());
        let mut buffer = vec![0; FRAME_HEADER_BYTES + page_bytes];
        loop {
            match input.read_exact(&mut buffer) {
                Err(error) if error.kind() == ErrorKind::UnexpectedEof => break,
                outcome => outcome?,
            }
            let (frame, content) = buffer.split_at(FRAME_HEADER_BYTES);
            checksum.add(&frame[..8]);
            checksum.add(content);
            let stored_sums = [number_at(frame, 16), number_at(frame, 20)];
            if frame[8..16] != header[16..24] || checksum.sums != stored_sums {
                break;
            }
            let page = number_at(frame, 0);
            frames.push(Frame {
                page,
                crc: crc32fast::hash(content),
                header: Header::parse(content).filter(|_| page == 1),
                pages_at_commit: Some(number_at(frame, 4)).filter(|&pages| pages > 0),
            });
        }
        let last_commit = frames.iter().rposition(|frame| frame.pages_at_commit.is_some());
        frames.truncate(last_commit.map_or(0, |index| index + 1));
        Ok(Self { page_bytes, frames })
    }

    /// Each version of the file's header, oldest first.
    pub fn headers(&self) -> Vec<Header> {
        self.frames.iter().filter_map(|frame| frame.header).collect()
    }
}

/// A number that goes up by one whenever SQLite starts the WAL afresh. An empty WAL has none.
pub fn generation(wal: &File) -> io::Result<Option<u32>> {
    let header = first_bytes(wal, HEADER_BYTES)?;
    Ok((header.len() == HEADER_BYTES).then(|| number_at(&header, 16)))
}

struct Checksum {
    is_big_endian: bool,
    sums: [u32; 2],
}

impl Checksum {
    fn add(&mut self, bytes: &[u8]) {
        let decode = if self.is_big_endian { u32::from_be_bytes } else { u32::from_le_bytes };
        for (index, &word) in bytes.as_chunks().0.iter().enumerate() {
            let (own, other) = (index % 2, 1 - index % 2);
            self.sums[own] =
                self.sums[own].wrapping_add(decode(word)).wrapping_add(self.sums[other]);
        }
    }
}
