//! The nouns that every other module shares. Nothing here does I/O.
//!
//! Messages are made of these types, so each one that derives `Deserialize` checks or cleans what it reads.

mod activity;
mod address;
mod admin;
mod board;
mod bucket;
mod canvas;
mod cause;
mod code;
mod color;
mod conditions;
mod device;
mod geometry;
mod ids;
mod invitation;
mod journal;
pub mod limits;
mod ms;
mod palette;
mod past;
mod public_url;
mod query;
mod quiz;
mod read;
mod refusal;
mod request;
mod scoring;
mod set_up;
mod snapshot;
mod spelling;
mod standings;
mod template;
pub mod text;
mod time;
mod turns;
pub mod zlib;

pub use activity::{Activity, HeatSample, Intent, Leader, Recent};
pub use address::AddressGroup;
pub use admin::{AdminCommand, AdminProgress, AdminResult, Claim, JoinAnswer, PlayerInfo, Profile};
pub use board::{Authorship, Board, Online, Settings};
pub use bucket::LeakyBucket;
pub use canvas::{Canvas, Pixel};
pub use cause::Cause;
pub use code::{LinkCode, spell};
pub use color::{Oklab, Rgb};
pub use conditions::{Conditions, Ending};
pub use device::{Arrival, DeviceId, DeviceInfo, DeviceKind};
pub use geometry::{Area, Position, Size};
pub use ids::{CanvasId, CanvasKey, HostKey, PlayerId, RequestId, RunId, Token, TokenHash};
pub use invitation::{DEFAULT_PORT, Invitation, InviteKey, Privacy, parameter};
pub use journal::{EntryKind, LogEntry, LoggedCommand};
pub use palette::{ColorIndex, Palette, Swatch, spelling};
pub use past::{Frame, FrameChange, Layer, Mark, OwnPixels, PastQuery, TimelineId};
pub use public_url::PublicUrl;
pub use query::{Page, Preview, Query, Report};
pub use quiz::{
    Acceptance, Attempt, BuzzRound, GivenAnswer, Miss, Move, Overruling, OwnAnswer, Phase,
    Question, QuizConfig, QuizMode, QuizNote, QuizOptions, QuizProgress, QuizRecord, QuizState,
    QuizStep, Rank, Reveal, StoredQuiz, Tally, Verdict, refer_to_each_other,
};
pub use refusal::{Reason, Refusal};
pub use request::{Edit, Outcome, Request};
pub use scoring::{Progress, Scoring};
pub use set_up::{Agenda, PlannedQuiz, SetUp};
pub use snapshot::Snapshot;
pub use standings::{
    PlayerStanding, Score, Standings, TeamStanding, no_such_round, ranked, winners,
};
pub use template::{IndexedImage, Template, Templates};
pub use text::Name;
pub use time::{
    Moment, Now, Relative, Timed, WallTime, ago, countdown, earliest, parse_span, span, whole_ms,
};
pub use turns::{Pace, Turns};
