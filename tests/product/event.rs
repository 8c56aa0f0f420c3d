//! People, moderators, teams, rounds and their results.

use serde_json::{Value, json};

use crate::support::{Home, Server, read_frames, read_image};

const RED: [u8; 3] = [0xE5, 0, 0];
const BLACK: [u8; 3] = [0x22; 3];
const WHITE: [u8; 3] = [0xFF; 3];

fn run_all(home: &Home, server: &Server, lines: &[&str]) {
    for line in lines {
        home.ask(server, line).ok();
    }
}

/// The top row of each frame.
fn frames(home: &Home, flags: &str) -> Vec<Vec<[u8; 3]>> {
    home.run(&format!("timelapse out.gif --file art --scale 1 {flags}")).ok();
    let top_row = |image: &image::RgbImage| (0..image.width()).map(|x| image[(x, 0)].0).collect();
    read_frames(&home.path("out.gif")).iter().map(top_row).collect()
}

#[test]
fn a_rename_and_a_merge_reach_the_history_and_gain_no_turn() {
    let (home, new_device) = (Home::new(), Home::new());
    let server = home.serve("art --cooldown 1h");
    run_all(&home, &server, &["put 0 0 red", "admin team add Reds", "admin team assign ana reds"]);
    assert_eq!(new_device.ask(&server, "put 0 0 white --json").json()["player"], "ana-2");
    home.ask(&server, "put 5 5 red --name ben").ok();
    home.ask(&server, "admin rename ana BEN").fails(3, "the name BEN is taken");
    home.ask(&server, "admin merge nobody ana").fails(3, "no player is called nobody");
    home.ask(&server, "admin merge ana ana").fails(3, "with themselves");
    run_all(&home, &server, &["admin ban ben", "admin merge ana-2 ana", "admin rename ana Zoë"]);
    home.ask(&server, "admin merge ben Zoë").fails(3, "ben is banned");
    drop(server);

    let server = home.serve("art --cooldown 1h");
    new_device.ask(&server, "put 1 1 red").fails(3, "locked");
    let keys = ["player", "team", "standing", "placed"];
    assert_eq!(
        home.ask(&server, "standings --json").columns(&keys),
        json!([["Zoë", "Reds", 1, 2]])
    );
    assert_eq!(
        home.run("history --json --file art").columns(&["player"]),
        json!([["Zoë"], ["Zoë"], ["ben"]])
    );
    assert_eq!(home.ask(&server, "admin rollback zoë --json").json()["pixels"], 1);
    assert_eq!(home.ask(&server, "get 0 0 --json").json()["player"], Value::Null);
}

#[test]
fn a_rollback_from_before_a_merge_does_not_spread_to_the_other_player() {
    let home = Home::new();
    let server = home.serve("--memory --cooldown 0");
    run_all(
        &home,
        &server,
        &[
            "put 0 0 red",
            "put 1 0 red --name twin",
            "admin rollback twin",
            "admin merge twin ana",
            "put 0 0 black --name vandal",
            "admin rollback vandal",
        ],
    );
    assert_eq!(home.ask(&server, "get 0 0 --json").json()["player"], "ana");
}

