//! What players' requests lead to.

use super::devices::Device;
use super::players::{Account, LastSeen, Membership, Player};
use crate::model::{DeviceId, Name, Now, Pixel, PlayerId, QuizNote, Turns, WallTime};

/// A fact. It carries its whole outcome, so applying it never needs the rules.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Registered {
        id: PlayerId,
        player: Box<Player>,
        at: Now,
    },
    Placed {
        by: PlayerId,
        pixel: Pixel,
        account: Account,
        at: Now,
    },
    /// `pixel` is what the player's placement had covered.
    Undone {
        by: PlayerId,
        pixel: Pixel,
        account: Account,
        at: Now,
    },
    /// An answer in a quiz has been judged. If it was right, `turns` has its bonus pixel.
    Scored {
        id: PlayerId,
        points: i32,
        turns: Turns,
        at: Now,
    },
    /// Its points are an event of their own.
    Quiz(QuizNote),
    PickedTeam {
        id: PlayerId,
        membership: Membership,
        account: Account,
        at: Now,
    },
    Left {
        id: PlayerId,
        seen: LastSeen,
    },
    /// The addresses from before this time are no longer needed.
    Forgot(WallTime),
    Linked(Device),
    /// Only the device's kind, its trust and its time count.
    Used(Device),
    /// By its own player.
    Revoked(DeviceId),
    Renamed {
        id: PlayerId,
        name: Name,
    },
}

impl Event {
    /// What it paints, if anything.
    pub fn pixel(&self) -> Option<Pixel> {
        match self {
            Self::Placed { pixel, .. } | Self::Undone { pixel, .. } => Some(*pixel),
            _ => None,
        }
    }
}
