//! Starting a quiz, setting its pace, and judging its answers.

use std::time::Duration;

use super::{Action, action, for_host};
use crate::model::{
    AdminCommand, Agenda, Miss, Phase, PlannedQuiz, Query, QuizMode, QuizOptions, QuizState,
    QuizStep, Report, limits, text,
};
use crate::tui::column_picker::ColumnPicker;
use crate::tui::console::files::{self, Purpose};
use crate::tui::console::prompt::{Choice, Prompt};
use crate::tui::console::state::Context;
use crate::tui::errand::{Errand, Found};

const MORE_TIME: Duration = Duration::from_secs(15);

pub const ACTIONS: &[Action] = &[
    action(
        "Q",
        "",
        "Start a quiz",
        |cx| cx.is_host() && running(cx).is_none(),
        |cx| files::pick(Pack, cx),
    ),
    action("Q", "", "Call the quiz off", is_run_by_viewer, stop),
    action("J", "judge", "Judge the quiz's wrong answers", is_run_by_viewer, judge),
    action(
        "J",
        "",
        "Judge the wrong answers of the last quiz",
        |cx| for_host(cx) && running(cx).is_none(),
        judge,
    ),
    action(
        "E",
        "more time",
        "Give the question 15 s more",
        |cx| {
            cx.is_host()
                && running(cx).is_some_and(|it| !it.question.is_empty() && it.reveal.is_none())
        },
        |cx| cx.send(AdminCommand::QuizStep(QuizStep::Extend(MORE_TIME))),
    ),
];

pub fn running<'a>(cx: &Context<'a>) -> Option<&'a QuizState> {
    cx.view.session.quiz.state().filter(|quiz| quiz.phase != Phase::Over)
}

fn is_run_by_viewer(cx: &Context) -> bool {
    cx.is_host() && running(cx).is_some()
}

fn stop(cx: &mut Context) {
    let question = "Call the quiz off? It cannot go on afterwards.";
    cx.open(Prompt::confirm(question, vec![AdminCommand::Quiz(None)]));
}

fn judge(cx: &mut Context) {
    cx.state.requests.ask(Query::Misses, |report, cx| {
        let choice = |Miss { question, right_answer, answer, name, count }: Miss| {
            let who =
                if count == 1 { name.to_string() } else { text::count(count.into(), "player") };
            let (answer, right_answer) = (text::clean(&answer, 24), text::clean(&right_answer, 16));
            let command = AdminCommand::Accept { name, question: Some(question) };
            Choice::new(format!("{question}. “{answer}” for {right_answer}"), who, |cx| {
                cx.send(command)
            })
        };
        match report {
            Report::Misses(misses) if !misses.is_empty() => cx.open(Prompt::pick(
                "Accept an answer for all who gave it",
                misses.into_iter().map(choice).collect(),
            )),
            _ => cx.hint("There is no wrong answer to judge; a question's come when it has ended"),
        }
    });
}

#[derive(Clone)]
struct Pack;

impl Purpose for Pack {
    const EXTENSIONS: &'static [&'static str] =
        &["xlsx", "xls", "ods", "csv", "tsv", "txt", "json"];

    fn title(&self) -> String {
        "Questions".to_owned()
    }

    fn built_in(&self) -> Vec<Choice> {
        vec![Choice::new("General knowledge", "built in", |cx| {
            ask_mode(PlannedQuiz::default(), "5", cx)
        })]
    }

    fn take(&self, path: String, cx: &mut Context) {
        read(PlannedQuiz { pack: Some(path), ..PlannedQuiz::default() }, false, cx);
    }
}

