//! Reading a pack with the columns that a person has picked for it. Those are kept in `sheets/` under the
//! data folder.

use std::fs::{self, File};
use std::io::{self, Seek};
use std::path::{Path, PathBuf};

use crossterm::event::{
    self, Event, KeyCode, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};
use ratatui::backend::CrosstermBackend;
use sha2::{Digest, Sha256};

use super::guard::TerminalGuard;
use crate::error::{Context, Result};
use crate::formats::pack::{self, Columns, Parsed, Sample, Unreadable};
use crate::model::Question;
use crate::system;
use crate::tui::column_picker::ColumnPicker;
use crate::tui::input::{Input, Key, define_translate};

define_translate!(KeyModifiers, Esc);

/// Without `columns`, a sheet has those that were picked for it before. With `picks_columns` it is in doubt
/// whatever it holds.
pub fn read_pack(
    (mut file, path): (File, &Path),
    columns: Option<&Columns>,
    picks_columns: bool,
) -> Parsed<Vec<Question>> {
    if columns.is_some() {
        return pack::read(file, columns);
    }
    let recall = |key: &str| fs::read_to_string(path_of(path, key).ok()?).ok()?.parse().ok();
    if picks_columns && let Some(mut sample) = pack::sample(&file) {
        sample.suggestion = recall(&sample.key()).or(sample.suggestion);
        let message = "picking its columns takes a terminal".to_owned();
        return Err(Unreadable { message, sample: Some(Box::new(sample)) });
    } else if picks_columns {
        file.rewind().map_err(|error| error.to_string())?;
    }
    pack::read_or_recall(file, &recall)
}

/// If that fails, the person is asked again the next time.
pub(super) fn remember(pack: &Path, key: &str, columns: &Columns) {
    let write = || {
        let path = path_of(pack, key).map_err(io::Error::other)?;
        path.parent().into_iter().try_for_each(system::create_private_folder)?;
        fs::write(path, columns.to_string())
    };
    if let Err(error) = write() {
        tracing::warn!(%error, "cannot remember a sheet's columns");
    }
}

fn path_of(pack: &Path, key: &str) -> Result<PathBuf> {
    let pack = fs::canonicalize(pack).or_bad_input(pack.display())?;
    let hash = Sha256::new().chain_update(pack.as_os_str().as_encoded_bytes()).chain_update(key);
    Ok(system::data_folder()?.join("sheets").join(hex::encode(&hash.finalize()[..16])))
}

/// Lets the person at this terminal pick the columns, and remembers them. `None` if they give up.
pub fn ask_columns(pack: &Path, sample: Sample) -> Result<Option<Columns>> {
    // `Terminal` would go on reading the keys that are meant for a game that follows.
    let mut picker = ColumnPicker::new(sample);
    let mut run = || {
        let _guard = TerminalGuard::new()?;
        let mut terminal = ratatui::Terminal::new(CrosstermBackend::new(io::stdout()))?;
        loop {
            terminal.draw(|frame| picker.draw(frame.buffer_mut()))?;
            match translate(event::read()?) {
                Some(Input::Key(Key::Escape | Key::Ctrl('c'))) => return io::Result::Ok(None),
                Some(Input::Key(key)) => {
                    if let Some(columns) = picker.handle_key(key.by_place()) {
                        return Ok(Some(columns));
                    }
                }
                _ => {}
            }
        }
    };
    let columns = run().or_failed("cannot use the terminal")?;
    Ok(columns.inspect(|it| remember(pack, &picker.sample().key(), it)))
}
