//! Between wire types and model types. Everything from a peer is checked or cleaned.

use std::time::Duration;

use super::frame::Malformed;
use super::parts as wire;
use crate::model::{
    Activity, Area, Authorship, Board, CanvasId, Conditions, Ending, Intent, Invitation, Leader,
    Moment, Name, Online, Pace, Palette, Pixel, Position, Reason, Recent, Refusal, Rgb, RunId,
    Settings, Size, Swatch, Turns, limits, text, whole_ms,
};

/// A reason's code is its place in this list.
const REASONS: [Reason; 22] = [
    Reason::Other,
    Reason::Version,
    Reason::Protocol,
    Reason::Stopping,
    Reason::TooSlow,
    Reason::Full,
    Reason::BadName,
    Reason::NotJoined,
    Reason::Locked,
    Reason::OffCanvas,
    Reason::BadColor,
    Reason::Storage,
    Reason::Superseded,
    Reason::NoUndo,
    Reason::Paused,
    Reason::Protected,
    Reason::Banned,
    Reason::Waiting,
    Reason::Kicked,
    Reason::NotHost,
    Reason::BadCommand,
    Reason::Cancelled,
];

impl From<Refusal> for wire::Refusal {
    fn from(refusal: Refusal) -> Self {
        let code = REASONS.iter().position(|&reason| reason == refusal.reason).unwrap_or(0);
        Self { code: code as u16, message: refusal.message }
    }
}

impl From<wire::Refusal> for Refusal {
    fn from(refusal: wire::Refusal) -> Self {
        let reason = REASONS.get(usize::from(refusal.code)).copied().unwrap_or(Reason::Other);
        Self::new(reason, text::clean(&refusal.message, limits::MESSAGE_COLUMNS))
    }
}

impl From<Pixel> for wire::Delta {
    fn from(Pixel { position, color }: Pixel) -> Self {
        Self { x: position.x, y: position.y, color: color.0 }
    }
}

impl From<wire::Delta> for Pixel {
    fn from(delta: wire::Delta) -> Self {
        Self::new(delta.x, delta.y, delta.color)
    }
}

impl From<Online> for wire::Online {
    fn from(Online { players, watchers }: Online) -> Self {
        Self { players, watchers }
    }
}

impl From<wire::Online> for Online {
    fn from(wire::Online { players, watchers }: wire::Online) -> Self {
        Self { players, watchers }
    }
}

impl From<&Settings> for wire::Settings {
    fn from(Settings { title, pace }: &Settings) -> Self {
        Self { title: title.clone(), cooldown_ms: whole_ms(pace.cooldown), bank: pace.bank }
    }
}

impl From<wire::Settings> for Settings {
    fn from(settings: wire::Settings) -> Self {
        let cooldown = Duration::from_millis(settings.cooldown_ms.into());
        Self {
            title: text::clean(&settings.title, limits::TITLE_COLUMNS),
            pace: Pace { cooldown, bank: settings.bank.max(1) },
        }
    }
}

impl From<Authorship> for wire::Author {
    fn from(Authorship { name, age }: Authorship) -> Self {
        Self { name, age_ms: age.as_millis() as u64 }
    }
}

impl From<wire::Author> for Authorship {
    fn from(author: wire::Author) -> Self {
        let name = Name::lossy(&author.name).to_string();
        Self { name, age: Duration::from_millis(author.age_ms) }
    }
}

impl From<Position> for wire::Point {
    fn from(Position { x, y }: Position) -> Self {
        Self { x, y }
    }
}

impl From<wire::Point> for Position {
    fn from(wire::Point { x, y }: wire::Point) -> Self {
        Self { x, y }
    }
}

impl From<Area> for wire::Area {
    fn from(Area { corner, size }: Area) -> Self {
        Self { corner: corner.into(), width: size.width(), height: size.height() }
    }
}

impl TryFrom<wire::Area> for Area {
    type Error = String;

    fn try_from(area: wire::Area) -> Result<Self, String> {
        Ok(Self {
            corner: area.corner.into(),
            size: Size::new(area.width.into(), area.height.into())?,
        })
    }
}

impl From<wire::Intent> for Intent {
    fn from(intent: wire::Intent) -> Self {
        Self { name: Name::lossy(&intent.name), position: intent.at.into() }
    }
}

impl From<(Position, Duration)> for wire::HeatSample {
    fn from((position, age): (Position, Duration)) -> Self {
        Self { at: position.into(), age_s: age.as_secs().try_into().unwrap_or(u16::MAX) }
    }
}

impl From<wire::HeatSample> for (Position, Duration) {
    fn from(sample: wire::HeatSample) -> Self {
        (sample.at.into(), Duration::from_secs(sample.age_s.into()))
    }
}

impl From<Activity> for wire::Activity {
    fn from(activity: Activity) -> Self {
        let recent = |Recent { name, pixel, age }| {
            (pixel.into(), Authorship { name: name.to_string(), age }.into())
        };
        let leader = |Leader { name, placed, standing }| wire::Leader {
            name: name.to_string(),
            placed,
            standing,
        };
        Self {
            online: activity.online.iter().map(Name::to_string).collect(),
            recent: activity.recent.into_iter().map(recent).collect(),
            leaders: activity.leaders.into_iter().map(leader).collect(),
            invitations: activity.invitations,
        }
    }
}

