//! What admin commands can change, and which changes are about the same thing.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use crate::model::{
    Acceptance, Agenda, Area, ColorIndex, DeviceId, Ending, InviteKey, Name, Now, PlayerId,
    QuizConfig, QuizStep, Scoring, Size, Template, TokenHash, Turns, WallTime,
};
use crate::rules::devices::{Device, Revoker};
use crate::rules::players::{Ban, Membership, Player, Receipts, RoundCount};

/// One thing that a command sets. The canvas file keeps inverses in this form, as JSON, so the names
/// here are part of its format. The variants that serde skips are no command's inverse.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Change {
    Ban(PlayerId, Option<Ban>),
    Rename(PlayerId, Name),
    Moderator(PlayerId, bool),
    Revoked(DeviceId, Option<Revoker>),
    Split(Split),
    /// Puts these players in one team, or in none.
    Assign(Option<Membership>, Vec<PlayerId>),
    AddTeam(Team),
    RemoveTeam(Name),
    /// A team's, or everybody's.
    Template(Option<Name>, Option<Template>),
    /// A decision about the area, after which these are all the protected areas.
    Protect(Area, Vec<Area>),
    Size(Size),
    Invitation(InviteKey),
    Title(String),
    Banner(String),
    Paused(bool),
    DoorsClosed(bool),
    Cooldown(Duration),
    PlayersPerAddress(u32),
    Finish(Finish),
    /// The round before goes on, with the counts that it had.
    ResumeRound {
        finish: Finish,
        counts: Vec<RoundCount>,
    },
    /// Adds to a player's score in quizzes.
    Points(PlayerId, i32),
    /// Makes answers right, or wrong again. Their points are changes of their own.
    Accept(Acceptance, bool),
    StopQuiz,
    Scoring(Scoring),
    TeamColors(Vec<(Name, ColorIndex)>),
    Agenda(Agenda),
    #[serde(skip)]
    StartQuiz(QuizConfig),
    #[serde(skip)]
    QuizStep(QuizStep),
    /// Also stores the result of the round that it ends, unless that has finished.
    #[serde(skip)]
    StartRound,
    #[serde(skip)]
    Merge {
        from: PlayerId,
        into: PlayerId,
    },
    #[serde(skip)]
    Admit(Box<Player>, Device),
    #[serde(skip)]
    Link(Device),
    /// Takes the claim of the device with this token off the list.
    #[serde(skip)]
    Settle(TokenHash),
    #[serde(skip)]
    Kick(PlayerId),
    /// What follows from another change for a player's turns.
    #[serde(skip)]
    Turns(PlayerId, Turns),
    /// Likewise for the requests that are known to have been applied.
    #[serde(skip)]
    Receipts(PlayerId, Receipts),
    /// Likewise for the countdown, which a pause stops.
    #[serde(skip)]
    Clock(Finish),
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Finish {
    None,
    At(WallTime),
    Held(Duration),
    /// `result` is the number of the command that stored the round's result. `placed` is how many
    /// pixels all players had placed by then, which shows whether anybody has played since.
    Over {
        result: u32,
        placed: u64,
    },
}

impl Finish {
    pub fn to_ending(self, now: Now) -> Ending {
        match self {
            Self::None => Ending::None,
            Self::At(end) => Ending::At(now.to_moment(end)),
            Self::Held(left) => Ending::Held(left),
            Self::Over { .. } => Ending::Over,
        }
    }
}

/// Takes a merge back.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Split {
    pub from: PlayerId,
    pub into: PlayerId,
    /// Those who had been merged into `from`.
    pub followers: Vec<PlayerId>,
    /// The turns that `into` had, and their count of pixels then.
    pub banked: u8,
    pub next_turn: WallTime,
    pub placed: u32,
}

/// A team to add. One that comes back has its old place, members and template.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Team {
    pub name: Name,
    pub index: usize,
    /// Each with their [`Membership::picked_at`].
    pub members: Vec<(PlayerId, Option<u32>)>,
    pub template: Option<Template>,
}

