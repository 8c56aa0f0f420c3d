//! No confirmed pixel is lost, whatever is done to the canvas's files.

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

/// What a second program does, and the file in which the canvas then has to be.
const ACCIDENTS: &[(&str, &str)] = &[
    ("mv d/a d/b", "d/b"),
    ("ln d/a d/b; rm d/a", "d/b"),
    ("rm d/a", "d/a-rescued-1"),
    ("rm d/*", "d/a-rescued-1"),
    ("cp other d/a-rescued-1; rm d/a", "d/a-rescued-2"),
    ("cp d/a copy; rm d/a", "d/a-rescued-1"),
    ("cp other x; mv x d/a", "d/a-rescued-1"),
    ("cp other d/a", "d/a-rescued-1"),
    (": > d/a", "d/a-rescued-1"),
    (": > d/a-wal", "d/a-rescued-1"),
    ("cp d/a d/a-wal", "d/a-rescued-1"),
    ("rm d/a-wal", "d/a"),
    ("mv d/a-wal d/log", "d/a"),
    ("rm d/a-shm", "d/a"),
    ("rm d/a-lock", "d/a"),
    ("mv d gone; rm -r gone", "a-rescued-1"),
    #[cfg(target_os = "linux")]
    ("mv d/a b", "b"),
    #[cfg(target_os = "linux")]
    ("mv d e", "e/a"),
];

/// The server is held still during each accident, so that it finds the whole of it.
fn check_accidents(afterwards: impl Fn(&mut Session) -> usize + Sync) {
    let check = |accident: &str, expected: &str| {
        let home = Home::new();
        shell(&home, "mkdir d");
        paint_and_stop(&home, "other", 1);
        paint_and_stop(&home, "d/a", 5);
        let mut session = Session::start(&home, "d/a");
        session.paint(20).server.process.signal(Signal::STOP);
        shell(&home, accident);
        session.server.process.signal(Signal::CONT);
        let painted = 25 + afterwards(&mut session);
        let named = session.stop();
        assert_eq!(Path::new(&named), dunce::canonicalize(home.path(expected)).unwrap());
        assert_eq!(placements_in_itself(named), painted);
        if accident.contains("other") {
            let kept = if expected.ends_with('2') { "d/a-rescued-1" } else { "d/a" };
            assert!(fs::read(home.path(kept)).unwrap() == fs::read(home.path("other")).unwrap());
            assert_eq!(placements(&home, kept), 1);
        }
    };
    std::thread::scope(|scope| {
        for (accident, expected) in ACCIDENTS {
            let thread = std::thread::Builder::new().name((*accident).to_owned());
            thread.spawn_scoped(scope, || check(accident, expected)).unwrap();
        }
    });
}

#[test]
fn an_accident_is_noticed_by_the_next_commit() {
    check_accidents(|session| {
        session.paint(10).server.expect_log("the canvas is now saved in");
        10
    });
}

#[test]
fn an_accident_is_noticed_while_idle() {
    check_accidents(|session| {
        session.server.expect_log("the canvas is now saved in");
        0
    });
}

#[test]
fn an_accident_is_noticed_at_the_stop() {
    check_accidents(|_| 0);
}

#[test]
fn a_file_that_is_moved_about_under_load_loses_nothing_in_a_crash() {
    let home = Home::new();
    let mut session = Session::start(&home, "0");
    let (is_done, mut painted) = (AtomicBool::new(false), 0);
    std::thread::scope(|scope| {
        let log = session.server.log_path().to_owned();
        let (home, is_done) = (&home, &is_done);
        scope.spawn(move || {
            for name in 1..=20 {
                shell(home, &format!("mv {} {name}", name - 1));
                eventually(|| {
                    let log = fs::read_to_string(&log).unwrap();
                    log.contains(&format!("/{name}\n")).then_some(()).ok_or(log)
                });
            }
            is_done.store(true, Ordering::Relaxed);
        });
        while !is_done.load(Ordering::Relaxed) && painted < 100_000 {
            session.paint(1);
            painted += 1;
        }
    });
    drop(session);
    assert_eq!(placements(&home, "20"), painted);
}

