//! The slow work that the server hands to other threads, and what comes back.

use std::sync::Arc;

use super::front::{CompressJob, ConnectionId, snapshot_frame, template_frame};
use crate::error::Result;
use crate::model::{Activity, AdminResult, Authorship, Canvas, Heat, Pixel, Position, WallTime};
use crate::rules::{AdminPlan, Change, Event, find_rows};
use crate::store::Store;

pub enum Job {
    Store(StoreJob),
    Compress(CompressJob),
}

pub enum StoreJob {
    Commit(Vec<Event>),
    /// A repaint of more than `most_deltas` pixels is published as a snapshot.
    Execute {
        plan: Box<AdminPlan>,
        most_deltas: usize,
    },
    Inspect {
        asker: ConnectionId,
        position: Position,
        now: WallTime,
    },
    Report {
        topic: Topic,
        now: WallTime,
    },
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Activity,
    Heat,
}

pub enum Report {
    Activity(Activity),
    Heat(Heat),
}

/// What followers have to be sent after an admin command. Frames are packed by the job, because they
/// can be large.
pub enum Update {
    Nothing,
    Pixels(Vec<Pixel>),
    Canvas(Canvas, Arc<[u8]>),
    Template(Arc<[u8]>),
}

#[cfg(test)]
impl Job {
    /// Does on the spot what the workers would.
    pub fn run(self, store: &mut Store) -> JobResult {
        match self {
            Self::Store(job) => job.run(store),
            Self::Compress(job) => JobResult::Compress(job.run()),
        }
    }
}

impl StoreJob {
    pub fn run(self, store: &mut Store) -> JobResult {
        match self {
            Self::Commit(events) => JobResult::Commit(store.commit(&events).map(|()| events)),
            Self::Execute { plan, most_deltas } => {
                let outcome = execute(&plan, most_deltas, store);
                JobResult::Execute(plan, outcome)
            }
            Self::Inspect { asker, position, now } => {
                JobResult::Inspect { asker, found: store.reader().inspect(position, now) }
            }
            Self::Report { topic, now } => {
                let report = match topic {
                    Topic::Activity => store.reader().activity(now).map(Report::Activity),
                    Topic::Heat => store.reader().heat(now).map(Report::Heat),
                };
                JobResult::Report { topic, report }
            }
        }
    }
}

fn execute(
    plan: &AdminPlan,
    most_deltas: usize,
    store: &mut Store,
) -> Result<(AdminResult, Update)> {
    let rows = match plan.repaint {
        Some(repaint) => find_rows(repaint, &store.reader())?,
        None => Vec::new(),
    };
    let result = store.execute(plan, &rows)?;
    let update = match &plan.change {
        Change::Template(template) => Update::Template(template_frame(template.as_ref())),
        Change::Grow(_) => whole_canvas(store),
        _ if rows.len() > most_deltas => whole_canvas(store),
        _ if plan.repaint.is_some() => Update::Pixels(rows.iter().map(|it| it.pixel).collect()),
        _ => Update::Nothing,
    };
    Ok((result, update))
}

fn whole_canvas(store: &Store) -> Update {
    let canvas = store.canvas();
    let frame = snapshot_frame(&canvas, store.position());
    Update::Canvas(canvas, frame)
}
