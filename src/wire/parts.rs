//! The structures that messages are made of. Their fields are positional: never change one.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    pub canvas: [u8; 16],
    pub run: u64,
    pub width: u16,
    pub height: u16,
    pub palette: Vec<Swatch>,
    pub settings: Settings,
    pub online: Online,
    /// How many pixels the canvas's history holds, which is also the feed's position.
    pub position: u64,
    pub conditions: Conditions,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Conditions {
    pub paused: bool,
    /// 0 once the event has finished.
    pub finish_in_ms: Option<u32>,
    pub doors_closed: bool,
    pub banner: String,
    pub protected: Vec<Area>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Swatch {
    pub rgb: [u8; 3],
    pub name: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Settings {
    pub title: String,
    pub cooldown_ms: u32,
    pub bank: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Online {
    pub players: u32,
    pub watchers: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resume {
    pub run: u64,
    pub position: u64,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Snapshot {
    pub position: u64,
    pub width: u16,
    pub height: u16,
    /// Bits for each pixel in `zlib` once inflated: 4 or 8.
    pub depth: u8,
    #[serde(with = "serde_bytes")]
    pub zlib: Vec<u8>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Delta {
    pub x: u16,
    pub y: u16,
    pub color: u8,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Turns {
    pub banked: u8,
    /// Until the next turn is earned; 0 with a full bank.
    pub next_in_ms: u32,
    pub bonus: u16,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Outcome {
    Placed,
    Unchanged,
    Refused(Refusal),
}

/// The reason is a number rather than an enum, so that old clients can read new reasons.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Refusal {
    pub code: u16,
    pub message: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Author {
    pub name: String,
    pub age_ms: u64,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Point {
    pub x: u16,
    pub y: u16,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Area {
    pub corner: Point,
    pub width: u16,
    pub height: u16,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Intent {
    pub name: String,
    pub at: Point,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Activity {
    pub online: Vec<String>,
    pub recent: Vec<(Delta, Author)>,
    pub leaders: Vec<Leader>,
    pub invitations: Vec<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Invitation {
    pub host: String,
    pub game_port: u16,
    pub web_url: Option<String>,
    pub ssh_port: Option<u16>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Leader {
    pub name: String,
    pub placed: u32,
    pub standing: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct HeatSample {
    pub at: Point,
    pub age_s: u16,
}
