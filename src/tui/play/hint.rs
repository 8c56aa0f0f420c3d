//! The bottom line: what can be done now, or what has just happened.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::aim::Grip;
use super::{Interface, Remark, Scene};
use crate::client::Standing;
use crate::error::{ErrorKind, Result};
use crate::model::{Pixel, countdown};
use crate::tui::theme;
use crate::tui::widgets::key_hints;

/// Why no pixel can be sent now.
pub(super) fn obstacle(scene: Scene) -> Option<Remark> {
    let session = scene.session;
    let problem = match session.seat().map(|seat| (seat.standing(), seat.pending())) {
        Some((Standing::Refused { why, .. }, _)) => format!("Not placed: {}", why.message),
        _ if !session.is_joined() => "Not placed: not connected".to_owned(),
        Some((_, Some(_))) => "Not placed: your last pixel is still on its way".to_owned(),
        _ => return session.lock(scene.now).map(|_| Remark::Locked),
    };
    Some(Remark::Bad(problem))
}

pub(super) fn on_answer(pixel: Pixel, outcome: &Result<bool>, scene: Scene) -> Remark {
    let (color, position) = (&scene.board.palette.swatch(pixel.color).name, pixel.position);
    match outcome {
        Ok(true) => Remark::Good(format!("Placed {color} at {position}")),
        Ok(false) => Remark::Good(format!("{position} is {color} already; no turn was spent")),
        Err(error) if error.kind() == ErrorKind::Locked => Remark::Locked,
        Err(error) => Remark::Bad(format!("Not placed: {error}")),
    }
}

impl Interface {
    pub(super) fn draw_hint(&self, area: Rect, scene: Scene, buffer: &mut Buffer) {
        match self.announcement(scene) {
            Some((text, color)) => {
                Line::styled(text, theme::badge(color)).centered().render(area, buffer)
            }
            None => key_hints(self.keys(scene), area.width).centered().render(area, buffer),
        }
    }

    fn announcement(&self, scene: Scene) -> Option<(String, Color)> {
        let Scene { session, now, .. } = scene;
        let remark =
            self.remark.as_ref().filter(|(_, until)| *until > now).map(|(remark, _)| remark);
        let is_armed = self.aim.grip(now) == Grip::Armed;
        match (remark, session.lock(now)) {
            (remark, Some(left)) if is_armed || matches!(remark, Some(Remark::Locked)) => {
                Some((format!("Locked for another {}", countdown(left)), theme::WARNING))
            }
            _ if is_armed => {
                let (color, at) = (&scene.board.palette.swatch(self.color).name, self.aim.cursor());
                Some((format!("Enter again to place {color} at {at} · Esc cancels"), theme::ACCENT))
            }
            (Some(Remark::Good(text)), _) => Some((text.clone(), theme::GOOD)),
            (Some(Remark::Bad(text)), _) => Some((text.clone(), theme::DANGER)),
            _ => {
                session.seat()?.pending().map(|_| ("Sending your pixel…".to_owned(), theme::MUTED))
            }
        }
    }

    fn keys(&self, scene: Scene) -> &'static [(&'static str, &'static str)] {
        const AIM: (&str, &str) = ("mouse or WASD", "aim");
        const COLOUR: (&str, &str) = ("←→↑↓", "colour");
        const QUIT: (&str, &str) = ("q", "quit");
        const HELP: (&str, &str) = ("?", "help");
        match self.aim.grip(scene.now) {
            _ if scene.session.lock(scene.now).is_some() => {
                &[("mouse or WASD", "aim your next pixel"), COLOUR, QUIT, HELP]
            }
            Grip::Loose => &[("Enter Enter", "place"), AIM, COLOUR, QUIT, HELP],
            Grip::Selected | Grip::Armed => {
                &[("click again or Enter Enter", "place"), COLOUR, ("Esc", "let go"), HELP]
            }
        }
    }
}
