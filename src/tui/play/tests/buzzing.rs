//! Who gets the keys around a buzz: the quiz or the canvas.

use super::quizzing::{answer, question, round, typed_round};
use super::*;
use crate::model::Move;

/// Letters that would quit, move the cursor, sit out, open the help and switch modes.
const ANSWER: &str = "sql zebra?";

fn win_buzz(ana: &mut Harness, client: usize) {
    let round = ana.room.session(client).quiz().unwrap().round;
    ana.room.session_mut(client).make_move(Move::Buzz(round));
    ana.room.settle();
    ana.room.pass_ms(400);
}

fn call_off(ana: &mut Harness) {
    ana.room.admin(AdminCommand::Quiz(None)).unwrap();
}

/// Lets time pass with a frame every quarter of a second, as in a terminal.
fn wait_ms(ana: &mut Harness, ms: u64) {
    for _ in 0..ms / 250 {
        ana.screen();
        ana.room.pass_ms(250);
    }
}

#[track_caller]
fn assert_canvas_untouched(ana: &mut Harness, case: &str) {
    let text = ana.text();
    assert_eq!(
        (&ana.commands[..], ana.cursor(), ana.placed()),
        (&[][..], (32, 20), vec![]),
        "{case}"
    );
    for sign in ["Enter again", "sitting out", "heat (r)", "bell (b)", "Help", "Picked"] {
        assert!(!text.contains(sign), "{case}: {sign:?} in\n{text}");
    }
}

#[test]
fn typing_after_a_buzz_never_reaches_the_canvas_whenever_the_buzz_came() {
    type Prepare = fn(&mut Harness, usize);
    let cases: [(&str, Prepare); 9] = [
        ("in time", |_, _| {}),
        ("beaten", win_buzz),
        ("beaten, with the help open", |ana, ben| {
            ana.type_text("?");
            win_buzz(ana, ben);
        }),
        ("after a miss", |ana, ben| answer(ana, ben, "Peru")),
        ("after the reveal", |ana, ben| answer(ana, ben, "Iraq")),
        ("blocked", |ana, _| {
            ana.type_text(" Peru\n");
            wait_ms(ana, 2500);
            ana.expect("Your buzzer is blocked");
        }),
        ("before the first question", |ana, _| {
            call_off(ana);
            let quiz = crate::quiz::draw(&crate::testing::numbered_questions(1), 1, 0, 0);
            ana.room.admin(AdminCommand::Quiz(Some(quiz))).unwrap();
            ana.expect("Fingers on buzzers");
        }),
        ("after the last question", |ana, ben| {
            answer(ana, ben, "Iraq");
            wait_ms(ana, 2750);
            answer(ana, ben, "Iran");
            wait_ms(ana, 2750);
            ana.expect("ben wins");
        }),
        ("just called off", |ana, _| {
            call_off(ana);
            wait_ms(ana, 500);
        }),
    ];
    for (case, prepare) in cases {
        for ms_per_key in [0, 250, 1500] {
            let (mut ana, ben) = typed_round();
            prepare(&mut ana, ben);
            for key in format!(" {ANSWER}").chars() {
                ana.type_text(&key.to_string());
                wait_ms(&mut ana, ms_per_key);
            }
            ana.type_text("\n\n\n");
            assert_canvas_untouched(&mut ana, &format!("{case}, {ms_per_key} ms a key"));
        }
    }
}

#[test]
fn the_rest_of_a_word_stays_with_the_quiz_when_the_round_ends_under_it() {
    let endings: [fn(&mut Harness); 2] = [call_off, |ana| wait_ms(ana, 12_500)];
    for end_round in endings {
        let (mut ana, _) = typed_round();
        ana.type_text(" s");
        end_round(&mut ana);
        wait_ms(&mut ana, 3000);
        ana.expect("Esc back to the canvas");
        ana.keys(&[Key::Backspace, Key::Arrow(Direction::Left), Key::Tab]);
        ana.type_text("ql\n");
        assert_canvas_untouched(&mut ana, "mid-word");
        ana.expect(" red ");
        ana.expect_no("Leaders");
    }
}

#[test]
fn enter_esc_or_a_silence_gives_the_keys_back_to_the_canvas() {
    let ways_out: [fn(&mut Harness); 3] = [
        |ana| ana.keys(&[Key::Enter]),
        |ana| ana.keys(&[Key::Escape]),
        |ana| {
            call_off(ana);
            wait_ms(ana, 5250);
        },
    ];
    for leave in ways_out {
        let (mut ana, ben) = typed_round();
        win_buzz(&mut ana, ben);
        ana.type_text(" sql");
        ana.expect("ben was faster");
        leave(&mut ana);
        ana.expect_no("back to the canvas");
        ana.type_text("d\n\n");
        assert_eq!(ana.placed(), [Pixel::new(33, 20, 5)]);
    }
}

#[test]
fn ctrl_c_quits_in_the_middle_of_an_answer() {
    let (mut ana, _) = typed_round();
    ana.type_text(" sq");
    ana.keys(&[Key::Ctrl('c')]);
    assert_eq!(ana.commands, [Command::Quit]);
}

#[test]
fn a_choice_is_a_whole_answer_even_when_it_is_late() {
    let (mut ana, ben) = round(vec![question("Two?", "2", &["2", "1"])]);
    win_buzz(&mut ana, ben);
    ana.type_text(" 1\n");
    assert_canvas_untouched(&mut ana, "a late choice");
    ana.type_text("d\n\n");
    assert_eq!(ana.placed(), [Pixel::new(33, 20, 5)]);
}

#[test]
fn a_player_who_does_not_buzz_draws_in_every_phase() {
    let (mut ana, ben) = typed_round();
    let phases: [fn(&mut Harness, usize); 4] =
        [|_, _| {}, win_buzz, |ana, ben| answer(ana, ben, "Peru"), |ana, _| call_off(ana)];
    ana.room.admin(AdminCommand::Cooldown(Duration::ZERO)).unwrap();
    for (count, enter_phase) in (1..).zip(phases) {
        enter_phase(&mut ana, ben);
        ana.type_text("d\n\n");
        ana.screen();
        assert_eq!(ana.placed().len(), count);
    }
}
