//! What one heading means, by the table of words in assets/quiz/headings.txt.

use std::collections::HashMap;
use std::sync::LazyLock;

use unicode_normalization::UnicodeNormalization;

use super::rows::asks;

const TABLE: &str = include_str!("../../../../assets/quiz/headings.txt");
/// The letters that label choices.
const ALPHABETS: [&str; 4] = ["a b c d e f g h i", "а б в г д е", "α β γ δ ε", "ア イ ウ エ オ"];
/// A longer cell is no heading.
const LONGEST_BYTES: usize = 200;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Heading {
    Question,
    /// Such as "Answer", which is the right one only if no other column says so.
    Answer,
    /// Such as "Answer 2", which may be a choice or another right answer.
    NumberedAnswer,
    Correct,
    /// Such as "Answer no.", which holds the right choice's letter or number.
    CorrectPlace,
    Wrong,
    Choice,
    /// Only a letter or a digit.
    Label,
    Alternatives,
    Explanation,
    Time,
    /// Understood, and of no use here.
    Other,
    Unknown,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Word {
    Question,
    Answer,
    Correct,
    Wrong,
    Choice,
    Alternative,
    Explanation,
    Time,
    Number,
    Filler,
    Other,
    Letter(u8),
    Digit(u8),
    Unknown,
}

static WORDS: LazyLock<HashMap<String, Word>> = LazyLock::new(|| {
    let mut words = HashMap::new();
    for (meaning, list) in
        TABLE.lines().filter(|it| !it.starts_with('#')).filter_map(|it| it.split_once(':'))
    {
        let word = match meaning {
            "question" => Word::Question,
            "answer" => Word::Answer,
            "correct" => Word::Correct,
            "wrong" => Word::Wrong,
            "choice" => Word::Choice,
            "alternative" => Word::Alternative,
            "explanation" => Word::Explanation,
            "time" => Word::Time,
            "number" => Word::Number,
            "filler" => Word::Filler,
            _ => Word::Other,
        };
        words.extend(list.split_whitespace().map(|it| (folded(it), word)));
    }
    words
});

impl Heading {
    pub fn of(cell: &str) -> Self {
        let words = words(cell);
        let has = |word| words.contains(&word);
        let has_letter = words.iter().any(|it| matches!(it, Word::Letter(_)));
        let has_label = has_letter || words.iter().any(|it| matches!(it, Word::Digit(_)));
        let is_answer = has(Word::Answer) || has(Word::Correct);
        let rules = [
            (words.is_empty() || has(Word::Unknown), Self::Unknown),
            (has(Word::Other), Self::Other),
            (has(Word::Explanation) && (has_label || has(Word::Wrong)), Self::Other),
            (has(Word::Explanation), Self::Explanation),
            (has(Word::Time), Self::Time),
            (has(Word::Wrong) && has(Word::Correct), Self::Answer),
            (has(Word::Wrong), Self::Wrong),
            (has(Word::Number) && is_answer && !has_label, Self::CorrectPlace),
            (has(Word::Number) && !has_label, Self::Other),
            (has(Word::Alternative) && has_letter, Self::Choice),
            (has(Word::Alternative), Self::Alternatives),
            (has(Word::Correct), Self::Correct),
            (has(Word::Choice), Self::Choice),
            (has(Word::Answer) && has_label, Self::NumberedAnswer),
            (has(Word::Answer), Self::Answer),
            (has(Word::Question) && !has_label && !asks(cell), Self::Question),
            (has_label && words.len() == 1, Self::Label),
        ];
        rules.into_iter().find(|&(applies, _)| applies).map_or(Self::Other, |(_, heading)| heading)
    }
}

/// A choice's letter or number.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Label {
    /// Counted from 0.
    Letter(u8),
    Digit(u8),
}

/// The labels in an answer such as `b)`, `Option 2` or `1, 3`. `None` if it holds anything else.
pub fn labels(answer: &str) -> Option<Vec<Label>> {
    let answer = answer.strip_suffix(".0").unwrap_or(answer).trim_matches(['(', ')']);
    // A decimal point or a minus sign makes it a number of its own.
    if answer.trim_end_matches('.').contains(['.', '-', '/', '%', '(']) {
        return None;
    }
    let mut labels = Vec::new();
    for word in words(answer) {
        match word {
            Word::Letter(index) => labels.push(Label::Letter(index)),
            Word::Digit(digit) => labels.push(Label::Digit(digit)),
            Word::Choice | Word::Answer => {}
            _ => return None,
        }
    }
    Some(labels).filter(|it| !it.is_empty())
}

