//! The rules of one game. Inputs are `handle_*`, outputs are `poll_*`, and time is an argument.

use std::collections::VecDeque;
use std::time::Duration;

use super::contestants::{self, Contestant, Contestants};
use super::event::QuizEvent;
use super::judge::Judge;
use crate::model::{
    Attempt, BuzzRound, Moment, Name, Overruling, Phase, PlayerId, Question, QuizConfig, QuizState,
    Rank, Reason, Refusal, limits, text,
};

const PAUSE: Duration = Duration::from_millis(2500);
const PAUSE_AFTER_MISS: Duration = Duration::from_millis(1500);
/// A new question also gets some time for being read.
const TIME_TO_BUZZ: Duration = Duration::from_secs(12);
const READING_PER_LETTER: Duration = Duration::from_millis(40);
const TIME_TO_TYPE: Duration = Duration::from_secs(12);
const TIME_TO_CHOOSE: Duration = Duration::from_secs(6);
/// How long after the first buzz others still count. It is also the most that is allowed for a
/// round trip, and so the most that a client can gain by pretending to be slow.
const BUZZ_WINDOW: Duration = Duration::from_millis(150);

#[derive(Clone, Copy)]
struct Buzz {
    by: PlayerId,
    thinking: Duration,
}

#[derive(Clone, Copy)]
enum Stage {
    Lobby,
    Starting,
    /// Holds the best buzz so far, and until when other buzzes still count.
    Open(Option<(Buzz, Moment)>),
    Answering(Buzz),
    Missed,
    Revealed,
    Over,
}

pub struct Game {
    questions: Vec<Question>,
    judge: Judge,
    random: fastrand::Rng,
    seats: Option<u8>,
    contestants: Contestants,
    stage: Stage,
    since: Moment,
    length: Duration,
    /// While the clock is stopped, the time at which it stands.
    paused_at: Option<Moment>,
    round: BuzzRound,
    /// How many questions have been asked.
    asked: usize,
    attempts: Vec<Attempt>,
    events: VecDeque<QuizEvent>,
    points: VecDeque<(PlayerId, i32)>,
    has_changed_phase: bool,
}

impl Game {
    /// A game with `seats` starts when they are taken. One without starts now, and is open to all.
    pub fn new(quiz_config: QuizConfig, seats: Option<u8>, now: Moment) -> Self {
        Self {
            judge: Judge::new(&quiz_config),
            random: fastrand::Rng::with_seed(quiz_config.secret),
            questions: quiz_config.questions,
            seats,
            contestants: Contestants::new(),
            stage: if seats.is_some() { Stage::Lobby } else { Stage::Starting },
            since: now,
            length: PAUSE,
            paused_at: None,
            round: BuzzRound::default(),
            asked: 0,
            attempts: Vec::new(),
            events: VecDeque::new(),
            points: VecDeque::new(),
            has_changed_phase: true,
        }
    }

    pub fn is_standalone(&self) -> bool {
        self.seats.is_some()
    }

    /// When the game ended, if it has.
    pub fn ended_at(&self) -> Option<Moment> {
        matches!(self.stage, Stage::Over).then_some(self.since)
    }

    /// Gives a player a seat, or gives theirs back.
    pub fn handle_arrival(
        &mut self,
        id: PlayerId,
        name: &Name,
        now: Moment,
    ) -> Result<(), Refusal> {
        if let Some(contestant) = self.contestants.get_mut(&id) {
            contestant.present = true;
            return Ok(());
        }
        if let Some(seats) = self.seats.filter(|_| !matches!(self.stage, Stage::Lobby)) {
            let seats = text::count(seats.into(), "seat");
            return Err(Refusal::new(
                Reason::Full,
                format!(
                    "the game is full ({seats}), but you can watch; in a terminal, with `join --watch`"
                ),
            ));
        }
        self.contestants.insert(id, Contestant::new(name.clone()));
        if let Some(seats) = self.seats {
            self.events.push_back(QuizEvent::Seated(name.clone()));
            if self.contestants.len() == usize::from(seats) {
                self.enter(Stage::Starting, PAUSE, now);
            }
        }
        Ok(())
    }

