//! The canvas, with the teams' templates, the selected area, and what a command would change.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::Placing;
use crate::model::{Area, ColorIndex, Pixel, Position, SetUp, Size, ago, text};
use crate::tui::canvas_view::CanvasView;
use crate::tui::input::{Key, Mouse, Pointer};
use crate::tui::scene::{Scene, Sign, Tint};
use crate::tui::screen::ViewContext;
use crate::tui::theme::{self, TerminalPalette};
use crate::tui::viewport::Viewport;
use crate::tui::zoom::Resolution;

#[derive(Clone, Copy, PartialEq)]
enum Selection {
    None,
    /// From this corner to the cursor.
    Stretching(Position),
    Fixed(Area),
}

/// What the canvas shows in place of the templates.
enum Overlay {
    AwaitedPreview,
    /// What the command in question would paint.
    Preview {
        pixels: Vec<Pixel>,
        count: u64,
    },
    Fill(Area, ColorIndex),
    /// One player's pixels.
    Spotlight(Vec<Position>),
}

pub struct CanvasPane {
    pub view: CanvasView,
    pub cursor: Position,
    pub placing: Option<Placing>,
    selection: Selection,
    overlay: Option<Overlay>,
    /// Whether it shows the whole canvas at any size of the pane.
    is_fitted: bool,
    is_button_down: bool,
}

impl CanvasPane {
    pub fn new(size: Size) -> Self {
        let view = CanvasView::new(Viewport::whole(size, Rect::ZERO, Resolution::TEXT));
        Self {
            view,
            cursor: size.center(),
            placing: None,
            selection: Selection::None,
            overlay: None,
            is_fitted: true,
            is_button_down: false,
        }
    }

    pub fn fit(&mut self, size: Size, area: Rect, resolution: Resolution) {
        self.cursor = size.clamp(self.cursor.x.into(), self.cursor.y.into());
        self.view.viewport.reshape(size, area, resolution);
        if self.is_fitted {
            self.view.viewport = Viewport::whole(size, area, resolution);
        }
    }

    pub fn selection(&self) -> Option<Area> {
        match self.selection {
            Selection::None => None,
            Selection::Stretching(corner) => Some(Area::spanning(corner, self.cursor)),
            Selection::Fixed(area) => Some(area),
        }
    }

    pub fn deselect(&mut self) {
        self.selection = Selection::None;
    }

    /// All of the canvas comes into view, so that no change is missed.
    pub fn start_preview(&mut self) {
        (self.overlay, self.is_fitted) = (Some(Overlay::AwaitedPreview), true);
    }

    pub fn show_preview(&mut self, pixels: Vec<Pixel>, count: u64) {
        if matches!(self.overlay, Some(Overlay::AwaitedPreview)) {
            self.overlay = Some(Overlay::Preview { pixels, count });
        }
    }

    pub fn preview_fill(&mut self, area: Area, color: ColorIndex) {
        self.overlay = Some(Overlay::Fill(area, color));
    }

    pub fn end_preview(&mut self) {
        self.overlay.take_if(|it| !matches!(it, Overlay::Spotlight(_)));
    }

    pub fn describe_preview(&self) -> String {
        match &self.overlay {
            Some(Overlay::AwaitedPreview) => "Looking at what that changes…".to_owned(),
            Some(Overlay::Preview { count: 0, .. }) => "That changes no pixel.".to_owned(),
            Some(Overlay::Preview { pixels, count }) => {
                let shown = if pixels.len() as u64 == *count {
                    "lit".to_owned()
                } else {
                    format!("of which {} are lit", text::grouped(pixels.len() as u64))
                };
                format!("That changes {}, {shown} as they would be.", text::count(*count, "pixel"))
            }
            _ => String::new(),
        }
    }

    pub fn spotlight(&mut self, positions: Vec<Position>) {
        (self.overlay, self.is_fitted) = (Some(Overlay::Spotlight(positions)), true);
    }

    /// Returns whether there was one.
    pub fn end_spotlight(&mut self) -> bool {
        self.overlay.take().is_some()
    }

    /// Returns whether the key is one of its own.
    pub fn handle_key(&mut self, key: Key) -> bool {
        match (key, self.selection) {
            (Key::Arrow(way), _) => self.move_cursor(way.times(1)),
            (Key::ShiftArrow(way), _) => self.move_cursor(way.times(8)),
            (Key::Char(' '), Selection::Stretching(corner)) => {
                self.selection = Selection::Fixed(Area::spanning(corner, self.cursor))
            }
            (Key::Char(' '), _) => self.selection = Selection::Stretching(self.cursor),
            (Key::Char('*'), _) => {
                self.selection = Selection::Fixed(self.view.viewport.size().into())
            }
            (Key::Escape, Selection::Stretching(_) | Selection::Fixed(_)) => self.deselect(),
            (Key::Char('+' | '='), _) => self.zoom(Viewport::zoom_in),
            (Key::Char('-'), _) => self.zoom(Viewport::zoom_out),
            (Key::Char('0'), _) => self.is_fitted = true,
            _ => return false,
        }
        true
    }

