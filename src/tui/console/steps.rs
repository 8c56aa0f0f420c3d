//! The way through an event. The next step follows from the canvas, so any console knows it.

use std::mem::{Discriminant, discriminant};

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;
use ratatui::text::{Line, Span};

use super::actions::{event, quiz, results, teams};
use super::prompt::Prompt;
use super::state::Context;
use crate::model::{AdminCommand, Ending, Name, Phase, QuizStep, span, text};
use crate::tui::screen::ViewContext;
use crate::tui::theme;
use crate::tui::widgets::spread;

const STAGES: [&str; 7] = ["set up", "let in", "start", "quiz", "finish", "results", "next round"];
const SKIP: &str = "N skips ";

#[derive(Clone, PartialEq)]
pub enum Step {
    AddTeams,
    Template(Name),
    Invite,
    Deal(usize),
    Start,
    Resume,
    Quiz,
    ResumeQuiz,
    MoveQuizOn,
    Finish,
    Save,
    NextRound,
}

/// The steps that have been taken or skipped, as far as the canvas does not show that.
#[derive(Default)]
pub struct Steps {
    passed: Vec<Discriminant<Step>>,
    round: u32,
}

impl Steps {
    pub fn update(&mut self, view: ViewContext) {
        if std::mem::replace(&mut self.round, view.board.round) != view.board.round {
            self.passed.clear();
        }
        if !view.board.conditions.is_over(view.now) {
            self.passed.retain(|&it| it != discriminant(&Step::Save));
        }
        if view.session.quiz.state().is_some() {
            self.pass(&Step::Quiz);
        }
    }

    pub fn pass(&mut self, step: &Step) {
        if !self.passed.contains(&discriminant(step)) {
            self.passed.push(discriminant(step));
        }
    }
}

/// The steps that are due, in their order. All but the last can be skipped. A moderator has none.
fn due(cx: &Context) -> Vec<Step> {
    let ViewContext { session, board, now, .. } = cx.view;
    let (conditions, Some((activity, _))) =
        (&board.conditions, session.subscriptions.activity().filter(|_| cx.is_host()))
    else {
        return Vec::new();
    };
    let quiz = quiz::running(cx).map(|it| &it.phase);
    let teamless = if board.teams.is_empty() { 0 } else { cx.state.people.teamless().count() };
    let deal = (teamless > 0).then_some(Step::Deal(teamless));
    let mut steps = match (conditions.ending, quiz) {
        (_, Some(Phase::Paused)) if conditions.paused && !conditions.is_over(now) => {
            vec![Step::Resume]
        }
        (_, Some(Phase::Paused)) => vec![Step::ResumeQuiz],
        (_, Some(_)) => vec![Step::MoveQuizOn],
        _ if conditions.is_over(now) => vec![Step::Save, Step::NextRound],
        (Ending::Held(_), _) => vec![Step::Resume],
        (Ending::At(_), _) => deal.into_iter().chain([Step::Quiz, Step::Finish]).collect(),
        _ => {
            let is_new = activity.leaders.is_empty() && board.round == 1;
            let bare =
                board.teams.iter().find(|team| cx.state.set_up.template(Some(team)).is_none());
            let steps = [
                (is_new && board.teams.is_empty()).then_some(Step::AddTeams),
                bare.filter(|_| is_new).cloned().map(Step::Template),
                (activity.leaders.is_empty() && !conditions.paused).then_some(Step::Invite),
                deal,
                Some(Step::Start),
            ];
            steps.into_iter().flatten().collect()
        }
    };
    let last = steps.pop();
    steps.retain(|step| !cx.state.steps.passed.contains(&discriminant(step)));
    steps.into_iter().chain(last).collect()
}

