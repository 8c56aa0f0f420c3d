//! How termplace explains itself: `TERMPLACE_LOG`, the server's log, and a server that is too old.

use std::fs;

use crate::support::raw::Raw;
use crate::support::{Home, Ran, Server};

fn run_with_log(home: &Home, filter: &str, line: &str) -> Ran {
    let mut command = home.command(line);
    command.env("TERMPLACE_LOG", filter);
    Ran::of(command)
}

/// The bytes on the first line of a key's or a token's file.
fn read_secret(path: &std::path::Path) -> Vec<u8> {
    hex::decode(fs::read_to_string(path).unwrap().lines().next().unwrap()).unwrap()
}

#[test]
fn diagnostics_are_off_until_asked_for_and_leave_stdout_alone() {
    let home = Home::new();
    let server = home.serve("--memory");
    let status = format!("status --json --server {}", server.address);
    for filter in ["", "off", "termplace::gateway=trace"] {
        assert_eq!(run_with_log(&home, filter, &status).ok().stderr, "", "{filter}");
    }
    let ran = run_with_log(&home, "debug", &status);
    assert!(ran.stderr.contains(&format!("connecting address={}", server.address)), "{ran:?}");
    assert!(!ran.stderr.contains("TRACE"), "{ran:?}");
    assert_eq!(ran.json()["placements"], 0);
    run_with_log(&home, "loud", &status).fails(2, "bad TERMPLACE_LOG 'loud': write a level");
}

#[test]
fn the_fullest_diagnostics_hold_no_secret_and_no_escape() {
    let home = Home::new();
    let mut serve = home.command("serve --json --bind 127.0.0.1 --port 0 --memory");
    serve.env("TERMPLACE_LOG", "trace");
    let server = Server::start(serve);
    let mut logs = String::new();
    for line in ["put 1 1 red", "admin say hello"] {
        let line = format!("{line} --server {}", server.address);
        logs += &run_with_log(&home, "trace", &line).ok().stderr;
    }
    let _player = Raw::player(&server.address, "\x1b[2Jben", 1).unwrap();
    server.expect_log("ben joined");
    logs += &server.log();
    assert!(logs.contains("joined name=ana") && !logs.contains('\x1b'), "{logs}");

    let files_in = |folder| fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    let mut identities = files_in(home.path("identities")).flat_map(files_in);
    let token = identities.find(|path| path.extension().is_some_and(|it| it == "token")).unwrap();
    for secret in [read_secret(&token), read_secret(&home.path("host.key"))] {
        assert!(!logs.contains(&hex::encode(&secret)) && !logs.contains(&format!("{secret:?}")));
    }
}

#[cfg(unix)]
#[test]
fn under_a_full_screen_interface_diagnostics_go_to_a_file() {
    use crate::support::terminal::Terminal;

    let home = Home::new();
    let server = home.serve("--memory");
    let join = format!("join {}", server.address);
    let mut terminal = Terminal::with(&home, &join, &[("TERMPLACE_LOG", "trace")]);
    terminal.expect(" ready ");
    assert!(!terminal.screen().contents().contains("termplace::"));
    terminal.send("q");
    assert_eq!(terminal.process.exit_code(), 0);
    terminal.expect("The diagnostics are in ");
    assert!(fs::read_to_string(home.path("diagnostics.log")).unwrap().contains("joined name=ana"));
}

#[cfg(target_os = "linux")]
#[test]
fn a_bare_command_keeps_its_servers_log_and_repeats_why_the_disk_failed() {
    use rustix::process::{Pid, Resource, Rlimit, getrlimit, prlimit};

    use crate::support::terminal::Terminal;

    let home = Home::new();
    let flags = "--bind 127.0.0.1 --port 0";
    let mut terminal = Terminal::with(&home, flags, &[("TERMPLACE_LOG", "info")]);
    terminal.expect(" ready ");
    // Each line of the diagnostics file starts with the process's id in brackets.
    let pid = crate::support::eventually(|| {
        let lines = fs::read_to_string(home.path("diagnostics.log")).unwrap();
        lines.split(['[', ']']).nth(1).and_then(|pid| pid.parse().ok()).ok_or(lines)
    });
    let limit_files_to = |current| {
        let maximum = getrlimit(Resource::Fsize).maximum;
        prlimit(Pid::from_raw(pid), Resource::Fsize, Rlimit { current, maximum }).unwrap();
    };
    limit_files_to(Some(home.path("canvas.termplace-wal").metadata().unwrap().len()));
    terminal.send("\r\r");
    let log = crate::support::eventually(|| {
        let log = fs::read_to_string(home.path("server.log")).unwrap();
        if log.contains("refused meanwhile") { Ok(log) } else { Err(log) }
    });
    assert!(log.contains(" UTC ana joined from "), "{log}");
    limit_files_to(getrlimit(Resource::Fsize).maximum);

    terminal.send("q");
    assert_eq!(terminal.process.exit_code(), 0);
    terminal.expect("The server's log is in ");
    terminal.expect("placing is refused meanwhile");
}
