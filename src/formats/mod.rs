//! Other programs' files: palettes, images, QR codes, datasets and question packs.

pub mod dataset;
pub mod indexed_image;
pub mod lines;
pub mod pack;
pub mod palette;
pub mod picture;
pub mod qr;
pub mod status;
pub mod timelapse;
