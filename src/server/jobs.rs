//! The slow work that the server hands to other threads, and what comes back.

use std::sync::Arc;

use super::front::{CompressJob, template_frame};
use super::history_jobs::{HistoryJob, HistoryResult};
use super::repaint_task::{CommandOutcome, RepaintTask, Update};
use crate::error::Result;
use crate::model::{Page, Query, Refusal, WallTime};
use crate::rules::{AdminPlan, Change, Event};
use crate::store::{KeyFrame, Store};

pub enum Job {
    Store(StoreJob),
    Compress(CompressJob),
    History(HistoryJob),
}

pub enum StoreJob {
    Commit(Vec<Event>),
    /// An admin command that paints nothing.
    Execute(Box<AdminPlan>),
    /// The next step of one that paints.
    Repaint(Box<RepaintTask>),
    /// Some of the checkpoint's overdue tiles.
    Checkpoint,
    SaveKeyFrame(KeyFrame),
    Answer {
        queries: Vec<Query>,
        now: WallTime,
    },
}

pub enum JobResult {
    Commit(Result<Vec<Event>>),
    /// An admin command of either kind has ended.
    Execute(Box<AdminPlan>, CommandOutcome),
    /// It has more steps to go.
    Repaint(Box<RepaintTask>),
    Checkpoint {
        is_behind: bool,
    },
    Answer(Vec<Option<Page>>),
    History(HistoryResult),
    /// Or it could not be, which only makes the next start slower.
    KeyFrameSaved,
    /// A snapshot, as a whole frame.
    Compress(Arc<[u8]>),
}

#[cfg(test)]
impl Job {
    /// Does on the spot what the workers would.
    pub fn run(self, store: &mut Store) -> JobResult {
        match self {
            Self::Store(job) => job.run(store),
            Self::Compress(job) => JobResult::Compress(job.run()),
            Self::History(job) => JobResult::History(job.run(&store.readers())),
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
            Self::SaveKeyFrame(key_frame) => {
                store.save_key_frame(&key_frame).ok();
                JobResult::KeyFrameSaved
            }
            Self::Answer { queries, now } => JobResult::Answer(store.answer(&queries, now)),
        }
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
