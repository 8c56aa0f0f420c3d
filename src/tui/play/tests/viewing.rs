use super::*;

#[test]
fn it_opens_on_the_centre_with_everything_in_sight() {
    let mut ana = Harness::new();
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
        ana.expect(wanted);
    }
    assert_eq!(ana.look_at(32, 20), ("[]".into(), RED));
    assert_eq!(ana.call(|play_screen, view| play_screen.deadline(view)), None);
    ana.resize(200, 50);
    ana.expect_no("more");
    ana.expect(&format!("╭{}╮", "─".repeat(128)));
}

#[test]
fn the_cursor_shows_on_every_colour() {
    let mut ana = Harness::new();
    for _ in 0..16 {
        ana.keys(&[Key::Arrow(Direction::Right)]);
        let cell = ana.screen()[ana.cell_of(32, 20)].clone();
        let Color::Rgb(red, green, blue) = cell.bg else { panic!() };
        let lightness = crate::model::Rgb([red, green, blue]).oklab().lightness();
        let fg = if cell.fg == Color::Indexed(16) { 0.0 } else { 1.0 };
        assert!(cell.symbol() == "[" && (lightness - fg).abs() > 0.35, "{cell:?}");
    }
}

#[test]
fn drag_wheel_and_keys_pan_and_hovering_does_not() {
    let mut ana = Harness::new();
    ana.mouse(Mouse::Move, (78, 3));
    ana.expect("▲ 11 more");
    ana.mouse(Mouse::Wheel(Direction::Down), (40, 10));
    ana.expect("▲ 13 more");

    let (before, cell) = (ana.cursor(), ana.cell_of(30, 20));
    ana.mouse(Mouse::Press, cell);
    ana.mouse(Mouse::Drag, (cell.0 + 6, cell.1 + 2));
    assert_eq!(ana.cell_of(30, 20), (cell.0 + 6, cell.1 + 2));
    ana.mouse(Mouse::Drag, cell);
    ana.mouse(Mouse::Release, cell);
    assert_eq!(ana.cursor(), before, "a drag is no click, even if it comes back");

    ana.type_text("WWWAAAAA");
    assert_eq!(ana.cell_of(0, 0), (1, 2));
    ana.expect_no("▲");
    ana.expect_no("◀");
}

#[test]
fn any_size_of_terminal_can_be_drawn_and_played_in() {
    for name in ["classic", "place2022"] {
        let title = Some("小明".repeat(15));
        let setup = CanvasOptions { palette: palette::built_in(name), title, ..setup("300x7", 0) };
        let mut ana = Harness::with(&setup, Options::default());
        for (width, height) in
            (0..90).flat_map(|width| [0, 1, 2, 5, 11, 12, 13, 24].map(|height| (width, height)))
        {
            ana.resize(width, height);
            ana.click((width / 2, height / 2));
            ana.keys(&[Key::Tab]);
            ana.type_text("D\nr-+f0?");
            ana.screen();
            ana.keys(&[Key::Escape]);
            let (text, fits) = (ana.text(), width >= 36 && height >= 12);
            assert_eq!(text.contains("ready") && text.contains("? help"), fits, "{text}");
        }
    }
}

#[test]
fn zoom_keeps_the_cursor_in_place_and_says_that_it_is_on() {
    let mut ana = Harness::with(&setup("1000x1000", 0), Options::default());
    ana.mouse(Mouse::Move, (21, 6));
    let (x, y) = ana.cursor();
    ana.type_text("+");
    ana.expect("zoom 2x");
    assert_eq!(
        ana.play_screen.state.viewport().cells_of(Position::new(x, y)),
        Some(Rect::new(22, 6, 4, 2))
    );
    ana.mouse(Mouse::CtrlWheel(Direction::Down), (23, 6));
    ana.expect_no("zoom");
    ana.type_text("f");
    ana.expect("zoom 1/56");
    ana.expect_no("more");
    ana.type_text("f");
    assert_eq!(ana.look_at(x, y), ("[]".into(), RED));
}

