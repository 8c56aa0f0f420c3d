//! Other programs' files: palettes, images and datasets.

pub mod palette;
