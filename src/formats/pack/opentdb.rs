//! Open Trivia DB's JSON: an answer from its API, or just the list of results.

use base64::prelude::{BASE64_STANDARD, Engine};
use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde_json::value::RawValue;

use super::entry::{Entry, LineCounter, check_count, shuffle_choices};
use crate::model::Question;

/// Far more than a question within the limits takes, in any encoding.
const LONGEST_ITEM_BYTES: usize = 64 << 10;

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
    Encoded(String),
    Number(serde_json::Number),
    Truth(bool),
}

/// The ways in which the API encodes its texts. A file does not say which it has.
#[derive(Clone, Copy)]
enum Encoding {
    Html,
    Base64,
    /// With either `%20` or `+` for a space.
    Url,
}

impl Encoding {
    /// Goes by the question, which as plain text would have a space or a question mark.
    fn of(item: &Item) -> Self {
        let (Text::Encoded(question), Text::Encoded(answer)) =
            (&item.question, &item.correct_answer)
        else {
            return Self::Html;
        };
        let is_url_safe = |c: char| c.is_ascii_alphanumeric() || "%+-_.~".contains(c);
        let is_sum = !question.contains(|c: char| c.is_alphabetic() || c == '%');
        if from_base64(question).is_some() && from_base64(answer).is_some() {
            Self::Base64
        } else if question.chars().all(is_url_safe) && question.contains(['%', '+']) && !is_sum {
            Self::Url
        } else {
            Self::Html
        }
    }

    fn decode(self, text: &Text) -> String {
        match (text, self) {
            (Text::Encoded(text), Self::Html) => {
                html_escape::decode_html_entities(text).into_owned()
            }
            (Text::Encoded(text), Self::Base64) => {
                from_base64(text).unwrap_or_else(|| text.clone())
            }
            (Text::Encoded(text), Self::Url) => {
                percent_decode_str(&text.replace('+', " ")).decode_utf8_lossy().into_owned()
            }
            (Text::Number(number), _) => number.to_string(),
            (Text::Truth(truth), _) => if *truth { "True" } else { "False" }.to_owned(),
        }
    }
}

fn from_base64(text: &str) -> Option<String> {
    String::from_utf8(BASE64_STANDARD.decode(text).ok()?).ok()
}

fn starts_as_json(text: &str) -> bool {
    let text = text.trim_start();
    text.strip_prefix('[').unwrap_or(text).trim_start().starts_with('{')
}

pub fn recognizes(text: &str) -> bool {
    starts_as_json(text) || text.contains("\"correct_answer\":")
}

pub fn read(text: &str) -> Result<Vec<Entry>, String> {
    if !starts_as_json(text) {
        return Err(
            "it has a comment or other text before its JSON, which must be removed".to_owned()
        );
    }
    let items: Vec<&RawValue> = match text.trim_start().starts_with('[') {
        true => serde_json::from_str(text),
        false => serde_json::from_str::<Response>(text).map(|response| response.results),
    }
    .map_err(|problem| problem.to_string())?;
    check_count(items.len())?;
    let mut counter = LineCounter::new(text);
    Ok(items
        .into_iter()
        .map(|it| Entry::at_line(counter.line_of(it.get()), question(it)))
        .collect())
}

fn question(item: &RawValue) -> Result<Question, String> {
    if item.get().len() > LONGEST_ITEM_BYTES {
        return Err(format!("an entry is over the limit of {} KiB", LONGEST_ITEM_BYTES >> 10));
    }
    // Going through a `Value` drops the error's position, which would count from the item's start.
    let item: Item = serde_json::from_str(item.get())
        .and_then(serde_json::from_value)
        .map_err(|problem| problem.to_string())?;
    let encoding = Encoding::of(&item);
    let (text, answer) = (encoding.decode(&item.question), encoding.decode(&item.correct_answer));
    let wrong = item.incorrect_answers.iter().map(|it| encoding.decode(it)).collect();
    let choices = shuffle_choices(&text, &answer, wrong);
    Question::new(&text, &[answer], &choices)
}
