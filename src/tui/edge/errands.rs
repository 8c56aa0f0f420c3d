//! Runs the screens' errands.

use std::fs::{self, File};
use std::io::{self, BufReader, Write};
use std::path::{Path, PathBuf};

use super::packs;
use crate::formats::{indexed_image, pack};
use crate::model::{Board, IndexedImage, PlannedQuiz, QuizConfig};
use crate::tui::errand::{Errand, Found};
use crate::{quiz, system};

/// A larger folder is listed only in part. Its other files can be named by their paths.
const MOST_ENTRIES: usize = 5000;

pub fn run(errand: Errand, board: &Board) -> Result<Found, String> {
    match errand {
        Errand::List(typed, extensions) => list(&parse_path(&typed), extensions)
            .map_err(|error| format!("cannot list {typed}: {error}")),
        Errand::ReadImage(typed) => read_image(&typed, board).map(Found::Image),
        Errand::DrawQuiz { planned, picks_columns } => draw_quiz(planned, picks_columns),
        Errand::RememberColumns { pack, key, columns } => {
            packs::remember(Path::new(&pack), &key, &columns);
            Ok(Found::Nothing)
        }
        Errand::SaveFile(typed, bytes) => {
            save(&parse_path(&typed), |path| File::create_new(path)?.write_all(&bytes))
        }
        Errand::SaveFolder(name, files) => {
            let name = format!("{name}-{}", jiff::ZonedDateTime::now().strftime("%Y-%m-%d"));
            save(Path::new(&name), |folder| {
                fs::create_dir(folder)?;
                files.iter().try_for_each(|(name, bytes)| fs::write(folder.join(name), bytes))
            })
        }
        Errand::OpenInBrowser(url) => open::that_detached(url)
            .map(|()| Found::Nothing)
            .map_err(|_| "no browser opens here".to_owned()),
    }
}

fn list(folder: &Path, extensions: &[&str]) -> io::Result<Found> {
    let folder = dunce::canonicalize(folder)?;
    let entry = |entry: fs::DirEntry| {
        let (name, path) =
            (entry.file_name().into_string().ok().filter(|it| !it.starts_with('.'))?, entry.path());
        let suits = path
            .extension()
            .is_some_and(|own| extensions.iter().any(|it| own.eq_ignore_ascii_case(it)));
        (suits || path.is_dir()).then(|| (name, path.is_dir()))
    };
    let mut entries =
        Vec::from_iter(fs::read_dir(&folder)?.flatten().filter_map(entry).take(MOST_ENTRIES));
    entries.sort_by_cached_key(|(name, is_folder)| (*is_folder, name.to_lowercase()));
    Ok(Found::Entries(folder, entries))
}

/// Also returns its whole path.
fn open_file(typed: &str) -> Result<(File, PathBuf), String> {
    let path = parse_path(typed);
    let path = std::path::absolute(&path).unwrap_or(path);
    // Opening a pipe or a device could hold the screen for ever.
    if !path.is_file() {
        let what = if path.exists() { "is not a file" } else { "does not exist" };
        return Err(format!("the path {} {what}", path.display()));
    }
    Ok((File::open(&path).map_err(|error| error.to_string())?, path))
}

fn read_image(typed: &str, board: &Board) -> Result<IndexedImage, String> {
    indexed_image::read(BufReader::new(open_file(typed)?.0), &board.palette, Some(board.size))
}

fn draw_quiz(mut planned: PlannedQuiz, picks_columns: bool) -> Result<Found, String> {
    let columns = planned.columns.as_deref().map(str::parse).transpose()?;
    let (questions, mut notes) = match &mut planned.pack {
        Some(typed) => {
            let (file, path) = open_file(typed)?;
            *typed = path.to_string_lossy().into_owned();
            match packs::read_pack((file, &path), columns.as_ref(), picks_columns) {
                Ok(read) => read,
                Err(pack::Unreadable { sample: Some(it), .. }) => {
                    return Ok(Found::Doubt(it, planned));
                }
                Err(unreadable) => return Err(unreadable.message),
            }
        }
        None => (pack::built_in(), Vec::new()),
    };
    notes.retain(|note| !pack::is_description(note));
    let random = || system::random_u64().map_err(|error| error.to_string());
    let seed = (!planned.is_in_order).then(random).transpose()?;
    let config = QuizConfig {
        options: planned.options,
        ..quiz::draw(&questions, planned.questions, seed, random()?)
    };
    Ok(Found::Quiz { config, planned, notes })
}

/// Nothing is overwritten: a name that is taken gets a number.
fn save(path: &Path, create: impl Fn(&Path) -> io::Result<()>) -> Result<Found, String> {
    let (stem, mut attempt, mut number) =
        (path.file_stem().unwrap_or_default().to_string_lossy(), path.to_owned(), 1);
    loop {
        match create(&attempt) {
            Ok(()) => return Ok(Found::Saved(std::path::absolute(&attempt).unwrap_or(attempt))),
            Err(error)
                if error.kind() == io::ErrorKind::AlreadyExists && path.file_stem().is_some() =>
            {
                number += 1
            }
            Err(error) => return Err(format!("cannot write {}: {error}", attempt.display())),
        }
        let extension =
            path.extension().map(|it| format!(".{}", it.to_string_lossy())).unwrap_or_default();
        attempt = path.with_file_name(format!("{stem}-{number}{extension}"));
    }
}

/// Takes off the quoting that terminals give a dragged file, and expands `~` as a shell would.
fn parse_path(typed: &str) -> PathBuf {
    let typed = typed.trim();
    let unquoted = match shell_words::split(typed).as_deref() {
        // A backslash is part of a path there.
        _ if cfg!(windows) => typed.trim_matches(['"', '\'']).to_owned(),
        Ok([word]) => word.clone(),
        _ => typed.to_owned(),
    };
    match (unquoted.strip_prefix("~/"), std::env::home_dir()) {
        (Some(rest), Some(home)) => home.join(rest),
        _ => unquoted.into(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_large_image_is_scaled_down_and_a_useless_path_is_explained() {
        let folder = tempfile::tempdir().unwrap();
        for (name, alpha) in [("solid.png", 255), ("clear.png", 0)] {
            let image = image::RgbaImage::from_pixel(40, 20, image::Rgba([0, 0, 0, alpha]));
            image.save(folder.path().join(name)).unwrap();
        }
        let board = Board::example("10x10");
        let read = |name| read_image(folder.path().join(name).to_str().unwrap(), &board);
        assert_eq!(read("solid.png").unwrap().size().to_string(), "10x5");
        for (name, why) in [("clear.png", "transparent"), (".", "not a file"), ("x", "not exist")] {
            assert!(read(name).unwrap_err().contains(why), "{name}");
        }
    }

    #[test]
    fn a_path_is_the_same_typed_or_dragged() {
        let mut spellings = vec!["my art/cat.png", "'my art/cat.png' ", "\"my art/cat.png\""];
        if cfg!(unix) {
            spellings.push("my\\ art/cat.png ");
        }
        for typed in spellings {
            assert_eq!(parse_path(typed), PathBuf::from("my art/cat.png"), "{typed}");
        }
        assert_eq!(parse_path("ana's cat.png"), PathBuf::from("ana's cat.png"));
        assert_eq!(parse_path("~/cat.png"), std::env::home_dir().unwrap().join("cat.png"));
    }
}
