//! Who is aiming where. Intents are state, not events: each viewer is sent the whole list for its
//! view when that changes, so any number of updates can be merged or skipped.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use super::Server;
use crate::model::{Area, Moment, Now, PlayerId, Position, limits};
use crate::server::ConnectionId;
use crate::server::connection::Connection;
use crate::wire::{self, ServerMessage};

const SHORTEST_INTERVAL: Duration = Duration::from_millis(20);
/// The pause after a round grows by this for each viewer and each intent compared with one, which
/// keeps intents to a small share of the thread's time however large the crowd.
const PAUSE_PER_VIEWER: Duration = Duration::from_micros(200);
const PAUSE_PER_COMPARISON: Duration = Duration::from_nanos(200);
/// With this many events waiting for the disk, the server has better things to do.
const BUSY_PENDING: usize = 1000;

#[derive(Default)]
pub struct Intents {
    aims: BTreeMap<PlayerId, (Position, Moment)>,
    /// Whether some viewer may have an old list.
    stale: bool,
    rest_until: Moment,
}

impl Intents {
    pub fn deadline(&self) -> Option<Moment> {
        self.stale.then_some(self.rest_until)
    }

    pub fn withdraw(&mut self, player: PlayerId) {
        self.stale |= self.aims.remove(&player).is_some();
    }

    fn seen_by(&self, viewer: &Connection) -> Vec<(PlayerId, Position)> {
        let all = self.aims.iter().map(|(&player, &(position, _))| (player, position));
        all.filter(|&(player, position)| {
            viewer.player() != Some(player)
                && viewer.areas.iter().any(|area| area.contains(position))
        })
        .take(limits::INTENTS_PER_VIEWER)
        .collect()
    }
}

impl Server {
    pub(super) fn intend(&mut self, id: ConnectionId, aim: Option<wire::Point>, now: Now) {
        let Some(player) = self.connections.get(id).and_then(Connection::player) else { return };
        self.intents.withdraw(player);
        if let Some(position) = aim.and_then(|aim| self.rules.board().size.locate(aim.x, aim.y))
            && self.intents.aims.len() < limits::INTENTS
        {
            self.intents.aims.insert(player, (position, now.moment + limits::INTENT_LIFE));
            self.intents.stale = true;
        }
    }

    pub(super) fn look(&mut self, id: ConnectionId, areas: Vec<wire::Area>) {
        if let Some(connection) = self.connections.get_mut(id) {
            let areas = areas.into_iter().filter_map(|area| Area::try_from(area).ok());
            connection.areas = areas.take(limits::AREAS_PER_VIEWER).collect();
            self.intents.stale |= !self.intents.aims.is_empty() || connection.told_intents != 0;
        }
    }

    pub(super) fn spread_intents(&mut self, now: Now) {
        let intents = &mut self.intents;
        if now.moment < intents.rest_until {
            return;
        }
        let before = intents.aims.len();
        intents.aims.retain(|_, (_, until)| *until > now.moment);
        intents.stale |= intents.aims.len() != before;
        if !intents.stale {
            return;
        }
        let viewers = if self.rules.pending() < BUSY_PENDING { self.tell_viewers() } else { 0 };
        let per_viewer = PAUSE_PER_VIEWER + PAUSE_PER_COMPARISON * self.intents.aims.len() as u32;
        self.intents.rest_until = now.moment + SHORTEST_INTERVAL.max(per_viewer * viewers);
    }

    /// Returns how many there are.
    fn tell_viewers(&mut self) -> u32 {
        let (mut viewers, mut skipped) = (0, false);
        let is_viewer =
            |it: &Connection| it.is_welcomed() && (!it.areas.is_empty() || it.told_intents != 0);
        for (_, viewer) in self.connections.iter_mut().filter(|(_, it)| is_viewer(it)) {
            viewers += 1;
            let seen = self.intents.seen_by(viewer);
            let digest = digest(&seen);
            if digest != viewer.told_intents && viewer.blocked {
                skipped = true;
            } else if std::mem::replace(&mut viewer.told_intents, digest) != digest {
                let intent = |(player, position): (PlayerId, Position)| wire::Intent {
                    name: self.rules.player(player).name.to_string(),
                    at: position.into(),
                };
                let message = ServerMessage::Intents(seen.into_iter().map(intent).collect());
                viewer.outbox.push(&message, self.feed.backlog());
            }
        }
        self.connections.request_sweep();
        self.intents.stale = skipped;
        viewers
    }
}

/// Zero for an empty list, which is what a new connection has.
fn digest(seen: &[(PlayerId, Position)]) -> u64 {
    let mut hasher = DefaultHasher::new();
    seen.hash(&mut hasher);
    if seen.is_empty() { 0 } else { hasher.finish() }
}