#[test]
fn a_long_command_goes_on_in_the_file_that_takes_the_place_of_a_lost_one() {
    for accident in ["mv a b", "rm a"] {
        let home = Home::new();
        let mut session = Session::start(&home, "a");
        session.paint(1);
        let fill = format!("admin fill 0,0,500x500 blue --server {}", session.server.address);
        let mut fill = home.command(&fill);
        let mut fill = Process(fill.stdout(Stdio::null()).stderr(Stdio::null()).spawn().unwrap());
        eventually(|| {
            let bytes = home.path("a-wal").metadata().unwrap().len();
            (bytes > 500_000).then_some(()).ok_or("no rows yet".to_owned())
        });
        shell(&home, accident);
        assert_eq!(fill.exit_code(), Some(0));
        let copied = home.run(&format!("backup copy --json --file {}", session.stop())).json();
        assert_eq!(copied["placements"], 250_001);
    }
}

#[test]
fn a_second_server_cannot_have_the_file_under_its_new_name() {
    let home = Home::new();
    let mut session = Session::start(&home, "a");
    session.paint(3).server.process.signal(Signal::STOP);
    shell(&home, "mv a b");
    if cfg!(target_os = "linux") {
        home.run(&format!("{SERVE} b")).fails(1, "b is in use");
    }
    session.server.process.signal(Signal::CONT);
    session.paint(1);
    home.run(&format!("{SERVE} b")).fails(1, "b is in use");
    assert_eq!(placements(&home, "b"), 4);
    // Had the server lost SQLite's locks, that reader would have cleared its WAL away.
    let db = Connection::open(home.path("b")).unwrap();
    db.execute_batch("SELECT * FROM canvas").unwrap();
    drop(db);
    assert!(home.path("b-wal").exists());
}

#[test]
fn another_program_may_index_the_file_and_empty_its_wal() {
    let home = Home::new();
    let mut session = Session::start(&home, "a");
    for statement in
        ["CREATE INDEX IF NOT EXISTS mine ON placements (x)", "PRAGMA wal_checkpoint(TRUNCATE)"]
    {
        for _ in 0..2 {
            session.paint(2);
            Connection::open(home.path("a")).unwrap().execute_batch(statement).unwrap();
        }
    }
    session.paint(2);
    assert!(!session.server.log().contains("now saved"), "{}", session.server.log());
    drop(session);
    assert_eq!(placements(&home, "a"), 10);
}

#[test]
fn placing_is_refused_while_the_canvas_can_be_saved_nowhere() {
    let (home, data) = (Home::new(), Home::new());
    shell(&home, "mkdir d");
    let mut command = home.command(&format!("{SERVE} d/a --size 1000x1000 --cooldown 0"));
    command.env("TERMPLACE_HOME", data.path("data"));
    let mut session = Session::join(Server::start(command));
    session.paint(3).server.process.signal(Signal::STOP);
    shell(&data, "rm -r data; touch data");
    shell(&home, "rm -r d");
    session.server.process.signal(Signal::CONT);
    home.ask(&session.server, "put 0 0 blue").fails(1, "disk is full or failing");
    session.server.expect_log("the canvas cannot be saved");

    shell(&home, "mkdir d");
    session.server.expect_log("the canvas is now saved in");
    session.paint(1);
    assert_eq!(placements_in_itself(session.stop()), 4);
}

#[test]
fn a_backup_that_is_copied_over_its_own_live_canvas_is_left_as_it_is() {
    let home = Home::new();
    let mut session = Session::start(&home, "a");
    session.paint(5);
    home.run("backup backup --file a").ok();
    session.paint(5).server.process.signal(Signal::STOP);
    shell(&home, "cp backup a");
    session.server.process.signal(Signal::CONT);
    session.paint(5);
    assert_eq!(placements_in_itself(session.stop()), 15);
    shell(&home, "cmp backup a");
}

#[test]
fn a_served_backup_outlives_being_overwritten() {
    let home = Home::new();
    paint_and_stop(&home, "other", 5);
    home.run("backup a --file other").ok();
    let mut session = Session::start(&home, "a");
    session.paint(2).server.process.signal(Signal::STOP);
    shell(&home, "head -c 50000 /dev/zero > a");
    session.server.process.signal(Signal::CONT);
    session.paint(1);
    assert_eq!(placements_in_itself(session.stop()), 8);
}

