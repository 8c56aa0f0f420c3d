//! Reads the image whose path a player has typed, pasted or dragged into the terminal.

use std::fs::File;
use std::io::BufReader;
use std::path::PathBuf;

use crate::formats::indexed_image;
use crate::model::{Board, IndexedImage};

/// An image that is larger than the canvas is scaled down to fit it.
pub fn read(typed: &str, board: &Board) -> Result<IndexedImage, String> {
    let path = parse_path(typed);
    // Opening a pipe or a device could hold the screen for ever.
    if !path.is_file() {
        let path = std::path::absolute(&path).unwrap_or(path);
        let what = if path.exists() { "is not a file" } else { "does not exist" };
        return Err(format!("the path {} {what}", path.display()));
    }
    let file = File::open(&path).map_err(|error| error.to_string())?;
    indexed_image::read_template(BufReader::new(file), &board.palette, Some(board.size))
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
        let read = |name| read(folder.path().join(name).to_str().unwrap(), &board);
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
