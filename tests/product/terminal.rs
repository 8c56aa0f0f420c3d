//! Playing, with real keys and mouse reports.

use std::io::Read;
use std::time::Duration;

use rustix::process::Signal;
use vt100::Color;

use crate::support::terminal::*;
use crate::support::{Home, Server};

/// Where pixel 22,15 of the default canvas is when a client opens.
const SPOT: (u16, u16) = (19, 6);

fn join(home: &Home, server: &Server) -> Terminal {
    let terminal = Terminal::open(home, &format!("join {}", server.address));
    terminal.expect_pixel((1, 2), WHITE);
    terminal
}

fn ready(home: &Home, server: &Server) -> Terminal {
    let terminal = join(home, server);
    terminal.expect(" ready ");
    terminal
}

#[test]
fn a_pixel_shows_for_everyone_and_locks_its_player_alone() {
    let home = Home::new();
    let server = home.serve("--memory --cooldown 50s");
    let [mut first, second, third] = [(); 3].map(|()| ready(&home, &server));
    third.expect("ana-3 · 3 online");

    first.send(&(click(SPOT) + RIGHT + "\r\r"));
    for other in [&second, &third] {
        other.expect_pixel(SPOT, ORANGE);
        other.expect(" ready ");
    }
    first.expect("locked 4");
    join(&home, &server).expect_pixel(SPOT, ORANGE);
    assert_eq!(home.ask(&server, "get 22 15 --json").json()["player"], "ana");

    first.send("q");
    assert_eq!(first.process.exit_code(), 0);
    let reopened = join(&home, &server);
    reopened.expect("ana · ");
    reopened.expect("locked");
}

#[test]
fn a_paste_never_places_and_a_flood_of_mouse_reports_stalls_nothing() {
    let home = Home::new();
    let server = home.serve("--memory");
    let mut terminal = ready(&home, &server);
    terminal.send("\x1b[200~\r\r\n\nq\x1b[201~\x1b[<35;0;0M");
    terminal.send(&("\x1b[<35;50;10M".repeat(2000) + &click(SPOT) + &click(SPOT) + "s"));
    terminal.expect_pixel(SPOT, RED);
    assert_eq!(home.ask(&server, "status --json").json()["placements"], 1);
}

#[test]
fn the_canvas_keeps_its_colours_in_256_and_under_no_color() {
    let home = Home::new();
    let server = home.serve("--memory");
    home.ask(&server, "put 22 15 red").ok();
    let terminal = Terminal::with(&home, &format!("join {}", server.address), &[("NO_COLOR", "1")]);
    terminal.expect_pixel(SPOT, Color::Idx(160));
    terminal.expect_pixel((1, 2), Color::Idx(231));
}

#[test]
fn the_terminal_is_restored_on_every_way_out() {
    let home = Home::new();
    let server = home.serve("--memory");
    let ways_out: [fn(&mut Terminal); 4] = [
        |terminal| terminal.send("q"),
        |terminal| terminal.send("\x03"),
        |terminal| terminal.process.signal(Signal::TERM),
        |terminal| terminal.process.signal(Signal::HUP),
    ];
    for leave in ways_out {
        let mut terminal = ready(&home, &server);
        leave(&mut terminal);
        terminal.expect_restored();
        assert_eq!(terminal.process.exit_code(), 0);
    }
}

#[test]
fn the_colour_depth_is_256_under_screen_and_can_be_forced_on_every_command_that_draws() {
    let home = Home::new();
    let server = home.serve("art");
    let join = format!("join {}", server.address);
    let under_screen = [("COLORTERM", "truecolor"), ("STY", "1.pts-0.host")];
    let forced = [("TERMPLACE_COLOR_DEPTH", "truecolor"), ("STY", "1.pts-0.host")];
    for line in [&join, &format!("{join} --watch"), "replay art", "--bind 127.0.0.1 --port 0"] {
        for (flag, variables, white) in [
            ("", under_screen, Color::Idx(231)),
            ("--color-depth truecolor", under_screen, WHITE),
            ("", forced, WHITE),
            ("--color-depth 256", forced, Color::Idx(231)),
        ] {
            let line = format!("{line} {flag}").replace("--port 0", "--port 0 --memory");
            Terminal::with(&home, &line, &variables).expect_pixel((25, 10), white);
        }
    }
}

