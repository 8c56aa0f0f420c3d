//! `termplace quiz results`

use std::path::PathBuf;

use clap::{Args, ValueEnum};

use crate::cli::common::Common;
use crate::cli::files::CanvasFile;
use crate::cli::{admin, output};
use crate::error::{Error, Result};
use crate::formats::quiz_results;
use crate::model::{PastQuery, Query, QuizRecord, Report};

const EXAMPLES: &str = "\
Examples:
  termplace quiz results
  termplace quiz results --by question
  termplace quiz results --by answer --csv --file 7a.termplace > answers.csv";

/// List who answered what in the quizzes on a canvas
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct PrintResults {
    /// What each row is about
    #[arg(long, value_enum, default_value_t = Subject::Player)]
    by: Subject,
    /// Those of this round [default: the round that is on]
    #[arg(long, value_name = "N")]
    round: Option<u32>,
    /// Print CSV, for a spreadsheet
    #[arg(long)]
    csv: bool,
    /// Read this canvas file, instead of asking a server
    #[arg(long)]
    file: Option<PathBuf>,
}

#[derive(Clone, Copy, ValueEnum)]
enum Subject {
    Player,
    Question,
    Answer,
}

impl PrintResults {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let (round, quizzes) = self.read(common)?;
        if quizzes.is_empty() {
            output::note(format_args!("termplace: round {round} has had no quiz"));
        }
        match self.by {
            Subject::Player => {
                output::print_rows(&quiz_results::by_player(&quizzes), self.csv, common.json)
            }
            Subject::Question => {
                output::print_rows(&quiz_results::by_question(&quizzes), self.csv, common.json)
            }
            Subject::Answer => {
                output::print_rows(&quiz_results::by_answer(&quizzes), self.csv, common.json)
            }
        }
    }

    fn read(&self, common: &Common) -> Result<(u32, Vec<QuizRecord>)> {
        if self.file.is_some() {
            let history =
                CanvasFile::find(self.file.clone(), "results are read", common)?.history()?;
            let round = self.round.unwrap_or(history.current_round());
            return Ok((round, history.quizzes(round)?));
        }
        let mut client = common.connect()?;
        admin::unlock(&mut client, common)?;
        let round = self.round.unwrap_or(client.board().round);
        match client.ask(Query::Past(PastQuery::Quizzes { round }))? {
            Report::Quizzes(quizzes) => Ok((round, quizzes)),
            _ => Err(Error::wrong_report()),
        }
    }
}
