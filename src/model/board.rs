//! What there is to know about a canvas besides its pixels.

use std::time::Duration;

use super::{Canvas, CanvasId, Conditions, Name, Pace, Palette, Pixel, Size};

#[derive(Clone, Debug, PartialEq)]
pub struct Board {
    pub id: CanvasId,
    pub size: Size,
    pub palette: Palette,
    pub settings: Settings,
    pub conditions: Conditions,
    /// In the order in which they were added.
    pub teams: Vec<Name>,
    /// From 1.
    pub round: u32,
}

impl Board {
    /// With the default settings, and open to all.
    pub fn new(id: CanvasId, size: Size, palette: Palette) -> Self {
        let (settings, conditions, teams) = Default::default();
        Self { id, size, palette, settings, conditions, teams, round: 1 }
    }

    pub fn blank_canvas(&self) -> Canvas {
        Canvas::filled(self.size, self.palette.blank())
    }

    /// A team's name as the host has written it, or else a message that lists the teams.
    pub fn find_team(&self, name: &Name) -> Result<&Name, String> {
        self.teams.iter().find(|team| team.key() == name.key()).ok_or_else(|| match Vec::from_iter(
            self.teams.iter().map(Name::as_str),
        )
        .join(", ")
        {
            none if none.is_empty() => format!("there is no team {name}, nor any other"),
            teams => format!("there is no team {name}; the teams are {teams}"),
        })
    }

    pub fn fits(&self, pixel: Pixel) -> bool {
        self.size.contains(pixel.position) && self.palette.contains(pixel.color)
    }
}

/// The host's choices that can change during a canvas's life.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Settings {
    pub title: String,
    pub pace: Pace,
}

/// Who is connected. A player counts once, however many connections they have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Online {
    pub players: u32,
    pub watchers: u32,
}

/// Who painted a pixel, and how long ago.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Authorship {
    pub name: String,
    pub age: Duration,
}

#[cfg(test)]
impl Board {
    /// A canvas in the 2017 palette with the default settings.
    pub fn example(size: &str) -> Self {
        Self::new(CanvasId([7; 16]), size.parse().unwrap(), crate::formats::palette::default())
    }
}
