//! Other programs' files: palettes, images, QR codes, datasets and question packs.

mod csv_cell;
pub mod dataset;
mod encoding;
mod image_file;
pub mod indexed_image;
pub mod pack;
pub mod palette;
pub mod picture;
pub mod pixel;
pub mod plan;
pub mod qr;
pub mod quiz_results;
pub mod report;
pub mod rows;
mod standings;
pub mod status;
pub mod timelapse;

pub use image_file::is_image;
