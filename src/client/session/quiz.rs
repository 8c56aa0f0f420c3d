//! The client's part in a quiz.

use super::link::Link;
use crate::model::{BuzzRound, Moment, Overruling, QuizState};
use crate::wire::ClientMessage;

#[derive(Default)]
pub struct Quiz {
    pub(super) state: Option<QuizState>,
    /// The latest one, and until when it is shown.
    overruling: Option<(Overruling, Moment)>,
    competes: bool,
    /// Whether the player is further away than the session, as over SSH.
    is_relayed: bool,
}

impl Quiz {
    /// The quiz that is on, as it was last heard of.
    pub fn state(&self) -> Option<&QuizState> {
        self.state.as_ref()
    }

    /// An answer that the host has just accepted, and until when that is news.
    pub fn overruling(&self, now: Moment) -> Option<&(Overruling, Moment)> {
        self.overruling.as_ref().filter(|&&(_, until)| until > now)
    }

    /// Whether a standalone game has ended. Its server then stops, and is not looked for again.
    pub fn is_finished(&self) -> bool {
        self.state().is_some_and(QuizState::is_final)
    }

    /// Leaves the pings that measure a buzzer's round trip to whoever uses the session.
    pub fn relay_pings(&mut self) {
        self.is_relayed = true;
    }

    pub(super) fn is_ping_relayed(&self, round: BuzzRound) -> bool {
        self.is_relayed && self.state().is_some_and(|state| state.round == round)
    }

    pub(super) fn compete(&mut self, competes: bool, link: &mut Link) {
        if std::mem::replace(&mut self.competes, competes) != competes {
            link.send(&ClientMessage::Compete(competes));
        }
    }

    /// If a quiz is on, its state follows.
    pub(super) fn handle_welcomed(&mut self, is_other_canvas: bool, link: &mut Link) {
        self.state.take_if(|state| is_other_canvas || !state.is_standalone());
        if self.competes {
            link.send(&ClientMessage::Compete(true));
        }
    }

    pub(super) fn handle_overruling(&mut self, overruling: Option<Overruling>, now: Moment) {
        self.overruling = overruling.map(|it| (it, now + Overruling::SHOWN_FOR));
    }
}
