//! The scripting commands: their output, their exit codes and their complaints.

use std::io::{BufRead, BufReader};
use std::process::Stdio;

use serde_json::json;

use crate::support::{Home, Process, Ran, Server, eventually, read_image};

#[test]
fn put_get_and_status_agree() {
    let home = Home::new();
    let server = home.serve("--memory --size 30x20 --palette classic --cooldown 1m");
    let get = || home.ask(&server, "get 29 19 --json").json();
    assert_eq!(get(), json!({ "x": 29, "y": 19, "color": "#FFFFFF", "player": null }));
    assert_eq!(home.ask(&server, "put 29 19 white --json").json()["changed"], false);
    home.ask(&server, "put 30 0 red").fails(3, "30,0 is off the 30x20 canvas");
    assert_eq!(home.ask(&server, "put 29 19 RED").ok().stdout, "placed red at 29,19\n");
    assert_eq!(get(), json!({ "x": 29, "y": 19, "color": "#FF0000", "player": "ana" }));
    home.ask(&server, "put 0 0 #0000ff").fails(3, "locked for another");

    let status = home.ask(&server, "status --json").json();
    let figures =
        ["width", "height", "cooldown_ms", "online", "placements"].map(|key| &status[key]);
    assert_eq!(figures, [30, 20, 60_000, 0, 1]);
    assert_eq!(status["palette"][2], "#FF0000");
    server.expect_log("ana joined from 127.0.0.1 (1 online)");
    server.expect_log("ana left (0 online)");
}

#[test]
fn waiting_puts_each_get_a_turn() {
    let home = Home::new();
    let server = home.serve("--memory --cooldown 200ms");
    std::thread::scope(|scope| {
        for x in 0..4 {
            let (home, server) = (&home, &server);
            scope.spawn(move || home.ask(server, &format!("put {x} 0 5 --wait")).ok());
        }
    });
    assert_eq!(home.ask(&server, "status --json").json()["placements"], 4);
}

#[test]
fn namesakes_on_two_machines_are_two_players_and_names_carry_no_escapes() {
    let (here, there) = (Home::new(), Home::new());
    let server = here.serve("--memory");
    assert_eq!(here.ask(&server, "put 0 0 red --json").json()["player"], "ana");
    assert_eq!(there.ask(&server, "put 1 0 red --json").json()["player"], "ana-2");
    there.ask(&server, "put 2 0 red").fails(3, "locked");

    let _vandal =
        crate::support::raw::Raw::player(&server.address, "\x1b[2Jeve\r\n\u{9b}", 1).unwrap();
    server.expect_log(" [2Jeve joined");
    assert!(!server.log().contains(['\x1b', '\r', '\u{9b}']));
}

fn watch(home: &Home, server: &Server) -> (Process, impl Iterator<Item = String> + use<>) {
    let mut command = home.command(&format!("watch --json --server {}", server.address));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let lines = BufReader::new(child.stdout.take().unwrap()).lines().map(Result::unwrap);
    eventually(|| {
        let status = home.ask(server, "status --json").json();
        (status["watchers"] == 1).then_some(()).ok_or(status.to_string())
    });
    (Process(child), lines)
}

