//! One load generator against termplace, a bare broadcaster, Redis, NATS and Bun. Linux only.
//!
//! `cargo bench --bench fanout -- --help`; docs/reference/performance.md has the method.

mod console;
mod dialect;
mod floor;
mod load;
mod machine;
mod peer;
mod published;
mod report;
mod requests;
mod script;
mod server;
mod websocket;
mod workload;

use std::path::PathBuf;
use std::time::Duration;

use clap::Parser;
use report::Row;
use server::{Stage, Target};
use workload::{Shape, Workload};

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

#[derive(Parser)]
struct Options {
    /// Run only this one; it may be given more than once
    #[arg(long, value_enum)]
    workload: Vec<Workload>,
    /// Likewise
    #[arg(long, value_enum)]
    target: Vec<Target>,
    /// How many runs each median is of
    #[arg(long, default_value_t = 5, value_parser = clap::value_parser!(u8).range(1..))]
    runs: u8,
    /// Pixels a second, in place of the workload's own
    #[arg(long, value_parser = clap::value_parser!(u32).range(1..))]
    rate: Option<u32>,
    /// Watchers or players, in place of the workload's own number
    #[arg(long, value_parser = clap::value_parser!(u16).range(1..))]
    watchers: Option<u16>,
    /// Milliseconds between a batched peer's messages, in place of the workload's own
    #[arg(long, value_parser = clap::value_parser!(u64).range(1..=1000))]
    batch_ms: Option<u64>,
    /// The width and the height of each player's view, in place of 100 60
    #[arg(long, num_args = 2, value_parser = clap::value_parser!(u16).range(8..500))]
    view: Vec<u16>,
    /// Another build of termplace to measure
    #[arg(long, default_value = env!("CARGO_BIN_EXE_termplace"), hide_default_value = true)]
    binary: PathBuf,
    /// A 1000x1000 image to start from [default: a generated one]
    #[arg(long)]
    picture: Option<PathBuf>,
    /// End with a line of JSON for each target
    #[arg(long)]
    json: bool,
    /// Be the floor: its port, its tick in ms, and its snapshot's bytes
    #[arg(long, hide = true, num_args = 3)]
    floor: Vec<u64>,
    /// What `cargo bench` adds
    #[arg(long, hide = true)]
    bench: bool,
}

fn main() -> Result<()> {
    let options = Options::parse();
    let descriptors = rlimit::increase_nofile_limit(u64::MAX)?;
    if let [port, tick_ms, snapshot_bytes] = options.floor[..] {
        return floor::serve(port as u16, tick_ms, snapshot_bytes as usize);
    }
    let stage = Stage::set(&options.binary, options.picture.as_deref())?;
    let mut rows = Vec::new();
    for workload in or_all(&options.workload) {
        for shape in workload.shapes(descriptors) {
            let shape = Shape {
                pixels_per_s: options.rate.map_or(shape.pixels_per_s, f64::from),
                watchers: options.watchers.map_or(shape.watchers, usize::from),
                batch_interval: options
                    .batch_ms
                    .map_or(shape.batch_interval, Duration::from_millis),
                view: <[u16; 2]>::try_from(&options.view[..]).map_or(shape.view, Into::into),
                ..shape
            };
            let mut batch = Vec::from_iter(
                or_all(&options.target).into_iter().map(|target| Row::new(shape, target)),
            );
            // Targets take turns, so that a slow minute of the machine's hits them all.
            for _ in 0..options.runs {
                for row in batch.iter_mut().filter(|row| row.skipped.is_none()) {
                    row.add(workload::run(row.shape, row.target, row.runs.last(), &stage)?)?;
                }
            }
            report::print_table(&batch);
            rows.extend(batch);
        }
    }
    rows.iter().filter(|_| options.json).for_each(|row| println!("{}", row.to_json()));
    Ok(())
}

fn or_all<T: clap::ValueEnum>(chosen: &[T]) -> Vec<T> {
    if chosen.is_empty() { T::value_variants() } else { chosen }.to_vec()
}
