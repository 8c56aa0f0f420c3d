//! What a quiz round may do next and when, worked out naively from the moves that were sent.

use std::collections::{BTreeMap, BTreeSet};

use super::people_model::handle;
use crate::model::{Attempt, Move, Phase, QuizState};
use crate::quiz::QuizEvent;

const PAUSE_MS: u64 = 2500;
const PAUSE_AFTER_MISS_MS: u64 = 1500;
const BUZZING_MS: u64 = 12_000;
/// The time that is added for reading a question of two letters.
const READING_MS: u64 = 80;
/// How long after the first buzz others still count.
const GATHERING_MS: u64 = 150;
const ANSWERING_MS: u64 = 12_000;
const FINAL_RANKING_MS: u64 = 8000;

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
    stage: Stage,
    /// When the stage ends if nobody does anything.
    ends_at_ms: u64,
    asked: u16,
    total: u16,
    scores: BTreeMap<String, i32>,
    /// Those who have answered the present question, and whether that ends it.
    attempted: BTreeSet<String>,
    is_answered: bool,
    /// The question of each player's latest wrong answer.
    missed: BTreeMap<String, u16>,
    /// Likewise for those that the host has accepted.
    accepted: Vec<(String, u16)>,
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

    pub fn start(&mut self, total: u16, now_ms: u64) {
        assert!(!self.is_running(), "a quiz was started during another");
        self.moves.clear();
        self.round = Some(Round {
            stage: Stage::Pause,
            ends_at_ms: now_ms + PAUSE_MS,
            asked: 0,
            total,
            scores: BTreeMap::new(),
            attempted: BTreeSet::new(),
            is_answered: false,
            missed: BTreeMap::new(),
            accepted: Vec::new(),
            is_cut_short: false,
            paused_at_ms: None,
        });
    }

    pub fn is_paused(&self) -> bool {
        self.round.as_ref().is_some_and(|round| round.paused_at_ms.is_some())
    }

    pub fn set_paused(&mut self, is_paused: bool, now_ms: u64) {
        let Some(round) = self.round.as_mut().filter(|it| it.stage != Stage::Over) else { return };
        round.ends_at_ms += round.paused_at_ms.map_or(0, |at_ms| now_ms - at_ms);
        round.paused_at_ms = is_paused.then_some(now_ms);
    }

    pub fn stop(&mut self) {
        self.round = None;
    }

    pub fn somebody_who_missed(&self) -> Option<&String> {
        self.round.as_ref()?.missed.keys().next()
    }

    /// The host has accepted a player's latest wrong answer.
    pub fn accepted(&mut self, player: &str) {
        let round = self.round.as_mut().expect("an answer was accepted with no quiz");
        let question = round.missed.remove(player).expect("no wrong answer was left to accept");
        *round.scores.get_mut(player).unwrap() += 6;
        round.accepted.push((player.to_owned(), question));
        round.is_cut_short =
            question == round.asked && matches!(round.stage, Stage::Buzzing | Stage::Answering(_));
    }

    /// The host has taken that back, perhaps in a later quiz.
    pub fn unaccepted(&mut self, player: &str) {
        let Some(round) = &mut self.round else { return };
        if let Some(index) = round.accepted.iter().rposition(|it| it.0 == player) {
            let (player, question) = round.accepted.remove(index);
            *round.scores.get_mut(&player).unwrap() -= 6;
            round.missed.entry(player).or_insert(question);
        }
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
        let is_time_up = now_ms == round.ends_at_ms;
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
            (QuizEvent::Judged { attempt, score, .. }, Stage::Answering(answerer)) => {
                let Attempt { name, answer, correct, .. } = attempt;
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
            QuizEvent::Judged { attempt, score, .. } => {
                round.scores.insert(handle(&attempt.name), *score);
                round.attempted.insert(handle(&attempt.name));
                round.is_answered = attempt.correct;
                round
                    .missed
                    .extend((!attempt.correct).then(|| (handle(&attempt.name), round.asked)));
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
            Phase::Lobby | Phase::Starting | Phase::Revealed(_) => Stage::Pause,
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
