//! The session's part in a quiz.

use super::{Disconnect, Session, SessionEvent};
use crate::client::player::{JoinState, PlayerState};
use crate::model::{BuzzRound, Moment, Move, Overruling, QuizState, Reason, Refusal};
use crate::wire::ClientMessage;

impl Session {
    /// The quiz that is on, as it was last heard of.
    pub fn quiz(&self) -> Option<&QuizState> {
        self.quiz.as_ref()
    }

    /// An answer that the host has just accepted, and until when that is news.
    pub fn overruling(&self, now: Moment) -> Option<&(Overruling, Moment)> {
        self.overruling.as_ref().filter(|&&(_, until)| until > now)
    }

    /// Says whether the player takes part in quizzes. A standalone game seats only those who have
    /// said so before joining.
    pub fn compete(&mut self, takes_part_in_quiz: bool) {
        if std::mem::replace(&mut self.takes_part_in_quiz, takes_part_in_quiz) != takes_part_in_quiz
        {
            self.send(&ClientMessage::Compete(takes_part_in_quiz));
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

    /// A move is not sent again after a reconnect.
    pub fn make_move(&mut self, quiz_move: Move) {
        self.send(&match quiz_move {
            Move::Buzz(round) => ClientMessage::Buzz { round: round.0 },
            Move::Guess(round, text) => ClientMessage::Guess { round: round.0, text },
        });
    }

    /// The refusal that ends the session for good: the player was kicked, or a standalone game
    /// has no seat for them.
    pub fn final_refusal(&self) -> Option<&Refusal> {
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

    /// Whether a standalone game has ended. Its server then stops, and is not looked for again.
    pub fn is_finished(&self) -> bool {
        self.quiz().is_some_and(QuizState::is_final)
    }
}
