//! Running termplace, with a data folder beside the canvas.

use std::io::{BufRead, BufReader};
use std::path::Path;
use std::process::{Child, Command, Stdio};

pub fn termplace(canvas: &Path, arguments: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_termplace"));
    command
        .args(arguments.split_whitespace())
        .env("TERMPLACE_HOME", canvas.with_file_name("home"))
        .stdout(Stdio::piped());
    command
}

/// Returns once the server has printed its address.
pub fn serve(canvas: &Path, flags: &str) -> std::io::Result<(Child, String)> {
    let mut child = termplace(canvas, &format!("serve --json --bind 127.0.0.1 --port 0 {flags}"))
        .arg(canvas)
        .stderr(Stdio::null())
        .spawn()?;
    let banner = child.stdout.take().and_then(|out| BufReader::new(out).lines().next());
    let banner: serde_json::Value = serde_json::from_str(&banner.transpose()?.unwrap_or_default())?;
    Ok((child, banner["address"].as_str().unwrap_or_default().to_owned()))
}