#[test]
fn where_a_cell_covers_several_pixels_clicks_and_enter_only_come_closer() {
    let mut ana = Harness::with(&setup("1000x1000", 0), Options::default());
    ana.type_text("f");
    for zoom in ["1/32", "1/16", "1/8", "1/4", "1/2"] {
        ana.click((40, 8));
        ana.expect(&format!("zoom {zoom} "));
    }
    ana.click((40, 8));
    ana.click((40, 8));
    ana.type_text("-\n\n");
    assert_eq!(ana.placed(), []);
}

#[test]
fn a_lone_pixel_shows_on_a_large_canvas_that_is_zoomed_out() {
    let mut ana = Harness::with(&setup("1000x1000", 0), Options::default());
    let ben = ana.room.player("ben");
    ana.type_text("f");
    ana.screen();
    ana.room.place(ben, Pixel::new(3, 3, 5));
    ana.screen();
    ana.room.pass_ms(1000);
    let corner = ana.screen()[ana.cell_of(3, 3)].clone();
    assert_eq!((corner.symbol(), corner.fg, corner.bg), ("▀", Color::Rgb(242, 128, 128), WHITE));
}

#[test]
fn the_minimap_and_go_to_take_the_view_anywhere() {
    let mut ana = Harness::with(&setup("1000x1000", 0), Options::default());
    let map = ana.minimap().unwrap().area();
    assert_eq!(ana.screen()[(map.x + 1, map.y + 1)].bg, Color::Rgb(127, 127, 127));
    ana.click((map.x + 1, map.y + 1));
    assert_eq!((ana.cursor(), ana.placed()), ((62, 62), vec![]));
    ana.type_text("g999, 999\n");
    assert_eq!(ana.look_at(999, 999), ("[]".into(), RED));
    assert_eq!(ana.minimap().unwrap().area().x, 0, "it leaves the corner free");
    ana.type_text("g1000 5\n");
    ana.expect("1000,5 is off the 1000x1000 canvas");
}

#[test]
fn every_colour_of_a_large_palette_is_in_reach_at_80_columns() {
    let palette = Some(crate::model::Palette::greys(255));
    let mut ana =
        Harness::with(&CanvasOptions { palette, ..setup("64x40", 0) }, Options::default());
    for _ in 0..255 {
        ana.keys(&[Key::Arrow(Direction::Right)]);
        let text = ana.text();
        assert!(
            text.contains(&format!("grey {} ", ana.play_screen.state.color().0))
                && text.matches("[]").count() == 2
        );
    }
}

#[test]
fn letters_of_other_layouts_work_by_their_place_except_in_text() {
    let mut ana = Harness::new();
    ana.type_text("вЫδדп1б2\n");
    assert_eq!(ana.cursor(), (1, 2));
    ana.type_text("вЫδד");
    assert_eq!(ana.cursor(), (3, 11));
    ana.type_text("шкот");
    ana.expect("File  кот");
}

#[test]
fn the_view_the_colour_and_the_template_are_remembered_as_far_as_they_still_suit() {
    let template = super::templates::template();
    let mut ana = Harness::with(&setup("200x100", 10), Options { template, ..Options::default() });
    ana.type_text("g150,70\n+dd");
    ana.keys(&[Key::Arrow(Direction::Right), Key::Escape]);
    let memory =
        serde_json::from_str(&serde_json::to_string(&ana.play_screen.memory()).unwrap()).unwrap();
    let options = Options { memory, ..Options::default() };
    assert_eq!(Harness::with(&setup("200x100", 10), options.clone()).screen(), ana.screen());

    let mut elsewhere = Harness::with(&setup("10x10", 10), options);
    elsewhere.expect("5,5 is white");
    elsewhere.expect_no("template");
}
