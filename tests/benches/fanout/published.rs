//! The script's pixels in the order that the server gave them, which with many placers is its own
//! choice. The first watcher to get a pixel shows its place, and all others have to agree.

use crate::script::{CELLS, Deltas, Point, SIDE, Script};

pub struct Published<'a> {
    script: &'a Script,
    pub deltas: Deltas,
    /// When each was due to be sent.
    pub due_us: Vec<u32>,
    pub points: Vec<Point>,
    /// The script's next pixel on each cell.
    next_on_cell: Vec<u32>,
}

impl<'a> Published<'a> {
    pub fn new(script: &'a Script) -> Self {
        let next_on_cell = script.first_on_cell.clone();
        Self { script, deltas: Deltas::new(), due_us: Vec::new(), points: Vec::new(), next_on_cell }
    }

    /// One placer's pixels have to keep their order.
    pub fn expect_scripts_order(&mut self) {
        assert!(self.check(0, &self.script.deltas.bytes));
    }

    /// Whether `bytes` are right for a watcher who has had `offset` bytes.
    pub fn check(&mut self, offset: usize, bytes: &[u8]) -> bool {
        let known = &self.deltas.bytes[offset..];
        let (seen, new) = bytes.split_at(known.len().min(bytes.len()));
        known.starts_with(seen) && (new.is_empty() || self.extend(new))
    }

    /// Returns whether each new pixel is the script's next on its cell.
    fn extend(&mut self, bytes: &[u8]) -> bool {
        self.deltas.bytes.extend(bytes);
        loop {
            let unparsed = &self.deltas.bytes[self.deltas.start_of(self.deltas.len())..];
            let Ok(((x, y, _), rest)) = postcard::take_from_bytes::<(usize, usize, u8)>(unparsed)
            else {
                return true;
            };
            let Some(next) = self.next_on_cell.get_mut(y * usize::from(SIDE) + x) else {
                return false;
            };
            let pixel = std::mem::replace(next, *next + CELLS as u32) as usize;
            if pixel >= self.script.len()
                || !unparsed.starts_with(self.script.deltas.slice(pixel..pixel + 1))
            {
                return false;
            }
            self.points.push((x as u16, y as u16));
            self.due_us.push(self.script.due_us(pixel));
            self.deltas.starts.push((self.deltas.bytes.len() - rest.len()) as u32);
        }
    }
}
