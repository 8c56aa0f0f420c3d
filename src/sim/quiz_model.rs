//! What a quiz round may do next and when, worked out naively from the moves that were sent.

use std::collections::{BTreeMap, BTreeSet};

use super::people_model::handle;
use crate::model::{Acceptance, Move, Phase, PlayerId, QuizState, StoredQuiz};
use crate::quiz::{Judgement, QuizEvent};

const PAUSE_MS: u64 = 2500;
const PAUSE_AFTER_MISS_MS: u64 = 1500;
const BUZZING_MS: u64 = 12_000;
/// The time that is added for reading a question of two letters.
const READING_MS: u64 = 80;
/// How long after the first buzz others still count.
const GATHERING_MS: u64 = 150;
const ANSWERING_MS: u64 = 12_000;
const FINAL_RANKING_MS: u64 = 8000;
/// The end of the pause after a restart, which depends on when somebody is back.
const UNKNOWN_MS: u64 = u64::MAX;

#[derive(Clone, Debug, PartialEq)]
enum Stage {
    /// Before the first question, and after each.
    Pause,
    /// The buzzers are open, or will be after the pause that follows a miss.
    Buzzing,
    Answering(String),
    Over,
}

#[derive(Debug)]
struct Round {
    number: u32,
    stage: Stage,
    /// When the stage ends if nobody does anything.
    ends_at_ms: u64,
    asked: u16,
    total: u16,
    scores: BTreeMap<String, i32>,
    /// Those who have answered the present question, and whether that ends it.
    attempted: BTreeSet<String>,
    is_answered: bool,
    /// The wrong answers that the host has not accepted, by player and question.
    missed: BTreeMap<(String, u16), String>,
    /// Whether the host has just ended the question by accepting an answer to it.
    is_cut_short: bool,
    paused_at_ms: Option<u64>,
}

#[derive(Default)]
pub struct QuizModel {
    round: Option<Round>,
    /// The moves sent in this round, by player and question: `None` for a buzz, or else a guess.
    moves: BTreeSet<(String, u16, Option<String>)>,
}

impl QuizModel {
    pub fn is_running(&self) -> bool {
        self.round.as_ref().is_some_and(|round| round.stage != Stage::Over)
    }

    pub fn start(&mut self, number: u32, total: u16, now_ms: u64) {
        assert!(!self.is_running(), "a quiz was started during another");
        self.moves.clear();
        self.round = Some(Round {
            number,
            stage: Stage::Pause,
            ends_at_ms: now_ms + PAUSE_MS,
            asked: 0,
            total,
            scores: BTreeMap::new(),
            attempted: BTreeSet::new(),
            is_answered: false,
            missed: BTreeMap::new(),
            is_cut_short: false,
            paused_at_ms: None,
        });
    }

    pub fn is_paused(&self) -> bool {
        self.round.as_ref().is_some_and(|round| round.paused_at_ms.is_some())
    }

    pub fn set_paused(&mut self, is_paused: bool, now_ms: u64) {
        let Some(round) = self.round.as_mut().filter(|it| it.stage != Stage::Over) else { return };
        round.ends_at_ms =
            round.ends_at_ms.saturating_add(round.paused_at_ms.map_or(0, |at_ms| now_ms - at_ms));
        round.paused_at_ms = is_paused.then_some(now_ms);
    }

    pub fn stop(&mut self) {
        self.round = None;
    }

    /// Whether it waits for the host, or for somebody to be back.
    pub fn is_held(&self) -> bool {
        self.is_paused() || self.round.as_ref().is_some_and(|round| round.ends_at_ms == UNKNOWN_MS)
    }

    /// A crash loses what was not stored yet, and invents nothing.
    pub fn restarted(
        &mut self,
        saved: Option<&StoredQuiz>,
        handle_of: impl Fn(PlayerId) -> String,
    ) {
        let before = self.round.take();
        let Some(StoredQuiz { number, config, progress, answers }) = saved else { return };
        assert!(
            before.filter(|it| it.number == *number).is_none_or(|it| progress.closed <= it.asked)
        );
        self.start(*number, config.questions.len() as u16, 0);
        let round = self.round.as_mut().expect("it has just been started");
        (round.asked, round.paused_at_ms) =
            (progress.closed, (progress.is_paused && !progress.is_over).then_some(0));
        (round.stage, round.ends_at_ms) =
            if progress.is_over { (Stage::Over, 0) } else { (Stage::Pause, UNKNOWN_MS) };
        for it in answers {
            *round.scores.entry(handle_of(it.player)).or_default() +=
                if it.is_right() { 5 } else { -1 };
            round.missed.extend(
                (!it.is_right()).then(|| ((handle_of(it.player), it.question), it.text.clone())),
            );
        }
    }

    pub fn somebody_who_missed(&self) -> Option<&String> {
        self.round.as_ref()?.missed.keys().next().map(|it| &it.0)
    }

    /// The host has accepted these players' answers, or has taken that back, perhaps in a later quiz.
    pub fn overruled(&mut self, answers: &Acceptance, players: &[&str], is_accepted: bool) {
        let Some(round) = self.round.as_mut().filter(|it| it.number == answers.quiz) else {
            return assert!(!is_accepted, "an answer was accepted with no quiz");
        };
        for &player in players {
            let (key, score) =
                ((player.to_owned(), answers.question), round.scores.get_mut(player));
            match (is_accepted, score) {
                (true, Some(score)) => {
                    assert_eq!(round.missed.remove(&key).as_ref(), Some(&answers.answer));
                    *score += 6;
                }
                (false, Some(score)) => {
                    round.missed.insert(key, answers.answer.clone());
                    *score -= 6;
                }
                (_, None) => assert!(!is_accepted, "{player} has not answered"),
            }
        }
        let is_asking = matches!(round.stage, Stage::Buzzing | Stage::Answering(_));
        round.is_cut_short = is_accepted && answers.question == round.asked && is_asking;
    }

