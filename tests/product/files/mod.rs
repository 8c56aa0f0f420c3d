//! No confirmed pixel is lost, whatever is done to the canvas's files.

mod accidents;
mod backups;
mod damage;
mod hang_ups;
mod read_only;
mod wal;

use std::fs;
use std::io::{Read, Write};
use std::os::unix::fs::{MetadataExt, PermissionsExt};
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{Command, Stdio};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};

use rusqlite::Connection;
use rusqlite::config::DbConfig;
use rustix::process::Signal;

use crate::support::raw::{self, Raw};
use crate::support::terminal::{self, Terminal};
use crate::support::{BINARY, Home, Process, Ran, Server, eventually};

const SERVE: &str = "serve --json --bind 127.0.0.1 --port 0";

/// A server with no cooldown, and one player who paints a new pixel each time.
struct Session {
    server: Server,
    painter: Raw,
}

impl Session {
    fn start(home: &Home, file: &str) -> Self {
        Self::join(home.serve(&format!("{file} --size 1000x1000 --cooldown 0")))
    }

    fn join(server: Server) -> Self {
        Self { painter: Raw::player(&server.address, "painter", 1).unwrap(), server }
    }

    /// Each pixel is a commit of its own, and is confirmed when this returns.
    #[track_caller]
    fn paint(&mut self, count: usize) -> &mut Self {
        static PAINTED: AtomicU64 = AtomicU64::new(1);
        for _ in 0..count {
            let number = PAINTED.fetch_add(1, Ordering::Relaxed);
            let (x, y) = ((number % 1000) as u16, (number / 1000 % 1000) as u16);
            self.painter.send(&raw::place(number, x, y, 5)).unwrap();
            let answer = self.painter.until(raw::ANSWER).unwrap();
            assert_eq!(answer.last(), Some(&0), "{}", self.server.log());
        }
        self
    }

    /// Stops the server cleanly, and returns the file that its last words name.
    #[track_caller]
    fn stop(self) -> String {
        let Self { mut server, painter } = self;
        drop(painter);
        server.process.signal(Signal::TERM);
        assert_eq!(server.process.exit_code(), Some(0), "{}", server.log());
        let log = server.log();
        let named = log.split_once("the canvas is saved in ").unwrap_or_else(|| panic!("{log}")).1;
        named.lines().next().unwrap().to_owned()
    }
}

/// Leaves a canvas with `count` more pixels, as `kill -9` does.
fn paint_and_crash(home: &Home, file: &str, count: usize) {
    Session::start(home, file).paint(count);
}

fn paint_and_stop(home: &Home, file: &str, count: usize) {
    let mut session = Session::start(home, file);
    session.paint(count);
    session.stop();
}

#[track_caller]
fn shell(home: &Home, script: &str) {
    Ran::of(home.program("sh", ["-ec", script])).ok();
}

#[track_caller]
fn placements(home: &Home, file: &str) -> usize {
    home.run(&format!("history --file {file}")).ok().stdout.lines().count() - 1
}

/// Of a copy of the file alone, with nothing beside it.
#[track_caller]
fn placements_in_itself(file: impl AsRef<Path>) -> usize {
    let elsewhere = Home::new();
    fs::copy(file, elsewhere.path("copy")).unwrap();
    placements(&elsewhere, "copy")
}

fn names(folder: &Path) -> Vec<String> {
    let entries = fs::read_dir(folder).unwrap();
    let mut names =
        Vec::from_iter(entries.map(|it| it.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

/// A canvas with a long history, made from a dataset.
fn import(home: &Home, file: &str, placements: usize) {
    let mut csv = "timestamp,user_id,pixel_color,coordinate\n".to_owned();
    for n in 0..placements {
        csv +=
            &format!("2022-04-01 12:00:00 UTC,u,#222222,\"{},{}\"\n", n % 500, 999 - n / 500 % 500);
    }
    fs::write(home.path("long.csv"), csv).unwrap();
    home.run(&format!("import long.csv --file {file} --size 1000x1000 --palette place2017")).ok();
}
