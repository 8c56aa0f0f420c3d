//! Every message. Fields and variants are positional: never change one, and add only at the end
//! of the two top-level enums.

use serde::{Deserialize, Serialize};

use super::admin::{AdminCommand, AdminProgress, AdminResult, PlayerInfo, Template};
use super::frame::Message;
use super::parts::{
    Activity, Area, Author, Conditions, Delta, HeatSample, Intent, Invitation, Online, Outcome,
    Point, Refusal, Resume, Settings, Snapshot, Turns, Welcome,
};
use super::people::{Person, Profile, StandingsPage, TeamStanding};
use super::quiz;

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
    /// Ask to be sent other players' intents in these areas.
    Look(Vec<Area>),
    AskActivity,
    AskHeat,
    /// Become the host, with a proof made from the host's key.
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
    /// Give up this connection's admin command, if it is not too late.
    CancelAdmin,
    PickTeam(String),
    /// Ask for a page of a round's standings, or of the present round's. Pages count from 0.
    AskStandings {
        round: Option<u32>,
        page: u32,
    },
    /// As `AskRoster`, for the newer list.
    AskPeople(u32),
    /// Ask for snapshots and templates to come as a `Download`.
    UsePieces,
    GotPiece,
    /// As `Place`, but refused unless the canvas is in this round.
    PlaceIn {
        round: u32,
        sender: u64,
        number: u64,
        pixel: Delta,
    },
    /// Ask which file has the canvas.
    AskFile,
}

impl Message for ClientMessage {
    const KNOWN_VARIANTS: u32 = 24;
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
    /// The proof was right. A wrong one gets no answer.
    Unlocked,
    #[serde(rename = "Obeyed")]
    AdminDone(AdminResult),
    #[serde(rename = "OrderRefused")]
    AdminRefused(Refusal),
    Roster(Vec<PlayerInfo>),
    /// Replaces the last quiz state.
    Quiz(Option<Box<quiz::QuizState>>),
    /// The code for the host to admit. It comes just before a `JoinRefused` that says to wait.
    AdmitCode(String),
    /// The ways to join. It comes just before each `Activity`.
    Invitation(Box<Invitation>),
    /// How many admin commands the server knows. It comes just before `Unlocked`.
    KnownCommands(u32),
    /// How far a long admin command has come, or that it is over.
    AdminProgress(Option<AdminProgress>),
    /// Replaces the last list. Until one comes there are none.
    Teams(Vec<String>),
    /// The round that the canvas is in. It comes after each `Welcome`.
    Round(u32),
    /// Who the connection's player is now. Before `Joined` it comes only if there is a team or a role.
    Profile {
        name: String,
        profile: Profile,
    },
    TeamRefused(Refusal),
    /// If there are teams, it comes just before each `Activity`.
    TeamStandings(Vec<TeamStanding>),
    Standings(StandingsPage),
    StandingsRefused(Refusal),
    /// The players, and after them the newcomers who wait.
    People(Vec<Person>),
    /// Some name has changed, so what was known of a pixel's author may be out of date.
    Renamed,
    /// The host has made a wrong answer a right one.
    Overruled {
        name: String,
        answer: String,
    },
    /// Stands for a `Snapshot` or a `Template`, whose frame has this many bytes and follows in pieces.
    Download {
        bytes: u32,
        is_template: bool,
    },
    Piece {
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
        is_template: bool,
    },
    /// The canvas file's path. There is none if it is not saved, and for a client on another machine.
    File(Option<String>),
    /// The host has taken the latest `Overruled` back.
    Unaccepted,
}

impl Message for ServerMessage {
    const KNOWN_VARIANTS: u32 = 43;
    const BULKY_VARIANTS: &[u32] = &[6, 19];
    const MAX_BYTES: usize = crate::model::limits::SERVER_FRAME_BYTES;
}
