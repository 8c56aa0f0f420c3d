//! The playing screen's memory on disk: `views/CANVAS/NAME.json` under the data folder.

use std::path::PathBuf;
use std::{fs, io};

use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use crate::error::Result;
use crate::model::{CanvasId, Name};
use crate::system;
use crate::tui::play::Memory;

pub struct MemoryFile {
    folder: PathBuf,
    name: String,
}

impl MemoryFile {
    pub fn of(canvas: CanvasId, player: &Name) -> Result<Self> {
        let folder = system::data_folder()?.join("views").join(hex::encode(canvas.0));
        Ok(Self { folder, name: hex::encode(&Sha256::digest(player.key())[..12]) + ".json" })
    }

    /// A file that is missing or unreadable means a fresh start.
    pub fn read(&self) -> Memory {
        let bytes = fs::read(self.folder.join(&self.name)).unwrap_or_default();
        serde_json::from_slice(&bytes).unwrap_or_default()
    }

    pub fn write(&self, memory: &Memory) -> io::Result<()> {
        system::create_private_folder(&self.folder)?;
        let new = NamedTempFile::new_in(&self.folder)?;
        fs::write(&new, serde_json::to_vec(memory)?)?;
        new.persist(self.folder.join(&self.name)).map(drop).map_err(io::Error::from)
    }
}
