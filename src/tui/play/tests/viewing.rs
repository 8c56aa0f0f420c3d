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
    desk.mouse(Mouse::Move, (78, 3));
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
        let setup = CanvasOptions { palette: palette::built_in(name), title, ..setup("300x7", 0) };
        let mut desk = Desk::with(&setup, Options::default());
        for (width, height) in
            (0..90).flat_map(|width| [0, 1, 2, 5, 11, 12, 13, 24].map(|height| (width, height)))
        {
            desk.resize(width, height);
            desk.click((width / 2, height / 2));
            desk.keys(&[Key::Tab]);
            desk.type_text("D\nr-+f0?");
            desk.screen();
            desk.keys(&[Key::Escape]);
            let (text, fits) = (desk.text(), width >= 36 && height >= 12);
            assert_eq!(text.contains("ready") && text.contains("? help"), fits, "{text}");
        }
    }
}

#[test]
fn zoom_keeps_the_cursor_in_place_and_says_that_it_is_on() {
    let mut desk = Desk::with(&setup("1000x1000", 0), Options::default());
    desk.mouse(Mouse::Move, (21, 6));
    let (x, y) = desk.cursor();
    desk.type_text("+");
    desk.expect("zoom 2x");
    assert_eq!(
        desk.interface.lens.view.cells_of(Position::new(x, y)),
        Some(Rect::new(22, 6, 4, 2))
    );
    desk.mouse(Mouse::CtrlWheel(Direction::Down), (23, 6));
    desk.expect_no("zoom");
    desk.type_text("f");
    desk.expect("zoom 1/56");
    desk.expect_no("more");
    desk.type_text("f");
    assert_eq!(desk.look_at(x, y), ("[]".into(), RED));
}

#[test]
fn where_a_cell_covers_several_pixels_clicks_and_enter_only_come_closer() {
    let mut desk = Desk::with(&setup("1000x1000", 0), Options::default());
    desk.type_text("f");
    for zoom in ["1/32", "1/16", "1/8", "1/4", "1/2"] {
        desk.click((40, 8));
        desk.expect(&format!("zoom {zoom} "));
    }
    desk.click((40, 8));
    desk.click((40, 8));
    desk.type_text("-\n\n");
    assert_eq!(desk.placed(), []);
}

#[test]
fn a_lone_pixel_shows_on_a_large_canvas_that_is_zoomed_out() {
    let mut desk = Desk::with(&setup("1000x1000", 0), Options::default());
    let ben = desk.room.player("ben");
    desk.type_text("f");
    desk.screen();
    desk.room.place(ben, Pixel::new(3, 3, 5));
    desk.screen();
    desk.room.pass_ms(1000);
    let corner = desk.screen()[desk.cell_of(3, 3)].clone();
    assert_eq!((corner.symbol(), corner.fg, corner.bg), ("▀", Color::Rgb(242, 128, 128), WHITE));
}

#[test]
fn the_minimap_and_go_to_take_the_view_anywhere() {
    let mut desk = Desk::with(&setup("1000x1000", 0), Options::default());
    let map = desk.interface.minimap().unwrap().area();
    assert_eq!(desk.screen()[(map.x + 1, map.y + 1)].bg, Color::Rgb(127, 127, 127));
    desk.click((map.x + 1, map.y + 1));
    assert_eq!((desk.cursor(), desk.placed()), ((62, 62), vec![]));
    desk.type_text("g999, 999\n");
    assert_eq!(desk.look_at(999, 999), ("[]".into(), RED));
    assert_eq!(desk.interface.minimap().unwrap().area().x, 0, "it leaves the corner free");
    desk.type_text("g1000 5\n");
    desk.expect("1000,5 is off the 1000x1000 canvas");
}

#[test]
fn every_colour_of_a_large_palette_is_in_reach_at_80_columns() {
    let palette = Some(crate::model::Palette::greys(255));
    let mut desk = Desk::with(&CanvasOptions { palette, ..setup("64x40", 0) }, Options::default());
    for _ in 0..255 {
        desk.keys(&[Key::Arrow(Direction::Right)]);
        let text = desk.text();
        assert!(
            text.contains(&format!("grey {} ", desk.interface.color.0))
                && text.matches("[]").count() == 2
        );
    }
}
