//! `termplace quiz play`

use clap::{Args, value_parser};

use super::args::QuizArgs;
use super::game;
use crate::cli::common::Common;
use crate::cli::display::DisplayArgs;
use crate::cli::listening::Ports;
use crate::cli::{admin, diagnostics};
use crate::error::Result;
use crate::model::limits;
use crate::tui;

const EXAMPLES: &str = "\
Examples:
  termplace quiz play
  termplace quiz play pub.csv --questions 5 --bots 3";

/// Play against virtual players, in this terminal
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct PlayGame {
    #[command(flatten)]
    quiz: QuizArgs,
    /// How many virtual players
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = value_parser!(u8).range(..i64::from(limits::SEATS)))]
    bots: u8,
    #[command(flatten)]
    display: DisplayArgs,
}

impl PlayGame {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let (display, pack, mut seed) =
            (self.display.options()?, self.quiz.pack()?, self.quiz.seed()?);
        tui::require_terminal()?;
        self.quiz.note_length(&self.quiz.draw(&pack, seed, true)?, &pack);
        let mut running = None;
        let next_game = || {
            let quiz_config = self.quiz.draw(&pack, seed, true)?;
            let running =
                running.insert(game::start(quiz_config, self.bots + 1, &Ports::for_own_use())?);
            game::seat_bots(self.bots, &pack, seed, running)?;
            seed = seed.wrapping_add(1);
            let mut client = game::take_seat(common.name(), running)?;
            if self.quiz.manual {
                admin::unlock(&mut client, common)?;
            }
            Ok(client.into_driver())
        };
        diagnostics::with_full_screen(|| tui::play_quizzes(next_game, display))
    }
}
