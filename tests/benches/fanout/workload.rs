//! What is asked of each target, and one run of it.

use std::collections::BTreeMap;
use std::time::Duration;

use clap::ValueEnum;

use crate::console::Console;
use crate::dialect::Role;
use crate::load::Load;
use crate::machine::Stopwatch;
use crate::script::{Point, Script};
use crate::server::{Server, Stage, Target};
use crate::{Result, machine};

/// A run's measurements, by their JSON keys.
pub type Figures = BTreeMap<&'static str, f64>;

/// What a terminal of 200x60 shows.
const VIEW: Point = (100, 60);
const PEAK_P99_MS: f64 = 100.0;
/// The search for the peak ends when it is known to within this factor.
const PEAK_PRECISION: f64 = 1.1;
const IDLE_TIME: Duration = Duration::from_secs(3);
/// Beyond this, loopback runs out of ports.
const MOST_WATCHERS: u64 = 27_000;

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Workload {
    Reddit,
    Hall,
    Room,
    Party,
    /// 1,000 players
    Assembly,
    /// assembly, while the host presses keys in the console
    Console,
    Crowd,
    /// crowd, with 30% of the players at a spot that gets 3% of the pixels
    Hotspot,
    Browsers,
    Peak,
    /// peak from one placer, which is what the other targets have there
    PeakSingle,
    Stampede,
    /// reddit's rate, up to the most connections that the file limit allows
    Scale,
}

#[derive(Clone, Copy)]
pub struct Shape {
    pub workload: Workload,
    pub watchers: usize,
    pub pixels_per_s: f64,
    pub length: Duration,
    /// Between two messages to a peer that takes batches.
    pub batch_interval: Duration,
    /// The width and the height of what each player looks at.
    pub view: Point,
}

impl Workload {
    pub fn shapes(self, descriptors: u64) -> Vec<Shape> {
        let most = descriptors.saturating_sub(40).min(MOST_WATCHERS) as usize;
        let (counts, pixels_per_s, seconds) = match self {
            Self::Reddit => (vec![10_000], 333.0, 5),
            Self::Hall => (vec![1000], 333.0, 5),
            Self::Room => (vec![30], 10.0, 5),
            Self::Party => (vec![200], 20.0, 15),
            Self::Assembly | Self::Console => (vec![1000], 333.0, 10),
            Self::Crowd | Self::Hotspot => (vec![10_000], 1640.0, 5),
            Self::Browsers => (vec![10_000], 333.0, 5),
            Self::Peak | Self::PeakSingle => (vec![1000], 4000.0, 3),
            Self::Stampede => (vec![1000], 333.0, 1),
            Self::Scale => (vec![most / 4, most / 2, most], 333.0, 5),
        };
        let shape = |watchers: usize| Shape {
            workload: self,
            watchers: watchers.min(most),
            pixels_per_s,
            length: Duration::from_secs(seconds),
            batch_interval: Duration::from_millis(50),
            view: VIEW,
        };
        counts.into_iter().map(shape).collect()
    }

    /// Load that is verified but not timed. A write to a new TCP connection is dearer at first.
    pub fn warm_up(self) -> Duration {
        Duration::from_secs(match self {
            Self::Reddit | Self::Crowd | Self::Hotspot | Self::Browsers | Self::Scale => 3,
            Self::Stampede => 0,
            _ => 1,
        })
    }

    /// What termplace's watchers are. Every other target has plain ones, and one placer.
    pub fn role(self) -> Role {
        match self {
            Self::Room
            | Self::Party
            | Self::Assembly
            | Self::Console
            | Self::Crowd
            | Self::Hotspot
            | Self::Peak => Role::Player,
            Self::Browsers => Role::Page,
            Self::Reddit | Self::Hall | Self::PeakSingle | Self::Stampede | Self::Scale => {
                Role::Watcher
            }
        }
    }

    /// Whether the players also aim, inspect and keep the panel open.
    pub fn has_requests(self) -> bool {
        self.role() == Role::Player && self != Self::Room
    }

    pub fn has_random_times(self) -> bool {
        self.has_requests() || self == Self::Browsers || self.is_peak()
    }

    /// Whether its result is the highest rate that a target keeps up with.
    fn is_peak(self) -> bool {
        matches!(self, Self::Peak | Self::PeakSingle)
    }

