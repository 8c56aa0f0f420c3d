//! The highest event id that earlier servers have given out.
//!
//! An id only counts pixels. After a backup has been put back, or with another canvas on the same port,
//! the same id stands for another picture. So this is kept in the data folder, apart from the canvas.

use std::fs;
use std::path::PathBuf;

use crate::model::CanvasId;
use crate::system;

pub struct IssuedIds {
    /// One for the canvas, and one for the port.
    paths: Vec<PathBuf>,
    earlier: Option<u64>,
    own: Option<u64>,
}

impl IssuedIds {
    pub fn load(canvas: CanvasId, port: u16) -> Self {
        let folder = system::data_folder().map(|folder| folder.join("event-ids")).ok();
        let folder = folder.filter(|folder| system::create_private_folder(folder).is_ok());
        let names = [hex::encode(canvas.0), port.to_string()];
        let paths =
            Vec::from_iter(names.iter().filter_map(|name| Some(folder.as_ref()?.join(name))));
        let earlier =
            paths.iter().filter_map(|path| fs::read_to_string(path).ok()?.parse().ok()).max();
        Self { paths, earlier, own: None }
    }

    pub fn may_be_from_earlier_server(&self, id: u64) -> bool {
        Some(id) <= self.earlier
    }

    pub fn record(&mut self, id: u64) {
        if Some(id) > self.own {
            self.own = Some(id);
            self.paths.iter().for_each(|path| _ = fs::write(path, id.to_string()));
        }
    }
}
