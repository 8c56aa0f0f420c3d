//! A terminal's answers to queries. termina drops most of them, and reads kitty's as keys.

use ratatui::layout::Size;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Reply {
    /// The primary device attributes, which nearly every terminal gives.
    Attributes {
        has_sixel: bool,
    },
    /// Its name and version.
    Name(String),
    /// It takes pictures by the kitty protocol.
    Kitty,
    /// In dots.
    CellSize(Size),
    WindowSize(Size),
    /// Its mouse can report dots.
    DotMouse,
    /// How many colours one sixel picture may have.
    SixelColors(u16),
    /// It has worked off all that came before the query.
    Status,
    /// The window has been brought to the front.
    Focus,
}

impl Reply {
    /// Reads a control sequence or string, without its first Escape and without a string's terminator.
    pub fn parse(sequence: &[u8]) -> Option<Self> {
        let text = str::from_utf8(sequence).ok()?;
        if let Some(name) = text.strip_prefix("P>|") {
            return Some(Self::Name(name.to_ascii_lowercase()));
        }
        if let Some(answer) = text.strip_prefix("_G") {
            return answer.ends_with(";OK").then_some(Self::Kitty);
        }
        let body = text.strip_prefix('[')?;
        let (is_private, body) = body.strip_prefix('?').map_or((false, body), |rest| (true, rest));
        let (numbers, command) =
            body.split_at(body.find(|c: char| !c.is_ascii_digit() && c != ';')?);
        let numbers = Vec::from_iter(numbers.split(';').map(|it| it.parse::<u16>().unwrap_or(0)));
        Some(match (is_private, &numbers[..], command) {
            (true, [_, features @ ..], "c") => {
                Self::Attributes { has_sixel: features.contains(&4) }
            }
            (true, [1016, 1..=3], "$y") => Self::DotMouse,
            (true, &[1, 0, colors], "S") => Self::SixelColors(colors),
            (false, &[4, height, width], "t") => Self::WindowSize(Size::new(width, height)),
            (false, &[6, height, width], "t") => Self::CellSize(Size::new(width, height)),
            (false, [0], "n") => Self::Status,
            (false, [0], "I") => Self::Focus,
            _ => return None,
        })
    }
}
