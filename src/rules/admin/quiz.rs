//! The commands that run a quiz.

use std::collections::BTreeMap;

use super::change::Change;
use super::decision::{Decided, decide};
use crate::model::text::count;
use crate::model::{Acceptance, Name, PlayerId, QuizConfig, QuizStep, limits, span};
use crate::rules::players::Players;

/// Looks up a player's wrong answer to a question, or else their latest, in the quiz that is on.
pub type FindMiss<'a> = &'a dyn Fn(PlayerId, Option<u16>) -> Option<Acceptance>;

pub fn start(config: QuizConfig) -> Decided {
    if !(1..=limits::QUESTIONS_PER_GAME.into()).contains(&config.questions.len()) {
        return Err(format!("a quiz has 1 to {} questions", limits::QUESTIONS_PER_GAME));
    }
    if config.options.time > *limits::QUESTION_TIME.end() {
        return Err(too_long());
    }
    let length = count(config.questions.len() as u64, "question");
    decide([Change::StartQuiz(config)], format!("started a quiz of {length}"))
}

pub fn step(step: QuizStep) -> Decided {
    let summary = match step {
        QuizStep::Start => "started the quiz with those who are there".to_owned(),
        QuizStep::Next => "moved the quiz on".to_owned(),
        QuizStep::Pause => "paused the quiz".to_owned(),
        QuizStep::Resume => "resumed the quiz".to_owned(),
        QuizStep::Extend(more) if more > *limits::QUESTION_TIME.end() => return Err(too_long()),
        QuizStep::Extend(more) => format!("gave the question {} more", span(more)),
    };
    decide([Change::QuizStep(step)], summary)
}

pub fn accept(players: &Players, name: &Name, question: Option<u16>, find: FindMiss) -> Decided {
    let (id, player) = players.find(name)?;
    let mut selves = [id].into_iter().chain(players.followers(id));
    let acceptance = selves.find_map(|id| find(id, question)).ok_or_else(|| {
        let place = question.map(|it| format!(" to question {it}")).unwrap_or_default();
        format!("{} has no wrong answer{place} in the latest quiz left to accept", player.name)
    })?;
    // Players who have been merged since gain as one.
    let mut gains = BTreeMap::new();
    for &(id, gain) in &acceptance.gains {
        *gains.entry(players.resolve(id)).or_default() += gain;
    }
    let mut changes = Vec::new();
    for (id, gain) in gains {
        let turns = players.get(id).account.turns.with_bonus();
        changes.extend([Change::Points(id, gain), Change::Turns(id, turns)]);
    }
    let summary = format!("accepted {}", acceptance.overruling(player.name.clone()).subject());
    changes.push(Change::Accept(acceptance, true));
    decide(changes, summary)
}

fn too_long() -> String {
    format!("a question takes at most {}", span(*limits::QUESTION_TIME.end()))
}
