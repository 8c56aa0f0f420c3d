//! The options of the commands that draw in the terminal.

use std::env;

use clap::Args;
use clap::builder::{PossibleValuesParser, TypedValueParser};

use crate::error::{Error, Result};
use crate::tui::{ColorDepth, DepthHints};

#[derive(Args)]
pub struct DisplayArgs {
    /// The colours to draw with [default: $TERMPLACE_COLOR_DEPTH, or what the terminal has]
    #[arg(long, value_name = "DEPTH")]
    #[arg(value_parser = PossibleValuesParser::new(["256", "truecolor"]).try_map(|it| it.parse::<ColorDepth>()))]
    color_depth: Option<ColorDepth>,
}

impl DisplayArgs {
    pub fn is_given(&self) -> bool {
        self.color_depth.is_some()
    }

    /// The variable is read here and not by clap, so that a bad one troubles no other command.
    pub fn depth(&self) -> Result<ColorDepth> {
        self.color_depth.map_or_else(depth_from_environment, Ok)
    }
}

fn depth_from_environment() -> Result<ColorDepth> {
    let mut hints = DepthHints::default();
    for (name, value) in env::vars_os() {
        let (name, value) = (name.to_string_lossy(), value.to_string_lossy());
        if name == DepthHints::VARIABLE
            && !value.is_empty()
            && let Err(why) = value.parse::<ColorDepth>()
        {
            return Err(Error::bad_input(format!("bad {name} '{value}': {why}")));
        }
        hints.add(&name, &value);
    }
    Ok(hints.depth())
}
