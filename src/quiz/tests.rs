//! Whole games, with time in the test's hands. Question N is `qN`, and its answer is `aN`.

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
                Leave(id) => self.game.handle_departure(PlayerId(id)),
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

/// What a bot does in the first player's seat, up to its guess.
fn bot_guess(bot: &mut Bot, harness: &mut Harness) -> Option<(Duration, String)> {
    let seen = |harness: &Harness| {
        let own = harness.game.view().own_parts().remove(&PlayerId(1)).map(|it| it.0);
        QuizState { own, ..harness.game.view().state() }
    };
    assert_eq!(bot.poll_move(&seen(harness), harness.now), None);
    let thinking = bot.deadline()?.since(harness.now);
    harness.now = harness.now + thinking;
    assert_eq!(bot.poll_move(&seen(harness), harness.now), Some(Move::Buzz(seen(harness).round)));
    harness.play(&[Buzz(1), Next]);
    match bot.poll_move(&seen(harness), harness.now) {
        Some(Move::Guess(_, guess)) => Some((thinking, guess)),
        other => panic!("{other:?}"),
    }
}

#[test]
fn a_bot_never_repeats_a_wrong_answer_and_with_none_left_stays_silent() {
    for (seed, (entries, expected)) in
        (0..20).zip([("Rome|Oslo", Some("Oslo")), ("Rome", None)].into_iter().cycle())
    {
        let knowledge = Knowledge::Entries(entries.split('|').map(str::to_owned).collect());
        let mut harness = Harness::started();
        harness.play(&[Buzz(2), Next, Say(2, "ROME"), Next]);
        let guess = bot_guess(&mut Bot::new(knowledge, Bot::THINKING, 1.0, seed), &mut harness);
        assert_eq!(guess.map(|(_, guess)| guess).as_deref(), expected);
    }
}

#[test]
fn a_bot_with_the_pack_is_right_as_often_as_its_skill_and_follows_its_seed() {
    let pack = Knowledge::Pack(numbered_questions(5).into());
    let play = |skill, seed| {
        bot_guess(&mut Bot::new(pack.clone(), Bot::THINKING, skill, seed), &mut Harness::started())
            .unwrap()
    };
    let right = |skill| (0..200).filter(|&seed| play(skill, seed).1 == "a1").count();
    assert_eq!((right(0.0), right(1.0)), (0, 200));
    assert!((40..80).contains(&right(0.3)));
    assert_eq!(play(0.5, 7), play(0.5, 7));
    assert_ne!(play(0.5, 7).0, play(0.5, 8).0);
    assert!((0..50).all(|seed| Bot::THINKING.contains(&play(0.5, seed).0)));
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

fn for_everyone(is_manual: bool) -> QuizOptions {
    QuizOptions {
        mode: QuizMode::Everyone,
        time: Duration::from_secs(10),
        is_manual,
        shows_wrong: false,
    }
}

#[test]
fn the_rules_for_everyone() {
    use QuizStep::{Extend, Pause, Resume};
    const EVEN: &str = "1. p1 (0) 1. p2 (0)";
    const FIRST: &str = "1. p1 (125) 2. p2 (0)";
    const MOVE_ON: Step = Host(QuizStep::Next);
    let cases: &[(&str, &[Step], &str, &str)] = &[
        ("nothing counts before the end", &[Right(1)], "1 Open", EVEN),
        (
            "the last answer ends it, and speed adds",
            &[Right(1), Wait(4000), Right(2)],
            "1 it was a1",
            "1. p1 (125) 2. p2 (115)",
        ),
        ("wrong costs nothing", &[Right(1), Say(2, "no")], "1 it was a1", FIRST),
        ("the first answer stands", &[Say(2, "no"), Right(2), Right(1)], "1 it was a1", FIRST),
        ("time ends it", &[Right(1), Wait(10_000), Right(2)], "1 it was a1", FIRST),
        ("nobody waits for the absent", &[Right(1), Leave(2)], "1 it was a1", FIRST),
        ("an empty room ends nothing", &[Leave(1), Leave(2)], "1 Open", EVEN),
        (
            "a latecomer is waited for",
            &[Right(1), Arrive(3), Right(2)],
            "1 Open",
            "1. p1 (0) 1. p2 (0) 1. p3 (0)",
        ),
        ("a buzz does nothing", &[Buzz(1), Wait(500)], "1 Open", EVEN),
        (
            "a pause stops the clock",
            &[Host(Pause), Wait(60_000), Host(Resume), Right(1), MOVE_ON],
            "1 it was a1",
            FIRST,
        ),
        (
            "the host gives more time",
            &[Host(Extend(Duration::from_secs(5))), Wait(14_000), Right(1), Next],
            "1 it was a1",
            "1. p1 (100) 2. p2 (0)",
        ),
        ("it waits for the host", &[Next, Wait(600_000)], "1 it was a1", EVEN),
        ("moving on ends a pause", &[Next, Host(Pause), MOVE_ON], "2 Open", EVEN),
        ("the host ends the game", &[MOVE_ON; 4], "2 Over", EVEN),
        (
            "like answers are accepted together",
            &[Say(1, "Köln"), Wait(4000), Say(2, "koln!"), Accept(2)],
            "1 it was a1",
            "1. p1 (125) 2. p2 (115)",
        ),
        ("and no others", &[Say(1, "x"), Say(2, "y"), Accept(1)], "1 it was a1", FIRST),
    ];
    for (rule, steps, phase, ranking) in cases {
        let mut harness = Harness::with(2, Some(9), for_everyone(true));
        harness.play(&[Arrive(1), Arrive(2), Host(QuizStep::Start), Next]);
        harness.play(steps);
        assert_eq!(harness.summary(), format!("{phase}: {ranking}"), "{rule}");
    }
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_screen_can_tell_a_right_answer_from_a_wrong_one_before_the_end(steps in vec(any_step(), 0..200)) {
        let mut harness = Harness::with(30, None, for_everyone(false));
        let mut ended = Vec::new();
        for step in steps {
            harness.play(&[step]);
            let (view, state) = (harness.game.view(), harness.game.view().state());
            let (seen, answer) = (format!("{state:?}"), format!("\"a{}\"", state.number));
            prop_assert!(!seen.contains("\"no\""));
            prop_assert_eq!(seen.contains(&answer), state.phase == Phase::Revealed);
            let mut scores = Vec::from_iter(state.ranking.iter().map(|it| it.score).filter(|&it| it != 0));
            if state.phase == Phase::Open {
                prop_assert_eq!(&scores, &ended);
                prop_assert!(view.own_parts().into_values().filter_map(|it| it.1).all(|it| it.points == 0));
            }
            std::mem::swap(&mut ended, &mut scores);
        }
    }
}
