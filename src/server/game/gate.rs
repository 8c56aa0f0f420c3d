//! The invitation, and the strangers who have to show it or a player's token.

use std::collections::BTreeMap;

use super::context::{Action, Context};
use super::hosts::Hosts;
use super::players::OnlinePlayers;
use crate::model::{Invitation, InviteKey, LinkCode, Refusal, Token, TokenHash, limits};
use crate::server::front::ConnectionId;
use crate::wire::ServerMessage;

/// What a stranger has been let in by.
#[derive(Clone, Copy)]
enum Pass {
    Host,
    Device(TokenHash),
    Key(InviteKey),
}

pub struct Gate {
    invitation: Option<Invitation>,
    passes: BTreeMap<ConnectionId, Pass>,
}

impl Gate {
    pub fn new(invitation: Option<Invitation>) -> Self {
        Self { invitation, passes: BTreeMap::new() }
    }

    /// The ways to join, with the canvas's present key.
    pub fn invitation(&self, cx: &Context) -> Option<Invitation> {
        Some(Invitation { key: cx.rules.state().invite_key, ..self.invitation.clone()? })
    }

    pub fn set_ways(&mut self, invitation: Invitation) {
        self.invitation = Some(invitation);
    }

    /// Tells every client and the gateways.
    pub fn announce(&self, cx: &mut Context) {
        if let Some(invitation) = self.invitation(cx) {
            cx.broadcast(&ServerMessage::Invitation(invitation.clone()));
            cx.actions.push_back(Action::Publish(invitation));
        }
    }

    /// Returns whether the stranger is to be welcomed. Any other is turned away.
    pub fn handle_knock(
        &mut self,
        id: ConnectionId,
        (keys, tokens): (&[String], &[Token]),
        hosts: &Hosts,
        cx: &mut Context,
    ) -> bool {
        let mut why = Refusal::uninvited(!keys.is_empty());
        let mut note = |found: Option<Result<Pass, Refusal>>| found?.map_err(|it| why = it).ok();
        let (mut keys, mut tokens) =
            (keys.iter().take(limits::KNOCK_KEYS), tokens.iter().take(limits::KNOCK_TOKENS));
        let pass = tokens.find_map(|&token| note(try_token(token, id, hosts, cx)));
        let pass = pass.or_else(|| keys.find_map(|key| note(try_key(key, id, cx))));
        match pass {
            Some(pass) => _ = self.passes.insert(id, pass),
            None => cx.front.turn_away(id, why),
        }
        pass.is_some()
    }

    /// Puts out the watchers whose key has been replaced, or whose device no longer lets them in.
    pub fn check_passes(&self, players: &OnlinePlayers, cx: &mut Context) {
        for (&id, &pass) in self.passes.iter().filter(|(id, _)| players.player_of(**id).is_none()) {
            let why = match pass {
                Pass::Host => None,
                Pass::Device(token) => {
                    check_token(token, cx).unwrap_or(Err(Refusal::uninvited(false))).err()
                }
                Pass::Key(key) => {
                    (key != cx.rules.state().invite_key).then(|| Refusal::uninvited(true))
                }
            };
            why.into_iter().for_each(|why| cx.front.outbox().close(id, why));
        }
    }

    pub fn handle_disconnect(&mut self, id: ConnectionId) {
        self.passes.remove(&id);
    }
}

/// `None` for a token that is nobody's.
fn try_token(
    token: Token,
    id: ConnectionId,
    hosts: &Hosts,
    cx: &Context,
) -> Option<Result<Pass, Refusal>> {
    if hosts.is_proof(token, id, cx) {
        return Some(Ok(Pass::Host));
    }
    check_token(cx.front.peer(id)?.hash(token), cx)
}

fn check_token(token: TokenHash, cx: &Context) -> Option<Result<Pass, Refusal>> {
    let state = cx.rules.state();
    Some(state.check_device(state.devices.by_token(token)?.id).map(|_| Pass::Device(token)))
}

/// A link code invites too, since it comes from a player or the host.
fn try_key(text: &str, id: ConnectionId, cx: &mut Context) -> Option<Result<Pass, Refusal>> {
    let (key, peer) = (cx.rules.state().invite_key, cx.front.peer(id)?);
    if InviteKey::parse(text) == Some(key) {
        return Some(Ok(Pass::Key(key)));
    }
    LinkCode::parse(text)?;
    Some(
        cx.rules
            .reception(cx.now)
            .find_link_code(text, peer.remote_address(), peer.is_secure)
            .map(|_| Pass::Key(key)),
    )
}
