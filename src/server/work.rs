//! What the hub hands off because it is slow, and what comes back.

use std::fmt;
use std::sync::Arc;

use super::{ConnectionId, Peer};
use crate::error::Result;
use crate::model::{
    Activity, Authorship, Canvas, Heat, Name, Obeyed, Pixel, Position, Template, WallTime,
};
use crate::quiz::Happening;
use crate::rules::{Change, Event, Ruling};
use crate::store::Store;
use crate::wire::{self, ServerMessage};

pub enum Job {
    Store(StoreJob),
    Compress(CompressJob),
}

pub enum StoreJob {
    Commit(Vec<Event>),
    Enact { ruling: Box<Ruling>, position: u64, most_deltas: usize },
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

/// What followers have to be sent after an order.
pub enum Update {
    Nothing,
    Pixels(Vec<Pixel>),
    Canvas(Canvas, Arc<[u8]>),
    Template(Arc<[u8]>),
}

pub enum Done {
    Commit(Result<Vec<Event>>),
    Enact(Box<Ruling>, Result<(Obeyed, Update)>),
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
            Self::Enact { ruling, position, most_deltas } => {
                let outcome = enact(&ruling, position, most_deltas, store);
                Done::Enact(ruling, outcome)
            }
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
        Done::Compress(snapshot_frame(&self.canvas, self.position))
    }
}

/// `position` is the feed's before the order.
fn enact(
    ruling: &Ruling,
    position: u64,
    most_deltas: usize,
    store: &mut Store,
) -> Result<(Obeyed, Update)> {
    let (obeyed, pixels) = store.enact(ruling, most_deltas)?;
    let update = match (&ruling.change, pixels) {
        (Change::Grow(_), _) | (_, None) => {
            let canvas = store.canvas();
            let frame = snapshot_frame(&canvas, position + obeyed.pixels);
            Update::Canvas(canvas, frame)
        }
        (Change::Template(template), _) => Update::Template(template_frame(template.as_ref())),
        (_, Some(pixels)) if ruling.repaint.is_some() => Update::Pixels(pixels),
        _ => Update::Nothing,
    };
    Ok((obeyed, update))
}

fn snapshot_frame(canvas: &Canvas, position: u64) -> Arc<[u8]> {
    wire::encode(&ServerMessage::Snapshot(wire::snapshot::pack(canvas, position))).into()
}

pub fn template_frame(template: Option<&Template>) -> Arc<[u8]> {
    wire::encode(&ServerMessage::Template(template.map(Into::into))).into()
}

/// Something that the host would want to know.
#[derive(Clone, Debug, PartialEq)]
pub enum LogLine {
    Joined { name: Name, peer: Peer, online: u32 },
    Left { name: Name, online: u32 },
    TurnedAway { peer: Peer, why: String },
    KeptOut { name: Name, peer: Peer, why: String },
    Obeyed(String),
    Quiz(Happening),
    DiskFailed(String),
    DiskRecovered,
    CannotAccept(String),
}

impl fmt::Display for LogLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Joined { name, peer, online } => {
                write!(f, "{name} joined from {peer} ({online} online)")
            }
            Self::Left { name, online } => write!(f, "{name} left ({online} online)"),
            Self::KeptOut { name, peer, why } => {
                write!(f, "{name} at {peer} was told: {why}")
            }
            Self::TurnedAway { peer, why } => write!(f, "turned away {peer}: {why}"),
            Self::Obeyed(report) => write!(f, "host: {report}"),
            Self::Quiz(happening) => write!(f, "quiz: {}", happening.commentary().join(" ")),
            Self::DiskFailed(why) => write!(f, "{why}; placing is refused until the disk works"),
            Self::DiskRecovered => write!(f, "the disk works again"),
            Self::CannotAccept(why) => write!(f, "cannot take new connections for now: {why}"),
        }
    }
}
