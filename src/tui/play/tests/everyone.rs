//! A round in which everyone answers, from the keys to the disk.

use super::quizzing::question;
use super::*;
use crate::model::{Move, QuizConfig, QuizMode, QuizOptions, QuizStep};

/// Ana at the terminal and ben elsewhere, at the opening of the first question.
fn round() -> (Harness, usize) {
    let mut ana = Harness::with(&setup("64x40", 600), Options::default());
    let ben = ana.room.player("ben");
    ana.room.session_mut(ben).compete(true);
    ana.screen();
    let questions = vec![
        question("One and one?", "2", &["3", "1", "2"]).with_explanation("Count your thumbs."),
        question("Two and two?", "4", &["3", "5", "4"]),
        question("Where is Basra?", "Iraq", &[]),
    ];
    let options =
        QuizOptions { mode: QuizMode::Everyone, is_manual: true, ..QuizOptions::default() };
    let config = QuizConfig { questions, options, ..QuizConfig::default() };
    ana.room.admin(AdminCommand::Quiz(Some(config))).unwrap();
    ana.expect("Everyone answers");
    move_on(&mut ana, 1);
    (ana, ben)
}

fn move_on(ana: &mut Harness, steps: usize) {
    for _ in 0..steps {
        ana.room.admin(AdminCommand::QuizStep(QuizStep::Next)).unwrap();
        ana.screen();
    }
}

fn answer(ana: &mut Harness, client: usize, text: &str) {
    let round = ana.room.session(client).quiz.state().unwrap().round;
    ana.room.session_mut(client).make_move(Move::Guess(round, text.to_owned()));
    ana.room.settle();
}

#[test]
fn a_digit_picks_the_choice_that_it_spells_and_the_spread_outlasts_a_pause() {
    let (mut ana, ben) = round();
    ana.expect("Press A to C");
    ana.type_text("2");
    ana.room.pass_ms(300);
    ana.expect("You said “2” · 1 of 2 have answered");
    ana.expect_no("thumbs");
    answer(&mut ana, ben, "3");
    ana.room.admin(AdminCommand::Pause).unwrap();
    for words in
        ["Right! +125 and a bonus pixel · You: place 1", "Paused", "3 (1)", "1 (0)", "thumbs"]
    {
        ana.expect(words);
    }
}

#[test]
fn a_key_that_is_held_answers_one_question() {
    let (mut ana, _) = round();
    for _ in 0..2 {
        ana.type_text("c");
        ana.room.pass_ms(30);
        move_on(&mut ana, 1);
    }
    ana.type_text("c");
    ana.room.pass_ms(300);
    ana.expect("Press A to C");
    ana.type_text("c");
    ana.room.pass_ms(300);
    ana.expect("You said “4”");
}

#[test]
fn a_typed_answer_reaches_the_room_only_while_it_is_accepted() {
    let (mut ana, ben) = round();
    move_on(&mut ana, 4);
    answer(&mut ana, ben, "Mesopotamia");
    ana.type_text("iraq\n");
    ana.expect("other answers (1)");
    ana.expect_no("Mesopotamia");
    let accept = |question| AdminCommand::Accept {
        name: crate::model::Name::lossy("ben"),
        question: Some(question),
    };
    assert!(ana.room.admin(accept(2)).is_err());
    let report = ana.room.admin(accept(3)).unwrap().report;
    assert_eq!(report, "accepted ben's “Mesopotamia” to question 3");
    ana.expect("Mesopotamia (1)");
    ana.room.admin(AdminCommand::Undo(None)).unwrap();
    ana.expect_no("Mesopotamia");
    let now = ana.room.now();
    let (_, saved) = ana.room.store.reload(&setup("64x40", 600), now);
    assert_eq!(Vec::from_iter(saved.players.iter().map(|it| it.quiz_score)), [125, 0]);
    assert_eq!(saved.quiz.unwrap().answers.len(), 6);
}

#[test]
fn the_answer_of_a_player_who_has_been_merged_can_still_be_accepted() {
    let (mut ana, ben) = round();
    move_on(&mut ana, 4);
    answer(&mut ana, ben, "Mesopotamia");
    move_on(&mut ana, 2);
    let [from, into] = ["ben", "ana"].map(crate::model::Name::lossy);
    ana.room.admin(AdminCommand::Merge { from, into: into.clone() }).unwrap();
    ana.room.admin(AdminCommand::Accept { name: into, question: None }).unwrap();
    let now = ana.room.now();
    let (_, saved) = ana.room.store.reload(&setup("64x40", 600), now);
    assert_eq!(Vec::from_iter(saved.players.iter().map(|it| it.quiz_score)), [125, 0]);
}

#[test]
fn nobody_is_listed_as_idle_during_a_quiz() {
    let (mut ana, _) = round();
    ana.room.make_host(ana.client);
    (0..61).for_each(|_| ana.room.pass_ms(1000));
    ana.keys(&[Key::Ctrl('x')]);
    ana.press("x");
    ana.expect("People");
    ana.expect("ben");
    ana.expect_no("idle");
    ana.room.admin(AdminCommand::Quiz(None)).unwrap();
    ana.room.pass_ms(3000);
    ana.press("2");
    ana.expect("idle");
}
