//! The way from the loop to whoever prints the host's log. The loop never waits for it, and a flood from
//! one address buries nobody else's lines.

use std::collections::HashMap;
use std::mem::{Discriminant, discriminant};
use std::sync::mpsc::{self, SyncSender};
use std::time::Duration;

use crate::model::{AddressGroup, LeakyBucket, Moment};
use crate::server::log::LogLine;

const UNREAD_LINES: usize = 1024;
/// An address's quota for each kind of line: room for a class behind one router, and after that a line now and then.
const BURST: u32 = 60;
const LINE_INTERVAL: Duration = Duration::from_secs(10);
const SUMMARY_INTERVAL: Duration = Duration::from_secs(10);

/// Yields the lines as they come, until the server has stopped.
pub type LogReceiver = mpsc::IntoIter<LogLine>;

/// The loop's end. Dropping it sends the count of what has been left out.
pub struct LogSender {
    lines: SyncSender<LogLine>,
    quotas: HashMap<(Discriminant<LogLine>, Option<AddressGroup>), LeakyBucket>,
    /// How many lines have been left out, and the last of them.
    left_out: Option<(u64, LogLine)>,
    next_summary: Moment,
}

pub fn channel() -> (LogSender, LogReceiver) {
    let ((lines, receiver), (quotas, left_out, next_summary)) =
        (mpsc::sync_channel(UNREAD_LINES), Default::default());
    (LogSender { lines, quotas, left_out, next_summary }, receiver.into_iter())
}

impl LogSender {
    /// For threads whose lines no peer can cause.
    pub fn queue(&self) -> SyncSender<LogLine> {
        self.lines.clone()
    }

    pub fn send(&mut self, line: LogLine, now: Moment) {
        let quota = line
            .cause()
            .map(|address| self.quotas.entry((discriminant(&line), address)).or_default());
        if !quota.is_none_or(|it| it.try_add(LINE_INTERVAL, BURST, now))
            || self.lines.try_send(line.clone()).is_err()
        {
            self.left_out = Some((self.left_out.take().map_or(1, |(count, _)| count + 1), line));
        }
    }

    pub fn deadline(&self) -> Option<Moment> {
        self.left_out.as_ref().map(|_| self.next_summary)
    }

    pub fn handle_time(&mut self, now: Moment) {
        if now >= self.next_summary {
            self.next_summary = now + SUMMARY_INTERVAL;
            self.quotas.retain(|_, quota| !quota.level(now).is_zero());
            self.left_out.take_if(|(count, last)| {
                self.lines
                    .try_send(LogLine::Summary { count: *count, last: Box::new(last.clone()) })
                    .is_ok()
            });
        }
    }
}

impl Drop for LogSender {
    fn drop(&mut self) {
        self.handle_time(Moment::NEVER);
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::server::Peer;

    fn turned_away(host: u8) -> LogLine {
        LogLine::TurnedAway {
            peer: Peer::on_socket([192, 0, 2, host].into(), false),
            why: "full".into(),
        }
    }

    #[test]
    fn a_flood_is_counted_and_hides_no_other_line() {
        let ((mut log, lines), others) = (channel(), [turned_away(2), LogLine::DiskRecovered]);
        for line in std::iter::repeat_n(turned_away(1), 1000).chain(others.clone()) {
            log.send(line, Moment::START);
        }
        drop(log);
        let lines = Vec::from_iter(lines);
        assert_eq!(lines[60..62], others);
        assert_eq!(
            lines[62].to_string(),
            "940 lines left out, the last of them: turned away 192.0.2.1, who was told: full"
        );
    }

    #[test]
    fn what_finds_the_queue_full_is_counted_once_there_is_room() {
        let (mut log, mut lines) = channel();
        (0..UNREAD_LINES + 5).for_each(|_| log.send(LogLine::DiskRecovered, Moment::START));
        log.handle_time(Moment::START);
        lines.next();
        log.handle_time(log.deadline().unwrap());
        drop(log);
        assert!(matches!(lines.last(), Some(LogLine::Summary { count: 5, .. })));
    }
}
