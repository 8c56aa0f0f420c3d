//! What the hub hands off because it is slow, and what comes back.

use std::fmt;
use std::sync::Arc;

use super::{ConnectionId, Peer};
use crate::error::Result;
use crate::model::{Activity, Authorship, Canvas, Heat, Name, Pixel, Position, WallTime};
use crate::rules::Event;
use crate::store::Store;
use crate::wire::{self, ServerMessage};

pub enum Job {
    Store(StoreJob),
    Compress(CompressJob),
}

pub enum StoreJob {
    Commit(Vec<Event>),
    Inspect { asker: ConnectionId, position: Position, now: WallTime },
    Report { topic: Topic, now: WallTime },
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Activity,
    Heat,
}

pub enum Report {
    Activity(Activity),
    Heat(Heat),
}

pub struct CompressJob {
    pub canvas: Canvas,
    pub position: u64,
}

pub enum Done {
    Commit(Result<Vec<Event>>),
    Inspect {
        asker: ConnectionId,
        found: Result<(Pixel, Option<Authorship>)>,
    },
    Report {
        topic: Topic,
        report: Result<Report>,
    },
    /// A snapshot, as a whole frame.
    Compress(Arc<[u8]>),
}

#[cfg(test)]
impl Job {
    /// Does on the spot what the workers would.
    pub fn run(self, store: &mut Store) -> Done {
        match self {
            Self::Store(job) => job.run(store),
            Self::Compress(job) => job.run(),
        }
    }
}

impl StoreJob {
    pub fn run(self, store: &mut Store) -> Done {
        match self {
            Self::Commit(events) => Done::Commit(store.commit(&events).map(|()| events)),
            Self::Inspect { asker, position, now } => {
                Done::Inspect { asker, found: store.inspect(position, now) }
            }
            Self::Report { topic, now } => {
                let report = match topic {
                    Topic::Activity => store.activity(now).map(Report::Activity),
                    Topic::Heat => store.heat(now).map(Report::Heat),
                };
                Done::Report { topic, report }
            }
        }
    }
}

impl CompressJob {
    pub fn run(self) -> Done {
        let snapshot = wire::snapshot::pack(&self.canvas, self.position);
        Done::Compress(wire::encode(&ServerMessage::Snapshot(snapshot)).into())
    }
}

/// Something that the host would want to know.
#[derive(Clone, Debug, PartialEq)]
pub enum LogLine {
    Joined { name: Name, peer: Peer, online: u32 },
    Left { name: Name, online: u32 },
    TurnedAway { peer: Peer, why: String },
    DiskFailed(String),
    DiskRecovered,
    CannotAccept(String),
}

impl fmt::Display for LogLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Joined { name, peer, online } => {
                write!(f, "{name} joined from {} ({online} online)", peer.address)
            }
            Self::Left { name, online } => write!(f, "{name} left ({online} online)"),
            Self::TurnedAway { peer, why } => write!(f, "turned away {}: {why}", peer.address),
            Self::DiskFailed(why) => write!(f, "{why}; placing is refused until the disk works"),
            Self::DiskRecovered => write!(f, "the disk works again"),
            Self::CannotAccept(why) => write!(f, "cannot take new connections for now: {why}"),
        }
    }
}
