//! How the picture shares the terminal with everything else.

use ratatui::layout::Margin;

use super::*;

/// Whether the first and the last pixel of a 64x40 canvas show unblurred.
fn shows_red_corners(screen: &Buffer) -> bool {
    let upper = screen.content.iter().position(|it| it.symbol() == "▀" && it.fg == RED);
    let lower = screen.content.iter().position(|it| it.symbol() == "▀" && it.bg == RED);
    upper.zip(lower).is_some_and(|(upper, lower)| lower - upper == 19 * 80 + 63)
}

#[test]
fn the_default_canvas_is_whole_and_sharp_in_80x24() {
    let mut ana = Harness::with(&setup("64x40", 0), Options::default());
    let ben = ana.room.player("ben");
    for (x, y) in [(0, 0), (63, 39)] {
        ana.room.place(ben, Pixel::new(x, y, 5));
    }
    ana.type_text("f");
    ana.room.pass_ms(1000);
    assert!(shows_red_corners(&ana.screen()), "{}", ana.text());
    ana.room.admin(AdminCommand::FinishIn(Duration::ZERO)).unwrap();
    ana.screen();
    ana.room.pass_ms(1000);
    ana.expect("Final standings");
    ana.expect("2 pixels");
    assert!(shows_red_corners(&ana.screen()), "{}", ana.text());
}

#[test]
fn a_wide_terminal_opens_with_the_panel_and_has_the_minimap_in_its_margin() {
    let mut ana = Harness::new();
    ana.resize(200, 40);
    ana.expect("Leaders");
    let bordered = ana.play_screen.state.viewport().picture().outer(Margin::new(1, 1));
    assert!(!ana.minimap().unwrap().area().intersects(bordered));
    ana.keys(&[Key::Tab]);
    ana.resize(210, 40);
    ana.expect_no("Leaders");
}

#[test]
fn badges_cover_nothing_of_the_picture_or_the_minimap() {
    let mut ana = Harness::new();
    ana.type_text("SSS");
    let below_header = |ana: &mut Harness| ana.screen().content.split_off(80);
    let before = below_header(&mut ana);
    ana.type_text("b");
    ana.expect("bell (b)");
    assert_eq!(below_header(&mut ana), before);
}