    /// A player who leaves keeps seat and score, except in the lobby or if they never answered in
    /// a round on a canvas.
    pub fn handle_departure(&mut self, id: PlayerId) {
        let Some(contestant) = self.contestants.get_mut(&id) else { return };
        contestant.present = false;
        let (name, has_answered) = (contestant.name.clone(), contestant.has_answered);
        match self.stage {
            Stage::Lobby => self.events.push_back(QuizEvent::Unseated(name)),
            Stage::Open(Some((buzz, _))) | Stage::Answering(buzz) if buzz.by == id => return,
            _ if has_answered || self.is_standalone() => return,
            _ => {}
        }
        self.contestants.remove(&id);
    }

    /// Records a player's round trip, from the reply to the ping that opened the round.
    pub fn handle_echo(&mut self, id: PlayerId, round: BuzzRound, now: Moment) {
        if let (Stage::Open(_), Some(contestant)) = (self.stage, self.contestants.get_mut(&id))
            && round == self.round
        {
            contestant.round_trip.get_or_insert(now.since(self.since).min(BUZZ_WINDOW));
        }
    }

    pub fn handle_buzz(&mut self, by: PlayerId, round: BuzzRound, now: Moment) {
        self.handle_time(now);
        let contestant = self
            .contestants
            .get_mut(&by)
            .filter(|it| it.may_buzz() && round == self.round && self.paused_at.is_none());
        let (Stage::Open(best), Some(contestant)) = (&mut self.stage, contestant) else { return };
        let thinking =
            now.since(self.since).saturating_sub(*contestant.round_trip.get_or_insert_default());
        let (leader, _) = best.get_or_insert((Buzz { by, thinking }, now + BUZZ_WINDOW));
        if thinking < leader.thinking {
            *leader = Buzz { by, thinking };
        }
    }

    /// Returns whether the guess was accepted as right.
    pub fn handle_guess(
        &mut self,
        by: PlayerId,
        round: BuzzRound,
        guess: &str,
        now: Moment,
    ) -> bool {
        self.handle_time(now);
        let guess = text::clean(guess, limits::ANSWER_COLUMNS);
        match self.stage {
            Stage::Answering(buzz) if buzz.by == by && round == self.round && !guess.is_empty() => {
                let correct = self.judge.accepts(self.question(), &guess);
                self.record_attempt(buzz, guess, correct, now);
                correct
            }
            _ => false,
        }
    }

    pub fn has_missed(&self, id: PlayerId) -> bool {
        self.contestants.get(&id).is_some_and(|it| it.last_miss.is_some())
    }

    /// Makes a player's latest wrong answer a right one. If its question is still on, that ends it.
    /// Whoever has been right since keeps their points.
    pub fn handle_accept(&mut self, id: PlayerId, now: Moment) -> Option<Overruling> {
        let contestant = self.contestants.get_mut(&id)?;
        let (number, answer) = contestant.last_miss.take()?;
        contestant.accepted.push((number, answer.clone()));
        contestant.score += Overruling::POINTS;
        contestant.blocked &= number != self.asked;
        let (overruling, score) =
            (Overruling { name: contestant.name.clone(), answer }, contestant.score);
        let ranking = self.leaders();
        self.events.push_back(QuizEvent::Overruled {
            overruling: overruling.clone(),
            score,
            ranking,
        });
        let own = self.attempts.iter().position(|attempt| attempt.name == overruling.name);
        if let Some(index) = own.filter(|_| number == self.asked) {
            // Screens show the verdict on the last attempt.
            let attempt = self.attempts.remove(index);
            self.attempts.push(Attempt { correct: true, ..attempt });
            if !matches!(self.stage, Stage::Revealed) {
                self.reveal(now);
            }
        }
        Some(overruling)
    }

