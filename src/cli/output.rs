//! Printing that never panics, and never passes an escape on.

use std::fmt::Display;
use std::io::{self, ErrorKind, Write};
use std::path::Path;

use unicode_width::UnicodeWidthStr;

use crate::error::{Context, Error, Result};
use crate::formats::rows::Rows;

pub fn print(line: impl Display) -> Result<()> {
    check_stdout(writeln!(io::stdout(), "{line}"))
}

/// A column that no row has anything in is left out.
pub fn print_rows<const N: usize>(rows: &Rows<N>, as_csv: bool, as_json: bool) -> Result<()> {
    match (as_csv, as_json) {
        (true, true) => Err(Error::bad_input("give either --csv or --json")),
        (true, _) => check_stdout(io::stdout().write_all(rows.to_csv().as_bytes())),
        (_, true) => rows.to_json().try_for_each(print),
        _ => {
            let heading = rows.keys.map(|key| key.replace('_', " ").to_uppercase());
            print_table(heading, &Vec::from_iter(rows.to_text(str::to_owned)))
        }
    }
}

pub fn print_table<const N: usize>(heading: [String; N], rows: &[[String; N]]) -> Result<()> {
    let widest = |column: usize| rows.iter().map(|row| row[column].width()).max();
    let columns = (0..N).filter(|&column| widest(column) != Some(0));
    let widths =
        Vec::from_iter(columns.map(|it| (it, heading[it].width().max(widest(it).unwrap_or(0)))));
    [&heading].into_iter().chain(rows).try_for_each(|row| {
        let padded = |&(column, width): &(usize, usize)| {
            row[column].clone() + &" ".repeat(width + 2 - row[column].width())
        };
        print(String::from_iter(widths.iter().map(padded)).trim_end())
    })
}

/// A reader that has gone has all that it wanted, so the command ends there, quietly.
pub fn check_stdout<T>(written: io::Result<T>) -> Result<T> {
    if written.as_ref().is_err_and(|error| error.kind() == ErrorKind::BrokenPipe) {
        std::process::exit(0);
    }
    written.or_failed("cannot print")
}

/// One line on stderr.
pub fn note(line: impl Display) {
    let line = line.to_string().replace(char::is_control, " ");
    let words: Vec<&str> = line.split(' ').filter(|word| !word.is_empty()).collect();
    writeln!(io::stderr(), "{}", words.join(" ")).ok();
}

/// Lines on stderr that keep their spaces. They must be clean text already.
pub fn note_table(lines: &[String]) {
    for line in lines {
        writeln!(io::stderr(), "{}", line.trim_end()).ok();
    }
}

pub fn warn<T: Display>(warnings: impl IntoIterator<Item = T>) {
    for warning in warnings {
        note(format_args!("termplace: {warning}"));
    }
}

/// A name that promises another kind of file is more likely a slip than a wish to overwrite it.
pub fn check_extension(path: &Path, kind: &str) -> Result<()> {
    match path.extension() {
        Some(other) if !other.eq_ignore_ascii_case(kind) => {
            Err(format!("the name must end in .{kind}"))
                .or_bad_input(format!("cannot write {}", path.display()))
        }
        _ => Ok(()),
    }
}

/// Writes a file whole or not at all, so that a failure leaves what was there.
pub fn write_file(path: &Path, write: impl FnOnce(&mut dyn Write) -> Result<()>) -> Result<()> {
    let doing = format!("cannot write {}", path.display());
    if crate::store::is_canvas(path) {
        return Err("it is a canvas file").or_bad_input(doing);
    }
    let write_to = |file: &std::fs::File| {
        let mut out = io::BufWriter::new(file);
        write(&mut out)?;
        out.flush().or_failed(&doing)
    };
    // A device, a pipe or a link is written through, not replaced.
    if path.symlink_metadata().is_ok_and(|found| !found.is_file()) {
        return write_to(&std::fs::File::create(path).or_failed(&doing)?);
    }
    let folder = std::path::absolute(path).or_bad_input(&doing)?.with_file_name("");
    let create = |path: &Path| std::fs::File::create_new(path);
    let draft =
        tempfile::Builder::new().prefix(".termplace-").make_in(folder, create).or_failed(&doing)?;
    write_to(draft.as_file())?;
    draft.persist(path).map(drop).or_failed(&doing)
}
