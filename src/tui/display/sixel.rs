//! Pictures as sixels. The crates for this choose colours of their own, and dither.

use std::io::Write;

use crate::tui::ansi_writer::write_number;
use crate::tui::bitmap::Bitmap;

/// One character holds this many dots, one above the other.
const BAND: usize = 6;
const BLANK: u8 = b'?';

/// Shows a bitmap from the cursor, in at most `most_colors`.
pub fn show(mut bitmap: Bitmap, most_colors: u16, out: &mut Vec<u8>) {
    let (colors, indices) = bitmap.indexed(most_colors.into()).unwrap_or_else(|| {
        bitmap.keep_commonest(most_colors.into());
        bitmap.indexed(most_colors.into()).expect("no more colours were kept")
    });
    let width = bitmap.width();
    _ = write!(out, "\x1bP0;0;0q\"1;1;{width};{}", bitmap.area.size.height);
    for (number, color) in colors.iter().enumerate() {
        let [red, green, blue, _] = color.map(|level| (u16::from(level) * 100 + 127) / 255);
        _ = write!(out, "#{number};2;{red};{green};{blue}");
    }
    // Each colour's characters in one band, as far as it reaches there.
    let mut rows = vec![Vec::new(); colors.len()];
    for band in indices.chunks(width * BAND) {
        for (bit, line) in band.chunks(width).enumerate() {
            for (x, &color) in line.iter().enumerate() {
                let row = &mut rows[usize::from(color)];
                if row.len() <= x {
                    row.resize(x + 1, BLANK);
                }
                row[x] += 1 << bit;
            }
        }
        for (number, row) in rows.iter_mut().enumerate().filter(|(_, row)| !row.is_empty()) {
            out.push(b'#');
            write_number(number as u16, out);
            write_runs(row, out);
            out.push(b'$');
            row.clear();
        }
        out.pop();
        out.push(b'-');
    }
    // A last new line could scroll the window.
    out.pop();
    out.extend(b"\x1b\\");
}

fn write_runs(row: &[u8], out: &mut Vec<u8>) {
    for run in row.chunk_by(u8::eq) {
        if run.len() > 3 {
            out.push(b'!');
            write_number(run.len() as u16, out);
            out.push(run[0]);
        } else {
            out.extend(run);
        }
    }
}
