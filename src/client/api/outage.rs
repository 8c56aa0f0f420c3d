//! Telling a script's user what it waits for: a silent server, or a long command of the host's.

use std::time::Duration;

use crate::client::edge::{Address, Driver};
use crate::client::session::Session;
use crate::error::Result;
use crate::model::{AdminProgress, Moment, earliest};

/// Connecting or reconnecting for less than this is not worth a line.
const QUIET_WAIT: Duration = Duration::from_secs(3);

pub struct OutageReporter {
    outage: Outage,
    /// Whether the user has been told why the present request is held.
    has_explained_hold: bool,
    report: fn(&str),
}

impl OutageReporter {
    pub fn new(report: fn(&str)) -> Self {
        Self { outage: Outage::None, has_explained_hold: false, report }
    }

    /// Like [`Driver::run_once`], but also wakes when there is something to report.
    pub fn run_once(&mut self, driver: &mut Driver, deadline: Option<Moment>) -> Result<()> {
        self.update(driver);
        driver.run_once(earliest([deadline, self.outage.deadline()]))?;
        self.update(driver);
        Ok(())
    }

    fn update(&mut self, driver: &Driver) {
        if let Some(line) = self.outage.update(&driver.session, driver.address(), driver.now()) {
            (self.report)(&line);
        }
        let is_waiting = driver.session.player().is_some_and(|player| player.pending().is_some());
        let hold =
            driver.session.host.progress().filter(|_| is_waiting).and_then(AdminProgress::notice);
        if !std::mem::replace(&mut self.has_explained_hold, hold.is_some())
            && let Some(notice) = hold
        {
            (self.report)(&notice);
        }
    }
}

#[derive(Clone, Copy, Default)]
enum Outage {
    #[default]
    None,
    Unreported {
        due: Moment,
    },
    Reported,
}

impl Outage {
    /// Follows the session's state, and returns a line for the user if there is news.
    fn update(&mut self, session: &Session, address: &Address, now: Moment) -> Option<String> {
        let is_silent = session.link.is_server_silent();
        if session.link.is_up() && !is_silent {
            let was_reported = matches!(std::mem::take(self), Self::Reported);
            return was_reported.then(|| format!("the server at {address} is back"));
        }
        let due = match *self {
            Self::None => now + QUIET_WAIT,
            Self::Unreported { due } => due,
            Self::Reported => return None,
        };
        if now < due && !is_silent {
            *self = Self::Unreported { due };
            return None;
        }
        *self = Self::Reported;
        Some(format!("the server at {address} is not answering; still waiting"))
    }

    fn deadline(&self) -> Option<Moment> {
        if let Self::Unreported { due } = *self { Some(due) } else { None }
    }
}
