//! The side panel's lists and the heat map. However many ask, the store is asked once in a while.

use std::time::Duration;

use super::{Action, Server};
use crate::error::Result;
use crate::model::{Moment, Now, limits};
use crate::server::ConnectionId;
use crate::server::work::{Job, Report, StoreJob, Topic};
use crate::wire::ServerMessage;

const FRESH_FOR: Duration = Duration::from_millis(400);
/// What an answer about heat costs of a connection's allowance, being large.
const HEAT_COST: u32 = 25;

#[derive(Default)]
pub struct Reports([Cached; 2]);

#[derive(Default)]
struct Cached {
    answer: Option<(ServerMessage, Moment)>,
    waiting: Vec<ConnectionId>,
}

impl Server {
    pub(super) fn ask(&mut self, id: ConnectionId, topic: Topic, now: Now) {
        let Some(connection) = self.connections.get_mut(id) else { return };
        if topic == Topic::Heat {
            (0..HEAT_COST).for_each(|_| connection.rate_limiter.spend(now.moment));
        }
        let cached = &mut self.reports.0[topic as usize];
        match &cached.answer {
            Some((answer, made_at)) if now.moment.since(*made_at) < FRESH_FOR => {
                self.connections.reply(id, answer, self.feed.backlog());
            }
            _ => {
                connection.querying = true;
                cached.waiting.push(id);
                if cached.waiting.len() == 1 {
                    let job = StoreJob::Report { topic, now: now.wall };
                    self.actions.push_back(Action::Start(Job::Store(job)));
                }
            }
        }
    }

    /// A report that cannot be read goes unanswered. Clients ask again.
    pub(super) fn finish_report(&mut self, topic: Topic, report: Result<Report>, now: Now) {
        let answer = report.ok().map(|report| self.complete(report));
        let waiting = std::mem::take(&mut self.reports.0[topic as usize].waiting);
        self.reports.0[topic as usize].answer = answer.clone().map(|answer| (answer, now.moment));
        for id in waiting {
            self.answer_query(id, answer.as_ref(), now);
        }
    }

    fn complete(&self, report: Report) -> ServerMessage {
        match report {
            Report::Heat(heat) => ServerMessage::Heat(heat.into_iter().map(Into::into).collect()),
            Report::Activity(mut activity) => {
                let online = self.connections.players().take(limits::LISTED_ONLINE);
                activity.online = online.map(|id| self.rules.player(id).name.clone()).collect();
                activity.invitations.clone_from(&self.policy.invitations);
                ServerMessage::Activity(Box::new(activity.into()))
            }
        }
    }
}
