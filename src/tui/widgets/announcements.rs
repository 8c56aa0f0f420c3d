//! The host's announcements under the header: a pause, a countdown, a long command, an accepted
//! answer, a banner.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::wrap;
use crate::model::{AdminProgress, Ending, Moment, countdown, earliest, text};
use crate::tui::screen::ViewContext;
use crate::tui::theme;

const LAST_SECONDS: Duration = Duration::from_secs(10);

pub struct Announcements(Vec<(String, Color)>);

impl Announcements {
    /// The rows take at most a quarter of the height of `screen`.
    pub fn new(view: ViewContext, screen: Rect) -> Self {
        Self::with_banner(&view.board.conditions.banner, view, screen)
    }

    pub fn with_banner(banner: &str, view: ViewContext, screen: Rect) -> Self {
        let (conditions, now) = (&view.board.conditions, view.now);
        let paused = "Paused by the host";
        let state = match (conditions.time_left(now), conditions.paused) {
            (Some(Duration::ZERO), _) => Some(("The event has finished".to_owned(), theme::GOOD)),
            (Some(left), true) => {
                Some((format!("{paused} · {} left", countdown(left)), theme::WARNING))
            }
            (Some(left), false) => {
                let color = if left <= LAST_SECONDS { theme::DANGER } else { theme::WARNING };
                Some((format!("Finishes in {}", countdown(left)), color))
            }
            (None, true) => Some((paused.to_owned(), theme::WARNING)),
            (None, false) => None,
        };
        let wrapped = |text: &str, color| {
            wrap(text, screen.width.saturating_sub(2)).into_iter().map(move |row| (row, color))
        };
        let notice = view.session.host.progress().and_then(AdminProgress::notice);
        // While a quiz is shown, it has this news itself.
        let overruling =
            view.session.quiz.overruling(now).filter(|_| view.session.quiz.state().is_none());
        let rows = state
            .into_iter()
            .chain(wrapped(&text::capitalized(&notice.unwrap_or_default()), theme::WARNING))
            .chain(overruling.map(|(overruling, _)| (overruling.to_string(), theme::GOOD)))
            .chain(wrapped(banner, theme::ACCENT));
        Self(rows.take((screen.height / 4).into()).collect())
    }

    /// When they next read differently.
    pub fn deadline(view: ViewContext) -> Option<Moment> {
        let conditions = &view.board.conditions;
        let is_running = matches!(conditions.ending, Ending::At(_));
        let countdown =
            next_second(conditions.time_left(view.now).filter(|_| is_running), view.now);
        earliest([countdown, view.session.quiz.overruling(view.now).map(|&(_, until)| until)])
    }

    pub fn rows(&self) -> u16 {
        self.0.len() as u16
    }

    pub fn draw(self, area: Rect, buffer: &mut Buffer) {
        for ((text, color), row) in self.0.into_iter().zip(area.rows()) {
            Line::styled(text, theme::badge(color)).centered().render(row, buffer);
        }
    }
}

/// When a countdown to `left` from now next reads differently.
pub fn next_second(left: Option<Duration>, now: Moment) -> Option<Moment> {
    let left_us = u64::try_from(left?.as_micros()).ok()?.checked_sub(1)?;
    Some(now + Duration::from_micros(left_us % 1_000_000 + 1))
}
