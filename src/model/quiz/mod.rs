//! A quiz: its questions, how it is played, what players are shown of it, and what is kept of it.

mod config;
mod labels;
mod question;
mod record;
mod state;

pub use config::{QuizConfig, QuizMode, QuizOptions, QuizStep};
pub use labels::refer_to_each_other;
pub use question::Question;
pub use record::{
    Acceptance, GivenAnswer, Miss, QuizNote, QuizProgress, QuizRecord, StoredQuiz, Verdict,
};
pub use state::{
    Attempt, BuzzRound, Move, Overruling, OwnAnswer, Phase, QuizState, Rank, Reveal, Tally,
};
