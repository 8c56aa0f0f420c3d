//! Text as any editor or spreadsheet saves it, a numbered line at a time.

use std::borrow::Cow;
use std::io::{self, BufRead, BufReader, Read};

use encoding_rs::{Encoding, UTF_8, UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

/// The rest of a longer line is dropped, so that no file can fill the memory.
const LONGEST_LINE: usize = 16 << 10;

/// A line that is not UTF-8 is taken for Windows-1252, which older programs save.
pub fn decode(line: &[u8]) -> Cow<'_, str> {
    str::from_utf8(line)
        .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(line).0, Cow::from)
}

/// A whole file, with every line ending in LF. `None` if it is not text.
pub fn decode_all(bytes: &[u8]) -> Option<String> {
    let (encoding, mark) = Encoding::for_bom(bytes).unwrap_or(match bytes {
        [1..=255, 0, 1..=255, 0, ..] => (UTF_16LE, 0),
        [0, 1..=255, 0, 1..=255, ..] => (UTF_16BE, 0),
        _ => (UTF_8, 0),
    });
    let text: String = match encoding == UTF_8 {
        true => bytes[mark..].split_inclusive(|byte| b"\r\n".contains(byte)).map(decode).collect(),
        false => encoding.decode_without_bom_handling(&bytes[mark..]).0.into_owned(),
    };
    (!text.contains('\0')).then(|| text.replace("\r\n", "\n").replace('\r', "\n"))
}

/// Reads UTF-8, or UTF-16 with a byte order mark, with lines that end in LF, CRLF or CR.
pub struct Lines<R> {
    text: BufReader<DecodeReaderBytes<R, Vec<u8>>>,
    line: Vec<u8>,
    number: u64,
    after_return: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(bytes: R) -> Self {
        let text = DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(bytes);
        let text = BufReader::with_capacity(64 << 10, text);
        Self { text, line: Vec::new(), number: 0, after_return: false }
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
            if is_whole {
                self.number += 1;
                return Ok(Some((self.number, &self.line)));
            }
        }
    }
}
