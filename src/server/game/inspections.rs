//! Who painted a pixel. Every moving cursor asks that, so the store gets the questions in batches.

use rustc_hash::FxHashSet;

use super::context::Context;
use super::job_pacer::JobPacer;
use crate::model::{Moment, Position, Reason, Refusal};
use crate::server::front::ConnectionId;
use crate::server::jobs::{Inspected, StoreJob};
use crate::wire::ServerMessage;

#[derive(Default)]
pub struct Inspections {
    /// Those that the store has not been given yet.
    queued: Vec<(ConnectionId, Position)>,
    /// Connections that wait for an answer. One question each bounds a batch.
    waiting: FxHashSet<ConnectionId>,
    pacer: JobPacer,
}

impl Inspections {
    pub fn is_waiting(&self, id: ConnectionId) -> bool {
        self.waiting.contains(&id)
    }

    pub fn handle_inspect(&mut self, asker: ConnectionId, position: Position, cx: &mut Context) {
        let size = cx.rules.board().size;
        if !size.contains(position) {
            let refusal = Refusal::off_canvas(position.x, position.y, size);
            return cx.reply(asker, &ServerMessage::InspectRefused(refusal.into()));
        }
        self.waiting.insert(asker);
        self.queued.push((asker, position));
        self.start_batch(cx);
    }

    pub fn finish(
        &mut self,
        answers: Vec<(ConnectionId, Inspected)>,
        online: u32,
        cx: &mut Context,
    ) {
        for (asker, found) in answers {
            let reply = match found {
                Ok((pixel, author)) => {
                    ServerMessage::Inspected { pixel: pixel.into(), author: author.map(Into::into) }
                }
                Err(error) => {
                    let refusal = Refusal::new(Reason::Storage, error.to_string());
                    ServerMessage::InspectRefused(refusal.into())
                }
            };
            cx.front.connections.reply_with_deltas(asker, &reply);
            self.waiting.remove(&asker);
            cx.front.retry_reading(asker);
        }
        self.pacer.handle_finished(online, 0, cx.now.moment);
        self.start_batch(cx);
    }

    pub fn deadline(&self) -> Option<Moment> {
        self.pacer.deadline()
    }

    pub fn handle_time(&mut self, cx: &mut Context) {
        self.pacer.handle_time(cx.now.moment);
        self.start_batch(cx);
    }

    fn start_batch(&mut self, cx: &mut Context) {
        if !self.queued.is_empty() && self.pacer.try_start() {
            let questions = std::mem::take(&mut self.queued);
            cx.start(StoreJob::Inspect { questions, now: cx.now.wall });
        }
    }
}
