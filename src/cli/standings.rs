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
        of_round: impl FnMut(u32) -> Result<Standings>,
    ) -> Result<Vec<Standings>> {
        let last = self.round.unwrap_or(current);
        let first = if self.all_rounds { 1 } else { last };
        (first..=last).map(of_round).collect()
    }

    pub(super) fn run(self, common: &Common) -> Result<()> {
        if self.csv && common.json {
            return Err(Error::bad_input("give either --csv or --json"));
        }
        let rounds = match self.file.clone() {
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
        let total = self.all_rounds.then(|| Standings::total(&rounds));
        let standings = total.as_ref().unwrap_or_else(|| &rounds[0]);
        match (self.teams, self.all_rounds) {
            (true, true) => self.print(&Rows::of_term(standings, &rounds), standings, common),
            (true, false) => self.print(&Rows::of_teams(standings), standings, common),
            (false, _) => self.print(&Rows::of_players(standings), standings, common),
        }
    }

    fn print<const N: usize>(
        &self,
        rows: &Rows<N>,
        standings: &Standings,
        common: &Common,
    ) -> Result<()> {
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
        output::print_rows(rows, self.csv, common.json)
    }
}
