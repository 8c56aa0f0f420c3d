//! What the server tells its host.

use std::fmt;
use std::path::PathBuf;

use super::front::Peer;
use crate::model::{AddressGroup, Invitation, Name, text};
use crate::quiz::QuizEvent;

/// Something that the host would want to know.
#[derive(Clone, Debug, PartialEq)]
pub enum LogLine {
    Joined {
        name: Name,
        peer: Peer,
        online: u32,
    },
    Left {
        name: Name,
        online: u32,
    },
    Renamed {
        old: Name,
        new: Name,
    },
    TurnedAway {
        peer: Peer,
        why: String,
    },
    JoinRefused {
        name: Name,
        peer: Peer,
        why: String,
    },
    Admin {
        report: String,
        moderator: Option<Name>,
    },
    Quiz(QuizEvent),
    DiskFailed(String),
    DiskRecovered,
    CannotAccept(String),
    /// Something has happened to the canvas file, or to a file beside it.
    FileNotice(String),
    /// The server has stopped, and this file has the whole canvas.
    Saved(PathBuf),
    /// The machine's address has changed.
    NewInvitation(Invitation),
    /// Stands for `count` lines that were left out.
    Summary {
        count: u64,
        last: Box<LogLine>,
    },
}

impl LogLine {
    /// For a line that a peer can cause at will, the peer's address if that is known.
    pub fn cause(&self) -> Option<Option<AddressGroup>> {
        match self {
            Self::Joined { peer, .. }
            | Self::JoinRefused { peer, .. }
            | Self::TurnedAway { peer, .. } => Some(Some(peer.address.into())),
            Self::Left { .. } | Self::Renamed { .. } | Self::CannotAccept(_) => Some(None),
            _ => None,
        }
    }

    /// Whether a host who is playing, and reads no log, has to be shown it.
    pub fn is_serious(&self) -> bool {
        matches!(
            self,
            Self::DiskFailed(_) | Self::DiskRecovered | Self::CannotAccept(_) | Self::FileNotice(_)
        )
    }
}

impl fmt::Display for LogLine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Joined { name, peer, online } => {
                write!(f, "{name} joined from {peer} ({online} online)")
            }
            Self::Left { name, online } => write!(f, "{name} left ({online} online)"),
            Self::Renamed { old, new } => write!(f, "{old} has changed their name to {new}"),
            Self::JoinRefused { name, peer, why, .. } => {
                write!(f, "{name} at {peer} was told: {why}")
            }
            Self::TurnedAway { peer, why } => write!(f, "turned away {peer}, who was told: {why}"),
            Self::Admin { report, moderator: None } => write!(f, "host: {report}"),
            Self::Admin { report, moderator: Some(name) } => {
                write!(f, "moderator {name}: {report}")
            }
            Self::Quiz(event) => write!(f, "quiz: {}", event.commentary().join(" ")),
            Self::DiskFailed(why) => write!(f, "{why}; placing is refused meanwhile"),
            Self::FileNotice(notice) => f.write_str(notice),
            Self::Saved(path) => write!(f, "the canvas is saved in {}", path.display()),
            Self::DiskRecovered => write!(f, "the disk works again"),
            Self::CannotAccept(why) => write!(f, "cannot take new connections for now: {why}"),
            Self::NewInvitation(invitation) => {
                let ways = invitation.lines().join(" or ");
                write!(f, "the network has changed; players now join with: {ways}")
            }
            Self::Summary { count, last } => {
                write!(f, "{} left out, the last of them: {last}", text::count(*count, "line"))
            }
        }
    }
}
