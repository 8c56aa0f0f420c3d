//! The virtual player.

use super::*;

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
