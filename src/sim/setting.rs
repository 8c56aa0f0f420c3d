//! What all parts of the simulation agree on.

use crate::model::Moment;

pub const PLAYERS_PER_ADDRESS: u32 = 9;
/// The canvas spans two tiles, but all drawing is around the seam, so that players collide.
pub const SIZE: &str = "70x3";
pub const LARGEST_SIZE: &str = "72x4";
pub const COOLDOWNS_MS: [u64; 4] = [0, 300, 2000, 10_000];

/// A moment in whole milliseconds, rounded up as the time-out of a real poll is.
pub fn whole_ms(moment: Moment) -> u64 {
    moment.since(Moment::START).as_micros().div_ceil(1000) as u64
}