#[test]
fn a_new_canvas_names_the_rescued_one_that_had_its_name() {
    let home = Home::new();
    let session = Session::start(&home, "a.termplace");
    shell(&home, "rm a.termplace");
    session.stop();
    home.serve("a.termplace").expect_log("an earlier one of that name is in a-rescued-1.termplace");
}

#[test]
fn the_picture_outlives_a_long_history_that_is_overwritten() {
    let home = Home::new();
    import(&home, "a", 60_000);
    paint_and_stop(&home, "other", 1);
    let mut session = Session::start(&home, "a");
    session.paint(3);
    home.ask(&session.server, "export before.png").ok();
    shell(&home, "cp other a");
    home.ask(&session.server, "put 0 0 blue").fails(1, "disk is full or failing");
    session.server.expect_log("history is lost; the picture is saved in");
    let Session { mut server, painter } = session;
    drop(painter);
    server.process.signal(Signal::TERM);
    assert_eq!(server.process.exit_code(), Some(1));
    assert!(server.log().lines().last().unwrap().contains("a-rescued-1"), "{}", server.log());
    home.run("export after.png --file a-rescued-1").ok();
    shell(&home, "cmp before.png after.png; cmp other a");
}

#[test]
fn a_crashed_canvas_that_is_renamed_finds_its_wal() {
    for reuse_of_name in ["", "serve", "backup", "import"] {
        let home = Home::new();
        paint_and_crash(&home, "a", 7);
        shell(&home, "mv a b");
        match reuse_of_name {
            "serve" => home.serve("a").expect_log("a.orphan-1-wal"),
            "backup" => {
                paint_and_stop(&home, "other", 1);
                assert!(home.run("backup a --file other").ok().stderr.contains("a.orphan-1-wal"));
                assert_eq!(placements(&home, "a"), 1);
            }
            "import" => import(&home, "a", 2),
            _ => {}
        }
        let server = home.serve("b");
        server.expect_log("found the newest pixels");
        assert_eq!(placements(&home, "b"), 7, "{reuse_of_name}");
    }
}

#[test]
fn a_wal_that_was_left_in_another_folder_can_be_brought_along_later() {
    let home = Home::new();
    paint_and_crash(&home, "a", 7);
    shell(&home, "mkdir d; mv a d/b");
    home.serve("a").expect_log("rename this to its new name plus -wal");
    let mut server = home.serve("d/b --cooldown 0");
    server.expect_log("without its -wal file");
    server.process.signal(Signal::TERM);
    server.process.exit_code();
    shell(&home, "mv a.orphan-1-wal d/b-wal");
    assert_eq!(placements(&home, "d/b"), 7);
}

#[test]
fn a_copy_does_not_take_the_wal_of_its_original() {
    let home = Home::new();
    paint_and_crash(&home, "a", 7);
    shell(&home, "cp a b");
    assert!(placements(&home, "b") < 7);
    assert_eq!(placements(&home, "a"), 7);
}

#[test]
fn a_crashed_canvas_has_its_wal_applied_wherever_its_folder_is_copied() {
    // The longest takes the WAL through a fresh start.
    for count in [1, 30, 600] {
        let home = Home::new();
        shell(&home, "mkdir d");
        paint_and_crash(&home, "d/a", count);
        shell(&home, "cp -r d e; mkdir f; cp d/a-wal f/b-wal; cp d/a f/b");
        for file in ["d/a", "e/a", "f/b"] {
            assert_eq!(placements(&home, file), count);
            paint_and_crash(&home, file, 1);
            assert_eq!(placements(&home, file), count + 1);
        }
    }
}

fn vacuum_into(home: &Home, file: &str, copy: &str) {
    let db = Connection::open(home.path(file)).unwrap();
    db.execute("VACUUM INTO ?", [home.path(copy).to_str()]).unwrap();
}

/// What the `.backup` of the sqlite3 shell does.
fn sqlite_backup(home: &Home, file: &str, copy: &str) {
    let db = Connection::open(home.path(file)).unwrap();
    db.backup(rusqlite::MAIN_DB, home.path(copy), None::<fn(_)>).unwrap();
}

