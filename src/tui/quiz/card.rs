//! The middle of the quiz: the question and its choices, or else the rules or the final ranking.

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Position as Cell, Rect, Size};
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;
use unicode_width::UnicodeWidthStr;

use crate::model::{Phase, QuizMode, QuizState, Rank, Reveal, Tally, text};
use crate::tui::theme;
use crate::tui::widgets::large_text::Font;
use crate::tui::widgets::medal::medal;
use crate::tui::widgets::{gauge, wrap};

/// The width of a choice's label with the space after it.
const KEY_COLUMNS: u16 = 4;
const GUTTER: u16 = 3;
const BAR_COLUMNS: u16 = 24;

/// Lines of text at places counted from the card's top left, each perhaps part of a choice.
pub struct Card {
    pieces: Vec<(Rect, Line<'static>, Option<usize>)>,
    width: u16,
    /// The font of the question and its choices, if they are large.
    font: Option<Font>,
}

impl Card {
    /// `spacious` puts an empty row between its parts.
    pub fn new(quiz: &QuizState, join_lines: &[String], width: u16, spacious: bool) -> Self {
        let mut card = Self { pieces: Vec::new(), width, font: None };
        match &quiz.phase {
            Phase::Over => card.add_ranking(
                &quiz.ranking[..quiz.ranking.len().min(if spacious { 7 } else { 3 })],
                spacious,
            ),
            _ if quiz.question.is_empty() => card.add_rules(quiz, join_lines, spacious),
            _ => {
                card.add_text(&quiz.question, theme::STRONG, false);
                card.add_answers(quiz, spacious);
            }
        }
        card
    }

    /// The question and its choices in the largest letters that fit in `room`, with the question
    /// in plain text too. `None` if there is no question, or no font will do.
    pub fn large(quiz: &QuizState, room: Size) -> Option<Self> {
        let spread = quiz.reveal.as_ref().map_or(&[][..], |it| &it.spread);
        let texts = || {
            quiz.choices.iter().chain([&quiz.question]).chain(spread.iter().map(|it| &it.answer))
        };
        let suits = |font: &Font| {
            let letters = usize::from(room.width / font.letter_width());
            let words_fit = |text: &str| text.split(' ').all(|word| word.width() + 2 <= letters);
            !quiz.question.is_empty() && texts().all(|it| font.has_all(it) && words_fit(it))
        };
        let in_font = |font: Font| {
            let mut card = Self { pieces: Vec::new(), width: room.width, font: Some(font) };
            card.add_text(&quiz.question, theme::QUIET, false);
            if spread.is_empty() {
                card.add_large(&quiz.question, font, theme::PLAIN);
            }
            card.add_answers(quiz, true);
            card
        };
        Font::LARGEST_FIRST
            .into_iter()
            .filter(suits)
            .map(in_font)
            .find(|it| it.height() <= room.height)
    }

