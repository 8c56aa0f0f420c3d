//! Which file a crash's `-wal` is applied to.

use super::*;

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
                assert_eq!(
                    Home::new().ask(&server, "status --json").json()["placements"],
                    expected
                );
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

#[test]
fn a_wal_without_stamps_is_applied_to_its_own_file_and_not_to_a_backup() {
    for later in [2, 400] {
        let home = Home::new();
        shell(&home, "mkdir d");
        home.copy_fixture("format-1.termplace", "d/a");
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
    home.copy_fixture("format-1.termplace", "a");
    sqlite_backup(&home, "a", "paged");
    paint_unstamped(&home, "a", 2);
    shell(&home, "touch -t 202001010000 a-wal; cp paged a");
    home.run(&format!("{SERVE} a")).fails(2, "cannot tell whether");
    home.run("history --file a").fails(2, "touch");
    shell(&home, "cmp paged a; touch a-wal");
    assert_eq!(placements(&home, "a"), 5);
}
