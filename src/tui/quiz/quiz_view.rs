//! The whole quiz in one area: a screen of its own, or a strip under the canvas.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Position as Cell, Rect, Size};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::card::Card;
use super::{phase_bar, scoreboard};
use crate::model::{Moment, Phase, QuizMode, QuizState, countdown, text};
use crate::tui::screen::ViewContext;
use crate::tui::theme;
use crate::tui::widgets::{fill, gauge, key_hints, spread, status_overlay};

const WIDEST_CARD: u16 = 100;
/// In a terminal this wide, a question gets large letters if there are rows enough.
const LARGE_TEXT_WIDTH: u16 = 120;
/// The rows besides the card's: with score tiles and a tall phase bar, and with one line for each.
const SPACIOUS_ROWS: u16 = 9 + scoreboard::HEIGHT;
const COMPACT_ROWS: u16 = 5;
const LOW_TIME: Duration = Duration::from_secs(3);
const TICK: Duration = Duration::from_millis(250);

pub struct QuizView<'a> {
    quiz: &'a QuizState,
    view: ViewContext<'a>,
    area: Rect,
    card: Card,
    is_spacious: bool,
    buzzed_early: bool,
}

impl<'a> QuizView<'a> {
    /// How tall a strip under the canvas has to be. Most questions get the same height,
    /// so that the canvas does not jump between them.
    pub fn rows(quiz: &QuizState, width: u16) -> u16 {
        COMPACT_ROWS + Card::new(quiz, &[], card_width(width), false).height().max(3)
    }

    /// The same on a projector, where a wide strip takes half of `body` to have large letters.
    pub fn rows_for_a_room(quiz: &QuizState, body: Rect) -> u16 {
        let wanted = if body.width >= LARGE_TEXT_WIDTH { body.height / 2 } else { 0 };
        Self::rows(quiz, body.width).max(wanted)
    }

    /// When a timer next looks different.
    pub fn deadline(view: ViewContext) -> Option<Moment> {
        view.session
            .quiz
            .state()
            .filter(|quiz| {
                quiz.ends_at > view.now && !matches!(quiz.phase, Phase::Lobby | Phase::Paused)
            })
            .map(|_| view.now + TICK)
    }

    pub fn new(quiz: &'a QuizState, area: Rect, view: ViewContext<'a>) -> Self {
        let is_lobby = quiz.phase == Phase::Lobby;
        let join_lines = if is_lobby { view.join_lines() } else { Vec::new() };
        let plain = |spacious| Card::new(quiz, &join_lines, card_width(area.width), spacious);
        let large = |other_rows| {
            let width = area.width.checked_sub(4).filter(|_| area.width >= LARGE_TEXT_WIDTH)?;
            Card::large(quiz, Size::new(width, area.height.checked_sub(other_rows)?))
        };
        // A strip has no rows to spare for score tiles, and a whole screen keeps them if it can.
        let has_tiles = |card: &Card| card.height() + SPACIOUS_ROWS <= area.height;
        let card = large(SPACIOUS_ROWS)
            .filter(|_| quiz.is_standalone())
            .or_else(|| large(COMPACT_ROWS))
            .or_else(|| Some(plain(true)).filter(has_tiles))
            .unwrap_or_else(|| plain(false));
        let is_spacious = has_tiles(&card);
        Self { quiz, view, area, card, is_spacious, buzzed_early: false }
    }

    /// Sets whether to tell the player that their buzz came before the buzzers opened.
    pub fn buzzed_early(self, buzzed_early: bool) -> Self {
        Self { buzzed_early, ..self }
    }

    pub fn choice_at(&self, cell: Cell) -> Option<usize> {
        self.card.choice_at(cell, self.card_area())
    }

