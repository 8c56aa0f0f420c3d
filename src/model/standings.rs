//! How players and teams are doing in a round.

use std::collections::HashMap;
use std::ops::AddAssign;

use serde::{Deserialize, Serialize};

use super::{Name, Scoring, limits, read};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Score {
    /// Pixels that are still on top. Places go by these.
    pub standing: u32,
    pub placed: u32,
    pub quiz: i32,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PlayerStanding {
    pub name: Name,
    pub team: Option<Name>,
    pub score: Score,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct TeamStanding {
    pub name: Name,
    /// From 1. Equal teams share one.
    pub place: u32,
    pub members: u32,
    /// The sum of its members'.
    pub score: Score,
    /// [`Progress::percent`](super::Progress::percent) of its template, if it has one.
    pub template_percent: Option<u8>,
}

/// One round's players who are not banned, in the order of first joining, and its teams, in the
/// order in which they were added.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Standings {
    pub round: u32,
    /// What the teams' places go by.
    pub scoring: Scoring,
    pub players: Vec<PlayerStanding>,
    #[serde(deserialize_with = "read::list::<{ limits::TEAMS }, _, _>")]
    pub teams: Vec<TeamStanding>,
}

impl Standings {
    /// The totals of some rounds, each player with their latest team. A team's percentage is its average. If any
    /// round went by templates, teams are ranked by the rounds that they have won, and then by that.
    pub fn total(rounds: &[Self]) -> Self {
        let mut total = Self { scoring: Scoring::Pixels, ..Self::default() };
        let mut places = HashMap::new();
        for round in rounds {
            total.round = round.round;
            for player in &round.players {
                let place = *places.entry(&player.name).or_insert(total.players.len());
                match total.players.get_mut(place) {
                    Some(sum) => {
                        sum.team.clone_from(&player.team);
                        sum.score += player.score;
                    }
                    None => total.players.push(player.clone()),
                }
            }
            if round.scoring == Scoring::Template {
                total.scoring = Scoring::Template;
            }
        }
        let all =
            || rounds.iter().flat_map(|round| round.teams.iter().map(move |team| (team, round)));
        let was_played = |round: &Self| round.players.iter().any(|it| it.score.placed > 0);
        let mut teams: Vec<TeamStanding> = Vec::new();
        for (first, _) in all() {
            if teams.iter().all(|it| it.name != first.name) {
                let own = || all().filter(|it| it.0.name == first.name);
                let mut sum = TeamStanding { score: Score::default(), ..first.clone() };
                own().for_each(|(team, _)| sum.score += team.score);
                let played = own().filter(|it| was_played(it.1));
                let percents =
                    Vec::from_iter(played.filter_map(|it| it.0.template_percent.map(usize::from)));
                sum.template_percent =
                    percents.iter().sum::<usize>().checked_div(percents.len()).map(|it| it as u8);
                teams.push(sum);
            }
        }
        let merit = |team: &TeamStanding| {
            (
                (total.scoring == Scoring::Template).then(|| team.wins(rounds)),
                team.figure(total.scoring),
            )
        };
        total.teams = ranked(&teams, merit)
            .into_iter()
            .map(|(place, it)| TeamStanding { place: place as u32, ..it.clone() })
            .collect();
        total
    }

    pub fn winners(&self) -> Vec<&Name> {
        winners(
            &self.teams,
            self.scoring,
            self.players.iter().map(|it| (&it.name, it.score.standing)),
        )
    }
}

/// Who has won: a team if there are teams, and nobody without a pixel. Each player comes with their standing pixels.
pub fn winners<'a>(
    teams: &'a [TeamStanding],
    scoring: Scoring,
    players: impl Iterator<Item = (&'a Name, u32)> + Clone,
) -> Vec<&'a Name> {
    if teams.is_empty() {
        let most = players.clone().map(|it| it.1).max().filter(|&most| most > 0);
        return players.filter(|it| Some(it.1) == most).map(|it| it.0).collect();
    }
    teams.iter().filter(|team| team.has_won(scoring)).map(|team| &team.name).collect()
}

impl TeamStanding {
    /// Best first.
    pub fn in_order(teams: &[Self]) -> Vec<&Self> {
        let mut sorted = Vec::from_iter(teams);
        sorted.sort_by_key(|team| team.place);
        sorted
    }

    /// A share of its template that rounds down to 0% still comes with pixels.
    pub fn has_scored(&self, scoring: Scoring) -> bool {
        self.figure(scoring) > 0 || self.score.standing > 0
    }

    /// How many of these rounds a team of its name has won.
    pub fn wins(&self, rounds: &[Standings]) -> usize {
        let is_won = |round: &&Standings| {
            round.teams.iter().any(|it| it.name == self.name && it.has_won(round.scoring))
        };
        rounds.iter().filter(is_won).count()
    }

    fn has_won(&self, scoring: Scoring) -> bool {
        self.place == 1 && self.has_scored(scoring)
    }

    /// The figure that its place goes by.
    pub fn figure(&self, scoring: Scoring) -> u32 {
        match scoring {
            Scoring::Pixels => self.score.standing,
            Scoring::Template => self.template_percent.unwrap_or(0).into(),
        }
    }
}

impl AddAssign for Score {
    fn add_assign(&mut self, other: Self) {
        self.standing = self.standing.saturating_add(other.standing);
        self.placed = self.placed.saturating_add(other.placed);
        self.quiz = self.quiz.saturating_add(other.quiz);
    }
}

/// The rows with their places, best first. Equal rows share a place, and keep their order.
pub fn ranked<T, Merit: Ord>(rows: &[T], standing: impl Fn(&T) -> Merit) -> Vec<(usize, &T)> {
    let mut sorted = Vec::from_iter(rows.iter().map(|row| (standing(row), row)));
    sorted.sort_by(|(one, _), (other, _)| other.cmp(one));
    let place = |merit: &Merit| 1 + sorted.partition_point(|(other, _)| other > merit);
    sorted.iter().map(|(merit, row)| (place(merit), *row)).collect()
}

/// The error for a round that a canvas has not had.
pub fn no_such_round(wanted: u32, current: u32) -> String {
    format!("there is no round {wanted}; the canvas is in round {current}, and they count from 1")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn equal_rows_share_a_place() {
        let rows = [("a", 1), ("b", 5), ("c", 0), ("d", 5)];
        let places = ranked(&rows, |row| row.1).into_iter().map(|(place, row)| (place, row.0));
        assert_eq!(Vec::from_iter(places), [(1, "b"), (1, "d"), (3, "a"), (4, "c")]);
    }
}
