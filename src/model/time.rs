//! Two clocks: a monotonic one for deadlines, and the calendar for history.

use std::fmt;
use std::ops::{Add, Sub};
use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::ms;

/// A point on a monotonic clock, in microseconds. It means nothing outside its own process.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Moment(i64);

impl Moment {
    pub const START: Self = Self(0);
    pub const NEVER: Self = Self(i64::MAX);

    /// Zero if `earlier` is not earlier.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_micros(self.0.saturating_sub(earlier.0).max(0) as u64)
    }
}

impl Add<Duration> for Moment {
    type Output = Self;

    fn add(self, span: Duration) -> Self {
        Self(self.0.saturating_add(span.as_micros().try_into().unwrap_or(i64::MAX)))
    }
}

impl Sub<Duration> for Moment {
    type Output = Self;

    fn sub(self, span: Duration) -> Self {
        Self(self.0.saturating_sub(span.as_micros().try_into().unwrap_or(i64::MAX)))
    }
}

/// Only the moment of a [`Relative`] means anything to its reader.
impl Serialize for Moment {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        ms::serialize(&self.since(Self::START), to)
    }
}

impl<'de> Deserialize<'de> for Moment {
    fn deserialize<D: Deserializer<'de>>(from: D) -> Result<Self, D::Error> {
        ms::deserialize(from).map(|span| Self::START + span)
    }
}

/// A value that may hold a moment.
pub trait Timed {
    fn moment(&mut self) -> Option<&mut Moment>;
}

/// A value whose moment travels as the time that is left until it, so that two clocks need not agree.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Relative<T>(T);

impl<T: Timed> Relative<T> {
    pub fn new(value: T, now: Moment) -> Self {
        Self(shifted(value, now, Moment::START))
    }

    pub fn received(self, now: Moment) -> T {
        shifted(self.0, Moment::START, now)
    }
}

fn shifted<T: Timed>(mut value: T, from: Moment, to: Moment) -> T {
    if let Some(moment) = value.moment() {
        *moment = to + moment.since(from);
    }
    value
}

/// The first of several deadlines, each of which may be absent.
pub fn earliest(deadlines: impl IntoIterator<Item = Option<Moment>>) -> Option<Moment> {
    deadlines.into_iter().flatten().min()
}

/// A point in the calendar. The clock that gives it can jump either way.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize,
)]
pub struct WallTime(i64);

impl WallTime {
    pub const EARLIEST: Self = Self(i64::MIN);
    pub const LATEST: Self = Self(i64::MAX);

    pub const fn from_unix_ms(unix_ms: i64) -> Self {
        Self(unix_ms)
    }

    pub fn unix_ms(self) -> i64 {
        self.0
    }

    /// Zero if `earlier` is not earlier.
    pub fn since(self, earlier: Self) -> Duration {
        Duration::from_millis(self.0.saturating_sub(earlier.0).max(0) as u64)
    }

    pub fn rfc3339(self) -> String {
        format!("{:.3}Z", self.utc())
    }

    /// Hours and minutes, in this machine's time zone.
    pub fn time_of_day(self) -> String {
        self.local("%H:%M")
    }

    /// The day, in this machine's time zone.
    pub fn date(self) -> String {
        self.local("%Y-%m-%d")
    }

    /// The day and the time to the second, likewise.
    pub fn date_and_time(self) -> String {
        self.local("%Y-%m-%d %H:%M:%S")
    }

    fn local(self, format: &str) -> String {
        let timestamp = jiff::Timestamp::from_millisecond(self.0).unwrap_or_default();
        jiff::tz::TimeZone::system().to_datetime(timestamp).strftime(format).to_string()
    }

    /// The date and time of day in UTC.
    pub fn utc(self) -> jiff::civil::DateTime {
        let timestamp = jiff::Timestamp::from_millisecond(self.0).unwrap_or_default();
        jiff::tz::Offset::UTC.to_datetime(timestamp)
    }
}

impl Add<Duration> for WallTime {
    type Output = Self;

    fn add(self, span: Duration) -> Self {
        Self(self.0.saturating_add(span.as_millis().try_into().unwrap_or(i64::MAX)))
    }
}

impl Sub<Duration> for WallTime {
    type Output = Self;

    fn sub(self, span: Duration) -> Self {
        Self(self.0.saturating_sub(span.as_millis().try_into().unwrap_or(i64::MAX)))
    }
}

impl fmt::Display for WallTime {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} UTC", self.utc().strftime("%Y-%m-%d %H:%M:%S"))
    }
}

/// One instant on both clocks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Now {
    pub moment: Moment,
    pub wall: WallTime,
}

