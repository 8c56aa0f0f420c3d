//! Whether an answer is right.

use std::collections::BTreeSet;

use super::{variants, words};
use crate::model::{Question, QuizConfig, limits};

/// Groups of real words, each of which could pass for a typo of another.
const LOOKALIKES: &str = include_str!("../../assets/quiz/lookalikes.txt");
/// English, French, German, Spanish, Italian and Dutch. The Portuguese `o` would make blood group A pass for O.
const ARTICLES: &str =
    "the a an le la les l der die das ein eine el los las un una il lo gli i uno de het een";
/// A shorter word has to be spelled right.
const LONG_WORD: usize = 6;
const TYPOS_PER_ANSWER: usize = 2;

pub struct Judge {
    /// Words that mean something else, and so are no typo.
    known: BTreeSet<String>,
}

impl Judge {
    pub fn new(quiz_config: &QuizConfig) -> Self {
        let mut known = vocabulary(&quiz_config.questions);
        known.extend(
            quiz_config.rivals.iter().cloned().chain(LOOKALIKES.lines().flat_map(words::of)),
        );
        Self { known }
    }

    pub fn accepts(&self, question: &Question, guess: &str) -> bool {
        let is_guess = |text: &String| text == guess;
        // Choices can differ in nothing but case or punctuation.
        if question.answers().iter().chain(question.choices()).any(is_guess) {
            return question.answers().iter().any(is_guess);
        }
        // Choices can differ in nothing but their brackets, too.
        let meant = |answer: &String| match question.choices() {
            [] => variants::by_brackets(answer),
            _ => vec![answer.clone()],
        };
        let guesses = Vec::from_iter(variants::by_spelling(guess).map(|it| words::of(&it)));
        let answers = question.answers().iter().flat_map(meant);
        answers.flat_map(|it| variants::by_spelling(&it)).map(|it| words::of(&it)).any(|answer| {
            guesses.iter().any(|guess| {
                is_same_words(guess, &answer)
                    || self.has_only_typos(without_article(guess), without_article(&answer))
            })
        })
    }

    fn has_only_typos(&self, guess: &[String], answer: &[String]) -> bool {
        let differing =
            Vec::from_iter(guess.iter().zip(answer).filter(|(typed, meant)| typed != meant));
        let is_typo = |(typed, meant): &(&String, &String)| {
            let is_rival =
                |other: &String| other != *meant && (other == *typed || is_one_typo(typed, other));
            is_one_typo(typed, meant) && !self.known.iter().any(is_rival)
        };
        guess.len() == answer.len()
            && (1..=TYPOS_PER_ANSWER).contains(&differing.len())
            && differing.iter().all(is_typo)
    }
}

/// Whether two texts are the same answer, with no allowance for typos.
pub fn is_same(a: &str, b: &str) -> bool {
    a == b || is_same_words(&words::of(a), &words::of(b))
}

/// What like answers have in common.
pub fn gist(answer: &str) -> String {
    let gist = run_together(without_article(&words::of(answer)));
    if gist.is_empty() { answer.to_owned() } else { gist }
}

/// The pack's words that a typo of one of the drawn answers could be.
pub fn rivals(drawn: &[Question], pack: &[Question]) -> Vec<String> {
    let meant = vocabulary(drawn);
    let is_near = |word: &String| {
        let initial = &word[..word.ceil_char_boundary(1)];
        let same_initial =
            meant.range(initial.to_owned()..).take_while(|it| it.starts_with(initial));
        same_initial
            .filter(|other| other.len().abs_diff(word.len()) <= 3)
            .any(|other| strsim::osa_distance(word, other) <= 2)
    };
    let others = vocabulary(pack).into_iter().filter(|word| !meant.contains(word));
    others.filter(is_near).take(limits::RIVAL_WORDS).collect()
}

fn vocabulary(questions: &[Question]) -> BTreeSet<String> {
    let entries = questions.iter().flat_map(|it| it.answers().iter().chain(it.choices()));
    entries.flat_map(|entry| words::of(entry)).filter(|word| word.len() >= LONG_WORD - 1).collect()
}

fn is_same_words(a: &[String], b: &[String]) -> bool {
    let forms = |words: &[String]| [run_together(words), run_together(without_article(words))];
    !a.is_empty() && forms(a).iter().any(|form| forms(b).contains(form))
}

fn without_article(words: &[String]) -> &[String] {
    match words {
        [first, rest @ ..] if !rest.is_empty() && ARTICLES.split(' ').any(|it| it == first) => rest,
        _ => words,
    }
}

/// Spaces count only between digits, so that `1 2` is not `12`.
fn run_together(words: &[String]) -> String {
    words.iter().fold(String::new(), |text, word| {
        let is_gap = text.ends_with(char::is_numeric) && word.starts_with(char::is_numeric);
        text + if is_gap { " " } else { "" } + word
    })
}

