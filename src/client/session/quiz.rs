//! The session's part in a quiz.

use super::{Disconnect, Session, SessionEvent};
use crate::client::player::{JoinState, PlayerState};
use crate::model::{BuzzRound, Move, QuizState, Reason, Refusal};
use crate::wire::ClientMessage;

impl Session {
    /// The quiz that is on, as it was last heard of.
    pub fn quiz(&self) -> Option<&QuizState> {
        self.quiz.as_ref()
    }

    /// Says whether the player takes part in quizzes. A game of its own seats only those who have
    /// said so before joining.
    pub fn compete(&mut self, competes: bool) {
        if std::mem::replace(&mut self.competes, competes) != competes {
            self.send(&ClientMessage::Compete(competes));
        }
    }

    /// Leaves the pings that measure a buzzer's round trip to whoever uses the session.
    pub fn relay_pings(&mut self) {
        self.is_relayed = true;
    }

    pub fn echo(&mut self, round: BuzzRound) {
        self.send(&ClientMessage::Pong(round.0));
    }

    pub(super) fn receive_ping(&mut self, round: BuzzRound) {
        match self.is_relayed && self.quiz().is_some_and(|state| state.round == round) {
            true => self.events.push_back(SessionEvent::EchoWanted(round)),
            false => self.echo(round),
        }
    }

    /// A move is lost with the connection.
    pub fn make_move(&mut self, made: Move) {
        self.send(&match made {
            Move::Buzz(round) => ClientMessage::Buzz { round: round.0 },
            Move::Guess(round, text) => ClientMessage::Guess { round: round.0, text },
        });
    }

    /// Why a player has no business staying: they were sent out, or a game has no seat for them.
    pub fn dismissal(&self) -> Option<&Refusal> {
        match (&self.disconnect, self.player.as_ref().map(PlayerState::join_state)) {
            (Some(Disconnect::Goodbye(why)), _) if why.reason == Reason::Kicked => Some(why),
            (_, Some(JoinState::Refused { why, .. }))
                if self.quiz().is_some_and(QuizState::is_standalone) =>
            {
                Some(why)
            }
            _ => None,
        }
    }

    /// Whether a game of its own has ended. Its server then stops, and is not looked for again.
    pub fn is_finished(&self) -> bool {
        self.quiz().is_some_and(QuizState::is_final)
    }
}