/// Something that commands decide. Of two decisions about one subject, the later stands.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Subject {
    Ban(PlayerId),
    Name(PlayerId),
    Role(PlayerId),
    Device(DeviceId),
    Membership(PlayerId),
    /// Whom a player is merged into, if anybody.
    Identity(PlayerId),
    Team(Name),
    Template(Option<Name>),
    Size,
    Invitation,
    Title,
    Banner,
    Pause,
    Doors,
    Cooldown,
    PlayersPerAddress,
    Finish,
    Round,
    Quiz,
    Scoring,
    TeamColors,
    Agenda,
}

impl Change {
    /// What a command with this in its inverse has decided. Protection is compared area by area, and
    /// so has no subject.
    pub fn subjects(&self) -> Vec<Subject> {
        use Subject as S;
        match self {
            Self::Ban(id, _) => vec![S::Ban(*id)],
            Self::Rename(id, _) => vec![S::Name(*id)],
            Self::Moderator(id, _) => vec![S::Role(*id)],
            Self::Revoked(id, _) => vec![S::Device(*id)],
            Self::Split(split) => {
                let all = [S::Identity, S::Ban, S::Name, S::Role, S::Membership];
                all.map(|subject| subject(split.from)).into()
            }
            Self::Assign(_, players) => players.iter().copied().map(S::Membership).collect(),
            Self::AddTeam(Team { name, members, .. }) => {
                let members = members.iter().map(|&(id, _)| S::Membership(id));
                members.chain([S::Team(name.clone()), S::Template(Some(name.clone()))]).collect()
            }
            Self::RemoveTeam(name) => vec![S::Team(name.clone())],
            Self::Template(team, _) => vec![S::Template(team.clone())],
            Self::Size(_) => vec![S::Size],
            Self::Invitation(_) => vec![S::Invitation],
            Self::Title(_) => vec![S::Title],
            Self::Banner(_) => vec![S::Banner],
            Self::Paused(_) => vec![S::Pause],
            Self::DoorsClosed(_) => vec![S::Doors],
            Self::Cooldown(_) => vec![S::Cooldown],
            Self::PlayersPerAddress(_) => vec![S::PlayersPerAddress],
            Self::Finish(_) => vec![S::Finish],
            Self::ResumeRound { .. } => vec![S::Round, S::Finish],
            Self::StopQuiz => vec![S::Quiz],
            Self::Scoring(_) => vec![S::Scoring],
            Self::TeamColors(_) => vec![S::TeamColors],
            Self::Agenda(_) => vec![S::Agenda],
            Self::Protect(..)
            | Self::Points(..)
            | Self::Accept(..)
            | Self::StartQuiz(_)
            | Self::QuizStep(_)
            | Self::StartRound
            | Self::Merge { .. }
            | Self::Admit(..)
            | Self::Link(_)
            | Self::Settle(_)
            | Self::Kick(_)
            | Self::Turns(..)
            | Self::Clock(_)
            | Self::Receipts(..) => Vec::new(),
        }
    }

    /// Returns whether it had any.
    pub fn forget_addresses(&mut self) -> bool {
        let Self::Ban(_, Some(ban)) = self else { return false };
        !std::mem::take(&mut ban.addresses).is_empty()
    }

    /// Every player that it is about.
    pub fn players(&self) -> Vec<PlayerId> {
        match self {
            Self::Ban(id, _)
            | Self::Rename(id, _)
            | Self::Moderator(id, _)
            | Self::Points(id, _)
            | Self::Kick(id) => {
                vec![*id]
            }
            Self::Split(split) => [&[split.from, split.into], &split.followers[..]].concat(),
            Self::Link(device) => vec![device.owner],
            Self::Merge { from, into } => vec![*from, *into],
            Self::Assign(_, players) => players.clone(),
            Self::AddTeam(team) => team.members.iter().map(|member| member.0).collect(),
            Self::ResumeRound { counts, .. } => counts.iter().map(|count| count.0).collect(),
            _ => Vec::new(),
        }
    }
}
