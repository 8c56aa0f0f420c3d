//! `termplace host` in a terminal.

use serde_json::json;

use crate::support::Home;
use crate::support::terminal::Terminal;

#[test]
fn it_asks_before_it_stops_the_server_that_it_has_started() {
    let home = Home::new();
    let mut console = Terminal::open(&home, "host art --plan class --bind 127.0.0.1 --port 0");
    console.expect("lithuania");
    console.send("q");
    console.expect("Stop the server");
    console.send("np");
    console.expect("paused");
    console.send("qy");
    assert_eq!(console.process.exit_code(), 0);
    console.expect_restored();
    assert!(!home.path("art-wal").exists());
    let server = home.serve("art");
    assert_eq!(home.ask(&server, "status --json").json()["paused"], true);
    assert_eq!(home.ask(&server, "standings --json").ok().stdout, "");
}

#[test]
fn it_attaches_to_a_running_server_saves_the_results_and_leaves_it_running() {
    let home = Home::new();
    let server = home.serve("art --cooldown 0");
    let mut console = Terminal::open(&home, &format!("host --server {}", server.address));
    console.expect("People");
    home.ask_all(&server, "put 1 1 red --name ben, admin finish-in 0");
    console.expect("Next: save the results");
    console.send("n");
    console.expect("saved in");
    console.send("q");
    assert_eq!(console.process.exit_code(), 0);
    let mut paths = std::fs::read_dir(home.path("")).unwrap().map(|it| it.unwrap().path());
    let folder = paths.find(|it| it.join("picture.png").exists()).unwrap();
    home.ask(&server, "report out.html").ok();
    assert!(
        std::fs::read(folder.join("report.html")).unwrap()
            == std::fs::read(home.path("out.html")).unwrap()
    );
    let saved = std::fs::read_to_string(folder.join("players.csv")).unwrap();
    assert_eq!(saved, home.ask(&server, "standings --csv").ok().stdout);
    assert_eq!(home.ask(&server, "standings --json").columns(&["player"]), json!([["ben"]]));
}

#[test]
fn it_does_not_attach_to_another_canvas_than_the_one_that_is_named() {
    let home = Home::new();
    let server = home.serve("art");
    let line = format!("host other --bind 127.0.0.1 --port {}", server.port());
    let mut console = Terminal::open(&home, &line);
    console.expect("already serves");
    assert_eq!(console.process.exit_code(), 2);
    assert!(!home.path("other").exists());
}
