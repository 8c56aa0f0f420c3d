//! Running the event: the clock, the results, and taking a command back.

use std::time::Duration;

use super::{Action, action, for_all, for_host, quiz, results};
use crate::model::{AdminCommand, Agenda, Ending, Invitation, Phase, limits, parse_span};
use crate::tui::console::layout::Pane;
use crate::tui::console::prompt::Prompt;
use crate::tui::console::state::Context;
use crate::tui::console::steps;
use crate::tui::errand::Errand;
use crate::tui::timeline;

pub const ACTIONS: &[Action] = &[
    action("n", "", "Take the next step", for_host, steps::take),
    action("N", "", "Skip the next step", for_host, steps::skip),
    action(
        "u",
        "undo",
        "Take back a command (undo): the latest, or the one chosen in the log",
        for_all,
        undo,
    ),
    action(
        "v",
        "read",
        "Read the whole of this line",
        |cx| cx.state.focus == Pane::Log,
        read_entry,
    ),
    action(
        "p",
        "pause",
        "Pause the drawing, the clock and the quiz",
        |cx| cx.is_host() && !is_on_hold(cx),
        |cx| cx.send(AdminCommand::Pause),
    ),
    action(
        "p",
        "resume",
        "Resume",
        |cx| cx.is_host() && cx.view.board.conditions.paused,
        |cx| cx.send(AdminCommand::Resume),
    ),
    action(
        "z",
        "history",
        "Scrub through the history, and restore an area to a moment",
        for_all,
        open_timeline,
    ),
    action("c", "QR code", "Show how to join, with the QR code", for_all, show_code),
    action("w", "projector", "Open the projector's page", for_host, open_projector),
    action(
        "s",
        "save",
        "Save the results: the report, the tables and the picture",
        for_host,
        results::save,
    ),
    action("T", "", "Set the clock: finish in some time", for_host, ask_length),
    action("", "", "Finish now", |cx| cx.is_host() && !is_over(cx), finish),
    action(
        "",
        "",
        "Call the countdown off",
        |cx| cx.is_host() && matches!(cx.view.board.conditions.ending, Ending::At(_)),
        |cx| cx.send(AdminCommand::Resume),
    ),
    action(
        "",
        "",
        "Reopen the finished canvas",
        |cx| cx.is_host() && is_over(cx),
        |cx| cx.send(AdminCommand::Resume),
    ),
    action("", "", "Start a new round", for_host, |cx| {
        cx.open(Prompt::confirm(
            "Store the standings, and clear the canvas?",
            vec![AdminCommand::NewRound],
        ))
    }),
    action("q", "", "Quit", for_all, super::quit),
];

fn is_over(cx: &Context) -> bool {
    cx.view.board.conditions.is_over(cx.view.now)
}

/// A quiz that was started during a pause runs, and can be paused in turn.
fn is_on_hold(cx: &Context) -> bool {
    let is_quiz_running = quiz::running(cx).is_some_and(|it| it.phase != Phase::Paused);
    (cx.view.board.conditions.paused || is_over(cx)) && !is_quiz_running
}

fn undo(cx: &mut Context) {
    let is_in_log = cx.state.focus == Pane::Log;
    match cx.state.log.undoable(is_in_log) {
        Some((number, report)) => {
            let question = format!("Take back command {number}, \"{report}\"?");
            cx.open(Prompt::confirm(question, vec![AdminCommand::Undo(Some(number))]));
        }
        None if is_in_log => {
            cx.hint("This line is no command that you can take back; ↑↓ choose another")
        }
        None => cx.hint("There is no command to take back"),
    }
}

fn read_entry(cx: &mut Context) {
    let text = cx.state.log.chosen_text().unwrap_or_default().to_owned();
    cx.hint(&text);
}

/// A moderator gets the clean history, as any player does.
fn open_timeline(cx: &mut Context) {
    let purpose = match cx.is_host() {
        true => timeline::Purpose::Console { selection: cx.state.canvas.selection() },
        false => timeline::Purpose::Game { is_player: true },
    };
    cx.state.timeline.open(purpose, cx.state.colors.depth(), cx.state.surface, cx.view);
}

pub fn show_code(cx: &mut Context) {
    let invitation = cx.view.session.feed.invitation();
    let title = if invitation.is_some_and(Invitation::is_loopback) {
        "Only this machine can join"
    } else {
        "Others join with"
    };
    let lines = invitation.map(Invitation::lines_to_share).unwrap_or_default();
    cx.open(Prompt::Code {
        title: title.to_owned(),
        link: invitation.and_then(Invitation::page_link),
        lines,
    });
}

fn open_projector(cx: &mut Context) {
    let Some(link) = cx.view.session.feed.invitation().and_then(Invitation::page_link) else {
        return cx.complain(
            "this server has no page; `termplace join --watch` is the projector in a terminal",
        );
    };
    let url = format!("{link}{}watch", if link.contains('?') { "&" } else { "?" });
    cx.state.requests.run(Errand::OpenInBrowser(url.clone()), move |_, cx| {
        cx.open(Prompt::Code {
            title: "If no browser opens, the projector is at".to_owned(),
            link: None,
            lines: vec![url],
        });
    });
}

pub fn start(cx: &mut Context) {
    match cx.state.set_up.agenda.length {
        Duration::ZERO => {
            cx.open(Prompt::text("Start the round", "How long?", "20m", |typed, cx| {
                let length = read_length(typed)?;
                cx.send(AdminCommand::Agenda(Agenda { length, ..cx.state.set_up.agenda.clone() }));
                start_for(length, cx);
                Ok(())
            }))
        }
        length => start_for(length, cx),
    }
}

fn start_for(length: Duration, cx: &mut Context) {
    if cx.view.board.conditions.paused {
        cx.send(AdminCommand::Resume);
    }
    cx.send(AdminCommand::FinishIn(length));
}

/// A bare number is minutes.
fn read_length(typed: &str) -> Result<Duration, String> {
    let length = parse_span(&if typed.parse::<f64>().is_ok() {
        format!("{typed}m")
    } else {
        typed.to_owned()
    })?;
    Some(length)
        .filter(|it| !it.is_zero() && *it <= limits::COUNTDOWN)
        .ok_or("write a length of time like 20m".to_owned())
}

fn ask_length(cx: &mut Context) {
    cx.open(Prompt::command("Set the clock", "Finish in (5m, 90s)", |typed| {
        read_length(typed).map(AdminCommand::FinishIn)
    }));
}

pub fn finish(cx: &mut Context) {
    cx.open(Prompt::confirm("Finish the round now?", vec![AdminCommand::FinishIn(Duration::ZERO)]));
}
