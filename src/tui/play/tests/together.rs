//! Intents, the panel and the projector: what needs other people.

use super::*;
use crate::client::Wanted;
use crate::model::Name;

pub fn announce_intent(ana: &mut Harness, client: usize, x: u16, y: u16) {
    ana.room
        .session_mut(client)
        .subscriptions
        .set_wanted(Wanted { intent: Some(Position::new(x, y)), ..Wanted::default() });
    ana.room.pass_ms(500);
}

pub fn intents_seen(ana: &mut Harness, client: usize) -> Vec<String> {
    ana.screen();
    ana.room.pass_ms(500);
    let intents = ana.room.session(client).subscriptions.intents();
    intents.iter().map(|it| format!("{} {}", it.name, it.position)).collect()
}

#[test]
fn the_cursor_tells_who_painted_a_pixel_and_picks_its_colour() {
    let mut ana = Harness::new();
    let ben = ana.room.player("ben");
    ana.room.place(ben, Pixel::new(20, 15, 6));
    assert_eq!(ana.look_at(20, 15), ("░░".into(), ORANGE));
    ana.room.pass_ms(120_000);
    assert_eq!(ana.look_at(20, 15), ("  ".into(), ORANGE));
    ana.mouse(Mouse::RightPress, ana.cell_of(20, 15));
    assert_eq!(ana.look_at(32, 20), ("[]".into(), ORANGE));
    ana.type_text("e");
    ana.expect("Picked white");
    ana.mouse(Mouse::Move, ana.cell_of(20, 15));
    ana.room.pass_ms(250);
    ana.expect("20,15 is orange, by ben 2m ago");
}

#[test]
fn a_selected_pixel_is_an_intent_and_a_hovered_one_is_not() {
    let mut ana = Harness::new();
    let [near, far] = [(), ()].map(|()| ana.room.watcher());
    for (client, corner) in [(near, Position::new(30, 30)), (far, Position::new(5, 5))] {
        let areas = vec![Area::spanning(Position::default(), corner)];
        ana.room
            .session_mut(client)
            .subscriptions
            .set_wanted(Wanted { areas, ..Wanted::default() });
    }
    ana.mouse(Mouse::Move, ana.cell_of(20, 15));
    assert_eq!(intents_seen(&mut ana, near), [""; 0]);
    ana.click(ana.cell_of(21, 15));
    assert_eq!(intents_seen(&mut ana, near), ["ana 21,15"]);
    assert_eq!(intents_seen(&mut ana, far), [""; 0]);
    ana.type_text("\n\n");
    assert_eq!(intents_seen(&mut ana, near), [""; 0]);
    ana.type_text("s\n");
    assert_eq!(intents_seen(&mut ana, near), ["ana 21,16"], "also while locked");
    ana.room.pass_ms(60_000);
    assert_eq!(intents_seen(&mut ana, near), [""; 0], "it expires");
}

#[test]
fn an_intent_shows_with_its_name_and_warns_a_rival() {
    let mut ana = Harness::new();
    let ben = ana.room.player("ben");
    ana.screen();
    announce_intent(&mut ana, ben, 20, 15);
    assert_eq!((ana.look_at(20, 15), ana.look_at(20, 14).0), (("()".into(), WHITE), "be".into()));
    ana.click(ana.cell_of(20, 15));
    ana.expect("ben is aiming at 20,15 too");
}

#[test]
fn the_panel_lists_players_latest_pixels_and_leaders() {
    let mut ana = Harness::with(&setup("64x40", 0), Options::default());
    let ben = ana.room.player("ben");
    for (x, y) in [(0, 0), (1, 0), (32, 20)] {
        ana.room.place(ben, Pixel::new(x, y, 6));
    }
    ana.type_text("\n\n");
    ana.keys(&[Key::Tab]);
    ana.room.pass_ms(1000);
    let text = ana.text().split(' ').filter(|word| !word.is_empty()).collect::<Vec<_>>().join(" ");
    for wanted in ["ana, ben", "1 ana 32,20 now", "3 ben 0,0 now", "ben 2 3", "ana 1 1"] {
        assert!(text.contains(wanted), "{wanted} in {text}");
    }
    ana.type_text("2");
    assert_eq!((ana.cursor(), ana.cell_of(0, 0)), ((1, 0), (1, 2)));
    ana.click((60, 5));
    assert_eq!(ana.cursor(), (32, 20));
}

#[test]
fn latest_has_only_what_stands_in_this_round() {
    let mut room = crate::testing::Room::new(&setup("64x40", 0));
    let [ana, ben] = ["ana", "ben"].map(|name| room.player(name));
    let latest = |room: &mut crate::testing::Room| {
        let recent = room.store.reader().recent(room.now().wall).unwrap();
        Vec::from_iter(recent.iter().map(|it| format!("{} {}", it.name, it.pixel.position)))
    };
    for (player, x) in [(ana, 0), (ana, 1), (ben, 0), (ben, 2), (ana, 3)] {
        room.place(player, Pixel::new(x, 0, 5 + player as u8));
    }
    room.session_mut(ana).request(crate::model::Request::Undo);
    room.settle();
    assert_eq!(latest(&mut room), ["ben 2,0", "ben 0,0", "ana 1,0"]);
    room.admin(AdminCommand::Rollback { name: Name::lossy("ben"), since: None, area: None })
        .unwrap();
    assert_eq!(latest(&mut room), ["ana 1,0", "ana 0,0"]);
    let to = room.now().wall + std::time::Duration::from_millis(1);
    room.pass_ms(10);
    room.admin(AdminCommand::NewRound).unwrap();
    let restored =
        room.admin(AdminCommand::Restore { area: "0,0,9x9".parse().unwrap(), to }).unwrap();
    assert_eq!((restored.pixels, latest(&mut room)), (2, Vec::new()));
}

#[test]
fn the_heat_map_knows_what_happened_before_it_was_opened() {
    let mut ana = Harness::new();
    let ben = ana.room.player("ben");
    ana.room.place(ben, Pixel::new(20, 15, 6));
    ana.room.pass_ms(600_000);
    ana.room.place(ben, Pixel::new(22, 15, 6));
    while ana.room.session_mut(ana.client).poll_event().is_some() {}
    ana.type_text("r");
    ana.room.pass_ms(250);
    ana.expect("heat (r)");
    let colors = [20, 21, 22].map(|x| ana.look_at(x, 15).1);
    assert_eq!(colors, [Color::Rgb(95, 0, 135), Color::Rgb(63, 63, 63), Color::Rgb(255, 95, 0)]);
}
