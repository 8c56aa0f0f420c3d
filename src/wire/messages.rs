//! Every message. Each is a change, a question, or the state of one topic, which replaces the last.
//!
//! Fields and variants are positional, also those of the model's types in them.

use serde::{Deserialize, Serialize};

use super::frame::Message;
use crate::model::{
    AdminCommand, AdminProgress, Area, Arrival, Board, CanvasId, Intent, Invitation, JoinAnswer,
    Moment, Move, Online, Outcome, Overruling, Page, Pixel, Position, Query, QuizState, Refusal,
    Relative, Request, RequestId, RunId, Snapshot, Template, Token, Turns, limits,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ClientMessage {
    /// Become the player that holds `token`. `name` and `arrival` count only if nobody does.
    Join {
        name: String,
        token: Token,
        arrival: Arrival,
    },
    /// Be sent the canvas and its changes.
    Follow {
        resume: Option<Resume>,
    },
    /// With a round, a pixel or an undo is refused unless the canvas is in that one.
    Request {
        id: RequestId,
        round: Option<u32>,
        request: Request,
    },
    /// Answers a ping with its number. Sent unasked, with 0, it only shows that the client lives.
    Pong(u32),
    Ask {
        id: u32,
        query: Query,
    },
    Intend(Option<Position>),
    /// Be sent other players' intents in these areas.
    Look(Vec<Area>),
    /// Whether the player takes part in quizzes, which at first they do not.
    Compete(bool),
    Move(Move),
    /// Become the host, with a proof made from the host's key.
    Unlock(Token),
    /// It is answered like a request, but must not be sent again.
    Command {
        number: u64,
        command: AdminCommand,
    },
    /// Give up this connection's command, if it is not too late.
    CancelCommand,
    /// Be sent snapshots and templates as a `Download`.
    UsePieces,
    GotPiece,
    /// Answers a `Gate`. A key is an invitation's or a link code, and a token a device's or the host's proof.
    Knock {
        keys: Vec<String>,
        tokens: Vec<Token>,
    },
    /// Says, ahead of `Follow`, that the start of a `Download` has arrived on an earlier connection.
    Holds {
        tag: u32,
        bytes: u32,
        is_template: bool,
    },
    /// Any that only a later version knows.
    #[serde(other)]
    Unknown,
}

impl Message for ClientMessage {
    /// `Command`.
    const BULKY_VARIANTS: &[u32] = &[10];
    const MAX_BYTES: usize = limits::CLIENT_FRAME_BYTES;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ServerMessage {
    /// The last message on a connection. It is first here so that every version can read it.
    Goodbye(Refusal),
    Welcome(Box<Welcome>),
    Ping(u32),
    Snapshot(Snapshot),
    /// The deltas that follow carry on from the position in `Follow`.
    Resumed,
    Pixel(Pixel),
    Pixels(Vec<Pixel>),
    Answer {
        number: u64,
        outcome: Outcome,
    },
    Reply {
        id: u32,
        result: Page,
    },
    /// It comes after each admin command, and is the cue for a client that was refused to join again.
    Board(Box<Relative<Board>>),
    Online(Online),
    Invitation(Invitation),
    Template(Option<Template>),
    Player(JoinAnswer),
    Turns(Relative<Turns>),
    Intents(Vec<Intent>),
    Quiz(Option<Box<Relative<QuizState>>>),
    Overruling(Option<Overruling>),
    /// Without a refusal, the connection is the host's.
    Host {
        refusal: Option<Refusal>,
    },
    Progress(Option<AdminProgress>),
    /// Stands for a `Snapshot` or a `Template`, whose frame has this many bytes and follows in pieces.
    /// The pieces start at `from`, which is 0 unless the client `Holds` some of the frame with this tag.
    Download {
        bytes: u32,
        is_template: bool,
        tag: u32,
        from: u32,
    },
    Piece {
        #[serde(with = "serde_bytes")]
        bytes: Vec<u8>,
        is_template: bool,
    },
    /// Comes in place of `Welcome` to somebody who needs the invitation.
    Gate {
        canvas: CanvasId,
        run: RunId,
    },
    /// Any that only a later version knows.
    #[serde(other)]
    Unknown,
}

impl ServerMessage {
    pub fn quiz(state: QuizState, now: Moment) -> Self {
        Self::Quiz(Some(Box::new(Relative::new(state, now))))
    }
}

impl Message for ServerMessage {
    /// `Snapshot` and `Template`.
    const BULKY_VARIANTS: &[u32] = &[3, 12];
    const MAX_BYTES: usize = limits::SERVER_FRAME_BYTES;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Welcome {
    pub run: RunId,
    /// How many pixels the canvas's history holds, which is also the feed's position.
    pub position: u64,
    pub online: Online,
    pub board: Relative<Board>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Resume {
    pub run: RunId,
    pub position: u64,
}
