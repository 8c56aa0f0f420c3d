//! Follows all that reaches the disk and the clients, and compares it with the naive models.

use std::collections::BTreeMap;

use super::admin_model::{AdminModel, SentCommand};
use super::machine::whole_ms;
use super::pixel_model::PixelModel;
use super::quiz_model::QuizModel;
use super::turn_model::TurnModel;
use crate::client::Session;
use crate::error::Result;
use crate::model::{
    AdminResult, Board, Canvas, ColorIndex, Ending, Moment, Name, Now, Pace, Pixel, PlayerId,
    Position, Request, Size, WallTime,
};
use crate::quiz::QuizEvent;
use crate::rules::{AdminPlan, Change, Event, Repaint};
use crate::store::{Entry, Store, StoredState};

/// How often a request was stored, was confirmed to its player, and was given up unanswered.
#[derive(Debug, Default)]
struct Tally {
    stored: usize,
    confirmed: usize,
    unknown: usize,
}

pub struct Checker {
    pub admin: AdminModel,
    pub turns: TurnModel,
    pub quiz: QuizModel,
    /// The players whom the server has kicked, in order.
    pub kicked: Vec<String>,
    /// How often the run has come across each case that the checks depend on.
    pub cases: BTreeMap<String, u64>,
    pixels: PixelModel,
    blank: ColorIndex,
    /// The picture after each row on disk, starting with the blank one, and those rows. They are as
    /// large as the canvas can grow.
    pictures: Vec<Canvas>,
    rows: Vec<Pixel>,
    /// Each player's right answers since the server started, less the bonuses stored for them.
    bonuses_owed: BTreeMap<String, i32>,
    tallies: BTreeMap<String, Tally>,
}

impl Checker {
    pub fn new(board: &Board, largest: Size, pace: Pace) -> Self {
        let blank = board.palette.blank();
        Self {
            admin: AdminModel::new(board.size, pace.cooldown),
            turns: TurnModel::new(pace),
            quiz: QuizModel::default(),
            kicked: Vec::new(),
            cases: BTreeMap::new(),
            pixels: PixelModel::default(),
            blank,
            pictures: vec![Canvas::filled(largest, blank)],
            rows: Vec::new(),
            bonuses_owed: BTreeMap::new(),
            tallies: BTreeMap::new(),
        }
    }

    pub fn position(&self) -> u64 {
        self.rows.len() as u64
    }

    /// Whether any player's stored bonuses are more or fewer than their right answers.
    pub fn is_bonus_owed(&self) -> bool {
        self.bonuses_owed.values().any(|&owed| owed != 0)
    }

    pub fn count(&mut self, case: &str) {
        *self.cases.entry(case.to_owned()).or_default() += 1;
    }

    pub fn committed(&mut self, events: &[Event], booted_at_ms: u64) {
        let true_ms = |at: &Now| booted_at_ms + whole_ms(at.moment);
        for event in events {
            match event {
                Event::Registered { player, .. } => {
                    let state = &mut self.admin.state;
                    assert!(!state.conditions.doors_closed, "{} passed closed doors", player.name);
                    state.players.push(player.name.to_string());
                }
                Event::Placed { by, pixel, account, at } => {
                    self.placed(*by, *pixel, account.turns.bonus, *at, true_ms(at));
                }
                Event::Undone { by, pixel, account, at } => {
                    self.undone(*by, pixel.position, account.turns.bonus, *at, true_ms(at));
                }
                Event::Rewarded { id, turns, .. } => {
                    let name = self.admin.state.name(*id);
                    self.turns.rewarded(name, turns.bonus);
                    *self.bonuses_owed.entry(name.to_owned()).or_default() -= 1;
                    self.count("bonus earned");
                }
                Event::Left { .. } => {}
            }
        }
    }

    /// A plan is on disk. `added` is what the store appended, in an order of its own choosing.
    pub fn executed(&mut self, plan: &AdminPlan, result: &AdminResult, added: &[Entry]) {
        let was_counting = matches!(self.admin.state.conditions.ending, Ending::At(_));
        self.admin.executed(plan, result);
        self.turns.set_cooldown(self.admin.state.cooldown);
        if was_counting && self.admin.state.conditions.ending == Ending::Over {
            self.count("countdown ended");
        }
        let changed = self.pixels.repaint(plan.repaint, result.at, self.blank);
        if matches!(plan.repaint, Some(Repaint::Undo { .. })) && !changed.is_empty() {
            self.count("undo that painted");
        }
        let mut painted = Vec::from_iter(added.iter().map(|entry| entry.pixel.position));
        for &position in &painted {
            self.add_row(position);
        }
        painted.sort();
        assert_eq!((&painted, result.pixels), (&changed, changed.len() as u64), "{plan:?}");
    }

    /// The server hears that a plan is on disk, and so does the part of it that is not stored.
    pub fn applied(&mut self, plan: &AdminPlan, now_ms: u64) {
        match &plan.change {
            Change::Kick(id) => self.kicked.push(self.admin.state.name(*id).to_owned()),
            Change::Quiz(Some(config)) => self.quiz.start(config.questions.len() as u16, now_ms),
            Change::Quiz(None) => self.quiz.stop(),
            _ => {}
        }
    }

    pub fn answered(&mut self, sent: &SentCommand, answer: &Result<AdminResult>) {
        match answer {
            Ok(result) => {
                self.admin.check_done(sent, result);
                let debug = format!("{:?}", sent.command);
                self.count(debug.split([' ', '(']).next().unwrap_or_default());
            }
            Err(error) => self.admin.check_refused(sent, error),
        }
    }

