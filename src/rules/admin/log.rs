//! Every admin command so far, with what takes it back.

use serde::{Deserialize, Serialize};

use super::change::{Change, Subject};
use crate::model::{PlayerId, WallTime};
use crate::rules::history::Repaint;

#[derive(Clone, Debug, PartialEq)]
pub struct Command {
    /// Counts from 1.
    pub number: u32,
    /// No two commands have the same time.
    pub at: WallTime,
    /// Who gave it, unless the host did.
    pub moderator: Option<PlayerId>,
    pub report: String,
    /// See [`LoggedCommand::spelling`](crate::model::LoggedCommand::spelling).
    pub spelling: String,
    /// Only one that has a bearing on which placements count.
    pub repaint: Option<Repaint>,
    pub effect: Effect,
    /// The number of the undo that has taken it back.
    pub undone_by: Option<u32>,
}

/// What a command means for `admin undo`. The canvas file keeps it as JSON.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Effect {
    /// These changes take it back, together with the undoing of its repaint.
    Changed(Vec<Change>),
    /// It left things as they were, which these changes describe. It still is a decision about them.
    Confirmed(Vec<Change>),
    /// It is a rollback that found nothing left after the one with this number, and is taken back with that.
    Repeated { number: u32, inverse: Vec<Change> },
    /// It took back the command with this number.
    Undid(u32),
    /// It called off a quiz or set its pace, which cannot be taken back.
    Final,
    /// It is from a file of format 1 or 2, which does not say what it replaced.
    Unknown,
    /// The server recorded that a countdown had run out.
    Automatic,
}

impl Effect {
    pub fn inverse_mut(&mut self) -> &mut [Change] {
        match self {
            Self::Changed(inverse) | Self::Confirmed(inverse) | Self::Repeated { inverse, .. } => {
                inverse
            }
            Self::Undid(_) | Self::Final | Self::Unknown | Self::Automatic => &mut [],
        }
    }
}

impl Command {
    /// The changes that would bring back what was there before it.
    pub fn inverse(&self) -> &[Change] {
        match &self.effect {
            Effect::Changed(inverse)
            | Effect::Confirmed(inverse)
            | Effect::Repeated { inverse, .. } => inverse,
            Effect::Undid(_) | Effect::Final | Effect::Unknown | Effect::Automatic => &[],
        }
    }

    /// Whether it has changed something, and has not been taken back.
    pub fn is_in_force(&self) -> bool {
        self.undone_by.is_none()
            && matches!(self.effect, Effect::Changed(_) | Effect::Final | Effect::Unknown)
    }

    /// The command with which it is taken back, which is itself unless it is a repeat.
    pub fn leader(&self) -> u32 {
        match self.effect {
            Effect::Repeated { number, .. } => number,
            _ => self.number,
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct CommandLog {
    /// In the order of their numbers, with none missing.
    pub commands: Vec<Command>,
    /// What flags of `serve` have set, each with the number of the last command before.
    pub flags: Vec<(Subject, u32)>,
}

impl CommandLog {
    pub fn next_number(&self) -> u32 {
        self.commands.len() as u32 + 1
    }

    pub fn get(&self, number: u32) -> Option<&Command> {
        self.commands.get((number as usize).checked_sub(1)?)
    }

    /// The latest command in force that the host, or one moderator, gave before command `number`.
    pub fn latest_before(&self, number: u32, moderator: Option<PlayerId>) -> Option<&Command> {
        let earlier = self.commands.iter().take(number as usize - 1);
        earlier.rev().find(|it| it.moderator == moderator && it.is_in_force())
    }

    /// The decisions that stand in the way of taking `command` back, oldest first. A giver who only
    /// says the same again has decided nothing new.
    pub fn decisions_after<'a>(
        &'a self,
        command: &'a Command,
    ) -> impl Iterator<Item = &'a Command> {
        self.commands.iter().skip(command.number as usize).filter(|later| {
            later.is_in_force()
                || (later.undone_by.is_none() && later.moderator != command.moderator)
        })
    }

    /// Whether the host or a moderator has set a player's name.
    pub fn has_named(&self, player: PlayerId) -> bool {
        let names = |change: &Change| matches!(change, Change::Rename(id, _) if *id == player);
        self.commands.iter().any(|it| it.undone_by.is_none() && it.inverse().iter().any(names))
    }

    /// An old `unban` can still be taken back, but that ban bars no address. Returns whether there was any.
    pub fn forget_addresses(&mut self, before: WallTime) -> bool {
        let old = self.commands.iter_mut().filter(|command| command.at < before);
        let changes = old.flat_map(|command| command.effect.inverse_mut());
        changes.map(Change::forget_addresses).filter(|&had_any| had_any).count() > 0
    }

    /// Takes in a command that has been stored.
    pub fn record(&mut self, command: Command) {
        if let Effect::Undid(number) = command.effect {
            let later = self.commands.iter_mut().skip(number as usize - 1);
            for undone in later.filter(|it| it.leader() == number) {
                undone.undone_by = Some(command.number);
            }
        }
        self.commands.push(command);
    }
}
