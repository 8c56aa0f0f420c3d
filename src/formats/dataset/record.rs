//! The unit that the reader yields and the sorter sorts.

use crate::model::{Pixel, WallTime};

/// One pixel of a dataset.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record {
    pub at: WallTime,
    /// A hash of the author's id.
    pub author: u64,
    pub pixel: Pixel,
}
