//! Whole games, with time in the test's hands. Question N is `qN`, and its answer is `aN`.

mod bots;
mod everyone;

use std::time::Duration;

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::model::{
    BuzzRound, Moment, Move, Name, Phase, PlayerId, QuizMode, QuizOptions, QuizState, QuizStep,
};
use crate::testing::{numbered_questions, seeded};

#[derive(Clone, Copy, Debug)]
enum Step {
    Wait(u64),
    /// Until the game's next deadline.
    Next,
    Arrive(u32),
    Leave(u32),
    Echo(u32),
    Buzz(u32),
    /// With the number of the round before.
    StaleBuzz(u32),
    Right(u32),
    Say(u32, &'static str),
    Accept(u32),
    Host(QuizStep),
}
use Step::*;

struct Harness {
    game: Game,
    now: Moment,
    rounds: Vec<BuzzRound>,
}

impl Harness {
    fn new(questions: u16, seats: Option<u8>) -> Self {
        Self::with(questions, seats, QuizOptions { shows_wrong: true, ..QuizOptions::default() })
    }

    fn with(questions: u16, seats: Option<u8>, options: QuizOptions) -> Self {
        let config = QuizConfig {
            questions: numbered_questions(questions),
            options,
            ..QuizConfig::default()
        };
        Self {
            game: match seats {
                Some(seats) => Game::standalone(config, seats),
                None => Game::round(1, config, Moment::START),
            },
            now: Moment::START,
            rounds: vec![BuzzRound(0); 2],
        }
    }

    /// Three players, at the opening of the first of two questions.
    fn started() -> Self {
        let mut harness = Self::new(2, Some(3));
        harness.play(&[Arrive(1), Arrive(2), Arrive(3), Next]);
        harness
    }

    fn play(&mut self, steps: &[Step]) {
        for &step in steps {
            let (QuizState { round, number, .. }, now) = (self.game.view().state(), self.now);
            self.rounds.push(round);
            self.rounds.dedup();
            match step {
                Wait(ms) => self.now = now + Duration::from_millis(ms),
                Next => self.now = self.game.deadline().unwrap_or(now),
                Arrive(id) => {
                    _ = self.game.handle_arrival(PlayerId(id), &Name::lossy(&format!("p{id}")), now)
                }
                Accept(id) => {
                    let answers = self.game.review().acceptance(PlayerId(id), None);
                    answers.map(|it| self.game.handle_overruled(&it, true, now));
                }
                Host(step) => self.game.handle_step(step, now),
                Leave(id) => self.game.handle_departure(PlayerId(id), now),
                Echo(id) => self.game.handle_echo(PlayerId(id), round, now),
                Buzz(id) => self.game.handle_buzz(PlayerId(id), round, now),
                StaleBuzz(id) => self.game.handle_buzz(
                    PlayerId(id),
                    self.rounds[self.rounds.len().saturating_sub(2)],
                    now,
                ),
                Right(id) => {
                    _ = self.game.handle_guess(PlayerId(id), round, &format!("a{number}"), now)
                }
                Say(id, guess) => _ = self.game.handle_guess(PlayerId(id), round, guess, now),
            }
            self.game.handle_time(self.now);
        }
    }

