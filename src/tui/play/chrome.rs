//! What is around the picture: the header, the badges of modes that are on, and the dock.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::finale::Finale;
use super::layout::SMALLEST;
use super::{PlayScreen, ViewContext};
use crate::model::{Pixel, ago, text};
use crate::tui::theme;
use crate::tui::viewport::Zoom;
use crate::tui::widgets::announcements::Announcements;
use crate::tui::widgets::panel::Panel;
use crate::tui::widgets::{fill, lock, spread, status_overlay, title};

/// Room for most colours' names, so that the lock beside them keeps still.
const COLOR_COLUMNS: u16 = 16;

impl PlayScreen {
    pub(super) fn draw_screen(&mut self, view: ViewContext, buffer: &mut Buffer) {
        fill(buffer.area, theme::BACKDROP, buffer);
        let Some(layout) = self.layout else {
            let (width, height) = SMALLEST;
            let message = format!("Make this window {width}x{height} or larger. q quits.");
            return Paragraph::new(message).wrap(Wrap { trim: true }).render(buffer.area, buffer);
        };
        self.draw_header(layout.header, view, buffer);
        Announcements::new(&view.board.conditions, self.area, view.now)
            .draw(layout.announcements, buffer);
        if self.finale == Finale::Showing {
            return self.draw_finale(layout, view, buffer);
        }
        self.draw_picture(view, buffer);
        self.badges()
            .render(Rect { y: layout.canvas_area.y - 1, height: 1, ..layout.canvas_area }, buffer);
        if let Some(panel) = self.panel(view) {
            panel.draw(buffer);
        }
        status_overlay::draw(layout.canvas_area, view, buffer);
        fill(layout.dock, theme::PANEL, buffer);
        self.swatches(layout).draw(&self.colors, buffer);
        let [first, second] =
            [0, 1].map(|row| Rect { y: layout.status.y + row, height: 1, ..layout.status });
        self.draw_color_and_lock(first, view, buffer);
        self.describe_cursor(view).render(second, buffer);
        self.draw_hint(layout.hint, view, buffer);
    }

    pub(super) fn panel(&self, view: ViewContext) -> Option<Panel> {
        Some(Panel::new(self.layout?.panel?, true, &self.colors, view))
    }

    fn draw_header(&self, area: Rect, view: ViewContext, buffer: &mut Buffer) {
        let name =
            view.session.player().map(|player| format!("{} ", player.name())).unwrap_or_default();
        let presence = match view.session.is_up() {
            true => {
                Span::styled(format!("· {} online ", view.session.online().players), theme::QUIET)
            }
            false => Span::styled(" offline ", theme::badge(theme::DANGER)),
        };
        let right = Line::from(vec![Span::styled(name, theme::STRONG), presence]);
        // Half an address is worse than none, so the words around it go first.
        let title = title(&view.board.settings.title);
        let with_address = self.hosting.iter().take(1).flat_map(|command| {
            let (words, address) =
                (Span::styled(" others run ", theme::QUIET), command.rsplit(' ').next());
            let address = format!(" {}", address.unwrap_or_default());
            [
                vec![title.clone(), words.clone(), command.into()],
                vec![words, command.into()],
                vec![address.into()],
            ]
        });
        let fits = |left: &Line| left.width() + right.width() < area.width.into();
        let left = with_address.map(Line::from).find(fits).unwrap_or(title.clone().into());
        fill(area, theme::PANEL, buffer);
        spread(left, right, area, buffer);
    }

    /// Each names the key that switches it back.
    fn badges(&self) -> Line<'static> {
        let zoom = self.canvas_view.viewport.zoom();
        let template = self.copy.progress().map(|(right, total)| match self.modes.template {
            true => format!("template {}/{}", text::grouped(right), text::grouped(total)),
            false => "template hidden (t)".to_owned(),
        });
        let modes = [
            self.selected().map(|area| format!("host tools {area} (x)")),
            self.contest.sits_out.then(|| "sitting out the quiz (z)".to_owned()),
            template,
            (zoom != Zoom::NORMAL).then(|| format!("zoom {zoom} (0)")),
            self.modes.heat.then(|| "heat (r)".to_owned()),
            self.modes.bell.then(|| "bell (b)".to_owned()),
        ];
        let badge = |mode| Span::styled(format!(" {mode} "), theme::badge(theme::MUTED));
        Line::from_iter(modes.into_iter().flatten().flat_map(|mode| [badge(mode), " ".into()]))
    }

    fn draw_color_and_lock(&self, area: Rect, view: ViewContext, buffer: &mut Buffer) {
        let name = &view.board.palette.swatch(self.color).name;
        let chip = Span::styled("  ", self.colors.style(self.color));
        let color = Line::from(vec![chip, Span::styled(format!(" {name} "), theme::STRONG)]);
        let taken = (color.width() as u16).max(COLOR_COLUMNS).min(area.width / 2);
        color.render(Rect { width: taken, ..area }, buffer);
        let (rest, session) =
            (Rect { x: area.x + taken, width: area.width - taken, ..area }, view.session);
        match session.player().filter(|_| session.is_joined() || session.lock(view.now).is_some())
        {
            _ if view.board.conditions.check_open(view.now).is_err() => {
                Span::styled(" on hold ", theme::badge(theme::MUTED)).into()
            }
            Some(player) => {
                lock::line(player.turns(), view.board.settings.pace, view.now, rest.width)
            }
            None => Line::styled("not playing", theme::QUIET),
        }
        .render(rest, buffer);
    }

    fn describe_cursor(&self, view: ViewContext) -> Line<'static> {
        let position = self.cursor.position();
        let story = view.canvas.and_then(|canvas| canvas.get(position)).map(|color| {
            let protected =
                if view.board.conditions.is_protected(position) { "protected, " } else { "" };
            let name = format!("{protected}{}", view.board.palette.swatch(color).name);
            match view.session.subscriptions().author(Pixel { position, color }, view.now) {
                Some(Some(author)) => format!(" is {name}, by {} {}", author.name, ago(author.age)),
                _ => format!(" is {name}"),
            }
        });
        let story = Span::styled(story.unwrap_or_default(), theme::QUIET);
        Line::from(vec![Span::styled(position.to_string(), theme::STRONG), story])
    }
}
