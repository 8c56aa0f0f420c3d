//! Places and sizes on the canvas.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use super::limits;

/// Counted from 0 at the top left.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Position {
    pub x: u16,
    pub y: u16,
}

impl Position {
    pub const fn new(x: u16, y: u16) -> Self {
        Self { x, y }
    }

    /// As far to the right, and as far down, as either.
    pub fn farthest(self, other: Self) -> Self {
        Self::new(self.x.max(other.x), self.y.max(other.y))
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// A size that a canvas can have: never empty, never past the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(try_from = "AnySize")]
pub struct Size {
    width: u16,
    height: u16,
}

#[derive(Deserialize)]
#[serde(rename = "Size")]
struct AnySize {
    width: u16,
    height: u16,
}

impl TryFrom<AnySize> for Size {
    type Error = String;

    fn try_from(AnySize { width, height }: AnySize) -> Result<Self, String> {
        Self::new(width.into(), height.into())
    }
}

impl Size {
    pub const LARGEST: Self = Self { width: limits::CANVAS_SIDE, height: limits::CANVAS_SIDE };
    pub const DEFAULT: Self = Self { width: 64, height: 40 };
    /// All of it can be seen and clicked in a terminal of 80x24, also under an announcement or two.
    pub const ONE_SCREEN: Self = Self { width: 38, height: 18 };

    pub fn new(width: u32, height: u32) -> Result<Self, String> {
        let most = limits::CANVAS_SIDE;
        let side = |length| u16::try_from(length).ok().filter(|side| (1..=most).contains(side));
        match (side(width), side(height)) {
            (Some(width), Some(height)) => Ok(Self { width, height }),
            _ => Err(format!("a canvas is 1x1 to {most}x{most} pixels, not {width}x{height}")),
        }
    }

    pub fn width(self) -> u16 {
        self.width
    }

    pub fn height(self) -> u16 {
        self.height
    }

    pub fn area(self) -> usize {
        usize::from(self.width) * usize::from(self.height)
    }

    pub fn center(self) -> Position {
        Position::new(self.width / 2, self.height / 2)
    }

    /// The position, if it is on a canvas of this size.
    pub fn locate(self, x: impl TryInto<u16>, y: impl TryInto<u16>) -> Option<Position> {
        let position = Position::new(x.try_into().ok()?, y.try_into().ok()?);
        self.contains(position).then_some(position)
    }

    pub fn contains(self, position: Position) -> bool {
        position.x < self.width && position.y < self.height
    }

    /// The nearest position that is on the canvas.
    pub fn clamp(self, x: i32, y: i32) -> Position {
        let within = |value: i32, side: u16| value.clamp(0, i32::from(side) - 1) as u16;
        Position::new(within(x, self.width), within(y, self.height))
    }

    /// Every position, row by row.
    pub fn positions(self) -> impl Iterator<Item = Position> {
        (0..self.height).flat_map(move |y| (0..self.width).map(move |x| Position::new(x, y)))
    }
}

impl fmt::Display for Size {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
}

impl FromStr for Size {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let sides = text.split_once(['x', 'X', '×']).and_then(|(width, height)| {
            Some((width.trim().parse().ok()?, height.trim().parse().ok()?))
        });
        let (width, height) = sides.ok_or("write a size as WIDTHxHEIGHT, such as 64x40")?;
        Self::new(width, height)
    }
}

impl FromStr for Position {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let numbers = text.split([',', ' ']).filter(|part| !part.is_empty()).map(str::parse::<u16>);
        match numbers.collect::<Result<Vec<_>, _>>().as_deref() {
            Ok(&[x, y]) if x.max(y) < limits::CANVAS_SIDE => Ok(Self::new(x, y)),
            _ => Err("write a position as X,Y, from 0,0 at the top left".to_owned()),
        }
    }
}

/// A rectangle of pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Area {
    /// The top left one.
    pub corner: Position,
    pub size: Size,
}

impl Area {
    /// With both as corners, which must be positions that a canvas can have.
    pub fn spanning(a: Position, b: Position) -> Self {
        let size = Size { width: a.x.abs_diff(b.x) + 1, height: a.y.abs_diff(b.y) + 1 };
        Self { corner: Position::new(a.x.min(b.x), a.y.min(b.y)), size }
    }

