//! What each pixel should be after any placements and admin commands, worked out naively: a stack of layers
//! for each pixel, and a copy of all of them after every change.

use std::collections::BTreeMap;

use crate::model::{Area, ColorIndex, PlayerId, Position, WallTime};
use crate::rules::Repaint;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer {
    /// No two layers have the same number.
    pub number: usize,
    /// `None` for the host.
    pub by: Option<PlayerId>,
    pub color: ColorIndex,
    pub at: WallTime,
    pub true_ms: u64,
    pub rolled_back: bool,
}

type Stacks = BTreeMap<Position, Vec<Layer>>;

#[derive(Default)]
pub struct PixelModel {
    stacks: Stacks,
    past: Vec<(WallTime, Stacks)>,
}

impl PixelModel {
    pub fn top(&self, position: Position) -> Option<Layer> {
        self.stacks.get(&position)?.last().copied()
    }

    pub fn positions(&self) -> impl Iterator<Item = Position> {
        self.stacks.keys().copied()
    }

    pub fn paint(
        &mut self,
        position: Position,
        by: Option<PlayerId>,
        color: ColorIndex,
        at: WallTime,
        true_ms: u64,
    ) {
        let layer = Layer {
            number: self.past.len(),
            by,
            color,
            at: self.clamp(at),
            true_ms,
            rolled_back: false,
        };
        self.stacks.entry(position).or_default().push(layer);
        self.remember(at);
    }

    /// The colours of the layers that still count, bottom first.
    pub fn clean_layers(&self, position: Position) -> Vec<ColorIndex> {
        self.stacks[&position].iter().filter(|it| !it.rolled_back).map(|it| it.color).collect()
    }

    pub fn merge(&mut self, from: PlayerId, into: PlayerId) {
        let all = self.past.iter_mut().map(|(_, stacks)| stacks).chain([&mut self.stacks]);
        for layer in all.flat_map(Stacks::values_mut).flatten().filter(|it| it.by == Some(from)) {
            layer.by = Some(into);
        }
    }

    pub fn undo(&mut self, position: Position, at: WallTime) -> Layer {
        let layer = self.stacks.get_mut(&position).and_then(Vec::pop).unwrap();
        self.remember(at);
        layer
    }

    /// Returns the pixels whose top layer has changed.
    pub fn repaint(
        &mut self,
        repaint: Option<Repaint>,
        at: WallTime,
        blank: ColorIndex,
    ) -> Vec<Position> {
        let tops = |model: &Self, position| model.top(position).map(|layer| layer.number);
        let before = Self { stacks: self.stacks.clone(), past: Vec::new() };
        match repaint {
            Some(Repaint::Fill { area, color }) => {
                for position in area.positions() {
                    if self
                        .top(position)
                        .map_or(blank != color, |top| top.color != color || top.by.is_some())
                    {
                        self.paint(position, None, color, at, 0);
                    }
                }
            }
            Some(Repaint::Restore { area, to }) => self.restore(area, to),
            Some(Repaint::Rollback { player, since, area }) => self.roll_back(player, since, area),
            Some(Repaint::Undo { since }) => self.take_back_commands(since),
            None => {}
        }
        self.remember(at);
        self.positions()
            .filter(|&position| tops(self, position) != tops(&before, position))
            .collect()
    }

    fn restore(&mut self, area: Area, to: WallTime) {
        let then = self.past.iter().rfind(|(at, _)| *at <= to).map(|(_, stacks)| stacks);
        for (position, stack) in
            self.stacks.iter_mut().filter(|(position, _)| area.contains(**position))
        {
            *stack = then.and_then(|stacks| stacks.get(position)).cloned().unwrap_or_default();
        }
    }

    fn roll_back(&mut self, player: PlayerId, since: WallTime, area: Option<Area>) {
        let is_inside = |position: &Position| area.is_none_or(|area| area.contains(*position));
        for (_, stack) in self.stacks.iter_mut().filter(|(position, _)| is_inside(position)) {
            for layer in stack.iter_mut() {
                layer.rolled_back |= layer.by == Some(player) && layer.at >= since;
            }
            while stack.pop_if(|layer| layer.rolled_back).is_some() {}
        }
    }

    /// Each pixel becomes what it was before `since`, with what players have painted since on top.
    fn take_back_commands(&mut self, since: WallTime) {
        let before = self.past.iter().rfind(|(at, _)| *at < since).map(|(_, stacks)| stacks);
        for (position, stack) in &mut self.stacks {
            let old = before.and_then(|stacks| stacks.get(position)).cloned().unwrap_or_default();
            let painted_since =
                stack.iter().filter(|layer| layer.by.is_some() && layer.at >= since);
            let painted_since = painted_since.map(|&layer| Layer { rolled_back: false, ..layer });
            *stack = old.into_iter().chain(painted_since).collect();
        }
    }

    /// Times in the history never fall, even if the calendar does.
    fn clamp(&self, at: WallTime) -> WallTime {
        self.past.last().map_or(at, |(last, _)| at.max(*last))
    }

    fn remember(&mut self, at: WallTime) {
        self.past.push((self.clamp(at), self.stacks.clone()));
    }
}
