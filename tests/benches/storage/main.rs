//! Import speed, bytes for each placement, start-up time and large repaints, on generated 2022 datasets;
//! a term's use; and scrubbing.
//!
//! `cargo bench --bench storage [-- ROWS]`, or with `-- growth` or `-- timeline` only one of the last two

mod binary;
mod growth;
mod repaints;
mod timeline;

use std::fs::File;
use std::io::{BufWriter, Write};
use std::path::Path;
use std::time::{Duration, Instant};

use binary::{serve, termplace};

const COLORS: [&str; 8] =
    ["FF4500", "FFA800", "00CC78", "3690EA", "811E9F", "000000", "FFFFFF", "D4D7D9"];
const BASE64: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
/// Times in the generated history.
const FIRST_HOUR: &str = "2022-04-01T01:00:00Z";
const MIDDLE: &str = "2022-04-03T00:00:00Z";

fn main() -> std::io::Result<()> {
    let rows = std::env::args().find_map(|word| word.parse().ok()).unwrap_or(10_000_000_u64);
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    termplace::internal::override_data_folder(folder.path());
    let [only_growth, only_timeline] =
        ["growth", "timeline"].map(|it| std::env::args().any(|word| word == it));
    if !only_timeline {
        growth::measure(folder.path())?;
    }
    let dataset = folder.path().join("rows.csv");
    if !only_growth {
        println!("\nScrubbing through {rows} placements on 1000x1000 pixels");
        let canvas = folder.path().join("scrubbed");
        generate(&dataset, rows, 1000)?;
        import(&dataset, &canvas, "1000x1000")?;
        let restore = format!("restore 0,0,100x100 --to {FIRST_HOUR}");
        timeline::measure(&canvas, &restore).map_err(std::io::Error::other)?;
    }
    if only_growth || only_timeline {
        return Ok(());
    }
    println!("\n{rows} placements on 2000x2000 pixels");
    let canvas = folder.path().join("canvas");
    generate(&dataset, rows, 2000)?;

    let (took, peak_mb) = import(&dataset, &canvas, "2000x2000")?;
    println!(
        "import    {:.0} rows a second, peak memory {peak_mb} MB",
        rows as f64 / took.as_secs_f64()
    );
    println!("file      {:.1} bytes a placement", canvas.metadata()?.len() as f64 / rows as f64);
    println!("start-up  {:.0?} with a whole checkpoint", start_up(&canvas)?);
    // As far behind as a live server lets its checkpoint fall, and then some.
    termplace::internal::set_checkpoint_back(&canvas, 800_000).map_err(std::io::Error::other)?;
    println!("start-up  {:.0?} with 800,000 placements to replay", start_up(&canvas)?);
    repaints::measure(&canvas, &[&format!("restore 0,0,2000x2000 --to {MIDDLE}")])?;

    let size = "1000x1000";
    for side in [1000, 49] {
        println!("\n{rows} placements on {side}x{side} pixels of a {size} canvas");
        let canvas = folder.path().join(format!("side-{side}"));
        generate(&dataset, rows, side)?;
        import(&dataset, &canvas, size)?;
        let restore = |to| format!("restore 0,0,{side}x{side} --to {to}");
        let fill = format!("fill 0,0,{size} pink");
        repaints::measure(
            &canvas,
            &[&restore(MIDDLE), "undo", &restore(FIRST_HOUR), &fill, "undo"],
        )?;
    }

    println!("\nA blank 4096x4096 canvas");
    let canvas = folder.path().join("largest");
    let (mut server, _) = serve(&canvas, "--size 4096x4096")?;
    server.kill().and_then(|()| server.wait())?;
    repaints::measure(&canvas, &["fill 0,0,4096x4096 pink"])?;
    repaints::measure(&canvas, &[&format!("restore 0,0,4096x4096 --to {MIDDLE}")])
}

/// Rows in no order, spread evenly over a square, each with an id of its own.
fn generate(path: &Path, rows: u64, side: u16) -> std::io::Result<()> {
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
            random.u16(..side),
            random.u16(..side)
        )?;
    }
    out.flush()
}

/// Memory is read from /proc, and is 0 where there is none.
fn import(dataset: &Path, canvas: &Path, size: &str) -> std::io::Result<(Duration, u64)> {
    let (start, mut peak_kb) = (Instant::now(), 0);
    let mut child = termplace(canvas, &format!("import --size {size} --file"))
        .arg(canvas)
        .arg(dataset)
        .spawn()?;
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
        let (mut server, _) = serve(canvas, "")?;
        times.push(start.elapsed());
        server.kill().and_then(|()| server.wait())?;
    }
    times.sort();
    Ok(times[2])
}
