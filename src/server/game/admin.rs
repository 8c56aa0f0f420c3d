//! The queue of admin commands.
//!
//! A command has the server to itself: nobody's messages are read from when it arrives until it is on
//! disk. So it is decided on committed state, and nothing is decided on state that it will change.
//! Output, pings included, goes on meanwhile.

use std::collections::VecDeque;
use std::time::Duration;

use tracing::{debug, info};

use super::context::Context;
use super::hosts::Hosts;
use super::players::OnlinePlayers;
use super::quiz::Quiz;
use crate::error;
use crate::model::{AdminCommand, AdminResult, Ending, Moment, Reason, Refusal};
use crate::rules::{AdminPlan, Change, Rules};
use crate::server::front::ConnectionId;
use crate::server::jobs::{StoreJob, Update};
use crate::server::log::LogLine;
use crate::wire::{self, ServerMessage};

/// The end of a countdown that could not be stored is tried again after this long.
const FINISH_RETRY: Duration = Duration::from_millis(250);

/// Who is to be answered: nobody, for a command that the server gives itself.
type Asker = Option<ConnectionId>;

pub struct Admin {
    waiting: VecDeque<(Asker, AdminCommand)>,
    in_progress: Option<Asker>,
    most_deltas: usize,
    next_finish_attempt: Moment,
}

impl Admin {
    /// A repaint of more than `most_deltas` pixels is published as a snapshot.
    pub fn new(most_deltas: usize) -> Self {
        let (waiting, in_progress, next_finish_attempt) = Default::default();
        Self { waiting, in_progress, most_deltas, next_finish_attempt }
    }

    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty() && self.in_progress.is_none()
    }

    pub fn handle_command(
        &mut self,
        id: ConnectionId,
        command: wire::AdminCommand,
        hosts: &Hosts,
        cx: &mut Context,
    ) {
        let read =
            || command.try_into().map_err(|why: String| Refusal::new(Reason::BadCommand, why));
        match hosts.require(id, cx).and_then(|()| read()) {
            Ok(command) => self.waiting.push_back((Some(id), command)),
            Err(refusal) => refuse(Some(id), refusal, cx),
        }
    }

    /// When a countdown that has run out is to be put on record.
    pub fn finish_deadline(&self, rules: &Rules) -> Option<Moment> {
        match rules.board().conditions.ending {
            Ending::At(end) if self.is_idle() => Some(end.max(self.next_finish_attempt)),
            _ => None,
        }
    }

    /// Stores the end of a countdown, so that no change of the calendar can take it back.
    pub fn record_finish(&mut self, cx: &Context) {
        if self.finish_deadline(cx.rules).is_some_and(|due| due <= cx.now.moment) {
            self.next_finish_attempt = cx.now.moment + FINISH_RETRY;
            self.waiting.push_back((None, AdminCommand::FinishIn(Duration::ZERO)));
        }
    }

    pub fn can_start(&self, rules: &Rules) -> bool {
        !self.waiting.is_empty() && self.in_progress.is_none() && rules.pending() == 0
    }

    /// Decides the next command and hands it to the store, once nothing is pending.
    pub fn start_next(&mut self, players: &OnlinePlayers, quiz: &Quiz, cx: &mut Context) {
        while self.can_start(cx.rules)
            && let Some((asker, command)) = self.waiting.pop_front()
        {
            let plan = cx.rules.plan(command, cx.now);
            match plan.and_then(|plan| check_applicable(plan, players, quiz, cx.rules)) {
                Ok(plan) => {
                    self.in_progress = Some(asker);
                    let (plan, most_deltas) = (Box::new(plan), self.most_deltas);
                    cx.start(StoreJob::Execute { plan, most_deltas });
                }
                Err(refusal) => {
                    refuse(asker, refusal, cx);
                    cx.front.retry_all();
                }
            }
        }
    }

    /// Takes in what the store has done, and answers. Returns whether the command was stored.
    pub fn finish(
        &mut self,
        plan: &AdminPlan,
        outcome: error::Result<(AdminResult, Update)>,
        cx: &mut Context,
    ) -> bool {
        let asker = self.in_progress.take().flatten();
        cx.front.retry_all();
        let (result, update) = match outcome {
            Ok(stored) => stored,
            Err(error) => {
                let message = format!("{error}; nothing was changed");
                refuse(asker, Refusal::new(Reason::Storage, message), cx);
                return false;
            }
        };
        cx.rules.apply_change(&plan.change);
        publish(update, result.pixels, cx);
        info!(report = ?result.report, "admin command stored");
        cx.log(LogLine::Admin(result.report.clone()));
        if let Some(id) = asker {
            cx.reply(id, &ServerMessage::AdminDone(result.into()));
        }
        true
    }
}

/// Refuses what the rules cannot, because they know neither who is online nor the quiz.
fn check_applicable(
    plan: AdminPlan,
    players: &OnlinePlayers,
    quiz: &Quiz,
    rules: &Rules,
) -> Result<AdminPlan, Refusal> {
    let why = match plan.change {
        Change::Kick(player) if !players.contains(player) => {
            format!("{} is not online", rules.player(player).name)
        }
        Change::Quiz(Some(_)) if quiz.is_running() => {
            "a quiz is on already; `admin quiz --stop` calls it off".to_owned()
        }
        Change::Quiz(None) if !quiz.is_running() => "no quiz is on".to_owned(),
        _ => return Ok(plan),
    };
    Err(Refusal::new(Reason::BadCommand, why))
}

fn refuse(asker: Asker, refusal: Refusal, cx: &mut Context) {
    debug!(why = ?refusal.message, "admin command refused");
    if let Some(id) = asker {
        cx.reply(id, &ServerMessage::AdminRefused(refusal.into()));
    }
}

fn publish(update: Update, pixels: u64, cx: &mut Context) {
    match update {
        Update::Nothing => {}
        Update::Pixels(pixels) => {
            cx.rules.repaint(&pixels);
            cx.front.publish(&pixels);
        }
        Update::Canvas(canvas, frame) => {
            cx.rules.replace_canvas(canvas.clone());
            cx.front.publish_canvas(canvas, pixels, frame);
        }
        Update::Template(frame) => cx.front.publish_template(frame),
    }
}
