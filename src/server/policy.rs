//! What differs from one server to another, and is not stored.

use super::front::HEAVY_SWEEP_WRITES;
#[cfg(test)]
use crate::model::{DEFAULT_PORT, HostKey, RunId, Token};
use crate::model::{Invitation, TokenHash, limits};

#[derive(Clone, Debug)]
pub struct Policy {
    pub connections: usize,
    pub players_per_address: u32,
    pub backlog_frames: usize,
    /// A repaint of more pixels than this is published as a snapshot.
    pub most_deltas: usize,
    /// How many rows of history one step of a repaint reads or writes.
    pub repaint_step_rows: usize,
    /// From this many writes on, sweeps over the followers are spaced out.
    pub heavy_sweep_writes: usize,
    /// The ways to join this server, for a projector to show.
    pub invitation: Option<Invitation>,
    /// The hash of the proof that makes a local connection the host's. With none, nobody is the host.
    pub host_proof: Option<TokenHash>,
}

impl Policy {
    /// With the usual sizes, which only tests change, and no host.
    pub fn new(connections: usize, players_per_address: u32) -> Self {
        Self {
            connections,
            players_per_address,
            backlog_frames: limits::BACKLOG_FRAMES,
            most_deltas: limits::REPAINT_DELTAS,
            repaint_step_rows: limits::REPAINT_STEP_ROWS,
            heavy_sweep_writes: HEAVY_SWEEP_WRITES,
            invitation: None,
            host_proof: None,
        }
    }
}

#[cfg(test)]
impl Policy {
    pub const EXAMPLE_KEY: HostKey = HostKey(Token([99; 32]));

    /// For a server on port 0 that takes the example key.
    pub fn example(run: RunId) -> Self {
        Self {
            invitation: Some(Invitation {
                host: "192.0.2.7".to_owned(),
                game_port: DEFAULT_PORT,
                web_url: None,
                ssh_port: None,
            }),
            host_proof: Some(Self::EXAMPLE_KEY.proof(run, 0).hash()),
            ..Self::new(99, 9)
        }
    }
}
