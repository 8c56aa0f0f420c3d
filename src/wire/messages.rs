//! Every message. Fields and variants are positional: never change one, and add only at the end
//! of the two top-level enums.

use serde::{Deserialize, Serialize};

use super::{AdminCommand, AdminResult, Conditions, PlayerInfo, Template, quiz};

/// A top-level enum, whose unknown variants a reader skips.
pub trait Message: Serialize + serde::de::DeserializeOwned {
    const KNOWN_VARIANTS: u32;
    const MAX_BYTES: usize;
    /// The variants that may be larger than `limits::MESSAGE_BYTES`. They are mostly plain bytes, so
    /// unlike a list of small things they take no more memory decoded than they did on the wire.
    const BULKY_VARIANTS: &[u32];
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ClientMessage {
    /// Become the player that holds `token`. `name` is used if that player is new.
    Join {
        name: String,
        token: [u8; 32],
    },
    /// Ask for the canvas and its changes.
    Follow {
        resume: Option<Resume>,
    },
    Place {
        sender: u64,
        number: u64,
        pixel: Delta,
    },
    /// Answers a ping with its number. Sent unasked, with 0, it only shows that the client lives.
    Pong(u32),
    /// Ask who painted a pixel.
    Inspect {
        x: u16,
        y: u16,
    },
    /// Take back the latest pixel. It is numbered and answered like a placement.
    Undo {
        sender: u64,
        number: u64,
    },
    Intend(Option<Point>),
    /// Say where others' intents matter.
    Look(Vec<Area>),
    AskActivity,
    AskHeat,
    /// Become the host, with a pass made from the host's key.
    Unlock([u8; 32]),
    #[serde(rename = "Order")]
    Admin(AdminCommand),
    /// Ask for a page of the players, leaving out this many.
    AskRoster(u32),
    /// Say whether the player takes part in quizzes, which at first it does not.
    Compete(bool),
    Buzz {
        round: u32,
    },
    Guess {
        round: u32,
        text: String,
    },
}

impl Message for ClientMessage {
    const KNOWN_VARIANTS: u32 = 16;
    const BULKY_VARIANTS: &[u32] = &[11];
    const MAX_BYTES: usize = crate::model::limits::CLIENT_FRAME_BYTES;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ServerMessage {
    /// The last message on a connection. It is first here so that every version can read it.
    Goodbye(Refusal),
    Welcome(Box<Welcome>),
    Settings(Settings),
    Online(Online),
    Joined {
        name: String,
        turns: Turns,
    },
    JoinRefused(Refusal),
    Snapshot(Snapshot),
    /// The deltas that follow carry on from the position in `Follow`.
    Resumed,
    Pixel(Delta),
    Pixels(Vec<Delta>),
    Turns(Turns),
    Answer {
        number: u64,
        outcome: Outcome,
    },
    Ping(u32),
    Inspected {
        pixel: Delta,
        author: Option<Author>,
    },
    InspectRefused(Refusal),
    /// Replaces the last list.
    Intents(Vec<Intent>),
    Activity(Box<Activity>),
    Heat(Vec<HeatSample>),
    Conditions(Conditions),
    Template(Option<Template>),
    /// The pass was right. A wrong one gets no answer.
    Unlocked,
    #[serde(rename = "Obeyed")]
    AdminDone(AdminResult),
    #[serde(rename = "OrderRefused")]
    AdminRefused(Refusal),
    Roster(Vec<PlayerInfo>),
    /// Replaces the last one.
    Quiz(Option<Box<quiz::QuizState>>),
    /// The code for the host to admit. It comes just before a `JoinRefused` that says to wait.
    AdmitCode(String),
    /// The ways to join. It comes just before each `Activity`.
    Invitation(Box<Invitation>),
    /// How many admin commands the server knows. It comes just before `Unlocked`.
    KnownCommands(u32),
}

impl Message for ServerMessage {
    const KNOWN_VARIANTS: u32 = 28;
    const BULKY_VARIANTS: &[u32] = &[6, 19];
    const MAX_BYTES: usize = crate::model::limits::SERVER_FRAME_BYTES;
}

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