#[test]
fn a_moderator_works_from_their_own_folder_and_the_host_takes_each_command_back() {
    let (home, theirs) = (Home::new(), Home::new());
    let mut server = home.serve("art --cooldown 0");
    theirs.ask(&server, "admin players").fails(3, "ana has not played from here");
    theirs.ask(&server, "put 0 0 red").ok();
    theirs.ask(&server, "admin players").fails(3, "ana is no moderator");
    run_all(
        &home,
        &server,
        &[
            "put 0 0 black --name vandal",
            "put 3 3 red --name cy",
            "admin moderator ana",
            "admin moderator cy",
            "admin protect 1,1,1x1",
            "admin doors closed",
        ],
    );
    home.ask(&server, "put 0 0 red --name late").fails(3, "admit the code");
    let listed =
        theirs.ask(&server, "admin players --json").columns(&["name", "address", "waiting"]);
    assert_eq!(
        (&listed[1], &listed[3]),
        (&json!(["vandal", null, false]), &json!(["late", null, true]))
    );
    for verb in
        ["moderator vandal", "merge vandal ana", "new-round", "fill 0,0,1x1 red", "team add a"]
    {
        theirs.ask(&server, &format!("admin {verb}")).fails(3, "only the host can do that");
    }
    theirs.ask(&server, "admin ban cy").fails(3, "cy is a moderator");
    let state = |server: &Server| {
        let players = home.ask(server, "admin players --json").columns(&["name", "banned"]);
        let pixel = home.ask(server, "get 0 0 --json").json();
        (players[1].clone(), pixel, home.ask(server, "status --json").json()["protected"].clone())
    };
    let before = state(&server);
    run_all(
        &theirs,
        &server,
        &[
            "admin admit LATE",
            "admin rename vandal oaf",
            "admin protect 0,0,4x4",
            "admin ban oaf",
            "admin rollback oaf",
        ],
    );
    let orders = home.run("history --orders --json --file art").columns(&["by"]);
    assert_eq!(
        (&orders[3], &orders[4], &orders[8]),
        (&json!(["(host)"]), &json!(["ana"]), &json!(["ana"]))
    );
    server.expect_log("moderator ana: banned oaf");
    theirs.ask(&server, "admin undo 4").fails(3, "only their own commands");
    theirs.ask(&server, "admin undo").ok();
    for number in (5..=8).rev() {
        drop(server);
        server = home.serve("art --cooldown 0");
        home.ask(&server, &format!("admin undo {number}")).ok();
    }
    assert_eq!(state(&server), before);
    home.ask(&server, "put 9 9 red --name late").fails(3, "banned");
    theirs.ask(&server, "admin undo").fails(3, "left to take back");
    home.ask(&server, "admin moderator ana --remove").ok();
    theirs.ask(&server, "admin kick vandal").fails(3, "ana is no moderator");
}

#[test]
fn teams_are_bounded_and_shuffled_evenly() {
    let home = Home::new();
    let server = home.serve("--memory");
    home.ask(&server, "admin team shuffle").fails(3, "there are no teams");
    for number in 0..7 {
        home.ask(&server, &format!("put {number} 0 red --name p{number}")).ok();
    }
    run_all(
        &home,
        &server,
        &["admin team add a", "admin team add b", "admin team add c", "admin team shuffle"],
    );
    let sizes = home.ask(&server, "standings --teams --json").columns(&[
        "place",
        "team",
        "standing",
        "template_percent",
    ]);
    assert_eq!(sizes, json!([[1, "a", 3, null], [2, "b", 2, null], [2, "c", 2, null]]));
    home.ask(&server, "admin team assign p0 d")
        .fails(3, "there is no team d; the teams are a, b, c");
    home.ask(&server, "admin template --clear --team d").fails(3, "there is no team d");
    for number in 3..16 {
        home.ask(&server, &format!("admin team add t{number}")).ok();
    }
    home.ask(&server, "admin team add more").fails(3, "at most 16 teams");
}

