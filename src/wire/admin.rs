//! The parts of messages that are about admin commands, and their conversions.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::frame::Malformed;
use super::parts::{Area, Point, Snapshot};
use super::{quiz, snapshot};
use crate::model::{self, ColorIndex, IndexedImage, Name, Size, WallTime, limits, text, whole_ms};

/// A new command goes just before `Unknown`, and raises `KNOWN_VARIANTS`.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum AdminCommand {
    Kick(String),
    Ban {
        name: String,
        rollback: bool,
    },
    Unban(String),
    Rollback {
        name: String,
        since_ms: Option<i64>,
    },
    Restore {
        area: Area,
        to_ms: i64,
    },
    Fill {
        area: Area,
        color: u8,
    },
    Protect(Area),
    Unprotect(Area),
    Pause,
    Resume,
    Cooldown {
        ms: u32,
    },
    Grow {
        width: u16,
        height: u16,
    },
    Say(String),
    Doors {
        closed: bool,
    },
    Admit(String),
    FinishIn {
        ms: u32,
    },
    Template(Option<Template>),
    Rewind {
        area: Area,
        ms: u32,
    },
    Quiz(Option<quiz::QuizConfig>),
    Undo,
    RollbackArea {
        name: String,
        since_ms: Option<i64>,
        area: Area,
    },
    PlayersPerAddress(u32),
    /// For a `Rewind` that goes further back than 49 days.
    RewindFar {
        area: Area,
        ms: u64,
    },
    Rename {
        name: String,
        new_name: String,
    },
    Merge {
        from: String,
        into: String,
    },
    Moderator {
        name: String,
        is_moderator: bool,
    },
    Title(String),
    AddTeam(String),
    RemoveTeam(String),
    Assign {
        name: String,
        team: String,
    },
    Shuffle {
        seed: u64,
    },
    TeamTemplate {
        team: String,
        template: Option<Template>,
    },
    NewRound,
    Accept(String),
    UndoNumber(u32),
    /// Any command from a newer client, which the server then refuses.
    #[serde(other)]
    Unknown,
}

impl AdminCommand {
    /// How many commands this version knows, which a server sends as `KnownCommands`.
    pub const KNOWN_VARIANTS: u32 = 35;
    /// How many the first release knows. It sends no `KnownCommands`.
    const FIRST_RELEASE_VARIANTS: u32 = 19;
    pub const SERVER_IS_OLDER: &str =
        "the server is older than this command; restart it with the newer termplace";

