//! One question of a pack.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::labels;
use crate::model::{limits, text};

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "AnyQuestion")]
pub struct Question {
    text: String,
    answers: Vec<String>,
    choices: Vec<String>,
    explanation: String,
    seconds: Option<u16>,
}

#[derive(Deserialize)]
#[serde(rename = "Question")]
struct AnyQuestion {
    text: String,
    answers: Vec<String>,
    choices: Vec<String>,
    explanation: String,
    seconds: Option<u16>,
}

impl TryFrom<AnyQuestion> for Question {
    type Error = String;

    fn try_from(any: AnyQuestion) -> Result<Self, String> {
        let question = Self::new(&any.text, &any.answers, &any.choices)?;
        Ok(question.with_explanation(&any.explanation).with_seconds(any.seconds))
    }
}

impl Question {
    /// Cleans every part, and drops empty and repeated ones. The first answer is the one that is
    /// shown, and must be among the choices if there are any.
    pub fn new(text: &str, answers: &[String], choices: &[String]) -> Result<Self, String> {
        let text = text::within(text, limits::QUESTION_COLUMNS, "a question")?;
        let mut choices = tidy(choices, limits::CHOICES, "choices", limits::CHOICE_COLUMNS)?;
        let columns =
            if choices.len() > 1 { limits::CHOICE_COLUMNS } else { limits::ANSWER_COLUMNS };
        let answers = tidy(answers, limits::ALTERNATIVES, "answers", columns)?;
        let problem = match answers.first() {
            _ if text.is_empty() => "there is no question",
            None => "there is no answer",
            Some(answer) if !choices.is_empty() && !choices.contains(answer) => {
                "the answer is not one of the choices"
            }
            Some(_) => {
                if choices.len() == 1 {
                    choices.clear();
                }
                let explanation = String::new();
                return Ok(Self { text, answers, choices, explanation, seconds: None });
            }
        };
        Err(problem.to_owned())
    }

    pub fn with_explanation(self, explanation: &str) -> Self {
        Self { explanation: text::clean(explanation, limits::QUESTION_COLUMNS), ..self }
    }

    /// A time that no question could have counts as none.
    pub fn with_seconds(self, seconds: Option<u16>) -> Self {
        let is_usable = |&it: &u16| limits::QUESTION_TIME.contains(&Duration::from_secs(it.into()));
        Self { seconds: seconds.filter(is_usable), ..self }
    }

    pub fn text(&self) -> &str {
        &self.text
    }

    pub fn answer(&self) -> &str {
        &self.answers[0]
    }

    /// The answer, and then its alternatives.
    pub fn answers(&self) -> &[String] {
        &self.answers
    }

    /// Empty if the answer is to be typed.
    pub fn choices(&self) -> &[String] {
        &self.choices
    }

    /// A letter or a digit for each choice.
    pub fn labels(&self) -> String {
        labels::of(&self.choices)
    }

    pub fn explanation(&self) -> &str {
        &self.explanation
    }

    pub fn time(&self) -> Option<Duration> {
        self.seconds.map(|it| Duration::from_secs(it.into()))
    }
}

fn tidy(
    entries: &[String],
    most: usize,
    what: &str,
    columns: usize,
) -> Result<Vec<String>, String> {
    let mut kept = Vec::new();
    for entry in entries {
        let entry = text::within(entry, columns, "an answer")?;
        if !entry.is_empty() && !kept.contains(&entry) {
            kept.push(entry);
        }
        if kept.len() > most {
            return Err(format!("a question has at most {most} {what}"));
        }
    }
    Ok(kept)
}