    pub fn quiz_event(&mut self, event: &QuizEvent, now_ms: u64) {
        self.quiz.handle_event(event, now_ms);
        match event {
            QuizEvent::Judged { attempt, .. } if attempt.correct => {
                *self.bonuses_owed.entry(attempt.name.to_string()).or_default() += 1;
            }
            QuizEvent::Judged { .. } => self.count("wrong answer"),
            QuizEvent::Ended(_) => self.count("quiz ended"),
            _ => {}
        }
    }

    pub fn restarted(&mut self, saved: &StoredState, now: Now) {
        assert_eq!(
            (saved.position, Some(saved.canvas.clone())),
            (self.position(), self.picture(self.position(), self.admin.state.size))
        );
        self.admin.restarted(saved, now);
        for player in &saved.players {
            assert_eq!(player.account.turns.bonus, self.turns.bonus(player.name.as_str()));
        }
        self.turns.restarted();
        self.quiz.stop();
        // A crash loses a bonus that was not stored yet, of which its player has not been told.
        for (player, owed) in std::mem::take(&mut self.bonuses_owed) {
            assert!(owed >= 0, "{player} got a bonus twice");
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
        self.turns.check_lock(session.lock(now).unwrap_or_default());
    }

    /// Each confirmed request is in the history once, and no refused one is.
    pub fn check_history(&self, history: &[Entry]) {
        assert_eq!(Vec::from_iter(history.iter().map(|entry| entry.pixel)), self.rows);
        assert!(history.is_sorted_by_key(|entry| entry.at));
        for (request, tally @ &Tally { stored, confirmed, unknown }) in &self.tallies {
            assert!((confirmed..=confirmed + unknown).contains(&stored), "{request}: {tally:?}");
        }
    }

    /// Each pixel, and so the leaderboard, is credited to whoever's layer is on top.
    pub fn check_authors(&self, store: &Store) {
        let mut standing = BTreeMap::new();
        for position in self.pixels.positions() {
            let name = |by: Option<PlayerId>| {
                by.map_or(Name::HOST, |by| self.admin.state.name(by)).to_owned()
            };
            let expected = self.pixels.top(position).map(|layer| name(layer.by));
            let (_, author) = store.reader().inspect(position, WallTime::default()).unwrap();
            assert_eq!(author.map(|author| author.name), expected, "at {position}");
            if let Some(name) = expected.filter(|name| name != Name::HOST) {
                *standing.entry(name).or_insert(0) += 1;
            }
        }
        let leaders = store.reader().activity(WallTime::default()).unwrap().leaders;
        assert_eq!(
            BTreeMap::from_iter(leaders.iter().map(|it| (it.name.to_string(), it.standing))),
            standing
        );
    }

    /// A server that has no deadline left has no work left.
    pub fn check_nothing_is_left(&self) {
        assert!(!self.is_bonus_owed(), "bonuses are owed: {:?}", self.bonuses_owed);
        assert!(!self.quiz.is_running(), "the quiz has not ended");
        let ending = self.admin.state.conditions.ending;
        assert!(!matches!(ending, Ending::At(_)), "the countdown has not ended");
    }

    fn placed(&mut self, by: PlayerId, pixel: Pixel, bonus: u16, at: Now, true_ms: u64) {
        let name = self.check_allowed(by, pixel.position, at.moment);
        self.pixels.paint(pixel.position, Some(by), pixel.color, at.wall, true_ms);
        self.add_row(pixel.position);
        if self.turns.placed(&name, true_ms, bonus) {
            self.count("bonus spent");
        }
        self.tally(&name, Request::Place(pixel)).stored += 1;
    }

    fn undone(&mut self, by: PlayerId, position: Position, bonus: u16, at: Now, true_ms: u64) {
        let name = self.check_allowed(by, position, at.moment);
        let layer = self.pixels.undo(position, at.wall);
        assert!(layer.by == Some(by) && true_ms - layer.true_ms <= 5000, "{by:?} undid {layer:?}");
        self.add_row(position);
        self.turns.undone(&name, layer.true_ms, bonus);
        self.tally(&name, Request::Undo).stored += 1;
        self.count("undo");
    }

    /// Returns the player's name.
    fn check_allowed(&self, by: PlayerId, position: Position, at: Moment) -> String {
        let (state, name) = (&self.admin.state, self.admin.state.name(by));
        let is_barred = state.banned.contains(name)
            || state.conditions.paused
            || state.conditions.is_over(at)
            || state.conditions.is_protected(position);
        assert!(!is_barred, "{name} got through at {position}");
        name.to_owned()
    }

    fn add_row(&mut self, position: Position) {
        let color = self.pixels.top(position).map_or(self.blank, |layer| layer.color);
        let (pixel, mut picture) =
            (Pixel { position, color }, self.pictures[self.rows.len()].clone());
        picture.set(pixel);
        self.pictures.push(picture);
        self.rows.push(pixel);
    }

    fn picture(&self, position: u64, size: Size) -> Option<Canvas> {
        self.pictures.get(position as usize).map(|picture| picture.resized(size, self.blank))
    }

    fn tally(&mut self, player: &str, request: Request) -> &mut Tally {
        self.tallies.entry(format!("{player} {request:?}")).or_default()
    }
}
