//! Taking back the host's commands, and commands that take long.

use std::process::Stdio;

use serde_json::{Value, json};

use crate::support::{Home, Process, Server, eventually};

/// The colours' first letters and the authors of the first pixels in the top row.
fn row(home: &Home, server: &Server, length: u32) -> String {
    let pixel = |x| {
        let found = home.ask(server, &format!("get {x} 0")).ok().stdout;
        let words = Vec::from_iter(found.split(' '));
        format!("{}:{}", words[2], words.get(6).unwrap_or(&""))
    };
    Vec::from_iter((0..length).map(pixel)).join(" ")
}

#[test]
fn the_printed_line_takes_back_one_command_with_its_ban_and_keeps_what_came_since() {
    let home = Home::new();
    let server = home.serve("art --cooldown 0");
    home.ask_all(&server, "put 0 0 red, put 0 0 blue --name ben, put 1 0 blue --name ben");
    let banned = home.ask(&server, "admin ban ben --rollback").ok();
    let line = format!("termplace admin undo 1 --server {}", server.address);
    assert_eq!(banned.stderr, format!("To take that back: {line}\n"));
    home.ask_all(&server, "put 1 0 green, put 2 0 green, admin say hello");

    let undone = home.run(line.trim_start_matches("termplace ")).ok();
    assert_eq!(
        (&*undone.stdout, &*undone.stderr),
        (
            "took back command 1, \"banned ben: restored 2 pixels\": restored 1 pixel; ben is no longer banned (command 3)\n",
            ""
        )
    );
    assert_eq!(row(&home, &server, 3), "blue:ben green:ana green:ana");
    home.ask(&server, "put 3 0 blue --name ben").ok();
    // Ben's buried pixel counts again too.
    home.ask(&server, "admin rollback ana").ok();
    assert_eq!(row(&home, &server, 3), "blue:ben blue:ben white:");
}

#[test]
fn undo_goes_back_one_command_at_a_time_across_restarts_and_past_a_double_tap() {
    let home = Home::new();
    let server = home.serve("art --cooldown 0");
    home.ask_all(
        &server,
        "put 0 0 red, put 1 0 red, put 2 0 red, admin ban ana, admin rollback ana --area 1,0,1x1, \
         admin fill 2,0,1x1 black, admin fill 2,0,1x1 black, admin ban ana --rollback",
    );
    drop(server);
    for expected in
        ["white: white: black:(host)", "red:ana white: black:(host)", "red:ana white: red:ana"]
    {
        let server = home.serve("art");
        assert_eq!(row(&home, &server, 3), expected);
        home.ask(&server, "admin undo").ok();
    }
    let server = home.serve("art");
    assert_eq!(row(&home, &server, 3), "red:ana red:ana red:ana");
    home.ask(&server, "put 9 9 red").fails(3, "banned");
    home.ask_all(&server, "admin undo, put 9 9 red");
    home.ask(&server, "admin undo").fails(3, "no command left");
    home.ask(&server, "admin rollback ana --area 60,0,9x9").fails(3, "runs off");
}

/// tests/fixtures/README.md tells the file's story.
#[test]
fn commands_that_were_stored_in_format_1_can_be_taken_back() {
    let home = Home::new();
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/commands-1.termplace");
    std::fs::copy(fixture, home.path("art")).unwrap();
    let server = home.serve("art");
    let state = || {
        let players = home.ask(&server, "admin players --json").ok().stdout;
        let players = players.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
        let banned = players.filter(|it| it["banned"] == true).map(|it| it["name"].clone());
        json!([row(&home, &server, 3), Vec::from_iter(banned)])
    };
    for expected in [
        json!(["red:ana white: black:(host)", ["ben", "cy"]]),
        json!(["red:ana green:cy black:(host)", ["ben", "cy"]]),
        json!(["red:ana green:cy black:(host)", ["ben"]]),
        json!(["blue:ben green:cy black:(host)", []]),
    ] {
        assert_eq!(state(), expected);
        home.ask(&server, "admin undo").ok();
    }
    assert_eq!(state(), json!(["blue:ben green:cy white:", []]));
    home.ask(&server, "admin undo").fails(3, "left to take back");
}