/// Reads a pack ahead of the other questions. Its columns are asked for if they are in doubt, or if the host `insists`.
fn read(planned: PlannedQuiz, insists: bool, cx: &mut Context) {
    cx.state.requests.run(Errand::DrawQuiz { planned, picks_columns: insists }, |found, cx| {
        match found {
            Ok(Found::Quiz { planned, notes, .. }) => {
                ask_mode(planned, "all", cx);
                if let [first, more @ ..] = &notes[..] {
                    let more = if more.is_empty() {
                        ""
                    } else {
                        " · `termplace quiz check` lists the rest"
                    };
                    cx.complain(&format!("{first}{more}"));
                }
            }
            other => handle_trouble(other, |planned, cx| read(planned, false, cx), cx),
        }
    });
}

fn ask_mode(planned: PlannedQuiz, usual_count: &'static str, cx: &mut Context) {
    let ways = [
        ("Buzzer: the fastest answers", QuizMode::Buzzer, false),
        ("Everyone answers, and you move on", QuizMode::Everyone, true),
        ("Everyone answers, and the clock moves on", QuizMode::Everyone, false),
    ];
    let mut choices = Vec::from(ways.map(|(name, mode, is_manual)| {
        let planned = PlannedQuiz {
            options: QuizOptions { mode, is_manual, ..QuizOptions::default() },
            ..planned.clone()
        };
        Choice::new(name, "", move |cx| ask_count(planned, usual_count, cx))
    }));
    if planned.pack.is_some() {
        let planned = PlannedQuiz { columns: None, ..planned };
        choices.push(Choice::new("First look at the sheet's columns", "", |cx| {
            read(planned, true, cx)
        }));
    }
    cx.open(Prompt::pick("How is the quiz played?", choices));
}

fn ask_count(planned: PlannedQuiz, usual: &str, cx: &mut Context) {
    cx.open(Prompt::text(
        "Start a quiz: all in order, or some at random",
        "How many questions?",
        usual,
        move |typed, cx| {
            let is_in_order = typed.eq_ignore_ascii_case("all");
            let questions =
                typed.parse().ok().filter(|it| (1..=limits::QUESTIONS_PER_GAME).contains(it));
            if questions.is_none() && !is_in_order {
                return Err(format!(
                    "write all, or a number from 1 to {}",
                    limits::QUESTIONS_PER_GAME
                ));
            }
            start(PlannedQuiz { questions, is_in_order, ..planned.clone() }, cx);
            Ok(())
        },
    ));
}

pub fn start_planned(cx: &mut Context) {
    match cx.state.set_up.agenda.quiz.clone() {
        Some(planned) => start(planned, cx),
        None => files::pick(Pack, cx),
    }
}

/// The choice is noted, for the next round and for the saved plan.
fn start(planned: PlannedQuiz, cx: &mut Context) {
    cx.state.requests.run(Errand::DrawQuiz { planned, picks_columns: false }, |found, cx| {
        match found {
            Ok(Found::Quiz { config, planned, .. }) => {
                let agenda = Agenda { quiz: Some(planned), ..cx.state.set_up.agenda.clone() };
                if agenda != cx.state.set_up.agenda {
                    cx.send(AdminCommand::Agenda(agenda));
                }
                cx.send(AdminCommand::Quiz(Some(config)));
            }
            other => handle_trouble(other, start, cx),
        }
    });
}

/// `retry` gets the plan with the columns that the host has picked.
fn handle_trouble(
    found: Result<Found, String>,
    retry: fn(PlannedQuiz, &mut Context),
    cx: &mut Context,
) {
    match found {
        Ok(Found::Doubt(sample, planned)) => cx.open(Prompt::Columns {
            picker: Box::new(ColumnPicker::new(*sample)),
            then: Box::new(move |sample, columns, cx| {
                let planned = PlannedQuiz { columns: Some(columns.to_string()), ..planned };
                let pack = planned.pack.clone().unwrap_or_default();
                cx.state.requests.run(
                    Errand::RememberColumns { pack, key: sample.key(), columns },
                    move |_, cx| retry(planned, cx),
                );
            }),
        }),
        other => cx.complain(&format!(
            "no quiz: {} · Q picks other questions",
            other.err().unwrap_or_default()
        )),
    }
}
