//! Moving and sizing a template on the canvas, before it is given.

use crate::formats::{indexed_image, plan};
use crate::model::{AdminCommand, Area, IndexedImage, Name, Position, Size, Template, limits};
use crate::tui::console::layout::Pane;
use crate::tui::console::state::Context;
use crate::tui::input::{Direction, Key, Mouse, Pointer};

pub const HINTS: &[(&str, &str)] = &[
    ("←→↑↓ or drag", "move"),
    ("+", "larger"),
    ("-", "smaller"),
    ("Enter", "put it down"),
    ("Esc", "cancel"),
];

pub struct Placing {
    /// `None` for everybody's.
    pub team: Option<Name>,
    pub template: Template,
    /// Each size is made from this, so that sizing loses nothing.
    original: IndexedImage,
}

impl Placing {
    /// Starts in `slot`, and no larger than the image is.
    pub fn start(team: Option<Name>, original: IndexedImage, slot: Area, cx: &mut Context) {
        let fits = Area::from(original.size()).fits(slot.size);
        let image =
            if fits { original.clone() } else { indexed_image::resized(&original, slot.size) };
        let corner = plan::centered(image.size(), slot);
        match Template::new(image, corner, cx.view.board.size) {
            Ok(template) => {
                (cx.state.canvas.placing, cx.state.focus) =
                    (Some(Self { team, template, original }), Pane::Canvas)
            }
            Err(why) => cx.complain(&why),
        }
        cx.state.canvas.end_spotlight();
    }

    pub fn describe(&self) -> String {
        let whose = self.team.as_ref().map_or("everybody", Name::as_str);
        format!(
            "The picture for {whose} is {} at {}",
            self.template.area().size,
            self.template.area().corner
        )
    }

    /// As near to that as the canvas's edges allow.
    fn put(&mut self, image: IndexedImage, center: (i32, i32), canvas: Size) {
        let start = |center: i32, length: u16, room: u16| {
            (center - i32::from(length / 2)).min(i32::from(room) - i32::from(length)).max(0) as u16
        };
        let corner = Position::new(
            start(center.0, image.size().width(), canvas.width()),
            start(center.1, image.size().height(), canvas.height()),
        );
        if let Ok(template) = Template::new(image, corner, canvas) {
            self.template = template;
        }
    }

    fn center(&self) -> (i32, i32) {
        let Position { x, y } = self.template.area().center();
        (x.into(), y.into())
    }

    fn shift(&mut self, (right, down): (i32, i32), canvas: Size) {
        self.put(
            self.template.image().clone(),
            (self.center().0 + right, self.center().1 + down),
            canvas,
        );
    }

    /// Changes its longer side by about a tenth.
    fn resize(&mut self, sign: i32, canvas: Size) {
        let size = self.template.area().size;
        let longer = i32::from(size.width().max(size.height()));
        let side = (longer + sign * (longer / 10).max(1)).max(1) as u32;
        if let Ok(room) =
            Size::new(side.min(canvas.width().into()), side.min(canvas.height().into()))
        {
            self.put(indexed_image::resized(&self.original, room), self.center(), canvas);
        }
    }
}

pub fn handle_key(key: Key, cx: &mut Context) {
    let (Some(mut placing), canvas) = (cx.state.canvas.placing.take(), cx.view.board.size) else {
        return;
    };
    let most = if placing.team.is_some() {
        limits::TEAM_TEMPLATE_PIXELS
    } else {
        limits::SHARED_TEMPLATE_PIXELS
    };
    match key {
        Key::Escape => return,
        Key::Enter if placing.template.area().size.area() > most => {
            cx.complain("it is too large for a template; - makes it smaller")
        }
        Key::Enter => {
            cx.state.focus = Pane::Teams;
            return cx.send(AdminCommand::template(placing.team, Some(placing.template)));
        }
        Key::Arrow(way) => placing.shift(way.times(1), canvas),
        Key::ShiftArrow(way) => placing.shift(way.times(8), canvas),
        Key::Char('+' | '=') => placing.resize(1, canvas),
        Key::Char('-') => placing.resize(-1, canvas),
        _ => cx.hint("Put the picture down first, with Enter"),
    }
    cx.state.canvas.placing = Some(placing);
}

pub fn handle_mouse(action: Mouse, at: Pointer, cx: &mut Context) {
    let (pane, canvas) = (&mut cx.state.canvas, cx.view.board.size);
    match (&mut pane.placing, action, pane.view.viewport.pixel_at(at)) {
        (Some(placing), Mouse::Press | Mouse::Drag, Some(Position { x, y })) => {
            placing.put(placing.template.image().clone(), (x.into(), y.into()), canvas)
        }
        (Some(placing), Mouse::Wheel(way), _) => {
            placing.resize(if way == Direction::Up { 1 } else { -1 }, canvas)
        }
        _ => {}
    }
}
