//! A round's result stays as it was, in the table, the picture and the clean timelapse alike.

use serde_json::{Value, json};

use crate::support::{Home, Server, eventually, read_frames, read_image};

/// Round 1's players, its teams, and the first letters of the colours in its picture.
fn result(home: &Home, server: &Server) -> Value {
    let table = |flags: &str, keys| {
        let [served, read] = ["", "--file art"].map(|source| {
            home.ask(server, &format!("standings --round 1 --json {flags} {source}")).columns(keys)
        });
        assert_eq!(served, read);
        served
    };
    home.ask_all(server, "export end.png --round 1, timelapse all.gif --round 1 --clean --scale 1");
    let picture = read_image(&home.path("end.png"));
    assert_eq!(read_frames(&home.path("all.gif")).last(), Some(&picture));
    let letter = |pixel: &image::Rgb<u8>| match pixel.0 {
        [0xE5, 0, 0] => 'r',
        [0xFF, 0xFF, 0xFF] => '.',
        _ => 'b',
    };
    json!([
        table("", &["player", "team", "standing"]),
        table("--teams", &["team", "standing", "template_percent"]),
        String::from_iter(picture.pixels().map(letter)),
    ])
}

/// ben of south has painted over one of the two pixels of ana's template, and has the most. cy is a moderator.
fn played(cy: &Home) -> (Home, Server, Value) {
    let home = Home::new();
    image::RgbImage::from_pixel(2, 1, image::Rgb([0xE5, 0, 0]))
        .save(home.path("logo.png"))
        .unwrap();
    let server = home.serve("art --size 4x1 --cooldown 0");
    home.ask_all(
        &server,
        "put 0 0 red, put 1 0 red, put 1 0 blue --name ben, put 2 0 blue --name ben",
    );
    cy.ask(&server, "token --name cy").ok();
    home.ask_all(
        &server,
        "admin moderator cy, admin team add north, admin team add south, admin team assign ana north, \
         admin team assign ben south, admin template logo.png --team north",
    );
    let expected = json!([
        [["ben", "south", 2], ["ana", "north", 1], ["cy", null, 0]],
        [["north", 1, 50], ["south", 2, null]],
        "rbb.",
    ]);
    assert_eq!(result(&home, &server), expected);
    (home, server, expected)
}

#[test]
fn nothing_that_comes_after_the_finish_shows_in_it() {
    for finish in ["finish-in 0", "finish-in 1ms", "new-round"] {
        let cy = Home::new();
        let (home, server, expected) = played(&cy);
        home.ask(&server, &format!("admin {finish}")).ok();
        eventually(|| {
            (home.ask(&server, "status --json").json()["finish_in_ms"].as_u64() < Some(1))
                .then_some(())
                .ok_or("not over".to_owned())
        });
        home.ask_all(
            &server,
            "admin team shuffle, admin team remove north, admin fill 3,0,1x1 red, admin grow 5x1, token --name late, \
             admin merge late ana, admin merge ben ana, admin undo, admin restore 0,0,1x1 --to 1h",
        );
        cy.ask(&server, "admin ban ben --rollback --name cy").ok();
        assert_eq!(result(&home, &server), expected, "{finish}");
        home.ask(&server, "admin new-round").ok();
        drop(server);
        assert_eq!(result(&home, &home.serve("art --cooldown 0")), expected, "{finish}");
    }
}

#[test]
fn the_hosts_rename_ban_and_rollback_show_in_it_until_they_are_taken_back() {
    let (home, server, expected) = played(&Home::new());
    home.ask_all(&server, "admin new-round, admin team remove north, admin new-round, admin rename ana Zoë, admin rollback ben");
    let amended = json!([
        [["Zoë", "north", 2], ["ben", "south", 0], ["cy", null, 0]],
        [["north", 2, 100], ["south", 0, null]],
        "rr..",
    ]);
    assert_eq!(result(&home, &server), amended);
    home.ask_all(&server, "admin ban ben");
    assert_eq!(result(&home, &server)[0], json!([["Zoë", "north", 2], ["cy", null, 0]]));
    home.ask_all(&server, "admin undo, admin undo, admin undo");
    assert_eq!(result(&home, &server), expected);
}

#[test]
fn a_round_that_is_reopened_by_mistake_gets_its_result_back() {
    let (home, server, expected) = played(&Home::new());
    home.ask_all(&server, "admin finish-in 0, admin team assign ben north, admin resume");
    assert_eq!(result(&home, &server)[1][0], json!(["north", 3, 50]));
    home.ask_all(&server, "admin undo");
    assert_eq!(result(&home, &server), expected);
}

#[test]
fn pixels_that_are_restored_from_an_earlier_round_score_nothing() {
    let (home, server, _) = played(&Home::new());
    let then = home.ask(&server, "admin say bye --json").json()["time"].clone();
    home.ask_all(
        &server,
        &format!(
            "admin new-round, admin restore 0,0,4x1 --to {}, put 3 0 red",
            then.as_str().unwrap()
        ),
    );
    drop(server);
    let server = home.serve("art --cooldown 0");
    assert_eq!(home.ask(&server, "get 2 0 --json").json()["player"], "ben");
    for source in ["", "--file art"] {
        let table = home
            .ask(&server, &format!("standings --json {source}"))
            .columns(&["player", "standing"]);
        assert_eq!(table, json!([["ana", 1], ["ben", 0], ["cy", 0]]));
    }
    assert_eq!(home.ask(&server, "admin rollback ben --json").json()["pixels"], 2);
}

#[test]
fn a_command_says_what_it_means_for_the_result() {
    let (home, server, _) = played(&Home::new());
    let says = |command: &str, words| {
        let report = home.ask(&server, &format!("admin {command}")).ok().stdout;
        assert!(report.contains(words), "{command}: {report}");
    };
    says("finish-in 0", "finished the event");
    says("undo", "the canvas is open again");
    says("finish-in 0", "finished the event");
    says("team remove north", "its result stays as it is");
    says("fill 0,0,1x1 blue", "which `export --round 1` shows");
    says("new-round", "started round 2");
    says("ban ben", "the results of finished rounds follow this too");
    says("ban ben", "nothing has changed");
}
