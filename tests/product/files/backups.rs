//! `termplace backup`

use super::*;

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
    home.run("backup c --server 127.0.0.1:1").fails(2, "name the file");
    home.run("backup no/c").fails(1, "no/c");
    assert_eq!(fs::read_to_string(home.path("taken")).unwrap(), "mine\n");
    assert!(!names(&home.path("")).iter().any(|name| name.starts_with('.') || name == "c"));
}

#[test]
fn an_interrupted_backup_leaves_nothing() {
    let home = Home::new();
    home.copy_fixture("format-1.termplace", "a");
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
