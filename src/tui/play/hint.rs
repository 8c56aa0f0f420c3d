//! The bottom line: what can be done now, or what has just happened.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Color;
use ratatui::text::Line;
use ratatui::widgets::Widget;

use super::aim::Grip;
use super::{Interface, Remark, Scene, tools};
use crate::model::{countdown, text};
use crate::tui::theme;
use crate::tui::widgets::key_hints;

type Hint = (&'static str, &'static str);

impl Interface {
    pub(super) fn draw_hint(&self, area: Rect, scene: Scene, buffer: &mut Buffer) {
        match self.announcement(scene) {
            Some((text, color)) => {
                let line = Line::styled(text, theme::badge(color));
                if line.width() > area.width.into() { line } else { line.centered() }
                    .render(area, buffer);
            }
            None => key_hints(&self.keys(scene), area.width).centered().render(area, buffer),
        }
    }

    fn announcement(&self, scene: Scene) -> Option<(String, Color)> {
        let (Scene { session, now, .. }, cursor) = (scene, self.aim.cursor());
        let remark =
            self.remark.as_ref().filter(|(_, until)| *until > now).map(|(remark, _)| remark);
        let grip = self.aim.grip(now);
        let rival = session
            .subscriptions()
            .intents()
            .iter()
            .find(|it| it.position == cursor && grip != Grip::Loose);
        let barrier =
            scene.board.conditions.check_placing(cursor, now).err().filter(|_| grip != Grip::Loose);
        if let Some(barrier) = barrier {
            return Some((text::capitalized(&barrier.message), theme::WARNING));
        }
        Some(match (remark, session.lock(now), rival) {
            (remark, Some(left), _)
                if grip == Grip::Armed || matches!(remark, Some(Remark::Locked)) =>
            {
                (format!("Locked for another {}", countdown(left)), theme::WARNING)
            }
            (.., Some(rival)) => {
                (format!("{} is aiming at {cursor} too", rival.name), theme::WARNING)
            }
            _ if grip == Grip::Armed => {
                let color = &scene.board.palette.swatch(self.color).name;
                (format!("Enter again to place {color} at {cursor} · Esc cancels"), theme::ACCENT)
            }
            (Some(Remark::Good(text)), ..) => (text.clone(), theme::GOOD),
            (Some(Remark::Bad(text)), ..) => (text.clone(), theme::DANGER),
            _ => session.player()?.pending().map(|_| match session.is_up() {
                true => ("Sending your pixel…".to_owned(), theme::MUTED),
                false => {
                    ("Your pixel goes out when the connection is back".to_owned(), theme::MUTED)
                }
            })?,
        })
    }

    fn keys(&self, scene: Scene) -> Vec<Hint> {
        const AIM: Hint = ("mouse or WASD", "aim");
        const COLOUR: Hint = ("←→↑↓", "colour");
        const QUIT: Hint = ("q", "quit");
        let Scene { session, now, .. } = scene;
        if self.tools.is_some() {
            return tools::HINTS.to_vec();
        }
        let for_state: &[Hint] = match self.aim.grip(now) {
            _ if !self.lens.view.zoom().is_exact() => {
                &[("click or +", "zoom in"), ("0", "normal size"), QUIT]
            }
            _ if !session.is_joined() || session.lock(now).is_some() => &[AIM, COLOUR, QUIT],
            Grip::Selected if self.aim.was_clicked(now) => {
                &[("click again or Enter Enter", "place"), COLOUR, ("Esc", "let go")]
            }
            _ => &[("Enter Enter", "place"), AIM, COLOUR, QUIT],
        };
        let undo = self.turn.undo_ends(now).map(|_| ("u", "undo"));
        let next = self
            .copy
            .progress()
            .filter(|(right, total)| right < total)
            .map(|_| ("n", "next pixel"));
        let panel = self.modes.panel.then_some(("Tab", "close"));
        [undo, next, panel]
            .into_iter()
            .flatten()
            .chain(for_state.iter().copied())
            .chain([("?", "help")])
            .collect()
    }
}
