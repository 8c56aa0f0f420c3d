//! What must hold, worked out naively and apart from the code under test.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::client::Session;
use crate::model::{Canvas, Moment, Pace, Pixel, PlayerId};
use crate::rules::Event;
use crate::store::{Entry, Saved};

/// How often a player was told that a pixel was placed, and how often they never learnt.
#[derive(Default)]
struct Told {
    confirmed: usize,
    unknown: usize,
}

pub struct Checker {
    pace: Pace,
    /// The picture after each placement on disk, starting with the blank one.
    pictures: Vec<Canvas>,
    /// The true time of each of a player's placements.
    turns_ms: BTreeMap<PlayerId, Vec<u64>>,
    calendar_leapt_at_ms: u64,
    told: BTreeMap<String, Told>,
}

fn key(player: &str, pixel: Pixel) -> String {
    format!("{player} {} {}", pixel.position, pixel.color.0)
}

impl Checker {
    pub fn new(blank: Canvas, pace: Pace) -> Self {
        let (turns_ms, told) = Default::default();
        Self { pace, pictures: vec![blank], turns_ms, calendar_leapt_at_ms: 0, told }
    }

    pub fn position(&self) -> u64 {
        self.pictures.len() as u64 - 1
    }

    pub fn committed(&mut self, events: &[Event], booted_at_ms: u64) {
        for event in events {
            if let Event::Placed { by, pixel, at, .. } = event {
                self.paint(*pixel);
                self.spend_turn(
                    *by,
                    booted_at_ms + at.moment.since(Moment::START).as_millis() as u64,
                );
            }
        }
    }

    fn paint(&mut self, pixel: Pixel) {
        let mut picture = self.pictures[self.pictures.len() - 1].clone();
        picture.set(pixel);
        self.pictures.push(picture);
    }

    /// In no stretch of time are more pixels placed than a full bank and the turns earned in it.
    fn spend_turn(&mut self, player: PlayerId, at_ms: u64) {
        let times = self.turns_ms.entry(player).or_default();
        times.push(at_ms);
        for (placed, earlier_ms) in (1..).zip(times.iter().rev()) {
            let earned = (at_ms - earlier_ms).checked_div(self.pace.cooldown.as_millis() as u64);
            let allowed = earned.map_or(u64::MAX, |earned| earned + u64::from(self.pace.bank));
            assert!(placed <= allowed, "{player:?} beat the cooldown: {times:?}");
        }
    }

    pub fn calendar_leapt(&mut self, at_ms: u64) {
        self.calendar_leapt_at_ms = at_ms;
    }

    pub fn restarted(&mut self, saved: &Saved) {
        assert_eq!((saved.position, Some(&saved.canvas)), (self.position(), self.pictures.last()));
        // Across a restart only the calendar tells the time, so a leap forward may end a lock.
        for times in self.turns_ms.values_mut() {
            times.retain(|&at_ms| at_ms > self.calendar_leapt_at_ms);
        }
    }

    pub fn confirmed(&mut self, player: &str, pixel: Pixel) {
        self.told.entry(key(player, pixel)).or_default().confirmed += 1;
    }

    pub fn abandoned(&mut self, player: &str, pixel: Pixel) {
        self.told.entry(key(player, pixel)).or_default().unknown += 1;
    }

    /// A replica is always a picture that the disk has held, at the position that it claims.
    pub fn check_session(&self, session: &Session, now: Moment) {
        if session.is_current() {
            let on_disk = self.pictures.get(session.position() as usize);
            assert_eq!(session.canvas(), on_disk, "a replica differs at {}", session.position());
        }
        let lock = session.lock(now).unwrap_or_default();
        assert!(lock <= self.pace.cooldown + Duration::from_millis(1), "locked for {lock:?}");
    }

    /// Each confirmed pixel is in the history once, and no refused one is.
    pub fn check_history(&self, history: &[Entry]) {
        let mut stored: BTreeMap<String, usize> =
            self.told.keys().map(|key| (key.clone(), 0)).collect();
        for entry in history {
            *stored.entry(key(&entry.author, entry.pixel)).or_default() += 1;
        }
        for (key, count) in stored {
            let &Told { confirmed, unknown } = self.told.get(&key).unwrap_or(&Told::default());
            assert!(count >= confirmed, "{key}: confirmed {confirmed} times, stored {count}");
            assert!(
                count <= confirmed + unknown,
                "{key}: stored {count} times, confirmed {confirmed}"
            );
        }
        assert!(history.is_sorted_by_key(|entry| entry.at));
    }
}
