//! The whole quiz in one area: a screen of its own, or a strip under the canvas.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::{Constraint, Layout, Margin, Position as Cell, Rect};
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use super::card::Card;
use super::{band, desks};
use crate::model::{Moment, Phase, QuizState, countdown, text};
use crate::tui::face::Scene;
use crate::tui::theme;
use crate::tui::widgets::{fill, gauge, key_hints, spread, trouble};

const WIDEST_CARD: u16 = 100;
/// The rows besides the card's: with desks and a tall band, and with a line for each.
const GRAND_ROWS: u16 = 9 + desks::HEIGHT;
const PLAIN_ROWS: u16 = 5;
const HURRY: Duration = Duration::from_secs(3);
const TICK: Duration = Duration::from_millis(250);

pub struct Studio<'a> {
    show: &'a QuizState,
    scene: Scene<'a>,
    area: Rect,
    card: Card,
    is_grand: bool,
}

impl<'a> Studio<'a> {
    /// How tall a strip under the canvas has to be. Most questions get the same, so it keeps still.
    pub fn rows(show: &QuizState, width: u16) -> u16 {
        PLAIN_ROWS + Card::new(show, &[], card_width(width), false).height().max(3)
    }

    /// When a timer next looks different.
    pub fn deadline(scene: Scene) -> Option<Moment> {
        scene
            .session
            .quiz()
            .filter(|show| show.ends_at > scene.now && show.phase != Phase::Lobby)
            .map(|_| scene.now + TICK)
    }

    pub fn new(show: &'a QuizState, area: Rect, scene: Scene<'a>) -> Self {
        let invitations = scene.session.subscriptions().invitations();
        let card = |airy| Card::new(show, invitations, card_width(area.width), airy);
        let airy = card(true);
        let is_grand = airy.height() + GRAND_ROWS <= area.height;
        Self { show, scene, area, card: if is_grand { airy } else { card(false) }, is_grand }
    }

    pub fn choice_at(&self, cell: Cell) -> Option<usize> {
        self.card.choice_at(cell, self.card_area())
    }

    /// `typed` is the player's answer so far, and `keys` those that the screen around it adds.
    pub fn draw(&self, typed: Option<&str>, keys: &[(&str, &str)], buffer: &mut Buffer) {
        let (show, [header, card, band, note, desks, hint]) = (self.show, self.parts());
        fill(self.area, theme::BACKDROP, buffer);
        fill(card, theme::STUDIO, buffer);
        self.draw_header(header, buffer);
        self.card.draw(self.card_area(), buffer);
        let (words, color) = band::of(show, typed, band.width, self.scene.now);
        fill(band, color, buffer);
        Line::styled(words, theme::badge(color)).centered().render(middle_row(band), buffer);
        self.note().centered().render(middle_row(note), buffer);
        desks::draw(show, desks, buffer);
        key_hints(&[self.keys(), keys].concat(), hint.width).centered().render(hint, buffer);
        if show.is_standalone() && !show.is_final() {
            trouble::draw(self.area, self.scene, buffer);
        }
    }

    fn parts(&self) -> [Rect; 6] {
        // The question comes first. The rows below the band give way to it, from the bottom up.
        let spare = self.area.height.saturating_sub(self.card.height() + 2);
        let [note, desks, hint] = [1, 2, 3].map(|needed| u16::from(spare >= needed));
        let [header, band, note, desks, hint] =
            if self.is_grand { [1, 3, 2, desks::HEIGHT, 1] } else { [1, 1, note, desks, hint] }
                .map(Constraint::Length);
        self.area.layout(&Layout::vertical([header, Constraint::Fill(1), band, note, desks, hint]))
    }

    fn card_area(&self) -> Rect {
        self.parts()[1].centered_horizontally(Constraint::Length(card_width(self.area.width)))
    }

    fn draw_header(&self, area: Rect, buffer: &mut Buffer) {
        let QuizState { phase, number, total, ends_at, length, .. } = self.show;
        let title = match phase {
            Phase::Lobby | Phase::Starting | Phase::Over => " Buzzer quiz".to_owned(),
            _ => format!(" Question {number} of {total}"),
        };
        let (left, mut timer) = (ends_at.since(self.scene.now), Line::default());
        if matches!(phase, Phase::Open | Phase::Answering(_)) {
            let color = if left <= HURRY { theme::DANGER } else { theme::GOOD };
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
        fill(area, theme::PANEL, buffer);
        spread(Line::styled(title, theme::KEY), timer, area, buffer);
    }

    /// The answer once it is out, and until then the wrong ones, latest first.
    fn note(&self) -> Line<'static> {
        if let Phase::Revealed(answer) = &self.show.phase {
            return Line::from(vec![
                Span::styled("The answer: ", theme::QUIET),
                Span::styled(answer.clone(), theme::STRONG.fg(theme::GOOD)),
            ]);
        }
        let wrong = self.show.attempts.iter().rev().filter(|attempt| !attempt.answer.is_empty());
        let list = Vec::from_iter(wrong.map(|attempt| format!("✗ {}", attempt.answer))).join("   ");
        Line::styled(text::clean(&list, self.area.width.into()), theme::PLAIN.fg(theme::DANGER))
    }

    fn keys(&self) -> &'static [(&'static str, &'static str)] {
        match (self.show.is_answering(), self.show.may_buzz(), self.show.choices.is_empty()) {
            (true, _, true) => &[("Enter", "answer"), ("Esc", "clear")],
            (true, _, false) => &[("number or click", "answer")],
            (_, true, true) => &[("Space or click", "buzz, then type")],
            (_, true, false) => &[("Space", "buzz"), ("number or click", "buzz and answer")],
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