impl From<wire::Activity> for Activity {
    fn from(activity: wire::Activity) -> Self {
        let recent = |(pixel, author): (wire::Delta, wire::Author)| Recent {
            name: Name::lossy(&author.name),
            pixel: pixel.into(),
            age: Duration::from_millis(author.age_ms),
        };
        let leader = |wire::Leader { name, placed, standing }| Leader {
            name: Name::lossy(&name),
            placed,
            standing,
        };
        let invitation = |line: &String| text::clean(line, limits::MESSAGE_COLUMNS);
        Self {
            online: activity
                .online
                .iter()
                .take(limits::LISTED_ONLINE)
                .map(|it| Name::lossy(it))
                .collect(),
            recent: activity.recent.into_iter().take(limits::LISTED_RECENT).map(recent).collect(),
            leaders: activity
                .leaders
                .into_iter()
                .take(limits::LISTED_LEADERS)
                .map(leader)
                .collect(),
            invitations: activity.invitations.iter().map(invitation).collect(),
        }
    }
}

impl From<Invitation> for wire::Invitation {
    fn from(Invitation { host, game_port, web_url, ssh_port }: Invitation) -> Self {
        Self { host, game_port, web_url, ssh_port }
    }
}

impl wire::Invitation {
    /// People type the host into a shell and open the URL, so a host that is no plain address gives
    /// `None`, and a URL that is no plain web address is left out.
    pub fn received(self) -> Option<Invitation> {
        let Self { host, game_port, web_url, ssh_port } = self;
        let is_plain = |text: &str, punctuation: &str| {
            (1..=limits::MESSAGE_COLUMNS).contains(&text.len()) && text::is_plain(text, punctuation)
        };
        let web_url = web_url.filter(|url| {
            (url.starts_with("http://") || url.starts_with("https://"))
                && is_plain(url, "-._:%/[]?=~")
        });
        is_plain(&host, "-._:%").then_some(Invitation { host, game_port, web_url, ssh_port })
    }
}

impl wire::Turns {
    /// Turns travel as time remaining, so that the two clocks need not agree.
    pub fn new(turns: Turns, now: Moment, pace: Pace) -> Self {
        let Turns { banked, next_at, bonus } = turns.at(now, pace);
        Self { banked, next_in_ms: whole_ms(next_at.since(now)), bonus }
    }

    pub fn received(self, now: Moment) -> Turns {
        Turns {
            banked: self.banked,
            next_at: now + Duration::from_millis(self.next_in_ms.into()),
            bonus: self.bonus,
        }
    }
}

impl wire::Conditions {
    /// A countdown travels as time remaining, so that the two clocks need not agree.
    pub fn new(conditions: &Conditions, now: Moment) -> Self {
        Self {
            paused: conditions.paused,
            finish_in_ms: conditions.time_left(now).map(whole_ms),
            doors_closed: conditions.doors_closed,
            banner: conditions.banner.clone(),
            protected: conditions.protected.iter().map(|&area| area.into()).collect(),
        }
    }

    pub fn received(self, now: Moment) -> Conditions {
        let areas = self.protected.into_iter().filter_map(|area| Area::try_from(area).ok());
        Conditions {
            paused: self.paused,
            ending: self
                .finish_in_ms
                .map_or(Ending::None, |ms| Ending::At(now + Duration::from_millis(ms.into()))),
            doors_closed: self.doors_closed,
            banner: text::clean(&self.banner, limits::BANNER_COLUMNS),
            protected: areas
                .filter(|area| area.fits(Size::LARGEST))
                .take(limits::PROTECTED_AREAS)
                .collect(),
        }
    }
}

impl wire::Welcome {
    pub fn new(board: &Board, run: RunId, online: Online, position: u64, now: Moment) -> Self {
        let swatch = |(_, swatch): (_, &Swatch)| wire::Swatch {
            rgb: swatch.rgb.0,
            name: swatch.name.clone(),
        };
        Self {
            canvas: board.id.0,
            run: run.0,
            width: board.size.width(),
            height: board.size.height(),
            palette: board.palette.iter().map(swatch).collect(),
            settings: (&board.settings).into(),
            online: online.into(),
            position,
            conditions: wire::Conditions::new(&board.conditions, now),
        }
    }

    pub fn into_board(self, now: Moment) -> Result<Board, Malformed> {
        let swatch = |swatch: wire::Swatch| Swatch { rgb: Rgb(swatch.rgb), name: swatch.name };
        let swatches = self.palette.into_iter().map(swatch).collect();
        let size = Size::new(self.width.into(), self.height.into()).map_err(Malformed::Content)?;
        let palette = Palette::new(swatches).map_err(Malformed::Content)?;
        Ok(Board {
            settings: self.settings.into(),
            conditions: self.conditions.received(now),
            ..Board::new(CanvasId(self.canvas), size, palette)
        })
    }
}

const _: () = assert!(limits::COOLDOWN.as_millis() < u32::MAX as u128);
const _: () = assert!(limits::COUNTDOWN.as_millis() < u32::MAX as u128);
