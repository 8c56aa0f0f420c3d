//! Carrying a plan out on a server.

use std::path::{Path, PathBuf};
use std::time::Duration;

use crate::client::Client;
use crate::error::{Context, Error, Result};
use crate::formats::plan::Plan;
use crate::model::{AdminCommand, Area, Board, CanvasId, Query, Report, SetUp};
use crate::store::{CanvasOptions, History};

pub struct PlanFile {
    path: PathBuf,
    pub plan: Plan,
    has_title_flag: bool,
    has_cooldown_flag: bool,
}

#[derive(Default)]
pub struct Applied {
    /// Those of the commands that it took.
    pub reports: Vec<String>,
    /// What the host has to be told.
    pub notes: Vec<String>,
}

impl PlanFile {
    pub fn read(path: &Path) -> Result<Self> {
        let plan = Plan::read(path).or_bad_input(path.display())?;
        Ok(Self { path: path.to_owned(), plan, has_title_flag: false, has_cooldown_flag: false })
    }

    /// A flag takes precedence over the plan.
    pub fn yield_to(&mut self, flags: &CanvasOptions) {
        let plan = &mut self.plan;
        plan.size = flags.size.or(plan.size);
        self.has_title_flag = flags.title.is_some();
        self.has_cooldown_flag = flags.cooldown.is_some();
        plan.palette.take_if(|_| flags.palette.is_some());
        plan.bank.take_if(|_| flags.bank.is_some());
    }

    /// Adds to `options` what only a new canvas or a start can take, and checks the rest against the canvas
    /// in `file`, or against a new one.
    pub fn prepare(&self, options: &mut CanvasOptions, file: Option<&Path>) -> Result<()> {
        options.default_size = self.plan.size.unwrap_or(options.default_size);
        options.default_palette =
            self.plan.palette.clone().unwrap_or(options.default_palette.clone());
        options.bank = options.bank.or(self.plan.bank);
        // The server says what is wrong with a file that does not open.
        let stored = file.and_then(|file| History::open(file).ok()).map(|it| it.board().clone());
        let board = stored.unwrap_or_else(|| options.new_board(CanvasId([0; 16])));
        self.commands(&Board { teams: Vec::new(), ..board }, &SetUp::default()).map(drop)
    }

    fn commands(&self, board: &Board, set_up: &SetUp) -> Result<Vec<AdminCommand>> {
        if self.plan.palette.as_ref().is_some_and(|it| !it.same_colors(&board.palette)) {
            return Err(Error::bad_input(format!(
                "{}: the canvas has other colours than its `palette`; give it a new file",
                self.path.display()
            )));
        }
        let mut commands = self.plan.commands(board, set_up).or_bad_input(self.path.display())?;
        commands.retain(|command| match command {
            AdminCommand::Title(_) => !self.has_title_flag,
            AdminCommand::Cooldown(_) => !self.has_cooldown_flag,
            _ => true,
        });
        Ok(commands)
    }

    /// `client` must be the host's.
    pub fn apply(&self, client: &mut Client) -> Result<Applied> {
        let (set_up, board) = (set_up(client)?, client.board().clone());
        let commands = self.commands(&board, &set_up)?;
        let warnings = self.plan.warnings.iter();
        let mut notes = Vec::from_iter(warnings.map(|it| format!("{}: {it}", self.path.display())));
        if let Some(size) =
            self.plan.size.filter(|&it| !Area::from(board.size).fits(it) && !commands.is_empty())
        {
            notes.push(format!(
                "the canvas is {} and cannot shrink to {size}; a new file gets that size",
                board.size
            ));
        }
        if self.plan.bank.is_some_and(|it| it != board.settings.pace.bank) {
            notes.push("its `bank` counts from the server's next start".to_owned());
        }
        if commands.iter().any(|it| matches!(it, AdminCommand::AddTeam(_))) {
            notes.extend(board.teams.iter().filter(|it| !self.plan.has_team(it)).map(|team| {
                format!("the plan has no team {team}, which stays until you remove it")
            }));
        }
        let reports = commands.into_iter().map(|command| give(command, client));
        Ok(Applied { reports: reports.collect::<Result<_>>()?, notes })
    }
}

pub fn set_up(client: &mut Client) -> Result<SetUp> {
    match client.ask(Query::SetUp { page: 0 })? {
        Report::SetUp(set_up) => Ok(set_up),
        _ => Err(Error::wrong_report()),
    }
}

fn give(command: AdminCommand, client: &mut Client) -> Result<String> {
    client.driver().session.admin(command);
    loop {
        if let Some(result) = client.admin_answer(Duration::from_secs(1))? {
            return Ok(result.to_string());
        }
    }
}
