//! A place in a ranking.

use ratatui::text::Span;

use crate::tui::theme;

/// A place in a ranking, in gold, silver or bronze if it is one of the first three.
pub fn medal(place: usize) -> Span<'static> {
    let metal = [theme::WARNING, theme::TEXT, theme::BRONZE].get(place.wrapping_sub(1)).copied();
    Span::styled(format!("{place:>2} "), metal.map_or(theme::QUIET, theme::badge))
}

/// The same, but nobody has a place without a pixel.
pub fn medal_for(place: usize, has_scored: bool) -> Span<'static> {
    if has_scored { medal(place) } else { Span::styled(" - ", theme::QUIET) }
}
