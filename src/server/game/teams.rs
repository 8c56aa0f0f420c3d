//! Teams: picking one, and seeing that each member's connections know theirs and have its template.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::context::Context;
use super::players::OnlinePlayers;
use crate::model::{Name, PlayerId, Reason, Refusal, Template, Templates};
use crate::server::front::{ConnectionId, template_frame};
use crate::wire::ServerMessage;

/// A pick is a commit and may send a template, so it counts as this many messages.
const PICK_COST: u32 = 25;

/// The answer to a pick, which waits for a commit.
pub struct PickReply {
    to: ConnectionId,
    player: PlayerId,
    outcome: Result<(), Refusal>,
}

impl PickReply {
    pub fn correct_after_failure(&mut self) {
        self.outcome = Err(Refusal::new(Reason::Storage, "the host's disk is full or failing"));
    }
}

pub struct Teams {
    /// The frames of the teams' templates.
    templates: BTreeMap<Name, Arc<[u8]>>,
}

impl Teams {
    pub fn new(templates: &Templates) -> Self {
        let frame = |(team, template): (&Option<Name>, _)| {
            Some((team.clone()?, template_frame(Some(template))))
        };
        Self { templates: templates.iter().filter_map(frame).collect() }
    }

    /// [`Teams::send_template`] then gives it to the members.
    pub fn set_template(&mut self, team: &Name, template: Option<&Template>) {
        match template {
            Some(_) => self.templates.insert(team.clone(), template_frame(template)),
            None => self.templates.remove(team),
        };
    }

    /// `None` if the pick is refused at once.
    pub fn handle_pick(
        &self,
        id: ConnectionId,
        team: &str,
        players: &OnlinePlayers,
        cx: &mut Context,
    ) -> Option<PickReply> {
        cx.charge(id, PICK_COST);
        match players.require(id) {
            Ok(player) => Some(PickReply {
                to: id,
                player,
                outcome: cx.rules.pick_team(player, &Name::lossy(team), cx.now.moment),
            }),
            Err(refusal) => {
                cx.reply(id, &ServerMessage::TeamRefused(refusal.into()));
                None
            }
        }
    }

    /// The player's connections are brought up to date also after a refusal, since one that has joined
    /// meanwhile may have heard of a pick that the disk has not taken.
    pub fn finish_pick(&self, reply: PickReply, players: &OnlinePlayers, cx: &mut Context) {
        if let Err(refusal) = reply.outcome {
            cx.reply(reply.to, &ServerMessage::TeamRefused(refusal.into()));
        }
        players.send_profile(reply.player, cx);
        self.send_template(reply.player, players, cx);
    }

    /// Gives each of a player's connections their team's template, unless it has that already.
    pub fn send_template(&self, player: PlayerId, players: &OnlinePlayers, cx: &mut Context) {
        let frame = cx.rules.player(player).team().and_then(|team| self.templates.get(team));
        for id in players.connections_of(player) {
            cx.front.set_own_template(id, frame);
        }
    }

    pub fn handle_disconnect(&self, id: ConnectionId, cx: &mut Context) {
        cx.front.set_own_template(id, None);
    }
}