/// Starts a fill that takes many seconds, and returns once it has reported progress.
fn start_long_fill(home: &Home, server: &Server) -> Process {
    let mut command =
        home.command(&format!("admin fill 0,0,4096x4096 red --server {}", server.address));
    command.stdout(Stdio::null()).stderr(std::fs::File::create(home.path("stderr")).unwrap());
    let fill = Process(command.spawn().unwrap());
    eventually(|| {
        Some(stderr(home)).filter(|it| it.contains("filling an area: ")).ok_or(stderr(home))
    });
    fill
}

fn stderr(home: &Home) -> String {
    std::fs::read_to_string(home.path("stderr")).unwrap()
}

#[cfg(unix)]
#[test]
fn ctrl_c_on_either_side_cancels_a_long_command() {
    use std::io::{BufRead, BufReader};

    use rustix::process::Signal;
    let home = Home::new();
    let mut server = home.serve("art --size 4096x4096 --cooldown 0");
    home.ask(&server, "put 0 0 blue").ok();

    let mut fill = start_long_fill(&home, &server);
    assert_eq!(row(&home, &server, 2), "blue:ana white:");
    let mut put = home.command(&format!("put 1 0 blue --server {}", server.address));
    let mut put = Process(put.stdout(Stdio::null()).stderr(Stdio::piped()).spawn().unwrap());
    let told = BufReader::new(put.0.stderr.as_mut().unwrap()).lines().next().unwrap().unwrap();
    assert!(told.starts_with("termplace: the host is filling an area ("), "{told}");
    fill.signal(Signal::INT);
    assert_eq!(fill.exit_code(), Some(1));
    assert!(stderr(&home).ends_with("termplace: cancelled; nothing was changed\n"));
    assert_eq!(put.exit_code(), Some(0));

    let mut fill = start_long_fill(&home, &server);
    server.process.signal(Signal::INT);
    assert_eq!((server.process.exit_code(), fill.exit_code()), (Some(0), Some(1)));
    assert!(stderr(&home).ends_with("the server is stopping; nothing was changed\n"));
    assert_eq!(home.run("history --file art").ok().stdout.lines().count(), 3);
}

#[test]
fn a_long_command_shows_in_no_reader_and_is_gone_after_a_crash() {
    let home = Home::new();
    let server = home.serve("art --size 4096x4096 --cooldown 0");
    home.ask(&server, "put 0 0 blue").ok();
    let mut fill = start_long_fill(&home, &server);
    let placements = || home.run("history --file art").ok().stdout.lines().count() - 1;
    assert_eq!(placements(), 1);
    drop(server);
    assert_eq!((fill.exit_code(), placements()), (Some(1), 1));

    let server = home.serve("art");
    home.ask(&server, "put 1 0 green").ok();
    assert_eq!(row(&home, &server, 3), "blue:ana green:ana white:");
    assert_eq!((placements(), &*home.run("history --orders --file art").ok().stdout), (2, ""));
}

#[test]
fn a_bad_colour_depth_is_named_by_the_commands_that_draw_and_by_no_other() {
    let home = Home::new();
    home.run("join 127.0.0.1 --color-depth 16").fails(2, "256, truecolor");
    home.run("--color-depth 256 replay").fails(2, "goes after the command");
    let with_bad_variable = |line| {
        let mut command = home.command(line);
        command.env("TERMPLACE_COLOR_DEPTH", "16");
        crate::support::Ran::of(command)
    };
    with_bad_variable("").fails(2, "bad TERMPLACE_COLOR_DEPTH '16': use 256 or truecolor");
    with_bad_variable("completions bash").ok();
}
