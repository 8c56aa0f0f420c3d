//! What players may change about themselves: their devices and their name.

use super::admin::CommandLog;
use super::devices::Device;
use super::event::Event;
use super::pending::Reversal;
use super::reception::Reception;
use crate::model::{
    Cause, DeviceId, DeviceKind, Edit, Name, PlayerId, Refusal, TokenHash, countdown,
};

/// Whether anything has changed.
type Edited = Result<bool, Refusal>;

pub struct Editing<'a> {
    pub(super) reception: Reception<'a>,
    pub(super) commands: &'a CommandLog,
    pub(super) by: DeviceId,
    pub(super) player: PlayerId,
}

impl Editing<'_> {
    pub fn apply(mut self, edit: &Edit) -> Edited {
        self.reception.state.check_may_manage(self.by)?;
        match edit {
            Edit::AddBot(token) => self.add_bot(token.hash()),
            Edit::Revoke(id) => self.revoke(*id),
            Edit::Rename(name) => self.rename(name),
        }
    }

    fn add_bot(&mut self, token: TokenHash) -> Edited {
        let Reception { state, now, .. } = &self.reception;
        match state.devices.by_token(token) {
            Some(known) if state.check_device(known.id) == Ok(self.player) => return Ok(false),
            Some(_) => return Err(Refusal::other("that token is revoked, or another player's")),
            None => state.check_room_for_device(self.player)?,
        }
        self.reception.add(Device {
            id: state.devices.next_id(),
            owner: self.player,
            giver: Some(self.by),
            token,
            kind: DeviceKind::Bot,
            is_trusted: false,
            seen_at: now.wall,
            revoked: None,
        });
        Ok(true)
    }

    fn revoke(&mut self, id: DeviceId) -> Edited {
        let state = &*self.reception.state;
        let device = state.find_device(self.player, id).map_err(Refusal::other)?;
        if device.revoked.is_some() {
            return Ok(false);
        }
        if device.is_trusted && !state.devices.get(self.by).is_trusted {
            let advice = "use a terminal or ssh with a key, or ask the host";
            return Err(Refusal::other(format!("device {id} is safer than this one; {advice}")));
        }
        self.reception.revoke(id);
        Ok(true)
    }

    fn rename(&mut self, name: &Name) -> Edited {
        let (Reception { state, pending, now }, id) = (&mut self.reception, self.player);
        let old = state.players.get(id).name.clone();
        if old == *name {
            return Ok(false);
        }
        if self.commands.has_named(id) {
            return Err(Cause::NameSetByHost.refusal("the host has set your name"));
        }
        let taken = |why| Cause::NameTaken { name: name.clone() }.refusal(why);
        state.players.check_name_is_free(name, id).map_err(taken)?;
        let wait = state.players.rename_wait(id, now.moment);
        if !wait.is_zero() {
            let message = format!("you can change your name again in {}", countdown(wait));
            return Err(Cause::RenameWait { left_ms: wait.as_millis() as u32 }.refusal(message));
        }
        state.players.rename_self(id, name.clone(), now.moment);
        pending.record(Event::Renamed { id, name: name.clone() }, Reversal::Unrename(id, old));
        Ok(true)
    }
}
