//! Knows which cells of the picture a terminal lacks, and sends those.
//!
//! A cell that changes again before its turn is sent once, so a slow terminal skips frames.

use ratatui::buffer::Buffer;
use ratatui::layout::{Position as Cell, Rect, Size};
use ratatui::style::Color;
use unicode_width::UnicodeWidthStr;

use super::probe::{Graphics, Protocol};
use super::{kitty, sixel};
use crate::tui::scene::Picture;
use crate::tui::{ansi_writer, bitmap, theme};

/// kitty's tiles are at most this many dots each way, so that one of noise is still under 4 KB.
const TILE_DOTS: u16 = 64;
/// xterm, as it comes, drops a sixel picture of over 1,000 dots, and cuts one at 996.
const PATCH_DOTS: u16 = 960;
/// A busy picture has about this many dots for each byte of sixel.
const DOTS_PER_BYTE: usize = 2;
/// Painting stops after this many dots in a frame, so that keys are read in between.
const DOTS_PER_FRAME: usize = 2_500_000;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum State {
    Text,
    Shown,
    Stale,
    /// Text has taken the place of the picture, which kitty still shows there. That is urgent too.
    Covered,
    Urgent,
}

pub struct PictureDiff {
    graphics: Graphics,
    area: Rect,
    states: Vec<State>,
    /// The search for stale cells goes round from here, so that each gets its turn.
    next: usize,
}

impl PictureDiff {
    /// For a terminal that has just been cleared.
    pub fn new(graphics: Graphics, area: Rect) -> Self {
        Self { graphics, area, states: vec![State::Text; area.area() as usize], next: 0 }
    }

    pub fn is_behind(&self) -> bool {
        self.states.iter().any(|&state| state > State::Shown)
    }

    /// Has the whole picture sent again.
    pub fn forget(&mut self) {
        self.raise(self.area, State::Stale);
    }

    /// Takes in a frame. The picture shows in those of its cells that `buffer` leaves empty.
    pub fn compare(&mut self, picture: Option<&Picture>, buffer: &mut Buffer) {
        let is_kitty = self.graphics.protocol == Protocol::Kitty;
        let area = picture.map(Picture::area).unwrap_or_default();
        let mut follows_wide_symbol = false;
        for ((state, cell), place) in
            self.states.iter_mut().zip(&mut buffer.content).zip(self.area.positions())
        {
            let is_picture =
                cell.bg == Color::Reset && area.contains(place) && !follows_wide_symbol;
            follows_wide_symbol = cell.symbol().len() > 1 && cell.symbol().width() > 1;
            *state = match (*state, is_picture) {
                (State::Text | State::Covered, true) => State::Stale,
                (State::Text, false) | (_, true) => *state,
                (_, false) if is_kitty => State::Covered,
                (_, false) => State::Text,
            };
            // Until its picture comes, such a cell should not flash in the terminal's own colour.
            if is_picture {
                cell.set_bg(theme::BACKDROP);
            }
        }
        if let Some(Picture { changes, .. }) = picture {
            changes.others.iter().for_each(|&cells| self.raise(cells, State::Stale));
            changes.urgent.iter().for_each(|&cells| self.raise(cells, State::Urgent));
        }
    }

