//! Tokens on disk: `identities/CANVAS/NAME.token` under the data folder, as docs/reference/storage.md says.

use std::path::{Path, PathBuf};
use std::{fs, io};

use sha2::{Digest, Sha256};

use crate::error::{Context, Error, Result};
use crate::model::{CanvasId, Name, Token};
use crate::system;

const LINKING: &str = "linking.new";

/// The tokens that this machine has for one canvas.
pub struct TokenFiles {
    folder: PathBuf,
}

impl TokenFiles {
    pub fn of(canvas: CanvasId) -> Result<Self> {
        Ok(Self { folder: folder_for(&system::data_folder()?, canvas) })
    }

    /// Whether this machine has played as `name`, so that joining makes no new player.
    pub fn has(&self, name: &Name) -> bool {
        file_for(&self.folder, name, "token").exists()
    }

    /// Those of every name, as far as they can be read.
    pub fn all(&self) -> Vec<Token> {
        let paths = fs::read_dir(&self.folder).into_iter().flatten().flatten().map(|it| it.path());
        let paths =
            paths.filter(|path| path.extension().is_some_and(|it| it == "token" || it == "new"));
        paths.filter_map(|path| read(&path).ok()?).collect()
    }

    /// The token to offer with a link code. It stays the same until it has become a player's, since the
    /// host may have to confirm it first.
    pub fn for_linking(&self) -> Result<Token> {
        read_or_create(&self.folder.join(LINKING), "")
    }

    /// Files that token under the player's name, and under the `usual` one if that has none. If the player's
    /// name had another, returns where that has been put.
    pub fn finish_linking(&self, name: &Name, usual: &Name) -> Result<Option<PathBuf>> {
        let path = file_for(&self.folder, name, "token");
        let doing = format!("cannot write {}", path.display());
        let old = path.with_extension(format!("{}.old", system::wall_time().unix_ms()));
        let old = path.exists().then(|| fs::rename(&path, &old).map(|()| old)).transpose();
        write(&path, self.for_linking()?, name.as_str())?;
        if !self.has(usual) {
            write(&file_for(&self.folder, usual, "token"), self.for_linking()?, name.as_str())?;
        }
        self.stop_linking();
        old.or_failed(doing)
    }

    pub fn stop_linking(&self) {
        fs::remove_file(self.folder.join(LINKING)).ok();
    }

    /// The token that was last made for a bot of this name's player.
    pub fn bot(&self, name: &Name) -> Option<Token> {
        read(&file_for(&self.folder, name, "bot")).ok().flatten()
    }

    pub fn set_bot(&self, name: &Name, token: Token) -> Result<()> {
        let path = file_for(&self.folder, name, "bot");
        fs::remove_file(&path).ok();
        write(&path, token, name.as_str())
    }
}

pub(super) fn folder_for(data_folder: &Path, canvas: CanvasId) -> PathBuf {
    data_folder.join("identities").join(hex::encode(canvas.0))
}

/// A hash makes a file name of any name, on any file system.
pub(super) fn file_for(folder: &Path, name: &Name, extension: &str) -> PathBuf {
    folder.join(hex::encode(&Sha256::digest(name.key())[..12])).with_extension(extension)
}

pub(super) fn read_or_create(path: &Path, name: &str) -> Result<Token> {
    let create = || system::random_token().and_then(|it| write(path, it, name).map(|()| it));
    read(path)?.map_or_else(create, Ok)
}

/// The name on the second line is only for a person who opens the file.
pub(super) fn write(path: &Path, token: Token, name: &str) -> Result<()> {
    system::create_secret(path, &format!("{}\n{name}\n", token.to_hex()))
        .or_failed(format!("cannot keep an identity in {}", path.display()))
}

fn read(path: &Path) -> Result<Option<Token>> {
    let text = match fs::read_to_string(path) {
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
        text => text.or_failed(format!("cannot read {}", path.display()))?,
    };
    text.lines().next().and_then(Token::from_hex).map(Some).ok_or_else(|| {
        Error::failed(format!(
            "the identity in {} is damaged; delete that file to start as a new player",
            path.display()
        ))
    })
}
