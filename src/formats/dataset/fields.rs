//! A row's cells, and the times and shapes in them.

use std::str::FromStr;

use jiff::civil::DateTime;
use jiff::tz::Offset;

use crate::model::{Position, Size, WallTime};

/// Each line is split by itself, where a CSV reader would let one stray quote swallow the rest of
/// the file. No cell of a dataset spans lines.
pub fn split(line: &str, separator: u8) -> Vec<&str> {
    let (mut cells, mut start, mut quoted) = (Vec::with_capacity(5), 0, false);
    for index in memchr::memchr2_iter(separator, b'"', line.as_bytes()) {
        if line.as_bytes()[index] == b'"' {
            quoted = !quoted;
        } else if !quoted {
            cells.push(&line[std::mem::replace(&mut start, index + 1)..index]);
        }
    }
    cells.push(&line[start..]);
    for cell in &mut cells {
        *cell = cell.trim().trim_matches('"').trim();
    }
    cells
}

/// A column with a gap in it comes out of pandas with `.0` after each number.
pub fn parse_whole<T: FromStr>(text: &str) -> Option<T> {
    let (whole, decimals) = text.trim().split_once('.').unwrap_or((text.trim(), ""));
    whole.parse().ok().filter(|_| decimals.bytes().all(|digit| digit == b'0') && decimals.len() < 3)
}

/// Reads reddit's `2022-04-04 00:53:51.577 UTC`, RFC 3339, or milliseconds since 1970.
pub fn parse_time(text: &str) -> Option<WallTime> {
    // Smaller numbers are dates before 1973: seconds, or a spreadsheet's count of days.
    const PLAUSIBLE_MS: std::ops::Range<i64> = 100_000_000_000..100_000_000_000_000;
    if let Some(unix_ms) = parse_whole(text) {
        return PLAUSIBLE_MS.contains(&unix_ms).then(|| WallTime::from_unix_ms(unix_ms));
    }
    if text.contains('\u{A0}') {
        return parse_time(&text.replace('\u{A0}', " "));
    }
    let in_utc =
        |civil: &str| Offset::UTC.to_timestamp(civil.trim_end().parse::<DateTime>().ok()?).ok();
    let timestamp = match text.strip_suffix("UTC") {
        Some(civil) => in_utc(civil),
        None => text.parse().ok().or_else(|| in_utc(text)),
    };
    Some(WallTime::from_unix_ms(timestamp?.as_millisecond()))
}

/// A box, corners included, and perhaps the circle inside it. One pixel is a small box.
#[derive(Clone, Copy, Debug)]
pub struct Shape {
    left: i64,
    top: i64,
    right: i64,
    bottom: i64,
    radius: Option<i64>,
}

impl Shape {
    /// `x,y`, `x1,y1,x2,y2` or `{X: x, Y: y, R: r}`.
    pub fn parse(text: &str) -> Option<Self> {
        let number = |text: &str| parse_whole::<i16>(text).map(i64::from);
        if let Some(circle) = text.strip_prefix('{').and_then(|rest| rest.strip_suffix('}')) {
            let mut parts = circle.split(',');
            let mut labelled = |label| number(parts.next()?.trim().strip_prefix(label)?);
            let (x, y, r) = (labelled("X:")?, labelled("Y:")?, labelled("R:").filter(|&r| r >= 0)?);
            return Some(Self {
                left: x - r,
                top: y - r,
                right: x + r,
                bottom: y + r,
                radius: Some(r),
            });
        }
        let (x1, y1, x2, y2) = match text.split(',').map(number).collect::<Option<Vec<_>>>()?[..] {
            [x, y] => (x, y, x, y),
            [x1, y1, x2, y2] => (x1, y1, x2, y2),
            _ => return None,
        };
        Some(Self {
            left: x1.min(x2),
            top: y1.min(y2),
            right: x1.max(x2),
            bottom: y1.max(y2),
            radius: None,
        })
    }

    pub fn moved(self, (x, y): (i64, i64)) -> Self {
        Self {
            left: self.left + x,
            top: self.top + y,
            right: self.right + x,
            bottom: self.bottom + y,
            ..self
        }
    }

    /// The shape's pixels on the canvas. A circle has those whose centres are within its radius.
    pub fn positions(self, size: Size) -> impl Iterator<Item = Position> {
        let clipped = |low: i64, high: i64, side: u16| low.max(0)..=high.min(i64::from(side) - 1);
        let inside = move |&(x, y): &(i64, i64)| {
            self.radius
                .is_none_or(|r| (x - self.left - r).pow(2) + (y - self.top - r).pow(2) <= r * r)
        };
        clipped(self.top, self.bottom, size.height())
            .flat_map(move |y| clipped(self.left, self.right, size.width()).map(move |x| (x, y)))
            .filter(inside)
            .map(|(x, y)| Position::new(x as u16, y as u16))
    }
}
