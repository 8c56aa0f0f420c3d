//! Which connection is which player: joining, being refused, and leaving.

use std::collections::{BTreeMap, BTreeSet};

use rustc_hash::FxHashMap;
use tracing::debug;

use super::context::Context;
use crate::model::{
    Arrival, Cause, DeviceId, DeviceKind, JoinAnswer, Name, PlayerId, Reason, Refusal, Token,
    TokenHash, Turns,
};
use crate::rules::{JoinRequest, Rules, State};
use crate::server::front::ConnectionId;
use crate::server::log::LogLine;
use crate::wire::{Malformed, ServerMessage};

/// The answer to a join, which waits for a commit.
pub struct JoinReply {
    pub to: ConnectionId,
    pub outcome: Result<DeviceId, Refusal>,
    /// Whose the token was, if a link code may have moved it to another player.
    pub former_player: Option<PlayerId>,
    /// `None` for a client that gave only a token.
    name: Option<Name>,
    token: TokenHash,
}

impl JoinReply {
    /// After a failed commit, only those who were players before it get in.
    pub fn correct_after_failure(&mut self, rules: &Rules) {
        if self.outcome.is_ok() {
            self.outcome =
                rules.state().devices.by_token(self.token).map(|it| it.id).ok_or_else(|| {
                    Cause::NotStored
                        .refusal("the host's disk is full or failing, so nobody new can join")
                });
        }
    }
}

#[derive(Default)]
pub struct OnlinePlayers {
    by_connection: FxHashMap<ConnectionId, (PlayerId, DeviceId)>,
    by_player: BTreeMap<PlayerId, BTreeSet<ConnectionId>>,
    /// Connections whose join is not answered yet, each with the player that a person there is about to be.
    joining: BTreeMap<ConnectionId, Option<PlayerId>>,
    /// Why each connection that has asked to be a player is none.
    refusals: BTreeMap<ConnectionId, Refusal>,
}

impl OnlinePlayers {
    pub fn count(&self) -> u32 {
        self.by_player.len() as u32
    }

    pub fn iter(&self) -> impl Iterator<Item = PlayerId> {
        self.by_player.keys().copied()
    }

    pub fn contains(&self, player: PlayerId) -> bool {
        self.by_player.contains_key(&player)
    }

    pub fn player_of(&self, id: ConnectionId) -> Option<PlayerId> {
        self.by_connection.get(&id).map(|&(player, _)| player)
    }

    pub fn device_of(&self, id: ConnectionId) -> Option<DeviceId> {
        self.by_connection.get(&id).map(|&(_, device)| device)
    }

    /// The device of each of a player's connections.
    pub fn devices_of(&self, player: PlayerId) -> impl Iterator<Item = DeviceId> {
        self.connections_of(player).filter_map(|id| self.device_of(id))
    }

    /// Oldest first.
    pub fn connections_of(&self, player: PlayerId) -> impl Iterator<Item = ConnectionId> {
        self.by_player.get(&player).into_iter().flatten().copied()
    }

    /// Whether a person plays as them now or is about to, and not only their bot.
    pub fn is_present(&self, player: PlayerId, state: &State) -> bool {
        self.devices_of(player).any(|id| state.devices.get(id).kind != DeviceKind::Bot)
            || self.joining.values().any(|&it| it == Some(player))
    }

    pub fn is_joining(&self, id: ConnectionId) -> bool {
        self.joining.contains_key(&id)
    }

    /// The connection's player and device, or why it has none.
    pub fn require(&self, id: ConnectionId) -> Result<(PlayerId, DeviceId), Refusal> {
        self.by_connection.get(&id).copied().ok_or_else(|| match self.refusals.get(&id) {
            Some(refusal) => refusal.clone(),
            None => Refusal::new(Reason::NotJoined, "join before placing a pixel"),
        })
    }

