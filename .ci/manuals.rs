//! Writes the man pages and the completion scripts of a release archive into a folder.

use std::path::PathBuf;
use std::{env, fs, io};

use clap::ValueEnum;
use clap_complete::Shell;

fn main() -> io::Result<()> {
    let folder = env::args_os().nth(1).ok_or_else(|| io::Error::other("usage: manuals FOLDER"))?;
    let [pages, scripts] =
        ["man/man1", "completions"].map(|name| PathBuf::from(&folder).join(name));
    let mut command = termplace::internal::command();

    fs::create_dir_all(&pages)?;
    clap_mangen::generate_to(command.clone(), &pages)?;

    fs::create_dir_all(&scripts)?;
    for &shell in Shell::value_variants() {
        clap_complete::generate_to(shell, &mut command, "termplace", &scripts)?;
    }
    Ok(())
}