    /// Why a peer is not given this workload, if it is not.
    pub fn reason_to_skip(self, peer: Target) -> Option<&'static str> {
        match self {
            Self::Stampede => Some("it has no snapshots"),
            Self::PeakSingle => Some("it has one placer in peak already"),
            Self::Assembly | Self::Console => Some("this workload is about the console"),
            Self::Scale => Some("this workload is about termplace's growth"),
            Self::Browsers if !peer.is_bun() => Some("this workload is for WebSockets"),
            Self::Crowd | Self::Hotspot if !peer.is_batched() => {
                Some("a fifth of this rate overloads it in reddit")
            }
            _ => None,
        }
    }

    pub fn floor_tick_ms(self) -> u64 {
        if matches!(self, Self::Hall | Self::Stampede) { 50 } else { 0 }
    }
}

/// `None` if the target fell too far behind, or dropped a watcher.
pub fn run(
    shape: Shape,
    target: Target,
    previous: Option<&Figures>,
    stage: &Stage,
) -> Result<Option<Figures>> {
    if shape.workload.is_peak() {
        find_peak(shape, target, previous.map(|figures| figures["pixels_per_s"]), stage).map(Some)
    } else {
        trial(shape, target, stage)
    }
}

/// Strides up or down from the last run's result, and then halves the gap.
fn find_peak(shape: Shape, target: Target, guess: Option<f64>, stage: &Stage) -> Result<Figures> {
    let (mut rate, stride) =
        guess.map_or((shape.pixels_per_s, 4.0), |guess| (guess, PEAK_PRECISION.powi(2)));
    let (mut passed, mut failed_at): (Option<Figures>, Option<f64>) = (None, None);
    loop {
        let attempt = || -> Result<Option<Figures>> {
            let figures = trial(Shape { pixels_per_s: rate, ..shape }, target, stage)?;
            Ok(figures.filter(|figures| figures["p99_ms"] < PEAK_P99_MS))
        };
        // One hiccup of the machine's would end the search far too low, so a rate fails twice.
        match attempt()?.map_or_else(attempt, |figures| Ok(Some(figures)))? {
            Some(figures) => passed = Some(figures),
            None => failed_at = Some(rate),
        }
        rate = match (passed.as_ref().map(|figures| figures["pixels_per_s"]), failed_at) {
            (Some(low), Some(high)) if high / low <= PEAK_PRECISION * 1.01 => {
                return Ok(passed.unwrap_or_default());
            }
            (Some(low), Some(high)) => (low * high).sqrt(),
            (Some(low), None) => low * stride,
            (None, _) if rate < 1.0 => return Err("no rate is low enough".into()),
            (None, _) => rate / stride,
        };
    }
}

/// A wrong pixel is an error.
fn trial(shape: Shape, target: Target, stage: &Stage) -> Result<Option<Figures>> {
    let Shape { workload, watchers, pixels_per_s, .. } = shape;
    let script = Script::new(&stage.cells, shape);
    let server = Server::start(target, workload.floor_tick_ms(), stage)?;
    let empty_mb = machine::resident_mb(server.id())?;
    let mut load = Load::new(shape, &server, &script, stage)?;
    load.gather()?;
    let console =
        (workload == Workload::Console).then(|| Console::attach(&server, stage)).transpose()?;
    let stopwatch = Stopwatch::start(server.id())?;
    let joiners = if workload == Workload::Stampede { watchers } else { 0 };
    let patience = Duration::from_secs(if workload.is_peak() { 1 } else { 60 });
    let Some(mut figures) = load.play(joiners, patience)? else { return Ok(None) };
    let (cpu_percent, steal_percent) = stopwatch.read()?;
    figures.extend(console.map(Console::finish).transpose()?.unwrap_or_default());
    let rss_mb = machine::peak_mb(server.id())?;
    figures.extend([
        ("cpu_percent", cpu_percent),
        ("steal_percent", steal_percent),
        ("rss_mb", rss_mb),
    ]);
    let guest_kb = 1000.0 * (rss_mb - empty_mb) / watchers as f64;
    figures.extend((workload == Workload::Browsers).then_some(("guest_kb", guest_kb)));
    figures.extend(workload.is_peak().then_some(("pixels_per_s", pixels_per_s)));
    if workload == Workload::Room && target == Target::Termplace {
        let stopwatch = Stopwatch::start(server.id())?;
        load.idle(IDLE_TIME)?;
        figures.extend([
            ("idle_cpu_percent", stopwatch.read()?.0),
            ("commit_ms", stage.commit_ms(pixels_per_s)?),
        ]);
    }
    load.check_snapshots()?;
    // Ahead of the load, so that it need not hear of each watcher leaving.
    drop(server);
    Ok(Some(figures))
}
