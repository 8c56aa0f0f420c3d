//! The server's memory with 100 SSH guests on a 1000x1000 canvas of noise. Linux only.
//!
//! `cargo bench --bench guests`

#[path = "../product/support/guest.rs"]
mod guest;

use std::io::{BufRead, BufReader};
use std::process::{Command, Stdio};

use guest::Guest;

const BINARY: &str = env!("CARGO_BIN_EXE_termplace");
const GUESTS: u8 = 100;

fn main() -> Result<(), Box<dyn std::error::Error>> {
    for size in [(80, 24), (120, 40), (200, 60)] {
        let home = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
        let termplace = |line: &str| {
            let mut command = Command::new(BINARY);
            command
                .args(line.split(' '))
                .current_dir(&home)
                .env("TERMPLACE_HOME", home.path())
                .stderr(Stdio::null());
            command
        };
        let mut random = fastrand::Rng::with_seed(1);
        image::RgbImage::from_fn(1000, 1000, |_, _| [(); 3].map(|()| random.u8(..2) * 255).into())
            .save(home.path().join("noise.png"))?;
        termplace("import noise.png --file canvas").output()?;
        let flags = "--json --bind 127.0.0.1 --port 0 --ssh-port 0 --players-per-address 200";
        let mut server =
            termplace(&format!("serve canvas {flags}")).stdout(Stdio::piped()).spawn()?;
        let banner = BufReader::new(server.stdout.take().ok_or("no output")?)
            .lines()
            .next()
            .ok_or("no banner")??;
        let port = serde_json::from_str::<serde_json::Value>(&banner)?["ssh_port"]
            .as_u64()
            .ok_or("no port")? as u16;
        let before = peak_mb(server.id())?;

        let mut guests = Vec::from_iter(
            (1..=GUESTS).map(|key| Guest::connect(port, "guest", key, size, 2 << 20)),
        );
        for (number, guest) in guests.iter().enumerate() {
            guest.expect(&format!("{GUESTS} online"));
            guest.send(&format!("g{},500\r\r\rf", 450 + number));
            guest.expect("zoom");
        }
        println!(
            "{}x{} terminals: {} MB at most, from {before} MB with no guest",
            size.0,
            size.1,
            peak_mb(server.id())?
        );
        guests.iter().for_each(|guest| guest.send("q"));
        assert!(guests.iter_mut().all(|guest| guest.exit_code() == Some(0)));
        server.kill().and_then(|()| server.wait())?;
    }
    Ok(())
}

fn peak_mb(process: u32) -> Result<u64, Box<dyn std::error::Error>> {
    let status = std::fs::read_to_string(format!("/proc/{process}/status"))?;
    let peak = status.lines().find_map(|line| line.strip_prefix("VmHWM:")).ok_or("no VmHWM")?;
    Ok(peak.trim().trim_end_matches(" kB").parse::<u64>()? / 1000)
}
