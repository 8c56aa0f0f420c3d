//! Every device that has ever been a player's.

use std::collections::{BTreeSet, HashMap};

use serde::{Deserialize, Serialize};

use crate::model::{Cause, DeviceId, DeviceKind, PlayerId, Refusal, TokenHash, WallTime};

#[derive(Clone, Debug, PartialEq)]
pub struct Device {
    pub id: DeviceId,
    /// It plays as whoever this player is merged into.
    pub owner: PlayerId,
    /// The device whose link code or request has added it.
    pub giver: Option<DeviceId>,
    pub token: TokenHash,
    pub kind: DeviceKind,
    /// Whether it may do all that its player may. It loses that for good once its secret has come by a
    /// connection that others can read.
    pub is_trusted: bool,
    pub seen_at: WallTime,
    pub revoked: Option<Revoker>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Revoker {
    Host,
    Player,
    /// Its confirmation has been taken back, so its token is unknown again, and can claim or join anew.
    Undo,
}

impl Device {
    pub fn check_live(&self) -> Result<(), Refusal> {
        let (cause, who) = match self.revoked {
            None => return Ok(()),
            Some(Revoker::Undo) => {
                return Err(Cause::ConfirmationUndone
                    .refusal("the confirmation of who you are has been taken back"));
            }
            Some(Revoker::Host) => (Cause::RevokedByHost, "the host"),
            Some(Revoker::Player) => (Cause::RevokedByPlayer, "its player"),
        };
        let message = format!(
            "{who} has revoked this device; to play as that player again, get a link code from the host \
             or from another of their devices"
        );
        Err(cause.refusal(message))
    }
}

#[derive(Default)]
pub struct Devices {
    all: Vec<Device>,
    /// An ssh key that is linked again is a new device with an old token. This has the latest.
    by_token: HashMap<TokenHash, DeviceId>,
    by_owner: BTreeSet<(PlayerId, DeviceId)>,
}

impl Devices {
    pub fn new(saved: Vec<Device>) -> Self {
        let mut devices = Self::default();
        saved.into_iter().for_each(|device| devices.push(device));
        devices
    }

    pub fn next_id(&self) -> DeviceId {
        DeviceId(self.all.len() as u32 + 1)
    }

    pub fn get(&self, id: DeviceId) -> &Device {
        &self.all[id.index()]
    }

    /// The caller leaves the id, the owner and the token as they are.
    pub fn get_mut(&mut self, id: DeviceId) -> &mut Device {
        &mut self.all[id.index()]
    }

    pub fn by_token(&self, token: TokenHash) -> Option<&Device> {
        self.by_token
            .get(&token)
            .map(|&id| self.get(id))
            .filter(|it| it.revoked != Some(Revoker::Undo))
    }

    pub fn owned_by(&self, owner: PlayerId) -> impl Iterator<Item = &Device> {
        let owned = self.by_owner.range((owner, DeviceId(0))..=(owner, DeviceId(u32::MAX)));
        owned.map(|&(_, id)| self.get(id))
    }

    pub fn push(&mut self, device: Device) {
        debug_assert_eq!(device.id, self.next_id());
        self.by_token.insert(device.token, device.id);
        self.by_owner.insert((device.owner, device.id));
        self.all.push(device);
    }

    /// Takes back the latest `push`.
    pub fn pop(&mut self) {
        let Device { id, owner, token, .. } = self.all.pop().expect("only a device is taken back");
        self.by_owner.remove(&(owner, id));
        self.by_token.remove(&token);
        self.by_token
            .extend(self.all.iter().rfind(|it| it.token == token).map(|it| (token, it.id)));
    }
}
