//! Who is aiming where. Intents are state, not events: each viewer is sent the whole list for its
//! view when that changes, so any number of updates can be merged or skipped.

use std::collections::BTreeMap;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::time::Duration;

use super::context::Context;
use super::players::OnlinePlayers;
use crate::model::{Area, Moment, PlayerId, Position, limits};
use crate::server::front::ConnectionId;
use crate::wire::{self, ServerMessage};

const SHORTEST_INTERVAL: Duration = Duration::from_millis(20);
/// The pause after sending grows by this for each viewer and each intent compared with one, which
/// keeps intents to a small share of the thread's time however large the crowd.
const PAUSE_PER_VIEWER: Duration = Duration::from_micros(200);
const PAUSE_PER_COMPARISON: Duration = Duration::from_nanos(200);
/// With this many events waiting for the disk, intents are not sent.
const BUSY_PENDING: usize = 1000;

struct Aim {
    position: Position,
    expires_at: Moment,
}

/// A connection that wants to hear of intents.
#[derive(Default)]
struct Viewer {
    areas: Vec<Area>,
    /// The [`digest`] of the list that it was last sent.
    sent_digest: u64,
}

#[derive(Default)]
pub struct Intents {
    aims: BTreeMap<PlayerId, Aim>,
    viewers: BTreeMap<ConnectionId, Viewer>,
    /// Whether some viewer may have an old list.
    is_stale: bool,
    /// No aim expires before this.
    first_expiry: Option<Moment>,
    rest_until: Moment,
}

impl Intents {
    pub fn handle_aim(&mut self, player: PlayerId, aim: Option<wire::Point>, cx: &Context) {
        self.withdraw(player);
        if let Some(position) = aim.and_then(|aim| cx.rules.board().size.locate(aim.x, aim.y))
            && self.aims.len() < limits::INTENTS
        {
            let expires_at = cx.now.moment + limits::INTENT_LIFE;
            self.aims.insert(player, Aim { position, expires_at });
            self.first_expiry.get_or_insert(expires_at);
            self.is_stale = true;
        }
    }

    pub fn withdraw(&mut self, player: PlayerId) {
        self.is_stale |= self.aims.remove(&player).is_some();
    }

    /// The lists have names, which their digests do not cover.
    pub fn handle_renamed(&mut self) {
        for viewer in self.viewers.values_mut().filter(|viewer| viewer.sent_digest != 0) {
            viewer.sent_digest = u64::MAX;
            self.is_stale = true;
        }
    }

    pub fn handle_look(&mut self, id: ConnectionId, areas: Vec<wire::Area>) {
        let areas = areas.into_iter().filter_map(|area| Area::try_from(area).ok());
        let viewer = self.viewers.entry(id).or_default();
        viewer.areas = areas.take(limits::AREAS_PER_VIEWER).collect();
        self.is_stale |= !self.aims.is_empty() || viewer.sent_digest != 0;
    }

    pub fn handle_disconnect(&mut self, id: ConnectionId) {
        self.viewers.remove(&id);
    }

    pub fn deadline(&self) -> Option<Moment> {
        let due = if self.is_stale { Moment::START } else { self.first_expiry? };
        Some(due.max(self.rest_until))
    }

    pub fn handle_time(&mut self, players: &OnlinePlayers, cx: &mut Context) {
        let now = cx.now.moment;
        if self.deadline().is_none_or(|deadline| now < deadline) {
            return;
        }
        self.expire(now);
        if !self.is_stale {
            return;
        }
        let mut pause = Duration::ZERO;
        if cx.rules.pending() < BUSY_PENDING {
            self.send_lists(players, cx);
            let per_viewer = PAUSE_PER_VIEWER + PAUSE_PER_COMPARISON * self.aims.len() as u32;
            pause = per_viewer * self.viewers.len() as u32;
        }
        self.rest_until = now + pause.max(SHORTEST_INTERVAL);
    }

    fn expire(&mut self, now: Moment) {
        let before = self.aims.len();
        self.aims.retain(|_, aim| aim.expires_at > now);
        self.is_stale |= self.aims.len() != before;
        self.first_expiry = self.aims.values().map(|aim| aim.expires_at).min();
    }

    /// A viewer whose socket is full is skipped, and leaves the lists stale.
    fn send_lists(&mut self, players: &OnlinePlayers, cx: &mut Context) {
        self.is_stale = false;
        for (&id, viewer) in &mut self.viewers {
            let visible = viewer.visible(&self.aims, players.player_of(id));
            let digest = digest(&visible);
            if digest == viewer.sent_digest {
                continue;
            }
            if cx.front.connections.is_blocked(id) {
                self.is_stale = true;
                continue;
            }
            viewer.sent_digest = digest;
            let intent = |(player, position): (PlayerId, Position)| wire::Intent {
                name: cx.rules.player(player).name.to_string(),
                at: position.into(),
            };
            let message = ServerMessage::Intents(visible.into_iter().map(intent).collect());
            cx.front.connections.notify(id, &message);
        }
        self.viewers.retain(|_, viewer| !viewer.areas.is_empty() || viewer.sent_digest != 0);
    }
}

impl Viewer {
    /// The aims in its areas, without its own player's.
    fn visible(
        &self,
        aims: &BTreeMap<PlayerId, Aim>,
        own: Option<PlayerId>,
    ) -> Vec<(PlayerId, Position)> {
        aims.iter()
            .map(|(&player, aim)| (player, aim.position))
            .filter(|&(player, _)| Some(player) != own)
            .filter(|&(_, position)| self.areas.iter().any(|area| area.contains(position)))
            .take(limits::INTENTS_PER_VIEWER)
            .collect()
    }
}

/// Zero for an empty list, which is what a new connection has.
fn digest(visible: &[(PlayerId, Position)]) -> u64 {
    let mut hasher = DefaultHasher::new();
    visible.hash(&mut hasher);
    if visible.is_empty() { 0 } else { hasher.finish() }
}
