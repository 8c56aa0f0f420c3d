//! The results of a round's quizzes as rows. Quizzes count from 1 in each round.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use serde_json::json;

use super::rows::Rows;
use crate::model::{GivenAnswer, Name, QuizRecord, Verdict, ranked};

/// How a question went.
pub struct Outcome<'a> {
    pub right: usize,
    pub wrong: usize,
    pub silent: usize,
    pub commonest_mistake: Option<&'a str>,
}

impl<'a> Outcome<'a> {
    pub fn of(answers: &'a [(Name, GivenAnswer)]) -> Self {
        let (mut mistakes, right) =
            (BTreeMap::new(), answers.iter().filter(|it| it.1.is_right()).count());
        for (_, answer) in answers.iter().filter(|it| !it.1.is_right() && !it.1.text.is_empty()) {
            mistakes.entry(answer.text.to_lowercase()).or_insert((0, answer.text.as_str())).0 += 1;
        }
        let wrong = mistakes.values().map(|it| it.0).sum();
        let commonest_mistake =
            mistakes.into_values().min_by_key(|it| Reverse(it.0)).map(|it| it.1);
        Self { right, wrong, silent: answers.len() - right - wrong, commonest_mistake }
    }
}

pub fn by_player(quizzes: &[QuizRecord]) -> Rows<6> {
    let mut values = Vec::new();
    for (quiz, record) in (1..).zip(quizzes) {
        for (place, (name, score, answers)) in ranked(&record.players(), |it| it.1) {
            let right = answers.iter().filter(|it| it.is_right()).count();
            let wrong = answers.iter().filter(|it| !it.is_right() && !it.text.is_empty()).count();
            values.push([
                json!(quiz),
                json!(place),
                json!(name.as_str()),
                json!(score),
                json!(right),
                json!(wrong),
            ]);
        }
    }
    Rows { keys: ["quiz", "place", "player", "score", "right", "wrong"], values }
}

pub fn by_question(quizzes: &[QuizRecord]) -> Rows<8> {
    let mut values = Vec::new();
    for (quiz, record) in (1..).zip(quizzes) {
        for (number, question, answers) in record.by_question() {
            let Outcome { right, wrong, silent, commonest_mistake } = Outcome::of(answers);
            values.push([
                json!(quiz),
                json!(number),
                json!(question.text()),
                json!(question.answer()),
                json!(right),
                json!(wrong),
                json!(silent),
                json!(commonest_mistake),
            ]);
        }
    }
    let keys =
        ["quiz", "number", "question", "answer", "right", "wrong", "silent", "commonest_mistake"];
    Rows { keys, values }
}

pub fn by_answer(quizzes: &[QuizRecord]) -> Rows<9> {
    let mut values = Vec::new();
    for (quiz, record) in (1..).zip(quizzes) {
        for (number, question, answers) in record.by_question() {
            values.extend(answers.iter().map(|(name, it)| {
                [
                    json!(quiz),
                    json!(number),
                    json!(question.text()),
                    json!(name.as_str()),
                    json!(it.text),
                    json!(it.is_right()),
                    json!(it.verdict == Verdict::Accepted),
                    json!(it.points),
                    json!(it.thinking.as_millis()),
                ]
            }));
        }
    }
    let keys = [
        "quiz",
        "number",
        "question",
        "player",
        "answer",
        "correct",
        "accepted",
        "points",
        "thinking_ms",
    ];
    Rows { keys, values }
}
