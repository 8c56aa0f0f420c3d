//! Answers that go out a part at a time, each when the last has been fetched.

use std::collections::{HashSet, VecDeque};
use std::sync::Arc;

use super::{Asker, Kind, reply};
use crate::model::{Page, Query, Reason, Refusal, Report, limits};
use crate::server::front::ConnectionId;
use crate::server::game::context::Context;

struct Held {
    asker: Asker,
    kind: Kind,
    bytes: Arc<Vec<u8>>,
    sent: usize,
}

/// Oldest first. A connection has one of each kind at most.
#[derive(Default)]
pub struct Parts(VecDeque<Held>);

impl Parts {
    pub fn start(&mut self, askers: Vec<Asker>, kind: Kind, bytes: Arc<Vec<u8>>, cx: &mut Context) {
        let connections = HashSet::<_>::from_iter(askers.iter().map(|it| it.0));
        self.0.retain(|it| it.kind != kind || !connections.contains(&it.asker.0));
        for asker in askers {
            self.send(Held { asker, kind, bytes: Arc::clone(&bytes), sent: 0 }, cx);
        }
        drop(bytes);
        let share = |it: &Held| it.bytes.len() / Arc::strong_count(&it.bytes);
        while self.0.iter().map(share).sum::<usize>() > limits::HELD_PART_BYTES {
            self.0.pop_front();
        }
    }

    /// A part that is there to fetch is not counted against the connection's rate.
    pub fn handle_next(&mut self, asker: Asker, cx: &mut Context) {
        match self.0.iter().position(|it| it.asker == asker).and_then(|index| self.0.remove(index))
        {
            Some(held) => self.send(held, cx),
            None => {
                cx.charge(asker.0, 1);
                reply(
                    asker,
                    Refusal::new(Reason::Superseded, "that answer is gone; ask again").into(),
                    cx,
                );
            }
        }
    }

    pub fn handle_disconnect(&mut self, id: ConnectionId) {
        self.0.retain(|it| it.asker.0 != id);
    }

    fn send(&mut self, held: Held, cx: &mut Context) {
        let end = held.bytes.len().min(held.sent + limits::PART_BYTES);
        let has_more = end < held.bytes.len() && cx.front.peer(held.asker.0).is_some();
        let report = Report::Part(held.bytes[held.sent..end].to_vec());
        reply(held.asker, Page { report, next: has_more.then_some(Query::NextPart) }, cx);
        self.0.extend(has_more.then_some(Held { sent: end, ..held }));
    }
}