/// Leaves out remarks, as in "Correct answer(s) - choose at least one".
fn words(cell: &str) -> Vec<Word> {
    let kept = [" - ", " – ", "(", "（", "\n"]
        .iter()
        .fold(cell, |text, it| text.split(it).next().unwrap_or(text));
    if kept.len() > LONGEST_BYTES {
        return vec![Word::Unknown];
    }
    let text = folded(kept).replace('#', " # ");
    let parts = text.split(|c: char| !c.is_alphanumeric() && c != '#' && !is_voicing_mark(c));
    parts
        .filter(|part| !part.is_empty())
        .flat_map(|part| compound(part, 3).unwrap_or(vec![Word::Unknown]))
        .collect()
}

/// Reads `correctanswer` or `option2` as the words that it is made of, up to `most` of them.
fn compound(part: &str, most: usize) -> Option<Vec<Word>> {
    if let Some(word) = word(part) {
        return Some(vec![word]);
    }
    part.char_indices().skip(1).filter(|_| most > 1).find_map(|(at, _)| {
        // Short words would be found inside ordinary ones: `no` and `e` in `Noe`.
        let first = WORDS.get(&part[..at]).filter(|&&it| at > 2 || it == Word::Choice)?;
        Some([vec![*first], compound(&part[at..], most - 1)?].concat())
    })
}

fn word(part: &str) -> Option<Word> {
    let place_in = |letters: &str| letters.split(' ').position(|letter| letter == part);
    if let Some(index) = ALPHABETS.into_iter().find_map(place_in) {
        return Some(Word::Letter(index as u8));
    }
    match *part.as_bytes() {
        [digit @ b'0'..=b'9'] | [b'0', digit @ b'0'..=b'9'] => Some(Word::Digit(digit - b'0')),
        _ => WORDS.get(part).or_else(|| WORDS.get(part.strip_suffix('s')?)).copied(),
    }
}

fn folded(text: &str) -> String {
    let letters = text.nfkd().flat_map(char::to_lowercase);
    letters.filter(|c| !('\u{300}'..='\u{36F}').contains(c)).collect()
}

/// Decomposed, a Japanese syllable such as ジ has one of these after it.
fn is_voicing_mark(c: char) -> bool {
    matches!(c, '\u{3099}' | '\u{309A}')
}

#[cfg(test)]
mod tests {
    use super::Heading::*;
    use super::*;

    #[test]
    fn headings_are_understood_as_people_write_them() {
        let cases = [
            (
                Question,
                "Question|QUESTIONS|question_text|questionText|Frage|Énoncé|Вопрос|問題文|Question - max 120 characters",
            ),
            (Answer, "Answer|Réponse|Ответ|答え|Back|True/False|Richtig/Falsch"),
            (NumberedAnswer, "Answer 1|answerA|Antwort B|Answer 3\n(Optional)|Ответ 2"),
            (
                Correct,
                "Correct answer(s)|correctOption|Lösung|Bonne réponse|Respuesta correcta|正解|Correct?",
            ),
            (CorrectPlace, "correctIndex|Answer no.|正解番号|Номер ответа"),
            (Wrong, "incorrect_answers|Wrong 1|Mauvaise réponse 2|Falsche Antwort|不正解1"),
            (Choice, "Option 1|option_b|choices|Alternativa C|選択肢１|Вариант 3|op1"),
            (Alternatives, "Alternatives|Also accept|alt1"),
            (Other, "No|Nr.|Question #|Question Type|Feedback 1|ジャンル|Marks"),
            (Explanation, "Answer explanation|Erklärung"),
            (Time, "Time Limit (sec)|Zeit"),
            (Unknown, "Pupil's answer|Swali|Which answer is right?|"),
        ];
        for (heading, cells) in cases {
            for cell in cells.split('|') {
                assert_eq!(Heading::of(cell), heading, "{cell}");
            }
        }
    }
}
