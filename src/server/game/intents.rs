//! Who is aiming where. Intents are state, not events: each viewer is sent the whole list for its
//! view when that changes, so any number of updates can be merged or skipped.
//!
//! The viewers take turns, some in each step, so that a crowd's lists hold up nothing else.

use std::collections::BTreeMap;
use std::ops::Bound;
use std::time::Duration;

use super::aim_index::{AimIndex, Query};
use super::context::Context;
use super::players::OnlinePlayers;
use crate::model::{Area, Moment, PlayerId, Position, earliest, limits};
use crate::server::front::ConnectionId;
use crate::wire::EncodedIntents;

const STEP_INTERVAL: Duration = Duration::from_millis(20);
/// A step serves this many viewers, or as many more as gets through them all in `MOST_STEPS`.
const VIEWERS_PER_STEP: usize = 100;
const MOST_STEPS: usize = 28;
/// Lists get shorter in a crowd, so that all of them together have this many aims, or else the fewest each.
const AIMS_IN_ALL_LISTS: usize = 160_000;
const FEWEST_AIMS_PER_LIST: usize = 16;
/// The index is used for this long for each aim in it, which is many times what making it takes.
const INDEX_LIFE_PER_AIM: Duration = Duration::from_micros(10);
const LONGEST_INDEX_LIFE: Duration = Duration::from_millis(100);

/// A connection that wants to hear of intents.
#[derive(Default)]
struct Viewer {
    areas: Vec<Area>,
    /// The checksum of the list that it was last sent, unless that was empty.
    sent: Option<u32>,
}

/// The aims of one moment, numbered alike in all three parts.
#[derive(Default)]
struct Index {
    /// In order.
    players: Vec<PlayerId>,
    positions: AimIndex,
    encoded: EncodedIntents,
}

#[derive(Default)]
pub struct Intents {
    /// With the moment at which each expires.
    aims: BTreeMap<PlayerId, (Position, Moment)>,
    index: Index,
    /// From when on the index differs from the aims.
    index_stale_at: Option<Moment>,
    keep_index_until: Moment,
    viewers: BTreeMap<ConnectionId, Viewer>,
    last_served: Option<ConnectionId>,
    /// How many of the viewers after that one may have an old list.
    unserved: usize,
    next_step: Moment,
}

impl Intents {
    pub fn handle_aim(&mut self, player: PlayerId, aim: Option<Position>, cx: &Context) {
        let Some(position) = aim.filter(|&aim| cx.rules.board().size.contains(aim)) else {
            return self.withdraw(player);
        };
        self.aims.insert(player, (position, cx.now.moment + limits::INTENT_LIFE));
        self.index_stale_at = Some(Moment::START);
    }

    pub fn withdraw(&mut self, player: PlayerId) {
        if self.aims.remove(&player).is_some() {
            self.index_stale_at = Some(Moment::START);
        }
    }

    pub fn handle_renamed(&mut self) {
        self.index_stale_at = Some(Moment::START);
    }

    pub fn handle_look(&mut self, id: ConnectionId, areas: Vec<Area>) {
        let viewer = self.viewers.entry(id).or_default();
        viewer.areas = areas.into_iter().take(limits::AREAS_PER_VIEWER).collect();
        if !self.aims.is_empty() || viewer.sent.is_some() || self.unserved > 0 {
            self.unserved = self.viewers.len();
        }
    }

    pub fn handle_disconnect(&mut self, id: ConnectionId) {
        self.viewers.remove(&id);
    }

    pub fn deadline(&self) -> Option<Moment> {
        let serving = (self.unserved > 0).then_some(Moment::START);
        earliest([serving, self.index_deadline()]).map(|due| due.max(self.next_step))
    }

    pub fn handle_time(&mut self, players: &OnlinePlayers, cx: &mut Context) {
        let now = cx.now.moment;
        if self.deadline().is_none_or(|due| now < due) {
            return;
        }
        self.next_step = now + STEP_INTERVAL;
        if self.index_deadline().is_some_and(|due| due <= now) {
            self.update_index(cx);
        }
        let count =
            self.unserved.min(VIEWERS_PER_STEP.max(self.viewers.len().div_ceil(MOST_STEPS)));
        self.unserved -= count;
        for _ in 0..count {
            self.serve_next(players, cx);
        }
    }

    fn index_deadline(&self) -> Option<Moment> {
        self.index_stale_at.map(|at| at.max(self.keep_index_until))
    }

    fn update_index(&mut self, cx: &Context) {
        let now = cx.now.moment;
        self.aims.retain(|_, &mut (_, expires_at)| expires_at > now);
        let aims = || self.aims.iter().map(|(&player, &(position, _))| (player, position));
        let name = |player| cx.rules.player(player).name.as_str();
        self.index = Index {
            players: self.aims.keys().copied().collect(),
            positions: AimIndex::new(aims().map(|(_, position)| position)),
            encoded: EncodedIntents::new(aims().map(|(player, at)| (name(player), at))),
        };
        self.index_stale_at = self.aims.values().map(|&(_, expires_at)| expires_at).min();
        let life = INDEX_LIFE_PER_AIM * self.aims.len() as u32;
        self.keep_index_until = now + life.min(LONGEST_INDEX_LIFE);
        self.unserved = self.viewers.len();
    }

    /// A viewer whose socket is full is passed over, and causes another round.
    fn serve_next(&mut self, players: &OnlinePlayers, cx: &mut Context) {
        if self.viewers.keys().next_back() <= self.last_served.as_ref() {
            self.last_served = None;
        }
        let most = list_length(self.viewers.len());
        let after = self.last_served.map_or(Bound::Unbounded, Bound::Excluded);
        let Some((&id, viewer)) = self.viewers.range_mut((after, Bound::Unbounded)).next() else {
            return;
        };
        self.last_served = Some(id);
        let own = players.player_of(id);
        let own_aim = own.and_then(|player| self.aims.get(&player)).map(|&(position, _)| position);
        let own_number = own.and_then(|player| self.index.players.binary_search(&player).ok());
        let visible = self.index.positions.nearest(viewer.query(own_number, own_aim, most));
        let frame = self.index.encoded.frame(&visible);
        let checksum = (!visible.is_empty()).then(|| crc32fast::hash(&frame));
        if checksum == viewer.sent {
            return;
        }
        if cx.front.outbox().is_blocked(id) {
            self.unserved = self.viewers.len();
        } else {
            viewer.sent = checksum;
            cx.front.outbox().notify_unhurried(id, |bytes| bytes.extend_from_slice(&frame));
        }
    }
}

impl Viewer {
    /// It is shown those who are nearest to its own aim, or without one in view to the view's middle.
    fn query(
        &self,
        own_number: Option<usize>,
        own_aim: Option<Position>,
        most: usize,
    ) -> Query<'_> {
        let in_view = own_aim.filter(|&aim| self.areas.iter().any(|area| area.contains(aim)));
        let near = in_view.or(self.areas.first().map(|area| area.center())).unwrap_or_default();
        Query { areas: &self.areas, near, except: own_number, most }
    }
}

fn list_length(viewers: usize) -> usize {
    (AIMS_IN_ALL_LISTS / viewers.max(1)).clamp(FEWEST_AIMS_PER_LIST, limits::INTENTS_PER_VIEWER)
}

#[cfg(test)]
mod tests {
    #[test]
    fn lists_are_shorter_only_in_a_large_crowd() {
        let viewers = [0, 30, 2500, 5000, 10_000, 50_000];
        assert_eq!(viewers.map(super::list_length), [64, 64, 64, 32, 16, 16]);
    }
}
