//! Storing the answers, the points and the progress of a quiz on a canvas, with a bonus pixel for each right answer.

use std::collections::VecDeque;
use std::time::Duration;

use super::context::Context;
use super::players::OnlinePlayers;
use crate::model::{Moment, PlayerId, QuizNote, Turns};

/// Notes that could not be stored are tried again after this long.
const RETRY: Duration = Duration::from_millis(250);

/// A note that waits for a commit.
pub struct ScoreReply {
    note: QuizNote,
    /// Who has won a bonus pixel by it, and their turns just after that.
    winner: Option<(PlayerId, Turns)>,
    has_failed: bool,
}

impl ScoreReply {
    pub fn correct_after_failure(&mut self) {
        self.has_failed = true;
    }
}

#[derive(Default)]
pub struct Scores {
    /// Those that the rules have yet to be given.
    unstored: VecDeque<QuizNote>,
    store_at: Moment,
}

impl Scores {
    pub fn add(&mut self, notes: impl Iterator<Item = QuizNote>) {
        self.unstored.extend(notes);
    }

    pub fn is_empty(&self) -> bool {
        self.unstored.is_empty()
    }

    /// When [`Scores::poll`] next has something.
    pub fn deadline(&self) -> Option<Moment> {
        (!self.unstored.is_empty()).then_some(self.store_at)
    }

    pub fn poll(&mut self, cx: &mut Context) -> Option<ScoreReply> {
        let note = self.unstored.pop_front_if(|_| cx.now.moment >= self.store_at)?;
        let winner = cx.rules.note_quiz(note.clone(), cx.now);
        let winner = winner.map(|player| (player, cx.rules.turns(player, cx.now.moment)));
        Some(ScoreReply { note, winner, has_failed: false })
    }

    pub fn finish(&mut self, reply: ScoreReply, players: &OnlinePlayers, cx: &mut Context) {
        if reply.has_failed {
            self.unstored.push_back(reply.note);
            self.store_at = cx.now.moment + RETRY;
        } else if let Some((player, turns)) = reply.winner {
            players.send_turns(player, turns, cx);
        }
    }
}
