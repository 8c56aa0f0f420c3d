//! The random things that players and the host do, and the faults that befall them.

use std::ops::Range;
use std::time::Duration;

use super::client::{Client, HOST, NEWCOMER};
use super::setting::{COOLDOWNS_MS, LARGEST_SIZE};
use super::world::World;
use crate::client::{JoinState, Wanted};
use crate::error::Result;
use crate::model::{
    AdminCommand, AdminResult, Area, BuzzRound, ColorIndex, IndexedImage, Move, Name, Pixel,
    Position, QuizConfig, Reason, Request, Size, Template, Token, limits,
};
use crate::testing::numbered_questions;

/// Long enough for an aim to expire, and too short for the server to close the connection.
pub const SUSPENSION_MS: u64 = 12_000;
/// The shortest time between two aims that a session sends.
pub const AIM_PACE_MS: u64 = 100;
const COLUMNS: Range<u16> = 62..66;
/// The last of these is off the canvas until it grows.
const ROWS: Range<u16> = 0..4;
/// Newcomers' tokens end here, so that their address stays within its limit of players.
const LAST_NEWCOMER: u8 = 17;

/// A client tries a pixel, an undo or a team, whatever it knows about its lock, and aims somewhere.
pub fn play(world: &mut World) {
    let Some(index) = pick_client(world, |_| true) else { return };
    // An aim that is still unread on a connection that was given up would replace this one.
    let may_be_overtaken = world.has_abandoned_connection();
    let (random, client) = (&mut world.random, &mut world.clients[index]);
    let pixel = Pixel::new(random.u16(COLUMNS), random.u16(ROWS), random.u8(..5));
    client.session.request(match random.u8(..20) {
        0 => Request::PickTeam(random_team(random)),
        1..5 => Request::Undo,
        _ => Request::Place(pixel),
    });
    let intent = random.bool().then_some(pixel.position);
    if intent != client.wanted.intent {
        // A session does not send an aim that is changed and changed back within its pace.
        let is_certain = world.now_ms > client.aim_changed_ms + AIM_PACE_MS
            && !may_be_overtaken
            && client.session.is_joined()
            && pixel.position.y < ROWS.end - 1;
        client.aim_changed_ms = world.now_ms;
        client.known_aim = is_certain.then_some(intent);
    }
    client.wanted = Wanted {
        areas: vec![Area::spanning(Position::default(), pixel.position)],
        intent,
        author_of: Some(pixel.position),
        activity: random.u8(..4) == 0,
        heat: random.u8(..20) == 0,
    };
    client.session.subscriptions.set_wanted(client.wanted.clone());
    world.serve_client(index);
}

/// A client buzzes or answers: mostly one whose screen invites it to, and sometimes any.
pub fn play_quiz(world: &mut World) {
    let is_out_of_turn = world.random.u8(..8) == 0;
    let can_move = |client: &Client| {
        let quiz = client.session.quiz.state();
        quiz.is_some_and(|quiz| is_out_of_turn || quiz.may_buzz() || quiz.is_answering())
    };
    let Some(index) = pick_client(world, can_move) else { return };
    let (random, client) = (&mut world.random, &mut world.clients[index]);
    let quiz = client.session.quiz.state().expect("the client was picked for its quiz");
    let guesses = if is_out_of_turn { random.bool() } else { quiz.is_answering() };
    let made = match (guesses, random.u8(..3)) {
        (false, _) => Move::Buzz(quiz.round),
        (true, 0) => Move::Guess(quiz.round, "no idea".to_owned()),
        (true, _) => Move::Guess(quiz.round, format!("a{}", quiz.number)),
    };
    world.checker.quiz.move_sent(&client.player, quiz.number, &made);
    client.session.make_move(made);
    world.serve_client(index);
}

/// The host sends a command, or now and then somebody else does, who is a moderator if there is one.
pub fn send_command(world: &mut World) {
    let is_host = world.random.u8(..5) != 0;
    let can_send =
        |client: &Client| client.session.link.is_up() && client.peer.is_local() == is_host;
    let has_tools = |client: &Client| can_send(client) && client.session.can_moderate();
    let Some(index) = pick_client(world, has_tools).or_else(|| pick_client(world, can_send)) else {
        return;
    };
    let (command, newcomer) = match waiting_newcomer(world).filter(|_| world.random.u8(..4) == 0) {
        Some((name, code)) => (AdminCommand::Admit(code), Some(name)),
        None if is_host => (random_command(world), None),
        None => {
            let mut tries = std::iter::repeat_with(|| random_command(world)).take(4);
            let command = tries.find(AdminCommand::is_for_moderators);
            (command.unwrap_or_else(|| random_command(world)), None)
        }
    };
    send(world, index, command, newcomer);
    if world.random.u8(..8) == 0 {
        world.clients[index].session.cancel_admin();
        world.serve_client(index);
    }
}

