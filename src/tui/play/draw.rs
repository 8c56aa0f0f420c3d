//! Puts the playing screen together.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::style::Style;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::aim::Grip;
use super::layout::SMALLEST;
use super::{Interface, Scene, dialogs};
use crate::client::Seat;
use crate::tui::theme;
use crate::tui::widgets::marks::{self, Sign};
use crate::tui::widgets::{fill, frame, lock, spread, title};

const CURSOR: Sign = Sign { pair: ["[", "]"], single: "+" };
const ARMED: Sign = Sign { pair: ["<", ">"], single: "◆" };
const UNCONFIRMED: Sign = Sign { pair: ["·", "·"], single: "·" };

/// Room for most colours' names, so that the lock beside them keeps still.
const COLOR_COLUMNS: u16 = 16;

impl Interface {
    pub fn draw(&mut self, scene: Scene, buffer: &mut Buffer) {
        self.fit_to(scene);
        fill(buffer.area, theme::BACKDROP, buffer);
        if let Some(layout) = self.layout {
            self.draw_header(layout.header, scene, buffer);
            self.draw_canvas(scene, buffer);
            dialogs::draw_trouble(layout.stage, scene, buffer);
            fill(layout.dock, theme::PANEL, buffer);
            self.swatches(layout).draw(&self.paints, buffer);
            self.draw_status(layout.status, scene, buffer);
            self.draw_hint(layout.hint, scene, buffer);
        } else {
            let (width, height) = SMALLEST;
            let plea = format!("Make this window {width}x{height} or larger. q quits.");
            Paragraph::new(plea).wrap(Wrap { trim: true }).render(buffer.area, buffer);
        }
        self.draw_dialog(scene, buffer);
    }

    fn draw_header(&self, area: Rect, scene: Scene, buffer: &mut Buffer) {
        let mut left = Line::from(title(&scene.board.settings.title));
        if let Some(hosting) = &self.options.hosting {
            left.extend([Span::styled(" others run ", theme::QUIET), Span::raw(hosting)]);
        }
        let name = scene.session.seat().map(|seat| format!("{} ", seat.name())).unwrap_or_default();
        let presence = match scene.session.is_up() {
            true => {
                Span::styled(format!("· {} online ", scene.session.online().players), theme::QUIET)
            }
            false => Span::styled(" offline ", theme::badge(theme::DANGER)),
        };
        fill(area, theme::PANEL, buffer);
        spread(left, Line::from(vec![Span::styled(name, theme::STRONG), presence]), area, buffer);
    }

    fn draw_canvas(&mut self, scene: Scene, buffer: &mut Buffer) {
        let Some(canvas) = scene.canvas else { return };
        self.lens.draw(canvas, &self.paints, buffer);
        let (view, cursor) = (&self.lens.view, self.aim.cursor());
        frame::draw(view, buffer);
        // An unconfirmed pixel keeps its old colour, even under the cursor.
        let pending = scene.session.seat().and_then(Seat::pending).map(|pixel| pixel.position);
        if let Some(position) = pending {
            marks::mark(view, position, UNCONFIRMED, Style::new(), buffer);
        }
        if pending != Some(cursor) {
            let (sign, pointers): (Sign, &[&str]) = match self.aim.grip(scene.now) {
                Grip::Loose => (CURSOR, &[]),
                Grip::Selected => (CURSOR, &["▸", "◂"]),
                Grip::Armed => (ARMED, &["▶", "◀"]),
            };
            marks::mark(view, cursor, sign, self.paints.style(self.color), buffer);
            marks::point_at(view, cursor, pointers, buffer);
        }
    }

    fn draw_status(&self, area: Rect, scene: Scene, buffer: &mut Buffer) {
        let [first, second] = [0, 1].map(|row| Rect { y: area.y + row, height: 1, ..area });
        let name = &scene.board.palette.swatch(self.color).name;
        let chip = Span::styled("  ", self.paints.style(self.color));
        let color = Line::from(vec![chip, Span::styled(format!(" {name} "), theme::STRONG)]);
        let taken = (color.width() as u16).max(COLOR_COLUMNS).min(first.width / 2);
        color.render(Rect { width: taken, ..first }, buffer);
        let rest = Rect { x: first.x + taken, width: first.width - taken, ..first };
        match scene.session.seat().filter(|_| scene.session.is_joined()) {
            Some(seat) => {
                lock::line(seat.turns(), scene.board.settings.pace, scene.now, rest.width)
            }
            None => Line::styled("waiting to join", theme::QUIET),
        }
        .render(rest, buffer);
        Line::styled(self.aim.cursor().to_string(), theme::STRONG).render(second, buffer);
    }
}
