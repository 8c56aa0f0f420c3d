//! Follows all that reaches the disk and the clients, and compares it with the naive models.

use std::collections::BTreeMap;

use super::admin_model::{AdminModel, SentCommand, State};
use super::people_model::handle;
use super::pixel_model::{self, PixelModel, Stacks};
use super::quiz_model::QuizModel;
use super::setting::whole_ms;
use super::standings_model::StandingsModel;
use super::turn_model::TurnModel;
use crate::client::Session;
use crate::error::Result;
use crate::model::{
    AdminResult, Area, Board, Canvas, ColorIndex, Ending, Moment, Name, Now, Pace, Pixel, PlayerId,
    Position, Query, Report, Request, Size, Standings, WallTime,
};
use crate::quiz::QuizEvent;
use crate::rules::{
    AdminPlan, Change, CleanFilter, Effect, Event, Finish, PixelHistory, Repaint, Revisions,
    StoredState,
};
use crate::store::{Entry, Store};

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
    /// How many events and commands have been stored, without players leaving.
    pub happenings: usize,
    /// The latest answer that the host has had.
    pub answer: Option<Result<AdminResult>>,
    blank: ColorIndex,
    /// The picture after each row on disk, starting with the blank one, and those rows. They are as
    /// large as the canvas can grow.
    pictures: Vec<Canvas>,
    rows: Vec<Pixel>,
    /// The verdicts since the server started whose points are not stored yet, with their players.
    unstored_points: Vec<(String, i32)>,
    /// Players who have ever been one share their tallies, under the handle that this gives.
    kin: BTreeMap<String, String>,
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
            happenings: 0,
            answer: None,
            kin: BTreeMap::new(),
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

    /// Whether a replica has the latest picture in an area.
    pub fn is_shown_within(&self, area: Area, replica: &Canvas) -> bool {
        let latest = &self.pictures[self.pictures.len() - 1];
        area.positions().all(|at| replica.get(at).is_none_or(|it| latest.get(at) == Some(it)))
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
            self.happenings += usize::from(!matches!(
                event,
                Event::Left { .. } | Event::Used(_) | Event::Forgot(_)
            ));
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
                Event::PickedTeam { id, membership, .. } => {
                    let name = self.admin.state.name(*id).to_owned();
                    self.tally(&name, &Request::PickTeam(membership.team.clone())).stored += 1;
                    let player = self.admin.state.name(*id).to_owned();
                    self.admin.state.people.picked(&player, &membership.team);
                    self.count("team picked");
                }
                _ => {}
            }
        }
    }

    /// A plan is on disk. `added` is what the store appended, in an order of its own choosing.
    pub fn executed(&mut self, plan: &AdminPlan, result: &AdminResult, added: &[Entry]) {
        self.happenings += 1;
        self.pixels.clamp(result.at);
        plan.changes.iter().for_each(|change| self.update_players(change, plan));
        let command = plan.to_command(result.at, result.pixels);
        let changed = plan
            .repaint
            .map(|repaint| self.repaint(repaint, command.leader(), plan, result.at))
            .unwrap_or_default();
        self.admin.executed(plan, result);
        self.turns.set_cooldown(self.admin.state.cooldown);
        let mut painted = Vec::from_iter(added.iter().map(|entry| entry.pixel.position));
        for &position in &painted {
            self.add_row(position);
        }
        painted.sort();
        assert_eq!((&painted, result.pixels), (&changed, changed.len() as u64), "{plan:?}");
        let is_undo = matches!(command.effect, Effect::Undid(_));
        let cases = [
            ("countdown ended", command.effect == Effect::Automatic),
            ("moderator's command", plan.moderator.is_some()),
            ("moderator's undo", is_undo && plan.moderator.is_some()),
            ("undo that painted", is_undo && result.pixels > 0),
            ("undo in part", result.report.contains("has decided since")),
        ];
        cases.into_iter().filter(|case| case.1).for_each(|(case, _)| self.count(case));
        for change in plan.changes.iter().filter(|_| is_undo) {
            self.count(&format!("undo by {}", variant(change)));
        }
    }

    /// The server hears that a plan is on disk, and so does the part of it that is not stored.
    pub fn applied(&mut self, plan: &AdminPlan, now_ms: u64) {
        for change in &plan.changes {
            match *change {
                Change::Kick(id) => self.kicked.push(self.admin.state.name(id).to_owned()),
                Change::StartQuiz(ref config) => {
                    self.quiz.start(plan.number, config.questions.len() as u16, now_ms)
                }
                Change::StopQuiz => self.quiz.stop(),
                Change::Paused(is_paused) => self.quiz.set_paused(is_paused, now_ms),
                Change::Accept(ref answers, is_accepted) => {
                    let names = answers.gains.iter().map(|it| self.admin.state.name(it.0));
                    self.quiz.overruled(answers, &Vec::from_iter(names), is_accepted)
                }
                _ => {}
            }
        }
    }

    /// `moderator` is the sender's player, unless the sender is the host.
    pub fn answered(
        &mut self,
        sent: &SentCommand,
        answer: &Result<AdminResult>,
        moderator: Option<&str>,
    ) {
        if moderator.is_none() {
            self.answer = Some(answer.clone());
        }
        match answer {
            Ok(result) => {
                self.admin.check_done(sent, result, moderator);
                self.count(&variant(&sent.command));
            }
            Err(_) if moderator.is_some() => {}
            Err(error) => self.admin.check_refused(sent, error),
        }
    }

    pub fn quiz_event(&mut self, event: &QuizEvent, now_ms: u64) {
        self.quiz.handle_event(event, now_ms);
        match event {
            QuizEvent::Judged { judgement: it, .. } => {
                self.unstored_points
                    .push((handle(&it.name), if it.answer.is_right() { 5 } else { -1 }));
                self.count(if it.answer.is_right() { "bonus earned" } else { "wrong answer" });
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
        self.quiz.restarted(saved.quiz.as_ref(), |id| self.admin.state.name(id).to_owned());
        // A crash loses the points that were not stored yet.
        self.unstored_points.clear();
    }

    pub fn confirmed(&mut self, player: &str, request: &Request) {
        self.tally(player, request).confirmed += 1;
    }

    pub fn abandoned(&mut self, player: &str, request: &Request) {
        self.tally(player, request).unknown += 1;
    }

    /// A replica is always a picture that the disk has held, at the position that it claims.
    pub fn check_session(&self, session: &Session, now: Moment) {
        if let Some(canvas) = session.feed.canvas().filter(|_| session.is_current()) {
            let on_disk = self.picture(session.feed.position(), canvas.size());
            assert_eq!(
                Some(canvas),
                on_disk.as_ref(),
                "a replica differs at {}",
                session.feed.position()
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

    /// Each pixel is credited to whoever's layer is on top, and the leaders are those of the standings.
    pub fn check_authors(&self, store: &mut Store) {
        let state = &self.admin.state;
        let name = |by: Option<PlayerId>| {
            by.map_or(Name::lossy(Name::HOST), |by| {
                state.people.name(&state.people.resolve(state.name(by)))
            })
        };
        for &position in self.pixels.stacks.keys() {
            let expected = self.pixels.top(position).map(|layer| name(layer.by).to_string());
            let Report::Author { author, .. } = store.ask(Query::Author(position)) else {
                panic!()
            };
            assert_eq!(author.map(|author| author.name), expected, "at {position}");
        }
        let (expected, _) = self.standings.expected(state, &self.pixels, self.blank).pop().unwrap();
        let Report::Activity(activity) = store.ask(Query::Activity) else { panic!() };
        let mut leaders = Vec::from_iter(
            expected.players.iter().map(|it| (&it.name, it.score.standing)).filter(|it| it.1 > 0),
        );
        leaders.sort_by_key(|&(_, standing)| std::cmp::Reverse(standing));
        assert_eq!(
            Vec::from_iter(activity.leaders.iter().map(|it| (&it.name, it.standing))),
            leaders
        );
        assert_eq!(activity.teams, expected.teams);
        for recent in activity.recent {
            let top = self.pixels.top(recent.pixel.position).expect("a pixel under Latest is gone");
            assert_eq!((recent.name, recent.pixel.color), (name(top.by), top.color));
        }
    }

    /// Every round's table is as it should be, and its clean history has the layers that count and no others.
    pub fn check_rounds(&self, store: &mut Store) {
        for (standings, stacks) in
            self.standings.expected(&self.admin.state, &self.pixels, self.blank)
        {
            let round = standings.round;
            assert_eq!(
                store.ask(Query::Standings { round: Some(round), page: 0 }),
                Report::Standings(standings)
            );
            let (history, commands) = (store.reader(), store.reader().commands().unwrap());
            let (revisions, end) = match store.cutoff(round) {
                Some((at, position)) => (Revisions::of_result(&commands, at), position),
                None => (Revisions::present(&commands), self.position()),
            };
            let (mut filter, mut kept) =
                (CleanFilter::new(revisions), BTreeMap::<_, Vec<_>>::new());
            for row in history
                .rows(filter.floor() + 1..end + 1)
                .unwrap()
                .iter()
                .rev()
                .filter(|row| filter.keeps(row))
            {
                kept.entry(row.pixel.position).or_default().insert(0, row.pixel.color);
            }
            for (position, stack) in stacks {
                let colors = Vec::from_iter(stack.iter().map(|layer| layer.color));
                assert_eq!(
                    kept.remove(&position).unwrap_or_default(),
                    colors,
                    "at {position} in round {round}"
                );
            }
        }
    }

    /// All that a command and its undo must leave as it was. The other checks tie it to what is stored.
    pub fn everything(&self) -> (State, Stacks, Vec<(Standings, Stacks)>) {
        let painted = |stacks: &Stacks| {
            Stacks::from_iter(stacks.clone().into_iter().filter(|it| !it.1.is_empty()))
        };
        let rounds =
            self.standings.expected(&self.admin.state, &self.pixels, self.blank).into_iter();
        let rounds = rounds.map(|(standings, stacks)| (standings, painted(&stacks)));
        (self.admin.state.clone().normalized(), painted(&self.pixels.stacks), rounds.collect())
    }

    /// A server that has no deadline left has no work left.
    pub fn check_nothing_is_left(&self) {
        assert!(!self.are_points_owed(), "points are owed: {:?}", self.unstored_points);
        assert!(!self.quiz.is_running() || self.quiz.is_held(), "the quiz has not ended");
        let ending = self.admin.state.conditions.ending;
        assert!(!matches!(ending, Ending::At(_)), "the countdown has not ended");
    }

    /// Returns the pixels that have changed. `leader` is the command with which it is taken back.
    fn repaint(
        &mut self,
        repaint: Repaint,
        leader: u32,
        plan: &AdminPlan,
        at: WallTime,
    ) -> Vec<Position> {
        let state = &self.admin.state;
        let is_rolled_back = |&id: &PlayerId| matches!(repaint, Repaint::Rollback { player, .. } if state.people.resolve(state.name(id)) == state.name(player));
        let authors =
            (1..=state.players.len() as u32).map(PlayerId).filter(is_rolled_back).collect();
        let (by_host, filled) = (plan.moderator.is_none(), Default::default());
        self.pixels.repaint(
            pixel_model::Command { number: leader, repaint, by_host, authors, filled },
            at,
            self.blank,
        )
    }

    /// What a change does to players' counts and turns. The pixels and the state are still as before its command.
    fn update_players(&mut self, change: &Change, plan: &AdminPlan) {
        let state = &self.admin.state;
        let name = |id| state.name(id).to_owned();
        let bonus = |player| {
            let turns = plan.changes.iter().find_map(|it| match *it {
                Change::Turns(id, turns) if id == player => Some(turns),
                _ => None,
            });
            turns.unwrap().bonus
        };
        match *change {
            Change::Merge { from, into } => self.merge(&name(from), &name(into)),
            Change::Split(ref split) => {
                let parting =
                    Vec::from_iter(split.followers.iter().copied().chain([split.from]).map(name));
                self.turns.split(&name(split.from), &name(split.into), &parting, bonus(split.from));
            }
            Change::Finish(Finish::Over { result, .. }) if result == plan.number => {
                self.standings.store_result(result, state, &self.pixels)
            }
            Change::StartRound => {
                self.standings.store_result(plan.number, state, &self.pixels);
                self.standings.end_round(state.result.unwrap_or(plan.number), state, &self.pixels);
            }
            Change::ResumeRound { .. } => self.standings.resume_round(),
            Change::Points(id, points) => {
                match points {
                    6 => self.turns.rewarded(&name(id), bonus(id)),
                    _ => self.turns.unrewarded(&name(id)),
                }
                self.standings.score(&name(id)).quiz += 6 * points.signum();
            }
            _ => {}
        }
    }

    fn merge(&mut self, from: &str, into: &str) {
        self.turns.merged(from, into);
        for (player, _) in self.unstored_points.iter_mut().filter(|(player, _)| player == from) {
            into.clone_into(player);
        }
        let (from, into) = (self.kin(from), self.kin(into));
        for ((_, request), theirs) in
            Vec::from_iter(self.tallies.extract_if(.., |key, _| key.0 == from))
        {
            let ours = self.tallies.entry((into.clone(), request)).or_default();
            ours.stored += theirs.stored;
            ours.confirmed += theirs.confirmed;
            ours.unknown += theirs.unknown;
        }
        self.kin.extend((from != into).then_some((from, into)));
    }

    pub fn kin(&self, player: &str) -> String {
        self.kin.get(player).map_or(player.to_owned(), |other| self.kin(other))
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
        self.pixels.paint(pixel.position, by, pixel.color, at.wall, true_ms);
        self.add_row(pixel.position);
        if self.turns.placed(&name, true_ms, bonus) {
            self.count("bonus spent");
        }
        self.tally(&name, &Request::Place(pixel)).stored += 1;
        self.standings.score(&name).placed += 1;
    }

    fn undone(&mut self, by: PlayerId, position: Position, bonus: u16, at: Now, true_ms: u64) {
        let name = self.check_allowed(by, position, at.moment);
        let layer = self.pixels.undo(position, at.wall);
        assert!(layer.by == Some(by) && true_ms - layer.true_ms <= 5000, "{by:?} undid {layer:?}");
        self.add_row(position);
        self.turns.undone(&name, layer.true_ms, bonus);
        self.tally(&name, &Request::Undo).stored += 1;
        self.standings.score(&name).placed -= 1;
        self.count("undo");
    }

    /// Returns the player's name.
    fn check_allowed(&self, by: PlayerId, position: Position, at: Moment) -> String {
        let (state, name) = (&self.admin.state, self.admin.state.name(by));
        let is_barred = state.banned.contains_key(name)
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

    fn tally(&mut self, player: &str, request: &Request) -> &mut Tally {
        self.tallies.entry((self.kin(player), format!("{request:?}"))).or_default()
    }
}

/// The name of an enum's variant.
fn variant(value: &impl std::fmt::Debug) -> String {
    format!("{value:?}").split([' ', '(']).next().unwrap_or_default().to_owned()
}
