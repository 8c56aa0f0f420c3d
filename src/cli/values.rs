//! The values that flags take.

use std::net::{IpAddr, Ipv4Addr};
use std::ops::RangeInclusive;
use std::time::Duration;

use crate::model::{WallTime, limits, parse_span, span, text};
use crate::system;

pub type Parsed<T> = Result<T, String>;

pub fn cooldown(text: &str) -> Parsed<Duration> {
    at_most(parse_span(text)?, limits::COOLDOWN, "a cooldown")
}

pub fn countdown(text: &str) -> Parsed<Duration> {
    at_most(parse_span(text)?, limits::COUNTDOWN, "a countdown")
}

pub fn banner(text: &str) -> Parsed<String> {
    text::within(text, limits::BANNER_COLUMNS, "a banner")
}

pub fn animation_length(text: &str) -> Parsed<Duration> {
    at_most(parse_span(text)?, limits::ANIMATION, "an animation")
}

fn at_most(length: Duration, limit: Duration, what: &str) -> Parsed<Duration> {
    if length <= limit { Ok(length) } else { Err(format!("{what} is at most {}", span(limit))) }
}

/// A length of time ago, or a date and time. One without a zone is on this machine's clock.
pub fn when(text: &str) -> Parsed<WallTime> {
    let ago = parse_span(text.trim_end_matches(" ago")).ok().map(|ago| system::wall_time() - ago);
    let zoned = || text.trim().replace(" UTC", "Z").parse::<jiff::Timestamp>().ok();
    let local = || jiff::tz::TimeZone::system().to_timestamp(text.trim().parse().ok()?).ok();
    ago.or_else(|| zoned().or_else(local).map(|it| WallTime::from_unix_ms(it.as_millisecond())))
        .ok_or("write a time like 2026-05-04T12:00:00Z, or how long ago, like 10m".to_owned())
}

pub fn thinking(text: &str) -> Parsed<RangeInclusive<Duration>> {
    let (shortest, longest) = text.split_once("..").unwrap_or((text, text));
    let range =
        parse_span(shortest)?..=at_most(parse_span(longest)?, limits::COOLDOWN, "a thinking time")?;
    if range.is_empty() {
        Err("put the shorter time first, as in 2s..8s".to_owned())
    } else {
        Ok(range)
    }
}

pub fn chance(text: &str) -> Parsed<f64> {
    let number = text.parse().ok().filter(|number| (0.0..=1.0).contains(number));
    number.ok_or("give a number from 0 to 1, such as 0.6".to_owned())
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
            ("1h30m", 5_400_000),
        ];
        for (text, ms) in cases {
            assert_eq!(parse_span(text), Ok(Duration::from_millis(ms)));
        }
        for bad in [
            "",
            "s",
            "-1",
            "ten",
            "1e99",
            "NaN",
            "inf",
            "5 weeks",
            "4m 10",
            "4m -10s",
            "99999999999999h",
        ] {
            assert!(parse_span(bad).is_err(), "{bad}");
        }
        assert!(cooldown("25h").is_err());
    }
}
