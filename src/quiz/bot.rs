//! A virtual player. It sees what any player sees.

use std::ops::RangeInclusive;
use std::sync::Arc;
use std::time::Duration;

use super::judge::is_same;
use super::kind::plausible_answers;
use crate::model::{BuzzRound, Moment, Move, Question, QuizMode, QuizState};

#[derive(Clone, Debug, PartialEq)]
pub enum Knowledge {
    /// A list of answers without questions, from which the bot picks at random.
    Entries(Vec<String>),
    Pack(Arc<[Question]>),
}

pub struct Bot {
    knowledge: Knowledge,
    thinking: RangeInclusive<Duration>,
    /// The chance of recalling an answer that is in its pack.
    skill: f64,
    random: fastrand::Rng,
    /// The round for which `move_at` and `guess` were prepared.
    round: Option<BuzzRound>,
    move_at: Option<Moment>,
    guess: Option<String>,
}

impl Bot {
    pub const THINKING: RangeInclusive<Duration> = Duration::from_secs(3)..=Duration::from_secs(9);
    pub const SKILL: f64 = 0.6;

    pub fn new(
        knowledge: Knowledge,
        thinking: RangeInclusive<Duration>,
        skill: f64,
        seed: u64,
    ) -> Self {
        let random = fastrand::Rng::with_seed(seed);
        Self { knowledge, thinking, skill, random, round: None, move_at: None, guess: None }
    }

    pub fn poll_move(&mut self, quiz: &QuizState, now: Moment) -> Option<Move> {
        if !quiz.may_buzz() && !quiz.awaits_answer() {
            self.rest();
            // After a pause, a question for everyone goes on in the same round.
            self.round.take_if(|_| quiz.mode == QuizMode::Everyone);
            let is_answering = quiz.is_answering() && self.round == Some(quiz.round);
            return self
                .guess
                .take_if(|_| is_answering)
                .map(|guess| Move::Guess(quiz.round, guess));
        }
        if self.round.replace(quiz.round) != Some(quiz.round) {
            let (shortest, longest) = (*self.thinking.start(), *self.thinking.end());
            let thinking = shortest + longest.saturating_sub(shortest).mul_f64(self.random.f64());
            self.guess = self.think(quiz);
            self.move_at = self.guess.is_some().then_some(now + thinking);
        }
        self.move_at.take_if(|at| *at <= now)?;
        match quiz.mode {
            QuizMode::Buzzer => Some(Move::Buzz(quiz.round)),
            QuizMode::Everyone => self.guess.take().map(|guess| Move::Guess(quiz.round, guess)),
        }
    }

    /// Cancels the planned move.
    pub fn rest(&mut self) {
        self.move_at = None;
    }

    pub fn deadline(&self) -> Option<Moment> {
        self.move_at
    }

    fn think(&mut self, quiz: &QuizState) -> Option<String> {
        let mut candidates = match &self.knowledge {
            Knowledge::Entries(entries) => entries.iter().map(String::as_str).collect(),
            Knowledge::Pack(pack) => recall(pack, quiz, self.random.f64() < self.skill),
        };
        self.random.shuffle(&mut candidates);
        let is_untried = |guess: &&str| !quiz.wrong_answers().any(|it| is_same(it, guess));
        candidates.into_iter().find(is_untried).map(str::to_owned)
    }
}

/// The right answer, or else the wrong ones that a person might give.
fn recall<'a>(pack: &'a [Question], quiz: &'a QuizState, remembers: bool) -> Vec<&'a str> {
    let is_asked = |question: &&Question| {
        question.text() == quiz.question
            && (quiz.choices.is_empty() || quiz.choices.iter().any(|it| it == question.answer()))
    };
    let choices = quiz.choices.iter().map(String::as_str);
    match pack.iter().find(is_asked) {
        Some(question) if remembers => vec![question.answer()],
        Some(question) if quiz.choices.is_empty() => plausible_answers(question, pack),
        Some(question) => {
            choices.filter(|it| !question.answers().iter().any(|right| right == it)).collect()
        }
        None if quiz.choices.is_empty() => pack.iter().map(Question::answer).collect(),
        None => choices.collect(),
    }
}
