//! The bounded queue from the loop to whoever prints the host's log. The loop never waits for it.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering};
use std::sync::{Arc, mpsc};

use crate::model::{Moment, Reason};
use crate::server::log::LogLine;
use crate::server::log_summarizer::LogSummarizer;

/// A line is dropped when this many are unread. The more a line matters, the more room it has, so
/// lesser lines cannot crowd it out.
const ROOM_FOR_ROUTINE: usize = 1024;
const ROOM_FOR_CODES: usize = 4096;
const ROOM_FOR_THE_REST: usize = 8192;

/// The loop's end, which summarises floods. Dropping it sends the counts that are still pending.
pub struct LogSender {
    summarizer: LogSummarizer,
    queue: LogQueue,
}

/// The queue itself, for threads whose lines no peer can cause.
#[derive(Clone)]
pub struct LogQueue {
    lines: mpsc::Sender<LogLine>,
    counts: Arc<Counts>,
}

/// Yields the lines as they come, until the server has stopped.
pub struct LogReceiver {
    lines: mpsc::Receiver<LogLine>,
    counts: Arc<Counts>,
}

#[derive(Default)]
struct Counts {
    unread: AtomicUsize,
    dropped: AtomicU64,
}

pub fn channel() -> (LogSender, LogReceiver) {
    let ((sender, lines), counts) = (mpsc::channel(), Arc::default());
    let queue = LogQueue { lines: sender, counts: Arc::clone(&counts) };
    (LogSender { summarizer: LogSummarizer::default(), queue }, LogReceiver { lines, counts })
}

impl LogSender {
    pub fn queue(&self) -> LogQueue {
        self.queue.clone()
    }

    pub fn send(&mut self, line: LogLine, now: Moment) {
        if let Some(line) = self.summarizer.handle_line(line, now) {
            self.queue.push_if_room(line);
        }
    }

    pub fn deadline(&self) -> Option<Moment> {
        self.summarizer.deadline()
    }

    pub fn handle_time(&mut self, now: Moment) {
        while let Some(summary) = self.summarizer.poll_summary(now) {
            self.queue.push_if_room(summary);
        }
        if self.queue.unread() < ROOM_FOR_ROUTINE {
            self.queue.report_dropped();
        }
    }
}

impl Drop for LogSender {
    fn drop(&mut self) {
        self.handle_time(Moment::NEVER);
        self.queue.report_dropped();
    }
}

impl LogQueue {
    pub fn push_if_room(&self, line: LogLine) {
        if self.unread() < room_for(&line) {
            return self.push(line);
        }
        let count = if let LogLine::Summary { count, .. } = line { count } else { 1 };
        self.counts.dropped.fetch_add(count, Ordering::Relaxed);
    }

    fn unread(&self) -> usize {
        self.counts.unread.load(Ordering::Relaxed)
    }

    fn report_dropped(&self) {
        if let count @ 1.. = self.counts.dropped.swap(0, Ordering::Relaxed) {
            self.push(LogLine::Dropped(count));
        }
    }

    fn push(&self, line: LogLine) {
        self.counts.unread.fetch_add(1, Ordering::Relaxed);
        self.lines.send(line).ok();
    }
}

impl Iterator for LogReceiver {
    type Item = LogLine;

    fn next(&mut self) -> Option<LogLine> {
        let line = self.lines.recv().ok()?;
        self.counts.unread.fetch_sub(1, Ordering::Relaxed);
        Some(line)
    }
}

fn room_for(line: &LogLine) -> usize {
    match line {
        LogLine::JoinRefused { reason: Reason::Waiting, .. } => ROOM_FOR_CODES,
        LogLine::Joined { .. }
        | LogLine::Left { .. }
        | LogLine::JoinRefused { .. }
        | LogLine::TurnedAway { .. }
        | LogLine::Summary { .. } => ROOM_FOR_ROUTINE,
        _ => ROOM_FOR_THE_REST,
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Name, Now};
    use crate::server::front::Peer;

    #[test]
    fn a_queue_that_nobody_reads_keeps_codes_and_serious_lines_and_counts_the_rest() {
        let ((mut sender, receiver), name) = (channel(), Name::lossy("ana"));
        for minute in 0..5000 {
            let line = LogLine::Left { name: name.clone(), online: 0 };
            sender.send(line, Now::at_ms(minute * 60_000).moment);
        }
        let (peer, reason, why) = (Peer::MIRROR, Reason::Waiting, "K7RX".to_owned());
        let code = LogLine::JoinRefused { name, peer, reason, why };
        sender.send(code.clone(), Moment::START);
        sender.send(LogLine::DiskRecovered, Moment::START);
        drop(sender);
        assert_eq!(
            Vec::from_iter(receiver.skip(ROOM_FOR_ROUTINE)),
            [code, LogLine::DiskRecovered, LogLine::Dropped(5000 - ROOM_FOR_ROUTINE as u64)]
        );
    }
}
