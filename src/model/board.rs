//! What there is to know about a canvas besides its pixels.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{
    Canvas, CanvasId, ColorIndex, Conditions, Ending, Moment, Name, Pace, Palette, Pixel, Size,
    Timed, limits, ms, read,
};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Board {
    pub id: CanvasId,
    pub size: Size,
    pub palette: Palette,
    pub settings: Settings,
    pub conditions: Conditions,
    /// In the order in which they were added.
    #[serde(deserialize_with = "read::list::<{ limits::TEAMS }, _, _>")]
    pub teams: Vec<Name>,
    /// It may name a team that has been removed, and so could come back.
    #[serde(deserialize_with = "read::list::<{ limits::TEAMS }, _, _>")]
    pub team_colors: Vec<(Name, ColorIndex)>,
    /// From 1.
    pub round: u32,
}

impl Board {
    /// With the default settings, and open to all.
    pub fn new(id: CanvasId, size: Size, palette: Palette) -> Self {
        let (settings, conditions, teams, team_colors) = Default::default();
        Self { id, size, palette, settings, conditions, teams, team_colors, round: 1 }
    }

    pub fn team_color(&self, team: &Name) -> Option<ColorIndex> {
        self.team_colors.iter().find(|it| it.0 == *team).map(|it| it.1)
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

impl Timed for Board {
    fn moment(&mut self) -> Option<&mut Moment> {
        if let Ending::At(end) = &mut self.conditions.ending { Some(end) } else { None }
    }
}

/// The host's choices that can change during a canvas's life.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Settings {
    #[serde(deserialize_with = "read::line::<{ limits::TITLE_COLUMNS }, _>")]
    pub title: String,
    pub pace: Pace,
}

/// Who is connected. A player counts once, however many connections they have.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Online {
    pub players: u32,
    pub watchers: u32,
}

/// Who painted a pixel, and how long ago.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Authorship {
    #[serde(deserialize_with = "read::line::<{ limits::NAME_COLUMNS }, _>")]
    pub name: String,
    #[serde(rename = "age_ms", with = "ms")]
    pub age: Duration,
}

#[cfg(test)]
impl Board {
    /// A canvas in the 2017 palette with the default settings.
    pub fn example(size: &str) -> Self {
        Self::new(CanvasId([7; 16]), size.parse().unwrap(), crate::formats::palette::default())
    }
}
