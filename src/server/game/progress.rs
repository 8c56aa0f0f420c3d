//! Saying how far a long admin command has come: to those who wait for an answer, and to everyone
//! while it holds placing.

use std::time::Duration;

use super::context::Context;
use crate::model::{AdminProgress, Moment};
use crate::server::front::ConnectionId;
use crate::wire::ServerMessage;

/// Nobody hears of a stage that is shorter than this.
const FIRST_REPORT_AFTER: Duration = Duration::from_millis(500);
const REPORT_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Default)]
pub struct ProgressReports {
    next_report_at: Moment,
    last_sent: Option<AdminProgress>,
}

impl ProgressReports {
    pub fn start_stage(&mut self, now: Moment) {
        self.next_report_at = now + FIRST_REPORT_AFTER;
    }

    pub fn report(&mut self, progress: AdminProgress, askers: &[ConnectionId], cx: &mut Context) {
        if cx.now.moment < self.next_report_at {
            return;
        }
        self.next_report_at = cx.now.moment + REPORT_INTERVAL;
        let message = ServerMessage::Progress(Some(progress.clone()));
        if progress.holds_placing {
            cx.broadcast(&message);
        } else {
            for &id in askers {
                cx.reply(id, &message);
            }
        }
        self.last_sent = Some(progress);
    }

    pub fn handle_welcomed(&self, id: ConnectionId, cx: &mut Context) {
        if let Some(progress) = self.last_sent.clone().filter(|it| it.holds_placing) {
            cx.reply(id, &ServerMessage::Progress(Some(progress)));
        }
    }

    pub fn finish(&mut self, cx: &mut Context) {
        if self.last_sent.take().is_some() {
            cx.broadcast(&ServerMessage::Progress(None));
        }
    }
}
