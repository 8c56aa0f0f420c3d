//! What players and watchers may see of a game.

use std::collections::HashMap;

use super::{Game, Stage};
use crate::model::{
    Attempt, GivenAnswer, OwnAnswer, Phase, PlayerId, Question, QuizMode, QuizState, Rank, Reveal,
    limits,
};
use crate::quiz::contestants;

pub struct View<'a>(pub(super) &'a Game);

impl View<'_> {
    /// What a watcher sees. It holds nothing of any answer to a question that everyone is still answering.
    pub fn state(&self) -> QuizState {
        let game = self.0;
        let question = (game.is_asking() || game.stage == Stage::Revealed).then(|| game.question());
        let (players, answered) = self.attendance();
        QuizState {
            seats: game.seats,
            mode: game.options.mode,
            phase: self.phase(),
            round: game.round,
            ends_at: game.clock.end(),
            length: game.clock.length(),
            number: game.asked,
            total: game.questions.len() as u16,
            question: question.map_or("", Question::text).to_owned(),
            choices: question.map_or(&[][..], Question::choices).to_vec(),
            labels: question.map(Question::labels).unwrap_or_default(),
            reveal: question.filter(|_| game.stage == Stage::Revealed).map(|it| self.reveal(it)),
            players,
            answered,
            attempts: question.map(|it| self.attempts(it)).unwrap_or_default(),
            ranking: self.leaders(),
            own: None,
            own_answer: None,
        }
    }

    /// What only each contestant sees: their rank and their answer.
    pub fn own_parts(&self) -> HashMap<PlayerId, (Rank, Option<OwnAnswer>)> {
        let game = self.0;
        let is_out = game.stage == Stage::Revealed && game.options.mode == QuizMode::Everyone;
        let given = game.book.to(game.asked).iter().filter(|it| is_out && !it.text.is_empty());
        let given = HashMap::<_, _>::from_iter(given.map(|it| (it.player, it)));
        let part = |(id, rank)| {
            let sealed = game.contestants[&id].sealed.as_ref().map(|it| (it, 0));
            let answer = sealed.or(given.get(&id).map(|it| (*it, it.points)));
            (id, (rank, answer.map(|(it, points)| OwnAnswer { text: it.text.clone(), points })))
        };
        contestants::ranking(&game.contestants).into_iter().map(part).collect()
    }

    pub(super) fn leaders(&self) -> Vec<Rank> {
        let ranks = contestants::ranking(&self.0.contestants).into_iter();
        ranks.map(|(_, rank)| rank).take(limits::SEATS.into()).collect()
    }

    fn phase(&self) -> Phase {
        match self.0.stage {
            Stage::Over => Phase::Over,
            _ if self.0.clock.is_stopped() => Phase::Paused,
            Stage::Lobby => Phase::Lobby,
            Stage::Starting => Phase::Starting,
            Stage::Open(_) | Stage::Collecting => Phase::Open,
            Stage::Answering(buzz) => Phase::Answering(self.0.contestants[&buzz.by].name.clone()),
            Stage::Missed => Phase::Missed,
            Stage::Revealed => Phase::Revealed,
        }
    }

    /// How many play, and how many have answered.
    fn attendance(&self) -> (u32, u32) {
        let (all, booked) = (self.0.contestants.values(), self.0.book.to(self.0.asked));
        let (players, answered) = match (self.0.stage, self.0.options.mode) {
            (Stage::Revealed, QuizMode::Everyone) => {
                (booked.len(), booked.iter().filter(|it| !it.text.is_empty()).count())
            }
            (Stage::Over, _) => (all.len(), 0),
            _ => (
                all.clone().filter(|it| it.present || it.sealed.is_some()).count(),
                all.filter(|it| it.sealed.is_some()).count(),
            ),
        };
        (players as u32, answered as u32)
    }

    fn reveal(&self, question: &Question) -> Reveal {
        let Game { book, asked, options, .. } = self.0;
        let spread = match options.mode {
            QuizMode::Buzzer => Vec::new(),
            QuizMode::Everyone => book.spread(*asked, question, options.shows_wrong),
        };
        Reveal {
            answer: question.answer().to_owned(),
            explanation: question.explanation().to_owned(),
            spread,
        }
    }

    fn attempts(&self, question: &Question) -> Vec<Attempt> {
        let Game { book, asked, options, contestants, .. } = self.0;
        let attempt = |it: &GivenAnswer| {
            let is_harmless =
                it.is_right() || it.text.is_empty() || question.choices().contains(&it.text);
            Attempt {
                name: contestants[&it.player].name.clone(),
                answer: (is_harmless || options.shows_wrong).then(|| it.text.clone()),
                correct: it.is_right(),
                thinking: it.thinking,
            }
        };
        let given = book.to(*asked).iter().filter(|_| options.mode == QuizMode::Buzzer);
        let mut attempts = Vec::from_iter(given.map(attempt));
        // Screens show the verdict on the last attempt.
        attempts.sort_by_key(|it| it.correct);
        attempts
    }
}
