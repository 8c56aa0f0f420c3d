//! `termplace admin plan`

use std::path::PathBuf;
use std::time::Duration;

use clap::Args;
use serde_json::json;

use crate::cli::common::Common;
use crate::cli::planning::{self, Applied, PlanFile};
use crate::cli::quiz::args::PackArgs;
use crate::cli::{output, values};
use crate::client::Client;
use crate::error::{Context, Result};
use crate::formats::plan;
use crate::model::{AdminCommand, PlannedQuiz};

#[derive(Args)]
pub struct PlanArgs {
    /// Carry this plan out, instead of printing one
    #[arg(conflicts_with_all = ["length", "pack"])]
    file: Option<PathBuf>,
    /// Only set how long the console makes a round
    #[arg(long, value_name = "DURATION", value_parser = values::countdown)]
    length: Option<Duration>,
    /// Only set the questions of the console's quiz
    #[arg(long, value_name = "FILE")]
    pack: Option<PathBuf>,
}

impl PlanArgs {
    /// Returns the one command that is left to give, if there is one.
    pub fn run(self, client: &mut Client, common: &Common) -> Result<Option<AdminCommand>> {
        if let Some(path) = self.file {
            let file = PlanFile::read(&path)?;
            let Applied { reports, notes } = file.apply(client)?;
            output::warn(notes);
            let plain = if reports.is_empty() {
                "the plan has nothing new".to_owned()
            } else {
                reports.join("\n")
            };
            return common.report(json!({ "reports": reports }), plain).map(|()| None);
        }
        let set_up = planning::set_up(client)?;
        if self.length.is_none() && self.pack.is_none() {
            let text = plan::write(client.board(), &set_up);
            return common.report(json!({ "plan": text }), text.trim_end()).map(|()| None);
        }
        let mut agenda = set_up.agenda;
        agenda.length = self.length.unwrap_or(agenda.length);
        if let Some(path) = self.pack {
            PackArgs::default().read(&path)?;
            let path = std::path::absolute(&path).or_bad_input(path.display())?;
            let quiz = agenda.quiz.unwrap_or_default();
            agenda.quiz = Some(PlannedQuiz {
                pack: Some(path.to_string_lossy().into_owned()),
                columns: None,
                ..quiz
            });
        }
        Ok(Some(AdminCommand::Agenda(agenda)))
    }
}
