//! The course of one game. Inputs are `handle_*`, outputs are `poll_*`, and time is an argument.

mod review;
mod view;

use std::collections::VecDeque;
use std::time::Duration;

pub use review::Review;
pub use view::View;

use super::clock::Clock;
use super::contestants::{Contestant, Contestants};
use super::event::{Judgement, QuizEvent};
use super::judge::Judge;
use super::scorebook::Scorebook;
use super::timing::{
    self, BUZZ_WINDOW, PAUSE, PAUSE_AFTER_MISS, PAUSE_AFTER_RESTART, TIME_TO_BUZZ, TIME_TO_RETURN,
};
use crate::model::{
    Acceptance, BuzzRound, Cause, GivenAnswer, Moment, Name, Overruling, PlayerId, Question,
    QuizConfig, QuizMode, QuizNote, QuizOptions, QuizProgress, QuizStep, Refusal, StoredQuiz,
    Verdict, earliest, limits, text,
};

#[derive(Clone, Copy, PartialEq)]
struct Buzz {
    by: PlayerId,
    thinking: Duration,
}

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    Lobby,
    Starting,
    /// The buzzers are live. Holds the best buzz so far, and until when other buzzes still count.
    Open(Option<(Buzz, Moment)>),
    Answering(Buzz),
    Missed,
    /// Everyone answers.
    Collecting,
    Revealed,
    Over,
}

pub struct Game {
    /// That of the command that started it.
    number: u32,
    questions: Vec<Question>,
    options: QuizOptions,
    judge: Judge,
    random: fastrand::Rng,
    seats: Option<u8>,
    contestants: Contestants,
    book: Scorebook,
    stage: Stage,
    clock: Clock,
    awaits_return_until: Option<Moment>,
    round: BuzzRound,
    /// How many questions have been asked.
    asked: u16,
    events: VecDeque<QuizEvent>,
    notes: VecDeque<QuizNote>,
    noted: QuizProgress,
    has_changed_phase: bool,
}

impl Game {
    /// A game that starts when its seats are taken.
    pub fn standalone(config: QuizConfig, seats: u8) -> Self {
        Self { seats: Some(seats), ..Self::waiting(0, config) }
    }

    /// A round on a canvas, which starts now and is open to all.
    pub fn round(number: u32, config: QuizConfig, now: Moment) -> Self {
        let mut game = Self::waiting(number, config);
        game.enter(Stage::Starting, PAUSE, now);
        game
    }

    /// A round that goes on, once somebody is back, with the first question that had not ended.
    pub fn restored(stored: StoredQuiz, name_of: impl Fn(PlayerId) -> Name) -> Self {
        let StoredQuiz { number, config, progress, answers } = stored;
        let secret =
            config.secret.wrapping_add(1 + answers.len() as u64 + u64::from(progress.closed));
        let mut game = Self::waiting(number, QuizConfig { secret, ..config });
        (game.asked, game.noted) = (progress.closed, progress);
        for answer in answers {
            let seat = game.contestants.entry(answer.player);
            seat.or_insert_with_key(|&id| Contestant::new(name_of(id)));
            game.book(answer);
        }
        game.notes.clear();
        if progress.is_over {
            game.stage = Stage::Over;
        } else if game.options.is_manual && progress.closed > 0 && !progress.is_asking {
            game.stage = Stage::Revealed;
        }
        if progress.is_paused && !progress.is_over {
            game.clock.stop(Moment::START);
        }
        game
    }

    fn waiting(number: u32, config: QuizConfig) -> Self {
        Self {
            number,
            judge: Judge::new(&config),
            random: fastrand::Rng::with_seed(config.secret),
            questions: config.questions,
            options: config.options,
            seats: None,
            contestants: Contestants::new(),
            book: Scorebook::default(),
            stage: Stage::Lobby,
            clock: Clock::default(),
            awaits_return_until: None,
            round: BuzzRound::default(),
            asked: 0,
            events: VecDeque::new(),
            notes: VecDeque::new(),
            noted: QuizProgress::default(),
            has_changed_phase: true,
        }
    }

