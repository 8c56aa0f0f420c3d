//! The host's key: `host.key` in the data folder, in hex.

use std::path::PathBuf;
use std::{fs, io};

use crate::error::{Context, Result};
use crate::model::{HostKey, Token};
use crate::system;

fn path() -> Result<PathBuf> {
    Ok(system::data_folder()?.join("host.key"))
}

pub fn load() -> Result<HostKey> {
    let (path, mut key) = (path()?, [0; 32]);
    let doing = format!("cannot read the host key {}", path.display());
    let text = fs::read(&path).or_failed(&doing)?;
    let parsed = hex::decode_to_slice(text.trim_ascii(), &mut key);
    parsed.map_err(|_| "it is damaged; delete it and restart the server").or_failed(doing)?;
    Ok(HostKey(Token(key)))
}

/// Servers that share a data folder share a key, also if they start at the same moment.
pub fn load_or_create() -> Result<HostKey> {
    let path = path()?;
    if !path.exists()
        && let Err(error) =
            system::create_secret(&path, &(hex::encode(system::random::<32>()?) + "\n"))
        && error.kind() != io::ErrorKind::AlreadyExists
    {
        return Err(error).or_failed(format!("cannot write the host key {}", path.display()));
    }
    load()
}
