//! The pixels that wait for their turns.

use super::together::intents_seen;
use super::*;
use crate::client::Wanted;
use crate::model::Size;

/// Ana is locked for ten seconds, with red queued at 33,20 and the cursor below it.
fn queued() -> Harness {
    let mut ana = Harness::new();
    ana.type_text("\n\nd\n\n");
    ana.expect("Locked for another 10s · p queues it");
    ana.type_text("ps");
    ana.expect("Queued red at 33,20");
    ana
}

fn placed_after_the_lock(ana: &mut Harness) -> Vec<Pixel> {
    ana.room.pass_ms(10_000);
    ana.screen();
    ana.placed().split_off(1)
}

#[test]
fn it_is_marked_shown_as_an_aim_and_placed_once_in_its_own_colour() {
    let mut ana = queued();
    ana.keys(&[Key::Arrow(Direction::Right)]);
    assert_eq!(ana.look_at(33, 20), ("{}".into(), RED));
    let watcher = ana.room.watcher();
    let areas = vec![Area::from(Size::DEFAULT)];
    ana.room.session_mut(watcher).subscriptions.set_wanted(Wanted { areas, ..Wanted::default() });
    assert_eq!(intents_seen(&mut ana, watcher), ["ana 33,20"]);
    assert_eq!(ana.placed().len(), 1);
    for _ in 0..2 {
        assert_eq!(placed_after_the_lock(&mut ana), [Pixel::new(33, 20, 5)]);
    }
    ana.expect_no("dropped");
}

#[test]
fn the_screen_wakes_by_itself_to_place_it() {
    let mut ana = queued();
    let start = ana.room.now().moment;
    while ana.placed().len() == 1 {
        let deadline = ana.call(|play_screen, view| play_screen.deadline(view)).unwrap();
        ana.room.pass_ms(deadline.since(ana.room.now().moment).as_millis().max(1) as u64);
        ana.screen();
    }
    assert_eq!(ana.room.now().moment.since(start).as_millis(), 10_000);
}

#[test]
fn escape_and_undo_cancel_it_and_another_goes_behind_it() {
    for key in [Key::Escape, Key::Char('u')] {
        let mut ana = queued();
        ana.keys(&[key]);
        assert!(placed_after_the_lock(&mut ana).iter().all(|it| it.position.x == 32), "{key:?}");
    }
    let mut ana = queued();
    ana.type_text("p");
    ana.expect("2 queued, 20s");
    assert_eq!(placed_after_the_lock(&mut ana), [Pixel::new(33, 20, 5)]);
    assert_eq!(placed_after_the_lock(&mut ana)[1..], [Pixel::new(33, 21, 5)]);
}

#[test]
fn it_is_dropped_with_a_word_when_it_becomes_right_or_protected() {
    let mut ana = queued();
    let ben = ana.room.player("ben");
    ana.room.place(ben, Pixel::new(33, 20, 5));
    ana.expect("Your queued pixel was dropped: 33,20 is red already");

    let mut ana = queued();
    ana.room.admin(AdminCommand::Protect("33,20,1x1".parse().unwrap())).unwrap();
    ana.expect("Your queued pixel was dropped: 33,20 is protected");
    ana.room.admin(AdminCommand::Unprotect("33,20,1x1".parse().unwrap())).unwrap();
    assert_eq!(placed_after_the_lock(&mut ana), []);
}

#[test]
fn it_waits_out_a_pause() {
    let mut ana = queued();
    ana.room.admin(AdminCommand::Pause).unwrap();
    assert_eq!(placed_after_the_lock(&mut ana), []);
    ana.room.admin(AdminCommand::Resume).unwrap();
    assert_eq!(placed_after_the_lock(&mut ana), [Pixel::new(33, 20, 5)]);
}

#[test]
fn the_windows_title_shows_the_lock() {
    let mut ana = Harness::new();
    let mut title_after = |keys, ms| {
        ana.type_text(keys);
        ana.room.pass_ms(ms);
        ana.call(|play_screen, view| play_screen.window_title(view)).unwrap()
    };
    assert_eq!(title_after("\n\n", 2000), "locked 8s - termplace");
    assert_eq!(title_after("", 8000), "ready - termplace");
}

#[test]
fn it_is_dropped_with_a_word_when_a_new_round_starts() {
    let mut ana = queued();
    ana.room.admin(AdminCommand::NewRound).unwrap();
    ana.expect("Your queued pixel was dropped: the round has changed");
    ana.room.pass_ms(10_000);
    ana.screen();
    assert_eq!(
        ana.room.store.canvas(),
        ana.room.session(ana.client).feed.board().unwrap().blank_canvas()
    );
}

#[test]
fn what_somebody_has_painted_since_is_left_alone_and_that_stays_on_the_screen() {
    let mut ana = queued();
    ana.type_text("p");
    let ben = ana.room.player("ben");
    ana.room.place(ben, Pixel::new(33, 20, 9));
    ana.expect("dropped: 33,20 has been painted since");
    assert_eq!(placed_after_the_lock(&mut ana), [Pixel::new(33, 20, 9), Pixel::new(33, 21, 5)]);
    ana.room.pass_ms(60_000);
    ana.expect("1 skipped");
}

#[test]
fn backspace_cancels_the_one_at_the_cursor_or_the_latest_and_quitting_asks() {
    let mut ana = queued();
    ana.type_text("pspspspww");
    ana.keys(&[Key::Backspace, Key::Backspace]);
    ana.type_text("\n");
    ana.keys(&[Key::Escape, Key::Char('q')]);
    ana.expect("Quitting loses your 3 queued pixels");
    for _ in 0..4 {
        placed_after_the_lock(&mut ana);
    }
    assert_eq!(placed_after_the_lock(&mut ana), [20, 21, 23].map(|y| Pixel::new(33, y, 5)));
}
