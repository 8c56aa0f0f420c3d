//! The slow work that the server hands to other threads, and what comes back.

use std::path::PathBuf;
use std::sync::Arc;
use std::task::Poll;

use super::front::{CompressJob, ConnectionId, template_frame};
use super::repaint_task::{CommandOutcome, RepaintTask, Update};
use crate::error::Result;
use crate::model::{
    Activity, Authorship, Heat, Pixel, Position, Refusal, StandingsPage, TeamStanding, WallTime,
};
use crate::rules::{AdminPlan, Change, Event};
use crate::store::Store;

pub enum Job {
    Store(StoreJob),
    Compress(CompressJob),
}

pub enum StoreJob {
    Commit(Vec<Event>),
    /// An admin command that paints nothing.
    Execute(Box<AdminPlan>),
    /// The next step of one that paints.
    Repaint(Box<RepaintTask>),
    /// Some of the checkpoint's overdue tiles.
    Checkpoint,
    Inspect {
        questions: Vec<(ConnectionId, Position)>,
        now: WallTime,
    },
    Report {
        topic: Topic,
        now: WallTime,
    },
    Standings {
        asker: ConnectionId,
        round: Option<u32>,
        page: u32,
    },
    /// Which file has the canvas.
    Locate(ConnectionId),
}

pub type Inspected = Result<(Pixel, Option<Authorship>)>;

pub enum JobResult {
    Commit(Result<Vec<Event>>),
    /// An admin command of either kind has ended.
    Execute(Box<AdminPlan>, CommandOutcome),
    /// It has more steps to go.
    Repaint(Box<RepaintTask>),
    Checkpoint {
        is_behind: bool,
    },
    Inspect(Vec<(ConnectionId, Inspected)>),
    Report {
        topic: Topic,
        report: Result<Report>,
    },
    Standings {
        asker: ConnectionId,
        page: Result<StandingsPage>,
    },
    Locate(ConnectionId, Option<PathBuf>),
    /// The job has done a step of its work, and is to be started again behind those that wait.
    Pending(StoreJob),
    /// A snapshot, as a whole frame.
    Compress(Arc<[u8]>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Activity,
    Heat,
}

pub enum Report {
    Activity(Activity, Vec<TeamStanding>),
    Heat(Heat),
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
            Self::Execute(plan) => {
                let outcome = execute(&plan, store);
                JobResult::Execute(plan, outcome)
            }
            Self::Repaint(mut task) => match task.step(store) {
                Some(outcome) => JobResult::Execute(Box::new(task.plan), outcome),
                None => JobResult::Repaint(task),
            },
            // If the disk fails, later commits catch up.
            Self::Checkpoint => {
                JobResult::Checkpoint { is_behind: store.advance_checkpoint().unwrap_or(false) }
            }
            Self::Inspect { questions, now } => JobResult::Inspect(store.read_together(|reader| {
                let answer = |(asker, position)| (asker, reader.inspect(position, now));
                questions.into_iter().map(answer).collect()
            })),
            Self::Report { topic: topic @ Topic::Heat, now } => {
                JobResult::Report { topic, report: store.reader().heat(now).map(Report::Heat) }
            }
            Self::Report { topic, now } => match ready(store.activity(now)) {
                Some(report) => JobResult::Report {
                    topic,
                    report: report.map(|(lists, teams)| Report::Activity(lists, teams)),
                },
                None => JobResult::Pending(self),
            },
            Self::Standings { asker, round, page } => match ready(store.standings(round, page)) {
                Some(page) => JobResult::Standings { asker, page },
                None => JobResult::Pending(self),
            },
            Self::Locate(asker) => JobResult::Locate(asker, store.path().map(Into::into)),
        }
    }
}

fn ready<T>(answer: Result<Poll<T>>) -> Option<Result<T>> {
    match answer {
        Ok(Poll::Pending) => None,
        Ok(Poll::Ready(value)) => Some(Ok(value)),
        Err(error) => Some(Err(error)),
    }
}

fn execute(plan: &AdminPlan, store: &mut Store) -> CommandOutcome {
    let result = store.execute(plan, &[]).map_err(Refusal::command_not_stored)?;
    let update = match &plan.changes[..] {
        [Change::Template(None, template)] => Update::Template(template_frame(template.as_ref())),
        [Change::Size(_)] => Update::whole_canvas(store),
        _ => Update::Nothing,
    };
    Ok((result, update))
}
