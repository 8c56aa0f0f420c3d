//! Follows all that reaches the disk and the clients, and compares it with the naive models.

use std::collections::BTreeMap;

use super::admin_model::{AdminModel, SentCommand};
use super::machine::whole_ms;
use super::people_model::handle;
use super::pixel_model::PixelModel;
use super::quiz_model::QuizModel;
use super::standings_model::StandingsModel;
use super::turn_model::TurnModel;
use crate::client::Session;
use crate::error::Result;
use crate::model::{
    AdminResult, Board, Canvas, ColorIndex, Ending, Moment, Name, Now, Pace, Pixel, PlayerId,
    Position, Request, Size, WallTime,
};
use crate::quiz::QuizEvent;
use crate::rules::{AdminPlan, Change, CleanFilter, Event, PixelHistory, Repaint};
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
    standings: StandingsModel,
    /// The position at which each round has begun.
    round_starts: Vec<u64>,
    blank: ColorIndex,
    /// The picture after each row on disk, starting with the blank one, and those rows. They are as
    /// large as the canvas can grow.
    pictures: Vec<Canvas>,
    rows: Vec<Pixel>,
    /// The verdicts since the server started whose points are not stored yet, with their players.
    unstored_points: Vec<(String, i32)>,
    /// By player and request.
    tallies: BTreeMap<(String, String), Tally>,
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
            standings: StandingsModel::default(),
            round_starts: vec![0],
            blank,
            pictures: vec![Canvas::filled(largest, blank)],
            rows: Vec::new(),
            unstored_points: Vec::new(),
            tallies: BTreeMap::new(),
        }
    }

    pub fn position(&self) -> u64 {
        self.rows.len() as u64
    }

    pub fn are_points_owed(&self) -> bool {
        !self.unstored_points.is_empty()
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
                Event::Scored { id, points, turns, .. } => self.scored(*id, *points, turns.bonus),
                Event::PickedTeam { id, membership } => {
                    let player = self.admin.state.name(*id).to_owned();
                    self.admin.state.people.picked(&player, &membership.team);
                    self.count("team picked");
                }
                Event::Left { .. } => {}
            }
        }
    }

    /// A plan is on disk. `added` is what the store appended, in an order of its own choosing.
    pub fn executed(&mut self, plan: &AdminPlan, result: &AdminResult, added: &[Entry]) {
        let was_counting = matches!(self.admin.state.conditions.ending, Ending::At(_));
        self.update_players(plan);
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
        match plan.change {
            Change::NewRound(_) => self.round_starts.push(self.position()),
            Change::ResumeRound => _ = self.round_starts.pop(),
            _ => {}
        }
    }

    /// The server hears that a plan is on disk, and so does the part of it that is not stored.
    pub fn applied(&mut self, plan: &AdminPlan, now_ms: u64) {
        match &plan.change {
            Change::Kick(id) => self.kicked.push(self.admin.state.name(*id).to_owned()),
            Change::Quiz(Some(config)) => self.quiz.start(config.questions.len() as u16, now_ms),
            Change::Quiz(None) => self.quiz.stop(),
            Change::Accept(id, _) => self.quiz.accepted(self.admin.state.name(*id)),
            _ => {}
        }
    }

    /// `moderator` is the sender's player, unless the sender is the host.
    pub fn answered(
        &mut self,
        sent: &SentCommand,
        answer: &Result<AdminResult>,
        moderator: Option<&str>,
    ) {
        match answer {
            Ok(result) => {
                self.admin.check_done(sent, result, moderator);
                let debug = format!("{:?}", sent.command);
                self.count(debug.split([' ', '(']).next().unwrap_or_default());
            }
            Err(_) if moderator.is_some() => {}
            Err(error) => self.admin.check_refused(sent, error),
        }
    }

    pub fn quiz_event(&mut self, event: &QuizEvent, now_ms: u64) {
        self.quiz.handle_event(event, now_ms);
        match event {
            QuizEvent::Judged { attempt, .. } => {
                self.unstored_points
                    .push((handle(&attempt.name), if attempt.correct { 5 } else { -1 }));
                self.count(if attempt.correct { "bonus earned" } else { "wrong answer" });
            }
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
        for (name, player) in self.admin.state.players.iter().zip(&saved.players) {
            let bonus = player.merged_into.map_or(player.account.turns.bonus, |_| 0);
            assert_eq!(bonus, self.turns.bonus(name));
        }
        self.turns.restarted();
        self.quiz.stop();
        // A crash loses the points that were not stored yet.
        self.unstored_points.clear();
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
            assert!((confirmed..=confirmed + unknown).contains(&stored), "{request:?}: {tally:?}");
        }
    }

    /// Each pixel, and so the leaderboard and the standings, is credited to whoever's layer is on top.
    pub fn check_authors(&self, store: &Store) {
        let (state, mut standing) = (&self.admin.state, self.standing());
        let name = |by: Option<PlayerId>| {
            by.map_or(Name::lossy(Name::HOST), |by| state.people.name(state.name(by)))
        };
        for position in self.pixels.positions() {
            let expected = self.pixels.top(position).map(|layer| name(layer.by).to_string());
            let (_, author) = store.reader().inspect(position, WallTime::default()).unwrap();
            assert_eq!(author.map(|author| author.name), expected, "at {position}");
        }
        self.standings.check(store, state, &standing);
        standing.retain(|player, _| !state.banned.contains(player));
        let leaders = store.reader().activity(WallTime::default()).unwrap().0.leaders;
        assert_eq!(
            BTreeMap::from_iter(leaders.iter().map(|it| (handle(&it.name), it.standing))),
            standing
        );
    }

    /// The present round's clean history has the layers that still count, and no others.
    pub fn check_clean_history(&self, store: &Store) {
        let (history, start) = (store.reader(), *self.round_starts.last().unwrap());
        let mut filter = CleanFilter::new(start, self.position(), &history).unwrap();
        let mut kept: BTreeMap<Position, Vec<ColorIndex>> = BTreeMap::new();
        for row in history.rows(1..self.position() + 1).unwrap().iter().rev() {
            let position = self.rows[row.id as usize - 1].position;
            if filter.needs(row.id) && filter.keeps(position, row) {
                kept.entry(position).or_default().insert(0, row.color);
            }
        }
        for position in self.pixels.positions() {
            assert_eq!(
                kept.remove(&position).unwrap_or_default(),
                self.pixels.clean_layers(position),
                "at {position}"
            );
        }
    }

    /// A server that has no deadline left has no work left.
    pub fn check_nothing_is_left(&self) {
        assert!(!self.are_points_owed(), "points are owed: {:?}", self.unstored_points);
        assert!(!self.quiz.is_running(), "the quiz has not ended");
        let ending = self.admin.state.conditions.ending;
        assert!(!matches!(ending, Ending::At(_)), "the countdown has not ended");
    }

    /// How many pixels are on top for each player who has any.
    fn standing(&self) -> BTreeMap<String, u32> {
        let mut standing = BTreeMap::new();
        for by in self.pixels.positions().filter_map(|position| self.pixels.top(position)?.by) {
            *standing.entry(self.admin.state.name(by).to_owned()).or_insert(0) += 1;
        }
        standing
    }

    /// What a plan does to players' counts. The pixels and the state are still as before it.
    fn update_players(&mut self, plan: &AdminPlan) {
        let name = |id| self.admin.state.name(id).to_owned();
        match &plan.change {
            Change::Merge(merger) => {
                let (from, into) = (name(merger.from), name(merger.into));
                self.pixels.merge(merger.from, merger.into);
                self.merge(&from, &into);
            }
            Change::NewRound(_) => self.standings.end_round(&self.admin.state, &self.standing()),
            Change::ResumeRound => {
                self.standings.resume_round();
                self.count("undo of a new round");
            }
            Change::Accept(id, turns) => {
                self.turns.rewarded(&name(*id), turns.bonus);
                self.standings.score(&name(*id)).quiz += 6;
            }
            _ if plan.moderator.is_some() => self.count("moderator's command"),
            _ if plan.is_undo && plan.repaint.is_none() => {
                self.count("undo of a moderator's command")
            }
            _ => {}
        }
    }

    fn merge(&mut self, from: &str, into: &str) {
        self.turns.merged(from, into);
        self.standings.merge(from, into);
        let owed = self.unstored_points.iter_mut().map(|(player, _)| player);
        for player in owed.chain(&mut self.kicked).filter(|player| *player == from) {
            into.clone_into(player);
        }
        for ((_, request), theirs) in
            Vec::from_iter(self.tallies.extract_if(.., |key, _| key.0 == from))
        {
            let ours = self.tallies.entry((into.to_owned(), request)).or_default();
            ours.stored += theirs.stored;
            ours.confirmed += theirs.confirmed;
            ours.unknown += theirs.unknown;
        }
    }

    fn scored(&mut self, id: PlayerId, points: i32, bonus: u16) {
        let owed = (self.admin.state.name(id).to_owned(), points);
        let index = self.unstored_points.iter().position(|it| *it == owed);
        self.unstored_points.remove(index.expect("points were stored twice, or for no verdict"));
        self.standings.score(&owed.0).quiz += points;
        if points > 0 {
            self.turns.rewarded(&owed.0, bonus);
        }
    }

    fn placed(&mut self, by: PlayerId, pixel: Pixel, bonus: u16, at: Now, true_ms: u64) {
        let name = self.check_allowed(by, pixel.position, at.moment);
        self.pixels.paint(pixel.position, Some(by), pixel.color, at.wall, true_ms);
        self.add_row(pixel.position);
        if self.turns.placed(&name, true_ms, bonus) {
            self.count("bonus spent");
        }
        self.tally(&name, Request::Place(pixel)).stored += 1;
        self.standings.score(&name).placed += 1;
    }

    fn undone(&mut self, by: PlayerId, position: Position, bonus: u16, at: Now, true_ms: u64) {
        let name = self.check_allowed(by, position, at.moment);
        let layer = self.pixels.undo(position, at.wall);
        assert!(layer.by == Some(by) && true_ms - layer.true_ms <= 5000, "{by:?} undid {layer:?}");
        self.add_row(position);
        self.turns.undone(&name, layer.true_ms, bonus);
        self.tally(&name, Request::Undo).stored += 1;
        self.standings.score(&name).placed -= 1;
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
        self.tallies
            .entry((self.admin.state.people.resolve(player), format!("{request:?}")))
            .or_default()
    }
}
