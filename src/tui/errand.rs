//! What a screen wants done with this machine's files. Only a local terminal's loop runs errands.

use std::path::PathBuf;

use crate::formats::pack::{Columns, Sample};
use crate::model::{IndexedImage, PlannedQuiz, QuizConfig};

/// Paths are as the user has typed, pasted or dragged them.
pub enum Errand {
    /// Lists a folder's folders, and its files with one of these extensions.
    List(String, &'static [&'static str]),
    /// An image that is larger than the canvas is scaled down to fit it.
    ReadImage(String),
    DrawQuiz {
        planned: PlannedQuiz,
        picks_columns: bool,
    },
    /// For the pack's sheet that has this [`Sample::key`].
    RememberColumns {
        pack: String,
        key: String,
        columns: Columns,
    },
    /// Writes a file, under another name if this one is taken.
    SaveFile(String, Vec<u8>),
    /// Likewise a folder of files, whose name gets today's date.
    SaveFolder(String, Vec<(&'static str, Vec<u8>)>),
    OpenInBrowser(String),
}

/// What an errand brings back.
pub enum Found {
    /// Each name with whether it is a folder's, files first.
    Entries(PathBuf, Vec<(String, bool)>),
    Image(IndexedImage),
    /// With the pack's whole path, and what is wrong with some of its entries.
    Quiz {
        config: QuizConfig,
        planned: PlannedQuiz,
        notes: Vec<String>,
    },
    /// The host has to pick the columns of the pack.
    Doubt(Box<Sample>, PlannedQuiz),
    Saved(PathBuf),
    Nothing,
}