    /// `typed` is the player's answer so far, and `keys` those that the screen around it adds.
    pub fn draw(&self, typed: Option<&str>, keys: &[(&str, &str)], buffer: &mut Buffer) {
        let (quiz, [header, card, phase_bar, note, scoreboard, hint]) = (self.quiz, self.parts());
        fill(self.area, theme::BACKDROP, buffer);
        fill(card, theme::QUIZ_CARD, buffer);
        self.draw_header(header, buffer);
        self.card.draw(self.card_area(), buffer);
        let (words, color) = if self.buzzed_early {
            phase_bar::too_early(quiz)
        } else {
            phase_bar::of(quiz, typed, phase_bar.width, self.view.now)
        };
        fill(phase_bar, color, buffer);
        Line::styled(words, theme::badge(color)).centered().render(middle_row(phase_bar), buffer);
        self.note().centered().render(middle_row(note), buffer);
        scoreboard::draw(quiz, scoreboard, buffer);
        let last_line = match self.view.session.quiz.overruling(self.view.now) {
            Some((overruling, _)) => {
                Line::styled(overruling.to_string(), theme::STRONG.fg(theme::GOOD))
            }
            None => key_hints(&[self.keys(), keys].concat(), hint.width),
        };
        last_line.centered().render(hint, buffer);
        if quiz.is_standalone() && !quiz.is_final() {
            status_overlay::draw(self.area, self.view, buffer);
        }
    }

    fn parts(&self) -> [Rect; 6] {
        // The question comes first. The rows below the phase bar give way to it, from the bottom up.
        let spare = self.area.height.saturating_sub(self.card.height() + 2);
        let [note, scoreboard, hint] = [1, 2, 3].map(|needed| u16::from(spare >= needed));
        let [header, phase_bar, note, scoreboard, hint] = if self.is_spacious {
            [1, 3, 2, scoreboard::HEIGHT, 1]
        } else {
            [1, 1, note, scoreboard, hint]
        }
        .map(Constraint::Length);
        self.area.layout(&Layout::vertical([
            header,
            Constraint::Fill(1),
            phase_bar,
            note,
            scoreboard,
            hint,
        ]))
    }

    fn card_area(&self) -> Rect {
        self.parts()[1].centered_horizontally(Constraint::Length(self.card.width()))
    }

    fn draw_header(&self, area: Rect, buffer: &mut Buffer) {
        let QuizState { phase, number, total, ends_at, length, .. } = self.quiz;
        let title = match self.quiz.mode {
            _ if !self.quiz.question.is_empty() => format!(" Question {number} of {total}"),
            QuizMode::Buzzer => " Buzzer quiz".to_owned(),
            QuizMode::Everyone => " Quiz".to_owned(),
        };
        let (left, mut timer) = (ends_at.since(self.view.now), Line::default());
        if matches!(phase, Phase::Open | Phase::Answering(_)) {
            let color = if left <= LOW_TIME { theme::DANGER } else { theme::GOOD };
            timer.extend(gauge(
                left.div_duration_f64(*length),
                area.width.saturating_sub(30),
                color,
            ));
            timer.push_span(Span::styled(
                format!(" {:>3} ", countdown(left)),
                theme::STRONG.fg(color),
            ));
        }
        if *phase == Phase::Revealed && length.is_zero() {
            timer = Line::styled("The host moves on ", theme::QUIET);
        }
        fill(area, theme::PANEL, buffer);
        spread(Line::styled(title, theme::KEY), timer, area, buffer);
    }

    /// The right answer once it is out, or else the wrong ones, latest first.
    fn note(&self) -> Line<'static> {
        if let Some(reveal) = self.quiz.reveal.as_ref().filter(|it| it.spread.is_empty()) {
            return Line::from(vec![
                Span::styled("The answer: ", theme::QUIET),
                Span::styled(reveal.answer.clone(), theme::STRONG.fg(theme::GOOD)),
            ]);
        }
        let list =
            Vec::from_iter(self.quiz.wrong_answers().rev().map(|it| format!("✗ {it}"))).join("   ");
        Line::styled(text::clean(&list, self.area.width.into()), theme::PLAIN.fg(theme::DANGER))
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        let has_turn = self.quiz.is_answering() || self.quiz.awaits_answer();
        match (has_turn, self.quiz.may_buzz(), self.quiz.choices.is_empty()) {
            (true, _, true) => &[("Enter", "answer"), ("Esc", "clear")],
            (true, _, false) => &[("its key or a click", "answer")],
            (_, true, true) => &[("Space or click", "buzz, then type")],
            (_, true, false) => &[("Space", "buzz"), ("its key or a click", "buzz and answer")],
            _ => &[],
        }
    }
}

fn card_width(width: u16) -> u16 {
    Rect::new(0, 0, width, 1).inner(Margin::new(2, 0)).width.min(WIDEST_CARD)
}

fn middle_row(area: Rect) -> Rect {
    Rect { y: area.y + area.height / 2, height: area.height.min(1), ..area }
}
