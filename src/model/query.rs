//! What a client can ask a server, and what it is told.

use serde::{Deserialize, Serialize};

use super::{
    Activity, Area, Authorship, DeviceInfo, Frame, HeatSample, Layer, LogEntry, Miss, Name,
    OwnPixels, PastQuery, Pixel, PlayerInfo, Position, QuizRecord, Reason, Refusal, Score, SetUp,
    Standings, WallTime, limits, read,
};

/// A question that changes nothing. Pages count from 0.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Query {
    Author(Position),
    Activity,
    Heat,
    /// Without a round, of the present one.
    Standings {
        round: Option<u32>,
        page: u32,
    },
    /// Only the host and the moderators are told.
    People {
        page: u32,
    },
    /// Only a program on the server's machine is told.
    File,
    /// Without a name, the asker's own. Only the host is told of another player's.
    Devices(Option<Name>),
    /// Likewise. Each answer is a new code.
    LinkCode(Option<Name>),
    /// Only the host and the moderators are told, and a moderator only of commands.
    Log,
    /// Likewise only they.
    Preview(Preview),
    /// Only the host is told.
    SetUp {
        page: u32,
    },
    Past(PastQuery),
    /// The next [`Report::Part`] of the answer to the question with the same id.
    NextPart,
    /// The wrong answers of the latest quiz. Only the host is told.
    Misses,
    /// How one player is doing in the present round.
    Score(Name),
}

/// A repaint that has not been ordered.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Preview {
    /// Of all these players together. The names are spelled as the server has them.
    Rollback {
        names: Vec<Name>,
        since: Option<WallTime>,
        area: Option<Area>,
    },
    Restore {
        area: Area,
        to: WallTime,
    },
}

/// The answer to the [`Query`] of the same name.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Report {
    Refused(Refusal),
    Author {
        pixel: Pixel,
        author: Option<Authorship>,
    },
    Activity(Box<Activity>),
    /// Newest first.
    Heat(Vec<HeatSample>),
    Standings(Standings),
    /// The players, and after them the newcomers and the claims that wait.
    People(Vec<PlayerInfo>),
    /// The path of the canvas file, if the canvas is saved.
    File(Option<String>),
    /// Those that can still connect, oldest first.
    Devices(Vec<DeviceInfo>),
    LinkCode {
        player: Name,
        #[serde(deserialize_with = "read::code")]
        code: String,
    },
    /// The latest entries, oldest first.
    Log {
        now: WallTime,
        entries: Vec<LogEntry>,
    },
    /// How many pixels it would paint, and as many of them as fit in a message.
    Preview {
        count: u64,
        pixels: Vec<Pixel>,
    },
    SetUp(SetUp),
    Frame(Box<Frame>),
    /// Newest first.
    Story(#[serde(deserialize_with = "read::list::<{ limits::STORY_LAYERS }, _, _>")] Vec<Layer>),
    OwnPixels(Box<OwnPixels>),
    /// A timelapse or a report, as the bytes of its file.
    Document(#[serde(with = "serde_bytes")] Vec<u8>),
    /// Some of the bytes of a report that is too large for one message.
    Part(#[serde(with = "serde_bytes")] Vec<u8>),
    Misses(Vec<Miss>),
    /// Oldest first.
    Quizzes(Vec<QuizRecord>),
    /// A player with no pixel standing has no place.
    Score {
        score: Score,
        place: Option<u32>,
        players: u32,
    },
}

/// As much of a report as goes into one message.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Page {
    pub report: Report,
    /// What to ask for the rest, if there is any.
    pub next: Option<Query>,
}

impl Report {
    /// With the next page added, or else with the refusal of that.
    pub fn followed_by(self, next: Self) -> Self {
        match (self, next) {
            (Self::People(all), Self::People(page)) => Self::People(appended(all, page)),
            (Self::Standings(all), Self::Standings(page)) => {
                Self::Standings(Standings { players: appended(all.players, page.players), ..page })
            }
            (Self::SetUp(all), Self::SetUp(page)) => Self::SetUp(all.followed_by(page)),
            (Self::Part(all), Self::Part(page)) => Self::Part(appended(all, page)),
            (_, other) => other,
        }
    }

    /// The report that its joined parts hold, if it has come in parts.
    pub fn decoded(self) -> Self {
        let Self::Part(bytes) = self else { return self };
        let unreadable =
            |_| Self::Refused(Refusal::new(Reason::Protocol, "the server's answer is unreadable"));
        postcard::from_bytes(&bytes).unwrap_or_else(unreadable)
    }
}

fn appended<T>(mut all: Vec<T>, page: Vec<T>) -> Vec<T> {
    all.extend(page);
    all
}

impl From<Report> for Page {
    fn from(report: Report) -> Self {
        Self { report, next: None }
    }
}

impl From<Refusal> for Page {
    fn from(why: Refusal) -> Self {
        Report::Refused(why).into()
    }
}
