//! Storing the points of a quiz on a canvas, with a bonus pixel for each right answer.

use std::collections::VecDeque;
use std::time::Duration;

use super::context::Context;
use super::players::OnlinePlayers;
use crate::model::{Moment, PlayerId, Turns};

/// Points that could not be stored are tried again after this long.
const RETRY: Duration = Duration::from_millis(250);

/// The news of some points, which waits for a commit.
pub struct ScoreReply {
    player: PlayerId,
    points: i32,
    /// The player's turns just after them, or `None` if they could not be stored.
    turns: Option<Turns>,
}

impl ScoreReply {
    pub fn correct_after_failure(&mut self) {
        self.turns = None;
    }
}

#[derive(Default)]
pub struct Scores {
    /// Points that the rules have yet to be given.
    unstored: VecDeque<(PlayerId, i32)>,
    store_at: Moment,
}

impl Scores {
    pub fn add(&mut self, points: impl Iterator<Item = (PlayerId, i32)>) {
        self.unstored.extend(points);
    }

    pub fn is_empty(&self) -> bool {
        self.unstored.is_empty()
    }

    /// When [`Scores::poll`] next has something.
    pub fn deadline(&self) -> Option<Moment> {
        (!self.unstored.is_empty()).then_some(self.store_at)
    }

    pub fn poll(&mut self, cx: &mut Context) -> Option<ScoreReply> {
        let (player, points) = self.unstored.pop_front_if(|_| cx.now.moment >= self.store_at)?;
        let player = cx.rules.score(player, points, cx.now);
        Some(ScoreReply { player, points, turns: Some(cx.rules.turns(player, cx.now.moment)) })
    }

    pub fn finish(&mut self, reply: ScoreReply, players: &OnlinePlayers, cx: &mut Context) {
        match reply.turns {
            Some(turns) if reply.points > 0 => players.send_turns(reply.player, turns, cx),
            Some(_) => {}
            None => {
                self.unstored.push_back((reply.player, reply.points));
                self.store_at = cx.now.moment + RETRY;
            }
        }
    }
}
