//! Reading the history for people: any moment's picture, a pixel's story, and whose the pixels are.

mod authors;
mod frames;
mod key_frames;
mod readers;
mod steps;
#[cfg(test)]
mod tests;
mod timeline;

pub use authors::Authors;
pub use frames::Frames;
pub use key_frames::KeyFrame;
pub use readers::Readers;
pub use timeline::Timeline;
