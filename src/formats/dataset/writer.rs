//! A history as CSV, in the columns of the 2022 dataset.

use std::io::{self, Write};

use crate::model::{Position, Rgb, WallTime};

pub struct Writer<W>(W);

impl<W: Write> Writer<W> {
    pub fn new(mut out: W) -> io::Result<Self> {
        writeln!(out, "timestamp,user_id,pixel_color,coordinate")?;
        Ok(Self(out))
    }

    pub fn row(
        &mut self,
        at: WallTime,
        author: &str,
        color: Rgb,
        position: Position,
    ) -> io::Result<()> {
        writeln!(self.0, "{} UTC,{},{color},\"{position}\"", spaced(at), text_cell(author))
    }
}

fn spaced(at: WallTime) -> impl std::fmt::Display {
    at.utc().strftime("%Y-%m-%d %H:%M:%S%.3f")
}

/// A cell that a spreadsheet takes for text. An apostrophe goes before anything that could start a
/// formula, also after a separator: a spreadsheet set to semicolons splits there despite the quotes.
fn text_cell(text: &str) -> String {
    let (mut cell, mut at_start) = (String::new(), true);
    for c in text.chars() {
        if at_start && "=+-@＝＋－＠".contains(c) {
            cell.push('\'');
        }
        at_start = ",;".contains(c) || (at_start && " \"".contains(c));
        cell.push(c);
    }
    if cell.contains([',', ';', '"']) { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_becomes_a_formula() {
        let cases = [
            ("ana-2", "ana-2"),
            ("=1+1", "'=1+1"),
            ("@SUM(A1)", "'@SUM(A1)"),
            ("-2", "'-2"),
            ("＝1", "'＝1"),
            ("a; =1", "\"a; '=1\""),
            ("\"+1", "\"\"\"'+1\""),
        ];
        for (name, cell) in cases {
            assert_eq!(text_cell(name), cell);
        }
    }
}
