//! Compressing bytes whose length the reader knows.

use std::io::{self, Read, Write};

use flate2::Compression;
use flate2::read::ZlibDecoder;
use flate2::write::ZlibEncoder;

/// Higher levels take several times as long for a tenth fewer bytes, while a joiner waits.
const LEVEL: Compression = Compression::new(2);

pub fn deflate(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = ZlibEncoder::new(Vec::new(), LEVEL);
    encoder.write_all(bytes).and_then(|()| encoder.finish()).expect("a Vec takes any length")
}

/// Stops one byte past `most`, so that a caller can tell that there is too much.
pub fn inflate(zlib: &[u8], most: usize) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    ZlibDecoder::new(zlib).take(most as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
}
