//! Devices come and go, and new ones become players.

use std::net::IpAddr;

use super::admin::State;
use super::devices::{Device, Revoker};
use super::event::Event;
use super::join_request::JoinRequest;
use super::link_codes::{Grant, wrong_code};
use super::pending::{Pending, Reversal};
use super::players::LastSeen;
use crate::model::{Arrival, Cause, DeviceId, DeviceKind, Now, PlayerId, Refusal};

pub struct Reception<'a> {
    pub(super) state: &'a mut State,
    pub(super) pending: &'a mut Pending,
    pub(super) now: Now,
}

impl Reception<'_> {
    /// A name alone never leads to a player who has it. `is_present` says whether somebody plays as one now.
    pub fn arrive(
        &mut self,
        request: &JoinRequest,
        arrival: &Arrival,
        is_present: impl Fn(PlayerId, &State) -> bool,
    ) -> Result<DeviceId, Refusal> {
        let (State { devices, players, .. }, name) = (&*self.state, &request.name);
        let is_known = devices.by_token(request.token).is_some();
        let namesake = players.by_name(name).filter(|&id| players.get(id).ban.is_none());
        // A page that is reloaded does not know that it has made a claim.
        let claim = self.state.admission.claims.with_token(request.token);
        let has_claimed =
            *arrival == Arrival::Ask && claim.is_some_and(|it| it.claimed == namesake);
        match (if has_claimed { &Arrival::Claim } else { arrival }, namesake) {
            // Any other device can draw a new token for a code.
            (Arrival::Link(code), _) if !is_known || request.kind == DeviceKind::SshKey => {
                self.link(code, request)
            }
            _ if is_known => self.join(request),
            (Arrival::Ask, Some(player)) if !is_present(player, self.state) => {
                let name = &players.get(player).name;
                Err(Cause::NameKnown { name: name.clone() }
                    .refusal(format!("a player called {name} has been here before")))
            }
            (Arrival::Claim, Some(player)) => {
                Err(self.state.admission.claim(request, player, self.now))
            }
            (Arrival::Claim, None) => Err(Cause::NameGone { name: name.clone() }
                .refusal(format!("{name} has been renamed or banned"))),
            _ => self.join(request),
        }
    }

    pub fn add_link_code(&mut self, grant: Grant) -> Result<(), Refusal> {
        self.check_grant(grant)?;
        self.state.link_codes.add(grant, self.now.moment);
        Ok(())
    }

    /// What a code gives, as long as that still holds. It does not use the code up.
    pub fn find_link_code(
        &mut self,
        typed: &str,
        from: Option<IpAddr>,
        is_secure: bool,
    ) -> Result<Grant, Refusal> {
        let grant = self.state.link_codes.find(typed, from, self.now.moment)?;
        if !is_secure {
            self.state.link_codes.expose(grant.code);
        }
        let grant = Grant { player: self.state.players.resolve(grant.player), ..grant };
        self.check_grant(grant).map(|()| grant).map_err(|_| wrong_code())
    }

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

    fn check_grant(&self, Grant { player, giver, .. }: Grant) -> Result<(), Refusal> {
        let (state, name) = (&*self.state, &self.state.players.get(player).name);
        match giver {
            _ if state.players.get(player).ban.is_some() => {
                Err(Refusal::other(format!("{name} is banned")))
            }
            Some(giver) if state.check_device(giver)? != player => {
                Err(Refusal::other(format!("you are not {name}")))
            }
            Some(giver) => state.check_may_manage(giver).and(state.check_room_for_device(player)),
            None => Ok(()),
        }
    }

    fn link(&mut self, typed: &str, request: &JoinRequest) -> Result<DeviceId, Refusal> {
        let grant @ Grant { code, player, giver, .. } =
            self.find_link_code(typed, request.address, request.is_secure)?;
        let state = &mut *self.state;
        let old = state.devices.by_token(request.token).filter(|it| it.revoked.is_none());
        let old =
            old.map(|it| state.check_device(it.id).map(|owner| (it.id, owner))).transpose()?;
        let (name, is_secure) =
            (state.players.get(player).name.clone(), passes_trust(grant, state));
        let request =
            JoinRequest { name, is_secure: is_secure && request.is_secure, ..request.clone() };
        let is_barred = request.address.is_some_and(|it| state.players.has_ban_at(it));
        let id = match old {
            Some((id, owner)) if owner == player => id,
            _ if is_barred && giver.is_some() => {
                let claimed = state.admission.claim(&request, player, self.now);
                let message = format!("a player at this address is banned; {}", claimed.message);
                return Err(Refusal { message, ..claimed });
            }
            _ => {
                old.into_iter().for_each(|(id, _)| self.revoke(id));
                let device = request.to_device(self.state.devices.next_id(), player, self.now);
                self.add(Device { giver, ..device })
            }
        };
        self.state.link_codes.retain(|other| other.code != code);
        self.state.admission.newcomers.remove(request.token);
        self.state.admission.claims.remove(request.token);
        *self.state.players.seen_mut(player) =
            LastSeen { at: self.now.wall, address: request.address };
        Ok(id)
    }

    pub(super) fn revoke(&mut self, id: DeviceId) {
        self.state.devices.get_mut(id).revoked = Some(Revoker::Player);
        self.pending.record(Event::Revoked(id), Reversal::Unrevoke(id));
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

/// A secret that others can have read must not lead to a device that moderates, or that revokes the player's safer ones.
/// Where there is neither to protect, the player has no other way to a first trusted device.
fn passes_trust(Grant { player, giver, is_exposed, .. }: Grant, state: &State) -> bool {
    let has_trusted = state.devices_of(player).any(|it| it.is_trusted && it.revoked.is_none());
    (!is_exposed && giver.is_none_or(|giver| state.devices.get(giver).is_trusted))
        || !(has_trusted || state.players.get(player).is_moderator)
}
