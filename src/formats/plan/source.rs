//! Where a plan and the files that it names come from.

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::table::nearest;

macro_rules! built_in {
    ($($name:literal),* ; $extension:literal) => {
        [$(($name, include_bytes!(concat!("../../../assets/plans/", $name, $extension)))),*]
    };
}

const PLANS: [(&str, &[u8]); 2] = built_in!("class", "party"; ".toml");
pub const PICTURES: [(&str, &[u8]); 6] =
    built_in!("sweden", "germany", "romania", "lithuania", "cat", "frog"; ".png");

const LARGEST_FILE: u64 = 32 << 20;

pub enum Source {
    BuiltIn,
    Folder(PathBuf),
}

impl Source {
    /// A plan's bytes, and where its files are. A file takes precedence over a built-in plan of its name.
    pub fn open(plan: &Path) -> Result<(Vec<u8>, Self), String> {
        match PLANS.iter().find(|it| Path::new(it.0) == plan && !plan.is_file()) {
            Some((_, bytes)) => Ok((bytes.to_vec(), Self::BuiltIn)),
            None => {
                let names = PLANS.map(|it| it.0).join(" and ");
                let bytes = read_file(plan)
                    .map_err(|why| format!("{why} (the built-in plans are {names})"))?;
                let plan = std::path::absolute(plan).map_err(|error| error.to_string())?;
                Ok((bytes, Self::Folder(plan.parent().unwrap_or(&plan).to_owned())))
            }
        }
    }

    /// A plan from Windows may have backslashes.
    pub fn path(&self, name: &str) -> Result<PathBuf, String> {
        if name.contains(char::is_control) {
            return Err("within double quotes a backslash starts an escape; write / in its place"
                .to_owned());
        }
        let folder = if let Self::Folder(folder) = self { folder } else { Path::new("") };
        Ok(folder.join(name.replace('\\', std::path::MAIN_SEPARATOR_STR)))
    }

    /// `name` is a path, or a `data:` URL with the file in it.
    pub fn read(&self, name: &str) -> Result<Vec<u8>, String> {
        if let Some((_, data)) = name.strip_prefix("data:").and_then(|it| it.split_once(";base64,"))
        {
            return BASE64_STANDARD.decode(data).map_err(|_| "its data is damaged".to_owned());
        }
        let built_in = PICTURES.iter().find(|it| Some(it.0) == name.strip_suffix(".png"));
        match (self, built_in) {
            (Self::BuiltIn, Some((_, bytes))) => Ok(bytes.to_vec()),
            _ => read_file(&self.path(name)?),
        }
    }
}

fn read_file(path: &Path) -> Result<Vec<u8>, String> {
    let mut bytes = Vec::new();
    match File::open(path).and_then(|file| file.take(LARGEST_FILE + 1).read_to_end(&mut bytes)) {
        Ok(length) if length as u64 <= LARGEST_FILE => Ok(bytes),
        Ok(_) => Err(format!("{} has over {} MiB", path.display(), LARGEST_FILE >> 20)),
        Err(error) => Err(cannot_read(path, &error)),
    }
}

/// Offers a file of a like name, such as the `plan.toml.txt` that Notepad has made of `plan.toml`.
pub fn cannot_read(path: &Path, error: &io::Error) -> String {
    let wanted = path.file_name().unwrap_or_default().to_string_lossy();
    let folder = std::path::absolute(path).unwrap_or_default().with_file_name("");
    let entries = folder.read_dir().into_iter().flatten().flatten();
    let names = Vec::from_iter(entries.filter_map(|it| it.file_name().into_string().ok()));
    match nearest(&wanted, names.iter().map(String::as_str)) {
        Some((name, likeness)) if likeness > 0.6 && error.kind() == io::ErrorKind::NotFound => {
            format!("there is no {}; did you mean `{name}`?", path.display())
        }
        _ => format!("cannot read {}: {error}", path.display()),
    }
}