#[test]
fn a_terminal_that_does_not_read_utf8_gets_the_same_screen_in_ascii() {
    let home = Home::new();
    let server = home.serve("--memory");
    home.ask(&server, "put 22 15 red --name ben").ok();
    let quirks = Quirks { lacks_utf8: true, ..Quirks::default() };
    let terminal = Terminal::with_quirks(&home, &format!("join {}", server.address), quirks);
    terminal.expect("ana . 1 online");
    terminal.expect_pixel(SPOT, RED);
    terminal.resize(100, 30);
    terminal.expect_that("larger ASCII screen", |screen| {
        let text = screen.contents();
        text.is_ascii() && text.lines().nth(29).is_some_and(|row| row.contains("? help"))
    });
}

#[test]
fn no_mouse_report_reaches_the_shell_over_a_slow_link() {
    let home = Home::new();
    let server = home.serve("--memory");
    let ways_out: [&dyn Fn(&mut Terminal); 4] = [
        &|terminal| terminal.send("q"),
        &|terminal| terminal.send("\x1a"),
        &|terminal| terminal.process.signal(Signal::TERM),
        &|_| _ = home.ask(&server, "admin kick ana").ok(),
    ];
    let line = format!("join {} --name ana", server.address);
    for leave in ways_out {
        for never_answers in [false, true] {
            let quirks = Quirks {
                lag: Duration::from_millis(200),
                never_answers,
                has_shell: true,
                ..Quirks::default()
            };
            let mut terminal = Terminal::with_quirks(&home, &line, quirks);
            terminal.expect(" ready ");
            terminal.keep_moving_mouse();
            terminal.expect("22,16 is white");
            leave(&mut terminal);
            terminal.expect_restored();
            terminal.send("typed later");
            terminal.expect("typed later");
            let shown = terminal.screen().contents();
            assert!(!shown.contains(['[', ';']), "{shown}");
        }
    }
}

#[test]
fn it_survives_ctrl_z_and_resizing() {
    let home = Home::new();
    let server = home.serve("--memory");
    let mut terminal = ready(&home, &server);
    terminal.send("\x1a");
    terminal.expect_restored();
    // The stop comes just after the restore, so one signal might be too early.
    terminal.expect_that("repaint", |screen| {
        terminal.process.signal(Signal::CONT);
        screen.alternate_screen()
    });
    terminal.expect(" ready ");
    terminal.resize(30, 5);
    terminal.expect("Make this window");
    terminal.resize(200, 50);
    terminal.expect(&"─".repeat(128));
}

#[test]
fn it_exits_when_its_terminal_is_closed() {
    let home = Home::new();
    let server = home.serve("--memory");
    let (master, mut process) = spawn(&home, &format!("join {}", server.address), &[]);
    master.try_clone_reader().unwrap().read_exact(&mut [0; 100]).unwrap();
    drop(master);
    assert_eq!(process.exit_code(), 0);
}

#[test]
fn clients_are_told_of_a_stop_and_come_back_to_a_new_canvas() {
    let home = Home::new();
    let mut server = home.serve("--memory");
    home.ask(&server, "put 22 15 red --name ben").ok();
    let terminal = ready(&home, &server);
    terminal.expect_pixel(SPOT, RED);
    server.process.signal(Signal::INT);
    terminal.expect("The host stopped the server.");
    assert_eq!(server.process.exit_code(), Some(0));

    let _next = home.serve(&format!("--memory --port {}", server.port()));
    terminal.expect_pixel(SPOT, WHITE);
    terminal.expect("ana · 1 online");
}

