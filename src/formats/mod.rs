//! Other programs' files: palettes, images and datasets.

pub mod dataset;
pub mod lines;
pub mod palette;
pub mod picture;
pub mod stencil;
pub mod timelapse;
