//! The dock under the canvas: choosing a colour, the lock, and the pixel at the cursor.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};
use ratatui::widgets::Widget;

use crate::model::{ColorIndex, Moment, Pixel, Position, ago};
use crate::tui::input::{Key, Mouse, Pointer};
use crate::tui::play::layer::{Context, Handled, Layer, SendContext};
use crate::tui::play::legend::{KeyHint, Legend, Topic};
use crate::tui::play::state::{PlayState, Toast};
use crate::tui::screen::ViewContext;
use crate::tui::theme;
use crate::tui::widgets::swatches::Swatches;
use crate::tui::widgets::{chip, fill, lock};

const KEYS: &[KeyHint] = &[("← → ↑ ↓", "choose a colour"), ("e, right-click", "pick up a colour")];
/// Room for most colours' names, so that the lock beside them does not move.
const COLOR_COLUMNS: u16 = 16;

#[derive(Default)]
pub struct DockLayer;

impl Layer for DockLayer {
    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Handled {
        match key {
            Key::Arrow(direction) => {
                let color = cx.state.palette_grid().step(cx.state.color(), direction);
                cx.state.choose_color(color);
            }
            Key::Char('e' | 'E') => pick_up_color(cx.state.cursor.position(), cx),
            _ => return Handled::Ignored,
        }
        Handled::Consumed
    }

    fn handle_mouse(&mut self, action: Mouse, at: Pointer, cx: &mut Context) -> Handled {
        if action == Mouse::Press
            && let Some(color) = swatches(cx.state).color_at(at.cell)
        {
            cx.state.choose_color(color);
        } else if action == Mouse::RightPress
            && let Some(position) = cx.state.viewport().pixel_at(at)
        {
            if cx.state.viewport().is_exact() {
                pick_up_color(position, cx);
            } else {
                cx.toast(Toast::Bad("Zoom in to pick a colour".to_owned()));
            }
        } else {
            return Handled::Ignored;
        }
        Handled::Consumed
    }

    fn send_queued(&mut self, cx: &mut SendContext) {
        cx.wanted.author_of = Some(cx.state.cursor.position());
    }

    fn describe(&self, legend: &mut Legend, _: &Context) {
        legend.add_help(Topic::Color, KEYS);
    }

    fn draw(&mut self, cx: &mut Context, buffer: &mut Buffer) {
        let layout = cx.state.layout;
        fill(layout.dock, theme::PANEL, buffer);
        swatches(cx.state).draw(&cx.state.colors, buffer);
        let [first, second] =
            [0, 1].map(|row| Rect { y: layout.status.y + row, height: 1, ..layout.status });
        let color = color_line(cx.state);
        let color_width = (color.width() as u16).max(COLOR_COLUMNS).min(first.width / 2);
        color.render(Rect { width: color_width, ..first }, buffer);
        let rest = Rect { x: first.x + color_width, width: first.width - color_width, ..first };
        lock_line(rest.width, cx.view).render(rest, buffer);
        pixel_line(cx.state.cursor.position(), cx).render(second, buffer);
    }

    fn deadline(&self, cx: &Context) -> Option<Moment> {
        let ViewContext { session, board, now, .. } = cx.view;
        lock::next_change(session.player()?.turns(), board.settings.pace, now)
    }
}

fn swatches(state: &PlayState) -> Swatches {
    Swatches { grid: state.palette_grid(), area: state.layout.swatches, chosen: state.color() }
}

/// The template's colour, where the canvas has another.
fn wanted_color(position: Position, cx: &Context) -> Option<ColorIndex> {
    cx.state.shown_template.as_ref()?.correction(position, cx.view.canvas?)
}

/// Takes the colour that the player sees there, which is the template's if it wants another.
fn pick_up_color(position: Position, cx: &mut Context) {
    if let Some(color) = wanted_color(position, cx).or_else(|| cx.view.canvas?.get(position)) {
        cx.state.choose_color(color);
        cx.toast(Toast::Good(format!("Picked {}", cx.view.board.palette.swatch(color).name)));
    }
}

fn color_line(state: &PlayState) -> Line<'static> {
    let name = &state.colors.palette().swatch(state.color()).name;
    let chip = chip(state.colors.fill(state.color()));
    Line::from(vec![chip, Span::styled(format!(" {name} "), theme::STRONG)])
}

fn lock_line(width: u16, view: ViewContext) -> Line<'static> {
    let ViewContext { session, board, now, .. } = view;
    if board.conditions.check_open(now).is_err() {
        return Span::styled(" on hold ", theme::badge(theme::MUTED)).into();
    }
    match session.player().filter(|_| session.is_joined() || session.lock(now).is_some()) {
        Some(player) => lock::line(player.turns(), board.settings.pace, now, width),
        None => Line::styled("not playing", theme::QUIET),
    }
}

/// A pixel's position, its colour, and what the template wants there or else who painted it.
fn pixel_line(position: Position, cx: &Context) -> Line<'static> {
    let view = cx.view;
    let details = view.canvas.and_then(|canvas| canvas.get(position)).map(|color| {
        let protected =
            if view.board.conditions.is_protected(position) { "protected, " } else { "" };
        let name = format!("{protected}{}", view.board.palette.swatch(color).name);
        if let Some(wanted) = wanted_color(position, cx) {
            return format!(" is {name}, wants {} (e)", view.board.palette.swatch(wanted).name);
        }
        match view.session.subscriptions.author(Pixel { position, color }, view.now) {
            Some(Some(author)) => format!(" is {name}, by {} {}", author.name, ago(author.age)),
            _ => format!(" is {name}"),
        }
    });
    let details = Span::styled(details.unwrap_or_default(), theme::QUIET);
    Line::from(vec![Span::styled(position.to_string(), theme::STRONG), details])
}
