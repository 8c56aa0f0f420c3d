//! The answers that wait for a commit.

use super::context::Context;
use super::placing::RequestReply;
use super::players::JoinReply;
use super::scores::ScoreReply;

/// A decision that has been made, and may not be sent until it is on disk.
pub enum HeldReply {
    Join(JoinReply),
    Request(RequestReply),
    Score(ScoreReply),
}

impl HeldReply {
    /// A failed commit takes back all that was pending, which the reply may have rested on.
    pub fn correct_after_failure(&mut self, cx: &Context) {
        match self {
            Self::Join(reply) => reply.correct_after_failure(cx.rules),
            Self::Request(reply) => reply.correct_after_failure(cx),
            Self::Score(reply) => reply.correct_after_failure(),
        }
    }
}
