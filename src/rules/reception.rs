//! Devices come and go, and new ones become players.

use super::admin::State;
use super::admission::JoinRequest;
use super::devices::Device;
use super::event::Event;
use super::pending::{Pending, Reversal};
use super::players::LastSeen;
use crate::model::{DeviceId, DeviceKind, Now, PlayerId, Refusal};

pub struct Reception<'a> {
    pub(super) state: &'a mut State,
    pub(super) pending: &'a mut Pending,
    pub(super) now: Now,
}

impl Reception<'_> {
    /// The device that has the request's token. If none has, it becomes a new player's.
    pub fn join(&mut self, request: &JoinRequest) -> Result<DeviceId, Refusal> {
        match self.state.devices.by_token(request.token) {
            Some(known) => self.welcome_back(known.id, request),
            None => self.register(request),
        }
    }

    /// One of a device's connections has closed.
    pub fn leave_device(&mut self, id: DeviceId) {
        self.state.devices.get_mut(id).seen_at = self.now.wall;
        self.record_use(id);
    }

    /// A player's last connection has closed.
    pub fn leave(&mut self, id: PlayerId) {
        let seen = self.state.players.seen_mut(id);
        seen.at = self.now.wall;
        self.pending.record(Event::Left { id, seen: *seen }, Reversal::Nothing);
    }

    fn welcome_back(&mut self, id: DeviceId, request: &JoinRequest) -> Result<DeviceId, Refusal> {
        let device = self.state.devices.get_mut(id);
        let before = (device.kind, device.is_trusted);
        device.is_trusted &= request.is_secure;
        // Any token may be given to a bot, so that tells nothing of its kind.
        if device.kind == DeviceKind::Unknown && request.kind != DeviceKind::Bot {
            device.kind = request.kind;
        }
        if before != (device.kind, device.is_trusted) {
            self.record_use(id);
        }
        self.state.devices.get(id).check_live()?;
        let seen = LastSeen { at: self.now.wall, address: request.address };
        *self.state.players.seen_mut(self.state.player_of(id)) = seen;
        self.state.check_device(id).map(|_| id)
    }

    fn register(&mut self, request: &JoinRequest) -> Result<DeviceId, Refusal> {
        let (State { admission, players, board, devices, .. }, at) = (&mut *self.state, self.now);
        admission.check(request, players, &board.conditions, at)?;
        let player = request.to_player(players, board.settings.pace, at);
        let id = players.push(player.clone());
        let device = request.to_device(devices.next_id(), id, at);
        self.pending
            .record(Event::Registered { id, player: player.into(), at }, Reversal::Unregister);
        Ok(self.add(device))
    }

    pub(super) fn add(&mut self, device: Device) -> DeviceId {
        let id = device.id;
        self.state.devices.push(device.clone());
        self.pending.record(Event::Linked(device), Reversal::Unlink);
        id
    }

    /// A failed commit does not give a device its trust back.
    fn record_use(&mut self, id: DeviceId) {
        self.pending.record(Event::Used(self.state.devices.get(id).clone()), Reversal::Nothing);
    }
}
