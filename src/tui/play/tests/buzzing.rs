//! Who gets the keys around a buzz: the quiz or the canvas.

use super::quizzing::{answer, place_next_pixel, question, round, typed_round};
use super::*;
use crate::model::Move;

/// Letters that would quit, move the cursor, open the help and switch modes.
const ANSWER: &str = "sql zebra?";

fn win_buzz(ana: &mut Harness, client: usize) {
    let round = ana.room.session(client).quiz.state().unwrap().round;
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

/// Types with 0.12 s between keys. `\x1b` is Esc.
fn type_at_speed(ana: &mut Harness, text: &str) {
    for c in text.chars() {
        match c {
            '\x1b' => ana.keys(&[Key::Escape]),
            _ => ana.type_text(&c.to_string()),
        }
        ana.room.pass_ms(120);
    }
}

/// A round whose only question ben has just answered rightly.
fn finished_round() -> Harness {
    let (mut ana, ben) = round(vec![question("Which language queries tables?", "sql", &[])]);
    answer(&mut ana, ben, "sql");
    ana
}

fn wait_for_strip_to_close(ana: &mut Harness) {
    while ana.room.session(ana.client).quiz.state().is_some() {
        wait_ms(ana, 250);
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
    assert!(text.contains(" red "), "{case}: another colour in\n{text}");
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
            let quiz = crate::quiz::draw(&crate::testing::numbered_questions(1), None, Some(0), 0);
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
fn enter_esc_or_a_silence_ends_a_late_answer() {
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
        place_next_pixel(&mut ana);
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
    place_next_pixel(&mut ana);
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
        place_next_pixel(&mut ana);
        ana.screen();
        assert_eq!(ana.placed().len(), count);
    }
}

#[test]
fn typing_without_a_buzz_while_another_answers_does_nothing() {
    for keys in ["sql\n\n", "water\n", "zebra\n\n", "1066\n\n", "c++?\n\n"] {
        let (mut ana, ben) = typed_round();
        win_buzz(&mut ana, ben);
        type_at_speed(&mut ana, keys);
        assert_canvas_untouched(&mut ana, keys);
        ana.expect("letters go to the quiz");
        ana.expect("Ctrl-X sit out");
    }
}

#[test]
fn a_stray_enter_or_esc_does_not_give_the_letters_back() {
    for keys in [" \nsql\n\n", " sq\x1bsql\n", " sql\x1b\x1b\n\n"] {
        let (mut ana, ben) = typed_round();
        win_buzz(&mut ana, ben);
        type_at_speed(&mut ana, keys);
        assert_canvas_untouched(&mut ana, keys);

        let mut ana = finished_round();
        wait_for_strip_to_close(&mut ana);
        type_at_speed(&mut ana, keys);
        assert_canvas_untouched(&mut ana, &format!("{keys} after the round"));
    }
}

#[test]
fn an_answer_at_the_end_of_a_round_does_not_quit() {
    let mut ana = finished_round();
    ana.type_text(" ");
    wait_ms(&mut ana, 5500);
    type_at_speed(&mut ana, "sql\n");
    assert_canvas_untouched(&mut ana, "long after a late buzz");

    let mut ana = finished_round();
    wait_for_strip_to_close(&mut ana);
    wait_ms(&mut ana, 2500);
    type_at_speed(&mut ana, " sql\n");
    assert_canvas_untouched(&mut ana, "after the strip has closed");
}

#[test]
fn an_answer_typed_again_after_a_miss_asks_for_a_buzz() {
    for delay_ms in [1000, 2500] {
        let (mut ana, ben) = typed_round();
        win_buzz(&mut ana, ben);
        type_at_speed(&mut ana, " sql\n");
        answer(&mut ana, ben, "Peru");
        wait_ms(&mut ana, delay_ms);
        type_at_speed(&mut ana, "sql\n");
        assert_canvas_untouched(&mut ana, &format!("{delay_ms} ms after the miss"));
        if delay_ms == 2500 {
            ana.expect("Buzz first, with Space");
        }
    }
}

#[test]
fn a_buzz_before_the_buzzers_open_is_called_early_and_does_not_count() {
    let (mut ana, ben) = typed_round();
    answer(&mut ana, ben, "Peru");
    type_at_speed(&mut ana, " iraq\n");
    ana.expect("Too early! Wait for the buzzers");
    wait_ms(&mut ana, 3000);
    ana.expect("Too early! SPACE to BUZZ again");
    type_at_speed(&mut ana, " iraq\n");
    ana.expect("Right! +5");
}

#[test]
fn the_letters_come_back_after_the_round_with_a_pause_or_at_once_with_ctrl_x() {
    let ways_back: [fn(&mut Harness); 2] =
        [|ana| wait_ms(ana, 5250), |ana| ana.keys(&[Key::Ctrl('x')])];
    for get_letters_back in ways_back {
        let mut ana = finished_round();
        wait_for_strip_to_close(&mut ana);
        for letter in ["s", "q", "l"] {
            wait_ms(&mut ana, 4000);
            ana.type_text(letter);
        }
        assert_canvas_untouched(&mut ana, "a slow typist");
        ana.expect("letters return after a pause");
        get_letters_back(&mut ana);
        ana.type_text("d\n\nq");
        assert_eq!(ana.placed(), [Pixel::new(33, 20, 5)]);
        assert_eq!(ana.commands, [Command::Quit]);
    }
}

#[test]
fn after_typing_enter_waits_until_the_player_aims() {
    let (mut ana, ben) = typed_round();
    win_buzz(&mut ana, ben);
    ana.type_text("sql");
    wait_ms(&mut ana, 6000);
    ana.type_text("\n\n");
    assert_canvas_untouched(&mut ana, "a late Enter");
    ana.click(ana.cell_of(33, 20));
    ana.type_text("\n\n");
    assert_eq!(ana.placed(), [Pixel::new(33, 20, 5)]);
}
