//! How the host is running the event: whether placing is on, where, and for whom.

use std::time::Duration;

use serde::{Deserialize, Deserializer, Serialize};

use super::{Area, Cause, Moment, Position, Refusal, Size, limits, ms, read};

#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Conditions {
    pub paused: bool,
    pub ending: Ending,
    pub doors_closed: bool,
    /// Empty when there is none.
    #[serde(deserialize_with = "read::line::<{ limits::BANNER_COLUMNS }, _>")]
    pub banner: String,
    /// No two overlap.
    #[serde(deserialize_with = "read_areas")]
    pub protected: Vec<Area>,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Ending {
    #[default]
    None,
    At(Moment),
    /// The time came, and that is on disk, so no change of the calendar can take it back.
    Over,
    /// A pause has stopped the countdown, with this much left.
    Held(#[serde(with = "ms")] Duration),
}

impl Ending {
    /// A countdown stands still during a pause, and runs otherwise.
    pub fn following(self, is_paused: bool, now: Moment) -> Self {
        match self {
            Self::At(end) if is_paused && now < end => {
                Self::Held(Duration::from_millis(end.since(now).as_micros().div_ceil(1000) as u64))
            }
            Self::Held(left) if !is_paused => Self::At(now + left),
            other => other,
        }
    }
}

impl Conditions {
    /// The time until the event ends; zero once it has.
    pub fn time_left(&self, now: Moment) -> Option<Duration> {
        match self.ending {
            Ending::None => None,
            Ending::At(end) => Some(end.since(now)),
            Ending::Held(left) => Some(left),
            Ending::Over => Some(Duration::ZERO),
        }
    }

    pub fn is_over(&self, now: Moment) -> bool {
        self.time_left(now) == Some(Duration::ZERO)
    }

    pub fn is_protected(&self, position: Position) -> bool {
        self.protected.iter().any(|area| area.contains(position))
    }

    /// Whether the canvas takes changes from players at all.
    pub fn check_open(&self, now: Moment) -> Result<(), Refusal> {
        match (self.is_over(now), self.paused) {
            (true, _) => Err(Refusal::finished()),
            (_, true) => Err(Cause::Paused.refusal("the host has paused the canvas")),
            _ => Ok(()),
        }
    }

    pub fn check_placing(&self, position: Position, now: Moment) -> Result<(), Refusal> {
        self.check_open(now)?;
        match self.is_protected(position) {
            true => Err(Cause::Protected { x: position.x, y: position.y }
                .refusal(format!("{position} is protected by the host"))),
            false => Ok(()),
        }
    }

    /// Returns how many pixels of `area` were protected until now.
    pub fn unprotect(&mut self, area: Area) -> u64 {
        let before = pixels_in(&self.protected);
        self.protected = self.protected.iter().flat_map(|it| it.without(area)).collect();
        before - pixels_in(&self.protected)
    }

    /// Leaves exactly `parts` of `area` protected.
    pub fn set_protection(&mut self, area: Area, parts: &[Area]) {
        self.unprotect(area);
        self.protected.extend(parts);
    }

    /// Whether `areas`, of which no two overlap, cover just the pixels that are protected.
    pub fn protects_exactly(&self, areas: &[Area]) -> bool {
        let shared =
            areas.iter().flat_map(|area| self.protected.iter().filter_map(|it| it.overlap(*area)));
        let shared = pixels_in(&Vec::from_iter(shared));
        shared == pixels_in(areas) && shared == pixels_in(&self.protected)
    }
}

fn read_areas<'de, D: Deserializer<'de>>(from: D) -> Result<Vec<Area>, D::Error> {
    let areas = read::list::<{ limits::PROTECTED_AREAS }, Area, _>(from)?;
    Ok(areas.into_iter().filter(|area| area.fits(Size::LARGEST)).collect())
}

fn pixels_in(areas: &[Area]) -> u64 {
    areas.iter().map(|area| area.size.area() as u64).sum()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::model::Size;
    use crate::testing::seeded;

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn a_pixel_is_as_the_last_command_about_it_says(
            commands in prop::collection::vec((any::<bool>(), [0..9_u16, 0..9, 0..9, 0..9]), 1..12),
        ) {
            let (mut conditions, mut expected) = (Conditions::default(), Vec::new());
            for (protects, [x, y, x2, y2]) in commands {
                let area = Area::spanning(Position::new(x, y), Position::new(x2, y2));
                let inside = expected.extract_if(.., |it| area.contains(*it)).count() as u64;
                if protects {
                    conditions.set_protection(area, &[area]);
                    expected.extend(area.positions());
                } else {
                    prop_assert_eq!(conditions.unprotect(area), inside);
                }
                for position in Size::new(10, 10).unwrap().positions() {
                    prop_assert_eq!(conditions.is_protected(position), expected.contains(&position));
                }
            }
        }
    }
}
