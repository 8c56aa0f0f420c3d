//! The HTTP API and tokens. tests/guests runs its examples, and checks its OpenAPI description.

use std::io::BufRead;

use serde_json::{Value, json};

use crate::support::http::{Answer, bearer, get, send};
use crate::support::{Home, Ran, Server};

const RED: &str = r#"{"color": "red"}"#;

fn create(server: &Server, name: &str) -> Answer {
    send(server, "POST /api/players", &[], &json!({ "name": name }).to_string())
}

fn put(server: &Server, player: &Value, place: &str, body: &str) -> Answer {
    send(server, &format!("PUT /api/pixels/{place}"), &[&bearer(player)], body)
}

fn me(server: &Server, player: &Value) -> Answer {
    send(server, "GET /api/me", &[&bearer(player)], "")
}

/// The lines of the next event that is no comment.
/// A stream, after its greeting.
fn events(server: &Server, query: &str, headers: &[&str]) -> (Answer, Vec<String>) {
    let mut stream = send(server, &format!("GET /api/events{query}"), headers, "");
    let greeting = next_event(&mut stream).split_off(1);
    (stream, greeting)
}

fn next_event(stream: &mut Answer) -> Vec<String> {
    let lines = (&mut stream.body).lines().map(Result::unwrap);
    let lines = lines.skip_while(|line| line.is_empty() || line == ":");
    lines.take_while(|line| !line.is_empty()).collect()
}

