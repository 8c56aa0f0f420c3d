use super::*;

const RIGHT: Key = Key::Arrow(Direction::Right);

#[test]
fn two_enters_place_and_lock_and_the_lock_drains_to_ready() {
    let mut desk = Desk::new();
    desk.type_text("\n");
    assert_eq!((desk.look_at(32, 20), desk.placed()), (("<>".into(), RED), vec![]));
    desk.expect("Enter again to place red at 32,20");
    desk.room.pass_ms(3000);
    desk.type_text("\nd");
    assert_eq!(desk.look_at(32, 20), ("  ".into(), RED));
    desk.expect("locked 10s");
    let full_bar = desk.text().matches('━').count();
    desk.room.pass_ms(5000);
    assert_eq!(desk.text().matches('━').count(), full_bar.div_ceil(2));
    desk.type_text("\n\n");
    desk.expect("Locked for another 5s");
    desk.room.pass_ms(5000);
    desk.expect(" ready ");
    assert_eq!(desk.placed(), [Pixel::new(32, 20, 5)]);
}

#[test]
fn whatever_comes_between_two_enters_disarms() {
    let interruptions: [fn(&mut Desk); 7] = [
        |desk| desk.room.pass_ms(3001),
        |desk| desk.keys(&[Key::Escape]),
        |desk| desk.keys(&[RIGHT]),
        |desk| desk.keys(&[Key::ShiftArrow(Direction::Up)]),
        |desk| desk.type_text("??"),
        |desk| desk.click(desk.cell_of(30, 20)),
        |desk| desk.click((2, 22)),
    ];
    for interrupt in interruptions {
        let mut desk = Desk::new();
        desk.type_text("\n");
        interrupt(&mut desk);
        desk.type_text("\n");
        assert_eq!(desk.placed(), []);
        desk.type_text("\n");
        assert_eq!(desk.placed().len(), 1);
    }
}

#[test]
fn an_armed_or_selected_pixel_ignores_the_mouse_for_three_seconds() {
    let grips: [fn(&mut Desk); 2] =
        [|desk| desk.type_text("\n"), |desk| desk.click(desk.cell_of(32, 20))];
    for grip in grips {
        let mut desk = Desk::new();
        grip(&mut desk);
        desk.mouse(Mouse::Move, desk.cell_of(33, 21));
        desk.room.pass_ms(3001);
        assert_eq!(desk.cursor(), (32, 20));
        desk.mouse(Mouse::Move, desk.cell_of(34, 21));
        assert_eq!(desk.look_at(34, 21), ("[]".into(), RED));
        assert_eq!(desk.look_at(32, 20), ("  ".into(), WHITE));
    }
}

#[test]
fn a_clicked_pixel_waits_for_enter_enter_however_long() {
    let mut desk = Desk::new();
    desk.click(desk.cell_of(20, 15));
    desk.room.pass_ms(60_000);
    desk.keys(&[RIGHT, Key::Enter, Key::Enter]);
    desk.mouse(Mouse::Move, desk.cell_of(21, 15));
    assert_eq!(desk.look_at(20, 15), ("  ".into(), ORANGE));
}

#[test]
fn a_second_click_places_if_it_is_soon_and_on_the_same_pixel() {
    let mut desk = Desk::new();
    let (x, y) = desk.cell_of(20, 15);
    desk.click((x + 2, y));
    desk.click((x, y));
    desk.room.pass_ms(3001);
    desk.click((x, y));
    assert_eq!(desk.placed(), []);
    desk.click((2, 22));
    desk.expect("yellow");
    desk.mouse(Mouse::Press, (x, y));
    desk.mouse(Mouse::Drag, (x + 1, y));
    desk.mouse(Mouse::Release, (x + 1, y));
    assert_eq!(desk.placed(), [Pixel::new(20, 15, 8)]);
}

#[test]
fn a_held_enter_places_one_pixel_however_the_mouse_moves() {
    let mut desk = Desk::with(&setup("64x40", 0), Options::default());
    desk.type_text("\n");
    desk.room.pass_ms(600);
    for repeat in 0..300 {
        desk.type_text("\n");
        desk.mouse(Mouse::Move, desk.cell_of(20 + repeat % 20, 15));
        desk.room.pass_ms(40);
    }
    assert_eq!(desk.placed().len(), 1);
    desk.room.pass_ms(400);
    desk.type_text("\n\ns\n\n");
    assert_eq!(desk.placed().len(), 3);
}

