//! The pixels of a run, and when each is due. Every target carries them in the same bytes.

use std::ops::Range;
use std::time::Duration;

use crate::workload::{Shape, Workload};

pub const SIDE: u16 = 1000;
pub const CELLS: usize = SIDE as usize * SIDE as usize;
const COLORS: u8 = 16;
/// The corner of the hotspot, which is as large as a view, and its share of the pixels.
pub const SPOT: Point = (450, 450);
const SPOT_SHARE: f64 = 0.03;

pub type Point = (u16, u16);

/// Whether a point is in the area with this corner and size.
pub fn is_within((x, y): Point, corner: Point, size: Point) -> bool {
    x.wrapping_sub(corner.0) < size.0 && y.wrapping_sub(corner.1) < size.1
}

/// Pixels side by side, each as termplace's `Delta`.
pub struct Deltas {
    pub bytes: Vec<u8>,
    /// Where each pixel starts in `bytes`, and then where the last whole one ends.
    pub starts: Vec<u32>,
}

impl Deltas {
    pub fn new() -> Self {
        Self { bytes: Vec::new(), starts: vec![0] }
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn start_of(&self, pixel: usize) -> usize {
        self.starts[pixel] as usize
    }

    pub fn slice(&self, pixels: Range<usize>) -> &[u8] {
        &self.bytes[self.start_of(pixels.start)..self.start_of(pixels.end)]
    }

    /// How many pixels are whole within `offset` bytes, given that `known` are.
    pub fn count_within(&self, offset: usize, known: usize) -> usize {
        let most = self.len().min(known + (offset - self.start_of(known)) / 3);
        known + self.starts[known + 1..=most].partition_point(|&end| end as usize <= offset)
    }
}

pub struct Script {
    pub deltas: Deltas,
    due_us: Vec<u32>,
    /// The first pixel on each cell. The next one there comes [`CELLS`] pixels later.
    pub first_on_cell: Vec<u32>,
    pub pixels_per_s: f64,
    pub first_timed: usize,
}

impl Script {
    /// All over the canvas, and never in the colour that is there, which would place nothing.
    pub fn new(cells: &[u8], shape: Shape) -> Self {
        let (mut cells, mut random) = (cells.to_vec(), fastrand::Rng::with_seed(1));
        let mut order = Vec::from_iter(0..CELLS);
        random.shuffle(&mut order);
        if shape.workload == Workload::Hotspot {
            order = favor_spot(order, shape.view, &mut random);
        }
        let mut first_on_cell = vec![0; CELLS];
        (0..).zip(&order).for_each(|(pixel, &cell)| first_on_cell[cell] = pixel);

        let (due_us, mut deltas) = (schedule(shape, &mut random), Deltas::new());
        for &cell in order.iter().cycle().take(due_us.len()) {
            cells[cell] = (cells[cell] + random.u8(1..COLORS)) % COLORS;
            let delta = (cell % usize::from(SIDE), cell / usize::from(SIDE), cells[cell]);
            postcard::to_io(&delta, &mut deltas.bytes).expect("a Vec takes any length");
            deltas.starts.push(deltas.bytes.len() as u32);
        }
        let mut script = Self {
            deltas,
            due_us,
            first_on_cell,
            pixels_per_s: shape.pixels_per_s,
            first_timed: 0,
        };
        script.first_timed = script.count_due(shape.workload.warm_up());
        script
    }

    pub fn len(&self) -> usize {
        self.due_us.len()
    }

    pub fn due_us(&self, pixel: usize) -> u32 {
        self.due_us[pixel]
    }

    pub fn length(&self) -> Duration {
        Duration::from_micros(self.due_us(self.len() - 1).into())
    }

    pub fn count_due(&self, elapsed: Duration) -> usize {
        self.due_us.partition_point(|&due| u128::from(due) <= elapsed.as_micros())
    }
}

/// The same cells, of which those of the spot come sooner.
fn favor_spot(order: Vec<usize>, size: Point, random: &mut fastrand::Rng) -> Vec<usize> {
    let side = usize::from(SIDE);
    let is_hot = |cell: &usize| is_within(((cell % side) as u16, (cell / side) as u16), SPOT, size);
    let (mut hot, mut others): (Vec<_>, Vec<_>) = order.into_iter().partition(is_hot);
    let next = || match random.f64() < SPOT_SHARE {
        true => hot.pop().or_else(|| others.pop()),
        false => others.pop().or_else(|| hot.pop()),
    };
    std::iter::from_fn(next).collect()
}

/// Microseconds from the start. Random gaps are exponential, as those between independent players are.
fn schedule(shape: Shape, random: &mut fastrand::Rng) -> Vec<u32> {
    let seconds = (shape.workload.warm_up() + shape.length).as_secs_f64();
    let mut gap =
        || if shape.workload.has_random_times() { -(1.0 - random.f64()).ln() } else { 1.0 };
    let gaps_so_far = std::iter::successors(Some(0.0), |sum| Some(sum + gap()));
    let count = (shape.pixels_per_s * seconds).ceil() as usize;
    gaps_so_far.take(count).map(|gaps| (1e6 * gaps / shape.pixels_per_s).round() as u32).collect()
}