    /// Makes the latest answer that was accepted a wrong one again. A question that it has ended stays over.
    pub fn handle_unaccept(&mut self, id: PlayerId) {
        let Some(contestant) = self.contestants.get_mut(&id) else { return };
        let Some((number, answer)) = contestant.accepted.pop() else { return };
        contestant.score -= Overruling::POINTS;
        contestant.last_miss.get_or_insert((number, answer));
        for attempt in self.attempts.iter_mut().filter(|it| it.name == contestant.name) {
            attempt.correct &= number != self.asked;
        }
    }

    pub fn handle_renamed(&mut self, id: PlayerId, name: &Name) {
        let Some(contestant) = self.contestants.get_mut(&id) else { return };
        let old = std::mem::replace(&mut contestant.name, name.clone());
        for attempt in self.attempts.iter_mut().filter(|attempt| attempt.name == old) {
            attempt.name = name.clone();
        }
    }

    /// Nobody can buzz until [`Game::resume`]. An answer that is on its way still counts.
    pub fn pause(&mut self, now: Moment) {
        self.handle_time(now);
        if let Stage::Open(Some((buzz, _))) = self.stage {
            self.start_answering(buzz, now);
        }
        if self.ended_at().is_none() {
            self.paused_at.get_or_insert(now);
            self.has_changed_phase = true;
        }
    }

    /// Buzzers open afresh, so that everybody starts together.
    pub fn resume(&mut self, now: Moment) {
        let Some(paused_at) = self.paused_at.take() else { return };
        let left = (self.since + self.length).since(paused_at);
        match self.stage {
            Stage::Open(_) => self.open(left, now),
            stage => self.enter(stage, left, now),
        }
    }

    pub fn handle_time(&mut self, now: Moment) {
        if self.deadline().is_none_or(|deadline| now < deadline) {
            return;
        }
        match self.stage {
            Stage::Starting | Stage::Revealed => self.ask_next(now),
            Stage::Open(Some((buzz, _))) => self.start_answering(buzz, now),
            Stage::Open(None) => self.reveal(now),
            Stage::Answering(buzz) => self.record_attempt(buzz, String::new(), false, now),
            Stage::Missed => self.open(TIME_TO_BUZZ, now),
            Stage::Lobby | Stage::Over => {}
        }
    }

    pub fn deadline(&self) -> Option<Moment> {
        match self.stage {
            _ if self.paused_at.is_some() => None,
            Stage::Lobby | Stage::Over => None,
            Stage::Open(Some((_, until))) => Some(until),
            _ => Some(self.since + self.length),
        }
    }

    pub fn poll_event(&mut self) -> Option<QuizEvent> {
        self.events.pop_front()
    }

    /// What a verdict has added to a player's score.
    pub fn poll_points(&mut self) -> Option<(PlayerId, i32)> {
        self.points.pop_front()
    }

    /// Whether a new phase has begun since the last call.
    pub fn poll_moved_on(&mut self) -> bool {
        std::mem::take(&mut self.has_changed_phase)
    }

    /// Every contestant's rank, best first.
    pub fn ranking(&self) -> Vec<(PlayerId, Rank)> {
        contestants::ranking(&self.contestants)
    }

    /// What a watcher sees. It never holds the answer to a question that is still open.
    pub fn state(&self) -> QuizState {
        let question = self.questions[..self.asked].last().filter(|_| self.ended_at().is_none());
        QuizState {
            seats: self.seats,
            phase: match self.stage {
                _ if self.paused_at.is_some() => Phase::Paused,
                Stage::Lobby => Phase::Lobby,
                Stage::Starting => Phase::Starting,
                Stage::Open(_) => Phase::Open,
                Stage::Answering(buzz) => Phase::Answering(self.contestants[&buzz.by].name.clone()),
                Stage::Missed => Phase::Missed,
                Stage::Revealed => Phase::Revealed(self.question().answer().to_owned()),
                Stage::Over => Phase::Over,
            },
            round: self.round,
            ends_at: self.since + self.length,
            length: self.length,
            number: self.asked as u16,
            total: self.questions.len() as u16,
            question: question.map_or("", Question::text).to_owned(),
            choices: question.map_or(&[][..], Question::choices).to_vec(),
            attempts: self.attempts.clone(),
            ranking: self.leaders(),
            own: None,
        }
    }