    /// Sends a player's turns to each of their connections.
    pub fn send_turns(&self, player: PlayerId, turns: Turns, cx: &mut Context) {
        let message = cx.turns_message(turns);
        for id in self.connections_of(player) {
            cx.reply(id, &message);
        }
    }

    /// Tells each of a player's connections their name, team and role.
    pub fn send_profile(&self, player: PlayerId, cx: &mut Context) {
        for id in self.connections_of(player) {
            send_profile(id, self.by_connection[&id].1, cx);
        }
    }

    /// Puts out those of a player's connections whose device is revoked.
    pub fn close_revoked(&self, player: PlayerId, cx: &mut Context) {
        for id in self.connections_of(player) {
            if let Err(why) = cx.rules.state().devices.get(self.by_connection[&id].1).check_live() {
                cx.front.outbox().close(id, why);
            }
        }
    }

    /// `None` if the connection had no business asking, and is closed for it.
    pub fn handle_join(
        &mut self,
        id: ConnectionId,
        (name, token, arrival): (&str, Token, &Arrival),
        cx: &mut Context,
    ) -> Option<JoinReply> {
        let peer = cx.front.peer(id)?;
        if self.player_of(id).is_some() || self.joining.insert(id, None).is_some() {
            cx.front.reject(id, &Malformed::content("this connection has joined already"));
            return None;
        }
        let (token, address, kind) = (peer.hash(token), peer.remote_address(), peer.device_kind());
        let (state, is_link) = (cx.rules.state(), matches!(arrival, Arrival::Link(_)));
        let former_player =
            state.devices.by_token(token).filter(|_| is_link).map(|it| state.player_of(it.id));
        let unnamed = || is_link.then(|| Name::lossy(""));
        let outcome = match name
            .parse()
            .or_else(|why| name_of(token, cx.rules).or_else(unnamed).ok_or(why))
        {
            Ok(name) => {
                let request = JoinRequest { name, token, address, kind, is_secure: peer.is_secure };
                cx.rules
                    .reception(cx.now)
                    .arrive(&request, arrival, |player, state| self.is_present(player, state))
            }
            Err(why) => Err(Name::cause_of_refusal(name).refusal(why)),
        };
        let device = outcome.as_ref().ok().filter(|_| kind != DeviceKind::Bot);
        self.joining.insert(id, device.map(|&it| cx.rules.state().player_of(it)));
        let name = (!name.is_empty()).then(|| Name::lossy(name));
        Some(JoinReply { to: id, outcome, former_player, name, token })
    }

    /// Sends the answer to a join. Returns the player that the connection has become, if any.
    pub fn finish_join(&mut self, reply: JoinReply, cx: &mut Context) -> Option<PlayerId> {
        let JoinReply { to: id, outcome, name, token, .. } = reply;
        self.joining.remove(&id);
        match outcome {
            Ok(device) => self.add(id, device, cx),
            Err(refusal) => {
                self.refuse(id, name, token, refusal, cx);
                None
            }
        }
    }

    /// Returns the player whose connection it was, if any.
    pub fn handle_disconnect(&mut self, id: ConnectionId, cx: &mut Context) -> Option<PlayerId> {
        self.joining.remove(&id);
        self.refusals.remove(&id);
        self.remove(id, cx)
    }

    /// Makes a banned player's connections those of a watcher, and tells them why.
    pub fn handle_banned(&mut self, player: PlayerId, cx: &mut Context) {
        let name = cx.rules.player(player).name.clone();
        for id in Vec::from_iter(self.connections_of(player)) {
            let (state, (_, device)) = (cx.rules.state(), self.by_connection[&id]);
            if let (Err(refusal), token) =
                (state.check_device(device), state.devices.get(device).token)
            {
                self.remove(id, cx);
                self.refuse(id, Some(name.clone()), token, refusal, cx);
            }
        }
    }