/// Puts each backup over a copy of the crashed canvas `d/a`, and opens that in both ways.
fn check_restores(home: &Home, backups: &[(&str, usize)]) {
    for &(backup, expected) in backups {
        for (put_back, is_served) in [("cp x e/a", true), ("mv x e/a", false)] {
            shell(home, &format!("rm -rf e; cp -r d e; cp {backup} x; {put_back}"));
            let said = if is_served {
                let server = home.serve("e/a");
                server.expect_log("orphan");
                assert_eq!(home.ask(&server, "status --json").json()["placements"], expected);
                server.log()
            } else {
                home.run("export x.png --file e/a").ok().stderr
            };
            assert!(said.contains("a.orphan-1-wal"), "{backup}: {said}");
            assert_eq!(placements(home, "e/a"), expected, "{backup}");
            shell(home, "cmp d/a-wal e/a.orphan-1-wal");
        }
    }
}

#[test]
fn a_backup_put_over_a_crashed_canvas_is_exactly_the_backup() {
    for later in [2, 550] {
        let home = Home::new();
        shell(&home, "mkdir d");
        paint_and_stop(&home, "d/a", 3);
        shell(&home, "cp d/a stopped");
        let mut session = Session::start(&home, "d/a");
        session.paint(2);
        home.run("backup ours --file d/a").ok();
        vacuum_into(&home, "d/a", "vacuumed");
        sqlite_backup(&home, "d/a", "paged");
        session.paint(later);
        drop(session);
        check_restores(&home, &[("stopped", 3), ("ours", 5), ("vacuumed", 5), ("paged", 5)]);
    }
}

/// Appends placements as the first release does: to a file of format 1, with no stamps. Dropping
/// the connection leaves its WAL, as a crash does.
fn paint_unstamped(home: &Home, file: &str, count: usize) -> Connection {
    let db = Connection::open(home.path(file)).unwrap();
    db.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true).unwrap();
    for _ in 0..count {
        let insert = "INSERT INTO placements
            SELECT id + 1, at_ms, author, x, y, color, id, NULL FROM placements ORDER BY id DESC LIMIT 1";
        db.execute(insert, []).unwrap();
    }
    db
}

fn copy_first_format(home: &Home, file: &str) {
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/format-1.termplace");
    fs::write(home.path(file), fs::read(fixture).unwrap()).unwrap();
}

#[test]
fn a_wal_without_stamps_is_applied_to_its_own_file_and_not_to_a_backup() {
    for later in [2, 400] {
        let home = Home::new();
        shell(&home, "mkdir d");
        copy_first_format(&home, "d/a");
        let writer = paint_unstamped(&home, "d/a", 2);
        assert_eq!(home.run("backup ours --file d/a --json").json()["placements"], 5);
        sqlite_backup(&home, "d/a", "paged");
        drop((paint_unstamped(&home, "d/a", later), writer));
        check_restores(&home, &[("ours", 5), ("paged", 5)]);

        shell(&home, "cp -r d copied");
        for file in ["d/a", "copied/a"] {
            assert_eq!(placements(&home, file), 5 + later);
            drop(home.serve(file));
            assert_eq!(placements(&home, file), 5 + later);
        }
    }
}

#[test]
fn a_wal_that_may_or_may_not_belong_is_left_for_the_host_to_settle() {
    let home = Home::new();
    copy_first_format(&home, "a");
    sqlite_backup(&home, "a", "paged");
    paint_unstamped(&home, "a", 2);
    shell(&home, "touch -t 202001010000 a-wal; cp paged a");
    home.run(&format!("{SERVE} a")).fails(2, "cannot tell whether");
    home.run("history --file a").fails(2, "touch");
    shell(&home, "cmp paged a; touch a-wal");
    assert_eq!(placements(&home, "a"), 5);
}

