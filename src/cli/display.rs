//! The options of the commands that draw in the terminal.

use std::env;
use std::str::FromStr;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::error::{Error, Result};
use crate::tui::{ColorDepth, DisplayHints, DisplayOptions, GraphicsChoice};

#[derive(Args)]
pub struct DisplayArgs {
    /// The colours to draw with [default: $TERMPLACE_COLOR_DEPTH, or what the terminal has]
    #[arg(long, value_name = "DEPTH")]
    #[arg(value_parser = PossibleValuesParser::new(["256", "truecolor"]).try_map(|it| it.parse::<ColorDepth>()))]
    color_depth: Option<ColorDepth>,
    /// How to show true pixels [default: $TERMPLACE_GRAPHICS, or auto, which asks the terminal]
    #[arg(long, value_name = "HOW")]
    #[arg(value_parser = PossibleValuesParser::new(["auto", "kitty", "sixel", "off"]).try_map(|it| it.parse::<GraphicsChoice>()))]
    graphics: Option<GraphicsChoice>,
}

impl DisplayArgs {
    /// The first of its flags that is given.
    pub fn given(&self) -> Option<&'static str> {
        self.color_depth.map(|_| "--color-depth").or(self.graphics.map(|_| "--graphics"))
    }

    /// The variables are read here and not by clap, so that a bad one troubles no other command.
    pub fn options(&self) -> Result<DisplayOptions> {
        let mut hints = DisplayHints::default();
        for (name, value) in env::vars_os() {
            hints.add(&name.to_string_lossy(), &value.to_string_lossy());
        }
        hints.depth = flag_or_variable(self.color_depth, DisplayHints::DEPTH_VARIABLE)?;
        hints.graphics =
            flag_or_variable(self.graphics, DisplayHints::GRAPHICS_VARIABLE)?.unwrap_or_default();
        Ok(hints.options())
    }
}

fn flag_or_variable<T: FromStr<Err = &'static str>>(
    flag: Option<T>,
    name: &str,
) -> Result<Option<T>> {
    let value = env::var_os(name).unwrap_or_default();
    match value.to_string_lossy() {
        value if flag.is_some() || value.is_empty() => Ok(flag),
        value => value
            .parse()
            .map(Some)
            .map_err(|why| Error::bad_input(format!("bad {name} '{value}': {why}"))),
    }
}
