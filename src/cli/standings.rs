//! `termplace standings`

use std::path::PathBuf;

use clap::Args;

use super::common::Common;
use super::files::CanvasFile;
use super::output;
use crate::error::{Error, Result};
use crate::formats::rows::Rows;
use crate::model::{Query, Report, Scoring, Standings};

const EXAMPLES: &str = "\
Examples:
  termplace standings
  termplace standings --teams
  termplace standings --teams --all-rounds
  termplace standings --round 1 --csv --file art.termplace > round-1.csv";

/// List every player or team, the best first
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct PrintStandings {
    /// Those at the end of this round [default: the round that is on]
    #[arg(long, value_name = "N")]
    round: Option<u32>,
    /// The totals over every round
    #[arg(long, conflicts_with = "round")]
    all_rounds: bool,
    /// List the teams, instead of the players
    #[arg(long)]
    teams: bool,
    /// Print CSV, for a spreadsheet
    #[arg(long)]
    csv: bool,
    /// Read this canvas file, instead of asking a server
    #[arg(long)]
    file: Option<PathBuf>,
}

impl PrintStandings {
    fn read(
        &self,
        current: u32,
        mut of_round: impl FnMut(u32) -> Result<Standings>,
    ) -> Result<Standings> {
        match self.all_rounds {
            true => Ok(Standings::total(&(1..=current).map(of_round).collect::<Result<Vec<_>>>()?)),
            false => of_round(self.round.unwrap_or(current)),
        }
    }

    pub(super) fn run(self, common: &Common) -> Result<()> {
        if self.csv && common.json {
            return Err(Error::bad_input("give either --csv or --json"));
        }
        let standings = match self.file.clone() {
            file @ Some(_) => {
                let history = CanvasFile::find(file, "standings are read", common)?.history()?;
                self.read(history.current_round(), |round| history.standings(round))?
            }
            None => {
                let mut client = common.connect()?;
                self.read(client.board().round, |round| {
                    match client.ask(Query::Standings { round: Some(round), page: 0 })? {
                        Report::Standings(standings) => Ok(standings),
                        _ => Err(Error::wrong_report()),
                    }
                })?
            }
        };
        let rows =
            if self.teams { Rows::of_teams(&standings) } else { Rows::of_players(&standings) };
        if rows.values.is_empty() {
            let what = if self.teams { "teams" } else { "players" };
            output::note(format_args!("termplace: round {} has no {what}", standings.round));
        }
        if self.teams && standings.scoring == Scoring::Template && !self.csv && !common.json {
            let first = match self.all_rounds {
                true => "the rounds that they have won",
                false => "the share of their template",
            };
            output::note(format_args!("termplace: the teams are ranked by {first}"));
        }
        output::print_rows(&rows, self.csv, common.json)
    }
}