#[test]
fn a_backup_of_a_busy_canvas_is_whole_and_private() {
    let home = Home::new();
    import(&home, "a", 100_000);
    let mut session = Session::start(&home, "a");
    session.paint(1);
    let (report, painted) = std::thread::scope(|scope| {
        let (backup, mut painted) =
            (scope.spawn(|| home.run("backup b --file a --json").json()), 1);
        while !backup.is_finished() {
            session.paint(1);
            painted += 1;
        }
        (backup.join().unwrap(), painted)
    });
    let copied = placements_in_itself(home.path("b"));
    assert_eq!(report, serde_json::json!({ "file": "b", "placements": copied }));
    assert!((100_001..=100_000 + painted).contains(&copied), "{copied}");
    assert_eq!(home.path("b").metadata().unwrap().mode() & 0o777, 0o600);
}

#[test]
fn a_backup_takes_a_crashed_canvas_with_its_wal_and_never_overwrites() {
    let home = Home::new();
    home.run("backup b").fails(2, "there is no canvas file");
    paint_and_crash(&home, "", 4);
    assert_eq!(home.run("backup b").ok().stdout, "wrote b (4 placements)\n");
    shell(&home, "echo mine > taken; ln -s nowhere link");
    for out in ["taken", "link", "canvas.termplace"] {
        home.run(&format!("backup {out}")).fails(2, "never overwrites");
    }
    home.run("backup b-wal").fails(2, "name another file");
    home.run("backup c --file taken").fails(2, "not a termplace canvas");
    home.run("backup c --server 127.0.0.1:1").fails(2, "not from a server");
    home.run("backup no/c").fails(1, "no/c");
    assert_eq!(fs::read_to_string(home.path("taken")).unwrap(), "mine\n");
    assert!(!names(&home.path("")).iter().any(|name| name.starts_with('.') || name == "c"));
}

#[test]
fn an_interrupted_backup_leaves_nothing() {
    let home = Home::new();
    copy_first_format(&home, "a");
    let many = "WITH RECURSIVE ids(id) AS (SELECT 4 UNION ALL SELECT id + 1 FROM ids LIMIT 2000000)
        INSERT INTO placements SELECT id, 0, 1, 0, 0, 5, 0, NULL FROM ids";
    Connection::open(home.path("a")).unwrap().execute(many, []).unwrap();
    shell(&home, "mkdir d");
    let mut command = home.command("backup d/b --file a");
    let mut backup = Process(command.stderr(Stdio::null()).spawn().unwrap());
    eventually(|| names(&home.path("d")).pop().ok_or("not started".to_owned()));
    backup.signal(Signal::INT);
    assert_eq!(backup.exit_code(), Some(1));
    assert_eq!(names(&home.path("d")), [""; 0]);
}

/// Root ignores modes, so it hands the folder to another user, with a binary that they can reach.
fn unprivileged(home: &Home, line: &str) -> Command {
    const NOBODY: u32 = 65_534;
    if !rustix::process::geteuid().is_root() {
        return home.command(line);
    }
    shell(home, &format!("[ -e bin ] || cp '{BINARY}' bin; chown -R {NOBODY} ."));
    let mut command = home.program(home.path("bin").to_str().unwrap(), line.split_whitespace());
    command.uid(NOBODY).gid(NOBODY);
    command
}

#[test]
fn reading_a_read_only_canvas_leaves_nothing_beside_it() {
    let home = Home::new();
    shell(&home, "mkdir d");
    paint_and_stop(&home, "d/stopped", 3);
    paint_and_crash(&home, "d/crashed", 3);
    shell(&home, "rm d/*-shm; chmod a-w d/*");
    let before = names(&home.path("d"));
    for file in ["stopped", "crashed"] {
        Ran::of(unprivileged(&home, &format!("export x.png --file d/{file}"))).ok();
        let backup = unprivileged(&home, &format!("backup {file} --file d/{file} --json"));
        assert_eq!(Ran::of(backup).json()["placements"], 3);
    }
    assert_eq!(names(&home.path("d")), before);
    for file in ["stopped", "crashed"] {
        shell(&home, &format!("chmod u+w d/{file}"));
        let serve = unprivileged(&home, &format!("{SERVE} d/{file} --cooldown 0"));
        let mut session = Session::join(Server::start(serve));
        session.paint(1);
        assert_eq!(placements_in_itself(session.stop()), 4);
    }
}

