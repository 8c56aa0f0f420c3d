//! Finding the aims that are nearest to a viewer, at a cost that hardly grows with the crowd.

use std::ops::Range;

use crate::model::{Area, Position};

/// This many are compared one by one.
const LEAF: usize = 16;

#[derive(Clone, Copy)]
struct Aim {
    /// Its place among those that the index was made of.
    number: u32,
    position: Position,
}

/// What one viewer wants to see.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub areas: &'a [Area],
    pub near: Position,
    /// The number of its own aim.
    pub except: Option<usize>,
    /// How many aims at most, which is at least one.
    pub most: usize,
}

/// A k-d tree in one slice: its halves are divided by x, each of theirs by y, and so on.
#[derive(Default)]
pub struct AimIndex {
    aims: Vec<Aim>,
    /// At the index where a part's upper half starts, the coordinate that divides the halves.
    divides: Vec<u16>,
}

impl AimIndex {
    pub fn new(positions: impl IntoIterator<Item = Position>) -> Self {
        let mut aims =
            Vec::from_iter((0..).zip(positions).map(|(number, position)| Aim { number, position }));
        let mut divides = vec![0; aims.len()];
        arrange(&mut aims, &mut divides, 0);
        Self { aims, divides }
    }

    /// The numbers of aims in the areas, nearest first.
    pub fn nearest(&self, query: Query) -> Vec<usize> {
        let found = Vec::with_capacity(2 * query.most + LEAF);
        let mut search = Search { index: self, query, found, too_far: u32::MAX };
        search.visit(0..self.aims.len(), 0, Bounds { low: [0; 2], high: [u16::MAX; 2] });
        search.keep_nearest();
        search.found.sort_unstable();
        search.found.into_iter().map(|rank| rank as u32 as usize).collect()
    }
}

fn arrange(aims: &mut [Aim], divides: &mut [u16], axis: usize) {
    if aims.len() > LEAF {
        let (middle, key) = (aims.len() / 2, |aim: &Aim| coordinates(aim.position)[axis]);
        divides[middle] = key(aims.select_nth_unstable_by_key(middle, key).1);
        arrange(&mut aims[..middle], &mut divides[..middle], 1 - axis);
        arrange(&mut aims[middle..], &mut divides[middle..], 1 - axis);
    }
}

fn coordinates(position: Position) -> [u16; 2] {
    [position.x, position.y]
}

/// Squared. Both positions are on the largest canvas, or near it.
fn distance(a: Position, b: Position) -> u32 {
    u32::from(a.x.abs_diff(b.x)).pow(2).saturating_add(u32::from(a.y.abs_diff(b.y)).pow(2))
}

/// Where the aims of one part of the tree are, with both ends included.
#[derive(Clone, Copy)]
struct Bounds {
    low: [u16; 2],
    high: [u16; 2],
}

impl Bounds {
    fn nearest_to(self, Position { x, y }: Position) -> Position {
        Position::new(x.clamp(self.low[0], self.high[0]), y.clamp(self.low[1], self.high[1]))
    }

    fn overlaps(self, area: &Area) -> bool {
        area.contains(self.nearest_to(area.corner))
    }
}

struct Search<'a> {
    index: &'a AimIndex,
    query: Query<'a>,
    /// Each aim's distance above its number, which makes them quick to rank.
    found: Vec<u64>,
    /// Enough have been found that are no further than this.
    too_far: u32,
}

impl Search<'_> {
    fn visit(&mut self, part: Range<usize>, axis: usize, bounds: Bounds) {
        let Query { areas, near, .. } = self.query;
        if distance(bounds.nearest_to(near), near) >= self.too_far
            || !areas.iter().any(|area| bounds.overlaps(area))
        {
            return;
        }
        if part.len() <= LEAF {
            return self.consider(part);
        }
        let middle = part.start + part.len() / 2;
        let divide = self.index.divides[middle];
        let mut halves = [(part.start..middle, bounds), (middle..part.end, bounds)];
        (halves[0].1.high[axis], halves[1].1.low[axis]) = (divide, divide);
        if coordinates(near)[axis] > divide {
            halves.reverse();
        }
        for (half, bounds) in halves {
            self.visit(half, 1 - axis, bounds);
        }
    }

    fn consider(&mut self, leaf: Range<usize>) {
        let Query { areas, near, except, most } = self.query;
        for &Aim { number, position } in &self.index.aims[leaf] {
            let distance = distance(position, near);
            if distance < self.too_far
                && Some(number as usize) != except
                && areas.iter().any(|area| area.contains(position))
            {
                self.found.push(u64::from(distance) << 32 | u64::from(number));
            }
        }
        if self.found.len() > most + most / 2 {
            self.keep_nearest();
        }
    }

    fn keep_nearest(&mut self) {
        let most = self.query.most;
        if self.found.len() > most {
            let (_, &mut last, _) = self.found.select_nth_unstable(most - 1);
            self.too_far = (last >> 32) as u32;
            self.found.truncate(most);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn it_finds_what_a_look_at_every_aim_does() {
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..300 {
            let (side, count, most) =
                (1 << random.u16(..13), random.u32(..1500), random.usize(1..=64));
            let mut position = || Position::new(random.u16(..side), random.u16(..side));
            let aims = Vec::from_iter((0..count).map(|_| position()));
            let areas = [(); 2].map(|()| Area::spanning(position(), position()));
            let query = Query { areas: &areas, near: position(), except: Some(0), most };
            let is_wanted = |&number: &usize| {
                number != 0 && areas.iter().any(|area| area.contains(aims[number]))
            };
            // Among aims at the same distance, any will do.
            let distances = |numbers: Vec<usize>| {
                Vec::from_iter(
                    numbers.into_iter().filter(is_wanted).map(|it| distance(aims[it], query.near)),
                )
            };
            let mut expected = distances((0..aims.len()).collect());
            expected.sort_unstable();
            expected.truncate(query.most);
            let found = AimIndex::new(aims.clone()).nearest(query);
            assert_eq!((found.len(), distances(found)), (expected.len(), expected));
        }
    }
}
