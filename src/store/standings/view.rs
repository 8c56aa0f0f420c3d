//! One round's figures, with today's names and without those who are banned from it.

use std::cmp::Reverse;
use std::ops::Range;

use super::present::Person;
use crate::model::{
    Leader, Name, PlayerId, PlayerStanding, Report, Score, Scoring, Standings, TeamStanding,
    Template, limits,
};
use crate::store::tables::results::{Line, Sheet, TeamLine};

pub struct View<'a> {
    pub(super) sheet: &'a Sheet,
    pub(super) people: &'a [Person],
    /// The id of the result, if it is one.
    pub(super) result: Option<u32>,
}

impl View<'_> {
    pub const EVERYONE: Range<usize> = 0..limits::PLAYERS;

    /// How many players there were, listed or not.
    pub fn len(&self) -> usize {
        self.sheet.lines.len()
    }

    /// `indices` count players from 0, in the order of their ids.
    pub fn players(&self, indices: Range<usize>) -> Vec<PlayerStanding> {
        let standing = |(name, line): (&Name, Line)| {
            let team = line.team.and_then(|index| self.sheet.teams.get(usize::from(index)));
            PlayerStanding {
                name: name.clone(),
                team: team.map(|it| it.name.clone()),
                score: line.score,
            }
        };
        self.listed(indices).map(standing).collect()
    }

    pub fn teams(&self) -> Vec<TeamStanding> {
        let empty = |TeamLine { name, template_percent, .. }: &TeamLine| TeamStanding {
            name: name.clone(),
            place: 0,
            members: 0,
            score: Score::default(),
            template_percent: *template_percent,
        };
        let mut teams = Vec::from_iter(self.sheet.teams.iter().map(empty));
        for (_, line) in self.listed(Self::EVERYONE) {
            if let Some(team) = line.team.and_then(|index| teams.get_mut(usize::from(index))) {
                team.members += 1;
                team.score += line.score;
            }
        }
        // Only teams that have earned nothing can be level by their templates.
        let by_template = self.scoring() == Scoring::Template;
        let merits =
            Vec::from_iter(teams.iter().zip(&self.sheet.teams).map(|(team, line)| {
                (by_template.then(|| line.progress.merit()), team.score.standing)
            }));
        for (team, merit) in teams.iter_mut().zip(&merits) {
            team.place = 1 + merits.iter().filter(|&other| other > merit).count() as u32;
        }
        teams
    }

    pub fn standings(&self, round: u32) -> Standings {
        let (players, teams) = (self.players(Self::EVERYONE), self.teams());
        Standings { round, scoring: self.scoring(), players, teams }
    }

    pub fn templates(&self) -> Vec<Option<Template>> {
        self.sheet.teams.iter().map(|team| team.template.clone()).collect()
    }

    /// For each player by id, whose line has their pixels, and that line if it is listed.
    pub fn credits(&self) -> impl Iterator<Item = (PlayerId, Option<Line>)> {
        (1..).map(PlayerId).zip(self.people).map(|(id, person)| {
            let has_line = matches!(self.sheet.lines.get(id.index()), Some(Some(_)));
            let credited = if has_line { id } else { person.plays_as };
            (credited, self.listed(credited.index()..credited.index() + 1).next().map(|it| it.1))
        })
    }

    pub fn scoring(&self) -> Scoring {
        self.sheet.scoring
    }

    pub fn leaders(&self) -> Vec<Leader> {
        let mut all =
            Vec::from_iter(self.listed(Self::EVERYONE).filter(|(_, line)| line.score.standing > 0));
        all.sort_by_key(|(_, line)| Reverse(line.score.standing));
        let leader = |(name, Line { score, .. }): (&Name, _)| Leader {
            name: name.clone(),
            placed: score.placed,
            standing: score.standing,
        };
        all.into_iter().take(limits::LISTED_LEADERS).map(leader).collect()
    }

    pub fn score_of(&self, name: &Name) -> Report {
        let scores = || self.listed(Self::EVERYONE).map(|(name, line)| (name, line.score));
        let score = scores().find(|it| it.0 == name).map(|it| it.1).unwrap_or_default();
        let ahead = scores().filter(|(_, other)| other.standing > score.standing).count() as u32;
        let place = (score.standing > 0).then_some(ahead + 1);
        Report::Score { score, place, players: scores().count() as u32 }
    }

    fn listed(&self, indices: Range<usize>) -> impl Iterator<Item = (&Name, Line)> {
        let all = self.people.iter().zip(&self.sheet.lines).take(indices.end).skip(indices.start);
        all.filter_map(|(person, line)| {
            let banned_since = self.people[person.plays_as.index()].banned_since;
            let is_listed =
                banned_since.is_none_or(|since| self.result.is_some_and(|id| id < since));
            line.filter(|_| is_listed).map(|line| (&person.name, line))
        })
    }
}
