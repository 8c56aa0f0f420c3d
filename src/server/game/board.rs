//! The messages that tell everyone about the board.

use super::context::Context;
use crate::model::{Board, Name};
use crate::server::front::ConnectionId;
use crate::wire::{self, ServerMessage};

/// What `Welcome` has no room for.
pub fn send_after_welcome(id: ConnectionId, cx: &mut Context) {
    if !cx.rules.board().teams.is_empty() {
        cx.reply(id, &teams(cx.rules.board()));
    }
    cx.reply(id, &ServerMessage::Round(cx.rules.board().round));
}

pub fn send_settings(cx: &mut Context) {
    cx.broadcast(&ServerMessage::Settings((&cx.rules.board().settings).into()));
}

/// Clients that were refused take this as their cue to ask again.
pub fn send_conditions(cx: &mut Context) {
    let conditions = wire::Conditions::new(&cx.rules.board().conditions, cx.now.moment);
    cx.broadcast(&ServerMessage::Conditions(conditions));
}

pub fn send_teams(cx: &mut Context) {
    cx.broadcast(&teams(cx.rules.board()));
}

pub fn send_round(cx: &mut Context) {
    cx.broadcast(&ServerMessage::Round(cx.rules.board().round));
}

fn teams(board: &Board) -> ServerMessage {
    ServerMessage::Teams(board.teams.iter().map(Name::to_string).collect())
}
