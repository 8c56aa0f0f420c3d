//! The middle of the quiz: the question and its choices, or else the rules or the final ranking.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Position as Cell, Rect};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

use crate::model::{Phase, QuizState, Rank, text};
use crate::tui::theme;
use crate::tui::widgets::standings::medal;
use crate::tui::widgets::wrap;

/// The width of a choice's number with the space after it.
const KEY_COLUMNS: u16 = 4;
const GUTTER: u16 = 3;

/// Lines of text at places counted from the card's top left, each perhaps part of a choice.
pub struct Card {
    pieces: Vec<(Rect, Line<'static>, Option<usize>)>,
    width: u16,
}

impl Card {
    /// `spacious` puts an empty row between its parts.
    pub fn new(quiz: &QuizState, join_lines: &[String], width: u16, spacious: bool) -> Self {
        let mut card = Self { pieces: Vec::new(), width };
        match &quiz.phase {
            Phase::Lobby | Phase::Starting => card.add_rules(quiz, join_lines, spacious),
            Phase::Over => card.add_ranking(
                &quiz.ranking[..quiz.ranking.len().min(if spacious { 7 } else { 3 })],
                spacious,
            ),
            _ => {
                card.add_text(&quiz.question, theme::STRONG, false);
                card.add_choices(quiz, spacious);
            }
        }
        card
    }

    pub fn height(&self) -> u16 {
        self.pieces.iter().map(|(place, ..)| place.bottom()).max().unwrap_or(0)
    }

    pub fn choice_at(&self, cell: Cell, area: Rect) -> Option<usize> {
        self.placed(area).find(|(place, ..)| place.contains(cell))?.2
    }

    pub fn draw(&self, area: Rect, buffer: &mut Buffer) {
        for (place, line, _) in self.placed(area) {
            line.render(place, buffer);
        }
        if let Some(last) = area.rows().next_back().filter(|_| self.height() > area.height) {
            Line::styled("… enlarge the window", theme::badge(theme::WARNING))
                .centered()
                .render(last, buffer);
        }
    }

    fn placed(&self, area: Rect) -> impl Iterator<Item = (Rect, &Line<'static>, Option<usize>)> {
        let top = area.centered_vertically(Constraint::Length(self.height())).y;
        self.pieces.iter().map(move |(place, line, choice)| {
            (
                Rect { x: area.x + place.x, y: top + place.y, ..*place }.intersection(area),
                line,
                *choice,
            )
        })
    }

    fn add_line(&mut self, line: Line<'static>, after_gap: bool) {
        let row = Rect::new(0, self.height() + u16::from(after_gap), self.width, 1);
        self.pieces.push((row, line.centered(), None));
    }

    fn add_text(&mut self, text: &str, style: Style, after_gap: bool) {
        for (index, row) in wrap(text, self.width).into_iter().enumerate() {
            self.add_line(Line::styled(row, style), after_gap && index == 0);
        }
    }

    fn add_rules(&mut self, quiz: &QuizState, join_lines: &[String], spacious: bool) {
        let prize = if quiz.is_standalone() { "" } else { " and a bonus pixel" };
        let length = text::count(quiz.total.into(), "question");
        self.add_text(&format!("{length}. The fastest to buzz answers."), theme::STRONG, false);
        let scoring = format!(
            "Right: {:+}{prize}. Wrong: {:+}, and the others buzz again.",
            QuizState::RIGHT,
            QuizState::WRONG
        );
        self.add_text(&scoring, theme::PLAIN, false);
        for (index, way) in join_lines.iter().enumerate() {
            self.add_text(
                &format!("{} {way}", if index == 0 { "To play:" } else { "or" }),
                theme::KEY,
                spacious && index == 0,
            );
        }
    }

    fn add_ranking(&mut self, ranking: &[Rank], spacious: bool) {
        let widest = ranking.iter().map(|rank| rank.name.as_str().width()).max().unwrap_or(0);
        self.add_line(Line::styled("Final ranking", theme::KEY), false);
        for (index, Rank { name, score, place, .. }) in ranking.iter().enumerate() {
            let padding = " ".repeat(widest - name.as_str().width());
            let rest = Span::styled(format!(" {name}{padding} {score:>5}"), theme::STRONG);
            self.add_line(Line::from(vec![medal(*place as usize), rest]), spacious && index == 0);
        }
    }

    /// Lays the choices out in two columns where they fit without wrapping, and otherwise in one.
    fn add_choices(&mut self, quiz: &QuizState, spacious: bool) {
        let widest = quiz.choices.iter().map(|choice| choice.width() as u16).max().unwrap_or(0)
            + KEY_COLUMNS;
        let columns = if 2 * widest + GUTTER <= self.width { 2 } else { 1 };
        let width = widest.min(self.width);
        let left = (self.width - (columns * (width + GUTTER) - GUTTER)) / 2;
        let mut top = 0;
        for (index, choice) in quiz.choices.iter().enumerate() {
            let column = index as u16 % columns;
            if column == 0 {
                top = self.height() + u16::from(spacious && index == 0);
            }
            let (color, style) = match &quiz.phase {
                Phase::Revealed(answer) if answer == choice => {
                    (theme::GOOD, theme::STRONG.fg(theme::GOOD))
                }
                _ if quiz.was_wrong(choice) => (theme::DANGER, theme::PLAIN.fg(theme::FAINT)),
                _ => (theme::ACCENT, theme::PLAIN),
            };
            let label = if quiz.was_wrong(choice) {
                " ✗ ".to_owned()
            } else {
                format!(" {} ", index + 1)
            };
            let mut key = Span::styled(label, theme::badge(color));
            for (row, part) in (top..).zip(wrap(choice, width.saturating_sub(KEY_COLUMNS))) {
                let line = Line::from(vec![
                    std::mem::replace(&mut key, "   ".into()),
                    Span::styled(format!(" {part}"), style),
                ]);
                self.pieces.push((
                    Rect::new(left + column * (width + GUTTER), row, width, 1),
                    line,
                    Some(index),
                ));
            }
        }
    }
}
