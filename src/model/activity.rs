//! What other players are doing.

use std::time::Duration;

use super::{Name, Pixel, Position};

/// A pixel that somebody means to paint.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Intent {
    pub name: Name,
    pub position: Position,
}

/// The lists in the side panel.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Activity {
    pub online: Vec<Name>,
    /// Newest first.
    pub recent: Vec<Recent>,
    /// Most pixels standing first.
    pub leaders: Vec<Leader>,
    /// The lines of the [`Invitation`](super::Invitation). The first release knows only these.
    pub invitations: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Recent {
    pub name: Name,
    pub pixel: Pixel,
    pub age: Duration,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Leader {
    pub name: Name,
    pub placed: u32,
    /// How many of those are still on top.
    pub standing: u32,
}

/// Where pixels were placed lately, and how long ago, newest first.
pub type Heat = Vec<(Position, Duration)>;
