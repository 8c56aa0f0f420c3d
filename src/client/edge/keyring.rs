//! Which of this machine's identities a client plays as.
//!
//! Each running interactive client also holds a lock on `NAME.seat`, which is how the next one knows
//! to be somebody else.

use std::fs::{File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};

use super::token_files::{file_for, folder_for, read_or_create, write};
use crate::client::session::Identity;
use crate::error::{Context, Error, Result};
use crate::model::{CanvasId, Name, Token};
use crate::system;

/// Which player a client wants to be.
#[derive(Clone, Debug)]
pub enum Naming {
    /// This name, without locking it, so that a terminal can still take it.
    Script(Name),
    /// This name, also if another terminal plays it.
    Exactly(Name),
    /// The first in this name's series that no terminal plays.
    FirstFree(Name),
}

/// Where a client's token comes from.
pub enum Credentials {
    Stored(Keyring),
    /// An existing player's token, which is `None` once it has been offered to a canvas.
    Given(Option<Token>),
}

impl Credentials {
    /// The identity to offer to `canvas`, which is asked for again only if that has changed.
    pub fn claim(&mut self, canvas: CanvasId) -> Result<Identity> {
        match self {
            Self::Stored(keyring) => keyring.claim(canvas),
            Self::Given(token) => {
                token.take().map(Identity::existing).ok_or_else(Error::canvas_changed)
            }
        }
    }
}

pub struct Keyring {
    data_folder: PathBuf,
    naming: Naming,
    name_lock: Option<File>,
    added_name: Option<Name>,
}

impl Keyring {
    pub fn new(data_folder: PathBuf, naming: Naming) -> Self {
        Self { data_folder, naming, name_lock: None, added_name: None }
    }

    /// The identity to offer to `canvas`. Its token is on disk by the time this returns.
    pub fn claim(&mut self, canvas: CanvasId) -> Result<Identity> {
        let folder = folder_for(&self.data_folder, canvas);
        let doing = format!("cannot keep an identity in {}", folder.display());
        let _guard = lock_folder(&folder).or_failed(&doing)?;
        let name = self.lock_name(&folder).or_failed(&doing)?;
        let token = read_or_create(&file_for(&folder, &name, "token"), name.as_str())?;
        Ok(Identity::named(name, token))
    }

    /// Also keeps a token under another name, unless that has one. A name with a number is left for the
    /// second and further terminals. If it fails, the first name still works.
    pub fn add_name(&mut self, canvas: CanvasId, name: &Name, token: Token) {
        let is_numbered =
            name.as_str().rsplit_once('-').is_some_and(|it| it.1.parse::<u32>().is_ok());
        if self.added_name.as_ref() != Some(name) && !is_numbered {
            self.added_name = Some(name.clone());
            let path = file_for(&folder_for(&self.data_folder, canvas), name, "token");
            _ = path.exists() || write(&path, token, name.as_str()).is_ok();
        }
    }

    fn lock_name(&mut self, folder: &Path) -> io::Result<Name> {
        self.name_lock = None;
        let name = match &self.naming {
            Naming::Script(name) => return Ok(name.clone()),
            Naming::Exactly(name) => name.clone(),
            Naming::FirstFree(first) => first_free(folder, first)?,
        };
        let name_lock = open_for_locking(&file_for(folder, &name, "seat"))?;
        name_lock.lock_shared()?;
        self.name_lock = Some(name_lock);
        // If the server comes back with another canvas, this terminal keeps its name.
        self.naming = Naming::Exactly(name.clone());
        Ok(name)
    }
}

fn first_free(folder: &Path, first: &Name) -> io::Result<Name> {
    for name in (1..).map(|number| first.numbered(number)) {
        // Closing the file releases the lock. `unlock` would report a failure under Wine.
        match open_for_locking(&file_for(folder, &name, "seat"))?.try_lock() {
            Ok(()) => return Ok(name),
            Err(TryLockError::WouldBlock) => {}
            Err(TryLockError::Error(error)) => return Err(error),
        }
    }
    unreachable!("the series is endless")
}

fn lock_folder(folder: &Path) -> io::Result<File> {
    system::create_private_folder(folder)?;
    let guard = open_for_locking(&folder.join("lock"))?;
    guard.lock().map(|()| guard)
}

fn open_for_locking(path: &Path) -> io::Result<File> {
    File::options().create(true).truncate(false).read(true).write(true).open(path)
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const CANVAS: CanvasId = CanvasId([1; 16]);

    #[test]
    fn each_terminal_is_a_player_and_gets_the_same_one_back() {
        let home = tempfile::tempdir().unwrap();
        let open = |naming: fn(Name) -> Naming, name: &str| {
            let mut keyring = Keyring::new(home.path().into(), naming(Name::lossy(name)));
            let identity = keyring.claim(CANVAS).unwrap();
            (identity.name.unwrap().to_string(), identity.token, keyring)
        };
        let first = open(Naming::FirstFree, "ana");
        let _named = open(Naming::Exactly, "ana-2");
        let third = open(Naming::FirstFree, "ana");
        assert_eq!((&*first.0, &*third.0), ("ana", "ana-3"));
        assert_ne!(first.1, third.1);
        assert_eq!(open(Naming::Script, "ANA").1, first.1);
        drop(first.2);
        assert_eq!(open(Naming::FirstFree, "ana").1, first.1);
    }

    #[test]
    fn a_token_is_private_and_for_one_canvas() {
        let home = tempfile::tempdir().unwrap();
        let name = Name::lossy("../ana");
        let mut keyring = Keyring::new(home.path().into(), Naming::Script(name.clone()));
        let token = keyring.claim(CANVAS).unwrap().token;
        assert_ne!(keyring.claim(CanvasId([2; 16])).unwrap().token, token);

        let path = file_for(&home.path().join("identities").join("01".repeat(16)), &name, "token");
        #[cfg(unix)]
        {
            use std::os::unix::fs::PermissionsExt;
            assert_eq!(fs::metadata(&path).unwrap().permissions().mode() & 0o777, 0o600);
        }
        fs::write(&path, "nonsense").unwrap();
        assert!(keyring.claim(CANVAS).unwrap_err().to_string().contains("delete that file"));
    }

    #[test]
    fn a_token_saved_by_a_release_is_still_found() {
        let home = tempfile::tempdir().unwrap();
        let folder = home.path().join("identities").join("01".repeat(16));
        fs::create_dir_all(&folder).unwrap();
        fs::write(folder.join("24d4b96f58da6d4a8512313b.token"), "09".repeat(32) + "\nAna\n")
            .unwrap();
        let mut keyring = Keyring::new(home.path().into(), Naming::Script(Name::lossy("Ana")));
        assert_eq!(keyring.claim(CANVAS).unwrap().token, Token([9; 32]));
    }

    #[test]
    fn a_corrected_name_leads_to_the_same_token_and_replaces_no_other() {
        let folder = tempfile::tempdir().unwrap();
        let keyring =
            |name| Keyring::new(folder.path().to_owned(), Naming::Script(Name::lossy(name)));
        let token_of = |name| keyring(name).claim(CANVAS).unwrap().token;
        let (own, bens) = (token_of("anna"), token_of("ben"));
        for name in ["ana", "ben", "anna-2"] {
            keyring("anna").add_name(CANVAS, &Name::lossy(name), own);
        }
        assert_eq!([token_of("ana"), token_of("anna"), token_of("ben")], [own, own, bens]);
        assert_ne!(token_of("anna-2"), own);
    }
}
