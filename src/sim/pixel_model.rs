//! What each pixel should be after any placements and admin commands, worked out naively: all that has
//! happened is played again from the start, without the commands that have been taken back.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{Area, ColorIndex, PlayerId, Position, WallTime};
use crate::rules::Repaint;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Layer {
    /// The index of the event that painted it.
    pub event: usize,
    /// `None` for the host.
    pub by: Option<PlayerId>,
    pub color: ColorIndex,
    pub at: WallTime,
    pub true_ms: u64,
    rolled_back: bool,
}

#[derive(Clone)]
enum Event {
    Placed(Position, Layer),
    Unplaced(Position),
    Command(Command),
    /// With the number of the command that it takes back.
    Undo {
        number: u32,
        by_host: bool,
    },
}

#[derive(Clone)]
pub struct Command {
    /// The number of the command with which it is taken back.
    pub number: u32,
    pub repaint: Repaint,
    pub by_host: bool,
    /// Whom a rollback is about, or where a fill has painted.
    pub authors: Vec<PlayerId>,
    pub filled: BTreeSet<Position>,
}

/// Each pixel's layers that count, bottom first.
pub type Stacks = BTreeMap<Position, Vec<Layer>>;

#[derive(Default)]
pub struct PixelModel {
    events: Vec<(WallTime, Event)>,
    latest: WallTime,
    pub stacks: Stacks,
}

impl PixelModel {
    pub fn top(&self, position: Position) -> Option<Layer> {
        self.stacks.get(&position)?.last().copied()
    }

    pub fn event_count(&self) -> usize {
        self.events.len()
    }

    pub fn paint(
        &mut self,
        position: Position,
        by: PlayerId,
        color: ColorIndex,
        at: WallTime,
        true_ms: u64,
    ) {
        let (event, at) = (self.events.len(), self.clamp(at));
        let layer = Layer { event, by: Some(by), color, at, true_ms, rolled_back: false };
        self.stacks.entry(position).or_default().push(layer);
        self.events.push((at, Event::Placed(position, layer)));
    }

    pub fn undo(&mut self, position: Position, at: WallTime) -> Layer {
        let at = self.clamp(at);
        self.events.push((at, Event::Unplaced(position)));
        self.stacks.get_mut(&position).and_then(Vec::pop).unwrap()
    }

    /// Returns the pixels whose top layer has changed.
    pub fn repaint(
        &mut self,
        mut command: Command,
        at: WallTime,
        blank: ColorIndex,
    ) -> Vec<Position> {
        if let Repaint::Fill { area, color } = command.repaint {
            let needs_paint = |&position: &_| {
                self.top(position)
                    .map_or(blank != color, |top| top.color != color || top.by.is_some())
            };
            command.filled = area.positions().filter(needs_paint).collect();
            self.stacks.extend(Vec::from_iter(command.filled.iter().map(|&it| (it, Vec::new()))));
        }
        let is_decision_if_unseen =
            !matches!(command.repaint, Repaint::Fill { .. } | Repaint::Restore { .. });
        let before = self.replay(&self.events);
        self.events.push(match command.repaint {
            Repaint::Undo(number) => (at, Event::Undo { number, by_host: command.by_host }),
            _ => (at, Event::Command(command)),
        });
        self.stacks = self.replay(&self.events);
        let top =
            |stacks: &Stacks, position| stacks[position].last().map(|layer: &Layer| layer.event);
        let changed = Vec::from_iter(
            before.keys().filter(|&it| top(&before, it) != top(&self.stacks, it)).copied(),
        );
        if changed.is_empty() && !is_decision_if_unseen {
            self.events.pop();
            self.stacks = before;
        }
        changed
    }

    /// The picture of a result that was stored after `count` events. Only the host's rollbacks change it,
    /// and the host's taking back of any.
    pub fn result(&self, count: usize) -> Stacks {
        let (then, since) = self.events.split_at(count);
        let is_rollback = |number| {
            self.events.iter().any(|(_, event)| {
                matches!(event, Event::Command(it) if it.number == number && matches!(it.repaint, Repaint::Rollback { .. }))
            })
        };
        let shows = |(_, event): &&(WallTime, Event)| match *event {
            Event::Command(Command { number, by_host, .. }) | Event::Undo { number, by_host } => {
                by_host && is_rollback(number)
            }
            _ => false,
        };
        self.replay(&Vec::from_iter(then.iter().chain(since.iter().filter(shows)).cloned()))
    }

    /// Times in the history never fall below that of any placement or command, even if the calendar does.
    pub fn clamp(&mut self, at: WallTime) -> WallTime {
        self.latest = self.latest.max(at);
        self.latest
    }

    fn replay(&self, events: &[(WallTime, Event)]) -> Stacks {
        let counting =
            |position| layers(events, position).into_iter().filter(|it| !it.rolled_back).collect();
        self.stacks.keys().map(|&position| (position, counting(position))).collect()
    }
}

fn layers(events: &[(WallTime, Event)], position: Position) -> Vec<Layer> {
    let covers =
        |command: &Command| command.repaint.area().is_none_or(|area: Area| area.contains(position));
    // An undo reaches back only as far as the latest fill or restore here that stands.
    let (mut undone, mut standing, mut stack) = (BTreeSet::new(), Vec::new(), Vec::new());
    for (index, (_, event)) in events.iter().enumerate().rev() {
        match event {
            Event::Undo { number, .. } => _ = undone.insert(*number),
            Event::Command(command) if undone.contains(&command.number) || !covers(command) => {}
            Event::Command(Command { repaint: Repaint::Clear, .. }) => break,
            Event::Command(Command { repaint: Repaint::Restore { to, .. }, .. }) => {
                stack = layers(
                    &events[..events[..index].partition_point(|(at, _)| at <= to)],
                    position,
                );
                break;
            }
            Event::Command(Command { repaint: Repaint::Fill { .. }, .. }) => {
                undone.clear();
                standing.push(index);
            }
            _ => standing.push(index),
        }
    }
    for event in standing.into_iter().rev() {
        match events[event] {
            (_, Event::Placed(at, layer)) if at == position => stack.push(layer),
            (_, Event::Unplaced(at)) if at == position => _ = stack.pop(),
            (
                at,
                Event::Command(Command {
                    repaint: Repaint::Fill { color, .. }, ref filled, ..
                }),
            ) if filled.contains(&position) => {
                stack.push(Layer { event, by: None, color, at, true_ms: 0, rolled_back: false });
            }
            (
                _,
                Event::Command(Command {
                    repaint: Repaint::Rollback { since, .. },
                    ref authors,
                    ..
                }),
            ) => {
                for layer in &mut stack {
                    layer.rolled_back |=
                        layer.at >= since && layer.by.is_some_and(|by| authors.contains(&by));
                }
            }
            _ => {}
        }
    }
    stack
}
