//! Sheets from a spreadsheet program's own file, which is a zip archive.

use std::io::{self, Cursor, Read};

use zip::ZipArchive;

use super::rows::Sheet;
use super::{ods, xlsx};
use crate::model::limits;

/// calamine makes far more of each byte of these than of any other part.
const STYLES_BYTES: u64 = 8 << 20;

pub fn is_workbook(bytes: &[u8]) -> bool {
    bytes.starts_with(b"PK\x03\x04")
}

pub fn read(bytes: &[u8]) -> Result<Vec<Sheet>, String> {
    let damaged =
        |error: &dyn std::error::Error| format!("it is a damaged workbook or zip file ({error})");
    let mut archive = ZipArchive::new(Cursor::new(bytes)).map_err(|error| damaged(&error))?;
    // The sizes that an archive declares need not be true, so its parts are measured.
    let mut room = limits::WORKBOOK_UNPACKED_BYTES;
    for index in 0..archive.len() {
        let part = archive.by_index(index).map_err(|error| damaged(&error))?;
        let is_styles = part.name_raw().to_ascii_lowercase().ends_with(b"styles.xml");
        let most = if is_styles { room.min(STYLES_BYTES) } else { room };
        let size =
            io::copy(&mut part.take(most + 1), &mut io::sink()).map_err(|error| damaged(&error))?;
        if size > most {
            let (whole, styles) = (limits::WORKBOOK_UNPACKED_BYTES >> 20, STYLES_BYTES >> 20);
            return Err(format!(
                "unpacked, it is over the limit of {whole} MiB, or {styles} MiB of styles"
            ));
        }
        room -= size;
    }
    if archive.index_for_name("xl/workbook.xml").is_some() {
        return xlsx::read(bytes);
    }
    let content =
        archive.by_name("content.xml").map_err(|_| "it is a zip file, and no workbook")?;
    ods::read(io::BufReader::new(content))
}
