//! What is around the picture: the header, the badges of modes that are on, and the dock.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::{Paragraph, Widget, Wrap};

use super::finale::Finale;
use super::layout::SMALLEST;
use super::{Interface, Scene};
use crate::model::{Pixel, ago, text};
use crate::tui::theme;
use crate::tui::viewport::Zoom;
use crate::tui::widgets::bulletin::Bulletin;
use crate::tui::widgets::panel::Panel;
use crate::tui::widgets::{fill, lock, spread, title, trouble};

/// Room for most colours' names, so that the lock beside them keeps still.
const COLOR_COLUMNS: u16 = 16;

impl Interface {
    pub(super) fn draw_screen(&mut self, scene: Scene, buffer: &mut Buffer) {
        fill(buffer.area, theme::BACKDROP, buffer);
        let Some(layout) = self.layout else {
            let (width, height) = SMALLEST;
            let plea = format!("Make this window {width}x{height} or larger. q quits.");
            return Paragraph::new(plea).wrap(Wrap { trim: true }).render(buffer.area, buffer);
        };
        self.draw_header(layout.header, scene, buffer);
        Bulletin::new(&scene.board.conditions, self.area, scene.now).draw(layout.bulletin, buffer);
        if self.finale == Finale::Showing {
            return self.draw_finale(layout, scene, buffer);
        }
        self.draw_picture(scene, buffer);
        self.badges().render(Rect { y: layout.stage.y - 1, height: 1, ..layout.stage }, buffer);
        if let Some(panel) = self.panel(scene) {
            panel.draw(buffer);
        }
        trouble::draw(layout.stage, scene, buffer);
        fill(layout.dock, theme::PANEL, buffer);
        self.swatches(layout).draw(&self.paints, buffer);
        let [first, second] =
            [0, 1].map(|row| Rect { y: layout.status.y + row, height: 1, ..layout.status });
        self.draw_color_and_lock(first, scene, buffer);
        self.describe_cursor(scene).render(second, buffer);
        self.draw_hint(layout.hint, scene, buffer);
    }

    pub(super) fn panel(&self, scene: Scene) -> Option<Panel> {
        Some(Panel::new(self.layout?.panel?, true, &self.paints, scene))
    }

    fn draw_header(&self, area: Rect, scene: Scene, buffer: &mut Buffer) {
        let name =
            scene.session.player().map(|seat| format!("{} ", seat.name())).unwrap_or_default();
        let presence = match scene.session.is_up() {
            true => {
                Span::styled(format!("· {} online ", scene.session.online().players), theme::QUIET)
            }
            false => Span::styled(" offline ", theme::badge(theme::DANGER)),
        };
        let right = Line::from(vec![Span::styled(name, theme::STRONG), presence]);
        // Half an address is worse than none, so the words around it go first.
        let title = title(&scene.board.settings.title);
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
        let zoom = self.lens.view.zoom();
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

    fn draw_color_and_lock(&self, area: Rect, scene: Scene, buffer: &mut Buffer) {
        let name = &scene.board.palette.swatch(self.color).name;
        let chip = Span::styled("  ", self.paints.style(self.color));
        let color = Line::from(vec![chip, Span::styled(format!(" {name} "), theme::STRONG)]);
        let taken = (color.width() as u16).max(COLOR_COLUMNS).min(area.width / 2);
        color.render(Rect { width: taken, ..area }, buffer);
        let (rest, session) =
            (Rect { x: area.x + taken, width: area.width - taken, ..area }, scene.session);
        match session.player().filter(|_| session.is_joined() || session.lock(scene.now).is_some())
        {
            _ if scene.board.conditions.check_open(scene.now).is_err() => {
                Span::styled(" on hold ", theme::badge(theme::MUTED)).into()
            }
            Some(seat) => {
                lock::line(seat.turns(), scene.board.settings.pace, scene.now, rest.width)
            }
            None => Line::styled("not playing", theme::QUIET),
        }
        .render(rest, buffer);
    }

    fn describe_cursor(&self, scene: Scene) -> Line<'static> {
        let position = self.aim.cursor();
        let story = scene.canvas.and_then(|canvas| canvas.get(position)).map(|color| {
            let protected =
                if scene.board.conditions.is_protected(position) { "protected, " } else { "" };
            let name = format!("{protected}{}", scene.board.palette.swatch(color).name);
            match scene.session.subscriptions().author(Pixel { position, color }, scene.now) {
                Some(Some(author)) => format!(" is {name}, by {} {}", author.name, ago(author.age)),
                _ => format!(" is {name}"),
            }
        });
        let story = Span::styled(story.unwrap_or_default(), theme::QUIET);
        Line::from(vec![Span::styled(position.to_string(), theme::STRONG), story])
    }
}
