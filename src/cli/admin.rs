//! `termplace admin`

use std::path::PathBuf;
use std::time::Duration;

use clap::{Args, Subcommand, ValueEnum, value_parser};
use serde_json::json;

use super::common::Common;
use super::files::{ImageArgs, QuizArgs};
use super::progress::Interrupt;
use super::stage_progress::StageProgress;
use super::{output, roster, values};
use crate::client::Client;
use crate::error::{Error, Result};
use crate::model::{
    AdminCommand, AdminResult, Area, Name, Reason, Refusal, Size, Template, WallTime, limits, text,
};
use crate::secrets;

/// How often a command that waits looks for Ctrl-C.
const INTERRUPT_CHECK: Duration = Duration::from_millis(100);

const EXAMPLES: &str = "\
Examples:
  termplace admin players
  termplace admin ban mallory --rollback
  termplace admin rollback ben --since 5m
  termplace admin rollback ben --area 10,5,20x8
  termplace admin undo
  termplace admin restore 0,0,64x40 --to 10m
  termplace admin fill 10,5,20x8 white
  termplace admin doors closed
  termplace admin say \"Five minutes left\"
  termplace admin quiz --questions 5
  termplace admin finish-in 5m

AREA is X,Y,WxH. WHEN is a time like 2026-05-04T12:00:00Z, or how long ago, like 10m.";

/// Moderate and run the event, on the host's machine
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Admin {
    #[command(subcommand)]
    verb: Verb,
}

#[derive(Subcommand)]
enum Verb {
    /// List everyone who has joined
    Players,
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
    /// Take back the latest fill, restore or rollback, with its ban; what was painted since stays
    Undo,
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
    /// Stop all placing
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
    /// Say whether newcomers get in without being admitted
    Doors { state: Doors },
    /// Let in the newcomer whose screen shows this code
    Admit { code: String },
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
    /// Give every player a template
    Template {
        /// A PNG, GIF, JPEG, WebP or BMP image
        #[arg(value_name = "FILE", required_unless_present = "clear")]
        image: Option<PathBuf>,
        #[command(flatten)]
        image_args: ImageArgs,
        /// Take the template away
        #[arg(long, conflicts_with = "image")]
        clear: bool,
    },
    /// Run a quiz round for everyone online; each right answer earns a bonus pixel
    Quiz {
        #[command(flatten)]
        quiz: QuizArgs,
        /// Call off the round that is on
        #[arg(long, conflicts_with_all = ["pack", "questions", "seed"])]
        stop: bool,
    },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum Doors {
    Open,
    #[value(alias = "close")]
    Closed,
}

impl Admin {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let mut client = connect(common)?;
        let board = client.board();
        let command = match self.verb {
            Verb::Players => return roster::print(&mut client, common),
            Verb::Kick { player } => AdminCommand::Kick(player),
            Verb::Ban { player, rollback } => AdminCommand::Ban { name: player, rollback },
            Verb::Unban { player } => AdminCommand::Unban(player),
            Verb::Rollback { player, since, area } => {
                AdminCommand::Rollback { name: player, since, area }
            }
            Verb::Undo => AdminCommand::Undo,
            Verb::PlayersPerAddress { most } => AdminCommand::PlayersPerAddress(most),
            Verb::Restore { area, to } => AdminCommand::Restore { area, to },
            Verb::Fill { area, color } => AdminCommand::Fill {
                area,
                color: board.palette.find(&color).map_err(Error::bad_input)?,
            },
            Verb::Protect { area } => AdminCommand::Protect(area),
            Verb::Unprotect { area } => AdminCommand::Unprotect(area),
            Verb::Pause => AdminCommand::Pause,
            Verb::Resume => AdminCommand::Resume,
            Verb::Cooldown { duration } => {
                AdminCommand::Cooldown(joined(&duration, values::cooldown)?)
            }
            Verb::Grow { size } => AdminCommand::Grow(size),
            Verb::Say { text } => AdminCommand::Say(joined(&text, values::banner)?),
            Verb::Doors { state } => AdminCommand::Doors { closed: state == Doors::Closed },
            Verb::Admit { code } => AdminCommand::Admit(text::clean(&code, limits::TITLE_COLUMNS)),
            Verb::FinishIn { duration } => {
                AdminCommand::FinishIn(joined(&duration, values::countdown)?)
            }
            Verb::Quiz { stop: true, .. } => AdminCommand::Quiz(None),
            Verb::Quiz { quiz, .. } => {
                AdminCommand::Quiz(Some(quiz.draw(&quiz.pack()?, quiz.seed()?)?))
            }
            Verb::Template { image, image_args, .. } => AdminCommand::Template(
                image
                    .map(|path| image_args.template(&path, board).and_then(check_size))
                    .transpose()?,
            ),
        };
        let is_undo = command == AdminCommand::Undo;
        let AdminResult { report, pixels, at } = run_command(&mut client, command)?;
        common
            .report(json!({ "report": report, "pixels": pixels, "time": at.rfc3339() }), &report)?;
        if pixels > 0 && !is_undo && !common.json && client.session().can_undo_admin() {
            let server = common.chosen_server()?.map(|address| format!(" --server {address}"));
            output::note(format_args!(
                "To take that back: termplace admin undo{}",
                server.unwrap_or_default()
            ));
        }
        Ok(())
    }
}

/// Reads words as one value, so that `4m 10s` or a sentence needs no quotes.
fn joined<T>(words: &[String], parse: fn(&str) -> values::Parsed<T>) -> Result<T> {
    parse(&words.join(" ")).map_err(Error::bad_input)
}

/// Shows the progress of a long command, and cancels it on Ctrl-C.
fn run_command(client: &mut Client, command: AdminCommand) -> Result<AdminResult> {
    let (interrupt, mut display) = (Interrupt::watch()?, StageProgress::default());
    let mut is_cancelled = false;
    client.driver().session.admin(command);
    loop {
        if let Some(result) = client.admin_answer(INTERRUPT_CHECK)? {
            if is_cancelled {
                display.note("termplace: it was too late to cancel");
            }
            return Ok(result);
        }
        if let Some(progress) = client.session().admin_progress() {
            display.show(&progress.doing, progress.percent);
        }
        if interrupt.is_requested() && !std::mem::replace(&mut is_cancelled, true) {
            if !client.driver().session.cancel_admin() {
                return Err(Error::failed("interrupted, but the command goes on in the server"));
            }
            display.note("termplace: cancelling; press Ctrl-C again to leave without waiting");
        }
    }
}

fn connect(common: &Common) -> Result<Client> {
    let refused = |message: String| Error::refused(Refusal::new(Reason::NotHost, message));
    let advice = "admin works on the host's machine, as the user who runs the server";
    let mut client = common.connect()?;
    let key = secrets::load_host_key().map_err(|error| refused(format!("{error}; {advice}")))?;
    match client.offer_key(key) {
        // Asking for an empty page of players waits until the server has checked the key. Only then
        // does it take large messages, and say which commands it knows.
        true => client.roster_page(u32::MAX).map(|_| client),
        false => Err(refused(format!("{} is another machine; {advice}", common.server()?))),
    }
}

fn check_size(template: Template) -> Result<Template> {
    let (size, most) = (template.area().size, limits::SHARED_TEMPLATE_PIXELS);
    if size.area() > most {
        let most = text::count(most as u64, "pixel");
        return Err(Error::bad_input(format!(
            "a shared template has at most {most}, not {size}; --fit WxH scales it down"
        )));
    }
    Ok(template)
}
