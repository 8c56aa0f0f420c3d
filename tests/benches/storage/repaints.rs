//! How long admin commands that paint take, and how long they keep others waiting.

use std::error::Error;
use std::io;
use std::path::Path;
use std::process::Stdio;
use std::sync::atomic::{AtomicBool, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use termplace::Client;

use crate::binary::{serve, termplace};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

/// The time between two tries of those who measure their waits.
const PAUSE: Duration = Duration::from_millis(20);

/// Runs each of the `admin` commands while one player places and a script asks about a pixel.
pub fn measure(canvas: &Path, commands: &[&str]) -> io::Result<()> {
    let start = Instant::now();
    let mut export = termplace(canvas, "export --at 0s --file");
    export.arg(canvas).arg(canvas.with_extension("png")).stderr(Stdio::null()).output()?;
    println!("export --at over the whole history takes {:.2?}", start.elapsed());

    let (mut server, address) = serve(canvas, "--cooldown 0")?;
    let measured = commands.iter().try_for_each(|command| measure_one(canvas, &address, command));
    server.kill().and_then(|()| server.wait())?;
    measured.map_err(io::Error::other)
}

fn measure_one(canvas: &Path, address: &str, command: &str) -> Result<()> {
    let is_done = AtomicBool::new(false);
    let mut player = Client::connect(address)?;
    player.join("player")?;
    let mut colors = player.palette().into_iter().cycle();
    let place = || Ok(_ = player.place(0, 0, colors.next().ok_or("no colours")?)?);
    let get = || Ok(_ = termplace(canvas, &format!("get 0 0 --server {address}")).output()?);
    let start = Instant::now();
    let (answer, took, held, asked) = thread::scope(|scope| {
        let held = scope.spawn(|| longest_wait(&is_done, place));
        let asked = scope.spawn(|| longest_wait(&is_done, get));
        let mut admin = termplace(canvas, &format!("admin {command} --json --server {address}"));
        let answer = admin.output();
        let took = start.elapsed();
        is_done.store(true, Ordering::Relaxed);
        (answer, took, held.join().unwrap(), asked.join().unwrap())
    });
    let pixels = &serde_json::from_slice::<serde_json::Value>(&answer?.stdout)?["pixels"];
    let (held, asked) = (held?, asked?);
    let log_mb = std::fs::metadata(format!("{}-wal", canvas.display()))?.len() >> 20;
    println!(
        "{command}\n    {pixels} pixels in {took:.2?}: the search takes {:.2?}, placing is held for \
         {held:.2?}, `get` waits {asked:.0?} at most, and the log is left at {log_mb} MB",
        took.saturating_sub(held)
    );
    Ok(())
}

fn longest_wait(is_done: &AtomicBool, mut ask: impl FnMut() -> Result<()>) -> Result<Duration> {
    let mut longest = Duration::ZERO;
    while !is_done.load(Ordering::Relaxed) {
        let start = Instant::now();
        ask()?;
        longest = longest.max(start.elapsed());
        thread::sleep(PAUSE);
    }
    Ok(longest)
}