    pub fn view(&self) -> View<'_> {
        View(self)
    }

    pub fn review(&self) -> Review<'_> {
        Review(self)
    }

    pub fn is_standalone(&self) -> bool {
        self.seats.is_some()
    }

    /// When the game ended, if it has.
    pub fn ended_at(&self) -> Option<Moment> {
        (self.stage == Stage::Over).then(|| self.clock.end())
    }

    /// Gives a player a seat, or gives theirs back. Where everyone answers, there is always one more.
    pub fn handle_arrival(
        &mut self,
        id: PlayerId,
        name: &Name,
        now: Moment,
    ) -> Result<(), Refusal> {
        let is_full = |&seats: &u8| self.contestants.len() >= seats.into();
        if let Some(seats) = self.seats.filter(|_| !self.contestants.contains_key(&id)) {
            if is_full(&seats) && self.options.mode == QuizMode::Buzzer {
                let seats = text::count(seats.into(), "seat");
                let why = format!(
                    "the game is full ({seats}), but you can watch; in a terminal, with `join --watch`"
                );
                return Err(Cause::GameFull.refusal(why));
            }
            self.events.push_back(QuizEvent::Seated(name.clone()));
        }
        self.contestants.entry(id).or_insert_with(|| Contestant::new(name.clone())).present = true;
        match (self.stage, self.seats) {
            (Stage::Lobby, None) => self.enter(Stage::Starting, PAUSE_AFTER_RESTART, now),
            (Stage::Lobby, Some(seats)) if self.contestants.len() >= seats.into() => {
                self.enter(Stage::Starting, PAUSE, now)
            }
            _ => {}
        }
        Ok(())
    }

    /// A player who leaves keeps seat and score, except in the lobby or if they never answered in
    /// a round on a canvas.
    pub fn handle_departure(&mut self, id: PlayerId, now: Moment) {
        let Some(contestant) = self.contestants.get_mut(&id) else { return };
        if self.stage == Stage::Collecting && contestant.present && contestant.sealed.is_none() {
            self.awaits_return_until = Some(now + TIME_TO_RETURN);
        }
        contestant.present = false;
        let (name, has_answered) = (contestant.name.clone(), contestant.has_answered);
        match self.stage {
            Stage::Lobby if self.is_standalone() => {
                self.events.push_back(QuizEvent::Unseated(name))
            }
            Stage::Open(Some((buzz, _))) | Stage::Answering(buzz) if buzz.by == id => return,
            _ if has_answered || self.is_standalone() => return,
            _ => {}
        }
        self.contestants.remove(&id);
    }

    pub fn handle_renamed(&mut self, id: PlayerId, name: &Name) {
        self.contestants.entry(id).and_modify(|it| it.name = name.clone());
    }

    /// Records a player's round trip, from the reply to the ping that opened the round.
    pub fn handle_echo(&mut self, id: PlayerId, round: BuzzRound, now: Moment) {
        if let (Stage::Open(_), Some(contestant)) = (self.stage, self.contestants.get_mut(&id))
            && round == self.round
        {
            contestant.round_trip.get_or_insert(self.clock.elapsed(now).min(BUZZ_WINDOW));
        }
    }

    pub fn handle_buzz(&mut self, by: PlayerId, round: BuzzRound, now: Moment) {
        self.handle_time(now);
        let is_live = round == self.round && !self.clock.is_stopped();
        let contestant = self.contestants.get_mut(&by).filter(|it| it.may_buzz() && is_live);
        let (Stage::Open(best), Some(contestant)) = (&mut self.stage, contestant) else { return };
        let round_trip = *contestant.round_trip.get_or_insert_default();
        let thinking = self.clock.elapsed(now).saturating_sub(round_trip);
        let (leader, _) = best.get_or_insert((Buzz { by, thinking }, now + BUZZ_WINDOW));
        if thinking < leader.thinking {
            *leader = Buzz { by, thinking };
        }
    }

    /// Returns whether it counts. One that was on its way when the clock stopped still does.
    pub fn handle_guess(
        &mut self,
        by: PlayerId,
        round: BuzzRound,
        guess: &str,
        now: Moment,
    ) -> bool {
        self.handle_time(now);
        let has_turn = match self.stage {
            Stage::Answering(buzz) => buzz.by == by,
            Stage::Collecting => self.contestants.get(&by).is_some_and(|it| it.sealed.is_none()),
            _ => false,
        };
        if !has_turn || round != self.round {
            return false;
        }
        let choice = self.question().choices().iter().find(|it| *it == guess).cloned();
        let guess = choice.unwrap_or_else(|| text::clean(guess, limits::ANSWER_COLUMNS));
        match self.stage {
            _ if guess.is_empty() => return false,
            Stage::Answering(buzz) => self.record_attempt(buzz, guess, now),
            _ => {
                let answer = self.judged(Buzz { by, thinking: self.clock.elapsed(now) }, guess);
                let seal =
                    |it: &mut Contestant| (it.sealed, it.has_answered) = (Some(answer), true);
                self.contestants.entry(by).and_modify(seal);
            }
        }
        true
    }

    /// Makes answers right, or wrong again. With a buzzer, the first ends its question if that is still
    /// on. Whoever has been right since keeps their points.
    pub fn handle_overruled(
        &mut self,
        acceptance: &Acceptance,
        is_accepted: bool,
        now: Moment,
    ) -> Option<Overruling> {
        if acceptance.quiz != self.number {
            return None;
        }
        let is_present = acceptance.question == self.asked;
        for (id, gain) in self.book.overrule(acceptance, is_accepted) {
            let contestant = self.contestants.get_mut(&id)?;
            contestant.score += gain;
            if is_present && self.options.mode == QuizMode::Buzzer {
                contestant.blocked = !is_accepted;
            }
        }
        let first = &self.contestants.get(&acceptance.gains.first().filter(|_| is_accepted)?.0)?;
        let overruling = acceptance.overruling(first.name.clone());
        let (score, ranking) = (first.score, self.view().leaders());
        self.events.push_back(QuizEvent::Overruled {
            overruling: overruling.clone(),
            score,
            ranking,
        });
        if is_present && self.is_asking() {
            self.reveal(now);
        }
        Some(overruling)
    }

    /// Says why the host cannot take a step now, if that is so.
    pub fn check_step(&self, step: QuizStep) -> Result<(), &'static str> {
        Err(match step {
            QuizStep::Start if !self.is_waiting() => "the quiz has started already",
            QuizStep::Start | QuizStep::Next
                if self.stage == Stage::Lobby && self.contestants.is_empty() =>
            {
                "nobody has joined the quiz yet"
            }
            QuizStep::Resume if !self.clock.is_stopped() => "the quiz is not paused",
            QuizStep::Extend(_) if !self.is_asking() => "no question is on",
            QuizStep::Extend(_) if self.stage == Stage::Missed => {
                "the buzzers are about to open again"
            }
            _ => return Ok(()),
        })
    }

    pub fn handle_step(&mut self, step: QuizStep, now: Moment) {
        match (step, self.stage) {
            (_, Stage::Over) => {}
            (QuizStep::Pause, _) => self.pause(now),
            (QuizStep::Resume, _) => self.resume(now),
            (QuizStep::Extend(more), Stage::Open(_) | Stage::Answering(_) | Stage::Collecting) => {
                self.clock.extend(more)
            }
            (QuizStep::Extend(_), _) => {}
            (QuizStep::Start | QuizStep::Next, stage) => {
                self.resume(now);
                match (step, stage) {
                    (_, Stage::Lobby) => self.enter(Stage::Starting, PAUSE, now),
                    (QuizStep::Start, _) => {}
                    _ if self.is_asking() => self.reveal(now),
                    _ => self.ask_next(now),
                }
            }
        }
    }

    pub fn handle_time(&mut self, now: Moment) {
        self.awaits_return_until.take_if(|until| *until <= now);
        let is_due = self.deadline().is_some_and(|deadline| deadline <= now);
        match self.stage {
            Stage::Collecting if is_due || self.have_all_answered() => self.reveal(now),
            _ if !is_due => {}
            Stage::Starting | Stage::Revealed => self.ask_next(now),
            Stage::Open(Some((buzz, _))) => self.start_answering(buzz, now),
            Stage::Open(None) => self.reveal(now),
            Stage::Answering(buzz) => self.record_attempt(buzz, String::new(), now),
            Stage::Missed => self.open(Stage::Open(None), TIME_TO_BUZZ, now),
            Stage::Lobby | Stage::Collecting | Stage::Over => {}
        }
    }

    pub fn deadline(&self) -> Option<Moment> {
        match self.stage {
            Stage::Open(Some((_, until))) => Some(until),
            _ => earliest([self.clock.deadline(), self.awaits_return_until]),
        }
    }

    pub fn poll_event(&mut self) -> Option<QuizEvent> {
        self.events.pop_front()
    }

    /// The answers come ahead of the progress that they have led to.
    pub fn poll_note(&mut self) -> Option<QuizNote> {
        let progress = self.progress();
        self.notes.pop_front().or_else(|| {
            let is_new = std::mem::replace(&mut self.noted, progress) != progress;
            is_new.then_some(QuizNote::Progress(self.number, progress))
        })
    }

    /// Whether a new phase has begun since the last call.
    pub fn poll_moved_on(&mut self) -> bool {
        std::mem::take(&mut self.has_changed_phase)
    }

    fn progress(&self) -> QuizProgress {
        QuizProgress {
            closed: self.asked - u16::from(self.is_asking()),
            is_asking: self.is_asking() || self.noted.is_asking && self.is_waiting(),
            is_paused: self.clock.is_stopped(),
            is_over: self.stage == Stage::Over,
        }
    }

    fn is_waiting(&self) -> bool {
        matches!(self.stage, Stage::Lobby | Stage::Starting)
    }

    fn is_asking(&self) -> bool {
        !matches!(self.stage, Stage::Lobby | Stage::Starting | Stage::Revealed | Stage::Over)
    }

    fn have_all_answered(&self) -> bool {
        let all = || self.contestants.values();
        !self.clock.is_stopped()
            && self.awaits_return_until.is_none()
            && all().all(|it| it.sealed.is_some() || !it.present)
            && all().any(|it| it.present)
    }

    fn question(&self) -> &Question {
        &self.questions[usize::from(self.asked) - 1]
    }

    fn enter(&mut self, stage: Stage, length: Duration, now: Moment) {
        (self.stage, self.has_changed_phase, self.awaits_return_until) = (stage, true, None);
        self.clock.set(length, now);
    }

    fn pause(&mut self, now: Moment) {
        if let Stage::Open(Some((buzz, _))) = self.stage {
            self.start_answering(buzz, now);
        }
        self.clock.stop(now);
    }

    /// Buzzers open afresh, so that everybody starts together.
    fn resume(&mut self, now: Moment) {
        if self.clock.go_on(now) && self.stage == Stage::Open(None) {
            self.open(self.stage, self.clock.end().since(now).max(BUZZ_WINDOW), now);
        }
    }

    fn ask_next(&mut self, now: Moment) {
        // Only after a restart has the next question been tried before.
        let tried = self.book.to(self.asked + 1);
        for (id, contestant) in &mut self.contestants {
            contestant.blocked = tried.iter().any(|it| it.player == *id);
        }
        let Some(question) = self.questions.get(usize::from(self.asked)).cloned() else {
            self.events.push_back(QuizEvent::Ended(self.view().leaders()));
            if self.is_standalone() {
                self.events.push_back(QuizEvent::Recorded(self.review().record()));
            }
            return self.enter(Stage::Over, Duration::ZERO, now);
        };
        self.asked += 1;
        let stage = match self.options.mode {
            QuizMode::Buzzer => Stage::Open(None),
            QuizMode::Everyone => Stage::Collecting,
        };
        self.open(stage, timing::limit(&question, self.options), now);
        let (number, total) = (self.asked, self.questions.len() as u16);
        self.events.push_back(QuizEvent::Asked { number, total, question });
    }

    fn open(&mut self, stage: Stage, length: Duration, now: Moment) {
        self.round = BuzzRound(self.random.u32(1..));
        for contestant in self.contestants.values_mut() {
            contestant.round_trip = None;
        }
        self.enter(stage, length, now);
    }

    fn start_answering(&mut self, buzz: Buzz, now: Moment) {
        let name = self.contestants[&buzz.by].name.clone();
        self.events.push_back(QuizEvent::Buzzed { name, thinking: buzz.thinking });
        self.enter(Stage::Answering(buzz), timing::after_buzz(self.question()), now);
    }

    fn judged(&self, Buzz { by, thinking }: Buzz, text: String) -> GivenAnswer {
        let (if_right, if_wrong) = timing::stakes(self.question(), self.options, thinking);
        let (verdict, points) = match !text.is_empty() && self.judge.accepts(self.question(), &text)
        {
            true => (Verdict::Right, if_right),
            false => (Verdict::Wrong, if_wrong),
        };
        GivenAnswer { question: self.asked, player: by, text, thinking, verdict, points }
    }

    /// Makes an answer count.
    fn book(&mut self, answer: GivenAnswer) -> Judgement {
        let contestant =
            self.contestants.get_mut(&answer.player).expect("whoever answers keeps their seat");
        (contestant.score, contestant.has_answered) =
            (contestant.score.saturating_add(answer.points), true);
        self.notes.push_back(QuizNote::Answer(self.number, answer.clone()));
        self.book.add(answer.clone());
        Judgement { name: contestant.name.clone(), answer, score: contestant.score }
    }

    fn record_attempt(&mut self, buzz: Buzz, text: String, now: Moment) {
        let judgement = self.book(self.judged(buzz, text));
        let is_wrong = !judgement.answer.is_right();
        self.contestants.entry(buzz.by).and_modify(|it| it.blocked = is_wrong);
        self.events.push_back(QuizEvent::Judged { judgement, ranking: self.view().leaders() });
        let has_room = self.book.to(self.asked).len() < limits::SEATS.into();
        if is_wrong && has_room && self.contestants.values().any(Contestant::may_buzz) {
            self.enter(Stage::Missed, PAUSE_AFTER_MISS, now);
        } else {
            self.reveal(now);
        }
    }

    /// Whoever is present and has been silent is on record too.
    fn open_sealed(&mut self, now: Moment) {
        let thinking = self.clock.elapsed(now);
        let sealed =
            self.contestants.iter_mut().map(|(&by, it)| (by, it.sealed.take(), it.present));
        let mut judgements = Vec::new();
        for (by, answer, is_present) in Vec::from_iter(sealed) {
            let silence = || is_present.then(|| self.judged(Buzz { by, thinking }, String::new()));
            judgements.extend(answer.or_else(silence).map(|it| self.book(it)));
        }
        self.events.push_back(QuizEvent::Closed { judgements, ranking: self.view().leaders() });
    }

    fn reveal(&mut self, now: Moment) {
        if self.stage == Stage::Collecting {
            self.open_sealed(now);
        }
        self.events.push_back(QuizEvent::Revealed(self.question().answer().to_owned()));
        self.enter(Stage::Revealed, timing::reveal(self.question(), self.options), now);
    }
}
