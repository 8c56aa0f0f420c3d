//! Finds out whether and how a terminal shows pictures, by asking it.

use std::str::FromStr;

use ratatui::layout::Size;

use super::WindowSize;
use super::reply::Reply;
use crate::tui::zoom::Resolution;

/// The window's size and a cell's, in dots.
pub const SIZE_QUERIES: &str = "\x1b[14t\x1b[16t";
/// The name, the mouse's dots, sixel's colours and the kitty protocol. Some terminals take the last
/// for a title, so a title follows it.
pub const OTHER_QUERIES: &str = "\x1b[>0q\x1b[?1016$p\x1b[?1;1;0S\
    \x1b_Gi=31,s=1,v=1,a=q,t=d,f=24;AAAA\x1b\\\x1b]2;termplace\x07";

/// For a terminal that is forced to show pictures, and tells no size. Windows Terminal always has it.
const USUAL_CELL: Size = Size::new(10, 20);
const MOST_COLORS: u16 = 256;

/// What `--graphics` asks for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum GraphicsChoice {
    #[default]
    Auto,
    Kitty,
    Sixel,
    Off,
}

impl FromStr for GraphicsChoice {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        match text {
            "auto" => Ok(Self::Auto),
            "kitty" => Ok(Self::Kitty),
            "sixel" => Ok(Self::Sixel),
            "off" => Ok(Self::Off),
            _ => Err("use auto, kitty, sixel or off"),
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Protocol {
    Kitty,
    Sixel { colors: u16 },
}

/// How a terminal shows pictures.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Graphics {
    pub protocol: Protocol,
    pub resolution: Resolution,
    /// The number that the mouse reports for the first dot.
    pub first_dot: i32,
    /// xterm keeps only its latest 16 pictures, and loses the rest when its window is covered.
    pub forgets: bool,
}

/// What a terminal has said of itself so far.
#[derive(Default)]
pub struct Probe {
    /// Whether the answer to the last query has come.
    pub is_answered: bool,
    name: String,
    has_kitty: bool,
    has_sixel: bool,
    has_dot_mouse: bool,
    sixel_colors: Option<u16>,
    cell: Option<Size>,
    cell_by_window: Option<Size>,
}

impl Probe {
    pub fn handle_reply(&mut self, reply: Reply, window: WindowSize) {
        match reply {
            Reply::Attributes { has_sixel } => {
                (self.is_answered, self.has_sixel) = (true, has_sixel)
            }
            Reply::Name(name) => self.name = name,
            Reply::Kitty => self.has_kitty = true,
            Reply::DotMouse => self.has_dot_mouse = true,
            Reply::SixelColors(colors) => self.sixel_colors = Some(colors).filter(|&it| it > 1),
            Reply::CellSize(cell) => self.cell = plausible(cell),
            Reply::WindowSize(dots) => self.cell_by_window = cell_of(WindowSize { dots, ..window }),
            Reply::Status | Reply::Focus => {}
        }
    }

    /// `None` if the canvas is to be drawn in cells.
    pub fn graphics(&self, choice: GraphicsChoice, window: WindowSize) -> Option<Graphics> {
        let sixel =
            Protocol::Sixel { colors: self.sixel_colors.unwrap_or(MOST_COLORS).min(MOST_COLORS) };
        let cell = self.cell.or_else(|| cell_of(window)).or(self.cell_by_window);
        let protocol = match choice {
            GraphicsChoice::Kitty => Protocol::Kitty,
            GraphicsChoice::Sixel => sixel,
            GraphicsChoice::Off => return None,
            // tmux may have sixel while the terminal around it has not.
            GraphicsChoice::Auto if cell.is_none() || self.name.starts_with("tmux") => return None,
            // Terminals that have both draw text over kitty's pictures wrongly.
            GraphicsChoice::Auto if self.has_sixel => sixel,
            GraphicsChoice::Auto if self.has_kitty => Protocol::Kitty,
            GraphicsChoice::Auto => return None,
        };
        let resolution =
            Resolution { cell: cell.unwrap_or(USUAL_CELL), reports_dots: self.has_dot_mouse };
        // xterm.js, in some versions, gives no name.
        let counts_from_zero = self.name.is_empty()
            || ["kitty", "ghostty", "xterm.js"].iter().any(|it| self.name.starts_with(it));
        let forgets = self.name.starts_with("xterm(");
        Some(Graphics { protocol, resolution, first_dot: (!counts_from_zero).into(), forgets })
    }
}

fn cell_of(WindowSize { cells, dots }: WindowSize) -> Option<Size> {
    plausible(Size::new(
        dots.width.checked_div(cells.width)?,
        dots.height.checked_div(cells.height)?,
    ))
}

fn plausible(cell: Size) -> Option<Size> {
    let is_upright = (cell.width..=cell.width.saturating_mul(4)).contains(&cell.height);
    ((3..=64).contains(&cell.width) && cell.height <= 128 && is_upright).then_some(cell)
}
