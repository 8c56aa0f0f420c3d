//! Seeing that each member of a team has its template.

use std::collections::BTreeMap;
use std::sync::Arc;

use super::context::Context;
use super::players::OnlinePlayers;
use crate::model::{Name, PlayerId, Template, Templates};
use crate::server::front::{ConnectionId, template_frame};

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
