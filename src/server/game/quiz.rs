//! Running a quiz: a standalone game, or a round on the canvas whose right answers earn pixels.

use std::collections::BTreeSet;
use std::time::Duration;

use super::context::Context;
use super::players::OnlinePlayers;
use crate::model::{
    Acceptance, BuzzRound, Miss, Moment, Move, PlayerId, QuizConfig, QuizNote, QuizState, QuizStep,
    Refusal, StoredQuiz, earliest,
};
use crate::quiz::Game;
use crate::rules::Rules;
use crate::server::front::ConnectionId;
use crate::server::log::LogLine;
use crate::wire::ServerMessage;

/// How long a round's final ranking stays beside the canvas.
const RANKING_SHOWN_FOR: Duration = Duration::from_secs(8);
/// However many come and go, everyone hears of it at most this often.
const RANKING_UPDATE_INTERVAL: Duration = Duration::from_millis(250);

#[derive(Default)]
pub struct Quiz {
    game: Option<Game>,
    /// The connections that take part in quizzes.
    competitors: BTreeSet<ConnectionId>,
    /// Whether somebody has come, gone, answered, been renamed or been overruled since the state was last sent to everyone.
    has_ranking_changed: bool,
    next_ranking_update: Moment,
    /// The latest round on the canvas that was played to its end, in which the host may still accept an answer.
    last_round: Option<Game>,
    are_verdicts_closed: bool,
}

impl Quiz {
    /// For a server that hosts one game, and no canvas.
    pub fn standalone(config: QuizConfig, seats: u8) -> Self {
        Self { game: Some(Game::standalone(config, seats)), ..Self::default() }
    }

    /// For a server with a canvas, whose latest quiz goes on unless it had ended.
    pub fn restored(stored: Option<StoredQuiz>, rules: &Rules) -> Self {
        let mut game = stored.map(|it| Game::restored(it, |id| rules.player(id).name.clone()));
        let last_round = game.take_if(|game| game.ended_at().is_some());
        Self { game, last_round, ..Self::default() }
    }

    /// What such a server answers to whatever needs a canvas.
    pub fn no_canvas() -> Refusal {
        Refusal::other("this server hosts a quiz, and has no canvas")
    }

