//! From a plan's file to its values.

use std::fs::File;
use std::path::Path;
use std::time::Duration;

use toml::de::DeTable;

use super::source::{Source, cannot_read};
use super::table::{Table, advice, line_of};
use super::{Picture, Plan, Team};
use crate::formats::{encoding, pack, palette};
use crate::model::{
    Name, Palette, PlannedQuiz, QuizOptions, Scoring, limits, parse_span, span, text,
};

const KEYS: &[&str] = &[
    "title", "size", "cooldown", "length", "teams", "quiz", "palette", "bank", "scoring",
    "template", "at", "fit",
];
const TEAM_KEYS: &[&str] = &["name", "color", "template", "at", "fit"];
const QUIZ_KEYS: &[&str] =
    &["pack", "questions", "columns", "in_order", "mode", "time", "manual", "show_wrong"];

impl Plan {
    /// `path` may be the name of a built-in plan.
    pub fn read(path: &Path) -> Result<Self, String> {
        let (bytes, source) = Source::open(path)?;
        let (file, _) = encoding::decode(&bytes).ok_or("it is not text; a plan is a TOML file")?;
        let document = DeTable::parse(&file).map_err(|error| explain_syntax(&error, &file))?;
        let top = Table::new(document.get_ref(), 0, &file, KEYS, &[])?;
        let mut warnings = Vec::new();
        let quiz = match &top.tables("quiz", QUIZ_KEYS, KEYS)?[..] {
            [] => None,
            [quiz] => Some(read_quiz(quiz, &source, &mut warnings)?),
            [_, second, ..] => {
                return Err(format!("line {}: a plan has one `[quiz]`", second.line()));
            }
        };
        Ok(Self {
            title: top.get("title", |it| text::within(it, limits::TITLE_COLUMNS, "a title"))?,
            size: top.get("size", str::parse)?,
            palette: top.get("palette", |it| read_palette(it, &source, &mut warnings))?,
            cooldown: top.get("cooldown", |it| time(it, limits::COOLDOWN))?,
            bank: top.get("bank", |it| number(it, u8::MAX.into()))?.map(|it| it as u8),
            length: top.get("length", read_length)?,
            scoring: top.get("scoring", |it| {
                let known = [Scoring::Pixels, Scoring::Template];
                known
                    .into_iter()
                    .find(|known| known.word() == it)
                    .ok_or_else(|| advice(it, &known.map(Scoring::word)))
            })?,
            picture: read_picture(&top, &source)?,
            teams: read_teams(&top, &source)?,
            quiz,
            warnings,
        })
    }
}

fn explain_syntax(error: &toml::de::Error, file: &str) -> String {
    let line = line_of(error.span().map_or(0, |it| it.start), file);
    let content = file.lines().nth(line - 1).unwrap_or_default();
    let advice = match content {
        _ if content.contains(['“', '”', '„', '‘', '’']) => {
            "; write straight quotes, \"like these\""
        }
        _ if content.contains('\\') => "; in a path, write / for each backslash",
        _ => "",
    };
    format!(
        "line {line}, `{}`: {}{advice}",
        text::clean(content, limits::TITLE_COLUMNS),
        error.message()
    )
}

fn time(text: &str, most: Duration) -> Result<Duration, String> {
    Some(parse_span(text)?).filter(|&it| it <= most).ok_or(format!("it is at most {}", span(most)))
}

/// A bare number would be seconds, and is more likely meant as minutes.
fn read_length(text: &str) -> Result<Duration, String> {
    match text.trim().parse::<f64>() {
        Ok(number) => Err(format!("give its unit, as in \"{number}m\"")),
        Err(_) => time(text, limits::COUNTDOWN),
    }
}

fn number(text: &str, most: u16) -> Result<u16, String> {
    text.parse()
        .ok()
        .filter(|it| (1..=most).contains(it))
        .ok_or(format!("write a number from 1 to {most}"))
}

fn read_palette(
    name: &str,
    source: &Source,
    warnings: &mut Vec<String>,
) -> Result<Palette, String> {
    if let Some(built_in) = palette::built_in(name) {
        return Ok(built_in);
    }
    let file = source.read(name).map_err(|why| {
        format!("{why}; for a built-in one, {}", advice(name, &palette::BUILT_IN.map(|it| it.0)))
    })?;
    let (palette, notes) = palette::read(&file[..])?;
    warnings.extend(notes);
    Ok(palette)
}

fn read_picture(table: &Table, source: &Source) -> Result<Option<Picture>, String> {
    let (at, fit) = (table.located("at", str::parse)?, table.located("fit", str::parse)?);
    match (
        table.located("template", |it| source.read(it))?,
        at.as_ref().map(|it| &it.place).or(fit.as_ref().map(|it| &it.place)),
    ) {
        (Some(file), _) => Ok(Some(Picture { file, at, fit: fit.map(|it| it.value) })),
        (None, Some(place)) => Err(format!("{place}: there is no `template` beside it")),
        (None, None) => Ok(None),
    }
}

fn read_teams(top: &Table, source: &Source) -> Result<Vec<Team>, String> {
    let mut teams: Vec<Team> = Vec::new();
    for table in top.tables("teams", TEAM_KEYS, KEYS)? {
        let new_name = |text: &str| match text.parse::<Name>()? {
            name if teams.iter().any(|team| team.name.key() == name.key()) => {
                Err(format!("there is a team {name} already"))
            }
            _ if teams.len() == limits::TEAMS => {
                Err(format!("a canvas has at most {} teams", limits::TEAMS))
            }
            name => Ok(name),
        };
        let name = table
            .get("name", new_name)?
            .unwrap_or_else(|| Name::lossy(&format!("team {}", teams.len() + 1)));
        teams.push(Team {
            name,
            color: table.located("color", |it| Ok(it.to_owned()))?,
            picture: read_picture(&table, source)?,
        });
    }
    Ok(teams)
}

fn read_quiz(
    table: &Table,
    source: &Source,
    warnings: &mut Vec<String>,
) -> Result<PlannedQuiz, String> {
    let columns = table.get("columns", |it| Ok((it.parse::<pack::Columns>()?, it.to_owned())))?;
    let pack = table.get("pack", |name| {
        let path = source.path(name)?;
        let file = File::open(&path).map_err(|error| cannot_read(&path, &error))?;
        let (_, notes) =
            pack::read(file, columns.as_ref().map(|it| &it.0)).map_err(|it| it.message)?;
        warnings.extend(notes.into_iter().map(|note| format!("{name}: {note}")));
        Ok(path.to_string_lossy().into_owned())
    })?;
    let is_on = |key| {
        let value = table.get(key, |it| it.parse().map_err(|_| "write true or false".to_owned()));
        value.map(|it| it == Some(true))
    };
    let mode = |it: &str| it.parse().map_err(|_| advice(it, &["buzzer", "everyone"]));
    let options = QuizOptions {
        mode: table.get("mode", mode)?.unwrap_or_default(),
        time: table.get("time", QuizOptions::parse_time)?.unwrap_or_default(),
        is_manual: is_on("manual")?,
        shows_wrong: is_on("show_wrong")?,
    };
    let questions = table.get("questions", |it| number(it, limits::QUESTIONS_PER_GAME))?;
    Ok(PlannedQuiz {
        pack,
        columns: columns.map(|it| it.1),
        questions,
        is_in_order: is_on("in_order")?,
        options,
    })
}
