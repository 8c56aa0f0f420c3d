//! What is believed of a proxy. tests/guests has a real one.

use crate::support::http::{Answer, get, send};
use crate::support::{Home, Server};

fn create_from(server: &Server, addresses: &str) -> Answer {
    let header = format!("X-Forwarded-For: {addresses}");
    send(server, "POST /api/players", &[&header], r#"{"name": "ana"}"#)
}

#[test]
fn guests_behind_a_trusted_proxy_have_their_own_limits_and_bans() {
    let home = Home::new();
    let server = home.serve("--memory --public --players-per-address 1 --trusted-proxy 127.0.0.1");
    create_from(&server, "192.0.2.1").json(201);
    create_from(&server, "192.0.2.9, 192.0.2.1").fails(403, "waiting", "192.0.2.1 has its limit");
    home.ask(&server, "admin ban ana").ok();
    create_from(&server, "192.0.2.1").fails(403, "waiting", "is banned");
    create_from(&server, "192.0.2.2").json(201);
    create_from(&server, "127.0.0.1").json(201);
    create_from(&server, "127.0.0.1").fails(403, "waiting", "127.0.0.1 has its limit");

    let stream = |address| send(&server, "GET /api/events", &[address], "");
    let streams = ["X-Forwarded-For: 192.0.2.3", "X-Forwarded-For: 192.0.2.4"].repeat(8);
    let streams = Vec::from_iter(streams.into_iter().map(stream));
    assert!(streams.iter().all(|stream| stream.status == 200));
}

#[test]
fn nobody_else_is_believed() {
    let home = Home::new();
    let server = home.serve("--memory --players-per-address 1 --trusted-proxy 192.0.2.200");
    create_from(&server, "192.0.2.1").json(201);
    create_from(&server, "192.0.2.2").fails(403, "waiting", "127.0.0.1 has its limit");
}

#[test]
fn the_public_address_is_shown_and_its_path_may_be_left_on() {
    let home = Home::new();
    home.run("serve --memory --bind 127.0.0.1 --public-url example.org").fails(2, "https://");
    let server = home.serve("--memory --public-url https://example.org/play");
    server.expect_log("without --trusted-proxy");
    assert_eq!(server.banner["web"], "https://example.org/play/");
    for path in ["/", "/play/", "/api/pixels", "/play/api/pixels", "/play/api/pixels/0/0"] {
        assert_eq!(get(&server, path).status, 200, "{path}");
    }
    assert_eq!(get(&server, "/play").status, 400);
    server.expect_log("a proxy has to pass on Upgrade");
    assert_eq!(send(&server, "GET /play", &["Origin: http://example.org"], "").status, 403);
    server.expect_log("its page is at http://example.org");
    get(&server, "/play/nothing").fails(404, "not_found", "/api");
    let body = r#"{"name": "ana"}"#;
    send(&server, "POST /api/players", &["Origin: https://example.org"], body).json(201);
    let forwarded = send(&server, "GET /api", &["X-Forwarded-For: 192.0.2.1"], "");
    assert!(forwarded.text().contains(r#"SERVER = "https://example.org/play""#));
    assert!(get(&server, "/api").text().contains(r#"SERVER = "http://localhost""#));
}

#[test]
fn a_path_without_its_slash_is_redirected() {
    let home = Home::new();
    let server = home.serve("--memory --public-url https://example.org/room/12");
    assert_eq!(get(&server, "/room/12?watch").header("location"), Some("/room/12/?watch"));
    assert_eq!(get(&server, "/room/12/?watch").status, 200);
}
