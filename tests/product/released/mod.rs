//! What a released version did, which programs written against it rely on. tests/fixtures has the
//! recordings.

mod canvas;
mod output;

use crate::support::fixture_path;

fn fixture(name: &str) -> String {
    std::fs::read_to_string(fixture_path(name)).unwrap()
}

/// The lines that are neither empty nor comments, each with its number.
fn entries(text: &str) -> impl Iterator<Item = (usize, &str)> {
    (1..).zip(text.lines()).filter(|(_, line)| !line.is_empty() && !line.starts_with('#'))
}