    pub fn contains(self, position: Position) -> bool {
        self.index_of(position).is_some()
    }

    pub fn fits(self, canvas: Size) -> bool {
        let end = |start: u16, length: u16| u32::from(start) + u32::from(length) - 1;
        canvas
            .locate(end(self.corner.x, self.size.width), end(self.corner.y, self.size.height))
            .is_some()
    }

    /// A position's place among the area's own, row by row.
    pub fn index_of(self, position: Position) -> Option<usize> {
        let (x, y) =
            (position.x.checked_sub(self.corner.x)?, position.y.checked_sub(self.corner.y)?);
        self.size
            .locate(x, y)
            .map(|_| usize::from(y) * usize::from(self.size.width) + usize::from(x))
    }

    /// The reverse of `index_of`, for an area that fits a canvas.
    pub fn position(self, index: usize) -> Position {
        let width = usize::from(self.size.width);
        Position::new(
            self.corner.x + (index % width) as u16,
            self.corner.y + (index / width) as u16,
        )
    }

    pub fn positions(self) -> impl Iterator<Item = Position> {
        self.size
            .positions()
            .map(move |it| Position::new(self.corner.x + it.x, self.corner.y + it.y))
    }

    pub fn center(self) -> Position {
        Position::new(self.corner.x + self.size.width / 2, self.corner.y + self.size.height / 2)
    }

    /// What the two share. Both must fit a canvas.
    pub fn overlap(self, other: Self) -> Option<Self> {
        let ([left, top, right, bottom], theirs) = (self.edges(), other.edges());
        Self::within([
            left.max(theirs[0]),
            top.max(theirs[1]),
            right.min(theirs[2]),
            bottom.min(theirs[3]),
        ])
    }

    /// What is left around a hole, in up to four pieces. Both must fit a canvas.
    pub fn without(self, hole: Self) -> Vec<Self> {
        let Some([x0, y0, x1, y1]) = self.overlap(hole).map(Self::edges) else { return vec![self] };
        let [left, top, right, bottom] = self.edges();
        let pieces = [
            [left, top, right, y0],
            [left, y0, x0, y1],
            [x1, y0, right, y1],
            [left, y1, right, bottom],
        ];
        pieces.into_iter().filter_map(Self::within).collect()
    }

    /// Left, top, and just past the right and the bottom.
    fn edges(self) -> [u16; 4] {
        let Self { corner: Position { x, y }, size } = self;
        [x, y, x + size.width, y + size.height]
    }

    fn within([left, top, right, bottom]: [u16; 4]) -> Option<Self> {
        (left < right && top < bottom).then(|| Self {
            corner: Position::new(left, top),
            size: Size { width: right - left, height: bottom - top },
        })
    }
}

impl From<Size> for Area {
    fn from(size: Size) -> Self {
        Self { corner: Position::default(), size }
    }
}

impl fmt::Display for Area {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.corner, self.size)
    }
}

impl FromStr for Area {
    type Err = String;

    /// It may lie off every canvas, which is for a server to refuse.
    fn from_str(text: &str) -> Result<Self, String> {
        let read = || {
            let [x, y, size] = Vec::from_iter(text.split(',').map(str::trim))[..] else {
                return None;
            };
            Some(Self {
                corner: Position::new(x.parse().ok()?, y.parse().ok()?),
                size: size.parse().ok()?,
            })
        };
        let most = limits::CANVAS_SIDE;
        read().ok_or(format!(
            "write an area as X,Y,WxH, such as 10,5,20x8, with sides of 1 to {most}"
        ))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_parse_within_the_limit() {
        assert_eq!("64x40".parse(), Ok(Size::DEFAULT));
        assert_eq!("4096X1".parse::<Size>().unwrap().area(), 4096);
        for bad in ["", "64", "0x1", "4097x1", "-1x4", "1x65537", "1x2x3"] {
            assert!(bad.parse::<Size>().is_err(), "{bad}");
        }
    }

    #[test]
    fn only_positions_on_the_canvas_are_located() {
        assert_eq!(Size::DEFAULT.locate(63, 39), Some(Position::new(63, 39)));
        for (x, y) in [(64, 0), (0, 40), (-1, 0), (65_536, 0)] {
            assert_eq!(Size::DEFAULT.locate(x, y), None);
        }
    }
}
