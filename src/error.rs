//! The one error type, shared by the public API and the command line.

use std::fmt;

use crate::model::{Reason, Refusal, Report};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// What went wrong, as a sentence for a person and a [`ErrorKind`] for a program.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    /// The server's, if it has refused.
    reason: Option<Reason>,
}

/// The broad cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The network or a disk failed. The same call may work later.
    Failed,
    /// An address, name, colour or file cannot be used.
    BadInput,
    /// The server said no: the pixel is off the canvas, say, or the server is full.
    Refused,
    /// The server said not yet: the player has no turn.
    Locked,
}

impl Error {
    /// The broad cause.
    pub fn kind(&self) -> ErrorKind {
        self.kind
    }

    pub(crate) fn exit_code(&self) -> u8 {
        match self.kind {
            ErrorKind::Failed => 1,
            ErrorKind::BadInput => 2,
            ErrorKind::Refused | ErrorKind::Locked => 3,
        }
    }

    /// Adds what to do about it.
    pub(crate) fn advise(self, advice: &str) -> Self {
        Self { message: format!("{}; {advice}", self.message), ..self }
    }

    pub(crate) fn failed(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::Failed, message: message.into(), reason: None }
    }

    pub(crate) fn canvas_changed() -> Self {
        Self::failed("the server has changed to another canvas")
    }

    pub(crate) fn bad_input(message: impl Into<String>) -> Self {
        Self { kind: ErrorKind::BadInput, message: message.into(), reason: None }
    }

    pub(crate) fn refused(refusal: Refusal) -> Self {
        let kind = match refusal.reason {
            Reason::Locked => ErrorKind::Locked,
            Reason::Stopping
            | Reason::Version
            | Reason::Protocol
            | Reason::TooSlow
            | Reason::Cancelled
            | Reason::Storage => ErrorKind::Failed,
            _ => ErrorKind::Refused,
        };
        Self { kind, message: refusal.message, reason: Some(refusal.reason) }
    }

    /// A report, unless it is a refusal.
    pub(crate) fn check(report: Report) -> Result<Report> {
        if let Report::Refused(why) = report { Err(Self::refused(why)) } else { Ok(report) }
    }

    pub(crate) fn wrong_report() -> Self {
        Self::failed("the server has answered another question")
    }

    pub(crate) fn refusal(&self) -> Option<Refusal> {
        self.reason.map(|reason| Refusal::new(reason, &self.message))
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl std::error::Error for Error {}

/// Turns any error into an [`Error`] that starts with what was being done.
pub(crate) trait Context<T> {
    fn or_failed(self, doing: impl fmt::Display) -> Result<T>;
    fn or_bad_input(self, doing: impl fmt::Display) -> Result<T>;
}

impl<T, E: fmt::Display> Context<T> for std::result::Result<T, E> {
    fn or_failed(self, doing: impl fmt::Display) -> Result<T> {
        self.map_err(|cause| Error::failed(format!("{doing}: {cause}")))
    }

    fn or_bad_input(self, doing: impl fmt::Display) -> Result<T> {
        self.map_err(|cause| Error::bad_input(format!("{doing}: {cause}")))
    }
}
