//! Reading a write-ahead log (WAL) without SQLite, which applies one to whatever file it is beside.

use std::fs::File;
use std::io::{self, BufReader, ErrorKind, Read, Seek, SeekFrom, Write};
use std::path::Path;

use super::header::{Header, first_bytes, number_at};

const HEADER_BYTES: usize = 32;
const FRAME_HEADER_BYTES: usize = 24;
/// The magic number with its last bit clear. That bit gives the byte order of the checksums.
const MAGIC: u32 = 0x377F_0682;
/// SQLite's default, which every canvas has unless another program has changed it.
const USUAL_PAGE_BYTES: usize = 4096;

/// What SQLite would apply of a WAL, or of its end.
#[derive(Default)]
pub struct Wal {
    pub page_bytes: usize,
    pub frames: Vec<Frame>,
    /// The commits that SQLite would silently drop, because a frame in the first of them is damaged.
    /// A last commit that is not whole is no damage: a crash leaves that.
    pub dropped: Vec<Frame>,
    pub end: Cursor,
}

/// How far a WAL has been read.
#[derive(Clone, Default)]
pub struct Cursor {
    /// It changes whenever the WAL starts afresh.
    header: Vec<u8>,
    pub frames: usize,
    offset: u64,
    sums: [u32; 2],
}

impl Cursor {
    /// Whether the WAL still has all that has been read.
    pub fn is_in(&self, wal: &File) -> io::Result<bool> {
        Ok(self.frames == 0
            || (self.is_of_generation(wal)? && wal.metadata()?.len() >= self.offset))
    }

    pub fn is_of_generation(&self, wal: &File) -> io::Result<bool> {
        Ok(first_bytes(wal, HEADER_BYTES)? == self.header)
    }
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
    /// Where in the WAL it ends.
    end: u64,
    sums: [u32; 2],
    is_sound: bool,
}

impl Wal {
    pub fn read(path: &Path) -> io::Result<Self> {
        Self::read_after(&File::open(path)?, &Cursor::default())
    }

    /// Reads the commits after `cursor`, or all of them if the WAL has started afresh since.
    pub fn read_after(file: &File, cursor: &Cursor) -> io::Result<Self> {
        let start = first_bytes(file, HEADER_BYTES + FRAME_HEADER_BYTES)?;
        let Some((header, first_frame)) = start.split_at_checked(HEADER_BYTES) else {
            return Ok(Self::default());
        };
        let mut checksum = Checksum { is_big_endian: header[3] & 1 == 1, sums: [0; 2] };
        checksum.add(&header[..24]);
        let page_bytes = number_at(header, 8) as usize;
        if number_at(header, 0) & !1 != MAGIC
            || checksum.sums != sums_at(header, 24)
            || !(512..=65_536).contains(&page_bytes)
        {
            return Self::read_past_header(file, header, first_frame, checksum);
        }
        let mut end = Cursor {
            header: header.to_vec(),
            frames: 0,
            offset: HEADER_BYTES as u64,
            sums: checksum.sums,
        };
        if cursor.header == header {
            (end, checksum.sums) = (cursor.clone(), cursor.sums);
        }
        let mut frames = read_frames(file, end.offset, page_bytes, &header[16..24], checksum)?;
        let sound = frames.iter().take_while(|frame| frame.is_sound).count();
        let mut dropped = frames.split_off(whole_commits(&frames[..sound]));
        dropped.truncate(whole_commits(&dropped));
        if dropped.iter().filter(|frame| frame.pages_at_commit.is_some()).count() < 2 {
            dropped.clear();
        }
        if let Some(last) = frames.last() {
            (end.frames, end.offset, end.sums) = (end.frames + frames.len(), last.end, last.sums);
        }
        Ok(Self { page_bytes, frames, dropped, end })
    }

