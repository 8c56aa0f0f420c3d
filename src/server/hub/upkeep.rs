//! What happens because time passes: pings, time-outs, the online count, and the last goodbyes.

use std::time::Duration;

use super::Server;
use crate::model::{Ending, Moment, Now, Reason, Refusal, earliest};
use crate::wire::ServerMessage;

/// One pass over all connections this often stands in for a timer on each.
const INTERVAL: Duration = Duration::from_millis(250);

impl Server {
    /// When [`Server::handle_time`] is next needed. An empty server sleeps.
    pub fn deadline(&self) -> Option<Moment> {
        let finish = match self.rules.board().conditions.ending {
            Ending::At(end) => Some(end.max(self.next_upkeep)),
            Ending::None | Ending::Over => None,
        };
        earliest([
            (self.connections.len() > 0 || self.quiz.has_debts()).then_some(self.next_upkeep),
            self.connections.deadline(),
            self.intents.deadline(),
            self.quiz.deadline(),
            self.can_start_order().then_some(Moment::START),
            finish,
        ])
    }

    pub fn handle_time(&mut self, now: Now) {
        self.advance_quiz(now);
        if self.is_drained() {
            self.say_goodbye();
        }
        self.spread_intents(now);
        if now.moment >= self.next_upkeep {
            self.next_upkeep = now.moment + INTERVAL;
            self.visit_connections(now);
            self.notice_finish(now);
            self.tidy_quiz(now);
        }
        self.start_orders(now);
    }

    fn visit_connections(&mut self, now: Now) {
        let (backlog, online) = (self.feed.backlog(), self.connections.online());
        let ping = ServerMessage::Ping(now.moment.since(Moment::START).as_millis() as u32);
        let (mut leaving, mut paused, mut wrote) = (Vec::new(), Vec::new(), false);
        for (id, connection) in self.connections.iter_mut() {
            // Whoever is not being listened to cannot be blamed for silence.
            if !self.orders.is_idle() {
                connection.last_heard = now.moment;
            }
            leaving.extend(connection.close_reason(backlog, now.moment).map(|why| (id, why)));
            paused.extend(connection.paused.then_some(id));
            if !connection.is_welcomed() {
                continue;
            }
            // However many come and go, each connection gets at most one count for each pass.
            if std::mem::replace(&mut connection.told_online, online) != online {
                connection.outbox.push(&ServerMessage::Online(online.into()), backlog);
                wrote = true;
            }
            if connection.take_ping(now.moment) {
                connection.outbox.push(&ping, backlog);
                wrote = true;
            }
        }
        if wrote {
            self.connections.request_sweep();
        }
        for (id, why) in leaving {
            self.connections.close(id, why, backlog);
        }
        for id in paused {
            self.resume(id, now);
        }
    }

    fn say_goodbye(&mut self) {
        for id in self.connections.ids(|_| true) {
            let why = Refusal::new(Reason::Stopping, "the host stopped the server");
            self.connections.close(id, why, self.feed.backlog());
        }
    }
}
