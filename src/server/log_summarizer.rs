//! Keeps a flood of similar lines from burying the rest of the host's log.
//!
//! Each kind of line has three quotas: for the same line again, for one address, and in all. A line
//! that is over one of them is only counted, and the counts come out as summaries.

use std::collections::BTreeMap;
use std::net::IpAddr;
use std::time::Duration;

use super::log::LogLine;
use crate::model::{Moment, Reason, limits};

/// A quota is renewed after this long, unless a flood is still running into it.
const QUOTA_PERIOD: Duration = Duration::from_secs(60);
const SUMMARY_INTERVAL: Duration = Duration::from_secs(10);
const EXPIRY_INTERVAL: Duration = Duration::from_secs(1);
const SAME_LINES: usize = 3;
/// With this many summaries pending, further addresses share one for each kind.
const SUMMARIES: usize = 16;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Kind {
    Joined,
    Left,
    AdmitCode,
    JoinRefused,
    TurnedAway,
    CannotAccept,
}

/// Which lines of a kind share a quota.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Scope {
    Same(Option<IpAddr>, String),
    Address(Option<IpAddr>),
    All,
}

struct Quota {
    used: usize,
    expires_at: Moment,
}

struct PendingSummary {
    count: u64,
    last: LogLine,
    due: Moment,
}

#[derive(Default)]
pub struct LogSummarizer {
    /// Only a line that passes adds to these, so the quotas in all bound their number.
    quotas: BTreeMap<(Kind, Scope), Quota>,
    pending: BTreeMap<(Kind, Option<IpAddr>), PendingSummary>,
    next_expiry: Moment,
}

impl LogSummarizer {
    /// Returns the line if it is to be printed, and otherwise counts it.
    pub fn handle_line(&mut self, line: LogLine, now: Moment) -> Option<LogLine> {
        let Some((kind, address, subject)) = classify(&line) else { return Some(line) };
        if now >= self.next_expiry {
            self.next_expiry = now + EXPIRY_INTERVAL;
            self.quotas.retain(|_, quota| quota.expires_at > now);
        }
        let scopes = [Scope::Same(address, subject), Scope::Address(address), Scope::All];
        if self.try_spend(scopes.map(|scope| (kind, scope)), now) {
            return Some(line);
        }
        let has_own = self.pending.len() < SUMMARIES || self.pending.contains_key(&(kind, address));
        let key = (kind, address.filter(|_| has_own));
        let (count, due) =
            self.pending.get(&key).map_or((0, now + SUMMARY_INTERVAL), |it| (it.count, it.due));
        self.pending.insert(key, PendingSummary { count: count + 1, last: line, due });
        None
    }

    pub fn deadline(&self) -> Option<Moment> {
        self.pending.values().map(|summary| summary.due).min()
    }

    /// A summary that is due. At [`Moment::NEVER`] all are.
    pub fn poll_summary(&mut self, now: Moment) -> Option<LogLine> {
        let (&key, _) = self.pending.iter().find(|(_, summary)| summary.due <= now)?;
        let PendingSummary { count, last, .. } = self.pending.remove(&key)?;
        Some(if count == 1 { last } else { LogLine::Summary { count, last: Box::new(last) } })
    }

    /// Counts a line against all of its quotas, or against none if one is used up.
    fn try_spend(&mut self, keys: [(Kind, Scope); 3], now: Moment) -> bool {
        for key @ (kind, scope) in &keys {
            if let Some(quota) = self.quotas.get_mut(key)
                && quota.used >= kind.quota(scope)
            {
                // The quota in all is always renewed, so that a flood cannot hide others for good.
                if *scope != Scope::All {
                    quota.expires_at = quota.expires_at.max(now + SUMMARY_INTERVAL);
                }
                return false;
            }
        }
        for key in keys {
            let fresh = Quota { used: 0, expires_at: now + QUOTA_PERIOD };
            self.quotas.entry(key).or_insert(fresh).used += 1;
        }
        true
    }
}

impl Kind {
    fn quota(self, scope: &Scope) -> usize {
        /// A class behind one router gets a line each.
        const CLASS: usize = 40;
        match (self, scope) {
            (_, Scope::Same(..)) => SAME_LINES,
            (Self::Joined | Self::Left | Self::AdmitCode, Scope::Address(_)) => CLASS,
            (_, Scope::Address(_)) => 8,
            (Self::AdmitCode, Scope::All) => limits::WAITING,
            (Self::Joined | Self::Left, Scope::All) => 5 * CLASS,
            (_, Scope::All) => CLASS,
        }
    }
}

