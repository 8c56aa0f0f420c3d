//! Whether a server has the key of the canvas that it names.
//!
//! An id that is made from a certificate pins that itself. For the random id of an older canvas, the
//! first certificate that is seen is pinned, beside the canvas's tokens.

use std::fs;
use std::path::PathBuf;

use sha2::{Digest, Sha256};

use super::token_files::folder_for;
use crate::model::{CanvasId, Reason, Refusal};
use crate::system;

pub struct Pins {
    data_folder: Option<PathBuf>,
    /// The latest pin, which holds across reconnects also where no file can be written.
    latest: Option<(CanvasId, String)>,
}

impl Pins {
    pub fn new(data_folder: Option<PathBuf>) -> Self {
        Self { data_folder, latest: None }
    }

    pub fn check(&mut self, canvas: CanvasId, certificate: &[u8]) -> Result<(), Refusal> {
        if canvas.is_derived() {
            let is_own = canvas == CanvasId::of(certificate);
            return is_own.then_some(()).ok_or_else(|| impostor("check the address with the host"));
        }
        let seen = hex::encode(Sha256::digest(certificate));
        let path = self.data_folder.as_ref().map(|it| folder_for(it, canvas).join("server.pin"));
        let latest = self.latest.clone().filter(|(id, _)| *id == canvas).map(|(_, pin)| pin);
        let stored = path.as_ref().and_then(|path| fs::read_to_string(path).ok());
        if stored.as_ref().or(latest.as_ref()).is_some_and(|pin| pin.trim() != seen) {
            let forget = path.filter(|_| stored.is_some());
            let forget =
                forget.map_or("start again".to_owned(), |it| format!("delete {}", it.display()));
            return Err(impostor(&format!(
                "check the address with the host, and only if they have put back a copy from before \
                 termplace 0.2, {forget}"
            )));
        }
        if let (Some(path), None) = (path, stored) {
            system::create_secret(&path, &format!("{seen}\n")).ok();
        }
        self.latest = Some((canvas, seen));
        Ok(())
    }
}

fn impostor(advice: &str) -> Refusal {
    let message = format!(
        "this server has another key than the canvas that it claims to be, so it was told nothing; {advice}"
    );
    Refusal::new(Reason::OtherKey, message)
}
