//! The figures of the round that is on, read once and then kept up to date.

use rusqlite::Connection;

use super::ties::TieBreak;
use crate::model::{Name, PlayerId, Progress, Score, Scoring, limits};
use crate::rules::Event;
use crate::store::error::{FileError, Result};
use crate::store::log::PlacementLog;
use crate::store::tables::results::{Line, Sheet, TeamLine};
use crate::store::tables::{board, settings, teams, templates};

/// What may change about a player after a result has been stored.
pub struct Person {
    pub name: Name,
    /// See [`Ban::since`](crate::rules::Ban::since).
    pub banned_since: Option<u32>,
    /// The player's own id, or that of the one whom they are merged into.
    pub plays_as: PlayerId,
}

pub struct Present {
    /// In the order of their ids.
    pub people: Vec<Person>,
    pub sheet: Sheet,
}

impl Present {
    pub fn read(db: &Connection) -> Result<Self> {
        let mut templates = templates::read(db, &board::read(db)?)?;
        let team = |name: Name| TeamLine {
            template: templates.remove(&Some(name.clone())),
            name,
            template_percent: None,
            progress: Progress::default(),
        };
        let teams = Vec::from_iter(teams::read(db)?.into_iter().map(team));
        let has_templates = teams.iter().any(|team| team.template.is_some());
        let scoring =
            if has_templates { settings::read(db, settings::SCORING)? } else { Scoring::Pixels };
        let sheet = Sheet { lines: Vec::new(), teams, scoring };
        let (mut present, mut scores) = (Self { people: Vec::new(), sheet }, Vec::new());
        let mut select = db.prepare_cached(
            "SELECT name, iif(ban IS NULL, NULL, ban_since), merged_into, team,
                    max(0, placed - placed_before), quiz_score - quiz_before
             FROM players ORDER BY id LIMIT ?",
        )?;
        for row in select.query_map([limits::PLAYERS], |row| row.try_into())? {
            let (name, banned_since, merged_into, team, placed, quiz): (
                String,
                _,
                Option<u32>,
                Option<String>,
                _,
                _,
            ) = row?;
            let plays_as = PlayerId(merged_into.unwrap_or(present.people.len() as u32 + 1));
            let line =
                Line { team: team.and_then(|team| present.team_index(&team)), ..Line::default() };
            present.people.push(Person { name: Name::lossy(&name), banned_since, plays_as });
            present.sheet.lines.push(merged_into.is_none().then_some(line));
            scores.push((plays_as, Score { standing: 0, placed, quiz }));
        }
        for (id, score) in scores {
            present
                .line(id)
                .ok_or_else(|| FileError::damaged("a player is merged into nobody"))?
                .score += score;
        }
        Ok(present)
    }

    pub fn handle_event(&mut self, event: &Event) {
        let (id, placed, quiz) = match *event {
            Event::Placed { by, .. } => (by, 1, 0),
            Event::Undone { by, .. } => (by, -1, 0),
            Event::Scored { id, points, .. } => (id, 0, points),
            Event::Registered { id, ref player, .. } => {
                self.people.push(Person {
                    name: player.name.clone(),
                    banned_since: None,
                    plays_as: id,
                });
                return self.sheet.lines.push(Some(Line::default()));
            }
            Event::PickedTeam { id, ref membership, .. } => {
                let team = self.team_index(membership.team.as_str());
                return self.line(id).into_iter().for_each(|line| line.team = team);
            }
            Event::Renamed { id, ref name } => return self.people[id.index()].name = name.clone(),
            Event::Quiz(_)
            | Event::Left { .. }
            | Event::Forgot(_)
            | Event::Linked(_)
            | Event::Used(_)
            | Event::Revoked(_) => return,
        };
        if let Some(Line { score, .. }) = self.line(id) {
            (score.placed, score.quiz) =
                (score.placed.saturating_add_signed(placed), score.quiz.saturating_add(quiz));
        }
    }

    pub fn count_pixels(
        &mut self,
        db: &Connection,
        log: &PlacementLog,
        tie_break: &mut TieBreak,
    ) -> Result<()> {
        let shown = |position| {
            let top = log.top(position);
            (top.color(), top.owner().filter(|&it| it != PlayerId::EARLIER_ROUND).map(|_| top.id()))
        };
        let standing = self.people.iter().map(|person| person.plays_as).zip(&log.standing()[1..]);
        self.sheet.set_pixels(standing.map(|(id, &count)| (id, count)), log.blank(), shown);
        tie_break.settle(db, &mut self.sheet.teams, log.blank(), shown)
    }

    fn line(&mut self, id: PlayerId) -> Option<&mut Line> {
        self.sheet.lines.get_mut(id.index())?.as_mut()
    }

    fn team_index(&self, name: &str) -> Option<u8> {
        self.sheet.teams.iter().position(|team| team.name.as_str() == name).map(|index| index as u8)
    }
}
