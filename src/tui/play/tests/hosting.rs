//! What the host does, as players see it, and the host's own tools.

use super::*;
use crate::model::{IndexedImage, Name};

fn area(text: &str) -> Area {
    text.parse().unwrap()
}

fn host() -> Desk {
    let mut desk = Desk::new();
    desk.room.make_host(desk.client);
    desk
}

#[test]
fn a_protected_area_shows_before_a_turn_is_spent_on_it() {
    let mut desk = Desk::new();
    desk.room.admin(AdminCommand::Protect(area("30,19,5x3"))).unwrap();
    assert_eq!(
        [desk.look_at(30, 19).0, desk.look_at(32, 20).0, desk.look_at(29, 19).0],
        ["┌┄", "××", "  "]
    );
    desk.expect("32,20 is protected");
    desk.type_text("\n\n");
    desk.expect(" ready ");
    assert_eq!(desk.placed(), []);
    desk.room.admin(AdminCommand::Unprotect(area("32,20,1x1"))).unwrap();
    desk.type_text("\n\n");
    assert_eq!(desk.placed().len(), 1);
}

#[test]
fn an_event_counts_down_freezes_shows_its_leaders_and_reopens() {
    let mut desk = Desk::new();
    desk.type_text("\n\n");
    desk.room.admin(AdminCommand::Say("Draw a \x1b[2Jcat".to_owned())).unwrap();
    desk.room.admin(AdminCommand::FinishIn(Duration::from_secs(20))).unwrap();
    desk.room.pass_ms(5000);
    desk.expect("Finishes in 15s");
    desk.expect("Draw a [2Jcat");
    desk.room.pass_ms(15_000);
    desk.expect("Final standings");
    desk.expect(" 1  ana");
    desk.keys(&[Key::Escape]);
    desk.type_text("d\n\n");
    desk.expect("Not placed: the event has finished");
    assert_eq!(desk.room.admin(AdminCommand::Resume).unwrap().report, "reopened the canvas");
    desk.type_text("d\n\n");
    assert_eq!(desk.placed().len(), 2);
}

#[test]
fn a_shorter_cooldown_cuts_a_lock_and_a_longer_one_does_not_stretch_it() {
    let mut desk = Desk::new();
    desk.type_text("\n\n");
    for (seconds, shown) in [(60, "locked 10s"), (3, "locked 3s"), (60, "locked 3s")] {
        desk.room.admin(AdminCommand::Cooldown(Duration::from_secs(seconds))).unwrap();
        desk.expect(shown);
    }
}

#[test]
fn the_canvas_grows_live_and_a_shared_template_can_be_hidden() {
    let mut desk = Desk::new();
    desk.type_text("\n\n");
    let size = "100x50".parse().unwrap();
    desk.room.admin(AdminCommand::Grow(size)).unwrap();
    let stencil = IndexedImage::new("2x1".parse().unwrap(), vec![5, 6]).unwrap();
    let template = Template::new(stencil, Position::new(98, 49), size).unwrap();
    desk.room.admin(AdminCommand::Template(Some(template))).unwrap();
    desk.type_text("d");
    assert_eq!(desk.look_at(32, 20).1, RED);
    desk.expect("template 0/2");
    desk.type_text("n");
    assert_eq!(desk.cursor().1, 49);
    desk.type_text("t");
    desk.expect("template hidden");
    desk.room.admin(AdminCommand::Template(None)).unwrap();
    desk.expect_no("template");
}

#[test]
fn a_banned_player_watches_and_a_new_name_from_there_waits_for_its_code() {
    let mut room = Room::new(&setup("64x40", 0));
    room.address = [192, 0, 2, 9].into();
    let [vandal, neighbour] = ["mal", "ben"].map(|name| room.player(name));
    room.admin(AdminCommand::Ban { name: Name::lossy("MAL"), rollback: false }).unwrap();
    let mut desk = Desk::at(room, vandal, Options::default());
    desk.expect("The host has banned you");
    desk.room.place(neighbour, Pixel::new(30, 22, 5));
    assert_eq!(desk.look_at(30, 22).1, RED);

    let newcomer = desk.room.player("innocent");
    let mut desk = Desk::at(desk.room, newcomer, Options::default());
    let text = desk.text();
    let below_plea = text.lines().skip_while(|row| !row.contains("admit the code")).nth(1).unwrap();
    let code = String::from_iter(below_plea.chars().filter(char::is_ascii_alphanumeric));
    assert!(desk.room.admin(AdminCommand::Admit("ZZZZ".to_owned())).is_err());
    let admitted = desk.room.admin(AdminCommand::Admit(code.to_lowercase())).unwrap();
    assert_eq!(admitted.report, "admitted innocent from 192.0.2.9");
    desk.expect(" ready ");
    assert!(!desk.room.session(vandal).is_joined());
    desk.room.admin(AdminCommand::Unban(Name::lossy("mal"))).unwrap();
    assert!(desk.room.session(vandal).is_joined());
}

#[test]
fn the_key_is_no_use_from_another_machine_and_the_tools_need_it() {
    let mut room = Room::new(&setup("64x40", 0));
    room.address = [192, 0, 2, 9].into();
    let remote = room.player("mal");
    room.make_host(remote);
    room.session_mut(remote).admin(AdminCommand::Pause);
    let mut desk = Desk::at(room, remote, Options::default());
    desk.type_text("x");
    desk.expect_no("host tools");
    desk.expect("Not done: the host's commands work only on");
    desk.expect_no("Paused");
}

#[test]
fn the_host_selects_with_the_mouse_to_fill_protect_and_restore() {
    let mut desk = host();
    desk.room.pass_ms(60_000);
    let select = |desk: &mut Desk| {
        desk.mouse(Mouse::Press, desk.cell_of(22, 16));
        desk.mouse(Mouse::Drag, desk.cell_of(21, 15));
        desk.mouse(Mouse::Release, desk.cell_of(20, 15));
    };
    desk.type_text("x");
    select(&mut desk);
    desk.type_text("f");
    desk.expect("Fill 20,15,3x2 with red?");
    desk.type_text("nfy");
    desk.expect("Filled 6 pixels");
    assert_eq!(desk.look_at(22, 16).1, RED);
    select(&mut desk);
    desk.type_text("p");
    desk.expect("Protected 6 pixels");
    desk.type_text("\nd\nr30s\n");
    desk.expect("Restored 2 pixels");
    assert_eq!([20, 21, 22].map(|x| desk.look_at(x, 15).1), [WHITE, WHITE, RED]);
}

#[test]
fn the_host_bans_the_author_under_the_cursor_after_a_yes() {
    let mut desk = host();
    let vandal = desk.room.player("mal");
    desk.room.place(vandal, Pixel::new(32, 20, 6));
    desk.type_text("x");
    desk.room.pass_ms(250);
    desk.type_text("b");
    desk.expect("Ban mal and take back");
    desk.type_text("\n");
    assert!(desk.room.session(vandal).is_joined());
    desk.type_text("by");
    desk.expect("Banned mal: restored 1 pixel");
    assert_eq!(desk.look_at(32, 20).1, WHITE);
}
