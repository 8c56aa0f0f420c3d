//! What only the host may see of a game: the answers that have been judged.

use super::Game;
use crate::model::{
    Acceptance, GivenAnswer, Miss, Name, PlayerId, Question, QuizMode, QuizRecord, Verdict, limits,
    text,
};
use crate::quiz::timing;

pub struct Review<'a>(pub(super) &'a Game);

impl Review<'_> {
    /// The wrong answers, from the latest question back. Those that were typed come first.
    pub fn misses(&self, name_of: &impl Fn(PlayerId) -> Name) -> Vec<Miss> {
        let short = |answer: &str| text::clean(answer, limits::TITLE_COLUMNS);
        let to_question = |number: u16| {
            let question = self.question(number);
            let groups = self.0.book.groups(number, question, Verdict::Wrong);
            groups.into_iter().map(move |group| Miss {
                question: number,
                right_answer: short(question.answer()),
                answer: short(&group[0].text),
                name: name_of(group[0].player),
                count: group.len() as u32,
            })
        };
        let mut numbers = Vec::from_iter((1..=self.0.asked).rev());
        numbers.sort_by_key(|&number| !self.question(number).choices().is_empty());
        numbers.into_iter().flat_map(to_question).take(limits::LISTED_MISSES).collect()
    }

    /// What it would mean to accept a player's wrong answer to a question, or else their latest.
    pub fn acceptance(&self, player: PlayerId, question: Option<u16>) -> Option<Acceptance> {
        let Game { book, options, .. } = self.0;
        let is_meant = |it: &&GivenAnswer| {
            // Whoever has buzzed may have said the answer aloud.
            let is_answer = !it.text.is_empty() || options.mode == QuizMode::Buzzer;
            it.player == player
                && !it.is_right()
                && is_answer
                && question.is_none_or(|number| number == it.question)
        };
        let own = book.all().iter().rfind(is_meant)?;
        let question = self.question(own.question);
        let groups = book.groups(own.question, question, Verdict::Wrong);
        let alike = groups.iter().filter(|group| group.contains(&own)).flatten();
        let all = [own].into_iter().chain(alike.copied().filter(|it| it.player != player));
        let gain = |it: &GivenAnswer| {
            (it.player, timing::stakes(question, *options, it.thinking).0 - it.points)
        };
        Some(Acceptance {
            quiz: self.0.number,
            question: own.question,
            answer: own.text.clone(),
            gains: all.map(gain).collect(),
        })
    }

    pub(super) fn record(&self) -> QuizRecord {
        let answers = self.0.book.all().iter().map(|it| (self.name(it), it.clone())).collect();
        QuizRecord { questions: self.0.questions.clone(), answers }
    }

    fn question(&self, number: u16) -> &Question {
        &self.0.questions[usize::from(number) - 1]
    }

    fn name(&self, answer: &GivenAnswer) -> Name {
        self.0.contestants[&answer.player].name.clone()
    }
}
