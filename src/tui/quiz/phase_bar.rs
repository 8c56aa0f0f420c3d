//! The coloured bar that says what is happening: the buzzer, the answer line, the verdict.

use ratatui::style::Color;

use crate::model::{
    Attempt, Moment, OwnAnswer, Phase, QuizMode, QuizState, Rank, Reveal, countdown, text,
};
use crate::tui::{theme, widgets};

/// `typed` is this player's answer so far, if they have buzzed.
pub fn of(quiz: &QuizState, typed: Option<&str>, width: u16, now: Moment) -> (String, Color) {
    let is_for_everyone = quiz.mode == QuizMode::Everyone;
    match &quiz.phase {
        Phase::Lobby => {
            let free = quiz.seats.map(|seats| u32::from(seats).saturating_sub(quiz.players));
            let whom =
                free.map_or("the players".to_owned(), |it| text::count(it.into(), "more player"));
            (format!("Waiting for {whom}"), theme::MUTED)
        }
        Phase::Paused if is_for_everyone && quiz.reveal.is_some() => {
            let (words, color) = outcome(quiz);
            (format!("{words} · Paused"), color)
        }
        Phase::Paused => ("Paused by the host".to_owned(), theme::WARNING),
        Phase::Starting => {
            let words = if is_for_everyone { "Get ready" } else { "Fingers on buzzers" };
            (format!("{words}: {}", countdown(quiz.ends_at.since(now))), theme::WARNING)
        }
        Phase::Open if is_for_everyone => collecting(quiz, typed, width),
        Phase::Revealed if is_for_everyone => outcome(quiz),
        Phase::Open if quiz.may_buzz() => match typed {
            Some(typed) => (format!("Buzzed!  {}", tail(typed, width)), theme::WARNING),
            None => ("▶▶  SPACE to BUZZ  ◀◀".to_owned(), theme::BUZZER),
        },
        Phase::Open if quiz.own.as_ref().is_some_and(|own| own.blocked) => {
            ("Your buzzer is blocked for this question".to_owned(), theme::MUTED)
        }
        Phase::Open => ("The buzzers are open".to_owned(), theme::ACCENT),
        Phase::Answering(_) if quiz.is_answering() => match typed.unwrap_or_default() {
            "" if !quiz.choices.is_empty() => {
                (format!("You were first! Press {}", label_range(quiz)), theme::WARNING)
            }
            typed => (format!("Your answer:  {}█", tail(typed, width)), theme::WARNING),
        },
        Phase::Answering(name) if typed.is_some() => {
            (format!("{name} was faster, and is answering…"), theme::ACCENT)
        }
        Phase::Answering(name) => (format!("{name} is answering…"), theme::ACCENT),
        Phase::Missed | Phase::Revealed => verdict(quiz),
        Phase::Over => {
            (winners(quiz) + &quiz.own.as_ref().map(own_place).unwrap_or_default(), theme::GOOD)
        }
    }
}

/// The bar for a player whose buzz came before the buzzers opened.
pub fn too_early(quiz: &QuizState) -> (String, Color) {
    if quiz.may_buzz() {
        ("Too early! SPACE to BUZZ again".to_owned(), theme::BUZZER)
    } else {
        ("Too early! Wait for the buzzers".to_owned(), theme::WARNING)
    }
}

fn verdict(quiz: &QuizState) -> (String, Color) {
    let ran_out =
        quiz.phase == Phase::Revealed && quiz.ranking.iter().any(|it| it.present && !it.blocked);
    let Some(Attempt { name, answer, correct, thinking }) =
        quiz.attempts.last().filter(|last| last.correct || !ran_out)
    else {
        return ("Time is up".to_owned(), theme::MUTED);
    };
    let prize = prize(quiz);
    let (right, wrong, seconds) = (QuizState::RIGHT, QuizState::WRONG, thinking.as_secs_f64());
    let words = match (correct, quiz.is_own(name), answer.as_deref()) {
        (true, true, _) => format!("✓ Right! {right:+}{prize}"),
        (true, false, _) => format!("✓ {name} is right, after {seconds:.1}s: {right:+}"),
        (false, true, Some("")) => format!("✗ Too slow: {wrong:+}"),
        (false, true, _) => format!("✗ Wrong: {wrong:+}"),
        (false, false, Some("")) => format!("✗ {name} did not answer: {wrong:+}"),
        (false, false, None) => format!("✗ {name} is wrong: {wrong:+}"),
        (false, false, Some(answer)) => {
            format!("✗ {name} is wrong with “{}”: {wrong:+}", text::clean(answer, 30))
        }
    };
    (words, if *correct { theme::GOOD } else { theme::DANGER })
}

/// While everyone answers.
fn collecting(quiz: &QuizState, typed: Option<&str>, width: u16) -> (String, Color) {
    let count = format!("{} of {} have answered", quiz.answered, quiz.players);
    match (&quiz.own_answer, typed) {
        (Some(own), _) => {
            (format!("You said “{}” · {count}", text::clean(&own.text, 24)), theme::ACCENT)
        }
        _ if !quiz.awaits_answer() => (count, theme::ACCENT),
        (_, None) if !quiz.choices.is_empty() => {
            (format!("Press {}, or click a choice", label_range(quiz)), theme::WARNING)
        }
        (_, typed) => {
            (format!("Your answer:  {}█", tail(typed.unwrap_or_default(), width)), theme::WARNING)
        }
    }
}

/// Once everyone has answered.
fn outcome(quiz: &QuizState) -> (String, Color) {
    let Some(own) = &quiz.own else {
        let right = quiz.reveal.as_ref().map_or(0, Reveal::right_count);
        return (format!("{right} of {} got it right", quiz.players), theme::GOOD);
    };
    let (words, color) = match &quiz.own_answer {
        Some(OwnAnswer { points: points @ 1.., .. }) => {
            (format!("✓ Right! {points:+}{}", prize(quiz)), theme::GOOD)
        }
        Some(wrong) => (format!("✗ “{}” is wrong", text::clean(&wrong.text, 24)), theme::DANGER),
        None => ("You gave no answer".to_owned(), theme::MUTED),
    };
    (words + &own_place(own), color)
}

fn own_place(Rank { place, score, .. }: &Rank) -> String {
    format!(" · You: place {place}, with {score}")
}

pub fn prize(quiz: &QuizState) -> &'static str {
    if quiz.is_standalone() { "" } else { " and a bonus pixel" }
}

fn label_range(quiz: &QuizState) -> String {
    let [first, last] =
        [quiz.labels.chars().next(), quiz.labels.chars().last()].map(|it| it.unwrap_or('1'));
    format!("{first} to {last}")
}

fn winners(quiz: &QuizState) -> String {
    match &Vec::from_iter(quiz.winners().map(|rank| rank.name.as_str()))[..] {
        [] if quiz.ranking.is_empty() => "Nobody played".to_owned(),
        [] => "Nobody has won".to_owned(),
        [winner] => format!("★ {winner} wins! ★"),
        [one, other] => format!("★ {one} and {other} share first place ★"),
        many if many.len() == quiz.ranking.len() && many.len() < quiz.players as usize => {
            "★ Many share first place ★".to_owned()
        }
        many => format!("★ {} players share first place ★", many.len()),
    }
}

/// As much of the end of an answer as fits beside its label.
fn tail(typed: &str, width: u16) -> &str {
    widgets::tail(typed, width.saturating_sub(16))
}
