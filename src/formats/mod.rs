//! Other programs' files: palettes, images and datasets.

pub mod palette;
pub mod picture;
