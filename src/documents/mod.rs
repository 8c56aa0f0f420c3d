//! The files that are made from a history for people to keep, by a command or by a server.

pub mod report;
pub mod timelapse;
