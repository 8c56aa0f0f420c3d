//! A served file that is moved, deleted or overwritten.

use super::*;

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
fn a_long_history_that_is_overwritten_loses_nothing() {
    let home = Home::new();
    import(&home, "a", 60_000);
    home.run("backup old --file a").ok();
    let mut session = Session::start(&home, "a");
    // This takes the WAL through a fresh start.
    session.paint(400);
    home.ask_all(&session.server, "admin team add north, admin team shuffle, admin new-round");
    let results =
        |source: &str| home.run(&format!("standings --round 1 --teams {source}")).ok().stdout;
    let (before, stored) =
        (results(&format!("--server {}", session.server.address)), placements(&home, "a"));
    shell(&home, "cp old a");
    session.paint(3);
    let named = session.stop();
    assert_eq!(
        (placements_in_itself(&named), results(&format!("--file {named}"))),
        (stored + 3, before)
    );
    shell(&home, "cmp old a");
}

#[test]
fn a_file_that_is_overwritten_under_load_loses_no_confirmed_pixel_and_refuses_none() {
    let home = Home::new();
    import(&home, "old", 20_000);
    shell(&home, "cp old a");
    let (mut session, mut painted) = (Session::start(&home, "a"), 20_000);
    for name in ["a", "a-rescued-1", "a-rescued-2", "a-rescued-3"] {
        session.paint(1);
        let mut copying = Process(home.program("cp", ["old", name]).spawn().unwrap());
        painted += 2;
        while copying.0.try_wait().unwrap().is_none() {
            session.paint(1);
            painted += 1;
        }
        session.paint(1);
    }
    drop(session);
    assert_eq!(placements(&home, "a-rescued-4"), painted);
}

#[test]
fn after_a_rescue_the_same_command_does_not_serve_the_stale_file() {
    let home = Home::new();
    paint_and_stop(&home, "a", 1);
    shell(&home, "cp a old");
    let mut session = Session::start(&home, "a");
    session.paint(2);
    shell(&home, "cp old a");
    session.paint(1);
    drop(session);
    home.run(&format!("{SERVE} a")).fails(2, "termplace serve ");
    assert!(home.run("history --file a").ok().stderr.contains("a-rescued-1"));
    shell(&home, "mv a-rescued-1 a");
    assert_eq!(home.ask(&home.serve("a"), "status --json").json()["placements"], 4);
    assert!(!home.path("a-rescued").exists());
}

#[test]
fn another_program_may_index_the_file_before_anyone_joins_and_the_index_is_rescued_too() {
    let home = Home::new();
    let mut server = home.serve("a --size 1000x1000 --cooldown 0");
    Connection::open(home.path("a"))
        .unwrap()
        .execute_batch("CREATE INDEX mine ON placements (x)")
        .unwrap();
    let mut session = Session::join(server);
    session.paint(2);
    assert!(!session.server.log().contains("now saved"), "{}", session.server.log());
    shell(&home, ": > a");
    session.paint(1);
    let named = session.stop();
    let check =
        "SELECT (SELECT * FROM pragma_integrity_check), count(*) FROM placements INDEXED BY mine";
    let found = Connection::open(&named).unwrap().query_row(check, [], |row| row.try_into());
    assert_eq!(found, Ok(("ok".to_owned(), 3)));
    server = home.serve(&named);
    assert_eq!(home.ask(&server, "status --json").json()["placements"], 3);
}
