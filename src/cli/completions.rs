//! `termplace completions`

use std::io::{self, Write};

use clap::Args;
use clap_complete::Shell;

use super::output;
use crate::error::Result;

const EXAMPLES: &str = "\
Examples:
  termplace completions bash > ~/.local/share/bash-completion/completions/termplace
  termplace completions zsh > ~/.zfunc/_termplace          with ~/.zfunc in $fpath
  termplace completions fish > ~/.config/fish/completions/termplace.fish";

/// Print a script that makes a shell complete termplace's commands
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Completions {
    /// The shell that will read the script
    #[arg(ignore_case = true)]
    shell: Shell,
}

impl Completions {
    pub(super) fn run(self, mut command: clap::Command) -> Result<()> {
        // clap_complete panics if a write fails, so it writes to memory.
        let mut script = Vec::new();
        clap_complete::generate(self.shell, &mut command, "termplace", &mut script);
        output::check_stdout(io::stdout().write_all(&script))
    }
}
