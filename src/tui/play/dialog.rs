//! The dialogs that a layer can open. The dialog layer draws them and takes their keys.

use crate::model::Edit;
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

/// What is done if the answer is yes.
#[derive(Clone, Debug, PartialEq)]
pub enum Confirmed {
    EmptyQueue,
    Edit(Edit),
}

impl Dialog {
    pub fn takes_any_text(&self) -> bool {
        matches!(self, Self::OpenTemplate { .. } | Self::OwnName { .. } | Self::LinkCode { .. })
    }
}
