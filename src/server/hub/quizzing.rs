//! Running a quiz: a game of its own, or a round on the canvas whose right answers earn pixels.

use std::collections::HashMap;
use std::time::Duration;

use super::{Server, commits};
use crate::model::{BuzzRound, Moment, Now, Phase, PlayerId, QuizConfig, Reason, Refusal, Turns};
use crate::quiz::Game;
use crate::server::ConnectionId;
use crate::server::connection::Connection;
use crate::server::work::LogLine;
use crate::wire::{ServerMessage, quiz};

/// How long a round's final ranking stays beside the canvas.
const AFTERGLOW: Duration = Duration::from_secs(8);

#[derive(Default)]
pub struct Quiz {
    game: Option<Game>,
    /// Somebody has come or gone. Everyone hears of that at the next upkeep, however many do.
    seats_changed: bool,
    /// Bonus pixels that a failed commit took back.
    owed: Vec<PlayerId>,
}

pub struct Verdict {
    player: PlayerId,
    /// The player's turns just after it, or `None` if it could not be stored.
    turns: Option<Turns>,
}

impl Verdict {
    pub fn revise(&mut self) {
        self.turns = None;
    }
}

impl Quiz {
    pub fn deadline(&self) -> Option<Moment> {
        let game = self.game.as_ref()?;
        game.deadline()
            .or(game.ended_at().filter(|_| !game.is_standalone()).map(|end| end + AFTERGLOW))
    }

    pub fn is_running(&self) -> bool {
        self.game.as_ref().is_some_and(|game| game.ended_at().is_none())
    }

    pub fn has_debts(&self) -> bool {
        !self.owed.is_empty()
    }

    fn is_standalone(&self) -> bool {
        self.game.as_ref().is_some_and(Game::is_standalone)
    }
}

impl Server {
    /// Makes this a server for one game, which stops after it.
    pub fn host_game(&mut self, quiz_config: QuizConfig, seats: u8) {
        self.quiz.game = Some(Game::new(quiz_config, Some(seats), Moment::START));
    }

    /// With no programme, ends the round that is on.
    pub(super) fn start_round(&mut self, quiz_config: Option<QuizConfig>, now: Now) {
        self.quiz.game = quiz_config.map(|quiz_config| Game::new(quiz_config, None, now.moment));
        if self.quiz.game.is_none() {
            return self.connections.broadcast(&ServerMessage::Quiz(None), self.feed.backlog());
        }
        for player in Vec::from_iter(self.connections.players()) {
            self.update_presence(player, now);
        }
    }

    /// A game of its own lets in only those whom it can seat.
    pub(super) fn claim_seat(
        &mut self,
        id: ConnectionId,
        player: PlayerId,
        now: Now,
    ) -> Result<(), Refusal> {
        let Some(game) = self.quiz.game.as_mut().filter(|game| game.is_standalone()) else {
            return Ok(());
        };
        match self.connections.get(id).is_some_and(|connection| connection.competes) {
            true => game.handle_arrival(player, &self.rules.player(player).name, now.moment),
            false => {
                Err(Refusal::new(Reason::Other, "this server hosts a quiz, and has no canvas"))
            }
        }
    }

    pub(super) fn compete(&mut self, id: ConnectionId, competes: bool, now: Now) {
        let Some(connection) = self.connections.get_mut(id) else { return };
        connection.competes = competes;
        connection.player().inspect(|&player| self.update_presence(player, now));
    }

    /// A player is present for as long as one of their connections competes.
    pub(super) fn update_presence(&mut self, player: PlayerId, now: Now) {
        let Some(game) = self.quiz.game.as_mut().filter(|game| game.ended_at().is_none()) else {
            return;
        };
        let competes = |id| self.connections.get(id).is_some_and(|connection| connection.competes);
        if self.connections.of_player(player).any(competes) {
            // Only a player who has given up a seat can find the game full here, and then watches.
            game.handle_arrival(player, &self.rules.player(player).name, now.moment).ok();
        } else {
            game.handle_departure(player);
        }
        self.quiz.seats_changed = true;
    }

