//! The brush, which turns drags and keys into strokes, lines and boxes.

use embedded_graphics::geometry::Point;
use embedded_graphics::primitives::{Line, PointsIter};

use crate::model::{Area, Position, limits};
use crate::tui::input::Mouse;
use crate::tui::play::legend::{KeyHint, Legend};

/// In pixels. Only those that have another colour are queued.
const LARGEST_BOX: usize = 1 << 16;

#[derive(Clone, Copy, PartialEq, Eq)]
enum Tool {
    Pen,
    Line,
    Box,
    FilledBox,
}

#[derive(Default)]
pub struct Brush {
    /// `None` while the brush is off.
    tool: Option<Tool>,
    /// Where the shape under way starts, or where the pen is while it is down.
    anchor: Option<Position>,
    is_button_down: bool,
}

impl Brush {
    pub fn is_on(&self) -> bool {
        self.tool.is_some()
    }

    /// While the pen is down, the cursor must not follow a mouse that only hovers.
    pub fn is_pen_down(&self) -> bool {
        self.tool == Some(Tool::Pen) && self.anchor.is_some()
    }

    /// Goes through the tools, and after the last turns the brush off.
    pub fn next_tool(&mut self) {
        let tool = match self.tool {
            None => Some(Tool::Pen),
            Some(Tool::Pen) => Some(Tool::Line),
            Some(Tool::Line) => Some(Tool::Box),
            Some(Tool::Box) => Some(Tool::FilledBox),
            Some(Tool::FilledBox) => None,
        };
        *self = Self { tool, ..Self::default() };
    }

    /// Gives up the stroke under way, or if there is none turns the brush off.
    pub fn back_out(&mut self) {
        if self.anchor.take().is_none() {
            self.tool = None;
        }
    }

    /// Starts or ends a stroke. This and the next two return the pixels to paint.
    pub fn press(&mut self, cursor: Position) -> Vec<Position> {
        let shape = self.shape(cursor);
        self.anchor = self.anchor.xor(Some(cursor));
        if self.is_pen_down() { vec![cursor] } else { shape }
    }

    /// The cursor has moved by a key or a drag.
    pub fn follow(&self, from: Position, to: Position) -> Vec<Position> {
        if self.is_pen_down() { line(from, to).skip(1).collect() } else { Vec::new() }
    }

    /// A shape is a drag, or a click at each of its ends.
    pub fn handle_mouse(&mut self, action: Mouse, from: Position, to: Position) -> Vec<Position> {
        self.is_button_down = action != Mouse::Release;
        match (action, self.tool == Some(Tool::Pen)) {
            (Mouse::Press, true) => {
                self.anchor = None;
                self.press(to)
            }
            (Mouse::Press, false) => self.press(to),
            (Mouse::Release, true) => {
                let last = self.follow(from, to);
                self.anchor = None;
                last
            }
            (Mouse::Release, false) if self.anchor.is_some_and(|start| start != to) => {
                self.press(to)
            }
            _ => self.follow(from, to),
        }
    }

    /// Whether a drag or a release follows a press that the brush has taken.
    pub fn is_button_down(&self) -> bool {
        self.is_button_down
    }

    /// What to show of the shape under way. Of a filled box that no queue has room for, that is its edge.
    pub fn sketch(&self, cursor: Position) -> Vec<Position> {
        let is_large =
            |start| Area::spanning(start, cursor).size.area() > limits::QUEUED_WITHOUT_COOLDOWN;
        let tool =
            self.tool.filter(|&it| it != Tool::FilledBox || !self.anchor.is_some_and(is_large));
        Self { tool: tool.or(self.tool.map(|_| Tool::Box)), ..*self }.shape(cursor)
    }

    /// The pixels of the shape, if it ends at the cursor. Past `LARGEST_BOX`, a filled box has none.
    fn shape(&self, cursor: Position) -> Vec<Position> {
        let (Some(tool), Some(start)) = (self.tool, self.anchor) else { return Vec::new() };
        let [across, down] = [Position::new(cursor.x, start.y), Position::new(start.x, cursor.y)];
        match tool {
            Tool::Pen => Vec::new(),
            Tool::Box if start.x != cursor.x && start.y != cursor.y => {
                let sides = [(start, across), (across, cursor), (cursor, down), (down, start)];
                sides.into_iter().flat_map(|(from, to)| line(from, to).skip(1)).collect()
            }
            Tool::Line | Tool::Box => line(start, cursor).collect(),
            Tool::FilledBox if self.is_too_large(cursor) => Vec::new(),
            Tool::FilledBox => Area::spanning(start, cursor).positions().collect(),
        }
    }

    pub fn is_too_large(&self, cursor: Position) -> bool {
        let pixels = self.anchor.map_or(0, |start| Area::spanning(start, cursor).size.area());
        self.tool == Some(Tool::FilledBox) && pixels > LARGEST_BOX
    }

    pub fn describe(&self, legend: &mut Legend) {
        let Some(tool) = self.tool else { return };
        let (name, next) = match tool {
            Tool::Pen => ("pen", "line"),
            Tool::Line => ("line", "box"),
            Tool::Box => ("box", "filled box"),
            Tool::FilledBox => ("filled box", "done"),
        };
        const COLOUR: KeyHint = ("←→", "colour");
        legend.badges.push(format!("{name} (o)"));
        legend.replace_hints(&match (tool, self.anchor) {
            (Tool::Pen, None) => {
                [("drag", "draw"), ("Space", "pen down"), COLOUR, ("o", next), ("Esc", "done")]
            }
            (Tool::Pen, Some(_)) => {
                [("WASD", "draw"), ("Space", "pen up"), COLOUR, ("o", next), ("?", "help")]
            }
            (_, None) => [("drag", name), ("Space", "start"), COLOUR, ("o", next), ("Esc", "done")],
            (_, Some(_)) => [
                ("WASD", "stretch"),
                ("Space or click", "finish"),
                COLOUR,
                ("Esc", "cancel"),
                ("?", "help"),
            ],
        });
    }
}

fn line(from: Position, to: Position) -> impl Iterator<Item = Position> {
    let [from, to] = [from, to].map(|it| Point::new(it.x.into(), it.y.into()));
    Line::new(from, to).points().map(|it| Position::new(it.x as u16, it.y as u16))
}
