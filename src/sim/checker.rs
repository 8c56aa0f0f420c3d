//! What must hold, worked out naively and apart from the code under test.

use std::collections::BTreeMap;
use std::time::Duration;

use crate::client::{Request, Session};
use crate::model::{Canvas, ColorIndex, Moment, Now, Pace, Pixel, PlayerId, Position, WallTime};
use crate::rules::Event;
use crate::store::{Entry, Saved, Store};

/// How often a request was stored, was confirmed to its player, and was given up unanswered.
#[derive(Debug, Default)]
struct Tally {
    stored: usize,
    confirmed: usize,
    unknown: usize,
}

/// One coat of paint on a pixel.
#[derive(Clone, Copy, Debug)]
struct Coat {
    by: PlayerId,
    color: ColorIndex,
    true_ms: u64,
}

pub struct Checker {
    pace: Pace,
    names: BTreeMap<PlayerId, String>,
    /// Each pixel's coats, bottom first. An undo peels one off.
    coats: BTreeMap<Position, Vec<Coat>>,
    /// The picture after each row on disk, starting with the blank one, and those rows.
    pictures: Vec<Canvas>,
    rows: Vec<Pixel>,
    /// The true time of each of a player's placements.
    turns_ms: BTreeMap<PlayerId, Vec<u64>>,
    calendar_leapt_at_ms: u64,
    tallies: BTreeMap<String, Tally>,
}

impl Checker {
    pub fn new(blank: Canvas, pace: Pace) -> Self {
        let (names, coats, rows, turns_ms, tallies) = Default::default();
        Self {
            pace,
            names,
            coats,
            pictures: vec![blank],
            rows,
            turns_ms,
            calendar_leapt_at_ms: 0,
            tallies,
        }
    }

    pub fn position(&self) -> u64 {
        self.rows.len() as u64
    }

    pub fn committed(&mut self, events: &[Event], booted_at_ms: u64) {
        let true_ms = |at: &Now| booted_at_ms + at.moment.since(Moment::START).as_millis() as u64;
        for event in events {
            match event {
                Event::Registered { id, player, .. } => {
                    _ = self.names.insert(*id, player.name.to_string())
                }
                Event::Placed { by, pixel, at, .. } => self.placed(*by, *pixel, true_ms(at)),
                Event::Undone { by, pixel, at, .. } => {
                    self.undone(*by, pixel.position, true_ms(at))
                }
            }
        }
    }

    fn placed(&mut self, by: PlayerId, pixel: Pixel, true_ms: u64) {
        self.coats.entry(pixel.position).or_default().push(Coat {
            by,
            color: pixel.color,
            true_ms,
        });
        self.add_row(pixel.position);
        self.spend_turn(by, true_ms);
        self.tally(&self.names[&by].clone(), Request::Place(pixel)).stored += 1;
    }

    fn undone(&mut self, by: PlayerId, position: Position, true_ms: u64) {
        let coat = self.coats.get_mut(&position).and_then(Vec::pop).unwrap();
        assert!(coat.by == by && true_ms - coat.true_ms <= 5000, "{by:?} undid {coat:?}");
        self.add_row(position);
        self.turns_ms.entry(by).or_default().pop_if(|&mut at_ms| at_ms == coat.true_ms);
        self.tally(&self.names[&by].clone(), Request::Undo).stored += 1;
    }

    fn add_row(&mut self, position: Position) {
        let top = self.coats[&position].last().map(|coat| coat.color);
        let pixel = Pixel { position, color: top.or(self.pictures[0].get(position)).unwrap() };
        let mut picture = self.pictures[self.rows.len()].clone();
        picture.set(pixel);
        self.pictures.push(picture);
        self.rows.push(pixel);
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

    fn tally(&mut self, player: &str, request: Request) -> &mut Tally {
        self.tallies.entry(format!("{player} {request:?}")).or_default()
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

    pub fn confirmed(&mut self, player: &str, request: Request) {
        self.tally(player, request).confirmed += 1;
    }

    pub fn abandoned(&mut self, player: &str, request: Request) {
        self.tally(player, request).unknown += 1;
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

    /// Each confirmed request is in the history once, and no refused one is.
    pub fn check_history(&self, history: &[Entry]) {
        assert_eq!(Vec::from_iter(history.iter().map(|entry| entry.pixel)), self.rows);
        assert!(history.is_sorted_by_key(|entry| entry.at));
        for (request, tally @ &Tally { stored, confirmed, unknown }) in &self.tallies {
            assert!((confirmed..=confirmed + unknown).contains(&stored), "{request}: {tally:?}");
        }
    }

    /// Each pixel, and so the leaderboard, is credited to whoever's coat is on top.
    pub fn check_authors(&self, store: &Store) {
        let mut standing = BTreeMap::new();
        for (&position, coats) in &self.coats {
            let expected = coats.last().map(|coat| self.names[&coat.by].clone());
            let (_, author) = store.inspect(position, WallTime::default()).unwrap();
            assert_eq!(author.map(|author| author.name), expected, "at {position}");
            expected.into_iter().for_each(|name| *standing.entry(name).or_insert(0) += 1);
        }
        let leaders = store.activity(WallTime::default()).unwrap().leaders;
        assert_eq!(
            BTreeMap::from_iter(leaders.iter().map(|it| (it.name.to_string(), it.standing))),
            standing
        );
    }
}
