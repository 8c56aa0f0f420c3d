//! Coming back, linking, revoking, and one's own name.

use super::*;
use crate::client::Identity;
use crate::model::{Arrival, Name, Token};

fn name(text: &str) -> Name {
    Name::lossy(text)
}

/// A person on a new device, who gives a name.
fn arrive(room: &mut Room, as_name: &str) -> usize {
    let client = room.watcher();
    room.session_mut(client).join(Identity::of_person(name(as_name), Token([client as u8; 32])));
    room.settle();
    client
}

fn room_left_by(names: &[&str]) -> Room {
    let mut room = Room::new(&setup("64x40", 10));
    for (x, player) in (0..).zip(names) {
        let client = room.player(player);
        room.place(client, Pixel::new(x, 0, 5));
        room.quit(client);
    }
    room
}

fn word_like(harness: &mut Harness, is_wanted: impl Fn(&&str) -> bool) -> String {
    harness.text().split([' ', '│']).find(is_wanted).expect("it is not shown").to_owned()
}

#[test]
fn whoever_gives_an_absent_players_name_is_asked_and_gets_the_lock_too() {
    let mut room = room_left_by(&["ana"]);
    let client = arrive(&mut room, "Ana");
    let mut ana = Harness::at(room, client, Options::default());
    ana.expect("Is that you?");
    ana.room.pass_ms(4000);
    ana.type_text("y");
    ana.expect("Ask the host to confirm that you are");
    let code = ana.room.session(client).player().unwrap().admit_code().unwrap().to_owned();
    ana.room.admin(AdminCommand::Confirm(vec![(code, name("ana"))])).unwrap();
    ana.expect(" ana · ");
    ana.expect("locked 6s");
    ana.room.admin(AdminCommand::Undo(None)).unwrap();
    ana.expect("has been taken back");
    ana.room.pass_ms(1000);
    ana.expect("Is that you?");
}

#[test]
fn one_key_confirms_all_claims_that_are_not_in_doubt() {
    let mut room = room_left_by(&["ana", "ben", "cy", "dee"]);
    let claimants = ["ana", "ben", "cy", "cy", "dee"].map(|it| arrive(&mut room, it));
    for client in claimants {
        room.session_mut(client).join_again(None, Arrival::Claim);
    }
    room.settle();
    for (client, other) in [(claimants[1], "benny"), (claimants[4], "dd")] {
        room.session_mut(client).join_again(Some(name(other)), Arrival::Ask);
    }
    let host = room.player("teacher");
    room.make_host(host);
    let mut host = Harness::at(room, host, Options::default());
    host.press("x/ben\n");
    host.expect("Somebody says that they are ben. Plays as benny meanwhile");
    host.press("\x1b/cy\na");
    host.expect("Is that really cy? Mind: another claims this name");
    host.press("nC");
    host.expect("Confirmed 3 players");
    let names = |room: &Room| {
        let sessions = claimants.map(|client| room.session(client));
        sessions.map(|it| it.player().filter(|_| it.is_joined()).map(|it| it.name().to_string()))
    };
    let expected = |names: [Option<&str>; 5]| names.map(|it| it.map(str::to_owned));
    assert_eq!(names(&host.room), expected([Some("ana"), Some("ben"), None, None, Some("dee")]));
    host.room.admin(AdminCommand::Undo(None)).unwrap();
    assert_eq!(names(&host.room), expected([None, Some("benny"), None, None, Some("dd")]));
}

#[test]
fn a_code_from_the_list_links_another_device_which_can_then_be_revoked() {
    let mut ana = Harness::new();
    ana.type_text("yl");
    ana.expect("links one device, within 5m");
    let code = word_like(&mut ana, |word| word.len() == 9 && word.as_bytes()[4] == b'-');
    let other = ana.room.watcher();
    ana.room.session_mut(other).join(Identity::linking(&code.to_lowercase(), Token([77; 32])));
    ana.room.pass_ms(1250);
    ana.text();
    ana.expect("The device is linked");
    assert_eq!(ana.room.session(other).player().unwrap().name(), &name("ana"));
    ana.keys(&[Key::Arrow(Direction::Down); 2]);
    ana.type_text("r");
    ana.expect("Shut out device 2 (terminal)?");
    ana.type_text("y");
    let why = ana.room.session(other).final_refusal().unwrap();
    assert!(why.message.starts_with("its player has revoked this device"), "{why:?}");
}

#[test]
fn a_bots_token_is_a_device_of_its_own_also_over_ssh() {
    let options = Options { is_remote: true, ..Options::default() };
    let mut ana = Harness::with(&setup("64x40", 10), options);
    let own = ana.room.session(ana.client).player().unwrap().identity().token;
    let mut show = |keys| {
        ana.type_text(keys);
        ana.text();
        word_like(&mut ana, |word| word.len() == 64)
    };
    let token = show("?B");
    assert_ne!(token, own.to_hex());
    assert_eq!(show(" b"), token);
    ana.type_text(" ");
    ana.expect("2  bot");
    ana.expect_no("3  bot");
}

#[test]
fn a_player_corrects_their_name_but_not_often_and_not_after_the_host() {
    let mut ana = Harness::new();
    ana.room.player("ben");
    for (keys, answer) in [
        ("ynBEN\n", "the name BEN is taken"),
        ("nanna\n", "You are now called anna"),
        ("nannie\n", "you can change your name again in 1m"),
    ] {
        ana.type_text(keys);
        ana.expect(answer);
    }
    let late = ana.room.admin(AdminCommand::Kick(name("ana"))).unwrap_err();
    assert_eq!(late.to_string(), "ana is now called anna");
    ana.room.pass_ms(60_000);
    ana.room.admin(AdminCommand::Rename { name: name("anna"), new_name: name("Ana B") }).unwrap();
    ana.type_text("nannie\n");
    ana.expect("the host has set your name");
    ana.room.admin(AdminCommand::Undo(None)).unwrap();
    ana.type_text("nannie\n");
    ana.expect("You are now called annie");
}

#[test]
fn a_name_can_be_corrected_at_closed_doors() {
    let mut room = Room::new(&setup("64x40", 10));
    room.admin(AdminCommand::Doors { closed: true }).unwrap();
    let client = arrive(&mut room, "bne");
    let mut ben = Harness::at(room, client, Options::default());
    ben.type_text("cAAAA\n");
    ben.expect("That code is wrong");
    ben.type_text("b");
    ben.expect("The doors are closed");
    ben.type_text("nben\nnrude\n");
    ben.expect("you keep the name ben");
    assert_eq!(ben.room.admin(AdminCommand::Admit("ben".into())).unwrap().report, "admitted ben");
}