impl Now {
    /// A moment as a calendar time, rounded late so that a saved lock is never cut short.
    pub fn to_wall(self, moment: Moment) -> WallTime {
        self.to_exact_wall(moment) + Duration::from_millis(2)
    }

    /// The reverse of [`Now::to_moment`], to the millisecond.
    pub fn to_exact_wall(self, moment: Moment) -> WallTime {
        self.wall + moment.since(self.moment) - self.moment.since(moment)
    }

    pub fn to_moment(self, wall: WallTime) -> Moment {
        self.moment + wall.since(self.wall) - self.wall.since(wall)
    }
}

/// Rounded up, so that a client that waits this long is never early.
/// It saturates at 49.7 days, so it is only for lengths that have a lower limit.
pub fn whole_ms(span: Duration) -> u32 {
    span.as_micros().div_ceil(1000).try_into().unwrap_or(u32::MAX)
}

/// Time left, in whole seconds rounded up so that it never reads 0 while there is some.
pub fn countdown(left: Duration) -> String {
    span(Duration::from_secs(left.as_secs().saturating_add((left.subsec_nanos() > 0).into())))
}

/// An age, roughly: it changes once a minute at most.
pub fn ago(age: Duration) -> String {
    match age.as_secs() {
        0..60 => "just now".to_owned(),
        seconds @ 60..3600 => format!("{}m ago", seconds / 60),
        seconds @ 3600..86_400 => format!("{}h ago", seconds / 3600),
        seconds => format!("{}d ago", seconds / 86_400),
    }
}

/// A length of time in its two largest units: `500ms`, `1.5s`, `4m 10s`, `2h`.
pub fn span(length: Duration) -> String {
    let two_units = |large: u64, large_unit: &str, small: u64, small_unit: &str| match small {
        0 => format!("{large}{large_unit}"),
        _ => format!("{large}{large_unit} {small}{small_unit}"),
    };
    match length.as_secs() {
        0 if !length.is_zero() => format!("{}ms", length.as_millis()),
        0..60 => format!("{}s", length.as_millis() as f64 / 1000.0),
        seconds @ 60..3600 => two_units(seconds / 60, "m", seconds % 60, "s"),
        seconds @ 3600..86_400 => two_units(seconds / 3600, "h", seconds / 60 % 60, "m"),
        seconds => two_units(seconds / 86_400, "d", seconds / 3600 % 24, "h"),
    }
}

/// Reads `500ms`, `1.5s`, `5m`, `1h`, `2d`, a sum such as `4m 10s`, or a number of seconds.
pub fn parse_span(text: &str) -> Result<Duration, String> {
    let text = text.trim().to_ascii_lowercase();
    let has_unit = text.contains(char::is_alphabetic);
    sum_ms(&if has_unit { text } else { text + "s" })
        .map(Duration::from_millis)
        .ok_or("write a length of time like 500ms, 10s, 4m 10s or 1h".to_owned())
}

/// Adds up numbers that each have a unit.
fn sum_ms(mut rest: &str) -> Option<u64> {
    let mut total_ms = 0_u64;
    while !rest.is_empty() {
        let (number, after) = rest.split_at(rest.find(char::is_alphabetic)?);
        rest = after.trim_start_matches(char::is_alphabetic);
        let unit_ms = match &after[..after.len() - rest.len()] {
            "ms" => 1.0,
            "s" => 1000.0,
            "m" | "min" => 60_000.0,
            "h" => 3_600_000.0,
            "d" => 86_400_000.0,
            _ => return None,
        };
        let number = number.trim().parse::<f64>().ok().filter(|it| (0.0..1e12).contains(it))?;
        total_ms = total_ms.saturating_add((number * unit_ms).round() as u64);
    }
    Some(total_ms)
}

#[cfg(test)]
impl Now {
    /// Both clocks, some milliseconds into a test.
    pub fn at_ms(elapsed_ms: u64) -> Self {
        let elapsed = Duration::from_millis(elapsed_ms);
        Self { moment: Moment::START + elapsed, wall: WallTime(1_700_000_000_000) + elapsed }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lengths_of_time_read_naturally() {
        let cases = [
            (0, "0s", "0s"),
            (500, "500ms", "1s"),
            (1500, "1.5s", "2s"),
            (59_001, "59.001s", "1m"),
            (250_000, "4m 10s", "4m 10s"),
            (7_200_000, "2h", "2h"),
            (90_000_000, "1d 1h", "1d 1h"),
        ];
        for (ms, exact, rounded_up) in cases {
            assert_eq!(span(Duration::from_millis(ms)), exact);
            assert_eq!(countdown(Duration::from_millis(ms)), rounded_up);
            assert_eq!(parse_span(exact), Ok(Duration::from_millis(ms)));
        }
    }
}