    fn summary(&self) -> String {
        let QuizState { phase, number, ranking, reveal, .. } = self.game.view().state();
        let phase = match phase {
            Phase::Answering(name) => format!("{name} answers"),
            Phase::Revealed => format!("it was {}", reveal.unwrap().answer),
            other => format!("{other:?}"),
        };
        let ranks = ranking.iter().map(|it| format!("{it}{}", if it.blocked { "x" } else { "" }));
        format!("{number} {phase}: {}", Vec::from_iter(ranks).join(" "))
    }
}

#[test]
fn the_rules() {
    const EVEN: &str = "1. p1 (0) 1. p2 (0) 1. p3 (0)";
    const ONE_MISSED: &str = "1. p2 (0) 1. p3 (0) 3. p1 (-1)x";
    let miss = |id| [Buzz(id), Next, Say(id, "no")];
    let reopened = |more: &[Step]| [&miss(1)[..], &[Next], more].concat();
    let cases: &[(&str, &[Step], &str, &str)] = &[
        ("the fastest answers", &[Buzz(2), Wait(1), Buzz(1), Next], "1 p2 answers", EVEN),
        (
            "right scores 5",
            &[Buzz(2), Next, Right(2)],
            "1 it was a1",
            "1. p2 (5) 2. p1 (0) 2. p3 (0)",
        ),
        ("wrong costs 1, and blocks", &miss(1), "1 Missed", ONE_MISSED),
        ("silence is wrong", &[Buzz(1), Next, Next], "1 Missed", ONE_MISSED),
        ("an empty answer is none", &[Buzz(1), Next, Say(1, " \x07")], "1 p1 answers", EVEN),
        (
            "only the floor answers",
            &[Right(2), Buzz(1), Right(1), Next, Right(2)],
            "1 p1 answers",
            EVEN,
        ),
        ("a blocked buzzer is dead", &reopened(&[Buzz(1), Wait(500)]), "1 Open", ONE_MISSED),
        (
            "an old round's buzz is void",
            &reopened(&[StaleBuzz(2), Wait(500)]),
            "1 Open",
            ONE_MISSED,
        ),
        (
            "a beaten buzz is not kept",
            &[Buzz(1), Buzz(2), Next, Say(1, "no"), Buzz(3), Next, Wait(500)],
            "1 Open",
            ONE_MISSED,
        ),
        ("the others buzz again", &reopened(&[Buzz(3), Next]), "1 p3 answers", ONE_MISSED),
        (
            "all wrong ends it",
            &reopened(&[&miss(2)[..], &[Next], &miss(3)].concat()),
            "1 it was a1",
            "1. p1 (-1)x 1. p2 (-1)x 1. p3 (-1)x",
        ),
        ("time ends it", &[Next], "1 it was a1", EVEN),
        (
            "blocks end with the question",
            &reopened(&[Next, Next]),
            "2 Open",
            "1. p2 (0) 1. p3 (0) 3. p1 (-1)",
        ),
        ("a buzz ahead of the question is void", &[Next, Buzz(1), Next, Wait(500)], "2 Open", EVEN),
        ("the game ends by itself", &[Next; 4], "2 Over", EVEN),
        (
            "nobody waits for the absent",
            &[&[Leave(2), Leave(3)], &miss(1)[..]].concat(),
            "1 it was a1",
            ONE_MISSED,
        ),
        (
            "a drop keeps seat and floor",
            &[Buzz(1), Next, Leave(1), Arrive(4), Arrive(1), Right(1)],
            "1 it was a1",
            "1. p1 (5) 2. p2 (0) 2. p3 (0)",
        ),
        (
            "a slow link is allowed for",
            &[Echo(1), Wait(80), Echo(2), Wait(900), Buzz(1), Wait(70), Buzz(2), Next],
            "1 p2 answers",
            EVEN,
        ),
        (
            "and for no more than it is",
            &[Echo(1), Wait(80), Echo(2), Wait(900), Buzz(1), Wait(90), Buzz(2), Next],
            "1 p1 answers",
            EVEN,
        ),
        (
            "up to a cap",
            &[Wait(100), Echo(1), Wait(800), Echo(2), Buzz(1), Wait(60), Buzz(2), Next],
            "1 p1 answers",
            EVEN,
        ),
    ];
    for (rule, steps, phase, ranking) in cases {
        let mut harness = Harness::started();
        harness.play(steps);
        assert_eq!(harness.summary(), format!("{phase}: {ranking}"), "{rule}");
    }
}

#[test]
fn it_starts_when_the_seats_are_taken_and_then_is_full() {
    let mut harness = Harness::new(1, Some(2));
    harness.play(&[Arrive(1), Leave(1), Arrive(2), Wait(99_000)]);
    assert_eq!(harness.summary(), "0 Lobby: 1. p2 (0)");
    harness.play(&[Arrive(3)]);
    assert_eq!(harness.summary(), "0 Starting: 1. p2 (0) 1. p3 (0)");
    let refusal =
        harness.game.handle_arrival(PlayerId(1), &Name::lossy("p1"), harness.now).unwrap_err();
    assert!(refusal.message.contains("game is full"));
}

#[test]
fn the_commentary_tells_it_all_and_thinking_counts_from_the_latest_opening() {
    let mut harness = Harness::new(1, Some(2));
    harness.play(&[
        Arrive(1),
        Arrive(2),
        Next,
        Wait(4000),
        Buzz(1),
        Next,
        Say(1, "\x1b[2Jno"),
        Next,
    ]);
    harness.play(&[Wait(50), Echo(2), Wait(1250), Buzz(2), Next, Right(2), Next]);
    let lines = std::iter::from_fn(|| harness.game.poll_event()).flat_map(|it| it.commentary());
    let expected = r#"p1 takes a seat.
p2 takes a seat.
Question 1 of 1: q1
  p1 buzzes after 4.00 s.
  p1 says "[2Jno". Wrong: -1.
  Ranking: 1. p2 (0), 2. p1 (-1)
  p2 buzzes after 1.25 s.
  p2 says "a1". Right! +5.
  Ranking: 1. p2 (5), 2. p1 (-1)
  The answer: a1
Final ranking:
  1. p2 (5)
  2. p1 (-1)"#;
    assert_eq!(Vec::from_iter(lines).join("\n"), expected);
}

#[test]
fn a_draw_repeats_with_its_seed_and_repeats_no_question() {
    let pack = [numbered_questions(20), numbered_questions(20)].concat();
    let drawn = |count, seed| draw(&pack, Some(count), Some(seed), 0).questions;
    assert_eq!(drawn(10, 1), drawn(10, 1));
    assert_ne!(drawn(10, 1), drawn(10, 2));
    assert_eq!(drawn(99, 1).len(), 20);
}

fn any_step() -> impl Strategy<Value = Step> {
    (0..14, 1..5_u32, 0..400_u64).prop_map(|(kind, id, ms)| {
        let buzz = Buzz(id);
        let steps = [
            Wait(ms),
            Next,
            Next,
            Arrive(id),
            Arrive(id),
            Leave(id),
            Echo(id),
            buzz,
            buzz,
            buzz,
            StaleBuzz(id),
            Right(id),
        ];
        steps.get(kind as usize).copied().unwrap_or(Say(id, "no"))
    })
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn whatever_players_do(steps in vec(any_step(), 0..400), seats in prop::option::of(1..4_u8)) {
        let mut harness = Harness::new(6, seats);
        let (mut judged, mut blocked) = (Vec::new(), Vec::new());
        for step in steps {
            harness.play(&[step]);
            while let Some(event) = harness.game.poll_event() {
                match event {
                    QuizEvent::Asked { .. } => blocked.clear(),
                    QuizEvent::Judged { judgement: attempt, .. } => {
                        prop_assert!(!blocked.contains(&attempt.name));
                        blocked.push(attempt.name.clone());
                        judged.push(attempt);
                    }
                    _ => {}
                }
            }
            let quiz = harness.game.view().state();
            for rank in &quiz.ranking {
                let count = |correct| judged.iter().filter(|it| it.name == rank.name && it.answer.is_right() == correct).count() as i32;
                prop_assert_eq!(rank.score, 5 * count(true) - count(false));
            }
            let answer = format!("\"a{}\"", quiz.number);
            prop_assert_eq!(format!("{quiz:?}").contains(&answer), matches!(quiz.phase, Phase::Revealed));
            if matches!(quiz.phase, Phase::Starting | Phase::Missed | Phase::Revealed) {
                prop_assert!(quiz.length <= Duration::from_secs(3));
            }
        }
        harness.play(&[Next; 20]);
        prop_assert!(matches!(harness.game.view().state().phase, Phase::Lobby | Phase::Over));
    }
}

#[test]
fn an_accepted_answer_scores_once_and_ends_only_its_own_question() {
    let scores = |harness: &Harness| {
        Vec::from_iter(
            harness
                .game
                .view()
                .state()
                .ranking
                .iter()
                .map(|it| (it.name.to_string(), it.score))
                .take(2),
        )
    };
    let mut harness = Harness::started();
    harness.play(&[
        Buzz(1),
        Next,
        Say(1, "nearly"),
        Next,
        Buzz(2),
        Next,
        Accept(1),
        Accept(1),
        Accept(3),
    ]);
    let state = harness.game.view().state();
    assert_eq!(state.phase, Phase::Revealed);
    assert!(
        state
            .attempts
            .last()
            .is_some_and(|it| it.correct && it.answer.as_deref() == Some("nearly"))
    );
    assert_eq!(scores(&harness), [("p1".to_owned(), 5), ("p2".to_owned(), 0)]);

    let mut harness = Harness::started();
    harness.play(&[
        Buzz(1),
        Next,
        Say(1, "nearly"),
        Next,
        Buzz(2),
        Next,
        Right(2),
        Next,
        Accept(1),
    ]);
    assert_eq!(
        (harness.game.view().state().number, harness.game.view().state().phase),
        (2, Phase::Open)
    );
    assert_eq!(scores(&harness), [("p1".to_owned(), 5), ("p2".to_owned(), 5)]);
}

#[test]
fn without_a_seed_the_questions_keep_their_order() {
    let pack = numbered_questions(30);
    assert_eq!(draw(&pack, Some(20), None, 0).questions, pack[..20]);
    assert_eq!(draw(&pack, None, None, 0).questions, pack);
}
