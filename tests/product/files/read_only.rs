//! Canvases that may be read, but not written.

use super::*;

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
