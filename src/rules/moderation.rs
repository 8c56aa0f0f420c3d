//! What a moderator may do, and how the host takes each such command back.

use super::admin::Change;
use super::command_stack::UndoAction;
use super::players::Players;
use crate::model::{AdminCommand, Area, Conditions, PlayerId, Reason, Refusal};

pub fn check(
    moderator: PlayerId,
    command: &AdminCommand,
    players: &Players,
) -> Result<(), Refusal> {
    let is_moderator = |id: PlayerId| players.get(id).is_moderator;
    let own = players.get(players.resolve(moderator));
    let why = match command {
        _ if !own.is_moderator || own.ban.is_some() => "you are no longer a moderator",
        _ if !command.is_for_moderators() => {
            "only the host can do that; a moderator can list, kick, ban, roll back, rename, admit and protect"
        }
        AdminCommand::Ban { name, .. } if players.by_name(name).is_some_and(is_moderator) => {
            "only the host can ban a moderator"
        }
        _ => return Ok(()),
    };
    Err(Refusal::new(Reason::NotHost, why))
}

/// For a moderator's command that paints nothing. `None` if it leaves nothing to take back.
pub fn undo_action(change: &Change, players: &Players, before: &Conditions) -> Option<UndoAction> {
    match change {
        Change::Ban(id, _) => players.get(*id).ban.is_none().then_some(UndoAction::Unban),
        Change::Admit(id, _) => Some(UndoAction::Ban(*id)),
        Change::Rename(id, _) => Some(UndoAction::Rename(*id, players.get(*id).name.clone())),
        Change::Conditions(after) => {
            let added = without(after.clone(), &before.protected).protected;
            (!added.is_empty()).then_some(UndoAction::Unprotect(added))
        }
        _ => None,
    }
}

pub fn without(mut conditions: Conditions, protected: &[Area]) -> Conditions {
    for &area in protected {
        conditions.unprotect(area);
    }
    conditions
}
