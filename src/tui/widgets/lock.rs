//! The lock: ready, or the time left with a draining bar.

use std::time::Duration;

use ratatui::text::{Line, Span};

use super::gauge;
use crate::model::{Moment, Pace, Turns, countdown};
use crate::tui::theme;

pub fn line(turns: Turns, pace: Pace, now: Moment, width: u16) -> Line<'static> {
    let turns = turns.at(now, pace);
    let left = turns.next_at.since(now);
    let (label, color) = match (turns.banked, pace.bank) {
        (0, _) if turns.bonus > 0 => (" ready ".to_owned(), theme::GOOD),
        (0, _) => (format!(" locked {} ", countdown(left)), theme::WARNING),
        (_, 1) => (" ready ".to_owned(), theme::GOOD),
        (banked, bank) => (format!(" ready {banked}/{bank} "), theme::GOOD),
    };
    let mut line = Line::from(Span::styled(label, theme::badge(color)));
    if turns.bonus > 0 {
        line.push_span(Span::styled(
            format!(" ★ {} bonus", turns.bonus),
            theme::STRONG.fg(theme::WARNING),
        ));
    }
    if turns.banked < pace.bank {
        if turns.banked > 0 || turns.bonus > 0 {
            line.push_span(Span::styled(format!(" +1 in {}", countdown(left)), theme::QUIET));
        }
        let room = width.saturating_sub(line.width() as u16 + 1);
        line.push_span(" ");
        line.extend(gauge(left.div_duration_f64(pace.cooldown), room, color));
    }
    line
}

/// When the line next looks different.
pub fn next_change(turns: Turns, pace: Pace, now: Moment) -> Option<Moment> {
    let turns = turns.at(now, pace);
    let step_us = if pace.cooldown < Duration::from_secs(30) { 250_000 } else { 1_000_000 };
    let left_us = turns.next_at.since(now).as_micros() as u64;
    let wait = Duration::from_micros(left_us.saturating_sub(1) % step_us + 1);
    (turns.banked < pace.bank).then_some(now + wait)
}
