//! The server's secrets in the data folder, each 32 bytes in hex.

use std::{fs, io};

use crate::error::{Context, Result};
use crate::model::{HostKey, Token};
use crate::system;

const HOST_KEY_FILE: &str = "host.key";
const SSH_KEY_FILE: &str = "ssh.key";

pub fn load_host_key() -> Result<HostKey> {
    read(HOST_KEY_FILE).map(HostKey)
}

pub fn load_or_create_host_key() -> Result<HostKey> {
    read_or_create(HOST_KEY_FILE).map(HostKey)
}

/// The seed of the Ed25519 key by which SSH clients know this host.
pub fn ssh_seed() -> Result<Token> {
    read_or_create(SSH_KEY_FILE)
}

fn read(name: &str) -> Result<Token> {
    let (path, mut key) = (system::data_folder()?.join(name), [0; 32]);
    let doing = format!("cannot read the host key {}", path.display());
    let text = fs::read(&path).or_failed(&doing)?;
    let parsed = hex::decode_to_slice(text.trim_ascii(), &mut key);
    parsed.map_err(|_| "it is damaged; delete it and restart the server").or_failed(doing)?;
    Ok(Token(key))
}

/// Servers that share a data folder share a key, also if they start at the same moment.
fn read_or_create(name: &str) -> Result<Token> {
    let path = system::data_folder()?.join(name);
    if !path.exists()
        && let Err(error) =
            system::create_secret(&path, &(hex::encode(system::random::<32>()?) + "\n"))
        && error.kind() != io::ErrorKind::AlreadyExists
    {
        return Err(error).or_failed(format!("cannot write the host key {}", path.display()));
    }
    read(name)
}