    pub fn width(&self) -> u16 {
        self.width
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

    fn add_large(&mut self, text: &str, font: Font, style: Style) {
        for row in font.rows(text, self.width) {
            self.add_line(Line::styled(row, style), false);
        }
    }

    /// The choices or how the answers were spread, and the explanation once it is out.
    fn add_answers(&mut self, quiz: &QuizState, spacious: bool) {
        match quiz.reveal.as_ref().filter(|it| !it.spread.is_empty()) {
            Some(Reveal { spread, .. }) => self.add_spread(spread, quiz, spacious),
            None => self.add_choices(quiz, spacious),
        }
        let explanation = quiz.reveal.as_ref().map_or("", |it| &it.explanation);
        match self.font.filter(|font| font.has_all(explanation)) {
            _ if explanation.is_empty() => {}
            Some(font) if quiz.mode == QuizMode::Everyone => {
                self.add_large(explanation, font, theme::PLAIN)
            }
            _ => self.add_text(explanation, theme::PLAIN, spacious),
        }
    }

    /// A bar for each answer, with its count and its text on the right.
    fn add_spread(&mut self, spread: &[Tally], quiz: &QuizState, spacious: bool) {
        let scale = self.font.map_or(1, Font::letter_width);
        let bar_columns = (BAR_COLUMNS * scale).min(self.width / 4);
        let most = spread.iter().map(|it| it.count).max().unwrap_or(0).max(1);
        let digits = most.to_string().len();
        let longest =
            spread.iter().map(|it| it.answer.width() + digits + 3).max().unwrap_or(0) as u16;
        let key_columns = KEY_COLUMNS + bar_columns + 1;
        let width = (key_columns + longest * scale).min(self.width);
        let (mut labels, mut top) = (quiz.labels.chars(), self.height() + u16::from(spacious));
        for Tally { answer, count, is_right } in spread {
            let color = if *is_right { theme::GOOD } else { theme::MUTED };
            let label = Some(labels.next().unwrap_or('✗')).filter(|_| !is_right).unwrap_or('✓');
            let (words, room) = (format!("{answer} ({count})"), width.saturating_sub(key_columns));
            let parts =
                self.font.map_or_else(|| wrap(&words, room), |font| font.rows(&words, room));
            let [bar, _] = gauge(f64::from(*count) / f64::from(most), bar_columns, color);
            let bar = Span::styled("█".repeat(bar.width()), bar.style);
            let key = Line::from(vec![
                Span::styled(format!(" {label} "), theme::badge(color)),
                " ".into(),
                bar,
            ]);
            let left = (self.width - width) / 2;
            let middle = top + self.font.map_or(0, |font| font.rows("1", width).len() as u16 / 2);
            self.pieces.push((Rect::new(left, middle, key_columns, 1), key, None));
            for part in parts {
                let style = if *is_right { theme::STRONG.fg(color) } else { theme::PLAIN };
                self.pieces.push((
                    Rect::new(left + key_columns, top, room, 1),
                    Line::styled(part, style),
                    None,
                ));
                top += 1;
            }
        }
    }

    fn add_rules(&mut self, quiz: &QuizState, join_lines: &[String], spacious: bool) {
        let prize = super::phase_bar::prize(quiz);
        let length = match quiz.number {
            0 => text::count(quiz.total.into(), "question"),
            asked => format!("It goes on after question {asked} of {}", quiz.total),
        };
        let (right, wrong) = (QuizState::RIGHT, QuizState::WRONG);
        let (knowing, most) = (QuizState::KNOWING, QuizState::KNOWING + QuizState::SPEED);
        let (rule, scoring) = match quiz.mode {
            QuizMode::Buzzer => (
                "The fastest to buzz answers",
                format!("Right: {right:+}{prize}. Wrong: {wrong:+}, and the others buzz again."),
            ),
            QuizMode::Everyone => (
                "Everyone answers",
                format!("Right: {knowing} to {most} by speed{prize}. Wrong costs nothing."),
            ),
        };
        self.add_text(&format!("{length}. {rule}."), theme::STRONG, false);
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
        let scale = self.font.map_or(1, Font::letter_width);
        let (key_columns, gutter) = (self.font.map_or(KEY_COLUMNS, |_| 2 * scale), GUTTER * scale);
        let longest = quiz.choices.iter().map(|choice| choice.width() as u16).max().unwrap_or(0);
        let widest = longest * scale + key_columns;
        let columns = if 2 * widest + gutter <= self.width { 2 } else { 1 };
        let width = widest.min(self.width);
        let left = (self.width - (columns * (width + gutter) - gutter)) / 2;
        let mut top = 0;
        for (index, (choice, label)) in quiz.choices.iter().zip(quiz.labels.chars()).enumerate() {
            let column = index as u16 % columns;
            if column == 0 {
                top = self.height() + u16::from(spacious && index == 0);
            }
            let (label, is_wrong) =
                (label.to_string(), quiz.wrong_answers().any(|it| it == choice));
            let (color, style) = if quiz.reveal.as_ref().is_some_and(|it| it.answer == *choice) {
                (theme::GOOD, theme::STRONG.fg(theme::GOOD))
            } else if is_wrong {
                (theme::DANGER, theme::PLAIN.fg(theme::FAINT))
            } else if quiz.own_answer.as_ref().is_some_and(|it| it.text == *choice) {
                (theme::WARNING, theme::STRONG.fg(theme::WARNING))
            } else {
                (theme::ACCENT, theme::PLAIN)
            };
            let room = width.saturating_sub(key_columns);
            let (key, key_style, parts) = match self.font {
                Some(font) => (
                    font.rows(&label, key_columns),
                    theme::PLAIN.fg(color),
                    font.rows(choice, room),
                ),
                None => {
                    let label = format!(" {} ", if is_wrong { "✗" } else { &label });
                    (vec![label], theme::badge(color), wrap(choice, room))
                }
            };
            let mut key = key.into_iter().map(|row| Span::styled(row, key_style));
            for (row, part) in (top..).zip(parts) {
                let key = key.next().unwrap_or_default();
                let padding = " ".repeat(usize::from(key_columns).saturating_sub(key.width()));
                let line = Line::from(vec![key, Span::styled(padding + &part, style)]);
                let place = Rect::new(left + column * (width + gutter), row, width, 1);
                self.pieces.push((place, line, Some(index)));
            }
        }
    }
}
