//! Hints, help and legends: what the screen says about itself.

use super::*;

fn hosting() -> Options {
    let web_url = Some("http://192.168.100.120:7523".to_owned());
    let host = "192.168.100.120".to_owned();
    Options {
        hosting: Some(Invitation {
            host,
            game_port: 7522,
            web_url,
            ssh_port: Some(2222),
            ..Invitation::default()
        }),
        canvas_file: Some("art.termplace".to_owned()),
        ..Options::default()
    }
}

#[test]
fn every_key_changes_the_screen() {
    let others = [Key::Backspace, Key::Tab, Key::Home, Key::End, Key::Ctrl('a'), Key::Ctrl('x')];
    let keys = (' '..='~').chain(['é']).map(Key::Char).chain(others);
    for key in keys.filter(|&key| Command::for_key(key).is_none()) {
        let mut ana = Harness::new();
        let before = ana.screen();
        ana.keys(&[key]);
        assert_ne!(ana.screen(), before, "{key:?}");
    }
}

#[test]
fn space_and_the_hosts_key_get_their_own_hints() {
    let mut ana = Harness::new();
    ana.type_text(" ");
    ana.expect("To place a pixel, press Enter twice");
    ana.type_text("x");
    ana.expect("x is for the host's tools");
}

#[test]
fn help_explains_the_signs_and_tells_a_host_where_the_canvas_is() {
    let mut ana = Harness::with(&setup("64x40", 10), hosting());
    ana.type_text("?");
    ana.expect("place it, and wait for your next turn");
    ana.expect_no("heat");
    ana.type_text("?");
    ana.expect("recent activity, as heat");
    ana.keys(&[Key::Arrow(Direction::Down); 5]);
    ana.expect("your queued pixel");
    ana.keys(&[Key::Arrow(Direction::Down); 20]);
    for words in ["standing until", "saved in art.termplace", "termplace serve"] {
        ana.expect(words);
    }
}

#[test]
fn a_host_has_the_pages_address_in_the_header_and_its_code_on_a_key() {
    let mut ana = Harness::with(&setup("64x40", 10), hosting());
    ana.room.set_invitation(hosting().hosting.unwrap());
    assert!(
        ana.text()
            .lines()
            .next()
            .unwrap()
            .contains("termplace join 192.168.100.120 or http://192.168.100.120:7523")
    );
    ana.type_text("c");
    let code = crate::formats::qr::QrCode::new("http://192.168.100.120:7523/?invite=000000000000")
        .unwrap();
    for row in code.text_rows() {
        ana.expect(&row);
    }
    ana.expect("ssh -p 2222");
    ana.type_text("\n\n");
    ana.expect_no("ssh -p 2222");
    assert_eq!(ana.placed(), []);
}

#[test]
fn the_heat_map_has_a_legend_and_black_has_edges_in_the_panel() {
    let mut ana = Harness::new();
    let ben = ana.room.player("ben");
    ana.room.place(ben, Pixel::new(1, 1, 3));
    ana.keys(&[Key::Char('r'), Key::Tab]);
    ana.room.pass_ms(1000);
    ana.expect("old            new, busy");
    ana.expect("▏▕ ben");
}

#[test]
fn a_hint_shows_over_an_armed_pixels_prompt_and_goes_with_the_next_key() {
    let mut ana = Harness::new();
    ana.type_text("\n~");
    ana.expect("That key does nothing");
    ana.type_text("b");
    ana.expect("Enter again to place");
}

#[test]
fn all_of_a_bare_canvas_can_be_clicked_at_80x24_also_under_announcements() {
    let size = crate::model::Size::ONE_SCREEN;
    let mut ana = Harness::with(&setup(&size.to_string(), 0), hosting());
    ana.expect("click a pixel   ←→ colour   Enter Enter place");
    ana.room.admin(AdminCommand::Say("Welcome".into())).unwrap();
    ana.screen();
    let corners = [(0, 0), (size.width() - 1, size.height() - 1)];
    for (x, y) in corners {
        ana.click(ana.cell_of(x, y));
        ana.keys(&[Key::Arrow(Direction::Right), Key::Enter, Key::Enter]);
    }
    assert_eq!(ana.placed(), [Pixel::new(0, 0, 6), Pixel::new(corners[1].0, corners[1].1, 7)]);
}