    pub(super) fn echo(&mut self, id: ConnectionId, round: BuzzRound, now: Now) {
        if let Some((game, player)) = self.game_of(id) {
            game.handle_echo(player, round, now.moment);
        }
    }

    pub(super) fn buzz(&mut self, id: ConnectionId, round: BuzzRound, now: Now) {
        if let Some((game, player)) = self.game_of(id) {
            game.handle_buzz(player, round, now.moment);
        }
    }

    pub(super) fn guess(&mut self, id: ConnectionId, round: BuzzRound, text: &str, now: Now) {
        if let Some((game, player)) = self.game_of(id)
            && game.handle_guess(player, round, text, now.moment)
            && !game.is_standalone()
        {
            self.reward(player, now);
        }
    }

    pub(super) fn tell_reward(&mut self, Verdict { player, turns }: Verdict, now: Now) {
        match turns {
            Some(turns) => self.tell_turns(player, turns, now),
            None => self.quiz.owed.push(player),
        }
    }

    /// What can wait for an upkeep.
    pub(super) fn tidy_quiz(&mut self, now: Now) {
        if self.orders.is_idle() && !self.stopping {
            std::mem::take(&mut self.quiz.owed)
                .into_iter()
                .for_each(|player| self.reward(player, now));
        }
        if self.quiz.seats_changed {
            self.show_everyone(false, now);
        }
    }

    pub(super) fn advance_quiz(&mut self, now: Now) {
        if !self.quiz.is_running() && self.quiz.deadline().is_some_and(|end| end <= now.moment) {
            return self.start_round(None, now);
        }
        let Some(game) = &mut self.quiz.game else { return };
        game.handle_time(now.moment);
        let events = Vec::from_iter(std::iter::from_fn(|| game.poll_event()));
        if game.poll_moved_on() {
            self.show_everyone(true, now);
        }
        events.into_iter().for_each(|event| self.log(LogLine::Quiz(event)));
        self.stopping |= self.quiz.is_standalone() && !self.quiz.is_running();
    }

    /// For a connection that has just been welcomed.
    pub(super) fn introduce_quiz(&mut self, id: ConnectionId, now: Now) {
        if let Some(state) = self.quiz.game.as_ref().map(Game::state) {
            self.reply(
                id,
                &ServerMessage::Quiz(Some(Box::new(quiz::QuizState::new(state, now.moment)))),
            );
        }
    }

    /// Contestants come before watchers. An opening is followed by a ping with the round's number,
    /// so the round trip that is allowed for is the one that this very question took.
    fn show_everyone(&mut self, is_new_phase: bool, now: Now) {
        self.quiz.seats_changed = false;
        let Some(game) = &self.quiz.game else { return };
        let (state, ranks, backlog) =
            (game.state(), HashMap::<_, _>::from_iter(game.ranking()), self.feed.backlog());
        let ping = (is_new_phase && state.phase == Phase::Open)
            .then_some(ServerMessage::Ping(state.round.0));
        let state = quiz::QuizState::new(state, now.moment);
        let for_watchers = ServerMessage::Quiz(Some(Box::new(state.clone())));
        for id in self.connections.ids(Connection::is_welcomed) {
            let Some(connection) = self.connections.get_mut(id) else { continue };
            let Some(rank) = connection.player().and_then(|player| ranks.get(&player)) else {
                connection.outbox.push(&for_watchers, backlog);
                continue;
            };
            let state = quiz::QuizState { own: Some(rank.clone().into()), ..state.clone() };
            self.connections.reply(id, &ServerMessage::Quiz(Some(Box::new(state))), backlog);
            ping.iter().for_each(|ping| self.connections.reply(id, ping, backlog));
        }
        self.connections.request_sweep();
    }

    fn game_of(&mut self, id: ConnectionId) -> Option<(&mut Game, PlayerId)> {
        self.quiz.game.as_mut().zip(self.connections.get(id)?.player())
    }

    fn reward(&mut self, player: PlayerId, now: Now) {
        self.rules.reward(player, now);
        let verdict = Verdict { player, turns: Some(self.rules.turns(player, now.moment)) };
        self.tell_when_committed(ConnectionId::NOBODY, commits::Verdict::Reward(verdict), now);
    }
}
