//! What the hub hands off because it is slow, and what comes back.

use std::fmt;
use std::sync::Arc;

use super::{ConnectionId, Peer};
use crate::error::Result;
use crate::model::{
    Activity, AdminResult, Authorship, Canvas, Heat, Name, Pixel, Position, Template, WallTime,
};
use crate::quiz::QuizEvent;
use crate::rules::{AdminPlan, Change, Event};
use crate::store::Store;
use crate::wire::{self, ServerMessage};

pub enum Job {
    Store(StoreJob),
    Compress(CompressJob),
}

pub enum StoreJob {
    Commit(Vec<Event>),
    Execute { plan: Box<AdminPlan>, position: u64, most_deltas: usize },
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

pub enum JobResult {
    Commit(Result<Vec<Event>>),
    Execute(Box<AdminPlan>, Result<(AdminResult, Update)>),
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
    pub fn run(self, store: &mut Store) -> JobResult {
        match self {
            Self::Store(job) => job.run(store),
            Self::Compress(job) => job.run(),
        }
    }
}

impl StoreJob {
    pub fn run(self, store: &mut Store) -> JobResult {
        match self {
            Self::Commit(events) => JobResult::Commit(store.commit(&events).map(|()| events)),
            Self::Execute { plan, position, most_deltas } => {
                let outcome = execute(&plan, position, most_deltas, store);
                JobResult::Execute(plan, outcome)
            }
            Self::Inspect { asker, position, now } => {
                JobResult::Inspect { asker, found: store.inspect(position, now) }
            }
            Self::Report { topic, now } => {
                let report = match topic {
                    Topic::Activity => store.activity(now).map(Report::Activity),
                    Topic::Heat => store.heat(now).map(Report::Heat),
                };
                JobResult::Report { topic, report }
            }
        }
    }
}

impl CompressJob {
    pub fn run(self) -> JobResult {
        JobResult::Compress(snapshot_frame(&self.canvas, self.position))
    }
}

/// `position` is the feed's before the order.
fn execute(
    plan: &AdminPlan,
    position: u64,
    most_deltas: usize,
    store: &mut Store,
) -> Result<(AdminResult, Update)> {
    let (result, pixels) = store.execute(plan, most_deltas)?;
    let update = match (&plan.change, pixels) {
        (Change::Grow(_), _) | (_, None) => {
            let canvas = store.canvas();
            let frame = snapshot_frame(&canvas, position + result.pixels);
            Update::Canvas(canvas, frame)
        }
        (Change::Template(template), _) => Update::Template(template_frame(template.as_ref())),
        (_, Some(pixels)) if plan.repaint.is_some() => Update::Pixels(pixels),
        _ => Update::Nothing,
    };
    Ok((result, update))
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
    Admin(String),
    Quiz(QuizEvent),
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
            Self::Admin(report) => write!(f, "host: {report}"),
            Self::Quiz(event) => write!(f, "quiz: {}", event.commentary().join(" ")),
            Self::DiskFailed(why) => write!(f, "{why}; placing is refused until the disk works"),
            Self::DiskRecovered => write!(f, "the disk works again"),
            Self::CannotAccept(why) => write!(f, "cannot take new connections for now: {why}"),
        }
    }
}
