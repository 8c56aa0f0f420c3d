//! What kind of thing a question asks for, so that a bot's wrong answer is at least plausible.

use crate::model::Question;

const PERSON: &str = "person";
/// Words that ask for the same kind as another word does.
const SAME_KIND: [(&str, &str); 2] = [
    (
        PERSON,
        "who whom whose actor artist author chemist composer detective emperor explorer general \
         king painter poet president queen scientist singer writer",
    ),
    ("city", "capital town"),
];
/// Words that stand around a subject, and are no part of it.
const FILLERS: &str = "a an are did do does has have in is name of on the was were";

struct Kind {
    shape: Shape,
    /// Up to two words that name what is asked for, in an English question.
    subject: Vec<String>,
    /// The question's first two words, which are some evidence in any language. After a "which",
    /// the subject says more.
    opening: Vec<String>,
}

#[derive(PartialEq, Eq)]
enum Shape {
    Year,
    Number,
    Words,
}

impl Kind {
    fn of(question: &Question) -> Self {
        let text = question.text().to_lowercase();
        let words =
            Vec::from_iter(text.split(|c: char| !c.is_alphanumeric()).filter(|it| !it.is_empty()));
        let shape = match question.answer().parse::<u32>() {
            Ok(1000..=2100) => Shape::Year,
            _ if question.answer().starts_with(char::is_numeric) => Shape::Number,
            _ => Shape::Words,
        };
        let has_which = words.iter().take(2).any(|word| matches!(*word, "what" | "which"));
        let opening =
            words.iter().take(if has_which { 0 } else { 2 }).map(ToString::to_string).collect();
        Self { shape, subject: subject(&words), opening }
    }

    /// Orders other kinds by how like this one they are.
    fn likeness(&self, other: &Self) -> impl Ord + Copy + use<> {
        let is_person = |kind: &Self| kind.subject.iter().any(|word| word == PERSON);
        let shares_subject = self.subject.iter().any(|word| other.subject.contains(word));
        let opening = self.opening.iter().zip(&other.opening).take_while(|(a, b)| a == b).count();
        (self.shape == other.shape, is_person(self) == is_person(other), shares_subject, opening)
    }
}

fn subject(words: &[&str]) -> Vec<String> {
    let is_filler = |word: &&&str| FILLERS.split(' ').any(|filler| filler == **word);
    let subject = match words.iter().position(|word| word.starts_with("wh")).map(|at| &words[at..])
    {
        Some(["what" | "which", rest @ ..]) => {
            rest.iter().skip_while(is_filler).take_while(|word| !is_filler(word)).take(2).collect()
        }
        Some([asking, ..]) => vec![asking],
        _ => Vec::new(),
    };
    let usual = |word: &str| {
        let same = SAME_KIND.iter().find(|(_, others)| others.split(' ').any(|it| it == word));
        same.map_or(word, |(usual, _)| usual).to_owned()
    };
    subject.into_iter().map(|word| usual(word)).collect()
}

/// The answers of the pack that are wrong for `asked`, and most like its own in kind.
pub fn plausible_answers<'a>(asked: &Question, pack: &'a [Question]) -> Vec<&'a str> {
    let kind = Kind::of(asked);
    let others = pack.iter().filter(|it| !asked.answers().iter().any(|right| right == it.answer()));
    let rated = Vec::from_iter(others.map(|it| (kind.likeness(&Kind::of(it)), it.answer())));
    let best = rated.iter().map(|&(likeness, _)| likeness).max();
    rated.into_iter().filter(|&(likeness, _)| Some(likeness) == best).map(|(_, it)| it).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::formats::pack;

    #[test]
    fn a_wrong_answer_is_of_the_kind_that_was_asked_for() {
        let pack = pack::built_in();
        let cases = [
            (
                "Jane Austen",
                "Charles Darwin|William Shakespeare|Victor Hugo|Miguel de Cervantes|Mary Shelley",
            ),
            ("Mars", "Jupiter|Mercury|Neptune|Saturn"),
            ("The Seine", "The Nile|The Danube"),
            ("1912", "1789|1989|1969|1945|1914|1066|1492|1776"),
            ("Agra", "Canberra|Ottawa|Nairobi|Lisbon|Istanbul|Venice|Athens|Liverpool"),
        ];
        for (right, wrong) in cases {
            let asked = pack.iter().find(|it| it.answer() == right).unwrap();
            assert_eq!(plausible_answers(asked, &pack).join("|"), wrong);
        }
    }

    #[test]
    fn in_another_language_the_opening_words_decide() {
        let question =
            |(text, answer): (&str, &str)| Question::new(text, &[answer.to_owned()], &[]).unwrap();
        let pack = [
            ("Wer schrieb Faust?", "Goethe"),
            ("Welcher Planet ist rot?", "Mars"),
            ("Wer malte den Feldhasen?", "Dürer"),
        ]
        .map(question);
        assert_eq!(plausible_answers(&pack[0], &pack), ["Dürer"]);
    }
}
