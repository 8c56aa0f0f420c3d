//! The host's commands.

use serde_json::{Value, json};
use termplace::Client;

use crate::support::raw::{self, Raw};
use crate::support::{Home, Server, eventually, read_image};

fn row(home: &Home, server: &Server) -> Vec<Value> {
    let pixel = |x| home.ask(server, &format!("get {x} 0 --json")).json();
    (0..5).map(pixel).map(|it| json!([it["color"], it["player"]])).collect()
}

#[test]
fn a_vandal_is_rolled_back_on_open_clients_and_stays_banned_after_a_crash() {
    let home = Home::new();
    let server = home.serve("art --cooldown 0");
    let mut watcher = Client::connect(&server.address).unwrap();
    let strokes = "0 red ana, 1 red ana, 2 blue ben, 0 black mal, 0 pink mal, 1 black mal, 2 black mal, 3 black mal, 1 green ana";
    for stroke in strokes.split(", ") {
        let [x, color, name] = Vec::from_iter(stroke.split(' '))[..] else { unreachable!() };
        home.ask(&server, &format!("put {x} 0 {color} --name {name}")).ok();
    }
    let vandalized = row(&home, &server);
    let banned = home.ask(&server, "admin ban mal --rollback").ok();
    assert_eq!(banned.stdout, "banned mal: restored 3 pixels (command 1)\n");
    let blank = json!(["#FFFFFF", null]);
    let repaired = [
        json!(["#E50000", "ana"]),
        json!(["#02BE01", "ana"]),
        json!(["#0083C7", "ben"]),
        blank.clone(),
        blank,
    ];
    let events = std::iter::from_fn(|| watcher.next_event(crate::support::PATIENCE).unwrap());
    assert_eq!(events.take(12).count(), 12);
    assert_eq!([0, 1, 2, 3].map(|x| watcher.get(x, 0).unwrap().index()), [5, 10, 12, 0]);

    drop(server);
    let server = home.serve("art --cooldown 0");
    assert_eq!(row(&home, &server), repaired);
    home.ask(&server, "put 9 9 red --name mal").fails(3, "banned");
    let players = home.ask(&server, "admin players --json").ok().stdout;
    let mal: Value = serde_json::from_str(players.lines().last().unwrap()).unwrap();
    assert_eq!(
        json!([mal["name"], mal["banned"], mal["online"], mal["placements"]]),
        json!(["mal", true, false, 5])
    );

    home.ask(&server, banned.stderr.split("termplace ").nth(1).unwrap()).ok();
    assert_eq!(row(&home, &server), vandalized);
    home.ask(&server, "put 9 9 red --name mal").ok();
    let orders = home.run("history --orders --file art").ok().stdout;
    assert!(orders.lines().count() == 2 && orders.contains("mal is no longer banned"), "{orders}");
}

