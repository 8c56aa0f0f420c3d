//! What players send besides pixels: aims, questions about a pixel, and the panel's.
//!
//! They sit in pairs at random places, and each looks at a terminal's worth of the canvas there.

use std::time::Duration;

use crate::dialect::{self, Message};
use crate::script::{Point, SIDE, SPOT, is_within};
use crate::workload::{Shape, Workload};

const AIM_INTERVAL: Duration = Duration::from_secs(2);
/// Both for a pixel's author and for the panel.
const ASKING_INTERVAL: Duration = Duration::from_secs(1);
const PLAYERS_PER_PANEL: usize = 10;
/// Of each ten pairs, this many are at the hotspot.
const PAIRS_AT_SPOT: usize = 3;
/// A player aims within a square of this side, in the middle of their view.
const AIMING_SIDE: u16 = 8;
/// One player in this many has the lists of aims read, to time their neighbour's.
const PLAYERS_PER_SAMPLE: usize = 10;

/// Gives each of some players a turn once in an interval, evenly spread and in no order.
struct Rotation {
    players: Vec<usize>,
    interval: Duration,
    turns: usize,
}

impl Rotation {
    fn new(players: usize, step: usize, interval: Duration, random: &mut fastrand::Rng) -> Self {
        let mut players = Vec::from_iter((0..players).step_by(step));
        random.shuffle(&mut players);
        Self { players, interval, turns: 0 }
    }

    fn poll(&mut self, elapsed: Duration) -> Option<usize> {
        let due = elapsed.div_duration_f64(self.interval) * self.players.len() as f64;
        (self.turns < due as usize).then(|| {
            self.turns += 1;
            self.players[self.turns % self.players.len()]
        })
    }
}

struct Player {
    view_corner: Point,
    aim: Point,
    /// When the aim was sent, until the neighbour has seen it.
    unseen_since: Option<Duration>,
}

pub struct Requests {
    players: Vec<Player>,
    view: Point,
    aiming: Rotation,
    inspecting: Rotation,
    panels: Rotation,
    random: fastrand::Rng,
    /// When each timed aim was sent, and how long the neighbour took to see it. One that is replaced
    /// unseen counts with its whole life.
    pub aim_delays: Vec<(Duration, Duration)>,
}

impl Requests {
    pub fn new(count: usize, Shape { view, workload, .. }: Shape) -> Self {
        let mut random = fastrand::Rng::with_seed(2);
        let player = |index: usize| {
            let mut pair = fastrand::Rng::with_seed(index as u64 / 2);
            let view_corner = match workload == Workload::Hotspot && index / 2 % 10 < PAIRS_AT_SPOT
            {
                true => SPOT,
                false => (pair.u16(..SIDE - view.0), pair.u16(..SIDE - view.1)),
            };
            Player { view_corner, aim: view_corner, unseen_since: None }
        };
        Self {
            players: (0..count).map(player).collect(),
            view,
            aiming: Rotation::new(count, 1, AIM_INTERVAL, &mut random),
            inspecting: Rotation::new(count, 1, ASKING_INTERVAL, &mut random),
            panels: Rotation::new(count, PLAYERS_PER_PANEL, ASKING_INTERVAL, &mut random),
            random,
            aim_delays: Vec::new(),
        }
    }

    pub fn first_message(&self, player: usize) -> Option<Message> {
        self.players.get(player).map(|it| Message::Look { corner: it.view_corner, size: self.view })
    }

    pub fn sees(&self, player: usize, point: Point) -> bool {
        self.players.get(player).is_some_and(|it| is_within(point, it.view_corner, self.view))
    }

    /// The next message that is due, and whose it is.
    pub fn poll(&mut self, elapsed: Duration) -> Option<(usize, Message)> {
        if let Some(index) = self.aiming.poll(elapsed) {
            return Some((index, Message::Intend(self.move_aim(index, elapsed))));
        }
        if let Some(index) = self.inspecting.poll(elapsed) {
            return Some((index, Message::Inspect(self.point_near(index))));
        }
        self.panels.poll(elapsed).map(|index| (index, Message::AskActivity))
    }

    pub fn handle_intents(&mut self, viewer: usize, list: &[u8], elapsed: Duration) {
        let neighbor = viewer ^ 1;
        if let Some(player) = self.players.get_mut(neighbor)
            && let Some(since) = player.unseen_since
            && let Ok(intents) = postcard::from_bytes::<Vec<(&str, Point)>>(list)
            && intents.contains(&(&dialect::name(neighbor), player.aim))
        {
            player.unseen_since = None;
            self.aim_delays.push((since, elapsed - since));
        }
    }

    fn move_aim(&mut self, index: usize, elapsed: Duration) -> Point {
        let mut aim = self.players[index].aim;
        while aim == self.players[index].aim {
            aim = self.point_near(index);
        }
        let player = &mut self.players[index];
        player.aim = aim;
        // At the spot, a neighbour is seldom among the few whose aims a player is sent.
        if index.is_multiple_of(PLAYERS_PER_SAMPLE)
            && player.view_corner != SPOT
            && let Some(since) = player.unseen_since.replace(elapsed)
        {
            self.aim_delays.push((since, elapsed - since));
        }
        aim
    }

    fn point_near(&mut self, index: usize) -> Point {
        let (x, y) = self.players[index].view_corner;
        let mut near =
            |start, side| start + (side - AIMING_SIDE) / 2 + self.random.u16(..AIMING_SIDE);
        (near(x, self.view.0), near(y, self.view.1))
    }
}