/// The host gives a command and takes it back. Unless something else happens meanwhile, all is then as it was.
pub fn give_and_undo(world: &mut World) {
    let (command, before) = (random_command(world), world.checker.everything());
    let undisturbed = world.checker.happenings + 1;
    if !ask_host(world, command.clone()).is_some_and(|answer| answer.is_ok_and(|it| it.can_undo))
        || world.checker.happenings != undisturbed
    {
        return;
    }
    match ask_host(world, AdminCommand::Undo(None)) {
        Some(Ok(_)) if world.checker.happenings == undisturbed + 1 => {
            assert_eq!(world.checker.everything(), before, "{command:?}");
            world.checker.count("command and undo");
        }
        Some(Err(why)) if world.checker.happenings == undisturbed => panic!("{command:?}: {why}"),
        _ => {}
    }
}

/// The host gives a command that paints or is about teams, or takes back one of the last few in any order.
/// Such commands get in each other's way, which a mix of all verbs seldom brings about.
pub fn give_entangled_command(world: &mut World) {
    use AdminCommand as C;
    let is_wanted = |command: &C| match command {
        C::Ban { rollback, .. } => *rollback,
        C::Undo(number) => number.is_some(),
        C::FinishIn(length) => length.is_zero(),
        C::Fill { .. }
        | C::Restore { .. }
        | C::Rollback { .. }
        | C::NewRound
        | C::Resume
        | C::Unban(_) => true,
        C::Assign { .. }
        | C::Deal
        | C::Shuffle { .. }
        | C::RemoveTeam(_)
        | C::Merge { .. }
        | C::Protect(_)
        | C::Unprotect(_) => true,
        _ => false,
    };
    let command = std::iter::repeat_with(|| random_command(world)).find(is_wanted);
    ask_host(world, command.expect("the commands never end"));
}

/// `None` if the host's own player has been kicked, and the answer is lost.
fn ask_host(world: &mut World, command: AdminCommand) -> Option<Result<AdminResult>> {
    world.checker.answer = None;
    if world.clients[HOST].session.host.is_unlocked() {
        send(world, HOST, command, None);
    }
    world.run_until_idle();
    while !world.clients[HOST].commands.is_empty() {
        world.run_for(1);
    }
    world.checker.answer.take()
}

pub fn start_countdown(world: &mut World, length: Duration) {
    send(world, HOST, AdminCommand::FinishIn(length), None);
}

fn send(world: &mut World, index: usize, command: AdminCommand, newcomer: Option<String>) {
    let client = &mut world.clients[index];
    client.commands.push_back(world.checker.admin.sent(command.clone(), newcomer));
    client.session.admin(command);
    world.serve_client(index);
}

/// A client sends more than the server's rate limit allows at once.
pub fn flood(world: &mut World) {
    let Some(index) = pick_client(world, |_| true).filter(|&it| world.is_read(it)) else { return };
    for _ in 0..limits::IDLE_MESSAGE_BURST + 20 {
        world.clients[index].session.echo(BuzzRound(0));
    }
    world.serve_client(index);
}

pub fn suspend_client(world: &mut World) {
    if let Some(index) = pick_client(world, |client| client.known_aim.flatten().is_some())
        && index != HOST
        && world.is_read(index)
    {
        world.clients[index].suspended_until_ms = Some(world.now_ms + SUSPENSION_MS);
    }
}

pub fn inject_fault(world: &mut World) {
    let pipe = world.random.choice(&mut world.pipes);
    match (world.random.u8(..9), pipe) {
        (0..3, Some(pipe)) => pipe.stalled_until_ms = world.now_ms + world.random.u64(..20_000),
        (3, Some(pipe)) => world.machine.reset(pipe, world.now_ms),
        (4 | 5, _) => world.machine.store.set_failing(world.random.u8(..4) == 0),
        (6, _) => {
            let by_ms = world.random.i64(-3_600_000..3_600_000);
            world.machine.jump_calendar(by_ms);
            if by_ms > 0 {
                world.checker.turns.calendar_jumped_ahead(world.now_ms);
            }
        }
        (7, _) if world.random.u8(..4) == 0 => flood(world),
        _ => restart_client(world),
    }
}

fn restart_client(world: &mut World) {
    let index = world.random.usize(..world.clients.len());
    world.stop_client(index);
    world.clients.iter_mut().for_each(|client| client.known_aim = None);
    let old = &world.clients[index];
    let (player, token) = match old.token.0[0] + 1 {
        next @ ..=LAST_NEWCOMER if index == NEWCOMER => (format!("new{next}"), Token([next; 32])),
        _ => (old.origin.clone(), old.token),
    };
    world.clients[index] = Client::new(old.peer, &player, token, &mut world.random);
}

/// The index of a random client that has a user who is awake.
fn pick_client(world: &mut World, is_wanted: impl Fn(&Client) -> bool) -> Option<usize> {
    let is_fit = |&index: &usize| {
        let client = &world.clients[index];
        !client.is_mirror() && client.suspended_until_ms.is_none() && is_wanted(client)
    };
    let fit = Vec::from_iter((0..world.clients.len()).filter(is_fit));
    world.random.choice(fit)
}

