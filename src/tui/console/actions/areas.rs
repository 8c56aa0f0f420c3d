//! What can be done with a part of the canvas, and with the pixel at the cursor.

use ratatui::text::Line;

use super::{Action, action, for_all, for_host, people};
use crate::model::{
    AdminCommand, Area, ColorIndex, Name, Preview, Query, Report, WallTime, limits, parse_span,
    span,
};
use crate::tui::console::layout::Pane;
use crate::tui::console::prompt::{Choice, Prompt};
use crate::tui::console::state::Context;
use crate::tui::widgets::chip;

pub const ACTIONS: &[Action] = &[
    action(
        "a",
        "author",
        "Find this pixel's author, and all that they have painted",
        for_all,
        find_author,
    ),
    action("f", "fill", "Fill the selected area with a colour", for_host, fill),
    action("r", "restore", "Restore the selected area to some time ago", for_host, restore),
    action("l", "protect", "Protect the selected area", for_all, |cx| {
        with_area(AdminCommand::Protect, cx)
    }),
    action(
        "L",
        "unprotect",
        "Unprotect the selected area",
        |cx| cx.is_host() && !cx.view.board.conditions.protected.is_empty(),
        |cx| with_area(AdminCommand::Unprotect, cx),
    ),
];

/// The selected area, or else the pixel at the cursor.
fn area(cx: &Context) -> Area {
    let canvas = &cx.state.canvas;
    canvas.selection().unwrap_or(Area::spanning(canvas.cursor, canvas.cursor))
}

fn with_area(command: fn(Area) -> AdminCommand, cx: &mut Context) {
    cx.send(command(area(cx)));
    cx.state.canvas.deselect();
}

fn find_author(cx: &mut Context) {
    cx.state.requests.ask(Query::Author(cx.state.canvas.cursor), |report, cx| match report {
        Report::Author { author: Some(author), .. } if author.name != Name::HOST => {
            cx.state.people.choose_player(Name::lossy(&author.name));
            cx.state.focus = Pane::People;
            people::show_pixels(cx);
        }
        _ => cx.hint(&format!("No player has painted {}", cx.state.canvas.cursor)),
    });
}

pub(super) fn pick_color(
    title: String,
    then: impl FnOnce(ColorIndex, &mut Context) + Clone + Send + 'static,
    cx: &mut Context,
) {
    let choice = |(color, name): (ColorIndex, &String)| {
        let (row, then) = (
            Line::from(vec![chip(cx.state.colors.fill(color)), format!(" {name}").into()]),
            then.clone(),
        );
        Choice::new(row, "", move |cx| then(color, cx))
    };
    let choices = cx
        .view
        .board
        .palette
        .iter()
        .map(|(color, swatch)| (color, &swatch.name))
        .map(choice)
        .collect();
    cx.open(Prompt::pick(title, choices));
}

fn fill(cx: &mut Context) {
    let area = area(cx);
    let ask = move |color, cx: &mut Context| {
        let question = format!(
            "Fill {} at {} with {}, as shown?",
            area.size,
            area.corner,
            cx.view.board.palette.swatch(color).name
        );
        confirm(question, vec![AdminCommand::Fill { area, color }], cx);
        cx.state.canvas.preview_fill(area, color);
    };
    pick_color(format!("Fill {} with", area.size), ask, cx);
}

fn restore(cx: &mut Context) {
    let area = area(cx);
    cx.open(Prompt::text(
        format!("Restore {} at {}", area.size, area.corner),
        "To how long ago? (90s, 5m)",
        "2m",
        move |typed, cx| {
            let (ago, to) = time_ago(typed, cx)?;
            confirm_restore(area, to, &format!("{ago} ago"), cx);
            Ok(())
        },
    ));
}

/// `when` is that moment in words.
pub fn confirm_restore(area: Area, to: WallTime, when: &str, cx: &mut Context) {
    let question = format!("Restore {} at {} to {when}?", area.size, area.corner);
    confirm_with_preview(
        question,
        vec![AdminCommand::Restore { area, to }],
        Preview::Restore { area, to },
        cx,
    );
}

/// The moment is fixed now, so that the command does what its preview has shown.
pub(super) fn time_ago(typed: &str, cx: &Context) -> Result<(String, WallTime), String> {
    let ago = parse_span(typed)?;
    Ok((
        span(ago),
        cx.state.log.server_time(cx.view.now).ok_or("the server has not answered yet")? - ago,
    ))
}

/// A yes uses the selection and the marks up. A restored area stays selected, to be protected next.
pub(super) fn confirm(question: String, commands: Vec<AdminCommand>, cx: &mut Context) {
    let then = Box::new(|cx: &mut Context| {
        if !matches!(commands[..], [AdminCommand::Restore { .. }]) {
            cx.state.canvas.deselect();
        }
        cx.state.requests.commands.extend(commands);
        cx.state.people.unmark();
    });
    cx.open(Prompt::Confirm { question, then });
}

pub(super) fn confirm_with_preview(
    question: String,
    commands: Vec<AdminCommand>,
    preview: Preview,
    cx: &mut Context,
) {
    let bytes = postcard::to_stdvec(&preview).map_or(0, |it| it.len());
    if !cx.is_host() && bytes > limits::CLIENT_FRAME_BYTES / 2 {
        return cx.complain("that is more people than a moderator can take at once");
    }
    confirm(question, commands, cx);
    cx.state.requests.forget_previews();
    cx.state.canvas.start_preview();
    cx.state.requests.ask(Query::Preview(preview), |report, cx| {
        if let Report::Preview { count, pixels } = report {
            cx.state.canvas.show_preview(pixels, count);
        }
    });
}
