//! The threads that do the server's slow work: one for the store, one for compression, and two that read the history.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender, SyncSender};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use mio::Waker;

use crate::error::{Error, Result};
use crate::server::front::CompressJob;
use crate::server::history_jobs::HistoryJob;
use crate::server::jobs::{Job, JobResult, StoreJob};
use crate::server::log::LogLine;
use crate::store::Store;
use crate::system;

/// How often an idle server looks whether its file is still there.
const FILE_CHECK_INTERVAL: Duration = Duration::from_secs(1);

/// The channels need no bound of their own: the server has at most one commit, one snapshot and one
/// query for each connection under way.
pub struct Workers {
    store: Worker<StoreJob, Result<()>>,
    compressor: Worker<CompressJob, ()>,
    /// One for each lane.
    readers: [Worker<HistoryJob, ()>; 2],
    results: Receiver<JobResult>,
    /// A copy of what the store has written to the log.
    notices: Receiver<LogLine>,
}

impl Workers {
    pub fn start(store: Store, waker: &Arc<Waker>, log: SyncSender<LogLine>) -> io::Result<Self> {
        let (done, results) = mpsc::channel();
        let (copy, notices) = mpsc::sync_channel(16);
        let waker = Arc::clone(waker);
        let deliver = move |result| {
            if done.send(result).is_ok() {
                waker.wake().ok();
            }
        };
        let deliver_stored = deliver.clone();
        let start_reader = || {
            let (readers, deliver) = (store.readers(), deliver.clone());
            Worker::start("history", move |jobs: Receiver<HistoryJob>| {
                for job in jobs {
                    // Only a long history has key frames. A short one costs players nothing, and
                    // so its finale need not wait for a busy machine.
                    if matches!(job, HistoryJob::Prepare) {
                        system::use_only_idle_time();
                    }
                    deliver(JobResult::History(job.run(&readers)));
                }
            })
        };
        Ok(Self {
            readers: [start_reader()?, start_reader()?],
            store: Worker::start("store", move |jobs| {
                run_store(store, &jobs, deliver_stored, [&log, &copy])
            })?,
            compressor: Worker::start("compressor", move |jobs: Receiver<CompressJob>| {
                for job in jobs {
                    deliver(JobResult::Compress(job.run()));
                }
            })?,
            results,
            notices,
        })
    }

    pub fn submit(&self, job: Job) {
        match job {
            Job::Store(job) => _ = self.store.jobs.send(job),
            Job::Compress(job) => _ = self.compressor.jobs.send(job),
            Job::History(job) => _ = self.readers[job.lane() as usize].jobs.send(job),
        }
    }

    pub fn next_result(&self) -> Option<JobResult> {
        self.results.try_recv().ok()
    }

    pub fn next_notice(&self) -> Option<LogLine> {
        self.notices.try_recv().ok()
    }

    /// Without a worker, requests would wait for ever; better to stop and be restarted.
    pub fn check(&self) -> io::Result<()> {
        let died = self.store.thread.is_finished()
            || self.compressor.thread.is_finished()
            || self.readers.iter().any(|it| it.thread.is_finished());
        if died { Err(io::Error::other("a worker thread crashed")) } else { Ok(()) }
    }

    /// Waits until the store is closed. It fails if the canvas is in no file.
    pub fn finish(self) -> Result<()> {
        drop(self.store.jobs);
        self.store.thread.join().unwrap_or_else(|_| Err(Error::failed("the store crashed")))
    }
}

fn run_store(
    mut store: Store,
    jobs: &Receiver<StoreJob>,
    deliver: impl Fn(JobResult),
    [log, copy]: [&SyncSender<LogLine>; 2],
) -> Result<()> {
    let report = |store: &mut Store| {
        for notice in store.take_notices() {
            copy.try_send(LogLine::FileNotice(notice.clone())).ok();
            log.try_send(LogLine::FileNotice(notice)).ok();
        }
    };
    store.check_file().ok();
    loop {
        report(&mut store);
        let job = match jobs.recv_timeout(FILE_CHECK_INTERVAL) {
            Err(RecvTimeoutError::Disconnected) => break,
            job => job.ok(),
        };
        // A commit looks for itself. If this fails, the next write is refused.
        if !matches!(job, Some(StoreJob::Commit(_))) {
            store.check_file().ok();
        }
        if let Some(job) = job {
            deliver(job.run(&mut store));
        }
    }
    let saved = store.finish();
    report(&mut store);
    if let Some(path) = saved? {
        log.try_send(LogLine::Saved(path)).ok();
    }
    Ok(())
}

struct Worker<J, T> {
    jobs: Sender<J>,
    thread: JoinHandle<T>,
}

impl<J: Send + 'static, T: Send + 'static> Worker<J, T> {
    fn start(name: &str, run: impl FnOnce(Receiver<J>) -> T + Send + 'static) -> io::Result<Self> {
        let (jobs, queue) = mpsc::channel();
        let thread = thread::Builder::new().name(name.to_owned()).spawn(move || run(queue))?;
        Ok(Self { jobs, thread })
    }
}
