//! The verbs of `termplace admin`, and the command that each stands for.

use std::path::PathBuf;

use clap::{Subcommand, ValueEnum, value_parser};

use crate::cli::files::ImageArgs;
use crate::cli::values;
use crate::error::{Error, Result};
use crate::model::{
    AdminCommand, Area, Board, DeviceId, Name, Scoring, Size, Template, WallTime, limits, text,
};
use crate::system;

#[derive(Subcommand)]
pub enum Verb {
    /// Shut one of a player's devices out
    Revoke {
        #[arg(value_name = "NAME")]
        player: Name,
        /// As `admin devices NAME` lists it
        id: u32,
    },
    /// Disconnect a player, who may come back
    Kick {
        #[arg(value_name = "NAME")]
        player: Name,
    },
    /// Let a player only watch, and make newcomers from their address wait to be admitted
    Ban {
        #[arg(value_name = "NAME")]
        player: Name,
        /// Also take back all of their pixels
        #[arg(long)]
        rollback: bool,
    },
    /// Lift a ban
    Unban {
        #[arg(value_name = "NAME")]
        player: Name,
    },
    /// Change a player's name, in the history too
    Rename {
        #[arg(value_name = "NAME")]
        player: Name,
        #[arg(value_name = "NEW")]
        new_name: Name,
    },
    /// Make two players one: FROM's devices and pixels become INTO's
    Merge { from: Name, into: Name },
    /// Let a player list, kick, ban, roll back, rename, admit, confirm, protect and undo, from their own machine
    Moderator {
        #[arg(value_name = "NAME")]
        player: Name,
        /// Make them an ordinary player again
        #[arg(long)]
        remove: bool,
    },
    /// Add, remove and fill teams
    #[command(subcommand)]
    Team(TeamVerb),
    /// Say what the teams are ranked by; without templates it is always pixels
    Scoring { by: ScoringBy },
    /// Store the standings, clear the canvas and reopen it
    NewRound,
    /// Bring back what is under a player's pixels
    Rollback {
        #[arg(value_name = "NAME")]
        player: Name,
        /// Only those placed since this time, or this long ago
        #[arg(long, value_name = "WHEN", value_parser = values::when)]
        since: Option<WallTime>,
        /// Only those in this area, as X,Y,WxH
        #[arg(long)]
        area: Option<Area>,
    },
    /// Return an area to a past moment
    Restore {
        /// X,Y,WxH
        area: Area,
        /// A time, or how long ago
        #[arg(long, value_name = "WHEN", value_parser = values::when)]
        to: WallTime,
    },
    /// Paint an area in one colour
    Fill {
        /// X,Y,WxH
        area: Area,
        /// A colour's name, its index, or #RRGGBB
        color: String,
    },
    /// Take back your latest command, or the one with this number; what was decided or painted since stays
    Undo {
        /// The number that the command printed, and that `history --orders` lists
        #[arg(value_name = "N")]
        number: Option<u32>,
    },
    /// Keep players from painting in an area
    Protect {
        /// X,Y,WxH
        area: Area,
    },
    /// Let players paint in an area again
    Unprotect {
        /// X,Y,WxH
        area: Area,
    },
    /// Stop all placing, the countdown and a quiz
    Pause,
    /// End a pause, reopen a finished canvas, or else call off a countdown
    Resume,
    /// Change the cooldown; running locks never get longer
    Cooldown {
        #[arg(required = true)]
        duration: Vec<String>,
    },
    /// Make the canvas larger, to the right and down
    Grow {
        #[arg(value_name = "WxH")]
        size: Size,
    },
    /// Show everyone a banner; an empty text takes it down
    Say {
        #[arg(required = true)]
        text: Vec<String>,
    },
    /// Change the canvas's title
    Title {
        #[arg(required = true)]
        text: Vec<String>,
    },
    /// Say whether newcomers get in without being admitted
    Doors { state: Doors },
    /// Let in the newcomer whose screen shows this code, or who waits under this name
    Admit {
        #[arg(value_name = "CODE|NAME")]
        code: String,
    },
    /// Change how many players may come from one other machine or router
    PlayersPerAddress {
        #[arg(value_name = "N", value_parser = value_parser!(u32).range(1..))]
        most: u32,
    },
    /// Show a countdown, and then freeze the canvas
    FinishIn {
        #[arg(required = true)]
        duration: Vec<String>,
    },
    /// Give every player, or one team, a template
    Template {
        /// A PNG, GIF, JPEG, WebP or BMP image
        #[arg(value_name = "FILE", required_unless_present = "clear")]
        image: Option<PathBuf>,
        #[command(flatten)]
        image_args: ImageArgs,
        /// Take the template away
        #[arg(long, conflicts_with = "image")]
        clear: bool,
        /// Only for this team, whose members then have it in place of everybody's
        #[arg(long)]
        team: Option<Name>,
    },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Doors {
    Open,
    Closed,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum ScoringBy {
    /// Pixels that still stand
    Pixels,
    /// The share of its template that a team has made right, and then who got there first
    Template,
}

#[derive(Subcommand)]
pub enum TeamVerb {
    /// Add a team, which players without one can then pick
    Add { team: Name },
    /// Remove a team and its template; its members can pick another
    Remove { team: Name },
    /// Put a player in a team, which they cannot leave by themselves
    Assign {
        #[arg(value_name = "NAME")]
        player: Name,
        team: Name,
    },
    /// Show a colour beside a team's name
    Color { team: Name, color: String },
    /// Deal all players out evenly, at random
    Shuffle,
    /// Give a team to everybody who is online and has none
    Deal,
}

impl Verb {
    pub fn into_command(self, board: &Board) -> Result<AdminCommand> {
        Ok(match self {
            Self::Revoke { player, id } => {
                AdminCommand::Revoke { name: player, device: DeviceId(id) }
            }
            Self::Kick { player } => AdminCommand::Kick(player),
            Self::Ban { player, rollback } => AdminCommand::Ban { name: player, rollback },
            Self::Unban { player } => AdminCommand::Unban(player),
            Self::Rollback { player, since, area } => {
                AdminCommand::Rollback { name: player, since, area }
            }
            Self::Undo { number } => AdminCommand::Undo(number),
            Self::PlayersPerAddress { most } => AdminCommand::PlayersPerAddress(most),
            Self::Restore { area, to } => AdminCommand::Restore { area, to },
            Self::Fill { area, color } => AdminCommand::Fill {
                area,
                color: board.palette.find(&color).map_err(Error::bad_input)?,
            },
            Self::Protect { area } => AdminCommand::Protect(area),
            Self::Unprotect { area } => AdminCommand::Unprotect(area),
            Self::Pause => AdminCommand::Pause,
            Self::Resume => AdminCommand::Resume,
            Self::Cooldown { duration } => {
                AdminCommand::Cooldown(joined(&duration, values::cooldown)?)
            }
            Self::Grow { size } => AdminCommand::Grow(size),
            Self::Say { text } => AdminCommand::Say(joined(&text, values::banner)?),
            Self::Doors { state } => AdminCommand::Doors { closed: state == Doors::Closed },
            Self::Admit { code } => AdminCommand::Admit(text::clean(&code, limits::TITLE_COLUMNS)),
            Self::FinishIn { duration } => {
                AdminCommand::FinishIn(joined(&duration, values::countdown)?)
            }
            Self::Template { image, image_args, team, .. } => {
                let template = image.map(|path| image_args.template(&path, board)).transpose()?;
                match team {
                    Some(team) => {
                        check_size(template.as_ref(), "a team's", limits::TEAM_TEMPLATE_PIXELS)?;
                        AdminCommand::TeamTemplate { team, template }
                    }
                    None => {
                        check_size(template.as_ref(), "a shared", limits::SHARED_TEMPLATE_PIXELS)?;
                        AdminCommand::Template(template)
                    }
                }
            }
            Self::Rename { player, new_name } => AdminCommand::Rename { name: player, new_name },
            Self::Merge { from, into } => AdminCommand::Merge { from, into },
            Self::Moderator { player, remove } => {
                AdminCommand::Moderator { name: player, is_moderator: !remove }
            }
            Self::Title { text } => AdminCommand::Title(joined(&text, values::title)?),
            Self::Scoring { by: ScoringBy::Pixels } => AdminCommand::Scoring(Scoring::Pixels),
            Self::Scoring { .. } => AdminCommand::Scoring(Scoring::Template),
            Self::Team(TeamVerb::Color { team, color }) => AdminCommand::TeamColor {
                team,
                color: board.palette.find(&color).map_err(Error::bad_input)?,
            },
            Self::NewRound => AdminCommand::NewRound,
            Self::Team(TeamVerb::Add { team }) => AdminCommand::AddTeam(team),
            Self::Team(TeamVerb::Remove { team }) => AdminCommand::RemoveTeam(team),
            Self::Team(TeamVerb::Assign { player, team }) => {
                AdminCommand::Assign { name: player, team }
            }
            Self::Team(TeamVerb::Deal) => AdminCommand::Deal,
            Self::Team(TeamVerb::Shuffle) => AdminCommand::Shuffle { seed: system::random_u64()? },
        })
    }
}

/// Reads words as one value, so that `4m 10s` or a sentence needs no quotes.
fn joined<T>(words: &[String], parse: fn(&str) -> values::Parsed<T>) -> Result<T> {
    parse(&words.join(" ")).map_err(Error::bad_input)
}

fn check_size(template: Option<&Template>, whose: &str, most: usize) -> Result<()> {
    let Some(size) = template.map(|it| it.area().size).filter(|size| size.area() > most) else {
        return Ok(());
    };
    let most = text::count(most as u64, "pixel");
    Err(Error::bad_input(format!(
        "{whose} template has at most {most}, not {size}; --fit WxH scales it down"
    )))
}
