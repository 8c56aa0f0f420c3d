//! Prints the `tracing` events that `TERMPLACE_LOG` asks for.
//!
//! Without the variable there is no subscriber, and an event costs one comparison. With it, lines
//! are queued for a thread of their own, so that the server never waits for stderr or a disk.

use std::io::{self, Write};
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;
use std::time::Duration;

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;

use super::log_file::LogFile;
use super::output;
use crate::error::{Context, Error, Result};

const VARIABLE: &str = "TERMPLACE_LOG";
const FILE_NAME: &str = "diagnostics.log";
/// Further lines are dropped and counted until the output catches up.
const MAX_QUEUED_LINES: usize = 16_384;
const MAX_LINE_CHARS: usize = 2000;
/// An output that nobody reads delays the program by no more than this.
const FLUSH_TIMEOUT: Duration = Duration::from_secs(1);

/// Set only when diagnostics are on.
static QUEUE: OnceLock<Sender<Entry>> = OnceLock::new();
static QUEUED_LINES: AtomicUsize = AtomicUsize::new(0);
static DROPPED_LINES: AtomicUsize = AtomicUsize::new(0);

enum Entry {
    Line(String),
    /// Later lines go to this file, or with `None` to stderr.
    Redirect(Option<LogFile>),
    /// Answered once all earlier lines are written.
    Flush(Sender<()>),
}

/// Turns diagnostics on if the environment asks for them.
pub fn start() -> Result<()> {
    let Some(value) = std::env::var_os(VARIABLE).filter(|value| !value.is_empty()) else {
        return Ok(());
    };
    let filter = parse_filter(&value.to_string_lossy())?;
    let (doing, (queue, entries)) = ("cannot start the diagnostics", mpsc::channel());
    let writer = thread::Builder::new().name("diagnostics".to_owned());
    writer.spawn(move || write_entries(entries)).or_failed(doing)?;
    QUEUE.get_or_init(|| queue);
    let format = tracing_subscriber::fmt::layer().with_writer(|| QueueWriter);
    tracing::subscriber::set_global_default(
        tracing_subscriber::registry().with(filter).with(format),
    )
    .or_failed(doing)
}

/// Runs a full-screen interface. Meanwhile diagnostics go to a file, as stderr would garble it.
pub fn with_full_screen<T>(run: impl FnOnce() -> Result<T>) -> Result<T> {
    let Some(queue) = QUEUE.get() else { return run() };
    let file = LogFile::in_data_folder(FILE_NAME)?;
    queue.send(Entry::Redirect(Some(file.clone()))).ok();
    flush();
    let outcome = run();
    queue.send(Entry::Redirect(None)).ok();
    output::note(format_args!("The diagnostics are in {}", file.path().display()));
    outcome
}

/// Waits until the queued lines are written.
pub fn flush() {
    if let Some(queue) = QUEUE.get() {
        let (done, wait) = mpsc::channel();
        queue.send(Entry::Flush(done)).ok();
        wait.recv_timeout(FLUSH_TIMEOUT).ok();
    }
}

/// Reads a list of `LEVEL` and `MODULE=LEVEL`. It selects only termplace's own events, because
/// those of a library could hold secrets.
fn parse_filter(value: &str) -> Result<Targets> {
    let mut filter = Targets::new();
    for directive in value.split(',').map(str::trim) {
        let (module, level) = directive.split_once('=').unwrap_or(("termplace", directive));
        let is_ours = module.split("::").next() == Some("termplace");
        match level.parse::<LevelFilter>() {
            Ok(parsed) if is_ours && !level.is_empty() => {
                filter = filter.with_target(module, parsed)
            }
            _ => {
                return Err(Error::bad_input(format!(
                    "bad {VARIABLE} '{directive}': write a level (off, error, warn, info, debug \
                     or trace), or a list such as info,termplace::server=trace"
                )));
            }
        }
    }
    Ok(filter)
}

/// The formatter hands this one whole event in each call of `write`.
struct QueueWriter;

impl Write for QueueWriter {
    fn write(&mut self, event: &[u8]) -> io::Result<usize> {
        if QUEUED_LINES.load(Ordering::Relaxed) >= MAX_QUEUED_LINES {
            DROPPED_LINES.fetch_add(1, Ordering::Relaxed);
        } else if let Some(queue) = QUEUE.get() {
            QUEUED_LINES.fetch_add(1, Ordering::Relaxed);
            queue.send(Entry::Line(printable(&String::from_utf8_lossy(event)))).ok();
        }
        Ok(event.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// One line in which control and invisible characters are spelled out, whoever supplied them.
fn printable(event: &str) -> String {
    let mut line = String::new();
    for c in event.trim_end().chars().take(MAX_LINE_CHARS) {
        match c {
            ' '..='~' => line.push(c),
            _ => line.extend(c.escape_debug()),
        }
    }
    line
}

fn write_entries(entries: Receiver<Entry>) {
    let mut file = None;
    for entry in entries {
        match entry {
            Entry::Line(line) => {
                write_line(file.as_ref(), &line);
                QUEUED_LINES.fetch_sub(1, Ordering::Relaxed);
                if let dropped @ 1.. = DROPPED_LINES.swap(0, Ordering::Relaxed) {
                    let notice = format!("the output is too slow; lines dropped: {dropped}");
                    write_line(file.as_ref(), &notice);
                }
            }
            Entry::Redirect(destination) => file = destination,
            Entry::Flush(done) => _ = done.send(()),
        }
    }
}

/// A failure is ignored, since there is nowhere left to report it.
fn write_line(file: Option<&LogFile>, line: &str) {
    match file {
        // Several terminals can share the file, so each line names its process.
        Some(file) => file.append(&format!("[{}] {line}", std::process::id())).ok(),
        None => io::stderr().write_all(format!("{line}\n").as_bytes()).ok(),
    };
}

#[cfg(test)]
mod tests {
    use tracing::Level;

    use super::*;

    #[test]
    fn a_filter_selects_only_our_own_modules() {
        let filter = parse_filter("info, termplace::server=TRACE").unwrap();
        assert!(filter.would_enable("termplace::server::edge", &Level::TRACE));
        assert!(filter.would_enable("termplace::client", &Level::INFO));
        assert!(!filter.would_enable("termplace::client", &Level::DEBUG));
        assert!(!filter.would_enable("russh", &Level::ERROR));
        for bad in ["verbose", "server=debug", "termplace=", "termplace=loud", "info,", "a=b=c"] {
            assert!(parse_filter(bad).is_err(), "{bad}");
        }
    }

    #[test]
    fn a_line_holds_no_escape_and_no_line_break() {
        assert_eq!(
            printable("\"Zoë\" \x1b[2J\u{9b}\u{202E}\nforged\n"),
            r#""Zoë" \u{1b}[2J\u{9b}\u{202e}\nforged"#
        );
    }
}
