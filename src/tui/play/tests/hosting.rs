//! What the host does, as players see it.

use super::*;
use crate::model::{IndexedImage, Name};

fn area(text: &str) -> Area {
    text.parse().unwrap()
}

fn host() -> Harness {
    let mut ana = Harness::new();
    ana.room.make_host(ana.client);
    ana
}

#[test]
fn a_protected_area_shows_before_a_turn_is_spent_on_it() {
    let mut ana = Harness::new();
    ana.room.admin(AdminCommand::Protect(area("30,19,5x3"))).unwrap();
    assert_eq!(
        [ana.look_at(30, 19).0, ana.look_at(32, 20).0, ana.look_at(29, 19).0],
        ["┌┄", "××", "  "]
    );
    ana.expect("32,20 is protected");
    ana.type_text("\n\n");
    ana.expect(" ready ");
    assert_eq!(ana.placed(), []);
    ana.room.admin(AdminCommand::Unprotect(area("32,20,1x1"))).unwrap();
    ana.type_text("\n\n");
    assert_eq!(ana.placed().len(), 1);
}

#[test]
fn an_event_counts_down_freezes_shows_its_leaders_and_reopens() {
    let mut ana = Harness::new();
    ana.type_text("\n\n");
    ana.room.admin(AdminCommand::Say("Draw a \x1b[2Jcat".to_owned())).unwrap();
    ana.room.admin(AdminCommand::FinishIn(Duration::from_secs(20))).unwrap();
    ana.room.pass_ms(5000);
    ana.expect("Finishes in 15s");
    ana.expect("Draw a [2Jcat");
    ana.room.pass_ms(15_000);
    ana.expect("Final standings");
    ana.expect(" 1  ana");
    ana.keys(&[Key::Escape]);
    ana.type_text("d\n\n");
    ana.expect("Not placed: the event has finished");
    assert_eq!(ana.room.admin(AdminCommand::Resume).unwrap().report, "reopened the canvas");
    ana.type_text("d\n\n");
    assert_eq!(ana.placed().len(), 2);
}

#[test]
fn a_shorter_cooldown_cuts_a_lock_and_a_longer_one_does_not_stretch_it() {
    let mut ana = Harness::new();
    ana.type_text("\n\n");
    for (seconds, shown) in [(60, "locked 10s"), (3, "locked 3s"), (60, "locked 3s")] {
        ana.room.admin(AdminCommand::Cooldown(Duration::from_secs(seconds))).unwrap();
        ana.expect(shown);
    }
}

#[test]
fn the_canvas_grows_live_and_a_shared_template_can_be_hidden() {
    let mut ana = Harness::new();
    ana.type_text("\n\n");
    let size = "100x50".parse().unwrap();
    ana.room.admin(AdminCommand::Grow(size)).unwrap();
    let image = IndexedImage::new("2x1".parse().unwrap(), vec![5, 6]).unwrap();
    let template = Template::new(image, Position::new(98, 49), size).unwrap();
    ana.room.admin(AdminCommand::Template(Some(template))).unwrap();
    ana.type_text("d");
    assert_eq!(ana.look_at(32, 20).1, RED);
    ana.expect("template 0/2");
    ana.type_text("n");
    assert_eq!(ana.cursor().1, 49);
    ana.type_text("t");
    ana.expect("template hidden");
    ana.room.admin(AdminCommand::Template(None)).unwrap();
    ana.expect_no("template");
}

