//! Standings as rows, for JSON, CSV or a table.

use serde_json::json;

use super::rows::Rows;
use crate::model::{Name, PlayerStanding, Standings, TeamStanding, ranked};

/// Best first.
impl Rows<6> {
    pub fn of_players(standings: &Standings) -> Self {
        let row = |(place, PlayerStanding { name, team, score }): (usize, &PlayerStanding)| {
            let team = team.as_ref().map(Name::as_str);
            [
                json!(place),
                json!(name.as_str()),
                json!(team),
                json!(score.standing),
                json!(score.placed),
                json!(score.quiz),
            ]
        };
        Self {
            keys: ["place", "player", "team", "standing", "placed", "quiz_score"],
            values: ranked(&standings.players, |it| it.score.standing)
                .into_iter()
                .map(row)
                .collect(),
        }
    }

    pub fn of_teams(standings: &Standings) -> Self {
        let row = |TeamStanding { name, place, score, template_percent, .. }: &TeamStanding| {
            [
                json!(place),
                json!(name.as_str()),
                json!(score.standing),
                json!(score.placed),
                json!(score.quiz),
                json!(template_percent),
            ]
        };
        Self {
            keys: ["place", "team", "standing", "placed", "quiz_score", "template_percent"],
            values: TeamStanding::in_order(&standings.teams).into_iter().map(row).collect(),
        }
    }
}

impl Rows<7> {
    /// The teams of `total`, each with how many of the rounds it has won.
    pub fn of_term(total: &Standings, rounds: &[Standings]) -> Self {
        let Rows { keys, values } = Rows::of_teams(total);
        let wins =
            TeamStanding::in_order(&total.teams).into_iter().map(|it| json!(it.wins(rounds)));
        Self {
            keys: append(keys, "wins"),
            values: values.into_iter().zip(wins).map(|(row, wins)| append(row, wins)).collect(),
        }
    }
}

fn append<T>([a, b, c, d, e, f]: [T; 6], last: T) -> [T; 7] {
    [a, b, c, d, e, f, last]
}
