//! What every client should be showing, and how long it may take to while nothing is at fault.

use std::collections::{BTreeMap, BTreeSet};

use super::client::{Client, moment};
use super::inputs::{AIM_PACE_MS, SUSPENSION_MS};
use super::people_model::handle;
use super::world::World;
use crate::client::JoinState;
use crate::model::{Ending, Online, limits};

/// The longest rest between two sweeps of writes over all connections.
const SWEEP_MS: u64 = 48;
/// Sweeps may pass a connection with a view over for this long: with messages to come, and with only pixels.
const UNHURRIED_MS: u64 = limits::UNHURRIED_WAIT.as_millis() as u64 + SWEEP_MS;
const OUT_OF_VIEW_MS: u64 = limits::OUT_OF_VIEW_WAIT.as_millis() as u64 + SWEEP_MS;
/// The time between two of the server's passes over its time-outs.
const UPKEEP_MS: u64 = 250;
/// A client paces its aims, the server rests between rounds of them, and they go out in a sweep.
/// A viewer whose socket is full at one round is passed over until the next.
const AIM_MS: u64 = AIM_PACE_MS + 2 * 20 + UNHURRIED_MS;
/// The longest that a client waits before it dials or joins again.
const RETRY_MS: u64 = 3000;
/// Time for the rate limit to let through a flood and what was sent behind it.
const FLOOD_MS: u64 = 6000;

/// Something that should be so, and is not yet.
pub struct Delay {
    /// It names the wanted state, so that a new wish starts a new wait.
    pub what: String,
    limit_ms: u64,
}

/// Remembers since when each delay has lasted.
#[derive(Default)]
pub struct DelayChecker {
    since_ms: BTreeMap<String, u64>,
}

impl DelayChecker {
    /// Panics if anything would be late by `next_ms`, before which nobody is going to wake.
    pub fn check(&mut self, world: &World, next_ms: u64) {
        let earlier = std::mem::take(&mut self.since_ms);
        for Delay { what, limit_ms } in delays(world) {
            let since_ms = earlier.get(&what).copied().unwrap_or(world.now_ms);
            assert!(next_ms <= since_ms + limit_ms, "this takes over {limit_ms} ms: {what}");
            self.since_ms.insert(what, since_ms);
        }
        if let Ending::At(end) = world.checker.admin.state.conditions.ending {
            let overdue_ms = world.machine.now(next_ms).moment.since(end).as_millis() as u64;
            assert!(overdue_ms <= UPKEEP_MS, "the end of the countdown is not on disk in time");
        }
        let longest_silence_ms = 2 * (limits::PING_INTERVAL.as_millis() as u64 + UPKEEP_MS);
        for client in world.clients.iter().filter(|client| is_listening(client)) {
            let silence_ms = next_ms - client.last_heard_ms;
            assert!(silence_ms <= longest_silence_ms + SWEEP_MS, "{} got no ping", client.player);
        }
    }
}

/// All that is still to happen. With none of it left, the run has converged.
pub fn delays(world: &World) -> Vec<Delay> {
    let mut delays = Vec::new();
    let mut expect = |limit_ms, what: String| delays.push(Delay { what, limit_ms });
    if world.checker.are_points_owed() {
        expect(UPKEEP_MS, "each verdict has its points on disk".to_owned());
    }
    let now = world.machine.now(world.now_ms).moment;
    if matches!(world.checker.admin.state.conditions.ending, Ending::At(end) if end <= now) {
        expect(UPKEEP_MS, "the end of the countdown is on disk".to_owned());
    }
    for (index, client) in world.clients.iter().enumerate() {
        let mut expect =
            |limit_ms, what: String| expect(limit_ms, format!("client {index} {what}"));
        if is_listening(client) {
            expect_news(world, index, &mut expect);
            match world.is_read(index) {
                true => expect_answers(world, client, &mut expect),
                false => expect(FLOOD_MS, "is read again".to_owned()),
            }
        } else if client.suspended_until_ms.is_none() {
            expect(RETRY_MS, "is connected".to_owned());
        }
    }
    delays
}

fn is_listening(client: &Client) -> bool {
    client.suspended_until_ms.is_none() && client.session.link.is_up()
}