#[test]
fn a_banned_player_watches_and_a_new_name_from_there_waits_for_its_code() {
    let mut room = Room::new(&setup("64x40", 0));
    room.address = [192, 0, 2, 9].into();
    let [vandal, neighbour] = ["mal", "ben"].map(|name| room.player(name));
    room.admin(AdminCommand::Ban { name: Name::lossy("MAL"), rollback: false }).unwrap();
    let mut ana = Harness::at(room, vandal, Options::default());
    ana.expect("The host has banned you");
    ana.room.place(neighbour, Pixel::new(30, 22, 5));
    assert_eq!(ana.look_at(30, 22).1, RED);

    let newcomer = ana.room.player("innocent");
    let mut ana = Harness::at(ana.room, newcomer, Options::default());
    let text = ana.text();
    let below_plea = text.lines().skip_while(|row| !row.contains("admit the code")).nth(1).unwrap();
    let code = String::from_iter(below_plea.chars().filter(char::is_ascii_alphanumeric));
    assert!(ana.room.admin(AdminCommand::Admit("ZZZZ".to_owned())).is_err());
    let admitted = ana.room.admin(AdminCommand::Admit(code.to_lowercase())).unwrap();
    assert_eq!(admitted.report, "admitted innocent");
    ana.expect(" ready ");
    assert!(!ana.room.session(vandal).is_joined());
    ana.room.admin(AdminCommand::Unban(Name::lossy("mal"))).unwrap();
    assert!(ana.room.session(vandal).is_joined());
}

#[test]
fn the_key_is_no_use_from_another_machine_and_the_tools_need_it() {
    let mut room = Room::new(&setup("64x40", 0));
    room.address = [192, 0, 2, 9].into();
    let remote = room.player("mal");
    room.make_host(remote);
    room.session_mut(remote).admin(AdminCommand::Pause);
    let mut ana = Harness::at(room, remote, Options::default());
    ana.type_text("x");
    ana.expect("x is for the host's tools");
    ana.expect_no("Paused");
}

#[test]
fn a_warning_from_the_server_stays_until_it_is_replaced_or_closed() {
    let mut ana = host();
    ana.play_screen.handle_warning("the disk is full");
    ana.room.pass_ms(600_000);
    ana.keys(&[Key::Escape, Key::Enter, Key::Enter]);
    ana.expect("Server: the disk is full");
    assert_eq!((ana.screen()[(0, 1)].bg, ana.placed().len()), (crate::tui::theme::DANGER, 1));
    ana.play_screen.handle_warning("the disk works again");
    ana.expect_no("is full");
    ana.type_text("c");
    ana.expect_no("Server:");
    ana.play_screen.handle_warning(&"long ".repeat(200));
    ana.resize(36, 12);
    ana.expect("locked");
    ana.click((5, 1));
    ana.expect_no("Server:");
}

#[test]
fn a_player_is_told_why_a_long_command_holds_their_pixel() {
    let mut ana = Harness::with(&setup("400x400", 0), Options::default());
    let host = ana.room.watcher();
    ana.room.make_host(host);
    ana.room.disk_stalled = true;
    let fill = AdminCommand::Fill { area: area("0,0,400x400"), color: crate::model::ColorIndex(5) };
    ana.room.session_mut(host).admin(fill);
    ana.room.settle();
    ana.room.run_jobs(1);
    ana.room.pass_ms(500);
    ana.room.run_jobs(1);
    ana.expect("The host is filling an area (20%); pixels wait until that is done");
    ana.room.disk_stalled = false;
    ana.room.settle();
    ana.expect_no("The host is");
}

#[test]
fn at_an_address_limit_a_newcomer_gets_a_code_and_comes_in_when_the_host_raises_it() {
    let mut room = Room::new(&setup("64x40", 0));
    room.admin(AdminCommand::PlayersPerAddress(1)).unwrap();
    room.address = [192, 0, 2, 9].into();
    room.player("mal");
    let (admitted, waiting) = (room.player("ben"), room.player("cy"));
    let code = room.session(admitted).player().unwrap().admit_code().unwrap().to_owned();
    room.admin(AdminCommand::Admit(code)).unwrap();
    assert!(room.session(admitted).is_joined());

    let mut cy = Harness::at(room, waiting, Options::default());
    cy.expect("192.0.2.9 has its limit of players (1)");
    cy.room.admin(AdminCommand::PlayersPerAddress(3)).unwrap();
    assert!(cy.room.session(waiting).is_joined());
}
