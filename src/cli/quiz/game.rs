//! Starting the server of a standalone game, and its bots.

use std::sync::Arc;
use std::thread;

use crate::cli::hosting::{self, RunningServer, StorageMode};
use crate::cli::invitation::from_this_machine;
use crate::cli::listening::Ports;
use crate::client::{Client, Identity};
use crate::error::{Context, Result};
use crate::formats::palette;
use crate::model::{Name, Question, QuizConfig, QuizMode, Size, limits};
use crate::quiz::{Bot, Knowledge};
use crate::store::CanvasOptions;
use crate::system;

/// A game for this program's own use needs the host's key only if it waits for the host.
pub fn start(config: QuizConfig, seats: u8, ports: &Ports) -> Result<RunningServer> {
    let title = if config.options.mode == QuizMode::Buzzer { "Buzzer quiz" } else { "Quiz" };
    let takes_commands = *ports != Ports::for_own_use() || config.options.is_manual;
    let canvas_options = CanvasOptions {
        size: Size::new(1, 1).ok(),
        title: Some(title.to_owned()),
        ..CanvasOptions::new(palette::default())
    };
    let storage = StorageMode::Game { config, seats, takes_commands };
    hosting::start(ports.listen()?, storage, &canvas_options, limits::DEFAULT_PLAYERS_PER_ADDRESS)
}

/// Each bot has its seat when this returns, and plays on a thread of its own until the game ends.
pub fn seat_bots(
    count: u8,
    pack: &Arc<[Question]>,
    seed: u64,
    running: &RunningServer,
) -> Result<()> {
    let mut seeds = fastrand::Rng::with_seed(seed);
    for number in 1..=count {
        let knowledge = Knowledge::Pack(Arc::clone(pack));
        let mut bot = Bot::new(knowledge, Bot::THINKING, Bot::SKILL, seeds.u64(..));
        let mut client = take_seat(Name::lossy(&format!("bot-{number}")), running)?;
        thread::Builder::new()
            .spawn(move || client.play_quiz(&mut bot))
            .or_failed("cannot start a bot")?;
    }
    Ok(())
}

/// Joins as a player who lasts for this game only, so that no identity is stored.
pub fn take_seat(name: Name, running: &RunningServer) -> Result<Client> {
    let mut client = Client::open(from_this_machine(running.endpoints.game).into())?;
    client.driver().session.compete(true);
    client.driver().session.join(Identity::named(name, system::random_token()?));
    client.wait_until_joined()?;
    Ok(client)
}
