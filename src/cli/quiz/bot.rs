//! `termplace quiz bot`

use std::ops::RangeInclusive;
use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::json;

use crate::cli::common::{Common, credentials};
use crate::cli::{output, values};
use crate::client::Naming;
use crate::error::Result;
use crate::formats::pack;
use crate::model::{Arrival, Name, Rank};
use crate::quiz::Bot;
use crate::system;

const EXAMPLES: &str = "\
Examples:
  termplace quiz bot
  termplace quiz bot --knowledge pub.csv --skill 0.8 --think 2s..5s --name expert";

/// Take a seat as a virtual player
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct PlayBot {
    /// Answers to pick from, one a line, or a question pack [default: 100 names, dates and places]
    #[arg(long, value_name = "FILE")]
    knowledge: Option<PathBuf>,
    /// How long it thinks before each buzz or answer [default: 3s..9s]
    #[arg(long, value_name = "DURATION[..DURATION]", value_parser = values::thinking)]
    think: Option<RangeInclusive<Duration>>,
    /// The chance that it recalls an answer that is in its pack
    #[arg(long, value_name = "0..1", value_parser = values::chance, default_value_t = Bot::SKILL)]
    skill: f64,
    /// Act as the last time that this was given
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
}

impl PlayBot {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let knowledge = self
            .knowledge
            .as_deref()
            .map_or_else(|| Ok(pack::built_in_knowledge()), super::args::knowledge)?;
        let seed = self.seed.map_or_else(system::random_u64, Ok)?;
        let mut bot = Bot::new(knowledge, self.think.unwrap_or(Bot::THINKING), self.skill, seed);
        let naming =
            common.name.clone().map_or(Naming::FirstFree(Name::lossy("bot")), Naming::Exactly);
        let mut client = common.connect()?;
        client.driver().session.compete(true);
        client.driver().play_as(credentials(naming)?, Arrival::New)?;
        output::note(format_args!("playing as {}", client.wait_until_joined()?));
        let Some(Rank { name, score, place, .. }) = client.play_quiz(&mut bot)?.own else {
            return Ok(());
        };
        common.report(
            json!({ "player": name.as_str(), "score": score, "place": place }),
            format_args!("{name} finished in place {place}, with a score of {score}"),
        )
    }
}
