//! Drawing many pixels in a terminal, and the commands that host in the same one.

use crate::support::Home;
use crate::support::terminal::*;

#[test]
fn a_pasted_path_loads_a_template_whose_pixels_are_queued_and_placed() {
    let home = Home::new();
    let image = home.path("my cat.png");
    image::RgbImage::from_pixel(2, 1, image::Rgb([229, 0, 0])).save(&image).unwrap();
    let mut terminal =
        Terminal::open(&home, "--bind 127.0.0.1 --port 0 --size 20x10 --cooldown 2s --title Cats");
    terminal.expect_title("ready - Cats");
    terminal.send(&format!("i\x1b[200~'{}' \x1b[201~\r", image.display()));
    terminal.expect("The template is 2x1");
    terminal.send("\rN");
    terminal.expect("template 1/2");
    terminal.send("N");
    terminal.expect_title("locked");
    terminal.expect("template 2/2");
    terminal.send("q");
    terminal.expect_restored();
}

#[test]
fn a_bare_command_joins_a_running_canvas_only_if_its_flags_describe_it() {
    let home = Home::new();
    let server = home.serve("--memory --size 20x10");
    let open = |flags| {
        Terminal::open(&home, &format!("--bind 127.0.0.1 --port {} {flags}", server.port()))
    };
    open("--size 20x10").expect(" ready ");
    let mut refused = open("--size 30x10");
    refused.expect("another --size");
    assert_eq!(refused.process.exit_code(), 2);
}

#[test]
fn a_quiz_is_played_and_played_again_in_one_terminal() {
    let home = Home::new();
    std::fs::write(home.path("pack"), "Where is Basra?*Iraq\n").unwrap();
    let mut terminal = Terminal::open(&home, "quiz play pack --questions 1 --bots 0");
    for key in ["r", "q"] {
        terminal.expect("SPACE to BUZZ");
        terminal.send(" iraq\r");
        terminal.expect("ana wins!");
        terminal.expect("r rematch");
        terminal.send(key);
    }
    terminal.expect_restored();
    assert_eq!(terminal.process.exit_code(), 0);
    Terminal::open(&home, "quiz play").expect("bot-2");
}
