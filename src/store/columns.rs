//! Values that have no SQL type of their own.

/// A short list, as one column of text with spaces between the items.
pub fn spaced(items: &[impl ToString]) -> String {
    Vec::from_iter(items.iter().map(ToString::to_string)).join(" ")
}
