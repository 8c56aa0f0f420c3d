//! What players may change about themselves: their devices and their name.

use super::admin::CommandLog;
use super::devices::Device;
use super::event::Event;
use super::pending::Reversal;
use super::reception::Reception;
use crate::model::{
    DeviceId, DeviceKind, Edit, Name, PlayerId, Reason, Refusal, TokenHash, countdown,
};

/// Whether anything has changed, or why nothing may.
type Edited = Result<bool, String>;

pub struct Editing<'a> {
    pub(super) reception: Reception<'a>,
    pub(super) commands: &'a CommandLog,
    pub(super) by: DeviceId,
    pub(super) player: PlayerId,
}

impl Editing<'_> {
    /// Returns whether anything has changed.
    pub fn apply(mut self, edit: &Edit) -> Result<bool, Refusal> {
        let edited = self.reception.state.check_may_manage(self.by).and_then(|()| match edit {
            Edit::AddBot(token) => self.add_bot(token.hash()),
            Edit::Revoke(id) => self.revoke(*id),
            Edit::Rename(name) => self.rename(name),
        });
        edited.map_err(|why| Refusal::new(Reason::Other, why))
    }

    fn add_bot(&mut self, token: TokenHash) -> Edited {
        let Reception { state, now, .. } = &self.reception;
        match state.devices.by_token(token) {
            Some(known) if state.check_device(known.id) == Ok(self.player) => return Ok(false),
            Some(_) => return Err("that token is revoked, or another player's".to_owned()),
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
        let device = state.find_device(self.player, id)?;
        if device.revoked.is_some() {
            return Ok(false);
        }
        if device.is_trusted && !state.devices.get(self.by).is_trusted {
            let advice = "use a terminal or ssh with a key, or ask the host";
            return Err(format!("device {id} is safer than this one; {advice}"));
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
            return Err("the host has set your name".to_owned());
        }
        state.players.check_name_is_free(name, id)?;
        let wait = state.players.rename_wait(id, now.moment);
        if !wait.is_zero() {
            return Err(format!("you can change your name again in {}", countdown(wait)));
        }
        state.players.rename_self(id, name.clone(), now.moment);
        pending.record(Event::Renamed { id, name: name.clone() }, Reversal::Unrename(id, old));
        Ok(true)
    }
}
