//! Who gets to see a canvas, and what is kept about those who have played.

use std::process::Stdio;

#[cfg(feature = "web")]
use serde_json::json;

#[cfg(feature = "web")]
use crate::support::http::{bearer, get, send};
use crate::support::raw::{FOLLOW, Raw};
use crate::support::{Home, Process, Server, eventually};

const GATE: u8 = 22;

fn invitation(server: &Server) -> &str {
    server.banner["invitation"].as_str().unwrap()
}

#[test]
fn a_private_canvas_takes_the_invitation_and_its_players_outlast_a_new_one() {
    let (host, guest, stranger) = (Home::new(), Home::new(), Home::new());
    for flags in ["--private --cooldown 0 --title Secret", "--private --cooldown 0 --no-web"] {
        let server = host.serve(&format!("--memory {flags}"));
        let (old, mut raw) = (invitation(&server), Raw::greet(&server.address).unwrap());
        assert_eq!(raw.next().unwrap().0, GATE);
        raw.send(FOLLOW).unwrap();
        assert!(raw.goodbye().contains("this canvas is private"));
        for line in ["status", "get 0 0", "put 0 0 red", "standings", "replay"] {
            stranger.ask(&server, line).fails(3, "this canvas is private");
        }
        guest.run(&format!("put 0 0 red --server {old}")).ok();
        let mut watcher = Process(
            stranger
                .command(&format!("watch --server {old}"))
                .stderr(Stdio::null())
                .spawn()
                .unwrap(),
        );
        eventually(|| {
            let status = host.ask(&server, "status --json").json();
            (status["watchers"] == 1).then_some(()).ok_or(status.to_string())
        });

        let new =
            host.ask(&server, "admin invitation --replace --json").json()["invitation"].clone();
        assert_eq!(watcher.exit_code(), Some(3));
        stranger.run(&format!("status --server {old}")).fails(3, "has been replaced");
        stranger.run(&format!("status --server {}", new.as_str().unwrap())).ok();
        guest.ask_all(&server, "put 1 0 red, get 1 0");
        let code = guest.ask(&server, "link --json").json()["code"].clone();
        Home::new().ask(&server, &format!("link {}", code.as_str().unwrap())).ok();
        host.ask(&server, "admin ban ana").ok();
        guest.ask(&server, "get 1 0").fails(3, "banned");
    }
}

#[test]
fn an_invitation_works_next_week_and_can_be_taken_back() {
    let home = Home::new();
    let key = |url: &str| url.split_once("?invite=").unwrap().1.trim().to_owned();
    let first = key(invitation(&home.serve("art")));
    let server = home.serve("art");
    assert_eq!(key(invitation(&server)), first);
    let second = key(&home.ask(&server, "admin invitation --replace").ok().stdout);
    drop(server);
    let server = home.serve("art");
    assert!(key(invitation(&server)) == second && second != first);
    home.ask(&server, "admin undo").ok();
    assert_eq!(key(&home.ask(&server, "admin invitation").ok().stdout), first);
}