    /// A header that is wrong is a damaged one if it shares a salt with the first frame.
    fn read_past_header(
        file: &File,
        header: &[u8],
        frame: &[u8],
        checksum: Checksum,
    ) -> io::Result<Self> {
        let shares = |at: usize| {
            number_at(header, 16 + at) != 0
                && number_at(header, 16 + at) == number_at(frame, 8 + at)
        };
        if frame.len() < FRAME_HEADER_BYTES || !(shares(0) || shares(4)) {
            return Ok(Self::default());
        }
        let checksum = Checksum { is_big_endian: cfg!(target_endian = "big"), ..checksum };
        let mut dropped =
            read_frames(file, HEADER_BYTES as u64, USUAL_PAGE_BYTES, &frame[8..16], checksum)?;
        dropped.truncate(whole_commits(&dropped));
        Ok(Self { page_bytes: USUAL_PAGE_BYTES, dropped, ..Self::default() })
    }

    /// Writes its commits, from the WAL `file`, into a copy of the database.
    pub fn apply(&self, mut file: &File, mut copy: &File) -> io::Result<()> {
        let (mut page, page_bytes) = (vec![0; self.page_bytes], self.page_bytes as u64);
        let last = self.dropped.last().or(self.frames.last());
        let Some(pages) = last.and_then(|frame| frame.pages_at_commit) else { return Ok(()) };
        for frame in
            self.frames.iter().chain(&self.dropped).filter(|it| (1..=pages).contains(&it.page))
        {
            file.seek(SeekFrom::Start(frame.end - page_bytes))?;
            file.read_exact(&mut page)?;
            copy.seek(SeekFrom::Start(u64::from(frame.page - 1) * page_bytes))?;
            copy.write_all(&page)?;
        }
        Ok(())
    }

    /// Each version of the file's header, oldest first.
    pub fn headers(&self) -> Vec<Header> {
        self.frames.iter().filter_map(|frame| frame.header).collect()
    }
}

/// Reads frames until two in a row have other salts, as those of an earlier generation do.
fn read_frames(
    mut file: &File,
    offset: u64,
    page_bytes: usize,
    salts: &[u8],
    mut checksum: Checksum,
) -> io::Result<Vec<Frame>> {
    let mut end = file.seek(SeekFrom::Start(offset))?;
    let (mut input, mut frames, mut strangers) = (BufReader::new(file), Vec::new(), 0);
    let mut buffer = vec![0; FRAME_HEADER_BYTES + page_bytes];
    while strangers < 2 {
        match input.read_exact(&mut buffer) {
            Err(error) if error.kind() == ErrorKind::UnexpectedEof => break,
            outcome => outcome?,
        }
        let (frame, content) = buffer.split_at(FRAME_HEADER_BYTES);
        checksum.add(&frame[..8]);
        checksum.add(content);
        strangers = if frame[8..16] == *salts { 0 } else { strangers + 1 };
        end += buffer.len() as u64;
        let (page, sums) = (number_at(frame, 0), sums_at(frame, 16));
        frames.push(Frame {
            page,
            crc: crc32fast::hash(content),
            header: Header::parse(content).filter(|_| page == 1),
            pages_at_commit: Some(number_at(frame, 4)).filter(|&pages| pages > 0),
            end,
            sums,
            is_sound: std::mem::replace(&mut checksum.sums, sums) == sums && strangers == 0,
        });
    }
    Ok(frames)
}

/// How many frames there are up to the last sound one that ends a commit.
fn whole_commits(frames: &[Frame]) -> usize {
    frames
        .iter()
        .rposition(|it| it.is_sound && it.pages_at_commit.is_some())
        .map_or(0, |index| index + 1)
}

fn sums_at(bytes: &[u8], offset: usize) -> [u32; 2] {
    [number_at(bytes, offset), number_at(bytes, offset + 4)]
}

/// A number that changes whenever SQLite starts the WAL afresh. An empty WAL has none.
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
        for &[first, second] in bytes.as_chunks().0.as_chunks().0 {
            self.sums[0] = self.sums[0].wrapping_add(decode(first)).wrapping_add(self.sums[1]);
            self.sums[1] = self.sums[1].wrapping_add(decode(second)).wrapping_add(self.sums[0]);
        }
    }
}
