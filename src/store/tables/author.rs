//! Who a placement is by, as one small number.

use crate::model::{Name, PlayerId};

/// SQLite stores a number of this many bits and a sign in six bytes.
const HASH_BITS: u32 = 47;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Author {
    Player(PlayerId),
    /// The host, by importing an image or by moderating.
    Host,
    /// Someone in an imported dataset, known by a hash of their id there.
    Imported(u64),
}

impl Author {
    pub fn to_column(self) -> i64 {
        match self {
            Self::Player(id) => id.0.into(),
            Self::Host => 0,
            Self::Imported(hash) => !((hash >> (u64::BITS - HASH_BITS)) as i64),
        }
    }

    pub fn from_column(column: i64) -> Self {
        match Self::player(column) {
            Some(id) => Self::Player(id),
            None if column < 0 => {
                Self::Imported((!column).cast_unsigned() << (u64::BITS - HASH_BITS))
            }
            None => Self::Host,
        }
    }

    /// The player that a stored author is, if any.
    pub fn player(column: i64) -> Option<PlayerId> {
        u32::try_from(column).ok().filter(|&id| id > 0).map(PlayerId)
    }

    /// What to call the author of a row that has no player.
    pub fn describe(column: i64) -> String {
        if column < 0 { format!("#{:012x}", !column) } else { Name::HOST.to_owned() }
    }
}
