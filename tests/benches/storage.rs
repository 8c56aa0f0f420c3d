//! Import speed, bytes for each placement, start-up time and a large fill, on a generated 2022 dataset.
//!
//! `cargo bench --bench storage [-- ROWS]`

use std::fs::File;
use std::io::{BufRead, BufReader, BufWriter, Read, Write};
use std::net::TcpStream;
use std::path::Path;
use std::process::{Child, Command, Stdio};
use std::time::{Duration, Instant};

const BINARY: &str = env!("CARGO_BIN_EXE_termplace");
const COLORS: [&str; 8] =
    ["FF4500", "FFA800", "00CC78", "3690EA", "811E9F", "000000", "FFFFFF", "D4D7D9"];
const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

fn main() -> std::io::Result<()> {
    let rows = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(10_000_000_u64);
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let (dataset, canvas) = (folder.path().join("rows.csv"), folder.path().join("canvas"));
    generate(&dataset, rows)?;

    let (took, peak_mb) = import(&dataset, &canvas)?;
    println!(
        "import    {:.0} rows a second, peak memory {peak_mb} MB",
        rows as f64 / took.as_secs_f64()
    );
    println!("file      {:.1} bytes a placement", canvas.metadata()?.len() as f64 / rows as f64);
    println!("start-up  {:.0?} with a whole checkpoint", start_up(&canvas)?);
    // As far behind as a live server lets its checkpoint fall, and then some.
    let db = rusqlite::Connection::open(&canvas).map_err(std::io::Error::other)?;
    db.execute("UPDATE canvas SET checkpoint = max(0, checkpoint - 800000)", [])
        .map_err(std::io::Error::other)?;
    drop(db);
    println!("start-up  {:.0?} with 800,000 placements to replay", start_up(&canvas)?);
    let (took, stall) = fill(&canvas)?;
    println!(
        "fill      {took:.1?} for 1000x1000, while a new connection waits {stall:.1?} at most"
    );
    Ok(())
}

fn termplace(canvas: &Path, arguments: &str) -> Command {
    let mut command = Command::new(BINARY);
    command
        .args(arguments.split(' '))
        .env("TERMPLACE_HOME", canvas.with_file_name("home"))
        .stdout(Stdio::piped());
    command
}

/// Returns once the server has printed its address.
fn serve(canvas: &Path) -> std::io::Result<(Child, String)> {
    let mut child =
        termplace(canvas, "serve --json --bind 127.0.0.1 --port 0").arg(canvas).spawn()?;
    let banner = child.stdout.take().and_then(|out| BufReader::new(out).lines().next());
    let banner: serde_json::Value = serde_json::from_str(&banner.transpose()?.unwrap_or_default())?;
    Ok((child, banner["address"].as_str().unwrap_or_default().to_owned()))
}

/// The loop's longest stall shows as the longest wait for its greeting, tried every millisecond.
fn fill(canvas: &Path) -> std::io::Result<(Duration, Duration)> {
    let (mut server, address) = serve(canvas)?;
    let _follower = termplace::Client::connect(&address).map_err(std::io::Error::other)?;
    let (start, mut stall) = (Instant::now(), Duration::ZERO);
    let mut admin =
        termplace(canvas, &format!("admin fill 0,0,1000x1000 pink --json --server {address}"))
            .spawn()?;
    while admin.try_wait()?.is_none() {
        let (asked, mut stream) = (Instant::now(), TcpStream::connect(&address)?);
        stream.write_all(b"TERMPLACE\n\x01\x00").and_then(|()| stream.read_exact(&mut [0; 12]))?;
        stall = stall.max(asked.elapsed());
        std::thread::sleep(Duration::from_millis(1));
    }
    let took = start.elapsed();
    server.kill().and_then(|()| server.wait())?;
    Ok((took, stall))
}

/// Rows in no order, spread evenly over the canvas, each with an id of its own.
fn generate(path: &Path, rows: u64) -> std::io::Result<()> {
    let (mut out, mut random) = (BufWriter::new(File::create(path)?), fastrand::Rng::with_seed(1));
    writeln!(out, "timestamp,user_id,pixel_color,coordinate")?;
    for _ in 0..rows {
        let [day, hour, minute, second, ms] =
            [1..5, 0..24, 0..60, 0..60, 0..1000].map(|it| random.u32(it));
        write!(out, "2022-04-{day:02} {hour:02}:{minute:02}:{second:02}.{ms:03} UTC,")?;
        out.write_all(&[(); 86].map(|()| BASE64[random.usize(..64)]))?;
        writeln!(
            out,
            "==,#{},\"{},{}\"",
            COLORS[random.usize(..8)],
            random.u16(..2000),
            random.u16(..2000)
        )?;
    }
    out.flush()
}

/// Memory is read from /proc, and is 0 where there is none.
fn import(dataset: &Path, canvas: &Path) -> std::io::Result<(Duration, u64)> {
    let (start, mut peak_kb) = (Instant::now(), 0);
    let mut command = Command::new(BINARY);
    let mut child = command.arg("import").arg(dataset).arg("--file").arg(canvas).spawn()?;
    while child.try_wait()?.is_none() {
        let status =
            std::fs::read_to_string(format!("/proc/{}/status", child.id())).unwrap_or_default();
        let reading =
            status.split("VmHWM:").nth(1).and_then(|it| it.split_whitespace().next()?.parse().ok());
        peak_kb = reading.unwrap_or(peak_kb);
        std::thread::sleep(Duration::from_millis(20));
    }
    Ok((start.elapsed(), peak_kb / 1024))
}

/// The median of five, from starting the process to its banner.
fn start_up(canvas: &Path) -> std::io::Result<Duration> {
    let mut times = Vec::new();
    for _ in 0..5 {
        let start = Instant::now();
        let (mut server, _) = serve(canvas)?;
        times.push(start.elapsed());
        server.kill().and_then(|()| server.wait())?;
    }
    times.sort();
    Ok(times[2])
}
