//! What the console has asked of the server and of this machine, and what happens with the answers.

use std::time::Duration;

use super::state::Context;
use crate::client::{Session, SessionEvent};
use crate::model::{AdminCommand, Moment, Query, Report};
use crate::tui::errand::{Errand, Found};
use crate::tui::theme;

/// The lists are asked for this often, and once more as long for each 2,000 people.
const REFRESH_INTERVAL: Duration = Duration::from_secs(1);

type Then<T> = Box<dyn FnOnce(T, &mut Context) + Send>;

#[derive(Default)]
pub struct Requests {
    pub commands: Vec<AdminCommand>,
    unanswered_commands: usize,
    /// Each with whether it has been sent.
    queries: Vec<(Query, bool, Then<Report>)>,
    errand: Option<Errand>,
    after_errand: Option<Then<Result<Found, String>>>,
    refresh_at: Moment,
    /// The latest command that the set-up is known to include.
    set_up_after: Option<u32>,
    latest_command: u32,
    /// Whether the lists are known to include the console's own commands.
    is_fresh: bool,
}

impl Requests {
    /// Whether what is on the screen may be about to change by the console's own doing.
    pub fn is_busy(&self) -> bool {
        !self.commands.is_empty()
            || self.unanswered_commands > 0
            || !self.is_fresh
            || !self.queries.is_empty()
    }

    /// `then` gets no refusal: that is shown.
    pub fn ask(&mut self, query: Query, then: impl FnOnce(Report, &mut Context) + Send + 'static) {
        self.ask_or_else(query, |report, cx| match report {
            Report::Refused(why) => {
                cx.state.prompt = None;
                cx.complain(&why.message);
            }
            report => then(report, cx),
        });
    }

    /// `then` also gets a refusal.
    pub fn ask_or_else(
        &mut self,
        query: Query,
        then: impl FnOnce(Report, &mut Context) + Send + 'static,
    ) {
        self.queries.push((query, false, Box::new(then)));
    }

    /// The answers to earlier ones would be taken for those to the next.
    pub fn forget_previews(&mut self) {
        self.queries.retain(|it| !matches!(it.0, Query::Preview(_)));
    }

    pub fn run(
        &mut self,
        errand: Errand,
        then: impl FnOnce(Result<Found, String>, &mut Context) + Send + 'static,
    ) {
        self.errand = Some(errand);
        self.after_errand = Some(Box::new(then));
    }

    pub fn poll_errand(&mut self) -> Option<Errand> {
        self.errand.take()
    }

    pub fn send(&mut self, people: usize, session: &mut Session, now: Moment) {
        // The screen says that the connection is lost, and no answer would come.
        self.commands.retain(|_| session.link.is_up());
        for command in self.commands.drain(..) {
            self.unanswered_commands += 1;
            session.admin(command);
        }
        if !session.link.is_up() || !session.can_moderate() {
            return;
        }
        for (query, is_sent, _) in &mut self.queries {
            if !std::mem::replace(is_sent, true) {
                session.ask(query.clone());
            }
        }
        if self.refresh_at <= now {
            self.refresh_at = now + REFRESH_INTERVAL * (1 + people as u32 / 2000);
            session.ask(Query::People { page: 0 });
            session.ask(Query::Log);
        }
        if session.host.is_unlocked()
            && self.set_up_after.replace(self.latest_command) != Some(self.latest_command)
        {
            session.ask(Query::SetUp { page: 0 });
        }
    }

    pub fn deadline(&self, session: &Session) -> Option<Moment> {
        (session.link.is_up() && session.can_moderate()).then_some(self.refresh_at)
    }
}

pub fn handle_event(event: &SessionEvent, cx: &mut Context) {
    let requests = &mut cx.state.requests;
    match event {
        SessionEvent::AdminAnswered(outcome) => {
            requests.unanswered_commands = requests.unanswered_commands.saturating_sub(1);
            (requests.refresh_at, requests.set_up_after) = (Moment::START, None);
            // Of several commands together, the one that has failed is the news.
            let has_failure = cx.state.toast.as_ref().is_some_and(|it| it.color == theme::DANGER);
            match outcome {
                Ok(result) => {
                    (requests.latest_command, requests.is_fresh) = (result.number, false);
                    if !has_failure {
                        cx.toast(&result.to_string(), theme::GOOD);
                    }
                }
                Err(why) => cx.complain(&format!("not done: {why}")),
            }
        }
        SessionEvent::Replied(query, report) => handle_report(query, report, cx),
        SessionEvent::Lost(_) => {
            *requests = Requests::default();
            cx.state.prompt = None;
        }
        _ => {}
    }
}

fn handle_report(query: &Query, report: &Report, cx: &mut Context) {
    let (state, is_host) = (&mut *cx.state, cx.view.session.host.is_unlocked());
    let is_done = state.requests.unanswered_commands == 0;
    match report {
        Report::People(people) => state.people.set(people),
        Report::Log { now, entries } => {
            state.log.set(entries, (*now, cx.view.now));
            state.requests.latest_command =
                state.requests.latest_command.max(state.log.latest_command());
            state.requests.is_fresh |= is_done && !is_host;
        }
        Report::SetUp(set_up) => {
            (state.set_up, state.requests.is_fresh) = (set_up.clone(), is_done)
        }
        _ => {}
    }
    let awaited = Vec::from_iter(state.requests.queries.extract_if(.., |it| it.0 == *query));
    awaited.into_iter().for_each(|(.., then)| then(report.clone(), cx));
}

pub fn handle_found(found: Result<Found, String>, cx: &mut Context) {
    if let Some(then) = cx.state.requests.after_errand.take() {
        then(found, cx);
    }
}
