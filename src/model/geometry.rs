//! Places and sizes on the canvas.

use std::fmt;
use std::str::FromStr;

use super::limits;

/// Counted from 0 at the top left.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    pub x: u16,
    pub y: u16,
}

impl Position {
    pub const fn new(x: u16, y: u16) -> Self {
        Self { x, y }
    }
}

impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{},{}", self.x, self.y)
    }
}

/// A size that a canvas can have: never empty, never past the limit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Size {
    width: u16,
    height: u16,
}

impl Size {
    pub const DEFAULT: Self = Self { width: 64, height: 40 };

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
