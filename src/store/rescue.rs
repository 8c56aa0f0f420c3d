//! Saving a served canvas under a new name, when its file is gone.

use std::path::{Path, PathBuf};

use rusqlite::Connection;

use super::author::Author;
use super::claim::Claim;
use super::draft::{Draft, PendingFile};
use super::file_error::{FileError, Result};
use super::history::History;
use super::{file, lock};
use crate::model::{Board, Canvas, CanvasId, Pixel};
use crate::{error, system};

/// What a server knows of its canvas without the file.
pub struct Contents {
    pub canvas: Canvas,
    pub position: u64,
}

/// Copies all that `db` has to a new file, which is checked against `expected` if that is given.
pub fn copy(
    db: &Connection,
    lost: &Path,
    expected: Option<(CanvasId, &Contents)>,
) -> Result<Claim> {
    let copy_to = |path: PathBuf| {
        let pending = PendingFile::create(&path)?;
        pending.fill_from(db)?;
        if expected.is_some_and(|it| !holds(pending.temporary_path(), it).unwrap_or(false)) {
            return Err(FileError::damaged("part of the history is gone"));
        }
        let (database, lock) =
            (lock::lock_database(pending.temporary_path())?, lock::lock_name(&path)?);
        pending.publish()?;
        Claim::new(&path, database, lock)
    };
    copy_to(free_name(lost)).or_else(|error| match in_data_folder(lost) {
        Some(path) => copy_to(path),
        None => Err(error),
    })
}

/// Makes a canvas file with the picture alone, as `import` does of an image.
pub fn save_picture(lost: &Path, board: &Board, canvas: &Canvas) -> error::Result<PathBuf> {
    let (board, now) = (Board { size: canvas.size(), ..board.clone() }, system::wall_time());
    let save_to = |path: PathBuf| {
        let pixel = |position| Some(Pixel { position, color: canvas.get(position)? });
        let pixels = board.size.positions().filter_map(pixel);
        let painted = pixels.filter(|pixel| pixel.color != board.palette.blank());
        let mut draft = Draft::start(&path, &board, now)?;
        draft.fill(painted.map(|pixel| Ok((now, Author::Host, pixel))))?;
        draft.publish().map(|_| path)
    };
    save_to(free_name(lost)).or_else(|error| in_data_folder(lost).map_or(Err(error), save_to))
}

/// The latest copy that was saved beside `lost`.
pub fn latest_copy(lost: &Path) -> Option<PathBuf> {
    (1..).map(|number| numbered_name(lost, number)).take_while(|path| path.exists()).last()
}

fn holds(path: &Path, (id, expected): (CanvasId, &Contents)) -> error::Result<bool> {
    let history = History::open(path)?;
    let mut replayed = history.board().blank_canvas();
    history.travel(0, history.len(), |pixels| replayed.paint(pixels))?;
    Ok(history.board().id == id
        && history.len() == expected.position
        && replayed == expected.canvas
        && history.latest()? == expected.canvas)
}

/// The old name is not used again, because whoever freed it may be about to put a file there.
fn free_name(lost: &Path) -> PathBuf {
    file::first_free(|number| numbered_name(lost, number))
}

fn numbered_name(lost: &Path, number: u64) -> PathBuf {
    let stem = lost.file_stem().unwrap_or_default().to_string_lossy();
    let stem = stem.split("-rescued-").next().unwrap_or_default();
    let path = lost.with_file_name(format!("{stem}-rescued-{number}"));
    path.with_added_extension(lost.extension().unwrap_or_default())
}

fn in_data_folder(lost: &Path) -> Option<PathBuf> {
    let folder = system::data_folder().ok()?;
    system::create_private_folder(&folder).ok()?;
    Some(free_name(&folder.join(lost.file_name()?)))
}
