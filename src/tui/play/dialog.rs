//! The dialogs that a layer can open. The dialog layer draws them and takes their keys.

use crate::model::{AdminCommand, Area, Edit, Name};
use crate::tui::input::Command;

#[derive(Clone, Debug, PartialEq)]
pub enum Dialog {
    /// The help's first page.
    Basics,
    Help {
        first_row: usize,
    },
    /// Asks the player for their own name.
    OwnName {
        typed: String,
    },
    LinkCode {
        typed: String,
    },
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
    Confirm {
        question: String,
        action: Confirmed,
    },
    /// Asks whether to quit or suspend, where that takes the canvas from everyone or loses a drawing.
    Leave(Command),
}

/// What is sent if the answer is yes.
#[derive(Clone, Debug, PartialEq)]
pub enum Confirmed {
    Command(AdminCommand),
    Edit(Edit),
}

impl From<AdminCommand> for Confirmed {
    fn from(command: AdminCommand) -> Self {
        Self::Command(command)
    }
}

impl Dialog {
    pub fn takes_any_text(&self) -> bool {
        matches!(
            self,
            Self::OpenTemplate { .. }
                | Self::Rename { .. }
                | Self::OwnName { .. }
                | Self::LinkCode { .. }
        )
    }

    pub fn ban(name: Name) -> Self {
        let question = format!("Ban {name} and take back all of their pixels?");
        Self::Confirm { question, action: AdminCommand::Ban { name, rollback: true }.into() }
    }
}
