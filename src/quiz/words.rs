//! An answer as the judge sees it: words, without case, accents or punctuation, and numbers in digits.

use unicode_normalization::UnicodeNormalization;

const UNITS: [&str; 20] = [
    "zero",
    "one",
    "two",
    "three",
    "four",
    "five",
    "six",
    "seven",
    "eight",
    "nine",
    "ten",
    "eleven",
    "twelve",
    "thirteen",
    "fourteen",
    "fifteen",
    "sixteen",
    "seventeen",
    "eighteen",
    "nineteen",
];
const TENS: [&str; 8] =
    ["twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety"];
const ORDINALS: [&str; 20] = [
    "first",
    "second",
    "third",
    "fourth",
    "fifth",
    "sixth",
    "seventh",
    "eighth",
    "ninth",
    "tenth",
    "eleventh",
    "twelfth",
    "thirteenth",
    "fourteenth",
    "fifteenth",
    "sixteenth",
    "seventeenth",
    "eighteenth",
    "nineteenth",
    "twentieth",
];
const ROMAN_UNITS: [&str; 10] = ["", "i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix"];

pub fn of(text: &str) -> Vec<String> {
    let plain = without_punctuation(&without_accents(text));
    let parts = Vec::from_iter(plain.split_whitespace());
    let (mut words, mut rest) = (Vec::<String>::new(), &parts[..]);
    while let [first, others @ ..] = rest {
        // Alone, a Roman numeral may be the very thing that is asked for.
        let regnal = || roman(first).filter(|_| !words.is_empty());
        let number =
            spelled(rest).or_else(|| ordinal(first).or_else(regnal).map(|it| (it, others)));
        if number.is_some() && words.len() > 1 {
            words.pop_if(|word| word == "the");
        }
        words.push(number.map_or_else(
            || without_trailing_zeros(first).to_owned(),
            |(number, _)| number.to_string(),
        ));
        rest = number.map_or(others, |(_, rest)| rest);
    }
    words
}

/// `3.50` is `3.5`. Three digits after the point may be thousands, and stay.
fn without_trailing_zeros(word: &str) -> &str {
    match word.split_once('.') {
        Some((_, decimals)) if decimals.len() < 3 => {
            word.trim_end_matches('0').trim_end_matches('.')
        }
        _ => word,
    }
}

fn without_accents(text: &str) -> Vec<char> {
    let mut letters = String::new();
    for c in text.nfkd().flat_map(char::to_lowercase) {
        match c {
            // The marks of other scripts are vowels, and stay.
            '\u{300}'..='\u{36F}' => {}
            'ß' => letters += "ss",
            'æ' => letters += "ae",
            'œ' => letters += "oe",
            'þ' => letters += "th",
            'ø' => letters.push('o'),
            'ł' => letters.push('l'),
            'đ' | 'ð' => letters.push('d'),
            'ı' => letters.push('i'),
            'ς' => letters.push('σ'),
            '−' => letters.push('-'),
            '⁄' => letters.push('/'),
            '&' => letters += " and ",
            _ => letters.push(c),
        }
    }
    letters.chars().collect()
}

/// Punctuation stays where it changes the meaning: `3.14`, `-40`, `1/2`, `C++`.
fn without_punctuation(text: &[char]) -> String {
    let is_digit = |index: usize| text.get(index).is_some_and(char::is_ascii_digit);
    let mut plain = String::new();
    for (index, &c) in text.iter().enumerate() {
        let before = index.checked_sub(1).map_or(' ', |before| text[before]);
        let in_number = before.is_ascii_digit() && is_digit(index + 1);
        let groups =
            in_number && (2..=3).all(|ahead| is_digit(index + ahead)) && !is_digit(index + 4);
        match c {
            ',' | ' ' if groups => {}
            '.' | ',' if in_number => plain.push('.'),
            '.' if before == ' ' && is_digit(index + 1) => plain += "0.",
            '/' if in_number => plain.push(c),
            '-' if before == ' ' && is_digit(index + 1) => plain.push(c),
            '+' | '#' if before.is_alphabetic() || before == '+' => plain.push(c),
            '\'' | '’' if plain != "l" => {}
            _ if c.is_alphanumeric() || unicode_normalization::char::is_combining_mark(c) => {
                plain.push(c)
            }
            _ => plain.push(' '),
        }
    }
    plain
}

type ParsedNumber<'a> = Option<(u32, &'a [&'a str])>;

/// A number in words at the start, and the words after it.
fn spelled<'a>(words: &'a [&'a str]) -> ParsedNumber<'a> {
    let (number, rest) =
        under_hundred(words).or(Some((1, words)).filter(|_| scale(words).is_some()))?;
    let Some((factor, rest)) = scale(rest) else { return Some((number, rest)) };
    let (more, rest) =
        under_hundred(rest.strip_prefix(&["and"]).unwrap_or(rest)).unwrap_or((0, rest));
    Some((number * factor + more, rest))
}

fn scale<'a>(words: &'a [&'a str]) -> ParsedNumber<'a> {
    match words {
        ["hundred", rest @ ..] => Some((100, rest)),
        ["thousand", rest @ ..] => Some((1000, rest)),
        _ => None,
    }
}

fn under_hundred<'a>(words: &'a [&'a str]) -> ParsedNumber<'a> {
    let (first, rest) = words.split_first()?;
    let Some(tens) = index_in(&TENS, first).map(|index| 20 + 10 * index) else {
        return index_in(&UNITS, first).map(|number| (number, rest));
    };
    let unit = rest.first().and_then(|word| index_in(&UNITS, word).or_else(|| ordinal(word)));
    Some(match unit {
        Some(unit @ 1..10) => (tens + unit, &rest[1..]),
        _ => (tens, rest),
    })
}

fn ordinal(word: &str) -> Option<u32> {
    let in_digits =
        || ["st", "nd", "rd", "th"].iter().find_map(|it| word.strip_suffix(it)?.parse().ok());
    index_in(&ORDINALS, word).map(|index| index + 1).or_else(in_digits)
}

fn roman(word: &str) -> Option<u32> {
    let units = word.trim_start_matches('x');
    let tens = u32::try_from(word.len() - units.len()).ok().filter(|&tens| tens <= 3)?;
    Some(10 * tens + index_in(&ROMAN_UNITS, units)?)
}

fn index_in(list: &[&str], word: &str) -> Option<u32> {
    list.iter().position(|entry| *entry == word).map(|index| index as u32)
}
