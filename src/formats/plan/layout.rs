//! Places for templates that keep them apart.

use std::cmp::Reverse;

use crate::model::{Area, Position, Size};

/// Grids of up to this many columns and rows are tried.
const MOST_ACROSS: u16 = 16;

/// `count` equal areas that touch neither each other nor any of `taken`, and in which a picture of the
/// shape `like` is as large as it can be. `None` if there is no room.
pub fn free_slots(count: usize, like: Size, canvas: Size, taken: &[Area]) -> Option<Vec<Area>> {
    let grids =
        (1..=MOST_ACROSS).flat_map(|rows| (1..=MOST_ACROSS).map(move |columns| (columns, rows)));
    let with_room = grids.filter_map(|(columns, rows)| {
        let is_free = |slot: &Area| taken.iter().all(|it| it.overlap(*slot).is_none());
        let slots = Vec::from_iter(grid(columns, rows, canvas)?.filter(is_free).take(count));
        let size = slots.first().filter(|_| slots.len() == count)?.size;
        let scale = |room: u16, own: u16| (u32::from(room) << 12) / u32::from(own);
        let largest = scale(size.width(), like.width()).min(scale(size.height(), like.height()));
        Some(((Reverse(largest), columns * rows), slots))
    });
    with_room.min_by_key(|it| it.0).map(|it| it.1)
}

/// The corner that puts something of this size, which must fit, in the middle of `slot`.
pub fn centered(size: Size, slot: Area) -> Position {
    let start = |corner: u16, room: u16, length: u16| corner + (room - length) / 2;
    Position::new(
        start(slot.corner.x, slot.size.width(), size.width()),
        start(slot.corner.y, slot.size.height(), size.height()),
    )
}

/// Each part has a margin of a pixel.
fn grid(columns: u16, rows: u16, canvas: Size) -> Option<impl Iterator<Item = Area>> {
    let (across, down) = (canvas.width() / columns, canvas.height() / rows);
    let size = Size::new(across.checked_sub(2)?.into(), down.checked_sub(2)?.into()).ok()?;
    Some((0..columns * rows).map(move |index| Area {
        corner: Position::new(index % columns * across + 1, index / columns * down + 1),
        size,
    }))
}
