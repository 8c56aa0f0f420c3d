//! The threads that do the server's slow work: one for the store, one for compression.

use std::io;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread::{self, JoinHandle};

use mio::Waker;

use crate::server::front::CompressJob;
use crate::server::jobs::{Job, JobResult, StoreJob};
use crate::store::Store;

/// The channels need no bound of their own: the server has at most one commit, one snapshot and one
/// query for each connection under way.
pub struct Workers {
    store: Worker<StoreJob>,
    compressor: Worker<CompressJob>,
    results: Receiver<JobResult>,
}

impl Workers {
    pub fn start(mut store: Store, waker: &Arc<Waker>) -> io::Result<Self> {
        let (done, results) = mpsc::channel();
        Ok(Self {
            store: Worker::start("store", &done, waker, move |job: StoreJob| job.run(&mut store))?,
            compressor: Worker::start("compressor", &done, waker, |job: CompressJob| {
                JobResult::Compress(job.run())
            })?,
            results,
        })
    }

    pub fn submit(&self, job: Job) {
        match job {
            Job::Store(job) => _ = self.store.jobs.send(job),
            Job::Compress(job) => _ = self.compressor.jobs.send(job),
        }
    }

    pub fn next_result(&self) -> Option<JobResult> {
        self.results.try_recv().ok()
    }

    /// Without a worker, requests would wait for ever; better to stop and be restarted.
    pub fn check(&self) -> io::Result<()> {
        let died = self.store.thread.is_finished() || self.compressor.thread.is_finished();
        if died { Err(io::Error::other("a worker thread crashed")) } else { Ok(()) }
    }

    /// Waits until the store is closed.
    pub fn finish(self) {
        drop(self.store.jobs);
        self.store.thread.join().ok();
    }
}

struct Worker<J> {
    jobs: Sender<J>,
    thread: JoinHandle<()>,
}

impl<J: Send + 'static> Worker<J> {
    fn start(
        name: &str,
        done: &Sender<JobResult>,
        waker: &Arc<Waker>,
        mut run: impl FnMut(J) -> JobResult + Send + 'static,
    ) -> io::Result<Self> {
        let (jobs, queue) = mpsc::channel();
        let (done, waker) = (done.clone(), Arc::clone(waker));
        let thread = thread::Builder::new().name(name.to_owned()).spawn(move || {
            for job in queue {
                if done.send(run(job)).is_ok() {
                    waker.wake().ok();
                }
            }
        })?;
        Ok(Self { jobs, thread })
    }
}
