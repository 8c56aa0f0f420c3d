//! The pixels of a run, and when each is due. Every target carries them in the same bytes.

use std::ops::Range;
use std::time::Duration;

pub const SIDE: u16 = 1000;
const COLORS: u8 = 16;

pub struct Script {
    /// Each pixel as termplace's `Delta`.
    pub bytes: Vec<u8>,
    /// Where each pixel starts in `bytes`, and then where the last one ends.
    starts: Vec<u32>,
    pub pixels_per_s: f64,
    pub first_timed: usize,
}

impl Script {
    /// All over the canvas, and never in the colour that is there, which would place nothing.
    pub fn new(cells: &[u8], pixels_per_s: f64, warm_up: Duration, length: Duration) -> Self {
        let (mut cells, mut random) = (cells.to_vec(), fastrand::Rng::with_seed(1));
        let count_in = |time: Duration| (pixels_per_s * time.as_secs_f64()).ceil() as usize;
        let mut script = Self {
            bytes: Vec::new(),
            starts: vec![0],
            pixels_per_s,
            first_timed: count_in(warm_up),
        };
        for _ in 0..count_in(warm_up + length) {
            let (x, y) = (random.u16(..SIDE), random.u16(..SIDE));
            let cell = &mut cells[usize::from(y) * usize::from(SIDE) + usize::from(x)];
            *cell = (*cell + random.u8(1..COLORS)) % COLORS;
            postcard::to_io(&(x, y, *cell), &mut script.bytes).expect("a Vec takes any length");
            script.starts.push(script.bytes.len() as u32);
        }
        script
    }

    pub fn len(&self) -> usize {
        self.starts.len() - 1
    }

    pub fn due_at(&self, pixel: usize) -> Duration {
        Duration::from_secs_f64(pixel as f64 / self.pixels_per_s)
    }

    pub fn count_due(&self, elapsed: Duration) -> usize {
        self.len().min((elapsed.as_secs_f64() * self.pixels_per_s) as usize + 1)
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
