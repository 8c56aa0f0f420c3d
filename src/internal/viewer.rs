//! A timeline with no screen, for the benchmark.

use crate::client::{Client, Playback};
use crate::error::{Error, Result};
use crate::model::{Query, TimelineId, limits};

/// A client that scrubs through the first round's clean history.
pub struct Viewer {
    client: Client,
    playback: Playback,
}

impl Viewer {
    /// Connects, and waits for the first picture.
    pub fn connect(address: &str) -> Result<Self> {
        let client = Client::connect(address)?;
        let timeline = TimelineId { round: 1, is_clean: true };
        let mut playback = Playback::new(client.board(), timeline, limits::PLAYBACK, client.now());
        playback.pause();
        let mut viewer = Self { client, playback };
        viewer.seek(0.0).map(|()| viewer)
    }

    /// Returns once it has the picture that is this far along, from 0 to 1.
    pub fn seek(&mut self, fraction: f64) -> Result<()> {
        self.playback.seek(fraction * self.playback.steps() as f64);
        while !self.playback.has_arrived() {
            match self.playback.poll_query(self.client.now()) {
                Some(query) => {
                    let report = self.client.ask(Query::Past(query))?;
                    self.playback.handle_report(query, &report).ok_or_else(Error::wrong_report)?;
                }
                None => std::thread::sleep(std::time::Duration::from_millis(1)),
            }
        }
        Ok(())
    }
}
