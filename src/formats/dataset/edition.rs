//! What differs between the three years, and how a header tells them apart.

use super::fields::{parse_whole, split};
use crate::formats::palette;
use crate::model::{ColorIndex, Palette, Rgb, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Edition {
    pub year: u16,
    size: (u32, u32),
    palette: &'static str,
    /// Where the dataset's 0,0 is on the canvas.
    pub(super) origin: (i64, i64),
}

const PLACE_2017: Edition =
    Edition { year: 2017, size: (1000, 1000), palette: "place2017", origin: (0, 0) };
const PLACE_2022: Edition =
    Edition { year: 2022, size: (2000, 2000), palette: "place2022", origin: (0, 0) };
const PLACE_2023: Edition =
    Edition { year: 2023, size: (3000, 2000), palette: "place2022", origin: (1500, 1000) };

/// The names of the columns for time, user, colour, x and y.
const HEADERS: [(Edition, [&str; 5]); 4] = [
    (PLACE_2017, ["ts", "user", "color", "x_coordinate", "y_coordinate"]),
    (PLACE_2017, ["ts", "user_hash", "color", "x_coordinate", "y_coordinate"]),
    (PLACE_2022, ["timestamp", "user_id", "pixel_color", "coordinate", "coordinate"]),
    (PLACE_2023, ["timestamp", "user", "pixel_color", "coordinate", "coordinate"]),
];

impl Edition {
    pub fn size(self) -> Size {
        Size::new(self.size.0, self.size.1).expect("reddit's canvases are within the limit")
    }

    pub fn palette(self) -> Palette {
        palette::built_in(self.palette).expect("reddit's palettes are built in")
    }

    pub(super) fn color(self, cell: &str, palette: &Palette) -> Option<ColorIndex> {
        match self {
            PLACE_2017 => parse_whole(cell).map(ColorIndex).filter(|&it| palette.contains(it)),
            _ => palette.by_rgb(Rgb::from_hex(cell)?),
        }
    }
}

/// Which column holds what.
pub struct Header {
    pub edition: Edition,
    pub separator: u8,
    pub columns: usize,
    pub time: usize,
    pub user: usize,
    pub color: usize,
    /// The columns of x and of y, which from 2022 on are one.
    pub place: [usize; 2],
}

impl Header {
    /// The columns may be in any order and letter case, with others among them.
    pub fn recognize(line: &str) -> Option<Self> {
        [b',', b';', b'\t', b'|'].into_iter().find_map(|separator| {
            let cells = split(line, separator);
            let names: Vec<String> =
                cells.iter().map(|it| it.to_lowercase().replace(' ', "_")).collect();
            HEADERS.iter().find_map(|&(edition, wanted)| {
                let [time, user, color, x, y] =
                    wanted.map(|name| names.iter().position(|it| it == name));
                let (time, user, color, place) = (time?, user?, color?, [x?, y?]);
                Some(Self { edition, separator, columns: cells.len(), time, user, color, place })
            })
        })
    }
}
