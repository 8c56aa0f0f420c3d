use super::*;

const RIGHT: Key = Key::Arrow(Direction::Right);

#[test]
fn two_enters_place_and_lock_and_the_lock_drains_to_ready() {
    let mut ana = Harness::new();
    ana.type_text("\n");
    assert_eq!((ana.look_at(32, 20), ana.placed()), (("<>".into(), RED), vec![]));
    ana.expect("Enter again to place red at 32,20");
    ana.room.pass_ms(3000);
    ana.type_text("\nd");
    assert_eq!(ana.look_at(32, 20), ("  ".into(), RED));
    ana.expect("locked 10s");
    let full_bar = ana.text().matches('━').count();
    ana.room.pass_ms(5000);
    assert_eq!(ana.text().matches('━').count(), full_bar.div_ceil(2));
    ana.type_text("\n\n");
    ana.expect("Locked for another 5s");
    ana.room.pass_ms(5000);
    ana.expect(" ready ");
    assert_eq!(ana.placed(), [Pixel::new(32, 20, 5)]);
}

#[test]
fn whatever_comes_between_two_enters_disarms() {
    let interruptions: [fn(&mut Harness); 7] = [
        |ana| ana.room.pass_ms(3001),
        |ana| ana.keys(&[Key::Escape]),
        |ana| ana.keys(&[RIGHT]),
        |ana| ana.keys(&[Key::ShiftArrow(Direction::Up)]),
        |ana| ana.type_text("?z"),
        |ana| ana.click(ana.cell_of(30, 20)),
        |ana| ana.click((2, 22)),
    ];
    for interrupt in interruptions {
        let mut ana = Harness::new();
        ana.type_text("\n");
        interrupt(&mut ana);
        ana.type_text("\n");
        assert_eq!(ana.placed(), []);
        ana.type_text("\n");
        assert_eq!(ana.placed().len(), 1);
    }
}

#[test]
fn an_armed_or_selected_pixel_ignores_the_mouse_for_three_seconds() {
    let ways_to_hold: [fn(&mut Harness); 2] =
        [|ana| ana.type_text("\n"), |ana| ana.click(ana.cell_of(32, 20))];
    for hold in ways_to_hold {
        let mut ana = Harness::new();
        hold(&mut ana);
        ana.mouse(Mouse::Move, ana.cell_of(33, 21));
        ana.room.pass_ms(3001);
        assert_eq!(ana.cursor(), (32, 20));
        ana.mouse(Mouse::Move, ana.cell_of(34, 21));
        assert_eq!(ana.look_at(34, 21), ("[]".into(), RED));
        assert_eq!(ana.look_at(32, 20), ("  ".into(), WHITE));
    }
}

#[test]
fn a_clicked_pixel_waits_for_enter_enter_however_long() {
    let mut ana = Harness::new();
    ana.click(ana.cell_of(20, 15));
    ana.room.pass_ms(60_000);
    ana.keys(&[RIGHT, Key::Enter, Key::Enter]);
    ana.mouse(Mouse::Move, ana.cell_of(21, 15));
    assert_eq!(ana.look_at(20, 15), ("  ".into(), ORANGE));
}

#[test]
fn a_second_click_places_if_it_is_soon_and_on_the_same_pixel() {
    let mut ana = Harness::new();
    let (x, y) = ana.cell_of(20, 15);
    ana.click((x + 2, y));
    ana.click((x, y));
    ana.room.pass_ms(3001);
    ana.click((x, y));
    assert_eq!(ana.placed(), []);
    ana.click((2, 22));
    ana.expect("yellow");
    ana.mouse(Mouse::Press, (x, y));
    ana.mouse(Mouse::Drag, (x + 1, y));
    ana.mouse(Mouse::Release, (x + 1, y));
    assert_eq!(ana.placed(), [Pixel::new(20, 15, 8)]);
}

#[test]
fn a_held_enter_places_one_pixel_however_the_mouse_moves() {
    let mut ana = Harness::with(&setup("64x40", 0), Options::default());
    ana.type_text("\n");
    ana.room.pass_ms(600);
    for repeat in 0..300 {
        ana.type_text("\n");
        ana.mouse(Mouse::Move, ana.cell_of(20 + repeat % 20, 15));
        ana.room.pass_ms(40);
    }
    assert_eq!(ana.placed().len(), 1);
    ana.room.pass_ms(400);
    ana.type_text("\n\ns\n\n");
    assert_eq!(ana.placed().len(), 3);
}

