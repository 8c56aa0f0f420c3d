//! Standings as rows, for JSON, CSV or a table.

use serde_json::{Value, json};

use super::csv_cell::text_cell;
use crate::model::{Name, PlayerStanding, Standings, TeamStanding, ranked};

/// Best first. Each row has a value for each key.
pub struct Rows {
    pub keys: [&'static str; 6],
    pub values: Vec<[Value; 6]>,
}

impl Rows {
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

    pub fn to_json(&self) -> impl Iterator<Item = Value> {
        self.values.iter().map(|row| Value::from_iter(self.keys.into_iter().zip(row.clone())))
    }

    /// The byte order mark is what makes Excel read the accents as UTF-8.
    pub fn to_csv(&self) -> String {
        let lines = self.to_text(text_cell).map(|cells| cells.join(","));
        let lines = [self.keys.join(",")].into_iter().chain(lines);
        "\u{feff}".to_owned() + &String::from_iter(lines.map(|line| line + "\r\n"))
    }

    /// Each name goes through `text`, and a missing value is empty.
    pub fn to_text(&self, text: fn(&str) -> String) -> impl Iterator<Item = [String; 6]> {
        let cell = move |value: &Value| match value {
            Value::Null => String::new(),
            Value::String(name) => text(name),
            number => number.to_string(),
        };
        self.values.iter().map(move |row| row.each_ref().map(cell))
    }
}
