//! Reading how players and teams are doing, in the present round or in one that has ended.
//!
//! `players` has each player's counts for the canvas's whole life. The present round's are what is
//! left of those after the stored rounds'.

use std::cmp::Reverse;
use std::ops::RangeInclusive;

use rusqlite::{Connection, Params, Row};

use super::file_error::Result;
use super::log::PlacementLog;
use super::{players, schema, teams};
use crate::model::{Leader, Name, PlayerId, PlayerStanding, Score, TeamStanding, limits};

pub const EVERYONE: RangeInclusive<u32> = 1..=u32::MAX;

const SELECT_PRESENT: &str = "SELECT id, ban IS NOT NULL, name, team, NULL,
        max(0, placed - (SELECT coalesce(sum(placed), 0) FROM round_players WHERE player = id)),
        quiz_score - (SELECT coalesce(sum(quiz_score), 0) FROM round_players WHERE player = id)
    FROM players WHERE id BETWEEN ? AND ? AND merged_into IS NULL ORDER BY id";
const SELECT_FIRST_FORMAT: &str = "SELECT id, ban IS NOT NULL, name, NULL, NULL, placed, 0
    FROM players WHERE id BETWEEN ? AND ? ORDER BY id";
const SELECT_PAST: &str =
    "SELECT id, ban IS NOT NULL, name, past.team, standing, past.placed, past.quiz_score
    FROM round_players past JOIN players ON id = player
    WHERE player BETWEEN ? AND ? AND round = ? ORDER BY player";

/// All that the standings need of the picture.
#[derive(Clone)]
pub struct Tally {
    /// How many pixels are each player's, by id.
    standing: Vec<u32>,
    /// Each team, with how much of its template is right.
    pub teams: Vec<(Name, Option<u8>)>,
}

pub struct PlayerRow {
    pub id: PlayerId,
    is_banned: bool,
    pub player: PlayerStanding,
}

/// Where one round's standings come from.
#[derive(Clone, Copy)]
pub enum Source<'a> {
    Present(&'a Tally),
    Past(u32),
}

impl Tally {
    pub fn take(db: &Connection, log: &PlacementLog) -> Result<Self> {
        let mut standing = log.standing().to_vec();
        for merge in players::read_merges(db)?.iter().rev() {
            if let Ok([from, into]) =
                standing.get_disjoint_mut([merge.from.0 as usize, merge.into.0 as usize])
            {
                *into += std::mem::take(from);
            }
        }
        let names = teams::read(db)?;
        let templates = teams::read_templates(db, &names)?;
        let with_percent = |team: Name| {
            let percent = templates
                .get(&team)
                .map(|it| it.percent_right(|position| log.top(position).color()));
            (team, percent)
        };
        Ok(Self { standing, teams: names.into_iter().map(with_percent).collect() })
    }

    /// The best few players, without reading all the others.
    pub fn leaders(&self, db: &Connection) -> Result<Vec<Leader>> {
        let mut ids =
            Vec::from_iter((0..).zip(&self.standing).filter(|&(_, &standing)| standing > 0));
        ids.sort_by_key(|&(_, standing)| Reverse(standing));
        let mut leaders = Vec::new();
        for (id, _) in ids {
            for PlayerStanding { name, score, .. } in Source::Present(self).players(db, id..=id)? {
                leaders.push(Leader { name, placed: score.placed, standing: score.standing });
            }
            if leaders.len() == limits::LISTED_LEADERS {
                break;
            }
        }
        Ok(leaders)
    }
}

impl Source<'_> {
    /// Those among `ids` who are not banned.
    pub fn players(self, db: &Connection, ids: RangeInclusive<u32>) -> Result<Vec<PlayerStanding>> {
        Ok(self
            .rows(db, ids)?
            .into_iter()
            .filter(|row| !row.is_banned)
            .map(|row| row.player)
            .collect())
    }

    pub fn teams(self, db: &Connection) -> Result<Vec<TeamStanding>> {
        let teams = match self {
            Self::Present(tally) => tally.teams.clone(),
            Self::Past(round) => read_past_teams(db, round)?,
        };
        let players = if teams.is_empty() { Vec::new() } else { self.players(db, EVERYONE)? };
        let add_up = |(name, template_percent): (Name, _)| {
            let (mut members, mut score) = (0, Score::default());
            for member in players.iter().filter(|player| player.team.as_ref() == Some(&name)) {
                members += 1;
                score += member.score;
            }
            TeamStanding { name, members, score, template_percent }
        };
        Ok(teams.into_iter().map(add_up).collect())
    }

    /// With those who are banned, since a ban may be lifted.
    pub fn rows(self, db: &Connection, ids: RangeInclusive<u32>) -> Result<Vec<PlayerRow>> {
        let (first, last) = ids.into_inner();
        match self {
            Self::Past(round) => self.select(db, SELECT_PAST, [first, last, round]),
            _ if schema::is_first_format(db)? => {
                self.select(db, SELECT_FIRST_FORMAT, [first, last])
            }
            Self::Present(_) => self.select(db, SELECT_PRESENT, [first, last]),
        }
    }

    fn select(
        self,
        db: &Connection,
        select: &str,
        parameters: impl Params,
    ) -> Result<Vec<PlayerRow>> {
        let read = |row: &Row| {
            let (id, is_banned, name, team, stored, placed, quiz): (
                u32,
                _,
                String,
                Option<String>,
                Option<u32>,
                _,
                _,
            ) = row.try_into()?;
            let standing = match self {
                Self::Present(tally) => tally.standing.get(id as usize).copied(),
                Self::Past(_) => stored,
            };
            let score = Score { standing: standing.unwrap_or(0), placed, quiz };
            let (name, team) = (Name::lossy(&name), team.as_deref().map(Name::lossy));
            Ok(PlayerRow {
                id: PlayerId(id),
                is_banned,
                player: PlayerStanding { name, team, score },
            })
        };
        db.prepare_cached(select)?.query_and_then(parameters, read)?.collect()
    }
}

fn read_past_teams(db: &Connection, round: u32) -> Result<Vec<(Name, Option<u8>)>> {
    let select = "SELECT name, template_percent FROM round_teams WHERE round = ? ORDER BY id";
    let read = |row: &Row| Ok((Name::lossy(&row.get::<_, String>(0)?), row.get(1)?));
    db.prepare_cached(select)?.query_and_then([round], read)?.collect()
}
