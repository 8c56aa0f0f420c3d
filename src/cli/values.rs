//! The values that flags take.

use std::net::{IpAddr, Ipv4Addr};
use std::time::Duration;

use crate::model::{WallTime, limits, span, text};
use crate::system;

type Parsed<T> = Result<T, String>;

pub fn duration(text: &str) -> Parsed<Duration> {
    let text = text.trim();
    let (number, unit) =
        text.split_at(text.find(|c: char| c.is_alphabetic()).unwrap_or(text.len()));
    let unit_ms = match &*unit.to_ascii_lowercase() {
        "ms" => Some(1.0),
        "" | "s" => Some(1000.0),
        "m" | "min" => Some(60_000.0),
        "h" => Some(3_600_000.0),
        "d" => Some(86_400_000.0),
        _ => None,
    };
    let number = number.trim().parse::<f64>().ok().filter(|number| (0.0..1e12).contains(number));
    let ms = number.zip(unit_ms).map(|(number, unit_ms)| (number * unit_ms).round() as u64);
    ms.map(Duration::from_millis)
        .ok_or("write a length of time like 500ms, 10s, 5m or 1h".to_owned())
}

pub fn cooldown(text: &str) -> Parsed<Duration> {
    at_most(duration(text)?, limits::COOLDOWN, "a cooldown")
}

pub fn animation_length(text: &str) -> Parsed<Duration> {
    at_most(duration(text)?, limits::ANIMATION, "an animation")
}

fn at_most(length: Duration, limit: Duration, what: &str) -> Parsed<Duration> {
    if length <= limit { Ok(length) } else { Err(format!("{what} is at most {}", span(limit))) }
}

/// A length of time ago, or a date and time. One without a zone is on this machine's clock.
pub fn when(text: &str) -> Parsed<WallTime> {
    let ago = duration(text).ok().map(|ago| system::wall_time() - ago);
    let zoned = || text.trim().replace(" UTC", "Z").parse::<jiff::Timestamp>().ok();
    let local = || jiff::tz::TimeZone::system().to_timestamp(text.trim().parse().ok()?).ok();
    ago.or_else(|| zoned().or_else(local).map(|it| WallTime::from_unix_ms(it.as_millisecond())))
        .ok_or("write a time like 2026-05-04T12:00:00Z, or how long ago, like 10m".to_owned())
}

pub fn title(text: &str) -> Parsed<String> {
    text::within(text, limits::TITLE_COLUMNS, "a title")
}

pub fn coordinate(text: &str) -> Parsed<u32> {
    text.parse().map_err(|_| "a coordinate is a whole number, from 0 at the top left".to_owned())
}

pub fn bind_address(text: &str) -> Parsed<IpAddr> {
    match text.trim_start_matches('[').trim_end_matches(']') {
        "localhost" => Ok(Ipv4Addr::LOCALHOST.into()),
        address => {
            address.parse().map_err(|_| "give an IP address, and the port as --port".to_owned())
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn durations_take_a_unit_or_mean_seconds() {
        let cases = [
            ("0", 0),
            ("500ms", 500),
            ("10s", 10_000),
            ("5m", 300_000),
            ("1h", 3_600_000),
            ("2", 2000),
            ("1.5 S", 1500),
        ];
        for (text, ms) in cases {
            assert_eq!(duration(text), Ok(Duration::from_millis(ms)));
        }
        for bad in ["", "s", "-1", "ten", "1e99", "NaN", "inf", "5 weeks", "99999999999999h"] {
            assert!(duration(bad).is_err(), "{bad}");
        }
        assert!(cooldown("25h").is_err());
    }
}