/// A line's kind, its address, and what makes it the same as another. `None` for a line that no peer
/// can cause at will, which always passes.
fn classify(line: &LogLine) -> Option<(Kind, Option<IpAddr>, String)> {
    Some(match line {
        LogLine::Joined { name, peer, .. } => (Kind::Joined, Some(peer.address), name.to_string()),
        LogLine::Left { name, .. } => (Kind::Left, None, name.to_string()),
        LogLine::JoinRefused { peer, reason: Reason::Waiting, why, .. } => {
            (Kind::AdmitCode, Some(peer.address), why.clone())
        }
        LogLine::JoinRefused { name, peer, .. } => {
            (Kind::JoinRefused, Some(peer.address), name.to_string())
        }
        LogLine::TurnedAway { peer, why } => (Kind::TurnedAway, Some(peer.address), why.clone()),
        LogLine::CannotAccept(why) => (Kind::CannotAccept, None, why.clone()),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Name, Now};
    use crate::server::front::Peer;

    fn peer(host: u32) -> Peer {
        Peer::on_socket(host.to_be_bytes().into(), false)
    }

    fn name(number: u32) -> Name {
        Name::lossy(&format!("p{number}"))
    }

    fn joined(number: u32, host: u32) -> LogLine {
        LogLine::Joined { name: name(number), peer: peer(host), online: 1 }
    }

    fn refused(number: u32, host: u32, reason: Reason) -> LogLine {
        let why = format!("code {number}");
        LogLine::JoinRefused { name: name(number), peer: peer(host), reason, why }
    }

    /// What is printed of lines that come `gap_ms` apart, up to the server's stop.
    fn printed(lines: impl Iterator<Item = LogLine>, gap_ms: u64) -> Vec<LogLine> {
        let (mut summarizer, mut printed) = (LogSummarizer::default(), Vec::new());
        for (index, line) in (0..).zip(lines) {
            let now = Now::at_ms(index * gap_ms).moment;
            printed.extend(summarizer.handle_line(line, now));
            printed.extend(std::iter::from_fn(|| summarizer.poll_summary(now)));
            assert!(summarizer.deadline().is_none_or(|due| due > now));
            assert!(summarizer.quotas.len() < 2000);
        }
        printed.extend(std::iter::from_fn(|| summarizer.poll_summary(Moment::NEVER)));
        printed
    }

    #[test]
    fn a_flood_of_100_seconds_is_a_few_lines_that_count_it_all() {
        type Flood = fn(u32) -> LogLine;
        let floods: [(Flood, usize); 8] = [
            (|_| joined(0, 1), 3 + 10),
            (|n| joined(n, 1), 40 + 10),
            (|n| joined(n, n), 2 * 200 + 10 * (SUMMARIES + 1)),
            (|n| LogLine::Left { name: name(n), online: 0 }, 40 + 10),
            (|n| refused(n, 1, Reason::Full), 8 + 10),
            (|n| refused(n, 1, Reason::Waiting), 40 + 10),
            (|_| LogLine::TurnedAway { peer: peer(1), why: "full".into() }, 3 + 10),
            (|_| LogLine::CannotAccept("no files".into()), 3 + 10),
        ];
        for (flood, most) in floods {
            let printed = printed((0..10_000).map(flood), 10);
            let counts = printed.iter().map(|line| match line {
                LogLine::Summary { count, .. } => *count,
                _ => 1,
            });
            assert_eq!(counts.sum::<u64>(), 10_000, "{}", flood(0));
            assert!((10..=most).contains(&printed.len()), "{} of {}", printed.len(), flood(0));
        }
    }

    #[test]
    fn class_after_class_behind_one_router_gets_a_line_each() {
        let lines = || (0..300).flat_map(|n| [refused(n, 1, Reason::Waiting), joined(n, 1)]);
        assert_eq!(printed(lines(), 1000), Vec::from_iter(lines()));
    }

    #[test]
    fn a_vandal_hides_nobody_elses_lines() {
        let others = [
            refused(0, 2, Reason::Waiting),
            joined(1, 1),
            LogLine::DiskRecovered,
            LogLine::Admin { report: "paused".into(), moderator: None },
        ];
        let flood = || (0..3000).flat_map(|n| [joined(0, 1), refused(n, 1, Reason::Waiting)]);
        let printed = printed(flood().chain(others.clone()).chain(flood()), 1);
        assert!(printed.windows(others.len()).any(|lines| lines == others));
    }
}
