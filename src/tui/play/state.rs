//! The state that several layers of the playing screen share. What only one needs is in that layer.

use std::time::Duration;

use ratatui::layout::Rect;

use super::cursor::Cursor;
use super::dialog::Dialog;
use super::layout::{Layout, Reserved};
use super::legend::Legend;
use super::memory::View;
use super::options::Options;
use crate::model::{
    Arrival, Board, ColorIndex, Edit, Invitation, Moment, Position, Size, Template,
};
use crate::tui::canvas_view::CanvasView;
use crate::tui::input::Command;
use crate::tui::screen::Surface;
use crate::tui::theme::{ColorDepth, TerminalPalette};
use crate::tui::viewport::Viewport;
use crate::tui::widgets::swatches::Grid;

/// How long a toast stays on the hint line.
const TOAST_TIME: Duration = Duration::from_secs(3);

/// A passing message on the hint line.
pub enum Toast {
    Good(String),
    Bad(String),
    /// Says why a key had no effect.
    Hint(String),
    /// Counts down the time until the player's next turn.
    Locked,
}

/// How the list of one's devices opens.
#[derive(Clone, PartialEq)]
pub enum DevicesView {
    List,
    /// Starting with a token for a bot.
    BotToken,
}

pub struct PlayState {
    /// The whole terminal.
    pub surface: Surface,
    pub layout: Layout,
    pub legend: Legend,
    pub colors: TerminalPalette,
    pub canvas_view: CanvasView,
    pub cursor: Cursor,
    /// The view to start with, until the first input. A terminal may turn out to have graphics before that.
    pub start: Option<View>,
    /// The ways for others to join, if this terminal also hosts.
    pub hosting: Option<Invitation>,
    /// Where the canvas is saved, if this terminal hosts one that is.
    pub canvas_file: Option<String>,
    /// Whether the terminal is an SSH guest's, on another machine than this program.
    pub is_remote: bool,
    /// The player's own template, which takes precedence over the one that the host shares.
    pub own_template: Option<Template>,
    /// The template that lies over the canvas now.
    pub shown_template: Option<Template>,
    /// A path that the player has typed, until the terminal's loop has read it.
    pub image_to_read: Option<String>,
    /// Commands for the terminal, which wait for the next `send_queued`.
    pub commands: Vec<Command>,
    pub edit: Option<Edit>,
    pub arrival: Option<Arrival>,
    pub queued_pixels: usize,
    /// Whether letters go to the quiz, and so do nothing on the canvas.
    pub quiz_has_letters: bool,
    pub is_picking_team: bool,
    pub wants_timeline: bool,
    /// Set by a yes, until the queue is empty.
    pub must_empty_queue: bool,
    /// The list of devices is open while this is set.
    pub devices: Option<DevicesView>,
    color: ColorIndex,
    toast: Option<(Toast, Moment)>,
    requested_dialog: Option<Dialog>,
    must_reveal_cursor: bool,
}

impl PlayState {
    pub fn new(options: Options, board: &Board, depth: ColorDepth, surface: Surface) -> Self {
        let Options { hosting, canvas_file, is_remote, template, memory, .. } = options;
        let around = |center| View { center, cursor: center, zoom: None };
        let start = match (&template, memory.view.clone()) {
            (Some(template), _) => around(template.area().center()),
            (None, Some(view)) if board.size.contains(view.cursor) => view,
            _ => around(board.size.center()),
        };
        let viewport = Viewport::framed(board.size, Rect::ZERO, surface.resolution);
        Self {
            surface,
            layout: Layout::default(),
            legend: Legend::default(),
            colors: TerminalPalette::new(&board.palette, depth),
            canvas_view: CanvasView::new(viewport),
            cursor: Cursor::new(start.cursor),
            start: Some(start),
            hosting,
            canvas_file,
            is_remote,
            own_template: template.or_else(|| memory.template(board)),
            shown_template: None,
            image_to_read: None,
            commands: Vec::new(),
            queued_pixels: 0,
            quiz_has_letters: false,
            is_picking_team: false,
            wants_timeline: false,
            must_empty_queue: false,
            devices: None,
            edit: None,
            arrival: None,
            color: memory.color(board).unwrap_or(board.palette.first_choice()),
            toast: None,
            requested_dialog: None,
            must_reveal_cursor: false,
        }
    }

    pub fn viewport(&self) -> &Viewport {
        &self.canvas_view.viewport
    }

    pub fn viewport_mut(&mut self) -> &mut Viewport {
        &mut self.canvas_view.viewport
    }

    pub fn palette_grid(&self) -> Grid {
        Grid::new(self.colors.palette().len())
    }

    /// Divides the terminal, and fits the viewport into the part that is left for the canvas.
    pub fn lay_out(&mut self, reserved: Reserved, canvas: Size) {
        self.layout = Layout::new(self.surface.area, self.palette_grid(), reserved);
        let viewport = &mut self.canvas_view.viewport;
        let is_new = viewport.room().is_empty() || viewport.resolution() != self.surface.resolution;
        viewport.reshape(canvas, self.layout.canvas_area, self.surface.resolution);
        if is_new {
            let kept = self.start.as_ref().and_then(|it| viewport.zoom_labelled(it.zoom.as_ref()?));
            viewport.set_zoom(kept.unwrap_or(viewport.first_zoom()), self.cursor.position());
            self.start.iter().for_each(|start| viewport.center_on(start.center));
            viewport.reveal(self.cursor.position());
        }
        if std::mem::take(&mut self.must_reveal_cursor) {
            viewport.reveal(self.cursor.position());
        }
    }

    /// Keeps the cursor in sight through a change that may shrink the canvas's area.
    pub fn reveal_cursor_after_layout(&mut self) {
        self.must_reveal_cursor = true;
    }

    /// The colour that the next pixel gets.
    pub fn color(&self) -> ColorIndex {
        self.color
    }

    pub fn choose_color(&mut self, color: ColorIndex) {
        self.color = color;
        self.cursor.disarm();
    }

    /// Selects a pixel, and zooms and pans as far as it takes to see it.
    pub fn jump(&mut self, position: Position, now: Moment) {
        let viewport = self.viewport_mut();
        if !viewport.is_exact() {
            viewport.set_zoom(viewport.resolution().normal(), position);
        }
        if viewport.cells_of(position).is_none() {
            viewport.center_on(position);
        }
        self.cursor.jump(position, now);
        self.clear_toast();
    }

    /// What to press for a letter to reach the canvas.
    pub fn keys_for(&self, letter: char) -> String {
        if self.quiz_has_letters { format!("Ctrl-X, then {letter}") } else { letter.to_string() }
    }

    pub fn show_toast(&mut self, toast: Toast, now: Moment) {
        self.toast = Some((toast, now + TOAST_TIME));
    }

    pub fn clear_toast(&mut self) {
        self.toast = None;
    }

    /// A hint is about one key, and must not seem to be about the next.
    pub fn clear_hint(&mut self) {
        self.toast.take_if(|(toast, _)| matches!(toast, Toast::Hint(_)));
    }

    /// The toast that is showing, and when it ends.
    pub fn toast(&self, now: Moment) -> Option<&(Toast, Moment)> {
        self.toast.as_ref().filter(|&&(_, until)| until > now)
    }

    pub fn open_dialog(&mut self, dialog: Dialog) {
        self.cursor.disarm();
        self.requested_dialog = Some(dialog);
    }

    pub fn take_requested_dialog(&mut self) -> Option<Dialog> {
        self.requested_dialog.take()
    }
}
