//! Starting on the feed: where the client left off, or from a snapshot.

use std::sync::Arc;

use super::{Action, Server};
use crate::model::Canvas;
use crate::server::ConnectionId;
use crate::server::feed::SharedSnapshot;
use crate::server::work::Job;
use crate::wire::{Malformed, Resume, ServerMessage};

impl Server {
    pub(super) fn follow(&mut self, id: ConnectionId, resume: Option<Resume>) {
        if !self.connections.start_following(id) {
            return self.reject(id, &Malformed::content("this connection follows already"));
        }
        self.template.clone().inspect(|frame| self.send_shared(id, frame));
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
        match self.feed.finish_snapshot(frame) {
            Some(snapshot) => std::mem::take(&mut self.awaiting_snapshot)
                .into_iter()
                .for_each(|id| self.send_snapshot(id, snapshot.clone())),
            None if self.awaiting_snapshot.is_empty() => {}
            None => self.start_snapshot(),
        }
    }

    /// Gives every follower a new canvas, after the deltas that it has yet to get.
    pub(super) fn replace_canvas(&mut self, canvas: Canvas, pixels: u64, frame: Arc<[u8]>) {
        let snapshot = self.feed.replace(canvas, pixels, frame);
        self.awaiting_snapshot.clear();
        for id in self.connections.ids(|connection| connection.follows) {
            self.send_snapshot(id, snapshot.clone());
        }
    }

    pub(super) fn share_template(&mut self, frame: Arc<[u8]>) {
        for id in self.connections.ids(|connection| connection.follows) {
            self.send_shared(id, &frame);
        }
        self.template = Some(frame);
    }

    fn start_snapshot(&mut self) {
        self.actions.extend(self.feed.start_snapshot().map(Job::Compress).map(Action::Start));
    }

    fn send_snapshot(&mut self, id: ConnectionId, snapshot: SharedSnapshot) {
        self.send_shared(id, &snapshot.frame);
        if let Some(connection) = self.connections.get_mut(id).filter(|it| it.is_welcomed()) {
            connection.outbox.follow_from(snapshot.offset);
        }
    }

    fn send_shared(&mut self, id: ConnectionId, frame: &Arc<[u8]>) {
        self.connections.share(id, frame, self.feed.backlog());
    }
}
