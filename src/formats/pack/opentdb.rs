//! Open Trivia DB's JSON: an answer from its API, or just the list of results.

use serde::Deserialize;
use serde_json::value::RawValue;

use super::entry::{Entry, offset_in, shuffle_choices};
use crate::model::Question;

#[derive(Deserialize)]
struct Response<'a> {
    #[serde(borrow)]
    results: Vec<&'a RawValue>,
}

#[derive(Deserialize)]
struct Item {
    question: Text,
    correct_answer: Text,
    #[serde(default)]
    incorrect_answers: Vec<Text>,
}

/// People who edit these files by hand leave the quotes off numbers.
#[derive(Deserialize)]
#[serde(untagged, expecting = "a question or an answer is not text")]
enum Text {
    Html(String),
    Number(serde_json::Number),
    Truth(bool),
}

impl Text {
    fn plain(&self) -> String {
        match self {
            Self::Html(html) => html_escape::decode_html_entities(html).into_owned(),
            Self::Number(number) => number.to_string(),
            Self::Truth(truth) => if *truth { "True" } else { "False" }.to_owned(),
        }
    }
}

pub fn recognizes(text: &str) -> bool {
    let text = text.trim_start();
    text.strip_prefix('[').unwrap_or(text).trim_start().starts_with('{')
}

pub fn read(text: &str) -> Result<Vec<Entry>, String> {
    let items = match text.trim_start().starts_with('[') {
        true => serde_json::from_str(text),
        false => serde_json::from_str::<Response>(text).map(|response| response.results),
    };
    let entry =
        |item: &RawValue| Entry { offset: offset_in(text, item.get()), question: question(item) };
    Ok(items.map_err(|problem| problem.to_string())?.into_iter().map(entry).collect())
}

fn question(item: &RawValue) -> Result<Question, String> {
    // Going through a `Value` drops the error's position, which would count from the item's start.
    let item: Item = serde_json::from_str(item.get())
        .and_then(serde_json::from_value)
        .map_err(|problem| problem.to_string())?;
    let (text, answer) = (item.question.plain(), item.correct_answer.plain());
    let choices =
        shuffle_choices(&text, &answer, item.incorrect_answers.iter().map(Text::plain).collect());
    Question::new(&text, &[answer], &choices)
}