#[test]
fn all_that_the_host_has_set_survives_a_restart_with_the_same_flags() {
    let home = Home::new();
    let flags = "art --size 8x8 --cooldown 1h";
    let server = home.serve(flags);
    home.ask(&server, "put 7 7 red").ok();
    image::RgbImage::new(2, 2).save(home.path("dot.png")).unwrap();
    let orders = [
        "cooldown 0",
        "grow 20x10",
        "protect 0,0,4x4",
        "unprotect 0,2,4x2",
        "say Hello there",
        "doors closed",
        "template dot.png --at 18,8",
        "finish-in 1h",
        "pause",
    ];
    let grown =
        orders.map(|order| home.ask(&server, &format!("admin {order} --json")).json())[1].clone();
    drop(server);

    let server = home.serve(flags);
    let status = home.ask(&server, "status --json").json();
    let kept =
        ["width", "cooldown_ms", "protected", "banner", "doors", "paused"].map(|key| &status[key]);
    assert_eq!(json!(kept), json!([20, 0, ["0,0,4x2"], "Hello there", "closed", true]));
    assert!((3_000_000..=3_600_002).contains(&status["finish_in_ms"].as_u64().unwrap()));
    let mut follower = Raw::greet(&server.address).unwrap();
    follower.send(raw::FOLLOW).unwrap();
    assert_eq!(follower.until(raw::TEMPLATE).unwrap()[..3], [1, 18, 8]);

    home.ask(&server, "put 19 9 red").fails(3, "paused");
    home.ask(&server, "admin resume").ok();
    home.ask(&server, "put 3 1 red").fails(3, "protected");
    home.ask(&server, "put 19 9 red").ok();
    assert_eq!(home.ask(&server, "get 7 7 --json").json()["player"], "ana");
    let waiting = home.ask(&server, "put 5 5 red --name ben");
    home.ask(&server, &format!("admin admit {}", waiting.stderr.rsplit(' ').next().unwrap())).ok();
    waiting.fails(3, "doors are closed");
    home.ask(&server, "put 5 5 red --name ben").ok();
    home.ask(&server, "admin finish-in 50ms").ok();
    server.expect_log("finished the event");
    home.ask(&server, "put 6 6 red").fails(3, "finished");

    for (when, width) in [("2020-01-01T00:00:00Z", 8), (grown["time"].as_str().unwrap(), 20)] {
        home.run(&format!("export then.png --file art --at {when}")).ok();
        assert_eq!(read_image(&home.path("then.png")).width(), width);
    }
}

#[test]
fn a_mistake_or_a_wrong_key_changes_nothing() {
    let (home, stranger) = (Home::new(), Home::new());
    let server = home.serve("art");
    home.ask(&server, "put 0 0 red").ok();
    let mistakes = [
        ("ban nobody", 3, "no player is called nobody"),
        ("kick ana", 3, "not online"),
        ("fill 60,0,5x1 red", 3, "runs off the 64x40 canvas"),
        ("protect 65535,65535,4096x4096", 3, "runs off"),
        ("fill 0,0,0x1 red", 2, "X,Y,WxH"),
        ("fill 0,0,1x1 mauve", 2, "no colour"),
        ("grow 100x10", 3, "can only grow"),
        ("admit AAAA", 3, "nobody is waiting"),
    ];
    server.expect_log("ana left");
    for (order, code, complaint) in mistakes {
        home.ask(&server, &format!("admin {order}")).fails(code, complaint);
    }
    stranger.ask(&server, "admin pause").fails(3, "cannot read the host key");
    std::fs::write(stranger.path("host.key"), "00".repeat(32)).unwrap();
    for verb in ["pause", "players"] {
        stranger.ask(&server, &format!("admin {verb}")).fails(3, "not this server's host key");
    }
    assert_eq!(home.run("history --orders --file art").ok().stdout, "");

    let key = std::fs::read_to_string(home.path("host.key")).unwrap();
    assert!(!server.log().contains(key.trim()));
    #[cfg(unix)]
    {
        use std::os::unix::fs::PermissionsExt;
        assert_eq!(home.path("host.key").metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
}

#[test]
fn a_huge_fill_reaches_even_a_client_that_is_not_reading() {
    let home = Home::new();
    let server = home.serve("--memory --size 1000x1000");
    let mut sleeper = Raw::player(&server.address, "sleeper", 1).unwrap();
    sleeper.send(raw::FOLLOW).unwrap();
    sleeper.until(raw::SNAPSHOT).unwrap();
    let mut watcher = Client::connect(&server.address).unwrap();
    assert_eq!(
        home.ask(&server, "admin fill 0,0,1000x1000 red --json").json()["pixels"],
        1_000_000
    );
    eventually(|| {
        watcher.next_event(std::time::Duration::ZERO).unwrap();
        (watcher.get(999, 999).unwrap().index() == 5).then_some(()).ok_or("not filled".to_owned())
    });
    sleeper.until(raw::SNAPSHOT).unwrap();
    home.ask(&server, "admin kick sleeper").ok();
    assert_eq!(sleeper.goodbye(), "the host has sent you out");
}
