//! Games in which everyone answers.

use super::*;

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
        ("the absent get 3 s", &[Right(1), Leave(2), Wait(3000)], "1 it was a1", FIRST),
        (
            "a reload loses no question",
            &[Right(1), Leave(2), Wait(2000), Arrive(2), Wait(2000), Right(2)],
            "1 it was a1",
            "1. p1 (125) 2. p2 (115)",
        ),
        ("who has answered may go", &[Right(1), Leave(1), Say(2, "no")], "1 it was a1", FIRST),
        ("an empty room ends nothing", &[Leave(1), Leave(2), Wait(5000)], "1 Open", EVEN),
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