/// The name of somebody who waits to be admitted, and the code on their screen.
fn waiting_newcomer(world: &World) -> Option<(String, String)> {
    world.clients.iter().find_map(|client| match client.session.player()?.join_state() {
        JoinState::Refused { why, .. } if why.reason == Reason::Waiting => {
            Some((client.player.clone(), client.session.player()?.admit_code()?.to_owned()))
        }
        _ => None,
    })
}

/// Commands that stop play are rarer than those that let it go on.
fn random_command(world: &mut World) -> AdminCommand {
    let (now, random) = (world.machine.now(world.now_ms), &mut world.random);
    let [corner, other] = [(); 2].map(|()| Position::new(random.u16(COLUMNS), random.u16(ROWS)));
    let area = Area::spanning(corner, other);
    let people = &world.checker.admin.state.people;
    let player = &random.choice(&world.clients).expect("there are clients").player;
    let name = people.name(player);
    let ago = Duration::from_millis(random.u64(..30_000));
    match random.u8(..97) {
        0 => AdminCommand::Ban { name, rollback: random.bool() },
        1..6 => AdminCommand::Unban(name),
        6..11 => AdminCommand::Rollback {
            name,
            since: random.bool().then_some(now.wall - ago),
            area: random.bool().then_some(area),
        },
        11..14 => AdminCommand::Restore { area, to: now.wall - ago },
        14 | 15 => AdminCommand::Rewind { area, by: ago },
        16 | 17 => AdminCommand::Fill { area, color: ColorIndex(random.u8(..3)) },
        18 => AdminCommand::Protect(area),
        19 | 20 => AdminCommand::Unprotect(area),
        21 => AdminCommand::Pause,
        22 => AdminCommand::Grow(random.choice(["70x4", LARGEST_SIZE]).unwrap().parse().unwrap()),
        23 => AdminCommand::Kick(name),
        24 => AdminCommand::Cooldown(Duration::from_millis(random.choice(COOLDOWNS_MS).unwrap())),
        25 => AdminCommand::Say(random.choice(["", "hello", "last call"]).unwrap().to_owned()),
        26 | 27 => AdminCommand::Doors { closed: random.bool() },
        28 | 29 => AdminCommand::FinishIn(Duration::from_millis(random.u64(1..15_000))),
        30 => AdminCommand::Template(random.bool().then(|| random_template(area, random))),
        31 => AdminCommand::Quiz(None),
        32..40 => AdminCommand::Quiz(Some(QuizConfig {
            questions: numbered_questions(random.u16(1..4)),
            secret: random.u64(..),
            ..QuizConfig::default()
        })),
        40..44 => AdminCommand::Undo(None),
        44..48 | 86..92 => {
            let latest = world.checker.admin.executed_count() as u32;
            let reach = random.choice([4, 4, 40]).unwrap();
            AdminCommand::Undo(Some(latest.saturating_sub(random.u32(..reach))))
        }
        92 | 93 => AdminCommand::FinishIn(Duration::ZERO),
        94 => AdminCommand::Merge {
            from: people.name(&world.clients[random.usize(1..4)].player),
            into: name,
        },
        48 => AdminCommand::Ban { name, rollback: true },
        49 => AdminCommand::PlayersPerAddress(random.u32(9..20)),
        50..53 => AdminCommand::Rename {
            name,
            new_name: Name::lossy(&format!("{player}~{}", random.u8(..9))),
        },
        53 | 54 => {
            AdminCommand::Merge { from: people.name(&world.clients[NEWCOMER].player), into: name }
        }
        55..58 => AdminCommand::Moderator { name, is_moderator: random.u8(..4) != 0 },
        58..62 => AdminCommand::AddTeam(random_team(random)),
        62 => AdminCommand::RemoveTeam(random_team(random)),
        63 | 64 => AdminCommand::Assign { name, team: random_team(random) },
        65 => AdminCommand::Shuffle { seed: random.u64(..) },
        79 | 80 => AdminCommand::Deal,
        66..69 => {
            let template = (random.u8(..4) != 0).then(|| random_template(area, random));
            AdminCommand::TeamTemplate { team: random_team(random), template }
        }
        69 | 70 => AdminCommand::NewRound,
        71 => AdminCommand::Title(random.choice(["", "mural"]).unwrap().to_owned()),
        72..79 => {
            let missed = world.checker.quiz.somebody_who_missed();
            AdminCommand::Accept {
                name: missed.map_or(name, |player| people.name(player)),
                question: None,
            }
        }
        _ => AdminCommand::Resume,
    }
}

fn random_team(random: &mut fastrand::Rng) -> Name {
    Name::lossy(random.choice(["red", "green", "blue"]).unwrap())
}

fn random_template(area: Area, random: &mut fastrand::Rng) -> Template {
    let cells = area.positions().map(|_| random.choice([1, 2, IndexedImage::CLEAR]).unwrap());
    let image = IndexedImage::new(area.size, cells.collect()).unwrap();
    Template::new(image, area.corner, Size::LARGEST).unwrap()
}
