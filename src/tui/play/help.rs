//! What the playing screen's help says. First comes what a newcomer needs, and then every key and sign.

use super::layer::Context;
use crate::model::{Invitation, span};
use crate::tui::widgets::help::Help;

const BASICS: &[(&str, &str)] = &[
    ("Click", "a pixel, or move there with WASD"),
    ("← → ↑ ↓", "choose a colour"),
    ("Enter Enter", "place it, and wait for your next turn"),
    ("+ - and drag", "zoom and look around"),
    ("o", "draw strokes, lines and boxes"),
];
const SIGNS: &[(&str, &str)] = &[
    ("[] <>", "your cursor; armed"),
    ("{}", "your queued pixel"),
    ("··", "on its way"),
    ("· on a tint", "the template wants it"),
    ("()", "somebody aims there"),
    ("░░", "somebody just painted it"),
    ("×× ┄┄ ‹›", "protected by the host"),
    ("★", "bonus pixels from a quiz"),
];

const SIGNS_IN_DOTS: &[(&str, &str)] = &[
    ("white ring", "your cursor"),
    ("yellow ring", "armed"),
    ("blue ring", "somebody aims there"),
    ("red ring", "protected by the host"),
    ("dashes", "queued, or protected"),
    ("grey", "on its way, or just painted"),
    ("tint", "the template wants it"),
    ("★", "bonus pixels from a quiz"),
];

pub fn basics(cx: &Context) -> Help {
    let mut help = Help::new(cx.state.surface.area);
    help.add_list(BASICS);
    help.add_gap();
    help.add_list(&[("?", "all the keys and signs"), ("Esc, q", "close this, quit")]);
    // A low window has room for the keys alone.
    if cx.state.surface.area.height >= 20 {
        help.add_gap();
        add_facts(&mut help, cx);
    }
    help
}

pub fn of(cx: &Context) -> Help {
    let mut help = Help::new(cx.state.surface.area);
    help.add_table(&cx.state.legend.help());
    help.add_gap();
    help.add_table(if cx.state.surface.resolution.has_graphics() { SIGNS_IN_DOTS } else { SIGNS });
    help.add_gap();
    help.add_note("A pixel is standing until somebody paints over it. Leaders have the most.");
    add_facts(&mut help, cx);
    help
}

fn add_facts(help: &mut Help, cx: &Context) {
    let (size, cooldown) = (cx.view.board.size, span(cx.view.board.settings.pace.cooldown));
    help.add_note(&format!("The canvas is {size}, and the cooldown {cooldown}."));
    for way in cx.invitation().into_iter().flat_map(Invitation::lines) {
        help.add_note(&format!("Others join with: {way}"));
    }
    if cx.state.hosting.is_some() {
        help.add_note(&match &cx.state.canvas_file {
            Some(file) => format!("It is saved in {file}"),
            None => "It is not saved, and is gone when you quit.".to_owned(),
        });
        help.add_note("To host without playing, or in another file: termplace serve [FILE]");
    }
}