    fn leaders(&self) -> Vec<Rank> {
        self.ranking().into_iter().map(|(_, rank)| rank).take(limits::SEATS.into()).collect()
    }

    fn question(&self) -> &Question {
        &self.questions[self.asked - 1]
    }

    fn enter(&mut self, stage: Stage, length: Duration, now: Moment) {
        (self.stage, self.since, self.length, self.has_changed_phase) = (stage, now, length, true);
        self.paused_at = self.paused_at.and(Some(now));
    }

    fn ask_next(&mut self, now: Moment) {
        self.attempts.clear();
        for contestant in self.contestants.values_mut() {
            contestant.blocked = false;
        }
        let Some(question) = self.questions.get(self.asked) else {
            self.events.push_back(QuizEvent::Ended(self.leaders()));
            return self.enter(Stage::Over, Duration::ZERO, now);
        };
        let (text, choices) = (question.text().to_owned(), question.choices().to_vec());
        let letters: usize = choices.iter().chain([&text]).map(|it| it.chars().count()).sum();
        self.asked += 1;
        let (number, total) = (self.asked as u16, self.questions.len() as u16);
        self.events.push_back(QuizEvent::Asked { number, total, text, choices });
        self.open(TIME_TO_BUZZ + READING_PER_LETTER * letters as u32, now);
    }

    fn open(&mut self, length: Duration, now: Moment) {
        self.round = BuzzRound(self.random.u32(1..));
        for contestant in self.contestants.values_mut() {
            contestant.round_trip = None;
        }
        self.enter(Stage::Open(None), length, now);
    }

    fn start_answering(&mut self, buzz: Buzz, now: Moment) {
        let name = self.contestants[&buzz.by].name.clone();
        self.events.push_back(QuizEvent::Buzzed { name, thinking: buzz.thinking });
        let length =
            if self.question().choices().is_empty() { TIME_TO_TYPE } else { TIME_TO_CHOOSE };
        self.enter(Stage::Answering(buzz), length, now);
    }

    fn record_attempt(
        &mut self,
        Buzz { by, thinking }: Buzz,
        answer: String,
        correct: bool,
        now: Moment,
    ) {
        let contestant =
            self.contestants.get_mut(&by).expect("whoever is answering keeps their seat");
        let points = if correct { QuizState::RIGHT } else { QuizState::WRONG };
        contestant.score += points;
        self.points.push_back((by, points));
        if !correct {
            contestant.last_miss = Some((self.asked, answer.clone()));
        }
        (contestant.has_answered, contestant.blocked) = (true, !correct);
        let (attempt, score) = (
            Attempt { name: contestant.name.clone(), answer, correct, thinking },
            contestant.score,
        );
        self.attempts.push(attempt.clone());
        self.events.push_back(QuizEvent::Judged { attempt, score, ranking: self.leaders() });
        let has_room = self.attempts.len() < limits::SEATS.into();
        if !correct && has_room && self.contestants.values().any(Contestant::may_buzz) {
            self.enter(Stage::Missed, PAUSE_AFTER_MISS, now);
        } else {
            self.reveal(now);
        }
    }

    fn reveal(&mut self, now: Moment) {
        self.events.push_back(QuizEvent::Revealed(self.question().answer().to_owned()));
        self.enter(Stage::Revealed, PAUSE, now);
    }
}
