//! Asking who painted a pixel, which the store knows.

use super::{Action, Server};
use crate::error::Result;
use crate::model::{Authorship, Now, Pixel, Position, Reason, Refusal};
use crate::server::ConnectionId;
use crate::server::work::{Job, StoreJob};
use crate::wire::ServerMessage;

impl Server {
    pub(super) fn inspect(&mut self, asker: ConnectionId, position: Position, now: Now) {
        let size = self.rules.board().size;
        if !size.contains(position) {
            let refusal = Refusal::off_canvas(position.x, position.y, size);
            return self.reply(asker, &ServerMessage::InspectRefused(refusal.into()));
        }
        if let Some(connection) = self.connections.get_mut(asker) {
            connection.querying = true;
        }
        let job = StoreJob::Inspect { asker, position, now: now.wall };
        self.actions.push_back(Action::Start(Job::Store(job)));
    }

    pub(super) fn finish_inspect(
        &mut self,
        asker: ConnectionId,
        found: Result<(Pixel, Option<Authorship>)>,
        now: Now,
    ) {
        let reply = match found {
            Ok((pixel, author)) => {
                ServerMessage::Inspected { pixel: pixel.into(), author: author.map(Into::into) }
            }
            Err(error) => ServerMessage::InspectRefused(
                Refusal::new(Reason::Storage, error.to_string()).into(),
            ),
        };
        self.answer_query(asker, Some(&reply), now);
    }
}
