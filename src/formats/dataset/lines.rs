//! A long text, a numbered line at a time.

use std::io::{self, BufRead, BufReader, Read};

use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::model::limits;

/// The rest of a longer line is dropped, so that no file can fill the memory.
const LONGEST_LINE: usize = 16 << 10;

/// Reads UTF-8, or UTF-16 with a byte order mark, with lines that end in LF, CRLF or CR.
pub struct Lines<R> {
    text: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    line: Vec<u8>,
    number: u64,
    after_return: bool,
    /// How much has been read since the last line that was of use.
    gap_bytes: usize,
}

impl<R: Read> Lines<R> {
    pub fn new(bytes: R) -> Self {
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        let text = BufReader::with_capacity(64 << 10, text);
        Self { text, line: Vec::new(), number: 0, after_return: false, gap_bytes: 0 }
    }

    /// Says that the latest line was of use. Reading fails if none is for too long.
    pub fn note_useful(&mut self) {
        self.gap_bytes = 0;
    }

    /// The next line and its number from 1, without its ending.
    pub fn next(&mut self) -> io::Result<Option<(u64, &[u8])>> {
        self.line.clear();
        loop {
            let available = self.text.fill_buf()?;
            if std::mem::take(&mut self.after_return) && available.first() == Some(&b'\n') {
                self.text.consume(1);
                continue;
            }
            if available.is_empty() && self.line.is_empty() {
                return Ok(None);
            }
            let end = memchr::memchr2(b'\n', b'\r', available);
            let length = end.unwrap_or(available.len());
            self.line.extend_from_slice(&available[..length.min(LONGEST_LINE - self.line.len())]);
            self.after_return = available.get(length) == Some(&b'\r');
            let is_whole = end.is_some() || available.is_empty();
            self.text.consume(length + usize::from(end.is_some()));
            self.gap_bytes += length + 1;
            if self.gap_bytes > limits::DATASET_GAP_BYTES {
                let (limit, line) = (limits::DATASET_GAP_BYTES >> 20, self.number + 1);
                return Err(io::Error::other(format!(
                    "by line {line}, it has gone past the limit of {limit} MiB without a usable row"
                )));
            }
            if is_whole {
                self.number += 1;
                return Ok(Some((self.number, &self.line)));
            }
        }
    }
}
