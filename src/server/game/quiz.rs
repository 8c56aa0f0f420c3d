//! Running a quiz: a standalone game, or a round on the canvas whose right answers earn pixels.

use std::collections::{BTreeSet, HashMap};
use std::time::Duration;

use super::context::Context;
use super::players::OnlinePlayers;
use crate::model::{
    BuzzRound, Moment, Move, Phase, PlayerId, QuizConfig, QuizState, Reason, Refusal, earliest,
};
use crate::quiz::Game;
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
    /// Whether somebody has come, gone, been renamed or had an answer accepted since the state was last sent to everyone.
    has_ranking_changed: bool,
    next_ranking_update: Moment,
    /// The latest round on the canvas that was played to its end, in which the host may still accept an answer.
    last_round: Option<Game>,
    are_verdicts_closed: bool,
}

impl Quiz {
    /// For a server that hosts one game, and no canvas.
    pub fn standalone(config: QuizConfig, seats: u8) -> Self {
        Self { game: Some(Game::new(config, Some(seats), Moment::START)), ..Self::default() }
    }

    /// What such a server answers to whatever needs a canvas.
    pub fn no_canvas() -> Refusal {
        Refusal::new(Reason::Other, "this server hosts a quiz, and has no canvas")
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

    pub fn start_round(&mut self, config: QuizConfig, players: &OnlinePlayers, cx: &Context) {
        (self.game, self.last_round) = (Some(Game::new(config, None, cx.now.moment)), None);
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

    /// A quiz that is started during a pause runs, since a host pauses the drawing to hold one.
    pub fn handle_paused(&mut self, is_paused: bool, now: Moment) {
        match &mut self.game {
            Some(game) if is_paused => game.pause(now),
            Some(game) => game.resume(now),
            None => {}
        }
    }

    /// Once the canvas is in another round, an answer that was accepted would count for that one.
    pub fn close_verdicts(&mut self) {
        self.are_verdicts_closed = !self.is_running();
    }

    /// Sends the state to a connection that has just been welcomed.
    pub fn handle_welcomed(&self, id: ConnectionId, cx: &mut Context) {
        if let Some(game) = &self.game {
            cx.reply(id, &ServerMessage::quiz(game.state(), cx.now.moment));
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
            game.handle_departure(player);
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
                _ = game.handle_guess(player, round, &text, now)
            }
            (None, _) => {}
        }
    }

    /// Whether a player has a wrong answer that the host could accept.
    pub fn has_missed(&self, player: PlayerId) -> bool {
        let game = self.game.as_ref().or(self.last_round.as_ref());
        !self.are_verdicts_closed && game.is_some_and(|game| game.has_missed(player))
    }

    /// The host has accepted an answer, or taken that back. The command has stored the points already.
    pub fn handle_overruled(&mut self, player: PlayerId, is_accepted: bool, cx: &mut Context) {
        let Some(game) = self.game.as_mut().or(self.last_round.as_mut()) else { return };
        if !is_accepted {
            game.handle_unaccept(player);
        }
        let overruling = is_accepted.then(|| game.handle_accept(player, cx.now.moment)).flatten();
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

    /// What a verdict in a round on the canvas has added to a player's score.
    pub fn poll_points(&mut self) -> Option<(PlayerId, i32)> {
        self.game.as_mut().filter(|game| !game.is_standalone())?.poll_points()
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
    let (state, ranks) = (game.state(), HashMap::<_, _>::from_iter(game.ranking()));
    let ping = (is_new_phase && state.phase == Phase::Open).then_some(state.round.0);
    let for_watchers = ServerMessage::quiz(state.clone(), cx.now.moment);
    for id in cx.front.outbox().welcomed() {
        let Some(rank) = players.player_of(id).and_then(|player| ranks.get(&player)) else {
            cx.front.outbox().notify(id, &for_watchers);
            continue;
        };
        let state = QuizState { own: Some(rank.clone()), ..state.clone() };
        cx.reply(id, &ServerMessage::quiz(state, cx.now.moment));
        if let Some(number) = ping {
            cx.reply(id, &ServerMessage::Ping(number));
        }
    }
}