#[test]
fn each_round_keeps_its_picture_standings_and_clean_timelapse() {
    let home = Home::new();
    let server = home.serve("art --size 3x1 --cooldown 0");
    run_all(
        &home,
        &server,
        &[
            "put 0 0 red",
            "put 0 0 black --name vandal",
            "put 1 0 black --name vandal",
            "admin ban vandal --rollback",
            "put 1 0 red --name =Zoë",
            "put 2 0 black --name sly",
            "admin finish-in 0",
            "admin new-round",
            "admin grow 4x1",
            "put 3 0 red",
            "admin rollback sly",
        ],
    );
    drop(server);
    let server = home.serve("art --cooldown 0");
    assert_eq!(home.ask(&server, "get 0 0 --json").json()["player"], Value::Null);
    let csv = "\u{feff}place,player,team,standing,placed,quiz_score\r\n1,ana,,1,1,0\r\n1,'=Zoë,,1,1,0\r\n3,sly,,0,1,0\r\n";
    for source in ["", "--file art"] {
        assert_eq!(
            home.ask(&server, &format!("standings --round 1 --csv {source}")).ok().stdout,
            csv
        );
        let now =
            home.ask(&server, &format!("standings --json {source}")).columns(&["place", "placed"]);
        assert_eq!(now, json!([[1, 1], [2, 0], [2, 0]]));
    }
    home.ask(&server, "standings --round 3").fails(3, "there is no round 3");
    for command in ["standings", "history", "export out.png", "timelapse out.gif"] {
        home.run(&format!("{command} --file art --round 0")).fails(2, "there is no round 0");
    }
    home.run("export first.png --file art --round 1").ok();
    assert_eq!(
        Vec::from_iter(read_image(&home.path("first.png")).pixels().map(|it| it.0)),
        [RED, RED, WHITE]
    );
    assert_eq!(home.run("history --json --file art --round 2").columns(&["x"]), json!([[3]]));

    let (blank, one, two) = ([WHITE; 3], [RED, WHITE, WHITE], [RED, RED, WHITE]);
    assert_eq!(frames(&home, "--round 1 --clean"), [blank, one, two]);
    assert!(frames(&home, "--round 1").contains(&vec![BLACK, BLACK, WHITE]));
    let all = frames(&home, "--clean");
    assert!(all.contains(&vec![RED, RED, WHITE, WHITE]) && !all.concat().contains(&BLACK));
    assert_eq!(all.last().unwrap(), &[WHITE, WHITE, WHITE, RED]);
}

#[test]
fn a_new_round_by_mistake_is_taken_back_with_its_counts() {
    let home = Home::new();
    let server = home.serve("--memory --cooldown 0");
    run_all(
        &home,
        &server,
        &[
            "put 0 0 red",
            "admin new-round",
            "admin new-round",
            "admin undo",
            "admin undo",
            "put 1 0 red",
        ],
    );
    assert_eq!(
        home.ask(&server, "standings --json").columns(&["standing", "placed"]),
        json!([[2, 2]])
    );
    home.ask(&server, "standings --round 2").fails(3, "the canvas is in round 1");
}

#[test]
fn a_file_of_the_first_format_has_standings_and_a_clean_timelapse_as_it_is() {
    let home = Home::new();
    let fixture = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/commands-1.termplace");
    std::fs::copy(fixture, home.path("art")).unwrap();
    let standings =
        || home.run("standings --json --file art --round 1").columns(&["player", "standing"]);
    assert_eq!(standings(), json!([["ana", 1]]));
    assert_eq!(frames(&home, "--clean").len(), 3);
    assert!(home.run("history --orders --file art").ok().stdout.contains("banned ben"));
    assert!(std::fs::read(home.path("art")).unwrap() == std::fs::read(fixture).unwrap());
    drop(home.serve("art"));
    assert_eq!(standings(), json!([["ana", 1]]));
}

#[test]
fn a_pixel_comes_back_with_the_last_undo_of_two_rollbacks_whichever_is_first() {
    let home = Home::new();
    let server = home.serve("art --cooldown 0");
    home.ask_all(
        &server,
        "put 0 0 red, admin rollback ana, admin ban ana --rollback, admin undo 1",
    );
    assert!(home.ask(&server, "get 0 0").ok().stdout.contains("white"));
    home.ask(&server, "admin undo 2").ok();
    assert!(home.ask(&server, "get 0 0").ok().stdout.contains("red"));
}

#[test]
fn an_undo_after_a_rollback_of_an_earlier_round_leaves_the_new_round_alone() {
    let home = Home::new();
    let server = home.serve("art --cooldown 0");
    run_all(&home, &server, &["put 0 0 red", "admin new-round", "admin rollback ana"]);
    assert!(home.ask(&server, "admin undo").ok().stdout.contains("rolled back ana"));
    assert_eq!(frames(&home, "--round 1 --clean").last().unwrap()[0], RED);
    run_all(&home, &server, &["admin quiz"]);
    home.ask(&server, "admin new-round").fails(3, "a quiz is on");
    home.ask(&server, "admin undo 1").fails(3, "a quiz is on");
    home.ask(&server, "admin undo").ok();
    assert!(home.ask(&server, "admin undo").ok().stdout.contains("it is round 1 again"));
}
