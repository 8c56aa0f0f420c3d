//! Copying a template, and loading and moving one.

use super::together::announce_intent;
use super::*;
use crate::model::{IndexedImage, Size};

const FAINT_RED: Color = Color::Rgb(214, 100, 100);

/// Red and orange, with a transparent corner, at 20,15.
pub fn template() -> Option<Template> {
    let image =
        IndexedImage::new(Size::new(3, 2).unwrap(), vec![5, 6, 5, 6, 5, IndexedImage::CLEAR])
            .unwrap();
    Template::new(image, Position::new(20, 15), Size::DEFAULT).ok()
}

fn corner(ana: &Harness) -> Option<(u16, u16)> {
    let Position { x, y } = ana.play_screen.state.own_template.as_ref()?.area().corner;
    Some((x, y))
}

/// Answers the screen's request for a file, as the terminal's loop does.
fn load(ana: &mut Harness, image: Result<IndexedImage, String>) -> String {
    let Some(Errand::ReadImage(path)) = ana.play_screen.poll_errand() else {
        panic!("no file is wanted")
    };
    ana.call(|play_screen, view| play_screen.handle_found(image.map(Found::Image), view));
    path
}

#[test]
fn a_template_marks_counts_and_leads_to_pixels_that_nobody_has_claimed() {
    let mut ana =
        Harness::with(&setup("64x40", 0), Options { template: template(), ..Options::default() });
    ana.expect("template 0/5");
    let marked = ana.screen()[ana.cell_of(20, 15)].clone();
    assert_eq!((marked.symbol(), marked.bg), ("·", FAINT_RED));
    assert_eq!(ana.look_at(22, 16).0, "  ");
    ana.type_text("t");
    ana.expect("template hidden");
    assert_eq!(ana.look_at(20, 15), ("  ".into(), WHITE));

    let ben = ana.room.player("ben");
    announce_intent(&mut ana, ben, 21, 15);
    ana.type_text(&"n\n\n".repeat(4));
    ana.type_text("n");
    ana.expect("template 4/5");
    ana.expect("Only 1 pixel left, taken or protected");
    ana.room.place(ben, Pixel::new(21, 15, 6));
    ana.type_text("n");
    ana.expect("The template is complete");
    assert_eq!(ana.placed().len(), 5);
}

#[test]
fn a_template_takes_one_key_a_pixel() {
    let mut ana =
        Harness::with(&setup("64x40", 10), Options { template: template(), ..Options::default() });
    ana.type_text("N");
    for _ in 0..4 {
        ana.type_text("N");
        ana.room.pass_ms(10_000);
        ana.screen();
    }
    ana.expect("template 5/5");
    assert_eq!(ana.placed().len(), 5);
}

#[test]
fn a_template_is_loaded_moved_and_removed_from_inside() {
    let mut ana = Harness::new();
    ana.type_text("iq ");
    ana.call(|play_screen, view| play_screen.handle_input(Input::Pasted('é'), view));
    ana.type_text("\n");
    assert_eq!(load(&mut ana, Err("there is no such file".to_owned())), "q é");
    ana.expect("There is no such file");
    ana.type_text(".png\n");
    assert_eq!(load(&mut ana, Ok(template().unwrap().image().clone())), "q é.png");
    ana.type_text("dp\n");
    ana.expect("The 3x2 template is at 32,19");

    ana.type_text("vAAAAAW");
    ana.screen();
    assert_eq!(corner(&ana), Some((0, 11)), "it stops at the edge");
    ana.keys(&[Key::Escape]);
    assert_eq!(corner(&ana), Some((32, 19)));
    ana.type_text("v");
    ana.click(ana.cell_of(25, 18));
    assert_eq!((corner(&ana), ana.placed()), (Some((24, 17)), Vec::new()));
    assert_eq!(ana.look_at(24, 17), ("· ".into(), FAINT_RED));

    ana.type_text("i\n");
    ana.expect_no("template 0/5");
}

#[test]
fn a_guest_over_ssh_reads_no_file_of_the_hosts_and_is_pointed_to_the_host() {
    let mut ana =
        Harness::with(&setup("64x40", 10), Options { is_remote: true, ..Options::default() });
    for key in ["i", "n", "N", "t", "v"] {
        ana.keys(&[Key::Escape]);
        ana.type_text(key);
        ana.expect("the host can share");
    }
    ana.type_text("i/x\n");
    assert!(ana.play_screen.poll_errand().is_none());
}

#[test]
fn the_colour_that_a_template_wants_is_named_and_picked() {
    let mut ana =
        Harness::with(&setup("64x40", 0), Options { template: template(), ..Options::default() });
    ana.type_text("g21,15\n");
    ana.expect("21,15 is white, wants orange (e)");
    ana.type_text("e");
    ana.expect("Picked orange");
    ana.type_text("te");
    ana.expect("Picked white");
}
