//! Questions about devices, which a player may ask about their own, and the host about anybody's.

use super::context::Context;
use super::hosts::Hosts;
use super::players::OnlinePlayers;
use crate::model::{
    DeviceId, DeviceInfo, DeviceKind, LinkCode, Name, PlayerId, Reason, Refusal, Report, limits,
};
use crate::rules::{Device, Grant};
use crate::server::front::ConnectionId;
use crate::system;

/// Whose devices a question is about.
pub struct Owner {
    player: PlayerId,
    /// The device that asks, unless the host does.
    asker: Option<DeviceId>,
}

impl Owner {
    pub fn find(
        name: Option<&Name>,
        id: ConnectionId,
        hosts: &Hosts,
        online: &OnlinePlayers,
        cx: &Context,
    ) -> Result<Self, Refusal> {
        let Some(name) = name else {
            return online.require(id).map(|(player, device)| Self { player, asker: Some(device) });
        };
        hosts.require_host(id, cx)?;
        let found = cx.rules.state().players.find(name);
        let (player, _) = found.map_err(|why| Refusal::new(Reason::BadCommand, why))?;
        Ok(Self { player, asker: None })
    }

    pub fn link_code(&self, cx: &mut Context) -> Result<Report, Refusal> {
        let random = system::random().map_err(|why| Refusal::other(why.to_string()))?;
        let (code, player) = (LinkCode::new(random), self.player);
        cx.rules.reception(cx.now).add_link_code(Grant {
            code,
            player,
            giver: self.asker,
            is_exposed: false,
        })?;
        Ok(Report::LinkCode {
            player: cx.rules.player(player).name.clone(),
            code: code.to_string(),
        })
    }

    pub fn devices(&self, online: &OnlinePlayers, cx: &Context) -> Report {
        let describe = |&Device { id, kind, is_trusted, seen_at, .. }: &Device| {
            let is_online = online.devices_of(self.player).any(|other| other == id);
            let last_seen = if is_online { cx.now.wall } else { seen_at };
            DeviceInfo {
                id,
                kind,
                last_seen,
                away: cx.now.wall.since(last_seen),
                is_online,
                is_trusted,
                is_this: self.asker == Some(id),
            }
        };
        let live = cx.rules.state().devices_of(self.player).filter(|it| it.revoked.is_none());
        let usable =
            live.map(describe).filter(|it| it.is_online || it.kind != DeviceKind::SshVisit);
        let mut devices = Vec::from_iter(usable.take(limits::ROSTER_PAGE));
        devices.sort_by_key(|device| device.id);
        Report::Devices(devices)
    }
}
