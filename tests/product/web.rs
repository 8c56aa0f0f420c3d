//! The web gateway's routes and guards. tests/guests has the page itself, in a browser.

use std::io::Write;
use std::net::TcpListener;

use serde_json::Value;
use tungstenite::Message;

use crate::support::http::{self, dial, get};
use crate::support::page::Page;
use crate::support::{Home, Server, eventually, raw};

const DOWNLOAD: u8 = 20;
const PIECE: u8 = 21;
const USE_PIECES: &[u8] = &[1, 12];
const GOT_PIECE: &[u8] = &[1, 13];

pub fn site(server: &Server) -> &str {
    server.banner["web"].as_str().unwrap().trim_start_matches("http://")
}

fn own_page(server: &Server) -> Page {
    Page::open(dial(server), Some(&format!("http://{}", site(server)))).unwrap()
}

#[test]
fn the_routes_follow_the_canvas() {
    let home = Home::new();
    let server = home.serve("--memory --size 9x7");
    let page = get(&server, "/");
    let policy = page.header("content-security-policy").unwrap();
    assert!(policy.starts_with("default-src 'none'; script-src 'self'"));
    assert!(page.text().starts_with("<!doctype html>"));
    assert_eq!(get(&server, "/../Cargo.toml").status, 404);
    let known = format!("If-None-Match: {}", get(&server, "/canvas.png").header("etag").unwrap());
    let get_if_new = || http::send(&server, "GET /canvas.png", &[&known], "");
    assert_eq!(get_if_new().status, 304);

    home.ask(&server, "put 8 6 red").ok();
    eventually(|| {
        let (ours, theirs) =
            (get(&server, "/status").json(200), home.ask(&server, "status --json").json());
        (ours == theirs && ours["placements"] == 1 && ours["watchers"] == 0)
            .then_some(())
            .ok_or(format!("{ours} {theirs}"))
    });
    let image = image::load_from_memory(&get_if_new().bytes()).unwrap().into_rgb8();
    assert_eq!((image.dimensions(), image[(8, 6)].0), ((9, 7), [0xE5, 0, 0]));
    let metrics = get(&server, "/metrics").text();
    assert!(
        metrics
            .contains("# TYPE termplace_placements_total counter\ntermplace_placements_total 1\n")
    );
}

#[test]
fn a_socket_is_for_this_page_and_within_bounds() {
    let home = Home::new();
    let server = home.serve("--memory");
    for origin in ["http://elsewhere.example", "null", "http://127.0.0.1:1"] {
        assert!(Page::open(dial(&server), Some(origin)).is_none(), "{origin}");
    }
    let offences = [
        (raw::frame((0_u8, "x".repeat(5000))), "over the limit"),
        ([raw::FOLLOW; 2].concat(), "follows already"),
        (GOT_PIECE.to_vec(), "no piece was on its way"),
    ];
    for (bytes, why) in offences {
        let mut page = own_page(&server);
        page.send(&bytes).unwrap();
        assert!(page.goodbye().contains(why), "{why}");
    }
}

#[test]
fn a_socket_answers_control_frames_and_faults_as_rfc_6455_has_it() {
    let home = Home::new();
    let server = home.serve("--memory");
    // With a mask of zeros, which leaves the payload as it is.
    let frame = |first: u8, payload: &[u8]| {
        [&[first, 0x80 | payload.len() as u8, 0, 0, 0, 0], payload].concat()
    };
    let answer = |bytes: Vec<u8>| {
        let mut page = own_page(&server);
        let socket = &mut page.0.get_mut().socket;
        socket.get_mut().write_all(&bytes).unwrap();
        std::iter::repeat_with(|| socket.read().unwrap()).find(|it| !it.is_binary()).unwrap()
    };
    assert_eq!(answer(frame(0x89, b"hello")), Message::Pong("hello".into()));
    let cases = [
        ("a close", frame(0x88, &1001_u16.to_be_bytes()), 1001),
        ("a reserved bit", frame(0xc2, b""), 1002),
        ("a reserved opcode", frame(0x83, b""), 1002),
        ("a fragmented ping", frame(0x09, b""), 1002),
        ("a stray continuation", frame(0x80, b"x"), 1002),
        ("no mask", vec![0x82, 1, 7], 1002),
        ("text", frame(0x81, b"{}"), 1003),
        ("empty messages without end", frame(0x82, b"").repeat(300), 1008),
        ("a huge frame", vec![0x82, 0xfe, 0xff, 0xff, 0, 0, 0, 0], 1009),
        ("a goodbye", frame(0x82, GOT_PIECE), 1000),
    ];
    for (what, bytes, code) in cases {
        let Message::Close(Some(close)) = answer(bytes) else { panic!("{what}") };
        assert_eq!(u16::from(close.code), code, "{what}");
    }
}