    /// Whether a server can read this command, given the `KnownCommands` that it sent, if any.
    pub fn is_known_to(&self, known_commands: Option<u32>) -> bool {
        let known = known_commands.unwrap_or(Self::FIRST_RELEASE_VARIANTS);
        // An encoded command starts with the number of its variant.
        let variant = postcard::to_stdvec(self).and_then(|bytes| postcard::from_bytes(&bytes));
        variant.is_ok_and(|variant: u32| variant < known)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Template {
    pub corner: Point,
    /// With position 0, and 255 for a transparent pixel.
    pub picture: Snapshot,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AdminResult {
    pub report: String,
    pub pixels: u64,
    pub at_ms: i64,
    pub number: u32,
    pub can_undo: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AdminProgress {
    pub doing: String,
    pub percent: u8,
    pub holds_placing: bool,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PlayerInfo {
    pub name: String,
    pub online: bool,
    pub banned: bool,
    pub address: Option<String>,
    pub placed: u32,
    pub seen_ms: i64,
}

impl From<model::AdminCommand> for AdminCommand {
    fn from(command: model::AdminCommand) -> Self {
        use model::AdminCommand as Command;
        match command {
            Command::Kick(name) => Self::Kick(name.to_string()),
            Command::Ban { name, rollback } => Self::Ban { name: name.to_string(), rollback },
            Command::Unban(name) => Self::Unban(name.to_string()),
            Command::Rollback { name, since, area } => {
                let (name, since_ms) = (name.to_string(), since.map(WallTime::unix_ms));
                match area {
                    Some(area) => Self::RollbackArea { name, since_ms, area: area.into() },
                    None => Self::Rollback { name, since_ms },
                }
            }
            Command::Restore { area, to } => {
                Self::Restore { area: area.into(), to_ms: to.unix_ms() }
            }
            Command::Rewind { area, by } => {
                let (area, ms) = (area.into(), by.as_millis().try_into().unwrap_or(u64::MAX));
                u32::try_from(ms)
                    .map_or(Self::RewindFar { area, ms }, |ms| Self::Rewind { area, ms })
            }
            Command::Fill { area, color } => Self::Fill { area: area.into(), color: color.0 },
            Command::Protect(area) => Self::Protect(area.into()),
            Command::Unprotect(area) => Self::Unprotect(area.into()),
            Command::Pause => Self::Pause,
            Command::Resume => Self::Resume,
            // A length that does not fit is sent as the longest, which is over its limit and refused.
            Command::Cooldown(cooldown) => Self::Cooldown { ms: whole_ms(cooldown) },
            Command::Grow(size) => Self::Grow { width: size.width(), height: size.height() },
            Command::Say(banner) => Self::Say(banner),
            Command::Doors { closed } => Self::Doors { closed },
            Command::Admit(code) => Self::Admit(code),
            Command::FinishIn(length) => Self::FinishIn { ms: whole_ms(length) },
            Command::Quiz(quiz_config) => Self::Quiz(quiz_config.map(Into::into)),
            Command::Undo(number) => number.map_or(Self::Undo, Self::UndoNumber),
            Command::PlayersPerAddress(most) => Self::PlayersPerAddress(most),
            Command::Template(template) => Self::Template(template.as_ref().map(Into::into)),
            Command::Rename { name, new_name } => {
                Self::Rename { name: name.to_string(), new_name: new_name.to_string() }
            }
            Command::Merge { from, into } => {
                Self::Merge { from: from.to_string(), into: into.to_string() }
            }
            Command::Moderator { name, is_moderator } => {
                Self::Moderator { name: name.to_string(), is_moderator }
            }
            Command::Title(title) => Self::Title(title),
            Command::AddTeam(team) => Self::AddTeam(team.to_string()),
            Command::RemoveTeam(team) => Self::RemoveTeam(team.to_string()),
            Command::Assign { name, team } => {
                Self::Assign { name: name.to_string(), team: team.to_string() }
            }
            Command::Shuffle { seed } => Self::Shuffle { seed },
            Command::TeamTemplate { team, template } => Self::TeamTemplate {
                team: team.to_string(),
                template: template.as_ref().map(Into::into),
            },
            Command::NewRound => Self::NewRound,
            Command::Accept(name) => Self::Accept(name.to_string()),
        }
    }
}

impl TryFrom<AdminCommand> for model::AdminCommand {
    type Error = String;

    fn try_from(command: AdminCommand) -> Result<Self, String> {
        use AdminCommand as Command;
        let unpack = |template: Option<Template>| {
            template.map(Template::unpack).transpose().map_err(|problem| problem.to_string())
        };
        Ok(match command {
            Command::Unknown => return Err(AdminCommand::SERVER_IS_OLDER.to_owned()),
            Command::Kick(name) => Self::Kick(name.parse()?),
            Command::Ban { name, rollback } => Self::Ban { name: name.parse()?, rollback },
            Command::Unban(name) => Self::Unban(name.parse()?),
            Command::Rollback { name, since_ms } => Self::Rollback {
                name: name.parse()?,
                since: since_ms.map(WallTime::from_unix_ms),
                area: None,
            },
            Command::RollbackArea { name, since_ms, area } => Self::Rollback {
                name: name.parse()?,
                since: since_ms.map(WallTime::from_unix_ms),
                area: Some(area.try_into()?),
            },
            Command::Undo => Self::Undo(None),
            Command::UndoNumber(number) => Self::Undo(Some(number)),
            Command::PlayersPerAddress(most) => Self::PlayersPerAddress(most),
            Command::RewindFar { area, ms } => {
                Self::Rewind { area: area.try_into()?, by: Duration::from_millis(ms) }
            }
            Command::Restore { area, to_ms } => {
                Self::Restore { area: area.try_into()?, to: WallTime::from_unix_ms(to_ms) }
            }
            Command::Fill { area, color } => {
                Self::Fill { area: area.try_into()?, color: ColorIndex(color) }
            }
            Command::Rewind { area, ms } => {
                Self::Rewind { area: area.try_into()?, by: Duration::from_millis(ms.into()) }
            }
            Command::Protect(area) => Self::Protect(area.try_into()?),
            Command::Unprotect(area) => Self::Unprotect(area.try_into()?),
            Command::Pause => Self::Pause,
            Command::Resume => Self::Resume,
            Command::Cooldown { ms } => Self::Cooldown(Duration::from_millis(ms.into())),
            Command::Grow { width, height } => Self::Grow(Size::new(width.into(), height.into())?),
            Command::Say(banner) => Self::Say(banner),
            Command::Doors { closed } => Self::Doors { closed },
            Command::Admit(code) => Self::Admit(code),
            Command::FinishIn { ms } => Self::FinishIn(Duration::from_millis(ms.into())),
            Command::Quiz(quiz_config) => {
                Self::Quiz(quiz_config.map(TryInto::try_into).transpose()?)
            }
            Command::Template(template) => Self::Template(unpack(template)?),
            Command::Rename { name, new_name } => {
                Self::Rename { name: name.parse()?, new_name: new_name.parse()? }
            }
            Command::Merge { from, into } => {
                Self::Merge { from: from.parse()?, into: into.parse()? }
            }
            Command::Moderator { name, is_moderator } => {
                Self::Moderator { name: name.parse()?, is_moderator }
            }
            Command::Title(title) => Self::Title(title),
            Command::AddTeam(team) => Self::AddTeam(team.parse()?),
            Command::RemoveTeam(team) => Self::RemoveTeam(team.parse()?),
            Command::Assign { name, team } => {
                Self::Assign { name: name.parse()?, team: team.parse()? }
            }
            Command::Shuffle { seed } => Self::Shuffle { seed },
            Command::TeamTemplate { team, template } => {
                Self::TeamTemplate { team: team.parse()?, template: unpack(template)? }
            }
            Command::NewRound => Self::NewRound,
            Command::Accept(name) => Self::Accept(name.parse()?),
        })
    }
}

impl From<&model::Template> for Template {
    fn from(template: &model::Template) -> Self {
        Self {
            corner: template.area().corner.into(),
            picture: snapshot::pack(template.image().as_canvas(), 0),
        }
    }
}

impl Template {
    /// The caller still has to check that the template fits its canvas and palette.
    pub fn unpack(self) -> Result<model::Template, Malformed> {
        if usize::from(self.picture.width) * usize::from(self.picture.height)
            > limits::SHARED_TEMPLATE_PIXELS
        {
            return Err(Malformed::content("the template is too large"));
        }
        let (size, cells) = snapshot::unpack_cells(&self.picture)?;
        let image = IndexedImage::new(size, cells).expect("the length was checked");
        model::Template::new(image, self.corner.into(), Size::LARGEST).map_err(Malformed::Content)
    }
}

impl From<model::AdminResult> for AdminResult {
    fn from(
        model::AdminResult { number, can_undo, report, pixels, at }: model::AdminResult,
    ) -> Self {
        Self { report, pixels, at_ms: at.unix_ms(), number, can_undo }
    }
}

impl From<AdminResult> for model::AdminResult {
    fn from(AdminResult { report, pixels, at_ms, number, can_undo }: AdminResult) -> Self {
        Self {
            number,
            can_undo,
            report: text::clean(&report, limits::MESSAGE_COLUMNS),
            pixels,
            at: WallTime::from_unix_ms(at_ms),
        }
    }
}

impl From<model::AdminProgress> for AdminProgress {
    fn from(model::AdminProgress { doing, percent, holds_placing }: model::AdminProgress) -> Self {
        Self { doing, percent, holds_placing }
    }
}

impl From<AdminProgress> for model::AdminProgress {
    fn from(AdminProgress { doing, percent, holds_placing }: AdminProgress) -> Self {
        let doing = text::clean(&doing, limits::TITLE_COLUMNS);
        Self { doing, percent: percent.min(100), holds_placing }
    }
}

impl From<PlayerInfo> for model::PlayerInfo {
    fn from(PlayerInfo { name, online, banned, address, placed, seen_ms }: PlayerInfo) -> Self {
        let address = address.map(|address| text::clean(&address, limits::TITLE_COLUMNS));
        Self {
            name: Name::lossy(&name),
            online,
            banned,
            address,
            placed,
            last_seen: WallTime::from_unix_ms(seen_ms),
            profile: model::Profile::default(),
            admit_code: None,
        }
    }
}
