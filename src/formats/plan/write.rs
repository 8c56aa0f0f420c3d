//! A canvas's set-up as a plan. Its pictures are inside it, so that it is one file.

use std::fmt::Write;

use crate::formats::palette;
use crate::formats::picture::{data_url, template_png};
use crate::model::{Board, Palette, PlannedQuiz, Scoring, SetUp, Template, span};

#[derive(Default)]
struct Lines(String);

pub fn write(board: &Board, set_up: &SetUp) -> String {
    let (mut lines, Board { settings, palette, .. }) = (Lines::default(), board);
    lines.entry("title", Some(settings.title.as_str()).filter(|it| !it.is_empty()));
    lines.entry("size", Some(board.size.to_string()));
    lines.entry("palette", (*palette != palette::default()).then(|| name_of(palette)));
    lines.entry("cooldown", Some(span(settings.pace.cooldown)));
    lines.entry("bank", Some(settings.pace.bank).filter(|&it| it > 1));
    lines.entry("length", Some(set_up.agenda.length).filter(|it| !it.is_zero()).map(span));
    lines.entry("scoring", (set_up.scoring != Scoring::default()).then(|| set_up.scoring.word()));
    lines.template(set_up.template(None), palette);
    for team in &board.teams {
        lines.0 += "\n[[teams]]\n";
        lines.entry("name", Some(team.as_str()));
        lines.entry("color", board.team_color(team).map(|it| palette.swatch(it).name.as_str()));
        lines.template(set_up.template(Some(team)), palette);
    }
    if let Some(PlannedQuiz { pack, columns, questions, is_in_order, options }) =
        set_up.agenda.quiz.clone()
    {
        lines.0 += "\n[quiz]\n";
        lines.entry("pack", pack);
        lines.entry("columns", columns);
        lines.entry("questions", questions.map(u32::from));
        lines.entry("in_order", is_in_order.then_some(true));
        lines.entry("mode", Some(options.mode.to_string()));
        lines.entry("time", (!options.time.is_zero()).then(|| span(options.time)));
        lines.entry("manual", options.is_manual.then_some(true));
        lines.entry("show_wrong", options.shows_wrong.then_some(true));
    }
    lines.0
}

impl Lines {
    fn entry(&mut self, key: &str, value: Option<impl Into<toml::Value>>) {
        if let Some(value) = value {
            _ = writeln!(self.0, "{key} = {}", value.into());
        }
    }

    fn template(&mut self, template: Option<&Template>, palette: &Palette) {
        self.entry("at", template.map(|it| it.area().corner.to_string()));
        self.entry(
            "template",
            template.map(|it| data_url("image/png", &template_png(it.image(), palette))),
        );
    }
}

/// A built-in palette's name, or else the palette itself in GIMP's format.
fn name_of(wanted: &Palette) -> String {
    let built_in =
        palette::BUILT_IN.iter().find(|it| palette::built_in(it.0).as_ref() == Some(wanted));
    built_in.map_or_else(
        || {
            let rows = wanted.iter().map(|(_, it)| {
                format!("{} {} {} {}\n", it.rgb.0[0], it.rgb.0[1], it.rgb.0[2], it.name)
            });
            data_url("text/plain", format!("GIMP Palette\n{}", String::from_iter(rows)).as_bytes())
        },
        |it| it.0.to_owned(),
    )
}
