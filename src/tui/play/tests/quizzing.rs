//! A round on the canvas, from the keys to the disk.

use super::*;
use crate::model::{Move, Question, QuizConfig};
use crate::tui::quiz::QuizView;

pub fn question(text: &str, answer: &str, choices: &[&str]) -> Question {
    let choices = Vec::from_iter(choices.iter().map(|&choice| choice.to_owned()));
    Question::new(text, &[answer.to_owned()], &choices).unwrap()
}

/// Ana at the terminal and ben elsewhere, at the opening of the first question.
pub fn round(questions: Vec<Question>) -> (Harness, usize) {
    let mut ana = Harness::with(&setup("64x40", 600), Options::default());
    let ben = ana.room.player("ben");
    ana.room.session_mut(ben).compete(true);
    ana.screen();
    ana.room
        .admin(AdminCommand::Quiz(Some(QuizConfig {
            questions,
            secret: 1,
            ..QuizConfig::default()
        })))
        .unwrap();
    ana.expect("Fingers on buzzers");
    ana.room.pass_ms(2500);
    ana.expect("SPACE to BUZZ");
    (ana, ben)
}

pub fn typed_round() -> (Harness, usize) {
    round(vec![question("Where is Basra?", "Iraq", &[]), question("And Shiraz?", "Iran", &[])])
}

pub fn answer(ana: &mut Harness, client: usize, text: &str) {
    let round = ana.room.session(client).quiz.state().unwrap().round;
    for made in [Move::Buzz(round), Move::Guess(round, text.to_owned())] {
        ana.room.session_mut(client).make_move(made);
        ana.room.settle();
        ana.room.pass_ms(250);
    }
}

/// Moves one pixel to the right and places it, by keys that draw during a round too.
pub fn place_next_pixel(ana: &mut Harness) {
    ana.keys(&[Key::ShiftArrow(Direction::Right), Key::Enter, Key::Enter]);
}

fn answer_by_keys(ana: &mut Harness, keys: &str) {
    ana.type_text(keys);
    ana.room.pass_ms(250);
    ana.screen();
}

fn bonus(ana: &Harness) -> u16 {
    ana.room.session(ana.client).player().unwrap().turns().bonus
}

#[test]
fn a_right_answer_earns_a_pixel_that_needs_no_turn_and_comes_back_on_undo() {
    let (mut ana, _) = typed_round();
    ana.type_text("\n\n");
    ana.expect("locked");
    answer_by_keys(&mut ana, " iraq\n");
    ana.expect("Right! +5 and a bonus pixel");
    ana.expect("★ 1 bonus");
    place_next_pixel(&mut ana);
    assert_eq!((ana.placed().len(), bonus(&ana)), (2, 0));
    ana.expect("locked");
    ana.expect("Ctrl-X, then u undoes it");
    ana.keys(&[Key::Ctrl('x'), Key::Char('u'), Key::Ctrl('x')]);
    ana.expect("★ 1 bonus");
    assert_eq!(ana.room.session(ana.client).player().unwrap().turns().banked, 0);
    ana.room.pass_ms(20_000);
    ana.expect("ana wins");
    ana.room.pass_ms(8000);
    ana.expect_no("ana wins");
    let now = ana.room.now();
    let (_, saved) = ana.room.store.reload(&setup("64x40", 600), now);
    assert_eq!(Vec::from_iter(saved.players.iter().map(|it| it.account.turns.bonus)), [1, 0]);
}

#[test]
fn a_bonus_that_the_disk_refused_is_paid_when_it_works_again() {
    let (mut ana, _) = typed_round();
    ana.room.store.set_failing(true);
    answer_by_keys(&mut ana, " iraq\n");
    ana.room.pass_ms(1000);
    assert_eq!(bonus(&ana), 0);
    ana.room.store.set_failing(false);
    ana.room.pass_ms(1000);
    assert_eq!(bonus(&ana), 1);
}

#[test]
fn what_a_beaten_player_typed_is_dropped_and_does_nothing_else() {
    let (mut ana, ben) = typed_round();
    let round = ana.room.session(ben).quiz.state().unwrap().round;
    ana.room.session_mut(ben).make_move(Move::Buzz(round));
    ana.room.settle();
    answer_by_keys(&mut ana, " Iraq\n");
    ana.expect("ben was faster");
    answer(&mut ana, ben, "Peru");
    ana.expect("ben is wrong: -1");
    ana.room.pass_ms(2000);
    ana.expect("SPACE to BUZZ");
    ana.expect_no("Peru");
    answer_by_keys(&mut ana, " ");
    ana.expect("Your answer:  █");
    assert_eq!((&ana.commands[..], ana.cursor(), ana.placed().len()), (&[][..], (32, 20), 0));
}