#[test]
fn watch_follows_deltas_and_ends_quietly_with_its_reader() {
    let home = Home::new();
    let server = home.serve("--memory --cooldown 0");
    home.ask(&server, "put 9 9 blue").ok();
    let (mut watcher, mut lines) = watch(&home, &server);
    home.ask(&server, "put 1 2 red").ok();
    assert_eq!(lines.next().unwrap(), r##"{"x":1,"y":2,"color":"#E50000"}"##);
    drop(lines);
    // A sibling test's fork may hold the pipe open for a moment, so one pixel may not be enough.
    let mut colors = (1..16).cycle();
    eventually(|| {
        home.ask(&server, &format!("put 0 0 {}", colors.next().unwrap())).ok();
        watcher.0.try_wait().unwrap().ok_or("still running".to_owned())
    });
    assert_eq!(watcher.exit_code(), Some(0));
    assert_eq!(std::io::read_to_string(watcher.0.stderr.take().unwrap()).unwrap(), "");
}

#[cfg(unix)]
#[test]
fn sigterm_stops_the_server_cleanly_and_clients_are_told() {
    let home = Home::new();
    let mut server = home.serve("--memory");
    let (mut watcher, _lines) = watch(&home, &server);
    server.process.signal(rustix::process::Signal::TERM);
    assert_eq!((server.process.exit_code(), watcher.exit_code()), (Some(0), Some(1)));
    let complaint = std::io::read_to_string(watcher.0.stderr.take().unwrap()).unwrap();
    assert_eq!(complaint, "termplace: the host stopped the server\n");
}

#[test]
fn export_draws_the_canvas_at_any_scale_and_creates_no_player() {
    let home = Home::new();
    let server = home.serve("--memory --size 3x2");
    home.ask(&server, "export blank.png").ok();
    assert_eq!(read_image(&home.path("blank.png")).dimensions(), (3, 2));
    Home::new().ask(&server, "get 0 0").ok();
    assert_eq!(Home::new().ask(&server, "put 2 1 red --json").json()["player"], "ana");

    home.ask(&server, "export large.png --scale 4").ok();
    let image = read_image(&home.path("large.png"));
    assert_eq!(image.dimensions(), (12, 8));
    for (x, y, pixel) in image.enumerate_pixels() {
        assert_eq!(pixel.0, if x >= 8 && y >= 4 { [0xE5, 0, 0] } else { [255; 3] });
    }
    home.ask(&server, "export huge.png --scale 60000").fails(2, "--scale 10922 or less");
    home.ask(&server, "export notes.csv").fails(2, "must end in .png");
    home.ask(&server, "export no/such/folder.png").fails(1, "cannot write");
}

#[test]
fn mistakes_get_one_clear_line() {
    let home = Home::new();
    let server = home.serve("--memory");
    for (line, complaint) in [
        ("put 1 1 rde", "no colour 'rde'; use white, light grey,"),
        ("put -1 1 red", "a coordinate is a whole number"),
        ("put 1 1", "<COLOR>"),
        ("put 1 1 red --wiat", "'--wait'"),
        ("put 1 1 red --name abcdefghijklmnopqrstuvwxy", "24 columns"),
        ("statsu", "'status'"),
        ("join", "needs a terminal"),
        ("", "needs a terminal"),
        ("serve --bind 127.0.0.1 --size 5000x1", "4096x4096"),
        ("serve --bind 127.0.0.1 --cooldown soon", "like 500ms"),
        ("serve --bind 127.0.0.1 --palette rainbow", "place2017, place2022, classic"),
        ("serve --bind 127.0.0.1:80", "--port"),
    ] {
        home.ask(&server, line).fails(2, complaint);
    }
    home.run("status --server a:b").fails(2, "a port is a number");
    home.ask(&server, "get 70000 0").fails(3, "off the 64x40 canvas");
    home.run(&format!("serve --bind 127.0.0.1 --port {}", server.port()))
        .fails(1, "another --port");
    assert!(!server.log().contains("joined"));
}

#[test]
fn the_server_comes_from_the_environment_and_its_absence_is_a_failure() {
    let home = Home::new();
    let server = home.serve("--memory");
    let mut command = home.command("status");
    command.env("TERMPLACE_SERVER", format!("localhost:{}", server.port()));
    assert!(Ran::of(command).ok().stdout.contains("64x40"));

    // Bound but not listening, so that no other test can take the port.
    let unused = socket2::Socket::new(socket2::Domain::IPV4, socket2::Type::STREAM, None).unwrap();
    unused.bind(&"127.0.0.1:0".parse::<std::net::SocketAddr>().unwrap().into()).unwrap();
    let address = unused.local_addr().unwrap().as_socket().unwrap();
    home.run(&format!("status --server {address}")).fails(1, "cannot reach");
}

#[test]
fn draw_paints_an_image_at_the_cooldowns_pace_and_leaves_transparent_pixels() {
    let home = Home::new();
    let server = home.serve("--memory --size 4x3 --cooldown 20ms");
    home.ask(&server, "put 1 1 blue --name ben").ok();
    let pixel = |x, y| image::Rgba(if x + y == 0 { [0; 4] } else { [250, 9, 9, 255] });
    image::RgbaImage::from_fn(3, 2, pixel).save(home.path("logo.png")).unwrap();
    home.ask(&server, "draw logo.png --at 2,1")
        .fails(2, "a 3x2 image at 2,1 overhangs the 4x3 canvas");
    assert_eq!(
        home.ask(&server, "draw logo.png --at 1,1 --json").json(),
        json!({ "pixels": 5, "placed": 5 })
    );
    assert_eq!(home.ask(&server, "draw logo.png --at 1,1 --json").json()["placed"], 0);
    home.ask(&server, "export out.png").ok();
    let greens = Vec::from_iter(read_image(&home.path("out.png")).pixels().map(|pixel| pixel.0[1]));
    assert_eq!(greens, [255, 255, 255, 255, 255, 0x83, 0, 0, 255, 0, 0, 0]);
}

#[test]
fn a_palette_file_is_read_by_its_content() {
    let home = Home::new();
    std::fs::write(home.path("colours.txt"), "JASC-PAL\r\n0100\r\n2\r\n0 0 90\r\n250 250 240\r\n")
        .unwrap();
    let status = home.ask(&home.serve("art --palette colours.txt"), "status --json").json();
    assert_eq!(status["palette"], json!(["#00005A", "#FAFAF0"]));
    std::fs::write(home.path("colours.txt"), "000000\nfffff\n").unwrap();
    home.run("serve --bind 127.0.0.1 --port 0 --palette colours.txt")
        .fails(2, "colours.txt: line 2");
}
