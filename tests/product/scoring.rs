//! The team that does the task wins.

use serde_json::{Value, json};

use crate::support::{Home, Server};

/// ana of north has two red pixels and a white one to paint from 0,0, and ben of south from 0,1.
fn race() -> (Home, Server) {
    let home = Home::new();
    let color = |x, _| image::Rgb(if x < 2 { [0xE5, 0, 0] } else { [0xFF; 3] });
    image::RgbImage::from_fn(3, 1, color).save(home.path("flag.png")).unwrap();
    let server = home.serve("art --size 8x3 --cooldown 0");
    home.ask_all(
        &server,
        "token, token --name ben, admin team add north, admin team add south, admin team assign ana north, \
         admin team assign ben south, admin template flag.png --team north, \
         admin template flag.png --team south --at 0,1",
    );
    (home, server)
}

fn table(home: &Home, server: &Server, flags: &str) -> Value {
    let [served, read] = ["", "--file art"].map(|source| {
        let ran = home.ask(server, &format!("standings --teams --json {flags} {source}"));
        ran.columns(&["place", "team", "template_percent"])
    });
    assert_eq!(served, read);
    served
}

#[test]
fn a_blob_loses_unless_the_host_counts_pixels() {
    let (home, server) = race();
    assert_eq!(table(&home, &server, ""), json!([[1, "north", 0], [1, "south", 0]]));
    home.ask_all(
        &server,
        "put 5 0 blue, put 6 0 blue, put 7 0 blue, put 2 0 blue, put 2 0 white, put 0 1 red --name ben",
    );
    let by_template = json!([[1, "south", 50], [2, "north", 0]]);
    assert_eq!(table(&home, &server, ""), by_template);
    home.ask_all(&server, "admin scoring pixels");
    assert_eq!(table(&home, &server, ""), json!([[1, "north", 0], [2, "south", 50]]));
    home.ask_all(&server, "admin undo, admin finish-in 0, admin scoring pixels, admin new-round");
    assert_eq!(table(&home, &server, "--round 1"), by_template);
}

#[test]
fn the_first_to_finish_stays_first_once_a_vandals_work_is_mended() {
    let (home, server) = race();
    home.ask_all(
        &server,
        "put 0 0 red, put 0 1 red --name ben, put 1 1 red --name ben, put 1 0 red",
    );
    let finished = json!([[1, "south", 100], [2, "north", 100]]);
    assert_eq!(table(&home, &server, ""), finished);
    home.ask_all(&server, "put 1 1 black --name mal");
    assert_eq!(table(&home, &server, ""), json!([[1, "north", 100], [2, "south", 50]]));
    home.ask_all(&server, "admin ban mal --rollback");
    assert_eq!(table(&home, &server, ""), finished);
    home.ask_all(&server, "put 0 1 black, put 0 1 red, put 7 2 red --name cy, admin finish-in 0");
    assert_eq!(table(&home, &server, ""), finished);
    home.ask_all(&server, "admin rollback cy");
    assert_eq!(table(&home, &server, ""), finished);
}

#[test]
fn a_terms_table_adds_up_every_round() {
    let (home, server) = race();
    home.ask_all(
        &server,
        "put 0 0 red, put 1 0 red, admin new-round, put 0 1 red --name ben, admin new-round, \
         put 1 1 red --name ben, admin new-round",
    );
    assert_eq!(table(&home, &server, "--all-rounds"), json!([[1, "south", 33], [2, "north", 33]]));
    let wins =
        home.ask(&server, "standings --teams --all-rounds --json").columns(&["team", "wins"]);
    assert_eq!(wins, json!([["south", 2], ["north", 1]]));
    let players = home.ask(&server, "standings --all-rounds --json").columns(&["player", "placed"]);
    assert_eq!(players, json!([["ana", 2], ["ben", 2]]));
    home.ask(&server, "standings --all-rounds --round 1").fails(2, "--round");
}
