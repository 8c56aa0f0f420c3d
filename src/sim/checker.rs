//! What must hold, worked out naively and apart from the code under test.

use std::collections::{BTreeMap, BTreeSet};
use std::time::Duration;

use super::pixel_model::PixelModel;
use crate::client::Session;
use crate::model::{
    AdminResult, Board, Canvas, ColorIndex, Conditions, Moment, Name, Now, Pace, Pixel, PlayerId,
    Position, Request, Size, WallTime,
};
use crate::rules::{AdminPlan, Change, Event};
use crate::store::{Entry, Store, StoredState};

/// How often a request was stored, was confirmed to its player, and was given up unanswered.
#[derive(Debug, Default)]
struct Tally {
    stored: usize,
    confirmed: usize,
    unknown: usize,
}

pub struct Checker {
    pace: Pace,
    blank: ColorIndex,
    names: BTreeMap<PlayerId, String>,
    pixel_model: PixelModel,
    banned: BTreeSet<PlayerId>,
    conditions: Conditions,
    /// The picture after each row on disk, starting with the blank one, and those rows. They are as
    /// large as the canvas can grow.
    pictures: Vec<Canvas>,
    size: Size,
    rows: Vec<Pixel>,
    /// The true time of each of a player's placements.
    turns_ms: BTreeMap<PlayerId, Vec<u64>>,
    calendar_leapt_at_ms: u64,
    tallies: BTreeMap<String, Tally>,
}

impl Checker {
    pub fn new(board: &Board, largest: Size, pace: Pace) -> Self {
        let (names, pixel_model, banned, conditions, rows, turns_ms, tallies) = Default::default();
        let (blank, size) = (board.palette.blank(), board.size);
        let pictures = vec![Canvas::filled(largest, blank)];
        Self {
            pace,
            blank,
            names,
            pixel_model,
            banned,
            conditions,
            pictures,
            size,
            rows,
            turns_ms,
            calendar_leapt_at_ms: 0,
            tallies,
        }
    }

    pub fn position(&self) -> u64 {
        self.rows.len() as u64
    }

    /// Whether a session has all that is on disk.
    pub fn is_shown_by(&self, session: &Session) -> bool {
        let board = session.board().map(|board| (board.size, &board.conditions));
        session.is_current()
            && session.position() == self.position()
            && board == Some((self.size, &self.conditions))
    }

    pub fn committed(&mut self, events: &[Event], booted_at_ms: u64) {
        let true_ms = |at: &Now| booted_at_ms + at.moment.since(Moment::START).as_millis() as u64;
        for event in events {
            match event {
                Event::Registered { id, player, .. } => {
                    _ = self.names.insert(*id, player.name.to_string())
                }
                Event::Placed { by, pixel, at, .. } => {
                    self.placed(*by, *pixel, at.wall, true_ms(at))
                }
                Event::Undone { by, pixel, at, .. } => {
                    self.undone(*by, pixel.position, at.wall, true_ms(at))
                }
                Event::Left { .. } | Event::Rewarded { .. } => {}
            }
        }
    }

    /// `added` is what the store appended, in an order of its own choosing.
    pub fn executed(&mut self, plan: &AdminPlan, result: &AdminResult, added: &[Entry]) {
        match &plan.change {
            Change::Ban(id, Some(_)) => _ = self.banned.insert(*id),
            Change::Ban(id, None) => _ = self.banned.remove(id),
            Change::Conditions(conditions) => self.conditions = conditions.clone(),
            Change::Grow(size) => self.size = *size,
            _ => {}
        }
        let changed = self.pixel_model.repaint(plan.repaint, result.at, self.blank);
        let mut painted = Vec::from_iter(added.iter().map(|entry| entry.pixel.position));
        painted.iter().for_each(|&position| self.add_row(position));
        painted.sort();
        assert_eq!((&painted, result.pixels), (&changed, changed.len() as u64), "{plan:?}");
    }

    fn placed(&mut self, by: PlayerId, pixel: Pixel, at: WallTime, true_ms: u64) {
        self.check_allowed(by, pixel.position);
        self.pixel_model.paint(pixel.position, Some(by), pixel.color, at, true_ms);
        self.add_row(pixel.position);
        self.spend_turn(by, true_ms);
        self.tally(&self.names[&by].clone(), Request::Place(pixel)).stored += 1;
    }

    fn undone(&mut self, by: PlayerId, position: Position, at: WallTime, true_ms: u64) {
        self.check_allowed(by, position);
        let layer = self.pixel_model.peel(position, at);
        assert!(layer.by == Some(by) && true_ms - layer.true_ms <= 5000, "{by:?} undid {layer:?}");
        self.add_row(position);
        self.turns_ms.entry(by).or_default().pop_if(|&mut at_ms| at_ms == layer.true_ms);
        self.tally(&self.names[&by].clone(), Request::Undo).stored += 1;
    }

    fn check_allowed(&self, by: PlayerId, position: Position) {
        let is_barred = self.banned.contains(&by)
            || self.conditions.paused
            || self.conditions.is_protected(position);
        assert!(!is_barred, "{by:?} got through at {position}");
    }

    fn add_row(&mut self, position: Position) {
        let pixel = Pixel {
            position,
            color: self.pixel_model.top(position).map_or(self.blank, |layer| layer.color),
        };
        let mut picture = self.pictures[self.rows.len()].clone();
        picture.set(pixel);
        self.pictures.push(picture);
        self.rows.push(pixel);
    }

    fn picture(&self, position: u64, size: Size) -> Option<Canvas> {
        self.pictures.get(position as usize).map(|picture| picture.resized(size, self.blank))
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

    pub fn restarted(&mut self, saved: &StoredState) {
        assert_eq!(
            (saved.position, Some(saved.canvas.clone())),
            (self.position(), self.picture(self.position(), self.size))
        );
        let banned = (1..).map(PlayerId).zip(&saved.players).filter(|(_, it)| it.ban.is_some());
        assert_eq!(
            (&saved.board.conditions, &banned.map(|(id, _)| id).collect()),
            (&self.conditions, &self.banned)
        );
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
        if let Some(canvas) = session.canvas().filter(|_| session.is_current()) {
            let on_disk = self.picture(session.position(), canvas.size());
            assert_eq!(
                Some(canvas),
                on_disk.as_ref(),
                "a replica differs at {}",
                session.position()
            );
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
        for position in self.pixel_model.positions() {
            let name =
                |by: Option<PlayerId>| by.map_or(Name::HOST, |by| &self.names[&by]).to_owned();
            let expected = self.pixel_model.top(position).map(|layer| name(layer.by));
            let (_, author) = store.reader().inspect(position, WallTime::default()).unwrap();
            assert_eq!(author.map(|author| author.name), expected, "at {position}");
            expected
                .into_iter()
                .filter(|name| name != Name::HOST)
                .for_each(|name| *standing.entry(name).or_insert(0) += 1);
        }
        let leaders = store.reader().activity(WallTime::default()).unwrap().leaders;
        assert_eq!(
            BTreeMap::from_iter(leaders.iter().map(|it| (it.name.to_string(), it.standing))),
            standing
        );
    }
}
