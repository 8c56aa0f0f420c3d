//! What the playing screen's help says: the layers' keys, the signs on the canvas, and some facts.

use super::layer::Context;
use crate::model::{Invitation, span};
use crate::tui::widgets::help::Help;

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

pub fn of(cx: &Context) -> Help {
    let mut help = Help::new(cx.state.surface.area);
    help.add_table(&cx.state.legend.help());
    help.add_gap();
    help.add_table(SIGNS);
    help.add_gap();
    help.add_note("A pixel is standing until somebody paints over it. Leaders have the most.");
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
    help
}