    /// After a merge, or the undoing of one, gives each connection of the two to the player who has its device.
    pub fn regroup(&mut self, players: [PlayerId; 2], cx: &Context) {
        for id in
            players.map(|player| self.by_player.remove(&player)).into_iter().flatten().flatten()
        {
            if let Some((player, device)) = self.by_connection.get_mut(&id) {
                *player = cx.rules.state().player_of(*device);
                self.by_player.entry(*player).or_default().insert(id);
            }
        }
    }

    fn add(&mut self, id: ConnectionId, device: DeviceId, cx: &mut Context) -> Option<PlayerId> {
        let (peer, player) = (cx.front.peer(id)?, cx.rules.state().player_of(device));
        let name = cx.rules.player(player).name.clone();
        cx.reply(id, &cx.turns_message(cx.rules.turns(player, cx.now.moment)));
        send_profile(id, device, cx);
        cx.front.outbox().set_playing(id, true);
        debug!(connection = id.number, player = player.0, ?name, "joined");
        let was_online = self.contains(player);
        self.refusals.remove(&id);
        self.by_connection.insert(id, (player, device));
        self.by_player.entry(player).or_default().insert(id);
        if !was_online {
            cx.log(LogLine::Joined { name, peer, online: self.count() });
        }
        Some(player)
    }

    fn remove(&mut self, id: ConnectionId, cx: &mut Context) -> Option<PlayerId> {
        let (player, device) = self.by_connection.remove(&id)?;
        cx.rules.reception(cx.now).leave_device(device);
        cx.front.outbox().set_playing(id, false);
        let connections = self.by_player.get_mut(&player)?;
        connections.remove(&id);
        if connections.is_empty() {
            self.by_player.remove(&player);
            cx.rules.reception(cx.now).leave(player);
            let name = cx.rules.player(player).name.clone();
            cx.log(LogLine::Left { name, online: self.count() });
        }
        Some(player)
    }

    /// Clients ask again and again, so only a new answer is logged. A bot asks on a new connection
    /// each time, with no name, and is not logged at all.
    fn refuse(
        &mut self,
        id: ConnectionId,
        name: Option<Name>,
        token: TokenHash,
        refusal: Refusal,
        cx: &mut Context,
    ) {
        let Some(peer) = cx.front.peer(id) else { return };
        debug!(connection = id.number, ?name, reason = ?refusal.reason, "join refused");
        if self.refusals.insert(id, refusal.clone()).as_ref() != Some(&refusal)
            && let Some(name) = name
        {
            let advice =
                if refusal.reason == Reason::Claimed { " (`termplace admin confirm`)" } else { "" };
            cx.log(LogLine::JoinRefused { name, peer, why: refusal.message.clone() + advice });
        }
        let admission = &cx.rules.state().admission;
        let waiting = match refusal.reason {
            Reason::Waiting => admission.newcomers.with_token(token),
            Reason::Claimed => admission.claims.with_token(token),
            _ => None,
        };
        let answer =
            JoinAnswer::Refused { why: refusal, admit_code: waiting.map(|it| it.code.clone()) };
        cx.reply(id, &ServerMessage::Player(answer));
    }
}

/// The name of the player, or of the waiting newcomer, who holds a token.
fn name_of(token: TokenHash, rules: &Rules) -> Option<Name> {
    let state = rules.state();
    let known = state.devices.by_token(token).map(|it| &rules.player(state.player_of(it.id)).name);
    known
        .or_else(|| state.admission.newcomers.with_token(token).map(|it| &it.request.name))
        .cloned()
}

fn send_profile(id: ConnectionId, device: DeviceId, cx: &mut Context) {
    let state = cx.rules.state();
    let (player, is_trusted) =
        (cx.rules.player(state.player_of(device)), state.devices.get(device).is_trusted);
    let answer =
        JoinAnswer::Joined { name: player.name.clone(), profile: player.profile(), is_trusted };
    cx.reply(id, &ServerMessage::Player(answer));
}
