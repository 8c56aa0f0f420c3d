//! What a client can ask about the canvas's history, and what it is told.

use serde::{Deserialize, Serialize};

use super::{Name, Pixel, Position, Score, Snapshot, WallTime, limits, read};

/// One round's placements, in their order. A *step* is a number of them applied to a blank canvas.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct TimelineId {
    pub round: u32,
    /// Whether it leaves out what was rolled back, restored away or undone, and the names of banned players.
    /// Only the host gets the other kind.
    pub is_clean: bool,
}

/// Names the picture at one step. A rollback or a new size changes what a step shows, and then also its checksum.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Mark {
    pub step: u64,
    pub checksum: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum PastQuery {
    /// The picture at a step, or at the last if there are fewer. `shown` is the one that the client has, or zeros.
    Frame { timeline: TimelineId, step: u64, shown: Mark },
    /// What a pixel had been painted by the time of a frame, whose `row` this is.
    Story { timeline: TimelineId, row: u64, position: Position },
    /// What stands of the asker's pixels, and of their team's.
    OwnPixels { round: u32 },
    /// The round's clean history as a GIF.
    Timelapse { round: u32 },
    /// The page that `termplace report` writes. Only the host is given it.
    Report { round: u32 },
    /// Who answered what. Only the host is told.
    Quizzes { round: u32 },
}

impl PastQuery {
    pub fn round(self) -> u32 {
        match self {
            Self::Frame { timeline, .. } | Self::Story { timeline, .. } => timeline.round,
            Self::OwnPixels { round }
            | Self::Timelapse { round }
            | Self::Report { round }
            | Self::Quizzes { round } => round,
        }
    }

    pub fn is_for_host(self) -> bool {
        match self {
            Self::Frame { timeline, .. } | Self::Story { timeline, .. } => !timeline.is_clean,
            Self::OwnPixels { .. } | Self::Timelapse { .. } => false,
            Self::Report { .. } | Self::Quizzes { .. } => true,
        }
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Frame {
    pub mark: Mark,
    /// How many steps the timeline has by now.
    pub steps: u64,
    /// How many rounds there have been.
    pub rounds: u32,
    /// The place of its latest placement in the whole history, or 0.
    pub row: u64,
    pub latest: Option<Layer>,
    /// Just before the timeline's first placement.
    pub began: WallTime,
    pub change: FrameChange,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum FrameChange {
    /// To be painted on the picture that the client has.
    Pixels(Vec<Pixel>),
    Whole(Snapshot),
}

/// One placement.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Layer {
    pub at: WallTime,
    /// `None` for a name that is kept back.
    #[serde(deserialize_with = "read::optional_line::<{ limits::NAME_COLUMNS }, _>")]
    pub author: Option<String>,
    pub pixel: Pixel,
}

/// A player's part in a round's picture.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct OwnPixels {
    /// As in the standings. `None` for a player with no pixel standing.
    pub place: Option<u32>,
    /// How many players the standings list.
    pub players: u32,
    pub score: Score,
    pub team: Option<Name>,
    /// For each pixel, one of the three constants below.
    pub owners: Snapshot,
}

impl OwnPixels {
    pub const OTHERS: u8 = 0;
    pub const TEAM: u8 = 1;
    pub const OWN: u8 = 2;
}
