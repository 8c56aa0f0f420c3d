//! The timeline over the game and over the console, and a player's own part.

use super::*;
use crate::model::{ColorIndex, Name};

const BLUE: Color = Color::Rgb(0, 0, 0xEA);

/// ana has two red pixels, and ben one orange. mal has painted blue over one of ana's, and has been rolled back.
fn after_a_vandal() -> Harness {
    let mut ana = Harness::with(&setup("20x10", 0), Options::default());
    let [ben, mal] = ["ben", "mal"].map(|name| ana.room.player(name));
    for (client, x, color) in
        [(ben, 10, 6), (ana.client, 10, 5), (mal, 10, 13), (ben, 2, 6), (ana.client, 3, 5)]
    {
        ana.room.place(client, Pixel::new(x, 5, color));
        ana.room.pass_ms(1000);
    }
    ana.room.admin(AdminCommand::Ban { name: Name::lossy("mal"), rollback: true }).unwrap();
    ana
}

fn shows(harness: &mut Harness, color: Color) -> bool {
    harness.screen().content.iter().any(|cell| cell.bg == color)
}

#[test]
fn a_player_scrubs_the_clean_history_and_can_place_nothing_in_it() {
    let mut ana = after_a_vandal();
    ana.press("z,,,");
    ana.expect("THE PAST");
    ana.expect("0 of 4 placements");
    for caption in ["ben at 10,5", "ana at 10,5", "ben at 2,5", "ana at 3,5"] {
        ana.press(".");
        ana.expect(caption);
        assert!(!shows(&mut ana, BLUE));
    }
    ana.press("i");
    ["ana red", "ben orange", "before that it was blank"].iter().for_each(|it| ana.expect(it));
    ana.expect_no("mal");
    ana.press("\x1bm");
    ana.expect("Your place is 1 of 2, with 2 pixels standing of 2 placed");
    assert_eq!([RED, ORANGE].map(|it| shows(&mut ana, it)), [true, false]);
    ana.press("\n\n\x1b");
    ana.expect("Enter Enter");
    assert_eq!(ana.placed().len(), 6);
}

#[test]
fn it_starts_with_the_last_round_that_has_pixels_and_gives_way_to_a_finish() {
    let mut ana = after_a_vandal();
    ana.room.admin(AdminCommand::NewRound).unwrap();
    ana.press("z    ");
    ana.expect(" round 1 ━");
    ana.press("]");
    ana.expect("Nothing has been placed in this round");
    ana.room.admin(AdminCommand::FinishIn(Duration::ZERO)).unwrap();
    ana.press("f");
    ana.expect("You have placed no pixel in this round");
    assert!(shows(&mut ana, WHITE));
}

#[test]
fn it_shows_at_once_what_the_host_says_and_takes_back() {
    let mut ana = after_a_vandal();
    ana.press("z,,,...");
    ana.expect("ben at 2,5");
    ana.room.admin(AdminCommand::Say("Look up".into())).unwrap();
    ana.room.admin(AdminCommand::Ban { name: Name::lossy("ben"), rollback: true }).unwrap();
    ana.press("f");
    ["Look up", "2 of 2 placements"].iter().for_each(|it| ana.expect(it));
}

#[test]
fn it_goes_on_after_a_lost_connection() {
    let mut ana = after_a_vandal();
    ana.press("z,,,");
    let now = ana.room.now().moment;
    ana.room.session_mut(ana.client).handle_closed("cut", now);
    ana.expect("There is no connection");
    ana.press(&".f".repeat(5));
    ana.expect("4 of 4");
}

#[test]
fn the_host_sees_all_of_it_and_restores_the_moment_on_screen() {
    let mut ana = after_a_vandal();
    ana.room.make_host(ana.client);
    ana.press("xz,,,");
    ana.expect("mal at 10,5");
    assert!(shows(&mut ana, BLUE));
    ana.press(",,r");
    ana.expect("Restore 20x10 at 0,0 to");
    ana.expect("3 pixels");
    ana.press("y");
    let colors = [10, 2, 3].map(|x| ana.room.store.canvas().get(Position::new(x, 5)).unwrap());
    assert_eq!(colors, [6, 0, 0].map(ColorIndex));
}

#[test]
fn at_the_finish_a_player_sees_their_place_and_their_pixels_and_then_their_teams() {
    let mut ana = after_a_vandal();
    let team = Name::lossy("north");
    ana.room.admin(AdminCommand::AddTeam(team.clone())).unwrap();
    for name in ["ana", "ben"].map(Name::lossy) {
        ana.room.admin(AdminCommand::Assign { name, team: team.clone() }).unwrap();
    }
    ana.room.admin(AdminCommand::FinishIn(Duration::ZERO)).unwrap();
    for (key, words, lit) in [
        ("f", "Your place is 1 of 2", [true, false, false]),
        ("m", "the pixels of north", [true, true, false]),
        ("m", "m my pixels", [true, true, true]),
    ] {
        ana.press(key);
        [words, "north wins"].iter().for_each(|it| ana.expect(it));
        assert_eq!([RED, ORANGE, WHITE].map(|it| shows(&mut ana, it)), lit);
    }
}