/// One letter wrong, missing, added or swapped, but not the first. Doubling is free.
fn is_one_typo(typed: &str, meant: &str) -> bool {
    let is_numeral =
        |word: &str| word.contains(char::is_numeric) || word.chars().all(|c| "ivxlcdm".contains(c));
    let undoubled = |word: &str| {
        let mut letters = Vec::from_iter(word.chars());
        letters.dedup();
        String::from_iter(letters)
    };
    typed.chars().next() == meant.chars().next()
        && meant.chars().count() >= LONG_WORD
        && !is_numeral(typed)
        && !is_numeral(meant)
        && (strsim::osa_distance(typed, meant) <= 1 || undoubled(typed) == undoubled(meant))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::quiz::draw;

    fn question(answers: &str, choices: &str) -> Question {
        let list = |text: &str| Vec::from_iter(text.split('|').map(str::to_owned));
        Question::new(answers, &list(answers), &list(choices)).unwrap()
    }

    #[track_caller]
    fn check(question: &Question, pack: &[Question], right: &[&str], wrong: &[&str]) {
        let questions = vec![question.clone()];
        let judge = Judge::new(&QuizConfig {
            rivals: rivals(&questions, pack),
            questions,
            ..QuizConfig::default()
        });
        for (guesses, expected) in [(right, true), (wrong, false)] {
            for guess in guesses {
                assert_eq!(judge.accepts(question, guess), expected, "{guess:?} for {question:?}");
            }
        }
    }

    #[test]
    fn typed_answers() {
        let cases: &[(&str, &[&str], &[&str])] = &[
            (
                "Paris",
                &["paris", "PARIS!", "Pâris"],
                &["", "?", "Pari", "Paris or Rome", "Paris, Rome"],
            ),
            ("São Tomé", &["sao tome", "Sao-Tome", "saotome"], &["Sao"]),
            ("Łódź|Straße|Søren", &["lodz", "strasse", "soren"], &[]),
            ("The Beatles", &["beatles", "the beatels", "Beatless"], &["the", "Beetles"]),
            ("Nile", &["the Nile"], &["Mile", "Niles", "not the Nile"]),
            ("L'Étranger", &["etranger", "letranger"], &[]),
            ("A. A. Milne", &["AA Milne", "a.a. milne"], &["Milne"]),
            (
                "USA|United States",
                &["U.S.A.", "the united states", "Unted States"],
                &["United Kingdom"],
            ),
            ("Trinidad & Tobago", &["Trinidad and Tobago"], &["Trinidad"]),
            ("O'Brien", &["obrien", "O’Brien", "o brien"], &[]),
            ("Mississippi", &["Missisipi", "Mississipi", "Mississippy"], &["Missouri"]),
            ("Iran", &[], &["Iraq"]),
            ("Austria", &["Austira"], &["Australia", "Austrlia"]),
            ("Australia", &["Austrailia"], &["Austria"]),
            ("Iceland", &["Icelnad"], &["Ireland", "Ixeland"]),
            ("Zambia", &[], &["Gambia"]),
            ("Slovakia", &[], &["Slovenia"]),
            ("Niger", &[], &["Nigeria"]),
            ("Proton", &["protn"], &["Photon"]),
            (
                "Henry VIII",
                &["henry 8", "Henry the Eighth", "Henry 8th"],
                &["Henry VII", "Henry", "Henry VIIII"],
            ),
            ("X", &["x"], &["10"]),
            ("MCMXCVIII", &[], &["MCMXCVII"]),
            ("1789", &["1789."], &["1788", "1798", "17 89", "1789 1790"]),
            ("1000000", &["1,000,000", "1 000 000"], &["100000"]),
            ("Apollo 11", &["apollo eleven", "Apolo 11", "apollo11"], &["Apollo 12", "Apollo 1"]),
            ("Seven", &["7"], &["17", "seventy"]),
            ("Sixteen", &["16"], &["sixty"]),
            ("42", &["forty-two", "forty two"], &["4 2", "4, 2", "4.2", "-42", "forty"]),
            ("180", &["one hundred and eighty", "a hundred eighty"], &["eighty"]),
            ("3.14", &["3,14"], &["314"]),
            ("0.5", &[".5", "0.50"], &["5"]),
            ("10", &["10.0"], &["10.000", "1"]),
            ("1/2", &["½"], &["12"]),
            ("-40", &["−40"], &["40"]),
            ("C++", &["c++"], &["C", "C#"]),
            ("@", &["@"], &["#", ""]),
            ("(Pablo) Picasso", &["Picasso", "pablo picasso"], &["Pablo"]),
            ("Istanbul (or Byzantium)", &["Istanbul", "Byzantium"], &["or"]),
            ("(John) F. Kennedy [JFK]", &["f kennedy", "John F Kennedy"], &["John"]),
            ("Dog(s)", &["dog", "dogs"], &["s"]),
            ("O(n)", &["o(n)"], &["O"]),
            ("(1, 2)", &["1, 2"], &["", "1"]),
            ("O negative", &[], &["A negative"]),
            ("Hawai' i", &["hawaii"], &[]),
            ("Der Rhein|El Nilo|Il Po|De Maas", &["Rhein", "Nilo", "po", "Maas"], &["der"]),
            ("Köln|Muenchen", &["Koeln", "koln", "München"], &["Kiel"]),
            ("東京", &["東京"], &["京都"]),
        ];
        for (answers, right, wrong) in cases {
            check(&question(answers, ""), &[], right, wrong);
        }
    }

    #[test]
    fn another_choice_or_another_answer_in_the_pack_is_no_typo() {
        let marten = question("Marten", "");
        check(&marten, &[], &["Martin"], &[]);
        check(&marten, &[question("Aston Martin", "")], &["Matren"], &["Martin"]);
        check(&question("Marten", "Marten|Martin"), &[], &["marten"], &["martin"]);
        check(&question("it's", "its|it's"), &[], &["it's"], &["its"]);
    }

    #[test]
    fn no_built_in_answer_passes_for_another() {
        let pack = crate::formats::pack::built_in();
        let judge = Judge::new(&draw(&pack, None, Some(1), 0));
        for question in &pack {
            for other in pack.iter().map(Question::answer) {
                let is_listed = question.answers().iter().any(|answer| is_same(answer, other));
                assert_eq!(judge.accepts(question, other), is_listed, "{other} for {question:?}");
            }
        }
    }
}
