//! A round on the canvas, from the keys to the disk.

use super::*;
use crate::model::{Move, Question, QuizConfig};

fn question(text: &str, answer: &str, choices: &[&str]) -> Question {
    let choices = Vec::from_iter(choices.iter().map(|&choice| choice.to_owned()));
    Question::new(text, &[answer.to_owned()], &choices).unwrap()
}

/// Ana at the desk and ben elsewhere, at the opening of the first question.
fn round(questions: Vec<Question>) -> (Desk, usize) {
    let mut desk = Desk::with(&setup("64x40", 600), Options::default());
    let ben = desk.room.player("ben");
    desk.room.session_mut(ben).compete(true);
    desk.screen();
    desk.room
        .admin(AdminCommand::Quiz(Some(QuizConfig { questions, rivals: Vec::new(), secret: 1 })))
        .unwrap();
    desk.expect("Fingers on buzzers");
    desk.room.pass_ms(2500);
    desk.expect("SPACE to BUZZ");
    (desk, ben)
}

fn typed_round() -> (Desk, usize) {
    round(vec![question("Where is Basra?", "Iraq", &[]), question("And Shiraz?", "Iran", &[])])
}

fn answer(desk: &mut Desk, client: usize, text: &str) {
    let round = desk.room.session(client).quiz().unwrap().round;
    for made in [Move::Buzz(round), Move::Guess(round, text.to_owned())] {
        desk.room.session_mut(client).make_move(made);
        desk.room.settle();
        desk.room.pass_ms(250);
    }
}

fn answer_by_keys(desk: &mut Desk, keys: &str) {
    desk.type_text(keys);
    desk.room.pass_ms(250);
    desk.screen();
}

fn bonus(desk: &Desk) -> u16 {
    desk.room.session(desk.client).player().unwrap().turns().bonus
}

#[test]
fn a_right_answer_earns_a_pixel_that_needs_no_turn_and_comes_back_on_undo() {
    let (mut desk, _) = typed_round();
    desk.type_text("\n\n");
    desk.expect("locked");
    answer_by_keys(&mut desk, " iraq\n");
    desk.expect("Right! +5 and a bonus pixel");
    desk.expect("★ 1 bonus");
    desk.type_text("d\n\n");
    assert_eq!((desk.placed().len(), bonus(&desk)), (2, 0));
    desk.expect("locked");
    desk.type_text("u");
    desk.expect("★ 1 bonus");
    assert_eq!(desk.room.session(desk.client).player().unwrap().turns().banked, 0);
    desk.room.pass_ms(20_000);
    desk.expect("ana wins");
    desk.room.pass_ms(8000);
    desk.expect_no("ana wins");
    let now = desk.room.now();
    let (_, saved) = desk.room.store.reload(&setup("64x40", 600), now);
    assert_eq!(Vec::from_iter(saved.players.iter().map(|it| it.account.turns.bonus)), [1, 0]);
}

#[test]
fn a_bonus_that_the_disk_refused_is_paid_when_it_works_again() {
    let (mut desk, _) = typed_round();
    desk.room.store.set_failing(true);
    answer_by_keys(&mut desk, " iraq\n");
    desk.room.pass_ms(1000);
    assert_eq!(bonus(&desk), 0);
    desk.room.store.set_failing(false);
    desk.room.pass_ms(1000);
    assert_eq!(bonus(&desk), 1);
}

#[test]
fn what_a_beaten_player_typed_is_dropped_and_does_nothing_else() {
    let (mut desk, ben) = typed_round();
    let round = desk.room.session(ben).quiz().unwrap().round;
    desk.room.session_mut(ben).make_move(Move::Buzz(round));
    desk.room.settle();
    answer_by_keys(&mut desk, " Iraq\n");
    desk.expect("ben was faster");
    answer(&mut desk, ben, "Peru");
    desk.expect("ben is wrong with “Peru”");
    desk.room.pass_ms(2000);
    desk.expect("SPACE to BUZZ");
    desk.expect("✗ Peru");
    answer_by_keys(&mut desk, " ");
    desk.expect("Your answer:  █");
    assert_eq!((&desk.commands[..], desk.cursor(), desk.placed().len()), (&[][..], (32, 20), 0));
}

#[test]
fn typing_with_no_buzz_before_it_does_nothing_until_it_pauses() {
    let (mut desk, ben) = typed_round();
    answer_by_keys(&mut desk, "Brazil or Peru\n");
    desk.expect("SPACE to BUZZ");
    assert!(!desk.interface.modes.bell && !desk.interface.modes.heat);

    let round = desk.room.session(ben).quiz().unwrap().round;
    desk.room.session_mut(ben).make_move(Move::Buzz(round));
    desk.room.settle();
    answer_by_keys(&mut desk, " ");
    answer(&mut desk, ben, "Peru");
    for letter in "a slow typist".chars() {
        answer_by_keys(&mut desk, &letter.to_string());
    }
    desk.expect("SPACE to BUZZ");
    desk.room.pass_ms(1000);
    answer_by_keys(&mut desk, " ");
    desk.expect("Your answer");
}

#[test]
fn a_choice_is_picked_by_its_number_or_a_click() {
    let (mut desk, _) =
        round(vec![question("Two?", "2", &["2", "1"]), question("Up?", "yes", &["no", "yes"])]);
    answer_by_keys(&mut desk, "2");
    desk.expect("✗ Wrong: -1");
    desk.room.pass_ms(2000);
    desk.expect("Your buzzer is blocked");
    desk.room.pass_ms(15_000);
    let text = desk.text();
    let (row, line) = (0..).zip(text.lines()).find(|(_, line)| line.contains("yes")).unwrap();
    desk.click((line.find("yes").unwrap() as u16, row));
    answer_by_keys(&mut desk, "");
    desk.expect("ana (you) 4");
}

#[test]
fn nobody_waits_for_a_script_or_a_player_who_sits_out() {
    let (mut desk, ben) = typed_round();
    desk.room.player("script");
    desk.type_text("z ");
    desk.expect("sitting out the quiz (z)");
    desk.expect_no("Basra");
    answer(&mut desk, ben, "Peru");
    desk.type_text("z");
    desk.expect("The answer: Iraq");
}

#[test]
fn one_round_runs_at_a_time_and_can_be_called_off() {
    let (mut desk, _) = typed_round();
    let another = crate::quiz::draw(&crate::testing::numbered_questions(1), 1, 0, 0);
    assert!(
        desk.room
            .admin(AdminCommand::Quiz(Some(another)))
            .unwrap_err()
            .to_string()
            .contains("already")
    );
    desk.room.admin(AdminCommand::Quiz(None)).unwrap();
    desk.expect_no("Basra");
    assert!(desk.room.admin(AdminCommand::Quiz(None)).is_err());
}

#[test]
fn the_longest_question_is_drawn_at_any_size() {
    let (long, other) = ("長い word ".repeat(20), "x".repeat(200));
    let (mut desk, _) =
        round(vec![question(&long.repeat(5), long.trim(), &[long.trim(), &other, "c"])]);
    for (width, height) in (0..45).flat_map(|width| (0..26).map(move |height| (width * 2, height)))
    {
        desk.resize(width, height);
        assert_eq!(desk.text().contains("BUZZ"), width >= 36 && height >= 12, "{width}x{height}");
        desk.call(|_, scene| {
            let mut whole = Buffer::empty(Rect::new(0, 0, width, height));
            Studio::new(scene.session.quiz().unwrap(), whole.area, scene).draw(
                Some(&long),
                &[],
                &mut whole,
            );
        });
    }
}
