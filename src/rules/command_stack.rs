//! The admin commands that `admin undo` can take back, the latest on top.

use crate::model::{PlayerId, WallTime};

/// What is stored of an admin command so that undoing works across a restart.
#[derive(Clone, Debug, PartialEq)]
pub struct CommandRecord {
    /// No two commands have the same time, so this identifies it.
    pub at: WallTime,
    pub report: String,
    /// Whether it painted a pixel, or was a rollback with a new ban. An undo never is.
    pub is_undoable: bool,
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
        if command.is_undoable {
            self.0.push(command);
        }
    }
}
