//! The coloured bar that says what is happening: the buzzer, the answer line, the verdict.

use ratatui::style::Color;

use crate::model::{Attempt, Moment, Phase, QuizState, Rank, countdown, text};
use crate::tui::{theme, widgets};

/// `typed` is this player's answer so far, if they have buzzed.
pub fn of(quiz: &QuizState, typed: Option<&str>, width: u16, now: Moment) -> (String, Color) {
    match &quiz.phase {
        Phase::Lobby => {
            let free = usize::from(quiz.seats.unwrap_or(0)).saturating_sub(quiz.ranking.len());
            (format!("Waiting for {}", text::count(free as u64, "more player")), theme::MUTED)
        }
        Phase::Paused => ("Paused by the host".to_owned(), theme::WARNING),
        Phase::Starting => {
            (format!("Fingers on buzzers: {}", countdown(quiz.ends_at.since(now))), theme::WARNING)
        }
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
                (format!("You were first! Press 1 to {}", quiz.choices.len()), theme::WARNING)
            }
            typed => (format!("Your answer:  {}█", tail(typed, width)), theme::WARNING),
        },
        Phase::Answering(name) if typed.is_some() => {
            (format!("{name} was faster, and is answering…"), theme::ACCENT)
        }
        Phase::Answering(name) => (format!("{name} is answering…"), theme::ACCENT),
        Phase::Missed | Phase::Revealed(_) => verdict(quiz),
        Phase::Over => (winners(&quiz.ranking), theme::GOOD),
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
    let ran_out = matches!(quiz.phase, Phase::Revealed(_))
        && quiz.ranking.iter().any(|it| it.present && !it.blocked);
    let Some(Attempt { name, answer, correct, thinking }) =
        quiz.attempts.last().filter(|last| last.correct || !ran_out)
    else {
        return ("Time is up".to_owned(), theme::MUTED);
    };
    let prize = if quiz.is_standalone() { "" } else { " and a bonus pixel" };
    let (right, wrong, seconds) = (QuizState::RIGHT, QuizState::WRONG, thinking.as_secs_f64());
    let words = match (correct, quiz.is_own(name), answer.is_empty()) {
        (true, true, _) => format!("✓ Right! {right:+}{prize}"),
        (true, false, _) => format!("✓ {name} is right, after {seconds:.1}s: {right:+}"),
        (false, true, true) => format!("✗ Too slow: {wrong:+}"),
        (false, true, false) => format!("✗ Wrong: {wrong:+}"),
        (false, false, true) => format!("✗ {name} did not answer: {wrong:+}"),
        (false, false, false) => {
            format!("✗ {name} is wrong with “{}”: {wrong:+}", text::clean(answer, 30))
        }
    };
    (words, if *correct { theme::GOOD } else { theme::DANGER })
}

fn winners(ranking: &[Rank]) -> String {
    match &Vec::from_iter(
        ranking.iter().filter(|rank| rank.place == 1).map(|rank| rank.name.as_str()),
    )[..]
    {
        [] => "Nobody played".to_owned(),
        [winner] => format!("★ {winner} wins! ★"),
        [one, other] => format!("★ {one} and {other} share first place ★"),
        many => format!("★ {} players share first place ★", many.len()),
    }
}

/// As much of the end of an answer as fits beside its label.
fn tail(typed: &str, width: u16) -> &str {
    widgets::tail(typed, width.saturating_sub(16))
}
