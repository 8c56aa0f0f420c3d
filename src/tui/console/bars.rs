//! The console's single rows: the header, the status, the next step and the keys.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position as Cell, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::layout::Pane;
use super::prompt::Prompt;
use super::state::Context;
use super::{actions, panes, steps};
use crate::model::{Ending, Moment, Phase, QuizMode, QuizState, countdown, text};
use crate::tui::input::Key;
use crate::tui::screen::ViewContext;
use crate::tui::theme;
use crate::tui::widgets::announcements::Announcements;
use crate::tui::widgets::{fill, hint_at, key_hints, spread, title, wrap};

pub fn draw(cx: &Context, buffer: &mut Buffer) {
    let layout = cx.state.layout;
    fill(layout.header, theme::PANEL, buffer);
    spread(title(&cx.view.board.settings.title).into(), clock(cx.view), layout.header, buffer);
    spread(status(cx), Line::default(), layout.status, buffer);
    fill(layout.step, theme::PANEL, buffer);
    steps::draw(cx, layout.step, buffer);
    hints(cx).render(layout.hints, buffer);
    let toast = cx.state.toast.as_ref().filter(|it| it.until > cx.view.now);
    // A long message takes rows from the log, so that none of it is lost.
    let (message, color, last_row) = match (&cx.state.prompt, toast) {
        (Some(Prompt::Confirm { question, .. }), _) => (
            format!("{question} {}", cx.state.canvas.describe_preview()),
            theme::WARNING,
            layout.step,
        ),
        (_, Some(toast)) => {
            (toast.text.clone(), toast.color, Rect { y: layout.step.y - 1, ..layout.step })
        }
        _ => return,
    };
    for (row, y) in wrap(&message, last_row.width - 2).into_iter().rev().zip((0..=last_row.y).rev())
    {
        fill(Rect { y, ..last_row }, color, buffer);
        Line::styled(format!(" {row}"), theme::badge(color)).render(Rect { y, ..last_row }, buffer);
    }
}

pub fn deadline(view: ViewContext) -> Option<Moment> {
    Announcements::deadline(view)
}

/// The key that a click on the next step or on the line of keys stands for.
pub fn key_at(cell: Cell, cx: &Context) -> Option<Key> {
    let layout = cx.state.layout;
    if layout.step.contains(cell) && cx.state.prompt.is_none() && !panes::is_modal(cx) {
        return Some(Key::Char(steps::key_at(cell.x, cx)?));
    }
    Key::named(&hint_at(&hints(cx), cell.x).filter(|_| layout.hints.contains(cell))?)
}

fn hints(cx: &Context) -> Line<'static> {
    let hints = match (&cx.state.prompt, panes::hints(cx)) {
        (Some(prompt), _) => prompt.hints().to_vec(),
        (None, own) if panes::is_modal(cx) => own.to_vec(),
        (None, own) => {
            let back = cx.state.place.is_in_game().then_some(("x", "back"));
            let (first, last) = (back.into_iter().chain([("Tab", "pane")]), [("?", "more")]);
            first.chain(own.iter().copied()).chain(actions::hints(cx)).chain(last).collect()
        }
    };
    key_hints(&hints, cx.state.layout.hints.width)
}

fn clock(ViewContext { session, board, now, .. }: ViewContext) -> Line<'static> {
    let conditions = &board.conditions;
    let left = conditions.time_left(now).map(|it| format!("{} left", countdown(it)));
    let (state, color) = match (conditions.ending, conditions.paused, left) {
        _ if conditions.is_over(now) => ("finished".to_owned(), theme::ACCENT),
        (_, true, Some(left)) => (format!("paused, {left}"), theme::WARNING),
        (_, true, None) => ("paused".to_owned(), theme::WARNING),
        (Ending::At(_), _, Some(left)) => (left, theme::GOOD),
        _ => ("open".to_owned(), theme::GOOD),
    };
    let doors =
        conditions.doors_closed.then(|| Span::styled(" doors closed ", theme::badge(theme::MUTED)));
    let counts = format!(" round {} · {} online ", board.round, session.feed.online().players);
    Line::from_iter(doors.into_iter().chain([
        Span::styled(counts, theme::QUIET),
        Span::styled(format!(" {state} "), theme::badge(color)),
    ]))
}

/// The most pressing of: a long command, the pixel at the cursor, a claim, the quiz, and how to join.
fn status(cx: &Context) -> Line<'static> {
    let session = cx.view.session;
    if let Some(progress) = session.host.progress() {
        Line::styled(
            format!(" {} ({}%)", text::capitalized(&progress.doing), progress.percent),
            theme::WARNING,
        )
    } else if cx.state.focus == Pane::Canvas {
        cx.state.canvas.describe(cx.view)
    } else if let (Pane::People, [person]) = (cx.state.focus, &cx.state.people.targets()[..])
        && person.claim.is_some()
    {
        Line::styled(
            format!(
                " Somebody says that they are {}. {}",
                person.name,
                text::capitalized(&person.note())
            ),
            theme::WARNING,
        )
    } else if let Some(quiz) = session.quiz.state() {
        Line::styled(describe_quiz(quiz, cx.view.now), theme::ACCENT)
    } else {
        let (mut ways, mut line) = (cx.view.join_lines(), Line::default());
        // Anybody can use the page, and it is the second.
        if let [first, second, ..] = &mut ways[..] {
            std::mem::swap(first, second);
        }
        for way in ways {
            let lead =
                Span::styled(if line.width() == 0 { " To join: " } else { "  or  " }, theme::QUIET);
            if line.width() == 0
                || line.width() + lead.width() + way.len() <= cx.state.layout.status.width.into()
            {
                line.extend([lead, Span::styled(way, theme::STRONG)]);
            }
        }
        line
    }
}

/// The console may be on the projector, so it shows no answer that the room does not see.
fn describe_quiz(quiz: &QuizState, now: Moment) -> String {
    let news = match (&quiz.phase, &quiz.reveal, quiz.attempts.last()) {
        (Phase::Over, ..) => {
            let leader =
                quiz.winners().next().map(|it| format!("; {} leads with {}", it.name, it.score));
            return format!(" The quiz is over{}", leader.unwrap_or_default());
        }
        (Phase::Lobby, ..) => return " The quiz goes on when a player is back".to_owned(),
        _ if quiz.question.is_empty() => return " The quiz is about to start".to_owned(),
        (Phase::Answering(name), ..) => format!("{name} is answering"),
        (.., Some(it)) => format!("{} is {}", it.name, if it.correct { "right" } else { "wrong" }),
        (_, Some(reveal), _) if quiz.mode == QuizMode::Everyone => {
            format!("{} of {} knew \"{}\"", reveal.right_count(), quiz.players, reveal.answer)
        }
        (_, Some(reveal), _) => format!("nobody knew \"{}\"", reveal.answer),
        (phase, ..) if quiz.mode == QuizMode::Everyone => {
            let left = if *phase == Phase::Open {
                countdown(quiz.ends_at.since(now))
            } else {
                "paused".to_owned()
            };
            format!(
                "{} of {} have answered · {left} · {}",
                quiz.answered, quiz.players, quiz.question
            )
        }
        _ => quiz.question.clone(),
    };
    format!(" Question {} of {}: {news}", quiz.number, quiz.total)
}