    /// Writes the cells that are out of date, the urgent ones first, until `room` bytes are used up.
    pub fn write(&mut self, picture: Option<&Picture>, room: usize, out: &mut Vec<u8>) {
        let (end, mut dots, count) = (out.len() + room, 0, self.states.len());
        let (start, cell) = (self.next, self.graphics.resolution.cell);
        let cell_dots = usize::from(cell.width * cell.height);
        for least in [State::Covered, State::Stale] {
            for index in (start..count).chain(0..start) {
                if self.states[index] < least {
                    continue;
                }
                if out.len() >= end || dots >= DOTS_PER_FRAME {
                    self.next = if least == State::Stale { index } else { start };
                    return;
                }
                let width = usize::from(self.area.width);
                let place = Cell::new((index % width) as u16, (index / width) as u16);
                let cells = match (self.graphics.protocol, picture) {
                    (Protocol::Sixel { colors }, Some(picture)) => {
                        let most_cells = (end - out.len()) * DOTS_PER_BYTE / cell_dots;
                        let patch = self.patch_from(place, least, most_cells);
                        ansi_writer::move_cursor(patch.x, patch.y, out);
                        sixel::show(picture.paint(patch), colors, out);
                        patch
                    }
                    _ => self.write_tile(place, picture, out),
                };
                for index in self.indices(cells) {
                    let is_text = matches!(self.states[index], State::Text | State::Covered);
                    self.states[index] = if is_text { State::Text } else { State::Shown };
                }
                dots += cells.area() as usize * cell_dots;
            }
        }
        self.next = 0;
    }

    /// Replaces the tile that has the cell `place`, and returns its cells. Tiles keep their places and ids.
    fn write_tile(&self, place: Cell, picture: Option<&Picture>, out: &mut Vec<u8>) -> Rect {
        let Size { width, height } = self.cells_within(TILE_DOTS);
        let tile = Rect::new(place.x / width * width, place.y / height * height, width, height);
        let (id, tile) = (self.index(tile.as_position()) as u32 + 1, tile.intersection(self.area));
        let is_text =
            |&cell: &Cell| matches!(self.states[self.index(cell)], State::Text | State::Covered);
        let Some(picture) = picture.filter(|_| !tile.positions().all(|it| is_text(&it))) else {
            kitty::delete(id, out);
            return tile;
        };
        let cells = tile.intersection(picture.area());
        let mut bitmap = picture.paint(cells);
        for Cell { x, y } in cells.positions().filter(is_text) {
            bitmap.fill(picture.dots_in(Rect::new(x, y, 1, 1)), |_| bitmap::CLEAR);
        }
        ansi_writer::move_cursor(cells.x, cells.y, out);
        kitty::show(id, &bitmap, cells.as_size(), out);
        tile
    }

    /// A rectangle of cells that are all in the state `least` or above, grown to the right and then down.
    fn patch_from(&self, place: Cell, least: State, most_cells: usize) -> Rect {
        let largest = self.cells_within(PATCH_DOTS);
        let can_take = |patch: Rect, more: Rect| {
            let grown = patch.union(more);
            self.area.union(more) == self.area
                && grown.width <= largest.width
                && grown.height <= largest.height
                && grown.area() as usize <= most_cells
                && self.indices(more).all(|index| self.states[index] >= least)
        };
        let mut patch = Rect::new(place.x, place.y, 1, 1);
        while can_take(patch, Rect { x: patch.right(), width: 1, ..patch }) {
            patch.width += 1;
        }
        while can_take(patch, Rect { y: patch.bottom(), height: 1, ..patch }) {
            patch.height += 1;
        }
        patch
    }

    /// Makes the picture's cells among `cells` at least this stale.
    fn raise(&mut self, cells: Rect, to: State) {
        for index in self.indices(cells.intersection(self.area)) {
            let state = &mut self.states[index];
            if matches!(state, State::Shown | State::Stale) {
                *state = to;
            }
        }
    }

    /// As many cells as fit in a square of `dots`, and at least one.
    fn cells_within(&self, dots: u16) -> Size {
        let cell = self.graphics.resolution.cell;
        Size::new((dots / cell.width).max(1), (dots / cell.height).max(1))
    }

    fn index(&self, cell: Cell) -> usize {
        usize::from(cell.y) * usize::from(self.area.width) + usize::from(cell.x)
    }

    fn indices(&self, cells: Rect) -> impl Iterator<Item = usize> + use<> {
        let width = usize::from(self.area.width);
        cells.positions().map(move |cell| usize::from(cell.y) * width + usize::from(cell.x))
    }
}
