//! The dialogs that a layer can open. The dialog layer draws them and takes their keys.

use crate::model::{AdminCommand, Area, Name};
use crate::tui::input::Command;

#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    Help {
        first_row: usize,
    },
    /// Shows the player their token.
    Token,
    /// Asks for a pixel to jump to.
    GoTo {
        typed: String,
    },
    /// Asks how far back in time to restore an area.
    Restore {
        area: Area,
        typed: String,
    },
    /// Asks for a player's new name.
    Rename {
        name: Name,
        typed: String,
    },
    /// Asks for the path of an image, and says what was wrong with the last one.
    OpenTemplate {
        typed: String,
        problem: Option<String>,
    },
    /// Sends an admin command if the answer is yes.
    Confirm {
        question: String,
        command: AdminCommand,
    },
    /// Asks a host whether to quit or suspend, which takes the canvas from everyone.
    Leave(Command),
}

impl Dialog {
    pub fn ban(name: Name) -> Self {
        let question = format!("Ban {name} and take back all of their pixels?");
        Self::Confirm { question, command: AdminCommand::Ban { name, rollback: true } }
    }
}
