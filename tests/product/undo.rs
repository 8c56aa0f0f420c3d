//! `admin undo` takes back what it says, and nothing else.

use serde_json::{Value, json};

use crate::support::{Home, Server, read_image};

/// All that the commands show of a canvas.
fn everything(home: &Home, server: &Server) -> Value {
    let mut status = home.ask(server, "status --json").json();
    for changing in ["placements", "online", "watchers"] {
        status[changing].take();
    }
    home.ask(server, "export now.png").ok();
    let table = |flags: &str| home.ask(server, &format!("standings {flags}")).ok().stdout;
    json!({
        "status": status,
        "players": home.ask(server, "admin players --json").columns(&["name", "banned", "team", "moderator", "placements"]),
        "tables": [table(""), table("--teams"), table("--round 1"), table("--round 1 --teams")],
        "picture": read_image(&home.path("now.png")).into_raw(),
    })
}

/// Round 2 with two teams. cy is a moderator, and has a folder of their own.
fn second_round(cy: &Home) -> (Home, Server) {
    let home = Home::new();
    image::RgbImage::from_pixel(2, 1, image::Rgb([0xE5, 0, 0]))
        .save(home.path("logo.png"))
        .unwrap();
    let server = home.serve("art --size 6x4 --cooldown 0");
    cy.ask(&server, "put 5 3 green --name cy").ok();
    home.ask_all(
        &server,
        "put 0 0 red, put 1 1 blue --name ben, admin moderator cy, admin team add north, admin team add south, \
         admin team assign ana north, admin template logo.png --team north, admin new-round, \
         put 0 0 red, put 1 0 blue --name ben, put 2 0 blue --name ben, admin protect 4,2,2x1",
    );
    (home, server)
}

#[test]
fn each_verb_is_taken_back_whole_also_after_a_crash() {
    let (home, mut server) = second_round(&Home::new());
    let verbs = [
        "ban ben",
        "ban ben --rollback",
        "rename ben Zoë",
        "merge ben ana",
        "merge ana ben",
        "moderator ben",
        "moderator cy --remove",
        "team add east",
        "team remove north",
        "team assign ana south",
        "team shuffle",
        "new-round",
        "rollback ana",
        "restore 0,0,6x4 --to 1h",
        "fill 0,0,2x2 black",
        "protect 3,2,2x2",
        "unprotect 5,2,1x1",
        "pause",
        "cooldown 1h",
        "grow 9x9",
        "say hello",
        "title Art",
        "doors closed",
        "finish-in 1h",
        "finish-in 0",
        "template --clear --team north",
        "template logo.png --team south",
    ];
    let before = everything(&home, &server);
    for verb in verbs {
        let number = home.ask(&server, &format!("admin {verb} --json")).json()["number"].clone();
        assert_ne!(everything(&home, &server), before, "{verb}");
        drop(server);
        server = home.serve("art --cooldown 0");
        let undone = home.ask(&server, "admin undo").ok().stdout;
        assert!(undone.starts_with(&format!("took back command {number},")), "{verb}: {undone}");
        assert_eq!(everything(&home, &server), before, "{verb}");
    }
}

#[test]
fn a_later_decision_about_the_same_thing_stands() {
    let cy = Home::new();
    let (home, server) = second_round(&cy);
    let cases = [
        ("rename ben oaf", "rename oaf ben"),
        ("protect 0,0,2x2", "protect 0,0,3x3"),
        ("ban ben", "ban ben"),
    ];
    for (theirs, ours) in cases {
        let number =
            cy.ask(&server, &format!("admin {theirs} --name cy --json")).json()["number"].clone();
        home.ask(&server, &format!("admin {ours}")).ok();
        let decided = everything(&home, &server);
        cy.ask(&server, "admin undo --name cy").fails(3, "has since decided");
        home.ask(&server, &format!("admin undo {number}")).fails(3, "has since decided");
        assert_eq!(everything(&home, &server), decided, "{theirs}");
    }
    home.ask_all(&server, "admin title Monday");
    drop(server);
    let server = home.serve("art --cooldown 0 --title Tuesday");
    home.ask(&server, "admin undo").fails(3, "a flag of `serve` has since decided");
}

#[test]
fn the_printed_line_takes_back_its_own_command_whatever_came_since() {
    let cy = Home::new();
    let (home, server) = second_round(&cy);
    let hint = |ran: crate::support::Ran| {
        ran.ok().stderr.trim().replace("To take that back: termplace ", "")
    };
    let fill = hint(home.ask(&server, "admin fill 0,0,4x1 black"));
    let ban = hint(cy.ask(&server, "admin ban ben --rollback --name cy"));
    home.ask(&server, "admin fill 3,0,1x2 black").ok();
    let row = || {
        Vec::from_iter(
            (0..4)
                .map(|x| home.ask(&server, &format!("get {x} 0 --json")).json()["player"].clone()),
        )
    };
    home.run(&fill).ok();
    assert_eq!(json!(row()), json!(["ana", null, null, "(host)"]));
    home.ask(&server, "put 0 3 red --name ben").fails(3, "banned");
    home.run(&fill).fails(3, "has done that already");
    cy.run(&ban).ok();
    assert_eq!(json!(row()), json!(["ana", "ben", "ben", "(host)"]));
}

#[test]
fn an_undo_that_would_destroy_something_changes_nothing() {
    let (home, server) = second_round(&Home::new());
    let refuses = |number: &str, why| {
        let before = everything(&home, &server);
        home.ask(&server, &format!("admin undo {number}")).fails(3, why);
        assert_eq!(everything(&home, &server), before);
    };
    refuses("6", "people have played in round 2");
    refuses("2", "has since decided");
    refuses("99", "there is no command 99");
    home.ask_all(&server, "admin grow 9x9, put 8 8 red");
    refuses("", "the new part has been painted on");
    home.ask_all(&server, "admin finish-in 0, admin resume, put 3 3 red");
    refuses("", "people have played since");
    home.ask_all(&server, "admin rename ben Zoë");
    Home::new().ask(&server, "put 0 3 red --name ben").ok();
    refuses("", "somebody else has the name ben");
}

#[test]
fn players_who_are_parted_again_have_their_own_locks() {
    let home = Home::new();
    let server = home.serve("--memory --cooldown 1h");
    home.ask_all(&server, "put 0 0 red, token --name ben, admin merge ana ben");
    home.ask(&server, "put 1 1 red --name ben").fails(3, "locked");
    home.ask_all(&server, "admin undo, put 1 1 red --name ben");
    home.ask(&server, "put 2 2 red").fails(3, "locked");
}

/// tests/fixtures/README.md tells the file's story.
#[test]
fn commands_that_were_stored_in_format_2_are_taken_back_as_far_as_it_kept_them() {
    let home = Home::new();
    home.copy_fixture("event-2/canvas.termplace", "art");
    let server = home.serve("art");
    home.ask_all(&server, "admin undo, admin undo, admin undo 24, admin undo 15, admin undo 10");
    assert_eq!(home.ask(&server, "get 4 0 --json").json()["player"], Value::Null);
    assert_eq!(home.ask(&server, "status --json").json()["protected"], json!([]));
    let first = home.ask(&server, "standings --round 1 --json").columns(&["player", "standing"]);
    assert_eq!(first, json!([["ana", 3], ["Zoë", 2], ["vandal", 2], ["cy", 1]]));
    home.ask(&server, "admin undo").fails(3, "termplace 0.1 did not record");
    home.ask(&server, "admin undo 16").fails(3, "command 17 has done that already");
    home.ask(&server, "admin undo 20").fails(3, "people have played in round 3");
}
