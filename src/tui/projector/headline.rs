//! The few words, in large letters, that tell a room where the event stands.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::text::Text;
use ratatui::widgets::Widget;

use crate::tui::screen::ViewContext;
use crate::tui::theme;
use crate::tui::widgets::large_text::Font;
use crate::tui::widgets::standings::verdict;

pub struct Headline {
    /// The ways to say it, the best first.
    wordings: Vec<String>,
    color: Color,
}

/// A headline as rows of half blocks.
pub struct Lettering {
    rows: Vec<String>,
    color: Color,
}

impl Headline {
    /// `None` while people draw with no end in sight, and while a quiz has the room's eyes.
    pub fn of(view: ViewContext) -> Option<Self> {
        let ViewContext { session, board, now, .. } = view;
        let (conditions, activity) = (&board.conditions, session.subscriptions.activity());
        let is_blank =
            activity.is_some_and(|(it, _)| it.leaders.is_empty() && it.recent.is_empty());
        let (wordings, color) = if conditions.is_over(now) {
            (Vec::from_iter(verdict(view).into_iter().chain(["Finished".to_owned()])), theme::GOOD)
        } else if session.quiz.state().is_some() {
            return None;
        } else if let Some(page) = session
            .feed
            .invitation()
            .filter(|_| is_blank && !conditions.doors_closed)
            .map(|it| it.page())
        {
            let address =
                page.map(|it| it.trim_start_matches("http://").trim_end_matches('/').to_owned());
            (
                Vec::from_iter(
                    (board.round > 1)
                        .then(|| format!("Round {}", board.round))
                        .into_iter()
                        .chain(address)
                        .chain(["Join in".to_owned()]),
                ),
                theme::ACCENT,
            )
        } else if conditions.paused {
            (vec!["Paused".to_owned()], theme::WARNING)
        } else {
            let seconds = conditions.time_left(now)?.as_millis().div_ceil(1000);
            let clock = match seconds / 60 {
                minutes @ 0..60 => format!("{minutes}:{:02}", seconds % 60),
                minutes => format!("{}:{:02}:{:02}", minutes / 60, minutes % 60, seconds % 60),
            };
            (vec![clock], if seconds <= 10 { theme::DANGER } else { theme::WARNING })
        };
        Some(Self { wordings, color })
    }

    /// Each way to set it within `room`, the best first. An address is never broken.
    pub fn letterings(&self, room: Rect) -> impl Iterator<Item = Lettering> {
        self.wordings.iter().flat_map(move |text| {
            let longest_word = text.split(' ').map(|it| it.chars().count()).max().unwrap_or(0);
            let suits = move |font: &Font| {
                font.has_all(text) && longest_word <= (room.width / font.letter_width()).into()
            };
            let fonts = Font::LARGEST_FIRST.into_iter().filter(suits);
            let letterings = fonts.map(move |font| Lettering {
                rows: font.rows(text, room.width),
                color: self.color,
            });
            letterings.filter(move |it| it.height() <= room.height)
        })
    }
}

impl Lettering {
    pub fn height(&self) -> u16 {
        self.rows.len() as u16
    }

    /// What is left below it.
    pub fn rest_of(&self, area: Rect) -> Rect {
        Rect { y: area.y + self.height(), height: area.height - self.height(), ..area }
    }

    /// Draws it at the top of `area`, and returns the rest.
    pub fn draw(self, area: Rect, buffer: &mut Buffer) -> Rect {
        let (top, rest) = (Rect { height: self.height(), ..area }, self.rest_of(area));
        Text::from_iter(self.rows).style(self.color).centered().render(top, buffer);
        rest
    }
}