#[test]
fn an_unconfirmed_pixel_is_never_shown_as_placed() {
    let mut desk = Desk::new();
    desk.room.disk_stalled = true;
    desk.type_text("\n\n");
    assert_eq!(desk.look_at(32, 20), ("··".into(), WHITE));
    desk.expect("Sending");
    desk.room.store.set_failing(true);
    desk.room.disk_stalled = false;
    desk.type_text("d");
    assert_eq!(desk.look_at(32, 20), ("  ".into(), WHITE));
    desk.expect("disk is full");
    desk.expect(" ready ");
}

#[test]
fn a_silent_loss_shows_and_mends_itself_with_the_pending_pixel() {
    let mut desk = Desk::new();
    desk.room.unplugged = true;
    desk.type_text("\n\nd");
    desk.room.pass_ms(9000);
    desk.expect("Connection lost");
    desk.type_text("\n\n");
    desk.expect("Not placed: not connected");
    desk.room.unplugged = false;
    desk.room.pass_ms(250);
    desk.expect_no("Connection lost");
    assert_eq!(desk.placed(), [Pixel::new(32, 20, 5)]);
}

#[test]
fn a_host_is_asked_before_leaving_others_without_a_canvas() {
    let hosting = vec!["termplace join 192.0.2.7".to_owned()];
    let mut desk = Desk::with(&setup("64x40", 10), Options { hosting, ..Options::default() });
    desk.expect("termplace join 192.0.2.7");
    desk.resize(36, 12);
    desk.expect(" 192.0.2.7 ");
    desk.resize(80, 24);
    desk.type_text("q");
    assert_eq!(std::mem::take(&mut desk.commands), [Command::Quit]);
    desk.room.player("ben");
    desk.room.pass_ms(250);
    desk.type_text("q");
    desk.expect("quitting closes the canvas for 1 other.");
    desk.keys(&[Key::Enter, Key::Ctrl('z'), Key::Char('n')]);
    assert_eq!(desk.commands, []);
    desk.type_text("qy");
    assert_eq!(desk.commands, [Command::Quit]);
}

#[test]
fn undo_is_offered_for_five_seconds_and_returns_the_turn() {
    let mut desk = Desk::new();
    desk.type_text("\n\nd");
    desk.room.pass_ms(4000);
    desk.expect("u undo");
    desk.type_text("u");
    desk.expect(" ready ");
    desk.room.pass_ms(1000);
    assert_eq!(desk.look_at(32, 20), ("  ".into(), WHITE));
    desk.type_text("\n\n");
    desk.screen();
    desk.room.pass_ms(5001);
    desk.expect_no("u undo");
    desk.type_text("u");
    desk.expect("Not undone: only a pixel of the last 5s");
}

#[test]
fn the_bank_shows_and_the_bell_rings_once_when_the_lock_ends() {
    let mut desk =
        Desk::with(&CanvasOptions { bank: Some(2), ..setup("64x40", 10) }, Options::default());
    desk.expect("ready 2/2");
    desk.type_text("b\n\n");
    desk.expect("ready 1/2  +1 in 10s");
    desk.type_text("d\n\n");
    desk.expect("locked 10s");
    desk.expect("bell (b)");
    for rung in [0, 1, 1, 1] {
        desk.room.pass_ms(6000);
        desk.screen();
        assert_eq!(desk.commands, vec![Command::Bell; rung]);
    }
}

#[test]
fn an_undo_waits_for_a_pixel_that_is_still_on_its_way() {
    let mut desk = Desk::new();
    desk.room.disk_stalled = true;
    desk.type_text("\n\nu");
    desk.room.disk_stalled = false;
    desk.room.settle();
    desk.screen();
    desk.expect("Undone");
    assert_eq!(desk.placed(), [Pixel::new(32, 20, 5), Pixel::new(32, 20, 0)]);
}
