//! The admin commands that `admin undo` can take back, the latest on top.

use crate::model::{Area, Name, PlayerId, WallTime};

/// How a command is taken back. Any ban that it made is lifted as well.
#[derive(Clone, Debug, PartialEq)]
pub enum UndoAction {
    Repaint,
    /// A repaint, with which the round before goes on.
    ResumeRound,
    /// Nothing besides the ban.
    Unban,
    /// Bans the player who was admitted, since nobody stops being one.
    Ban(PlayerId),
    Rename(PlayerId, Name),
    /// Lifts the protection that it added.
    Unprotect(Vec<Area>),
}

/// What is stored of an admin command so that undoing works across a restart.
#[derive(Clone, Debug, PartialEq)]
pub struct CommandRecord {
    /// No two commands have the same time, so this identifies it.
    pub at: WallTime,
    pub report: String,
    /// `None` if it had no effect, is an undo, or is the host's own and paints nothing.
    pub undo: Option<UndoAction>,
    pub is_undo: bool,
    /// A player whom it banned, and who was not banned before.
    pub banned: Option<PlayerId>,
    pub unbanned: Option<PlayerId>,
}

#[derive(Default)]
pub struct CommandStack(Vec<CommandRecord>);

impl CommandStack {
    pub fn top(&self) -> Option<&CommandRecord> {
        self.0.last()
    }

    /// Takes in a command that has been stored.
    pub fn record(&mut self, command: CommandRecord) {
        if command.is_undo {
            self.0.pop();
        }
        // Once a ban has been lifted, any later ban of that player is another command's.
        if command.unbanned.is_some() {
            for earlier in self.0.iter_mut().filter(|it| it.banned == command.unbanned) {
                earlier.banned = None;
            }
        }
        if command.undo.is_some() {
            self.0.push(command);
        }
    }
}
