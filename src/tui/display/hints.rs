//! Chooses how to draw on a terminal from its environment variables.

use super::probe::GraphicsChoice;
use crate::tui::theme::ColorDepth;

/// A value of `TERM` or `COLORTERM` that contains one of these has truecolor.
const TRUECOLOR_NAMES: [&str; 8] =
    ["truecolor", "24bit", "direct", "kitty", "alacritty", "ghostty", "wezterm", "foot"];

#[derive(Clone, Copy, Debug)]
pub struct DisplayOptions {
    pub depth: ColorDepth,
    pub graphics: GraphicsChoice,
}

#[derive(Default)]
pub struct DisplayHints {
    /// What the user has chosen.
    pub depth: Option<ColorDepth>,
    pub graphics: GraphicsChoice,
    is_named_tmux: bool,
    has_truecolor: bool,
    /// tmux, too, often calls its terminal `screen`.
    is_named_screen: bool,
    is_in_screen: bool,
    is_in_tmux: bool,
}

impl DisplayHints {
    pub const DEPTH_VARIABLE: &str = "TERMPLACE_COLOR_DEPTH";
    pub const GRAPHICS_VARIABLE: &str = "TERMPLACE_GRAPHICS";

    /// Takes any variable, in any order. Those that say nothing about the terminal are ignored.
    pub fn add(&mut self, name: &str, value: &str) {
        let names_truecolor = || TRUECOLOR_NAMES.iter().any(|it| value.contains(it));
        match name {
            _ if value.is_empty() => {}
            Self::DEPTH_VARIABLE => self.depth = value.parse().ok(),
            Self::GRAPHICS_VARIABLE => self.graphics = value.parse().unwrap_or_default(),
            "TERM" if value.starts_with("tmux") => {
                self.is_named_tmux = true;
                self.has_truecolor |= names_truecolor();
            }
            "TERM" if value.starts_with("screen") => self.is_named_screen = true,
            "TERM" | "COLORTERM" => self.has_truecolor |= names_truecolor(),
            "WT_SESSION" => self.has_truecolor = true,
            "STY" => self.is_in_screen = true,
            "TMUX" => self.is_in_tmux = true,
            _ => {}
        }
    }

    pub fn options(&self) -> DisplayOptions {
        // These two pass no pictures on, and show the query for them as a title.
        let is_multiplexer = self.is_named_screen || self.is_named_tmux;
        let graphics = match self.graphics {
            GraphicsChoice::Auto if is_multiplexer => GraphicsChoice::Off,
            chosen => chosen,
        };
        DisplayOptions { depth: self.depth(), graphics }
    }

    fn depth(&self) -> ColorDepth {
        // GNU screen passes on the variables of the terminal around it, but garbles truecolor. It
        // makes no difference whether a tmux runs inside it or around it.
        let may_pass_screen = self.is_in_screen || (self.is_named_screen && !self.is_in_tmux);
        match self.depth {
            Some(depth) => depth,
            None if self.has_truecolor && !may_pass_screen => ColorDepth::True,
            None => ColorDepth::Indexed,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::ColorDepth::{Indexed, True};
    use super::*;

    #[test]
    fn truecolor_is_used_where_it_is_claimed_and_screen_is_not_in_the_way() {
        for (variables, depth) in [
            ("TERM=xterm-256color", Indexed),
            ("TERM=xterm-256color COLORTERM=truecolor STY=", True),
            ("TERM=xterm-kitty", True),
            ("WT_SESSION=1", True),
            ("WT_SESSION=1 STY=1", Indexed),
            ("TERM=xterm-256color COLORTERM=truecolor STY=1", Indexed),
            ("TERM=screen.xterm-kitty", Indexed),
            ("TERM=screen COLORTERM=truecolor", Indexed),
            ("TERM=screen COLORTERM=truecolor TMUX=1", True),
            ("TERM=tmux-256color COLORTERM=truecolor", True),
            ("TERM=tmux-256color COLORTERM=truecolor TMUX=1 STY=1", Indexed),
            ("TERM=screen COLORTERM=truecolor TMUX=1 STY=1", Indexed),
            ("TERMPLACE_COLOR_DEPTH=truecolor TERM=screen STY=1", True),
            ("TERMPLACE_COLOR_DEPTH=256 TERM=xterm-kitty", Indexed),
            ("TERMPLACE_COLOR_DEPTH=many TERM=xterm-kitty", True),
        ] {
            let mut hints = DisplayHints::default();
            for (name, value) in variables.split(' ').filter_map(|it| it.split_once('=')) {
                hints.add(name, value);
            }
            assert_eq!(hints.depth(), depth, "{variables}");
        }
    }
}