#[test]
fn a_bare_command_hosts_or_joins() {
    let home = Home::new();
    let mut host = Terminal::open(&home, "--bind 127.0.0.1 --port 0");
    host.expect(" ready ");
    let text = host.screen().contents();
    let port = text.split("termplace join 127.0.0.1:").nth(1).unwrap().split(' ').next().unwrap();
    let guest = Terminal::open(&home, &format!("--bind 127.0.0.1 --port {port}"));
    host.expect("ana · 2 online");
    host.send("q");
    host.expect("You are the host");
    host.send("y");
    assert_eq!(host.process.exit_code(), 0);
    guest.expect("The host stopped the server.");
}

#[test]
fn a_client_comes_back_by_itself_after_a_crash_with_its_lock() {
    let home = Home::new();
    let server = home.serve("art --cooldown 1h");
    let mut terminal = ready(&home, &server);
    terminal.send(&(click(SPOT) + "\r\rs"));
    terminal.expect("locked");
    let port = server.port().to_owned();
    drop(server);
    terminal.expect("Connection lost");
    let server = home.serve(&format!("art --cooldown 1h --port {port}"));
    home.ask(&server, "put 23 15 orange --name ben").ok();
    terminal.expect_pixel((SPOT.0 + 2, SPOT.1), ORANGE);
    terminal.expect_pixel(SPOT, RED);
    terminal.expect("locked 59m");
}

#[test]
fn replay_plays_seeks_and_steps_while_the_server_runs() {
    let home = Home::new();
    let server = home.serve("art --size 2x1 --cooldown 0");
    home.ask(&server, "put 0 0 red").ok();
    home.ask(&server, "put 0 0 orange --name ben").ok();
    let mut terminal = Terminal::open(&home, "replay art");
    terminal.expect("the end");
    terminal.expect("ben at 0,0");
    terminal.expect_pixel((20, 10), ORANGE);
    terminal.send(",");
    terminal.expect_pixel((20, 10), RED);
    terminal.expect("paused");
    terminal.send("\x1b[H");
    terminal.expect_pixel((20, 10), WHITE);
    terminal.send("q");
    terminal.expect_restored();
}

#[test]
fn replay_from_a_server_is_clean_for_all_but_the_host_and_outlasts_a_lost_file() {
    let (home, guest) = (Home::new(), Home::new());
    let server = home.serve("art --size 2x1 --cooldown 0");
    home.ask_all(&server, "put 0 0 red, put 0 0 orange --name mal, admin ban mal --rollback");
    let line = format!("replay --server {}", server.address);
    let [hosts, mut guests] = [&home, &guest].map(|home| Terminal::open(home, &line));
    hosts.expect("3 of 3 placements");
    guests.expect("1 of 1 placement");
    std::fs::remove_file(home.path("art")).unwrap();
    home.ask(&server, "put 1 0 red").ok();
    guests.expect("1 of 2 placements");
    guests.send("\x1b[H");
    guests.expect_pixel((20, 10), WHITE);
    guest.ask(&server, "replay --round 2").fails(2, "there is no round 2");
}

#[test]
fn two_players_complete_a_template_without_sharing_a_pixel_while_a_projector_follows() {
    let home = Home::new();
    let server = home.serve("--memory --cooldown 0");
    image::RgbImage::from_pixel(3, 2, image::Rgb([229, 0, 0])).save(home.path("logo.png")).unwrap();
    let mut wall = Terminal::open(&home, &format!("join {} --watch", server.address));
    let line = format!("join {} --template logo.png --at 10,10", server.address);
    let mut players = [(); 2].map(|()| Terminal::open(&home, &line));
    for done in [0, 2, 4] {
        for (this, other) in [(0, 1), (1, 0)] {
            players[this].expect(&format!("template {done}/6"));
            players[this]
                .expect_that("free pixel", |screen| this == 1 || !screen.contents().contains("()"));
            players[this].send("n");
            players[other].expect("()");
        }
        players.iter_mut().for_each(|player| player.send("\r\r"));
    }
    players[0].expect("template 6/6");
    wall.expect("6 pixels · 2 online");
    wall.expect(&format!("termplace join {}", server.address));
    if let Some(page) = server.banner["web"].as_str() {
        wall.expect(page);
        wall.expect("██ █▄▄▄█ █");
    }
    wall.send("c");
    wall.expect_pixel((18, 7), RED);
}
