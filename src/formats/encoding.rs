//! From a file's bytes to its text.

use std::borrow::Cow;

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};
use encoding_rs::{Encoding, UTF_8, WINDOWS_1252};

/// The detector is slow, and sure long before this many bytes after the first letter that is not ASCII.
const SAMPLE_BYTES: usize = 1 << 20;

/// A whole file with every line ending in LF, and its encoding. `None` if it is not text.
pub fn decode(bytes: &[u8]) -> Option<(String, &'static Encoding)> {
    let guess = |_| {
        let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
        let end = bytes.len().min(Encoding::ascii_valid_up_to(bytes) + SAMPLE_BYTES);
        detector.feed(&bytes[..end], end == bytes.len());
        detector.guess(None, Utf8Detection::Deny)
    };
    let (text, encoding, _) = str::from_utf8(bytes).map_or_else(guess, |_| UTF_8).decode(bytes);
    (!text.contains('\0')).then(|| (text.replace("\r\n", "\n").replace('\r', "\n"), encoding))
}

/// For a file that is too large to be judged whole, or that was put together from several.
pub fn decode_line(line: &[u8]) -> Cow<'_, str> {
    str::from_utf8(line)
        .map_or_else(|_| WINDOWS_1252.decode_without_bom_handling(line).0, Cow::from)
}