    /// A drag selects. A click puts the cursor there, and where it cannot point at one pixel zooms in.
    pub fn handle_mouse(&mut self, action: Mouse, at: Pointer) {
        let viewport = self.view.viewport;
        let position = viewport.pixel_nearest(at);
        match (action, self.selection) {
            (Mouse::Press, _) if viewport.pixel_at(at).is_some() => {
                (self.cursor, self.selection, self.is_button_down) =
                    (position, Selection::Stretching(position), true);
            }
            (Mouse::Drag, _) if self.is_button_down => self.cursor = position,
            (Mouse::Release, Selection::Stretching(corner))
                if std::mem::take(&mut self.is_button_down) =>
            {
                (self.cursor, self.selection) = (
                    position,
                    Selection::Fixed(viewport.whole_cells(Area::spanning(corner, position))),
                );
                if corner == position {
                    self.deselect();
                    if !viewport.is_exact() {
                        self.zoom(Viewport::zoom_towards);
                    }
                }
            }
            (Mouse::Wheel(_) | Mouse::CtrlWheel(_), _) => {
                self.view.handle_mouse(action, at);
                self.is_fitted &= self.view.viewport == viewport;
            }
            _ => {}
        }
    }

    /// The selected area, or else the pixel at the cursor and who painted it.
    pub fn describe(&self, view: ViewContext) -> Line<'static> {
        let (position, palette) = (self.cursor, &view.board.palette);
        let words =
            match (&self.placing, self.selection(), view.canvas.and_then(|it| it.get(position))) {
                (Some(placing), ..) => placing.describe(),
                (_, Some(area), _) => format!("{} selected at {}", area.size, area.corner),
                (.., Some(color)) => {
                    let author = view
                        .session
                        .subscriptions
                        .author(Pixel { position, color }, view.now)
                        .flatten();
                    let by = author
                        .map(|it| format!(", by {} {}", it.name, ago(it.age)))
                        .unwrap_or_default();
                    format!("{position} is {}{by}", palette.swatch(color).name)
                }
                _ => String::new(),
            };
        let keys = Span::styled(
            if self.placing.is_some() { "" } else { "  Space marks corners · + - 0 zoom" },
            theme::QUIET,
        );
        Line::from(vec![
            Span::styled(" 3 Canvas ", theme::badge(theme::ACCENT)),
            Span::styled(format!(" {words}"), theme::STRONG),
            keys,
        ])
    }

    pub fn draw(
        &mut self,
        has_focus: bool,
        set_up: &SetUp,
        colors: &TerminalPalette,
        view: ViewContext,
        buffer: &mut Buffer,
    ) {
        let Some(canvas) = view.canvas else { return };
        let (side, palette) = (self.view.viewport.zoom().pixels, &view.board.palette);
        let tint = match (&self.overlay, &self.placing) {
            (Some(Overlay::Preview { pixels, .. }), _) => {
                Tint::spotlight(pixels.iter().copied(), side, palette)
            }
            (Some(Overlay::Spotlight(positions)), _) => {
                let pixel = |&position| Some(Pixel { position, color: canvas.get(position)? });
                Tint::spotlight(positions.iter().filter_map(pixel), side, palette)
            }
            (Some(Overlay::Fill(area, color)), _) => Tint::Fill(*area, *color),
            (None | Some(Overlay::AwaitedPreview), placing) => {
                let others = set_up
                    .templates
                    .iter()
                    .filter(|it| placing.as_ref().is_none_or(|own| own.team != it.0));
                let tint = if placing.is_some() { Tint::Templates } else { Tint::Underlay };
                tint(
                    placing
                        .iter()
                        .map(|it| &it.template)
                        .chain(others.rev().map(|it| &it.1))
                        .cloned()
                        .collect(),
                )
            }
        };
        let selection =
            self.selection().filter(|_| self.overlay.is_none() && self.placing.is_none());
        let mut scene = Scene {
            tint,
            protected: view.board.conditions.protected.clone(),
            selection,
            marks: Vec::new(),
        };
        if has_focus && self.placing.is_none() {
            scene.mark(self.cursor, Sign::Cursor, None);
        }
        self.view.draw(scene, canvas, colors, buffer);
    }

    fn move_cursor(&mut self, (right, down): (i32, i32)) {
        let (viewport, Position { x, y }) = (&mut self.view.viewport, self.cursor);
        let pixels = i32::from(viewport.zoom().pixels);
        self.cursor =
            viewport.size().clamp(i32::from(x) + right * pixels, i32::from(y) + down * pixels);
        viewport.reveal(self.cursor);
    }

    fn zoom(&mut self, step: fn(&mut Viewport, Position)) {
        step(&mut self.view.viewport, self.cursor);
        self.is_fitted = false;
    }
}
