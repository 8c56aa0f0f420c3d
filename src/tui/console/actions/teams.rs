//! Making teams, filling them, and giving them their templates.

use std::io::Cursor;

use super::{Action, action, for_host};
use crate::formats::{indexed_image, plan};
use crate::model::{AdminCommand, Area, IndexedImage, Name, Template};
use crate::system;
use crate::tui::console::files::{self, Purpose};
use crate::tui::console::panes::Placing;
use crate::tui::console::prompt::{Choice, Prompt};
use crate::tui::console::state::Context;
use crate::tui::errand::{Errand, Found};

pub const ACTIONS: &[Action] = &[
    action("a", "add", "Add teams", for_host, add),
    action("t", "picture", "Give this team a picture to copy (template)", has_team, |cx| {
        pick_template(chosen(cx), cx)
    }),
    action("v", "move it", "Move or size this team's picture", has_template, |cx| {
        move_template(chosen(cx), cx)
    }),
    action("S", "shuffle", "Shuffle all players into teams", has_team, shuffle),
    action("d", "remove", "Remove this team", has_team, remove),
    action("", "", "Take this team's picture away", has_template, |cx| {
        cx.send(AdminCommand::template(chosen(cx), None))
    }),
    action("", "", "Give this team a colour", has_team, pick_color),
];

fn chosen(cx: &Context) -> Option<Name> {
    cx.state.teams.chosen(cx.view)
}

fn has_team(cx: &Context) -> bool {
    cx.is_host() && chosen(cx).is_some()
}

fn has_template(cx: &Context) -> bool {
    chosen(cx).is_some_and(|team| cx.state.set_up.template(Some(&team)).is_some())
}

pub fn add(cx: &mut Context) {
    let suggestion = if cx.view.board.teams.is_empty() { "north, east, south, west" } else { "" };
    cx.open(Prompt::text("Add teams", "Names, with commas", suggestion, |typed, cx| {
        let names = typed.split([',', ';']).map(str::trim).filter(|it| !it.is_empty());
        let commands =
            names.map(|it| it.parse().map(AdminCommand::AddTeam)).collect::<Result<Vec<_>, _>>()?;
        cx.state.requests.commands.extend(commands);
        Ok(())
    }));
}

fn remove(cx: &mut Context) {
    if let Some(team) = chosen(cx) {
        cx.open(Prompt::confirm(
            format!("Remove the team {team}, with its picture?"),
            vec![AdminCommand::RemoveTeam(team)],
        ));
    }
}

fn pick_color(cx: &mut Context) {
    let Some(team) = chosen(cx) else { return };
    super::areas::pick_color(
        format!("{team}'s colour"),
        move |color, cx| cx.send(AdminCommand::TeamColor { team, color }),
        cx,
    );
}

fn shuffle(cx: &mut Context) {
    let command = AdminCommand::Shuffle { seed: system::random_u64().unwrap_or_default() };
    cx.open(Prompt::confirm("Deal all players into teams afresh?", vec![command]));
}

/// For a team, or for everybody.
#[derive(Clone)]
struct Picture(Option<Name>);

impl Purpose for Picture {
    const EXTENSIONS: &'static [&'static str] = &["png", "gif", "jpg", "jpeg", "webp", "bmp"];

    fn title(&self) -> String {
        format!("A picture for {}", self.0.as_ref().map_or("everybody", Name::as_str))
    }

    fn is_likely(&self, name: &str) -> bool {
        self.0.as_ref().is_some_and(|team| name.to_lowercase().contains(&team.key()))
    }

    fn built_in(&self) -> Vec<Choice> {
        let choice = |(name, file): (&'static str, &'static [u8])| {
            let team = self.0.clone();
            Choice::new(name, "built in", move |cx| {
                let board = cx.view.board;
                place(
                    team,
                    indexed_image::read(Cursor::new(file), &board.palette, Some(board.size)),
                    cx,
                );
            })
        };
        plan::PICTURES.map(choice).into()
    }

    fn take(&self, path: String, cx: &mut Context) {
        let team = self.0.clone();
        cx.state.requests.run(Errand::ReadImage(path), |found, cx| match found {
            Ok(Found::Image(image)) => place(team, Ok(image), cx),
            other => place(team, Err(other.err().unwrap_or_default()), cx),
        });
    }
}

pub fn pick_template(team: Option<Name>, cx: &mut Context) {
    files::pick(Picture(team), cx);
}

/// A team's picture starts in a place of its own, which leaves as much for each team that has none yet.
fn place(team: Option<Name>, image: Result<IndexedImage, String>, cx: &mut Context) {
    let image = match image {
        Ok(image) => image,
        Err(why) => return cx.complain(&why),
    };
    let (board, set_up) = (cx.view.board, &cx.state.set_up);
    let others = board.teams.iter().filter(|&it| Some(it) != team.as_ref());
    let taken =
        Vec::from_iter(others.filter_map(|it| set_up.template(Some(it)).map(Template::area)));
    let slots = plan::free_slots(board.teams.len() - taken.len(), image.size(), board.size, &taken)
        .filter(|_| team.is_some());
    let slot = slots.and_then(|it| it.first().copied()).unwrap_or(Area::from(board.size));
    Placing::start(team, image, slot, cx);
}

pub fn move_template(team: Option<Name>, cx: &mut Context) {
    if let Some(template) = cx.state.set_up.template(team.as_ref()).cloned() {
        Placing::start(team, template.image().clone(), template.area(), cx);
    }
}
