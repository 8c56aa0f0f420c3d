//! The live ranking: a tile for each contestant, or one line where there is no room for that.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Flex, Layout, Rect};
use ratatui::style::{Color, Style};
use ratatui::text::{Line, Span};
use ratatui::widgets::{Block, BorderType, Paragraph, Widget};

use crate::model::{Phase, QuizState, Rank};
use crate::tui::theme;
use crate::tui::widgets::medal::medal;

pub const HEIGHT: u16 = 6;
const WIDTHS: (u16, u16) = (15, 26);

/// Large glyphs for `-0123456789`, three columns each.
const DIGITS: [&str; 3] = [
    "   ┏━┓╺┓ ┏━┓┏━┓╻ ╻┏━╸┏━┓┏━┓┏━┓┏━┓",
    "╺━╸┃ ┃ ┃ ┏━┛╺━┫┗━┫┗━┓┣━┓  ┃┣━┫┗━┫",
    "   ┗━┛╺┻╸┗━╸┗━┛  ╹┗━┛┗━┛  ╹┗━┛┗━┛",
];

pub fn draw(quiz: &QuizState, area: Rect, buffer: &mut Buffer) {
    if area.height < HEIGHT {
        return line(quiz, area.width).centered().render(area, buffer);
    }
    let room = usize::from(area.width / WIDTHS.0);
    let ranks = shown(quiz, room);
    let count = ranks.len().max(quiz.seats.unwrap_or(0).into()).min(room);
    let scoreboard =
        Layout::horizontal(vec![Constraint::Max(WIDTHS.1); count]).flex(Flex::Center).split(area);
    for (index, &tile) in scoreboard.iter().enumerate() {
        match ranks.get(index) {
            Some(rank) => draw_tile(rank, quiz, tile, buffer),
            None => Paragraph::new("\nfree seat")
                .style(theme::QUIET)
                .centered()
                .block(border(theme::FAINT))
                .render(tile, buffer),
        }
    }
}

/// The best contestants that there is room for, with the viewer always among them.
fn shown(quiz: &QuizState, room: usize) -> Vec<&Rank> {
    let mut ranks = Vec::from_iter(quiz.ranking.iter().take(room));
    if let Some(own) = quiz.own.as_ref().filter(|own| !ranks.contains(own)) {
        ranks.pop();
        ranks.push(own);
    }
    ranks
}

fn state(rank: &Rank, quiz: &QuizState) -> (&'static str, Color) {
    let has_scored =
        quiz.attempts.last().is_some_and(|last| last.correct && last.name == rank.name);
    match &quiz.phase {
        Phase::Answering(name) if *name == rank.name => ("answering", theme::WARNING),
        _ if has_scored => ("✓ right", theme::GOOD),
        _ if rank.blocked => ("✗ blocked", theme::DANGER),
        _ if !rank.present => ("away", theme::FAINT),
        _ => ("", theme::TEXT),
    }
}

fn label(rank: &Rank, quiz: &QuizState) -> Line<'static> {
    let name = match quiz.is_own(&rank.name) {
        true => Span::styled(format!(" {} (you)", rank.name), theme::KEY),
        false => Span::styled(format!(" {}", rank.name), theme::STRONG),
    };
    let has_begun = quiz.ranking.iter().any(|rank| rank.score != 0);
    Line::from_iter(has_begun.then(|| medal(rank.place as usize)).into_iter().chain([name]))
}

fn border(color: Color) -> Block<'static> {
    Block::bordered().border_type(BorderType::Rounded).border_style(Style::new().fg(color))
}

fn draw_tile(rank: &Rank, quiz: &QuizState, area: Rect, buffer: &mut Buffer) {
    let (state, color) = state(rank, quiz);
    let large = |row: &str| {
        let sign = |c: char| {
            row.chars().skip(3 * c.to_digit(10).map_or(0, |digit| digit as usize + 1)).take(3)
        };
        Line::styled(
            String::from_iter(rank.score.to_string().chars().flat_map(sign)),
            Style::new().fg(color),
        )
    };
    let lines = Vec::from_iter([label(rank, quiz)].into_iter().chain(DIGITS.map(large)));
    let tile = match state {
        "" => border(theme::FAINT),
        _ => border(color)
            .title_bottom(Line::styled(format!(" {state} "), theme::badge(color)).centered()),
    };
    Paragraph::new(lines).centered().block(tile).render(area, buffer);
}

fn line(quiz: &QuizState, width: u16) -> Line<'static> {
    let entry = |rank: &Rank| {
        let mark = if rank.blocked { " ✗" } else { "" };
        let score =
            Span::styled(format!(" {}{mark}   ", rank.score), theme::PLAIN.fg(state(rank, quiz).1));
        label(rank, quiz).spans.into_iter().chain([score])
    };
    let lines = (1..=quiz.ranking.len())
        .map(|room| Line::from_iter(shown(quiz, room).into_iter().flat_map(entry)));
    lines.take_while(|line| line.width() <= usize::from(width) + 3).last().unwrap_or_default()
}
