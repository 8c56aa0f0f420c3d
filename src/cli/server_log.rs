//! Keeps the log of a server whose terminal is taken up by the playing screen.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver};
use std::thread;
use std::time::Duration;

use super::log_file::LogFile;
use super::output;
use crate::error::{Context, Result};
use crate::model::{limits, text};
use crate::server::{LogLine, LogReceiver};
use crate::system;

const FILE_NAME: &str = "server.log";
/// How many serious lines wait for the screen, and how many are repeated at the exit.
const SERIOUS_LINES: usize = 20;
/// A disk that hangs delays the exit by no more than this.
const FINISH_TIMEOUT: Duration = Duration::from_secs(1);

pub struct ServerLog {
    file: Result<LogFile>,
    /// The first serious lines, with their times.
    to_repeat: Receiver<String>,
    /// Gives the file that the canvas was left in, when the last line is written.
    finished: Receiver<Option<PathBuf>>,
}

impl ServerLog {
    /// Writes `lines` to a file, on a thread of its own. Also returns the serious lines as they
    /// come, for the screen. Those get through even when the file cannot be written.
    pub fn start(lines: LogReceiver) -> Result<(Self, Receiver<String>)> {
        let file = LogFile::in_data_folder(FILE_NAME);
        let (show, to_show) = mpsc::sync_channel(SERIOUS_LINES);
        let (repeat, to_repeat) = mpsc::sync_channel(SERIOUS_LINES);
        let (writing, finished) = mpsc::channel();
        let destination = file.clone();
        let write = move || {
            let mut saved_in = None;
            for line in lines {
                let message = text::clean(&line.to_string(), limits::QUESTION_COLUMNS);
                let dated = format!("{} {message}", system::wall_time());
                if line.is_serious() {
                    show.try_send(message).ok();
                    repeat.try_send(dated.clone()).ok();
                }
                if let Ok(file) = &destination {
                    file.append(&dated).ok();
                }
                if let LogLine::Saved(path) = line {
                    saved_in = Some(path);
                }
            }
            writing.send(saved_in).ok();
        };
        thread::Builder::new().spawn(write).or_failed("cannot start the server's log")?;
        Ok((Self { file, to_repeat, finished }, to_show))
    }

    /// Repeats the serious lines on stderr and names the files. The server must have stopped.
    pub fn finish(self) {
        let saved_in = self.finished.recv_timeout(FINISH_TIMEOUT).ok().flatten();
        for line in self.to_repeat.try_iter() {
            output::note(line);
        }
        match self.file {
            Ok(file) => {
                output::note(format_args!("The server's log is in {}", file.path().display()))
            }
            Err(error) => output::note(format_args!("termplace: {error}")),
        }
        if let Some(path) = saved_in {
            output::note(format_args!("The canvas is saved in {}", path.display()));
        }
    }
}