pub fn take(cx: &mut Context) {
    // A second press must not repeat a step whose effect is still on its way.
    let Some(step) = due(cx).into_iter().next().filter(|_| !cx.state.requests.is_busy()) else {
        return;
    };
    match step {
        Step::AddTeams => teams::add(cx),
        Step::Template(team) => teams::pick_template(Some(team), cx),
        Step::Invite => {
            cx.send(AdminCommand::Pause);
            event::show_code(cx);
        }
        Step::Deal(_) => cx.send(AdminCommand::Deal),
        Step::Start => event::start(cx),
        Step::Resume => cx.send(AdminCommand::Resume),
        Step::Quiz => quiz::start_planned(cx),
        Step::ResumeQuiz => cx.send(AdminCommand::QuizStep(QuizStep::Resume)),
        Step::MoveQuizOn => cx.send(AdminCommand::QuizStep(QuizStep::Next)),
        Step::Finish => event::finish(cx),
        Step::Save => results::save(cx),
        Step::NextRound => cx.open(Prompt::confirm(
            "Clear the canvas for the next round?",
            vec![AdminCommand::NewRound, AdminCommand::Pause],
        )),
    }
}

pub fn skip(cx: &mut Context) {
    match &due(cx)[..] {
        [step, _, ..] => cx.state.steps.pass(step),
        _ => cx.hint("This step cannot be skipped · ? lists all that you can do"),
    }
}

/// The key for a click in this column of the step's row.
pub fn key_at(column: u16, cx: &Context) -> Option<char> {
    let (steps, width) = (due(cx), cx.state.layout.step.width);
    let is_on_skip = steps.len() > 1 && column + SKIP.len() as u16 >= width;
    steps.first().map(|_| if is_on_skip { 'N' } else { 'n' })
}

pub fn draw(cx: &Context, area: Rect, buffer: &mut Buffer) {
    let steps = due(cx);
    let Some(step) = steps.first() else { return };
    let (stage, words) = describe(step, cx);
    let left = Line::from(vec![
        Span::styled(" n ", theme::badge(theme::ACCENT)),
        Span::styled(format!(" Next: {words}"), theme::STRONG),
    ]);
    let stage_span = |(index, name): (usize, &&str)| {
        Span::styled(
            format!("{name}{}", if index + 1 < STAGES.len() { " › " } else { "  " }),
            if index == stage { theme::KEY } else { theme::QUIET },
        )
    };
    let mut right = Line::from_iter(STAGES.iter().enumerate().map(stage_span));
    if left.width() + right.width() + SKIP.len() >= area.width.into() {
        right =
            Line::from(Span::styled(format!("{} of {}  ", stage + 1, STAGES.len()), theme::QUIET));
    }
    right.extend((steps.len() > 1).then(|| Span::styled(SKIP, theme::KEY)));
    spread(left, right, area, buffer);
}

/// Its place among the stages, and what it does.
fn describe(step: &Step, cx: &Context) -> (usize, String) {
    let length = Some(cx.state.set_up.agenda.length).filter(|it| !it.is_zero());
    let has_started = cx.view.board.conditions.ending != Ending::None;
    match step {
        Step::AddTeams => (0, "make teams".to_owned()),
        Step::Template(team) => (0, format!("pick a picture for {team}")),
        Step::Invite => (1, "let people in; drawing waits for the start".to_owned()),
        Step::Deal(count) => (
            if has_started { 3 } else { 1 },
            format!("deal {} into teams", text::count(*count as u64, "player")),
        ),
        Step::Start => (
            2,
            length.map_or("start the round".to_owned(), |it| {
                format!("start the round of {}", span(it))
            }),
        ),
        Step::Resume | Step::ResumeQuiz => (3, "end the pause".to_owned()),
        Step::Quiz => (3, "start a quiz, whenever you like".to_owned()),
        Step::MoveQuizOn => match quiz::running(cx) {
            Some(it) if !it.question.is_empty() && it.reveal.is_none() => {
                (3, "wait for the answers, or end the question now".to_owned())
            }
            Some(it) if it.number < it.total => (3, format!("ask question {}", it.number + 1)),
            _ => (3, "show the quiz's final ranking".to_owned()),
        },
        Step::Finish => (4, "wait for the clock, or finish now".to_owned()),
        Step::Save => (5, "save the results".to_owned()),
        Step::NextRound => (6, "clear the canvas for the next round".to_owned()),
    }
}