#[test]
fn a_page_gets_pixels_and_answers_between_the_pieces_of_its_canvas() {
    let home = Home::new();
    let mut random = fastrand::Rng::with_seed(1);
    let noise = image::RgbImage::from_fn(500, 500, |_, _| [(); 3].map(|()| random.u8(..)).into());
    noise.save(home.path("noise.png")).unwrap();
    home.run("import noise.png --file noise").ok();
    let server = home.serve("noise --cooldown 0");
    let mut page = own_page(&server);
    page.send(&[USE_PIECES, raw::FOLLOW].concat()).unwrap();
    let (length, _): (usize, bool) = postcard::from_bytes(&page.until(DOWNLOAD).unwrap()).unwrap();
    let next_piece = |page: &mut Page| postcard::from_bytes::<Vec<u8>>(&page.until(PIECE).unwrap());
    let mut frame = Vec::from_iter((0..8).flat_map(|_| next_piece(&mut page).unwrap()));

    page.send(&[raw::join("ana", 1), raw::place(1, 0, 0, 5), raw::place(2, 0, 0, 6)].concat())
        .unwrap();
    let kinds = std::iter::repeat_with(|| page.next().unwrap().0);
    let before_answer = Vec::from_iter(kinds.take_while(|&kind| kind != raw::ANSWER));
    assert!(!before_answer.contains(&PIECE) && frame.len() < length, "{before_answer:?}");
    while frame.len() < length {
        page.send(GOT_PIECE).unwrap();
        frame.extend(next_piece(&mut page).unwrap());
    }
    let body: Vec<u8> = postcard::from_bytes(&frame).unwrap();
    assert_eq!((frame.len(), body[0]), (length, raw::SNAPSHOT));
}

#[test]
fn a_browser_on_the_hosts_machine_has_no_allowance_of_the_hosts() {
    let home = Home::new();
    let server = home.serve("--memory --players-per-address 1");
    let [mut first, mut second] = [(); 2].map(|()| own_page(&server));
    let text = |body: Vec<u8>| String::from_utf8_lossy(&body).into_owned();
    first.send(&raw::join("ana", 1)).unwrap();
    assert!(first.until(raw::PLAYER).unwrap().starts_with(b"\0\x03ana"));
    second.send(&raw::join("ana", 2)).unwrap();
    assert!(text(second.until(raw::PLAYER).unwrap()).contains("127.0.0.1 has its limit"));
    let pause = raw::frame((10_u8, 1_u64, 9_u8));
    first.send(&pause).unwrap();
    assert!(text(first.until(raw::ANSWER).unwrap()).contains("host's own machine"));
}

#[test]
fn the_pages_url_is_an_address_and_its_port_gets_a_hint() {
    let home = Home::new();
    let server = home.serve("--memory");
    let (page, game) = (site(&server), &server.address);
    home.run(&format!("put 1 1 red --server http://{page}/?watch#1,2")).ok();
    assert_eq!(home.run(&format!("get 1 1 --json --server {page}/")).json()["player"], "ana");
    home.run(&format!("admin pause --server http://{page}")).ok();
    home.run(&format!("status --server {page}")).fails(1, &format!("give it as http://{page}"));
    home.run(&format!("status --server https://{page}"))
        .fails(1, &format!("give it as http://{page}"));
    for other in [format!("http://{page}/api/#bots"), format!("http://{game}")] {
        home.run(&format!("status --server {other}")).ok();
    }
}

#[test]
fn the_game_runs_without_the_page() {
    let home = Home::new();
    assert_eq!(home.serve("--memory --no-web").banner["web"], Value::Null);
    let taken = |game: TcpListener| {
        let port = game.local_addr().unwrap().port();
        TcpListener::bind(("127.0.0.1", port + 1)).ok().map(|next| (port, next))
    };
    let (port, _next) = std::iter::repeat_with(|| TcpListener::bind("127.0.0.1:0").unwrap())
        .find_map(taken)
        .unwrap();
    let server = home.serve(&format!("--memory --port {port}"));
    server.expect_log(&format!("cannot serve the web page on port {}", port + 1));
    home.ask(&server, "put 0 0 red").ok();
}

#[cfg(feature = "ssh")]
#[test]
fn the_page_makes_way_for_ssh() {
    // No other test is given a port as low as these.
    let is_free = |port| TcpListener::bind(("127.0.0.1", port)).is_ok();
    let port = (17_522..18_000).find(|&first| (first..first + 3).all(is_free)).unwrap();
    let home = Home::new();
    let server = home.serve(&format!("--memory --port {port} --ssh-port {}", port + 1));
    assert_eq!(server.banner["web_port"], port + 2);
}
