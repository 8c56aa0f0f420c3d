//! What a host is told about the canvas that a command has taken.

use crate::support::{Home, Ran, Server};

#[test]
fn serve_says_that_a_file_is_new_and_how_to_reopen_or_grow_an_old_one() {
    let home = Home::new();
    let server = home.serve("art");
    assert_eq!(server.banner["created"], true);
    for command in ["doors closed", "pause", "cooldown 4m 10s"] {
        home.ask(&server, &format!("admin {command}")).ok();
    }
    assert_eq!(home.ask(&server, "status --json").json()["cooldown_ms"], 250_000);
    drop(server);

    let server = home.serve("art");
    assert_eq!(server.banner["created"], false);
    let advice = |verb| format!("to reopen it: termplace admin {verb} --server {}", server.address);
    server.expect_log(&format!("paused, so nobody can place; {}", advice("resume")));
    server.expect_log(&format!("closed to newcomers; {}", advice("doors open")));
    drop(server);

    let serve = |size| home.run(&format!("serve art --bind 127.0.0.1 --port 0 --size {size}"));
    serve("100x60").fails(2, "termplace admin grow 100x60");
    assert!(!serve("100x10").stderr.contains("grow"));
}

#[test]
fn commands_that_read_a_file_take_that_of_the_server_that_export_would_ask() {
    let home = Home::new();
    home.ask(&home.serve("--size 3x3"), "put 1 1 red").ok();
    let run = |line: &str, server: &str| {
        let mut command = home.command(line);
        command.env("TERMPLACE_SERVER", server);
        Ran::of(command)
    };
    let (server, unsaved) = (home.serve("7a --size 5x5"), home.serve("--memory"));
    for line in [
        "history",
        "export a.png --at 0s",
        "export a.png --round 1",
        "timelapse a.gif",
        "backup copy",
    ] {
        assert!(run(line, &server.address).ok().stderr.contains("7a"), "{line}");
        std::fs::remove_file(home.path("copy")).ok();
        run(line, &unsaved.address).fails(2, "name the file");
    }
    assert_eq!(home.ask(&server, "export a.png --round 1 --json").json()["width"], 5);
    let address = server.address.clone();
    drop(server);
    let default = run("export a.png --round 1 --json", &address);
    assert!(default.stderr.contains("using the default canvas"));
    assert_eq!(default.json()["width"], 3);
    home.run(&format!("export a.png --round 1 --server {address}")).fails(2, "name the file");
}

#[cfg(all(unix, feature = "web"))]
#[test]
fn a_server_that_is_started_right_after_a_kill_has_its_page() {
    use crate::support::http;
    let home = Home::new();
    // Another test can take the port after the game's, and the page is then elsewhere.
    let has_usual_page = |it: &crate::support::Server| {
        it.banner["web_port"] == it.port().parse::<u32>().unwrap() + 1
    };
    let old = std::iter::repeat_with(|| home.serve("art")).find(has_usual_page).unwrap();
    let _lingering_guest = http::dial(&old);
    old.process.signal(rustix::process::Signal::TERM);
    let new = home.serve(&format!("art --port {}", old.port()));
    assert_eq!(new.banner["web_port"], old.banner["web_port"], "{}", new.log());
    assert_eq!(http::get(&new, "/status").status, 200);
}

#[test]
fn a_pause_holds_the_countdown_over_a_restart() {
    let home = Home::new();
    let server = home.serve("art");
    home.ask_all(&server, "admin finish-in 1h, admin pause");
    let left = |server: &Server| {
        home.ask(server, "status --json").json()["finish_in_ms"].as_u64().unwrap()
    };
    let held = left(&server);
    drop(server);
    let server = home.serve("art");
    assert_eq!(left(&server), held);
    home.ask_all(&server, "admin resume");
    assert!((held - 60_000..held).contains(&left(&server)));
}