#[test]
fn an_unconfirmed_pixel_is_never_shown_as_placed() {
    let mut ana = Harness::new();
    ana.room.disk_stalled = true;
    ana.type_text("\n\n");
    assert_eq!(ana.look_at(32, 20), ("··".into(), WHITE));
    ana.expect("Sending");
    ana.room.store.set_failing(true);
    ana.room.disk_stalled = false;
    ana.type_text("d");
    assert_eq!(ana.look_at(32, 20), ("  ".into(), WHITE));
    ana.expect("disk is full");
    ana.expect(" ready ");
}

#[test]
fn a_silent_loss_shows_and_mends_itself_with_the_pending_pixel() {
    let mut ana = Harness::new();
    ana.room.unplugged = true;
    ana.type_text("\n\nd");
    ana.room.pass_ms(9000);
    ana.expect("Connection lost");
    ana.type_text("\n\n");
    ana.expect("Not placed: not connected");
    ana.room.unplugged = false;
    ana.room.pass_ms(250);
    ana.expect_no("Connection lost");
    assert_eq!(ana.placed(), [Pixel::new(32, 20, 5)]);
}

#[test]
fn a_hosts_header_follows_the_servers_address() {
    let at = |host: &str| Invitation {
        host: host.to_owned(),
        game_port: 7522,
        web_url: None,
        ssh_port: None,
        ..Invitation::default()
    };
    let options = Options { hosting: Some(at("127.0.0.1")), ..Options::default() };
    let mut ana = Harness::with(&setup("64x40", 10), options);
    ana.expect("termplace join 192.0.2.7");
    ana.room.set_invitation(at("192.0.2.99"));
    ana.expect("termplace join 192.0.2.99");
}

#[test]
fn a_host_is_asked_before_leaving_others_without_a_canvas() {
    let hosting = Some(Invitation {
        host: "192.0.2.7".to_owned(),
        game_port: 7522,
        web_url: None,
        ssh_port: None,
        ..Invitation::default()
    });
    let mut ana = Harness::with(&setup("64x40", 10), Options { hosting, ..Options::default() });
    ana.expect("termplace join 192.0.2.7");
    ana.resize(36, 12);
    ana.expect(" 192.0.2.7 ");
    ana.resize(80, 24);
    ana.type_text("q");
    assert_eq!(std::mem::take(&mut ana.commands), [Command::Quit]);
    ana.room.player("ben");
    ana.room.pass_ms(250);
    ana.type_text("q");
    ana.expect("quitting closes the canvas for 1 other.");
    ana.keys(&[Key::Enter, Key::Ctrl('z'), Key::Char('n')]);
    assert_eq!(ana.commands, []);
    ana.type_text("qy");
    assert_eq!(ana.commands, [Command::Quit]);
}

#[test]
fn undo_is_offered_for_five_seconds_and_returns_the_turn() {
    let mut ana = Harness::new();
    ana.type_text("\n\nd");
    ana.room.pass_ms(4000);
    ana.expect("u undo");
    ana.type_text("u");
    ana.expect(" ready ");
    ana.room.pass_ms(1000);
    assert_eq!(ana.look_at(32, 20), ("  ".into(), WHITE));
    ana.type_text("\n\n");
    ana.screen();
    ana.room.pass_ms(5001);
    ana.expect_no("u undo");
    ana.type_text("u");
    ana.expect("Not undone: only your latest pixel can be undone, once and within 5s");
}

#[test]
fn the_bank_shows_and_the_bell_rings_once_when_the_lock_ends() {
    let mut ana =
        Harness::with(&CanvasOptions { bank: Some(2), ..setup("64x40", 10) }, Options::default());
    ana.expect("ready 2/2");
    ana.type_text("b\n\n");
    ana.expect("ready 1/2  +1 in 10s");
    ana.type_text("d\n\n");
    ana.expect("locked 10s");
    ana.expect("bell (b)");
    for rung in [0, 1, 1, 1] {
        ana.room.pass_ms(6000);
        ana.screen();
        assert_eq!(ana.commands, vec![Command::Bell; rung]);
    }
}

#[test]
fn an_undo_waits_for_a_pixel_that_is_still_on_its_way() {
    let mut ana = Harness::new();
    ana.room.disk_stalled = true;
    ana.type_text("\n\nu");
    ana.room.disk_stalled = false;
    ana.room.settle();
    ana.screen();
    ana.expect("Undone");
    assert_eq!(ana.placed(), [Pixel::new(32, 20, 5), Pixel::new(32, 20, 0)]);
}
