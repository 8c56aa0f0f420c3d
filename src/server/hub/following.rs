//! Starting on the feed: where the client left off, or from a snapshot.

use std::sync::Arc;

use super::{Action, Hub};
use crate::server::connection::ConnectionId;
use crate::server::feed::SharedSnapshot;
use crate::server::work::Job;
use crate::wire::{Malformed, Resume, ServerMessage};

impl Hub {
    pub(super) fn follow(&mut self, id: ConnectionId, resume: Option<Resume>) {
        if !self.connections.start_following(id) {
            return self.reject(id, &Malformed::content("this connection follows already"));
        }
        let this_run = resume.filter(|resume| resume.run == self.run.0);
        if let Some(offset) = this_run.and_then(|it| self.feed.backlog().find(it.position)) {
            self.reply(id, &ServerMessage::Resumed);
            if let Some(connection) = self.connections.get_mut(id) {
                connection.outbox.follow_from(offset);
            }
        } else if let Some(snapshot) = self.feed.fresh_snapshot() {
            self.send_snapshot(id, snapshot);
        } else {
            self.awaiting_snapshot.push(id);
            self.start_snapshot();
        }
    }

    pub(super) fn finish_snapshot(&mut self, frame: Arc<[u8]>) {
        let Some(snapshot) = self.feed.finish_snapshot(frame) else { return self.start_snapshot() };
        for id in std::mem::take(&mut self.awaiting_snapshot) {
            self.send_snapshot(id, snapshot.clone());
        }
    }

    fn start_snapshot(&mut self) {
        self.actions.extend(self.feed.start_snapshot().map(Job::Compress).map(Action::Start));
    }

    fn send_snapshot(&mut self, id: ConnectionId, snapshot: SharedSnapshot) {
        if let Some(connection) = self.connections.get_mut(id).filter(|it| it.is_welcomed()) {
            connection.outbox.push_shared(snapshot.frame);
            connection.outbox.follow_from(snapshot.offset);
            self.connections.request_sweep();
        }
    }
}