#[test]
fn a_server_mends_the_read_only_files_that_an_older_reader_left() {
    let home = Home::new();
    paint_and_stop(&home, "a", 3);
    for (name, bytes) in [("a-wal", 0), ("a-shm", 32_768)] {
        fs::write(home.path(name), vec![0; bytes]).unwrap();
        fs::set_permissions(home.path(name), fs::Permissions::from_mode(0o400)).unwrap();
    }
    let serve = unprivileged(&home, &format!("{SERVE} a --cooldown 0"));
    Session::join(Server::start(serve)).paint(1);
    assert_eq!(placements(&home, "a"), 4);
}

#[test]
fn hang_ups_stop_a_server_cleanly_though_nobody_reads_its_log() {
    let home = Home::new();
    let script = format!("exec '{BINARY}' {SERVE} a --size 1000x1000 --cooldown 0 2>&-");
    let mut session = Session::join(Server::start(home.program("sh", ["-c", &script])));
    session.paint(20);
    let process = &mut session.server.process;
    let status = eventually(|| {
        process.signal(Signal::HUP);
        process.0.try_wait().unwrap().ok_or("still running".to_owned())
    });
    assert_eq!(status.code(), Some(0));
    assert_eq!(placements_in_itself(home.path("a")), 20);
    assert!(!home.path("a-wal").exists());
}

#[test]
fn a_hang_up_stops_a_quiz_cleanly() {
    let home = Home::new();
    let mut quiz = Server::start(home.command("quiz host --json --bind 127.0.0.1 --port 0"));
    quiz.process.signal(Signal::HUP);
    assert_eq!(quiz.process.exit_code(), Some(0));
}

#[test]
fn a_server_under_nohup_outlives_a_hang_up() {
    let home = Home::new();
    let line = format!("{SERVE} a --size 1000x1000 --cooldown 0");
    let command = home.program("nohup", [BINARY].into_iter().chain(line.split(' ')));
    let mut session = Session::join(Server::start(command));
    session.server.process.signal(Signal::HUP);
    // An idle server takes a second to notice this, which is far longer than it takes to stop.
    shell(&home, "mv a b");
    session.server.expect_log("the canvas is now saved in");
    session.paint(1);
    assert_eq!(placements_in_itself(session.stop()), 1);
}

#[test]
fn closing_the_terminal_of_a_bare_command_leaves_everything_in_the_file() {
    for is_suspended in [false, true] {
        let home = Home::new();
        let (master, mut process) = terminal::spawn(&home, "--bind 127.0.0.1 --port 0", &[]);
        let (mut output, mut shown) = (master.try_clone_reader().unwrap(), String::new());
        let mut read_until = |wanted: &str| {
            while !shown.contains(wanted) {
                let mut buffer = [0; 4096];
                let count = output.read(&mut buffer).unwrap();
                assert!(count > 0, "{shown}");
                shown += &String::from_utf8_lossy(&buffer[..count]);
            }
        };
        read_until("ready");
        master.take_writer().unwrap().write_all(b"\r\r").unwrap();
        eventually(|| {
            (placements(&home, "canvas.termplace") == 1).then_some(()).ok_or("no pixel".to_owned())
        });
        if is_suspended {
            process.signal(Signal::TSTP);
            read_until("\x1b[?1049l");
        }
        drop((output, master));
        let wal = home.path("canvas.termplace-wal");
        eventually(|| {
            process.signal(Signal::HUP);
            process.signal(Signal::CONT);
            (!wal.exists()).then_some(()).ok_or("the WAL is still there".to_owned())
        });
        assert_eq!(process.exit_code(), 0);
        assert_eq!(placements_in_itself(home.path("canvas.termplace")), 1);
    }
}

#[test]
fn a_bare_command_shows_an_accident_and_names_the_new_file_last() {
    let home = Home::new();
    let mut host = Terminal::open(&home, "--bind 127.0.0.1 --port 0");
    host.expect(" ready ");
    shell(&home, "mv canvas.termplace b");
    host.expect("was moved");
    host.process.signal(Signal::TERM);
    assert_eq!(host.process.exit_code(), 0);
    host.expect(&format!(
        "The canvas is saved in {}",
        dunce::canonicalize(home.path("b")).unwrap().display()
    ));
}
