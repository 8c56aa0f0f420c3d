//! Finding the aims that are nearest to a viewer, at a cost that hardly grows with the crowd.

use crate::model::{Area, PlayerId, Position, limits};

/// This many are compared one by one.
const LEAF: usize = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Aim {
    pub player: PlayerId,
    pub position: Position,
}

/// What one viewer wants to see.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub areas: &'a [Area],
    pub near: Position,
    pub except: Option<PlayerId>,
}

/// A k-d tree in one slice: the middle aim divides the others by x, and each half likewise by y.
#[derive(Default)]
pub struct AimIndex(Vec<Aim>);

impl AimIndex {
    pub fn new(mut aims: Vec<Aim>) -> Self {
        arrange(&mut aims, 0);
        Self(aims)
    }

    /// As many of the aims in the areas as a viewer is shown, nearest first.
    pub fn nearest(&self, query: Query) -> Vec<Aim> {
        let found = Vec::with_capacity(2 * limits::INTENTS_PER_VIEWER);
        let mut search = Search { query, found, too_far: u32::MAX };
        search.visit(&self.0, 0, Bounds { low: [0; 2], high: [u16::MAX; 2] });
        search.keep_nearest();
        search.found.sort_unstable_by_key(|&(rank, _)| rank);
        search.found.into_iter().map(|(_, aim)| aim).collect()
    }
}

fn arrange(aims: &mut [Aim], axis: usize) {
    if aims.len() > LEAF {
        let (lower, _, upper) =
            aims.select_nth_unstable_by_key(aims.len() / 2, |aim| coordinates(aim.position)[axis]);
        arrange(lower, 1 - axis);
        arrange(upper, 1 - axis);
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
    query: Query<'a>,
    /// Each with its distance above its player's id, by which they are ranked.
    found: Vec<(u64, Aim)>,
    /// Enough have been found that are no further than this.
    too_far: u32,
}

impl Search<'_> {
    fn visit(&mut self, aims: &[Aim], axis: usize, bounds: Bounds) {
        let Query { areas, near, .. } = self.query;
        if distance(bounds.nearest_to(near), near) >= self.too_far
            || !areas.iter().any(|area| bounds.overlaps(area))
        {
            return;
        }
        if aims.len() <= LEAF {
            return aims.iter().for_each(|&aim| self.consider(aim));
        }
        let middle = aims.len() / 2;
        let divide = coordinates(aims[middle].position)[axis];
        let mut halves = [(&aims[..middle], bounds), (&aims[middle + 1..], bounds)];
        (halves[0].1.high[axis], halves[1].1.low[axis]) = (divide, divide);
        if coordinates(near)[axis] > divide {
            halves.reverse();
        }
        self.consider(aims[middle]);
        for (aims, bounds) in halves {
            self.visit(aims, 1 - axis, bounds);
        }
    }

    fn consider(&mut self, aim: Aim) {
        let Query { areas, near, except } = self.query;
        let distance = distance(aim.position, near);
        if distance < self.too_far
            && Some(aim.player) != except
            && areas.iter().any(|area| area.contains(aim.position))
        {
            self.found.push((u64::from(distance) << 32 | u64::from(aim.player.0), aim));
            if self.found.len() == 2 * limits::INTENTS_PER_VIEWER {
                self.keep_nearest();
            }
        }
    }

    fn keep_nearest(&mut self) {
        if self.found.len() > limits::INTENTS_PER_VIEWER {
            let last = limits::INTENTS_PER_VIEWER - 1;
            let (_, &mut (rank, _), _) = self.found.select_nth_unstable_by_key(last, |it| it.0);
            self.too_far = (rank >> 32) as u32;
            self.found.truncate(limits::INTENTS_PER_VIEWER);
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
            let (side, count) = (1 << random.u16(..13), random.u32(..1500));
            let mut position = || Position::new(random.u16(..side), random.u16(..side));
            let aims = Vec::from_iter(
                (0..count).map(|id| Aim { player: PlayerId(id), position: position() }),
            );
            let areas = [(); 2].map(|()| Area::spanning(position(), position()));
            let query = Query { areas: &areas, near: position(), except: Some(PlayerId(0)) };
            let is_wanted = |aim: &&Aim| {
                aim.player != PlayerId(0) && areas.iter().any(|area| area.contains(aim.position))
            };
            // Among aims at the same distance, any will do.
            let distances = |aims: &[Aim]| {
                Vec::from_iter(
                    aims.iter().filter(is_wanted).map(|it| distance(it.position, query.near)),
                )
            };
            let mut expected = distances(&aims);
            expected.sort_unstable();
            expected.truncate(limits::INTENTS_PER_VIEWER);
            let found = AimIndex::new(aims).nearest(query);
            assert_eq!((found.len(), distances(&found)), (expected.len(), expected));
        }
    }
}