/// What the server sends unasked.
fn expect_news(world: &World, index: usize, expect: &mut impl FnMut(u64, String)) {
    let (checker, client) = (&world.checker, &world.clients[index]);
    let (session, state) = (&client.session, &checker.admin.state);
    let has_canvas = session.is_current()
        && session.feed.position() == checker.position()
        && session.feed.canvas().is_some_and(|canvas| canvas.size() == state.size);
    let commands = checker.admin.executed_count();
    if !client.peer.sees_mirror() && !has_canvas {
        // The wait starts anew only when the client has got further, however many pixels come.
        let limit_ms = if client.wanted.areas.is_empty() { SWEEP_MS } else { OUT_OF_VIEW_MS };
        expect(limit_ms, format!("shows more than pixel {}", session.feed.position()));
    }
    let shared = state.template.as_ref().filter(|_| !client.peer.sees_mirror());
    let template = state.people.template(&client.player).or(shared);
    if (session.is_joined() || client.is_mirror()) && session.feed.template() != template {
        expect(SWEEP_MS, format!("shows its template after command {commands}"));
    }
    let profile = (&state.people.name(&client.player), &state.people.profile(&client.player));
    if session.is_joined()
        && session.player().is_some_and(|it| (it.name(), it.profile()) != profile)
    {
        expect(0, format!("knows that it is {profile:?}"));
    }
    let clocks = (world.machine.now(world.now_ms).moment, moment(world.now_ms));
    if !session.feed.board().is_some_and(|board| state.is_shown_by(board, clocks)) {
        expect(SWEEP_MS, format!("shows the conditions after command {commands}"));
    }
    if !checker.quiz.is_shown_by(session.quiz.state(), world.now_ms) {
        expect(SWEEP_MS, format!("shows the quiz as {}", checker.quiz.summary(world.now_ms)));
    }
    if session.is_joined() && (client.is_kicked || state.banned.contains_key(&client.player)) {
        expect(0, "has been sent out".to_owned());
    }
    if let Some(online) = online(world).filter(|&online| online != session.feed.online()) {
        expect(UPKEEP_MS + UNHURRIED_MS, format!("shows {online:?}"));
    }
}

/// What depends on the server reading the client's messages.
fn expect_answers(world: &World, client: &Client, expect: &mut impl FnMut(u64, String)) {
    if let Some((&view, canvas)) = client.wanted.areas.first().zip(client.session.feed.canvas())
        && !client.peer.sees_mirror()
        && !world.checker.is_shown_within(view, canvas)
    {
        let position = client.session.feed.position();
        expect(
            AIM_PACE_MS + SWEEP_MS,
            format!("shows what is new in {view} since pixel {position}"),
        );
    }
    let Some(player) = client.session.player() else { return };
    if *player.join_state() == JoinState::NotJoined
        || player.pending().is_some()
        || !client.commands.is_empty()
    {
        expect(0, "has its answers".to_owned());
    }
    if world.checker.admin.state.lets_in(&client.player) && !client.session.is_joined() {
        expect(RETRY_MS, "has joined".to_owned());
    }
    if client.session.is_joined() && !world.checker.turns.is_shown_by(player, moment(world.now_ms))
    {
        expect(0, format!("shows its bonus and its lock, and not {:?}", player.turns()));
    }
    for (index, other) in world.clients.iter().enumerate() {
        let has_one_client =
            world.clients.iter().filter(|it| it.player == other.player).count() == 1;
        if has_one_client && other.player != client.player && world.is_read(index) {
            expect_aim(world, client, other, expect);
        }
    }
}

fn expect_aim(
    world: &World,
    viewer: &Client,
    other: &Client,
    expect: &mut impl FnMut(u64, String),
) {
    let intents = viewer.session.subscriptions.intents();
    let shown = intents.iter().find(|it| handle(&it.name) == other.player).map(|it| it.position);
    let (name, areas) = (&other.player, &viewer.wanted.areas);
    if let Some(until_ms) = other.suspended_until_ms {
        let expiry_ms = until_ms - SUSPENSION_MS + limits::INTENT_LIFE.as_millis() as u64;
        if shown.is_some() && world.now_ms >= expiry_ms {
            expect(UPKEEP_MS + AIM_MS, format!("has dropped the expired aim of {name}"));
        }
    } else if let Some(aim) = other.known_aim {
        let in_view = aim.filter(|&position| areas.iter().any(|area| area.contains(position)));
        if shown != in_view {
            expect(AIM_MS, format!("shows {name} aiming at {aim:?} in {areas:?}"));
        }
    }
}

/// Who is online, if every client knows where it stands. The mirror is neither player nor watcher.
fn online(world: &World) -> Option<Online> {
    // The server counts a client that has gone until it has read all that it had sent.
    if world.has_abandoned_connection() {
        return None;
    }
    let (mut players, mut watchers) = (BTreeSet::new(), 0);
    for (index, client) in world.clients.iter().enumerate() {
        if !is_listening(client) || !world.is_read(index) {
            return None;
        } else if client.session.is_joined() {
            players.insert(&client.player);
        } else if !client.is_mirror() {
            watchers += 1;
        }
    }
    Some(Online { players: players.len() as u32, watchers })
}