#[test]
fn typing_with_no_buzz_before_it_does_nothing_until_it_pauses() {
    let (mut ana, ben) = typed_round();
    answer_by_keys(&mut ana, "Brazil or Peru\n");
    ana.expect("SPACE to BUZZ");
    assert!(!ana.play_screen.layers.canvas.rings_bell && !ana.play_screen.layers.canvas.shows_heat);

    let round = ana.room.session(ben).quiz.state().unwrap().round;
    ana.room.session_mut(ben).make_move(Move::Buzz(round));
    ana.room.settle();
    answer_by_keys(&mut ana, " ");
    answer(&mut ana, ben, "Peru");
    for letter in "a slow typist".chars() {
        answer_by_keys(&mut ana, &letter.to_string());
    }
    ana.expect("SPACE to BUZZ");
    ana.room.pass_ms(1000);
    answer_by_keys(&mut ana, " ");
    ana.expect("Your answer");
}

#[test]
fn a_choice_is_picked_by_its_label_or_a_click() {
    let (mut ana, _) =
        round(vec![question("Two?", "2", &["2", "1"]), question("Up?", "yes", &["no", "yes"])]);
    answer_by_keys(&mut ana, "b");
    ana.expect("✗ Wrong: -1");
    ana.room.pass_ms(2000);
    ana.expect("Your buzzer is blocked");
    ana.room.pass_ms(15_000);
    let text = ana.text();
    let (row, line) = (0..).zip(text.lines()).find(|(_, line)| line.contains("yes")).unwrap();
    ana.click((line.find("yes").unwrap() as u16, row));
    answer_by_keys(&mut ana, "");
    ana.expect("ana (you) 4");
}

#[test]
fn nobody_waits_for_a_script_or_a_player_who_sits_out() {
    let (mut ana, ben) = typed_round();
    ana.room.player("script");
    ana.keys(&[Key::Ctrl('x'), Key::Char(' ')]);
    ana.expect("sitting out the quiz (Ctrl-X)");
    ana.expect_no("Basra");
    answer(&mut ana, ben, "Peru");
    ana.keys(&[Key::Ctrl('x')]);
    ana.expect("The answer: Iraq");
}

#[test]
fn one_round_runs_at_a_time_and_can_be_called_off() {
    let (mut ana, _) = typed_round();
    let another = crate::quiz::draw(&crate::testing::numbered_questions(1), None, Some(0), 0);
    assert!(
        ana.room
            .admin(AdminCommand::Quiz(Some(another)))
            .unwrap_err()
            .to_string()
            .contains("already")
    );
    ana.room.admin(AdminCommand::Quiz(None)).unwrap();
    ana.expect_no("Basra");
    assert!(ana.room.admin(AdminCommand::Quiz(None)).is_err());
}

#[test]
fn the_longest_question_is_drawn_at_any_size() {
    let (long, other) = ("長い word ".repeat(20), "x".repeat(200));
    let (mut ana, _) =
        round(vec![question(&long.repeat(5), long.trim(), &[long.trim(), &other, "c"])]);
    // The smallest sizes, and those on both sides of each change of layout.
    let widths = [0, 1, 2, 4, 6, 20, 35, 36, 37, 71, 72, 88];
    let heights = [0, 1, 2, 3, 5, 11, 12, 13, 18, 25];
    for (width, height) in widths.into_iter().flat_map(|width| heights.map(|it| (width, it))) {
        ana.resize(width, height);
        assert_eq!(ana.text().contains("BUZZ"), width >= 36 && height >= 12, "{width}x{height}");
        ana.call(|_, view| {
            let mut whole = Buffer::empty(Rect::new(0, 0, width, height));
            QuizView::new(view.session.quiz.state().unwrap(), whole.area, view).draw(
                Some(&long),
                &[],
                &mut whole,
            );
        });
    }
}

#[test]
fn a_projector_shows_a_question_and_its_choices_in_large_letters() {
    let (mut ana, _) = round(vec![question(
        "Which city is the capital of Kenya?",
        "Nairobi",
        &["Nairobi", "Mombasa"],
    )]);
    let text = ana.call(|_, view| {
        let mut wall = Buffer::empty(Rect::new(0, 0, 200, 50));
        crate::tui::projector::Projector::new(None, ColorDepth::True, wall.area.into(), view)
            .draw(view, &mut wall);
        text_of(&wall)
    });
    let (_, below) = text.split_once("Which city is the capital of Kenya?").unwrap();
    assert!(below.lines().filter(|row| row.contains('█')).count() >= 10, "{text}");
}