#[cfg(feature = "web")]
#[test]
fn a_stranger_reads_no_route_and_a_stream_ends_with_its_invitation() {
    let home = Home::new();
    let server = home.serve("--memory --trusted-proxy 127.0.0.1");
    let query = &invitation(&server)[invitation(&server).find('?').unwrap()..];
    let far = "X-Forwarded-For: 2001:db8::1";
    let paths = "/api /api/pixels /api/pixels/0/0 /api/standings /api/events /canvas.png /status /metrics /qr.svg";
    for path in paths.split(' ') {
        let status = |query| send(&server, &format!("GET {path}{query}"), &[far], "").status;
        assert_eq!(
            [status(""), status("?invite=000000000000"), status(query)],
            [403, 403, 200],
            "{path}"
        );
        assert_eq!(get(&server, path).status, 200, "{path}");
    }
    assert_eq!(send(&server, "GET /status", &["X-Forwarded-For: fe80::7"], "").status, 200);
    let create = |query, from| {
        send(&server, &format!("POST /api/players{query}"), &[from], r#"{"name": "bot"}"#)
    };
    create("", far).fails(403, "uninvited", "?invite=");
    let token = bearer(&create(query, far).json(201));
    let stream = send(&server, &format!("GET /api/events{query}"), &[far], "");
    let query = home.ask(&server, "admin invitation --replace").ok().stdout;
    home.ask(&server, "put 7 7 red").ok();
    assert!(!stream.text().contains("data:"));
    send(&server, "GET /api/standings", &[far, &token], "").json(200);

    home.ask(&server, "admin ban bot").ok();
    let query = query[query.find('?').unwrap()..].trim();
    create(query, "X-Forwarded-For: 2001:db8::2:2").fails(403, "waiting", "is banned");
    create(query, "X-Forwarded-For: 2001:db8:0:1::1").json(201);
}

#[cfg(feature = "web")]
#[test]
fn another_site_reads_no_names_and_another_host_gets_nothing() {
    let home = Home::new();
    let server = home.serve("--memory --host-name art.example");
    let token = bearer(&home.ask(&server, "token --json").json());
    let (origin, wrong) =
        ("Origin: https://example.com", bearer(&json!({ "token": "0".repeat(64) })));
    for line in ["GET /api/standings", "GET /api/pixels/0/0"] {
        send(&server, line, &[origin], "").fails(401, "no_token", "another site");
        send(&server, line, &[origin, &wrong], "").fails(401, "bad_token", "no player");
        send(&server, line, &[origin, &token], "").json(200);
    }
    send(&server, "GET /api/pixels", &[origin], "").json(200);
    for line in ["GET /", "GET /play", "GET /status", "POST /api/players", "GET /nothing"] {
        let answer = send(&server, line, &["Host: example.com", "Origin: http://example.com"], "");
        answer.fails(403, "other_host", "--host-name");
    }
    server.expect_log("not called example.com");
    assert_eq!(send(&server, "GET /", &["Host: art.example:80"], "").status, 200);
}

#[cfg(feature = "web")]
#[test]
fn a_shared_copy_has_no_address_or_secret_in_its_bytes() {
    let home = Home::new();
    let server = home.serve("art --public --trusted-proxy 127.0.0.1");
    for (name, from) in [("ben", "192.0.2.11"), ("cy", "192.0.2.12"), ("dee", "192.0.2.13")] {
        let (header, body) =
            (format!("X-Forwarded-For: {from}"), json!({ "name": name }).to_string());
        send(&server, "POST /api/players", &[&header], &body).json(201);
    }
    let secrets = || -> Vec<Vec<u8>> {
        let db = rusqlite::Connection::open(home.path("art")).unwrap();
        let select = "SELECT token_hash FROM devices UNION SELECT private_key FROM server_key \
                      UNION SELECT certificate FROM server_key UNION SELECT invite_key FROM server_key";
        db.prepare(select).unwrap().query_map([], |row| row.get(0)).unwrap().flatten().collect()
    };
    let old_key = secrets().into_iter().find(|secret| secret.len() == 6).unwrap();
    let lines = "put 1 2 red, admin ban ben, admin ban cy, admin unban cy, admin revoke dee 3, admin invitation --replace";
    home.ask_all(&server, &format!("{lines}, backup plain, backup shared --share"));
    let secrets =
        [secrets(), vec![b"192.0.2.".to_vec(), json!(old_key).to_string().into()]].concat();
    let found_in = |file| {
        let bytes = std::fs::read(home.path(file)).unwrap();
        secrets.iter().filter(|it| bytes.windows(it.len()).any(|window| window == *it)).count()
    };
    assert_eq!([found_in("plain"), found_in("shared")], [9, 0]);

    let copy = home.serve("shared");
    let standings = |server| home.ask(server, "standings --json").ok().stdout;
    assert_eq!(standings(&copy), standings(&server));
    assert_eq!(home.ask(&copy, "put 3 3 red --json").json()["player"], "ana-2");

    home.copy_fixture("event-2/canvas.termplace", "old");
    home.run("backup old-shared --share --file old").ok();
    assert_eq!(home.ask(&home.serve("old-shared"), "admin devices ana --json").ok().stdout, "");
}