    pub fn move_sent(&mut self, player: &str, question: u16, made: &Move) {
        let guess = match made {
            Move::Buzz(_) => None,
            Move::Guess(_, text) => Some(text.clone()),
        };
        self.moves.insert((player.to_owned(), question, guess));
    }

    /// Checks that the server was right to announce this now.
    pub fn handle_event(&mut self, event: &QuizEvent, now_ms: u64) {
        let round = self.round.as_mut().expect("an event came with no quiz on");
        let is_time_up = [now_ms, UNKNOWN_MS].contains(&round.ends_at_ms);
        let was_sent = |name: &str, guess: Option<&String>| {
            self.moves.contains(&(name.to_owned(), round.asked, guess.cloned()))
        };
        let (is_right, next, length_ms) = match (event, &round.stage) {
            (QuizEvent::Overruled { overruling, score, .. }, _) => {
                return assert_eq!(round.scores[&handle(&overruling.name)], *score);
            }
            (QuizEvent::Revealed(_), _) if round.is_cut_short => (true, Stage::Pause, PAUSE_MS),
            (QuizEvent::Asked { number, .. }, Stage::Pause) => {
                let is_next = *number == round.asked + 1 && *number <= round.total;
                (is_time_up && is_next, Stage::Buzzing, BUZZING_MS + READING_MS)
            }
            (QuizEvent::Buzzed { name, .. }, Stage::Buzzing) => {
                let name = handle(name);
                let may_buzz = !round.attempted.contains(&name) && !round.is_answered;
                (may_buzz && was_sent(&name, None), Stage::Answering(name), ANSWERING_MS)
            }
            (
                QuizEvent::Judged { judgement: Judgement { name, answer, score }, .. },
                Stage::Answering(answerer),
            ) => {
                let (correct, answer) = (&answer.is_right(), &answer.text);
                let before = round.scores.get(answerer).copied().unwrap_or(0);
                let is_right = handle(name) == *answerer
                    && if answer.is_empty() {
                        is_time_up
                    } else {
                        was_sent(answerer, Some(answer))
                    }
                    && *correct == (*answer == format!("a{}", round.asked))
                    && *score == before + if *correct { 5 } else { -1 };
                (is_right, Stage::Buzzing, PAUSE_AFTER_MISS_MS + BUZZING_MS)
            }
            (QuizEvent::Revealed(answer), Stage::Buzzing) => {
                let follows_attempt = now_ms + PAUSE_AFTER_MISS_MS + BUZZING_MS == round.ends_at_ms;
                let is_right = *answer == format!("a{}", round.asked);
                (is_right && (is_time_up || follows_attempt), Stage::Pause, PAUSE_MS)
            }
            (QuizEvent::Ended(_), Stage::Pause) => {
                (is_time_up && round.asked == round.total, Stage::Over, FINAL_RANKING_MS)
            }
            _ => (false, Stage::Over, 0),
        };
        assert!(is_right, "{event:?} came at {now_ms} ms in {round:?}");
        (round.stage, round.ends_at_ms, round.is_cut_short) = (next, now_ms + length_ms, false);
        round.paused_at_ms =
            round.paused_at_ms.and(Some(now_ms)).filter(|_| round.stage != Stage::Over);
        match event {
            QuizEvent::Asked { number, .. } => {
                (round.asked, round.is_answered) = (*number, false);
                round.attempted.clear();
            }
            QuizEvent::Judged { judgement: Judgement { name, answer, score }, .. } => {
                round.scores.insert(handle(name), *score);
                round.attempted.insert(handle(name));
                round.is_answered = answer.is_right();
                round.missed.extend(
                    (!answer.is_right())
                        .then(|| ((handle(name), round.asked), answer.text.clone())),
                );
            }
            _ => {}
        }
    }

    /// The server never waits for anything, so its quiz keeps time during faults as well.
    pub fn check_not_overdue(&self, now_ms: u64) {
        if let Some(round) = self.round.as_ref().filter(|_| self.is_running() && !self.is_paused())
        {
            let grace_ms = if round.stage == Stage::Buzzing { GATHERING_MS } else { 0 };
            assert!(now_ms < round.ends_at_ms + grace_ms, "overdue at {now_ms} ms: {round:?}");
        }
    }

    pub fn is_shown_by(&self, shown: Option<&QuizState>, now_ms: u64) -> bool {
        let (Some(round), Some(shown)) = (self.visible_round(now_ms), shown) else {
            return self.visible_round(now_ms).is_none() && shown.is_none();
        };
        let stage = match &shown.phase {
            Phase::Lobby | Phase::Starting | Phase::Revealed => Stage::Pause,
            Phase::Open | Phase::Missed => Stage::Buzzing,
            Phase::Answering(name) => Stage::Answering(handle(name)),
            Phase::Over => Stage::Over,
            Phase::Paused => round.stage.clone(),
        };
        let has_score = |(name, &score): (&String, &i32)| {
            shown.ranking.iter().any(|rank| handle(&rank.name) == *name && rank.score == score)
        };
        (shown.phase == Phase::Paused) == self.is_paused()
            && (&stage, shown.number) == (&round.stage, round.asked)
            && round.scores.iter().all(has_score)
    }

    pub fn summary(&self, now_ms: u64) -> String {
        format!("{:?}", self.visible_round(now_ms))
    }

    fn visible_round(&self, now_ms: u64) -> Option<&Round> {
        self.round.as_ref().filter(|round| round.stage != Stage::Over || now_ms < round.ends_at_ms)
    }
}
