//! The events that have taken effect but are not on disk, and how to take them back.

use std::collections::VecDeque;

use super::admin::State;
use super::event::Event;
use super::players::{Account, Membership};
use crate::model::{Canvas, DeviceId, Name, Pixel, PlayerId, Turns};

/// What puts the state back as it was before a pending event.
pub enum Reversal {
    Nothing,
    Unregister,
    Unlink,
    Unrevoke(DeviceId),
    Unrename(PlayerId, Name),
    Unscore(PlayerId, i32, Turns),
    Unpick(PlayerId, Option<Membership>, Account),
    Unplace { by: PlayerId, covered: Pixel, account: Account },
}

#[derive(Default)]
pub struct Pending {
    /// Those that the store has not been given yet.
    unsent: Vec<Event>,
    /// One for each pending event, oldest first.
    reversals: VecDeque<Reversal>,
}

impl Pending {
    pub fn record(&mut self, event: Event, reversal: Reversal) {
        self.unsent.push(event);
        self.reversals.push_back(reversal);
    }

    pub fn len(&self) -> usize {
        self.reversals.len()
    }

    pub fn has_pixels(&self) -> bool {
        self.reversals.iter().any(|reversal| matches!(reversal, Reversal::Unplace { .. }))
    }

    pub fn take_unsent(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.unsent)
    }

    pub fn handle_committed(&mut self, count: usize) {
        self.reversals.drain(..count);
    }

    pub fn take_back(&mut self, state: &mut State, canvas: &mut Canvas) {
        let State { players, devices, admission, link_codes, .. } = state;
        self.unsent.clear();
        while let Some(reversal) = self.reversals.pop_back() {
            match reversal {
                Reversal::Nothing => {}
                Reversal::Unregister => players.pop(),
                Reversal::Unlink => devices.pop(),
                Reversal::Unrevoke(id) => devices.get_mut(id).revoked = None,
                Reversal::Unrename(id, name) => players.rename(id, name),
                Reversal::Unscore(id, points, turns) => {
                    players.add_points(id, -points);
                    players.set_turns(id, turns);
                }
                Reversal::Unpick(id, membership, account) => {
                    players.replace_membership(id, membership);
                    players.replace_account(id, account);
                }
                Reversal::Unplace { by, covered, account } => {
                    canvas.set(covered);
                    players.replace_account(by, account);
                }
            }
        }
        // These may have been made for a player or by a device that is gone again.
        let exists = |player: PlayerId| player < players.next_id();
        admission.claims.retain(|claim| claim.claimed.is_none_or(exists));
        link_codes.retain(|it| {
            exists(it.player) && it.giver.is_none_or(|giver| giver < devices.next_id())
        });
    }
}
