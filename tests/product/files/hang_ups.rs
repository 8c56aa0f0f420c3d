//! A host's terminal that closes.

use super::*;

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
