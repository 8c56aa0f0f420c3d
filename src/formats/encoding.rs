//! From a file's bytes to its text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8};

/// The detector is slow, and sure long before this many lines.
const SAMPLE_LINES: usize = 500;
const SAMPLE_LINE_BYTES: usize = 2000;

/// The encoding of the lines that are not UTF-8, or UTF-8 if there are none. Files that were put
/// together from several sources have both kinds of line.
pub fn detect(bytes: &[u8]) -> &'static Encoding {
    if let Some((marked, _)) = Encoding::for_bom(bytes).filter(|&(it, _)| it != UTF_8) {
        return marked;
    }
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for line in lines(bytes).filter(|it| str::from_utf8(it).is_err()).take(SAMPLE_LINES) {
        detector.feed(&line[..line.len().min(SAMPLE_LINE_BYTES)], false);
    }
    detector.guess(None, Utf8Detection::Allow)
}

/// A whole file, with every line ending in LF. `None` if it is not text.
pub fn decode(bytes: &[u8], encoding: &'static Encoding) -> Option<String> {
    let text: String = match encoding.is_ascii_compatible() {
        true => lines(bytes).map(|line| decode_line(line, encoding)).collect(),
        false => encoding.decode(bytes).0.into_owned(),
    };
    let text = text.trim_start_matches('\u{FEFF}');
    (!text.contains('\0')).then(|| text.replace("\r\n", "\n").replace('\r', "\n"))
}

pub fn decode_line<'a>(line: &'a [u8], encoding: &'static Encoding) -> Cow<'a, str> {
    str::from_utf8(line).map_or_else(|_| encoding.decode_without_bom_handling(line).0, Cow::from)
}

fn lines(bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n' || byte == b'\r')
}
