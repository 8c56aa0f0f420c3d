//! The web gateway's routes and guards. tests/guests has the page itself, in a browser.

use std::net::{TcpListener, TcpStream};
use std::time::Instant;

use serde_json::{Value, json};
use tungstenite::client::IntoClientRequest;
use tungstenite::error::ProtocolError;
use tungstenite::{Error, HandshakeError, Message, WebSocket};

use crate::support::http::{self, dial, get};
use crate::support::{Home, PATIENCE, Server, assert_is_close, eventually};

pub fn site(server: &Server) -> &str {
    server.banner["web"].as_str().unwrap().trim_start_matches("http://")
}

pub struct Page(pub WebSocket<TcpStream>);

/// Panics unless an error means that the server has closed the socket.
#[track_caller]
fn assert_is_closed(error: &Error) {
    match error {
        Error::ConnectionClosed
        | Error::AlreadyClosed
        | Error::Protocol(
            ProtocolError::ResetWithoutClosingHandshake | ProtocolError::SendAfterClosing,
        ) => {}
        Error::Io(error) => assert_is_close(error),
        other => panic!("the socket was not closed: {other}"),
    }
}

impl Page {
    /// `None` if the server answers with an HTTP error.
    fn open(server: &Server, origin: &str) -> Option<Self> {
        let mut request = format!("ws://{}/play", site(server)).into_client_request().unwrap();
        request.headers_mut().insert("Origin", origin.parse().unwrap());
        match tungstenite::client(request, dial(server)) {
            Ok((socket, _)) => Some(Self(socket)),
            Err(HandshakeError::Failure(Error::Http(_))) => None,
            Err(error) => panic!("the server neither took nor refused the socket: {error}"),
        }
    }

    pub fn own(server: &Server) -> Self {
        Self::open(server, &format!("http://{}", site(server))).unwrap()
    }

    pub fn send(&mut self, message: &Value) {
        if let Err(error) = self.0.send(Message::text(message.to_string())) {
            assert_is_closed(&error);
        }
    }

    /// `None` if the socket closes first.
    pub fn until(&mut self, kind: &str) -> Option<Value> {
        // The server's pings keep each read from timing out.
        let deadline = Instant::now() + PATIENCE;
        loop {
            assert!(Instant::now() < deadline, "the socket stayed open, and no {kind} came");
            let message = match self.0.read() {
                Ok(message) => message,
                Err(error) => {
                    assert_is_closed(&error);
                    return None;
                }
            };
            if let Message::Text(text) = message
                && let Some(found) = serde_json::from_str::<Value>(&text).unwrap().get(kind)
            {
                return Some(found.clone());
            }
        }
    }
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
        assert!(Page::open(&server, origin).is_none(), "{origin}");
    }
    let offences = [
        vec![json!({ "Guess": { "round": 0, "text": "x".repeat(5000) } })],
        vec![json!("nonsense")],
        vec![json!({ "Follow": { "resume": null } })],
        vec![json!({ "Pong": 0 }); 2000],
    ];
    for messages in offences {
        let mut page = Page::own(&server);
        page.until("Welcome").unwrap();
        messages.iter().for_each(|message| page.send(message));
        page.send(&json!("AskActivity"));
        assert_eq!(page.until("Activity"), None, "{}", messages[0]);
    }
}

#[test]
fn a_browser_on_the_hosts_machine_has_no_allowance_of_the_hosts() {
    let home = Home::new();
    let server = home.serve("--memory --players-per-address 1");
    let mut pages = [1, 2].map(|token| {
        (Page::own(&server), json!({ "Join": { "name": "ana", "token": vec![token; 32] } }))
    });
    let [(first, join), (second, join_again)] = &mut pages;
    first.send(join);
    assert_eq!(first.until("Joined").unwrap()["name"], "ana");
    second.send(join_again);
    assert!(second.until("JoinRefused").unwrap().to_string().contains("127.0.0.1 has its limit"));
    first.send(&json!({ "Order": "Pause" }));
    assert!(first.until("OrderRefused").unwrap().to_string().contains("host's own machine"));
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
