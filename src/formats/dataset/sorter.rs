//! Puts any number of records in time order, in a fixed amount of memory.
//!
//! Sorted runs go to nameless temporary files, and are merged at the end. Records with the same time
//! keep the order they came in.

use std::cmp::Reverse;
use std::collections::BinaryHeap;
use std::fs::File;
use std::io::{self, BufRead, BufReader, BufWriter, Read, Seek, Write};
use std::path::PathBuf;

use super::record::Record;
use crate::model::{Pixel, WallTime};

/// 24 MB. reddit's largest dataset makes 160 runs, which is within any limit on open files.
const RUN_RECORDS: usize = 1 << 20;

pub struct Sorter {
    folder: PathBuf,
    pub(super) run_records: usize,
    current: Vec<Record>,
    runs: Vec<BufReader<File>>,
    len: u64,
}

impl Sorter {
    /// `folder` should be on a real disk, which the system's temporary one often is not.
    pub fn new(folder: PathBuf) -> Self {
        Self { folder, run_records: RUN_RECORDS, current: Vec::new(), runs: Vec::new(), len: 0 }
    }

    pub fn len(&self) -> u64 {
        self.len
    }

    pub fn push(&mut self, record: Record) -> io::Result<()> {
        self.current.push(record);
        self.len += 1;
        if self.current.len() == self.run_records { self.spill() } else { Ok(()) }
    }

    pub fn sorted(mut self) -> io::Result<impl Iterator<Item = io::Result<Record>>> {
        self.spill()?;
        let mut runs = self.runs;
        let mut heads = runs.iter_mut().map(read).collect::<io::Result<Vec<_>>>()?;
        let key = |run: usize, head: Option<Record>| Some(Reverse((head?.at, run)));
        let mut queue: BinaryHeap<_> =
            heads.iter().enumerate().filter_map(|(run, &it)| key(run, it)).collect();
        Ok(std::iter::from_fn(move || {
            let Reverse((_, run)) = queue.pop()?;
            let advanced = read(&mut runs[run]).map(|next| {
                queue.extend(key(run, next));
                std::mem::replace(&mut heads[run], next)
            });
            advanced.transpose()
        }))
    }

    fn spill(&mut self) -> io::Result<()> {
        self.current.sort_by_key(|record| record.at);
        let mut out = BufWriter::with_capacity(64 << 10, tempfile::tempfile_in(&self.folder)?);
        for Record { at, author, pixel: Pixel { position, color } } in self.current.drain(..) {
            let place =
                u64::from(position.x) << 24 | u64::from(position.y) << 8 | u64::from(color.0);
            out.write_all(
                [at.unix_ms() as u64, author, place].map(u64::to_le_bytes).as_flattened(),
            )?;
        }
        let mut file = out.into_inner()?;
        file.rewind()?;
        self.runs.push(BufReader::new(file));
        Ok(())
    }
}

fn read(run: &mut BufReader<File>) -> io::Result<Option<Record>> {
    if run.fill_buf()?.is_empty() {
        return Ok(None);
    }
    let mut words = [[0; 8]; 3];
    run.read_exact(words.as_flattened_mut())?;
    let [at, author, place] = words.map(u64::from_le_bytes);
    let pixel = Pixel::new((place >> 24) as u16, (place >> 8) as u16, place as u8);
    Ok(Some(Record { at: WallTime::from_unix_ms(at as i64), author, pixel }))
}