    pub fn is_running(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.ended_at().is_none())
    }

    pub fn is_standalone(&self) -> bool {
        self.game.as_ref().is_some_and(Game::is_standalone)
    }

    /// Whether a standalone game has ended, which leaves its server nothing to do.
    pub fn has_standalone_ended(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.is_standalone() && game.ended_at().is_some())
    }

    pub fn start_round(
        &mut self,
        number: u32,
        config: QuizConfig,
        players: &OnlinePlayers,
        cx: &Context,
    ) {
        (self.game, self.last_round) = (Some(Game::round(number, config, cx.now.moment)), None);
        self.are_verdicts_closed = false;
        for player in players.iter() {
            self.update_presence(player, players, cx);
        }
    }

    pub fn end_round(&mut self, cx: &mut Context) {
        self.last_round = self.game.take().filter(|game| game.ended_at().is_some());
        self.has_ranking_changed = false;
        cx.broadcast(&ServerMessage::Quiz(None));
    }

    /// Says why the host cannot take a step now, if that is so.
    pub fn check_step(&self, step: QuizStep) -> Result<(), &'static str> {
        self.game.as_ref().filter(|_| self.is_running()).ok_or("no quiz is on")?.check_step(step)
    }

    pub fn handle_step(&mut self, step: QuizStep, now: Moment) {
        if let Some(game) = &mut self.game {
            game.handle_step(step, now);
            (self.has_ranking_changed, self.next_ranking_update) = (true, now);
        }
    }

    /// Once the canvas is in another round, an answer that was accepted would count for that one.
    pub fn close_verdicts(&mut self) {
        self.are_verdicts_closed = !self.is_running();
    }

    /// Sends the state to a connection that has just been welcomed.
    pub fn handle_welcomed(&self, id: ConnectionId, cx: &mut Context) {
        if let Some(game) = &self.game {
            cx.reply(id, &ServerMessage::quiz(game.view().state(), cx.now.moment));
        }
    }

    /// A standalone game lets in only those whom it can seat.
    pub fn claim_seat(
        &mut self,
        id: ConnectionId,
        player: PlayerId,
        cx: &Context,
    ) -> Result<(), Refusal> {
        let Some(game) = self.game.as_mut().filter(|game| game.is_standalone()) else {
            return Ok(());
        };
        if !self.competitors.contains(&id) {
            return Err(Self::no_canvas());
        }
        game.handle_arrival(player, &cx.rules.player(player).name, cx.now.moment)
    }

    pub fn handle_compete(
        &mut self,
        id: ConnectionId,
        competes: bool,
        players: &OnlinePlayers,
        cx: &Context,
    ) {
        match competes {
            true => self.competitors.insert(id),
            false => self.competitors.remove(&id),
        };
        if let Some(player) = players.player_of(id) {
            self.update_presence(player, players, cx);
        }
    }

    pub fn handle_disconnect(&mut self, id: ConnectionId) {
        self.competitors.remove(&id);
    }

    /// A player is present for as long as one of their connections competes.
    pub fn update_presence(&mut self, player: PlayerId, players: &OnlinePlayers, cx: &Context) {
        let Some(game) = self.game.as_mut().filter(|game| game.ended_at().is_none()) else {
            return;
        };
        if players.connections_of(player).any(|id| self.competitors.contains(&id)) {
            // Only a player who has given up a seat can find the game full here, and then watches.
            game.handle_arrival(player, &cx.rules.player(player).name, cx.now.moment).ok();
        } else {
            game.handle_departure(player, cx.now.moment);
        }
        self.has_ranking_changed = true;
    }

    pub fn handle_pong(&mut self, player: PlayerId, round: BuzzRound, now: Moment) {
        if let Some(game) = &mut self.game {
            game.handle_echo(player, round, now);
        }
    }

    pub fn handle_move(&mut self, player: PlayerId, quiz_move: Move, now: Moment) {
        match (&mut self.game, quiz_move) {
            (Some(game), Move::Buzz(round)) => game.handle_buzz(player, round, now),
            (Some(game), Move::Guess(round, text)) => {
                self.has_ranking_changed |= game.handle_guess(player, round, &text, now)
            }
            (None, _) => {}
        }
    }

    /// The game whose answers the host can judge.
    fn open_to_review(&self) -> Option<&Game> {
        self.game.as_ref().or(self.last_round.as_ref()).filter(|_| !self.are_verdicts_closed)
    }

    /// A player who has been merged goes by the other's name, which is the one that commands take.
    pub fn misses(&self, rules: &Rules) -> Vec<Miss> {
        let name_of = |id| rules.player(rules.state().players.resolve(id)).name.clone();
        self.open_to_review().map(|game| game.review().misses(&name_of)).unwrap_or_default()
    }

    pub fn find_miss(&self, player: PlayerId, question: Option<u16>) -> Option<Acceptance> {
        self.open_to_review()?.review().acceptance(player, question)
    }

    /// The host has accepted answers, or taken that back. The command has stored the points already.
    pub fn handle_overruled(&mut self, answers: &Acceptance, is_accepted: bool, cx: &mut Context) {
        let Some(game) = self.game.as_mut().or(self.last_round.as_mut()) else { return };
        let overruling = game.handle_overruled(answers, is_accepted, cx.now.moment);
        cx.broadcast(&ServerMessage::Overruling(overruling));
        self.has_ranking_changed = self.game.is_some();
        self.next_ranking_update = cx.now.moment;
    }

    pub fn handle_renamed(&mut self, player: PlayerId, cx: &Context) {
        for game in self.game.iter_mut().chain(&mut self.last_round) {
            game.handle_renamed(player, &cx.rules.player(player).name);
        }
        self.has_ranking_changed = self.game.is_some();
    }

    /// What a round on the canvas has to store.
    pub fn poll_note(&mut self) -> Option<QuizNote> {
        self.game.as_mut().filter(|game| !game.is_standalone())?.poll_note()
    }

    pub fn deadline(&self) -> Option<Moment> {
        earliest([
            self.game.as_ref()?.deadline(),
            self.round_ends_at(),
            self.has_ranking_changed.then_some(self.next_ranking_update),
        ])
    }

    pub fn handle_time(&mut self, players: &OnlinePlayers, cx: &mut Context) {
        let now = cx.now.moment;
        if self.round_ends_at().is_some_and(|end| end <= now) {
            return self.end_round(cx);
        }
        let Some(game) = &mut self.game else { return };
        game.handle_time(now);
        while let Some(event) = game.poll_event() {
            cx.log(LogLine::Quiz(event));
        }
        let is_new_phase = game.poll_moved_on();
        if is_new_phase || (self.has_ranking_changed && now >= self.next_ranking_update) {
            self.has_ranking_changed = false;
            self.next_ranking_update = now + RANKING_UPDATE_INTERVAL;
            send_state(game, is_new_phase, players, cx);
        }
    }

    /// When the final ranking of a round on the canvas is taken down.
    fn round_ends_at(&self) -> Option<Moment> {
        let round = self.game.as_ref().filter(|game| !game.is_standalone())?;
        Some(round.ended_at()? + RANKING_SHOWN_FOR)
    }
}

/// Contestants are written to before watchers. An opening of the buzzers is followed by a ping with
/// its number, so the round trip that is allowed for is the one that this very question took.
fn send_state(game: &Game, is_new_phase: bool, players: &OnlinePlayers, cx: &mut Context) {
    let (state, own_parts) = (game.view().state(), game.view().own_parts());
    let ping = (is_new_phase && state.are_buzzers_open()).then_some(state.round.0);
    let for_watchers = ServerMessage::quiz(state.clone(), cx.now.moment);
    for id in cx.front.outbox().welcomed() {
        let Some((rank, answer)) = players.player_of(id).and_then(|it| own_parts.get(&it)) else {
            cx.front.outbox().notify(id, &for_watchers);
            continue;
        };
        let state =
            QuizState { own: Some(rank.clone()), own_answer: answer.clone(), ..state.clone() };
        cx.reply(id, &ServerMessage::quiz(state, cx.now.moment));
        if let Some(number) = ping {
            cx.reply(id, &ServerMessage::Ping(number));
        }
    }
}
