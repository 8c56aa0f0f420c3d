use super::*;

#[test]
fn it_opens_on_the_centre_with_everything_in_sight() {
    let mut desk = Desk::new();
    for wanted in [
        "32,20",
        " red ",
        " ready ",
        "ana · 1 online",
        "? help",
        "▲ 11 more",
        "▼ 11 more",
        "◀",
        "▶",
    ] {
        desk.expect(wanted);
    }
    assert_eq!(desk.look_at(32, 20), ("[]".into(), RED));
    assert_eq!(desk.call(|interface, scene| interface.deadline(scene)), None);
    desk.resize(200, 50);
    desk.expect_no("more");
    desk.expect(&format!("╭{}╮", "─".repeat(128)));
}

#[test]
fn the_pixels_of_others_show_as_they_come() {
    let mut desk = Desk::new();
    let ben = desk.room.player("ben");
    desk.room.place(ben, Pixel::new(20, 15, 6));
    assert_eq!(desk.look_at(20, 15).1, ORANGE);
}

#[test]
fn the_cursor_shows_on_every_colour() {
    let mut desk = Desk::new();
    for _ in 0..16 {
        desk.keys(&[Key::Arrow(Direction::Right)]);
        let cell = desk.screen()[desk.cell_of(32, 20)].clone();
        let Color::Rgb(red, green, blue) = cell.bg else { panic!() };
        let lightness = crate::model::Rgb([red, green, blue]).oklab().lightness();
        let ink = if cell.fg == Color::Indexed(16) { 0.0 } else { 1.0 };
        assert!(cell.symbol() == "[" && (lightness - ink).abs() > 0.35, "{cell:?}");
    }
}

#[test]
fn drag_wheel_and_keys_pan_and_hovering_does_not() {
    let mut desk = Desk::new();
    desk.mouse(Mouse::Move, (78, 19));
    desk.expect("▲ 11 more");
    desk.mouse(Mouse::Wheel(Direction::Down), (40, 10));
    desk.expect("▲ 13 more");

    let (before, cell) = (desk.cursor(), desk.cell_of(30, 20));
    desk.mouse(Mouse::Press, cell);
    desk.mouse(Mouse::Drag, (cell.0 + 6, cell.1 + 2));
    assert_eq!(desk.cell_of(30, 20), (cell.0 + 6, cell.1 + 2));
    desk.mouse(Mouse::Drag, cell);
    desk.mouse(Mouse::Release, cell);
    assert_eq!(desk.cursor(), before, "a drag is no click, even if it comes back");

    desk.type_text("WWWAAAAA");
    assert_eq!(desk.cell_of(0, 0), (1, 2));
    desk.expect_no("▲");
    desk.expect_no("◀");
}

#[test]
fn any_size_of_terminal_can_be_drawn_and_played_in() {
    for name in ["classic", "place2022"] {
        let title = Some("小明".repeat(15));
        let setup = Setup { palette: palette::built_in(name).ok(), title, ..setup("300x7", 0) };
        let mut desk = Desk::with(&setup, Options::default());
        for (width, height) in
            (0..90).flat_map(|width| [0, 1, 2, 5, 11, 12, 13, 24].map(|height| (width, height)))
        {
            desk.resize(width, height);
            desk.click((width / 2, height / 2));
            desk.type_text("D\n?");
            desk.screen();
            desk.keys(&[Key::Escape]);
            let (text, fits) = (desk.text(), width >= 36 && height >= 12);
            assert_eq!(text.contains("ready") && text.contains("? help"), fits, "{text}");
        }
    }
}
