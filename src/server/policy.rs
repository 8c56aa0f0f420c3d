//! What differs from one server to another, and is not stored.

use std::time::Duration;

use super::front::CHARGE_PER_WRITE;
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
    /// What spaces out the sweeps over the followers.
    pub charge_per_write: Duration,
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
            charge_per_write: CHARGE_PER_WRITE,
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
                ..Invitation::default()
            }),
            host_proof: Some(Self::EXAMPLE_KEY.proof(run, 0).hash()),
            ..Self::new(99, 9)
        }
    }
}