#[test]
fn a_bot_shares_its_owners_lock_team_and_ban() {
    let home = Home::new();
    let server = home.serve("art --cooldown 1h");
    let ana = home.ask(&server, "token --json").json();
    assert_eq!(home.ask(&server, "token").ok().stdout.trim_end(), ana["token"]);
    let expected = json!({ "name": "ana", "team": null, "turns": 1, "next_turn_ms": 0 });
    assert_eq!(me(&server, &ana).json(200), expected);
    assert_eq!(put(&server, &ana, "1/2", r#"{"color": 0}"#).json(200)["changed"], false);
    let placed = put(&server, &ana, "1/2", RED).json(200);
    assert!(placed["turns"] == 0 && placed["next_turn_ms"].as_u64() > Some(3_000_000), "{placed}");
    drop(server);

    let server = home.serve("art --cooldown 1h");
    let pixel = json!({ "x": 1, "y": 2, "color": "#E50000", "player": "ana" });
    assert_eq!(get(&server, "/api/pixels/1/2").json(200), pixel);
    home.ask(&server, "put 0 0 red").fails(3, "locked");
    let locked = put(&server, &ana, "0/0", RED);
    assert!((3000..=3600).contains(&locked.header("retry-after").unwrap().parse().unwrap()));
    locked.fails(429, "locked", "Retry-After");
    home.ask(&server, "admin team add reds").ok();
    home.ask(&server, "admin team assign ana reds").ok();
    let standings = json!([home.ask(&server, "standings --json").json()]);
    assert_eq!(get(&server, "/api/standings").json(200), standings);
    assert_eq!(me(&server, &ana).json(200)["team"], "reds");
    home.ask(&server, "admin ban ana").ok();
    put(&server, &ana, "0/0", RED).fails(403, "banned", "banned");
    home.ask(&server, "admin unban ana").ok();
    me(&server, &ana).json(200);
}

#[test]
fn a_token_in_the_environment_is_that_player_or_nobody() {
    let (home, elsewhere) = (Home::new(), Home::new());
    let server = home.serve("--memory --cooldown 0");
    let robot = create(&server, "robot").json(201);
    let run = |token: &str, line: &str| {
        let mut command = elsewhere.command(&format!("{line} --server {}", server.address));
        command.env("TERMPLACE_TOKEN", token);
        Ran::of(command)
    };
    let token = robot["token"].as_str().unwrap();
    assert_eq!(run(token, "put 0 0 red --json").json()["player"], "robot");
    assert_eq!(run(token, "token --json").json(), json!({ "player": "robot", "token": token }));
    run(&"0".repeat(64), "put 1 0 red").fails(3, "no player on this canvas has that token");
    run(&token[1..], "put 1 0 red").fails(2, "TERMPLACE_TOKEN is no token");
    assert_eq!(home.ask(&server, "admin players --json").json()["name"], "robot");
    assert!(!elsewhere.path("identities").exists());
}

#[test]
fn each_mistake_is_told_what_to_do_and_places_nothing() {
    let home = Home::new();
    let mut command = home.command("serve --json --bind 127.0.0.1 --port 0 --memory");
    command.env("TERMPLACE_LOG", "trace");
    let server = Server::start(command);
    let ana = create(&server, "ana").json(201);
    let token = ana["token"].as_str().unwrap();
    home.ask(&server, "admin protect 5,5,1x1").ok();
    for (place, body, status, code, advice) in [
        ("0/0", "", 400, "bad_request", "the body is empty"),
        ("0/0", "{'color': 'red'}", 400, "bad_request", "double quotes"),
        ("0/0", r#"{"colour": "red"}"#, 400, "bad_request", r#"no "color""#),
        ("0/0", r#"{"color": "mauve"}"#, 400, "bad_color", "use white,"),
        ("0/0", r#"{"color": [229, 0, 0]}"#, 400, "bad_color", "an index 0 to 15"),
        ("0/0", &" ".repeat(1025), 413, "too_large", "1024 bytes"),
        ("1.5/0", RED, 400, "bad_request", "whole numbers"),
        ("-1/0", RED, 404, "off_canvas", "from 0,0 to 63,39"),
        ("0/65536", RED, 404, "off_canvas", "from 0,0 to 63,39"),
        ("5/5", RED, 403, "protected", "somewhere else"),
        ("0", RED, 404, "not_found", "/api"),
    ] {
        put(&server, &ana, place, body).fails(status, code, advice);
    }
    let in_query = format!("PUT /api/pixels/0/0?token={token}");
    send(&server, &in_query, &[], RED).fails(401, "no_token", "in a header");
    put(&server, &json!({ "token": "TOKEN" }), "0/0", RED).fails(401, "bad_token", "64 characters");
    me(&server, &json!({ "token": "0".repeat(64) })).fails(401, "bad_token", "copy it again");
    send(&server, "POST /api/pixels/0/0", &[], RED).fails(405, "wrong_method", "PUT");
    create(&server, " ").fails(400, "bad_name", "visible character");
    get(&server, "/api/pixels?area=1,1").fails(400, "bad_request", "X,Y,WxH");
    get(&server, "/api/pixels?area=60,0,5x1").fails(404, "off_canvas", "64,0 is off");
    get(&server, "/canvas.png?scale=65").fails(400, "bad_request", "1 to 64");
    home.ask(&server, "admin pause").ok();
    put(&server, &ana, "0/0", RED).fails(403, "paused", "paused");
    let status = get(&server, "/status").json(200);
    assert_eq!((&status["placements"], &status["online"]), (&json!(0), &json!(1)));
    server.expect_log("/status");
    assert!(!server.log().contains(token));
    assert_eq!(server.log().matches("ana joined from").count(), 1);
}

#[test]
fn a_new_bot_waits_at_closed_doors_and_no_other_site_makes_one() {
    let home = Home::new();
    let server = home.serve("--memory");
    let from = |origin| send(&server, "POST /api/players", &[origin], r#"{"name": "ana"}"#);
    from("Origin: http://elsewhere.example").fails(403, "other_origin", "their token");
    from("Origin: http://localhost").json(201);
    home.ask(&server, "admin doors closed").ok();
    let late = create(&server, "late").fails(403, "waiting", "admit the code");
    put(&server, &late, "0/0", RED).fails(403, "waiting", "admit the code");
    home.ask(&server, "admin admit late").ok();
    assert_eq!(put(&server, &late, "0/0", RED).json(200)["player"], "late");
}

#[test]
fn the_canvas_is_read_whole_in_part_and_enlarged() {
    let home = Home::new();
    let server = home.serve("--memory --size 300x200");
    home.ask(&server, "put 299 199 red").ok();
    let whole = get(&server, "/api/pixels").json(200);
    let mut rows = vec![vec![0; 300]; 200];
    rows[199][299] = 5;
    assert!(whole["rows"] == json!(rows) && whole["palette"][5] == "#E50000");
    let part = get(&server, "/api/pixels?area=297%2C198%2C3x2").json(200);
    assert_eq!((&part["width"], &part["rows"]), (&json!(3), &json!([[0, 0, 0], [0, 0, 5]])));
    for scale in [2, 1] {
        let png = get(&server, &format!("/canvas.png?scale={scale}")).bytes();
        let image = image::load_from_memory(&png).unwrap().into_rgb8();
        assert_eq!(
            (image.width(), image[(299 * scale, 199 * scale)].0),
            (300 * scale, [0xE5, 0, 0])
        );
    }
}

#[test]
fn an_event_stream_resumes_and_says_when_it_cannot() {
    let home = Home::new();
    let server = home.serve("--memory --size 200x200 --cooldown 0");
    let resume = |id| events(&server, "?last_event_id=0", &[&format!("Last-Event-ID: {id}")]).0;
    let red =
        |id, x| [format!("id: {id}"), format!(r##"data: {{"x":{x},"y":0,"color":"#E50000"}}"##)];
    home.ask(&server, "put 0 0 red").ok();
    let (mut stream, greeting) = events(&server, "", &[]);
    assert_eq!(greeting, ["id: 1"]);
    home.ask(&server, "put 1 0 red").ok();
    assert_eq!(next_event(&mut stream), red(2, 1));
    drop(stream);
    home.ask(&server, "admin fill 2,0,2x1 red").ok();
    let mut stream = resume(2);
    assert_eq!([next_event(&mut stream), next_event(&mut stream)], [red(3, 2), red(4, 3)]);
    assert_eq!(next_event(&mut resume(99))[..2], ["event: reload", "id: 4"]);
    home.ask(&server, "admin fill 0,0,200x200 blue").ok();
    assert_eq!(next_event(&mut stream)[..2], ["event: reload", "id: 40004"]);
    home.ask(&server, "put 9 0 red").ok();
    assert_eq!(next_event(&mut stream), red(40005, 9));
    home.ask_all(&server, "put 8 0 red");
    assert_eq!(next_event(&mut events(&server, "?last_event_id=40005", &[]).0), red(40006, 8));
    assert_eq!(next_event(&mut stream), red(40006, 8));
    home.ask(&server, "admin grow 201x200").ok();
    for stream in [&mut stream, &mut resume(40006)] {
        assert_eq!(next_event(stream)[..2], ["event: reload", "id: 40006"]);
    }
}

#[test]
fn a_stream_does_not_resume_in_another_history() {
    let home = Home::new();
    let server = home.serve("art --cooldown 0");
    home.ask_all(&server, "put 0 0 red, backup old, put 1 0 red, put 2 0 red");
    assert_eq!(events(&server, "", &[]).1, ["id: 3"]);
    drop(server);
    let server = home.serve("old --cooldown 0");
    let _other = events(&server, "", &[]);
    home.ask_all(&server, "admin fill 0,1,5x1 blue");
    let resume = |id| next_event(&mut events(&server, &format!("?last_event_id={id}"), &[]).0);
    assert_eq!(resume(3)[..2], ["event: reload", "id: 6"]);
    assert_eq!(resume(4)[0], "id: 5");
}

#[test]
fn standings_take_a_round_and_teams_and_nothing_else() {
    let home = Home::new();
    let server = home.serve("--memory");
    home.ask_all(&server, "put 0 0 red, admin team add north, admin team shuffle, admin new-round");
    let first = |query| get(&server, &format!("/api/standings{query}")).json(200)[0].clone();
    assert_eq!([first("")["standing"].take(), first("?round=1")["standing"].take()], [0, 1]);
    assert_eq!(
        first("?round=1&teams=true"),
        home.ask(&server, "standings --round 1 --teams --json").json()
    );
    get(&server, "/api/standings?round=3").fails(404, "not_found", "there is no round 3");
    for query in ["rounds=1", "round=x", "teams=maybe"] {
        get(&server, &format!("/api/standings?{query}")).fails(400, "bad_request", "round=N");
    }
}

#[test]
fn a_picture_that_is_known_by_any_spelling_of_its_tag_is_not_sent_again() {
    let home = Home::new();
    let server = home.serve("--memory");
    let tag = get(&server, "/canvas.png").header("etag").unwrap().to_owned();
    let cases = [
        (format!("W/{tag}"), 304),
        (format!("\"a\", {tag}"), 304),
        ("*".into(), 304),
        ("\"a\"".into(), 200),
    ];
    for (known, status) in cases {
        let answer = send(&server, "GET /canvas.png", &[&format!("If-None-Match: {known}")], "");
        assert_eq!(answer.status, status, "{known}");
    }
}
