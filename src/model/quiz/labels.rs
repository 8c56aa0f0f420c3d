//! The letters or digits beside a question's choices.

const DIGITS: &str = "123456789";
const LETTERS: &str = "ABCDEFGHI";
/// For choices among which are both numbers and early letters.
const LATE_LETTERS: &str = "RSTUVWXYZ";
const ALPHABETS: [&str; 5] = [LETTERS, "АБВГДЕЖЗИ", "ΑΒΓΔΕΖΗΘΙ", "アイウエオカキクケ", DIGITS];
/// Parts of "all of the above" and its like, in the languages of the headings.
const POINTING_WORDS: &str = "above|of these|of them|previous|both|neither|obig|genannten|beide|\
    ci-dessus|précédent|ces réponses|les deux|anterior|precedent|entramb|amba|acima|bovenstaand|\
    ovanstående|ovenstående|powyższ|uveden|fenti|mai sus|παραπάνω|yukarıda|hepsi|hiçbiri|перечисл|\
    указанн|перелічен|以上|上記|di atas";
/// In a longer choice, a small letter on its own is a word.
const FEW_WORDS: usize = 5;

/// Those that the choices speak of, or else the first that nobody could take for an answer.
pub fn of(choices: &[String]) -> String {
    let is_clear = |alphabet: &&str| {
        let is_mistaken = |choice: &String| match *alphabet {
            DIGITS => choice.starts_with(|c: char| c.is_ascii_digit()),
            _ => choice.len() == 1 && alphabet.contains(&choice.to_uppercase()),
        };
        !choices.iter().any(is_mistaken)
    };
    let alphabet = mentioned(choices).or_else(|| [DIGITS, LETTERS].into_iter().find(is_clear));
    alphabet.unwrap_or(LATE_LETTERS).chars().take(choices.len()).collect()
}

/// Whether the order of the choices matters, because one of them speaks of the others.
pub fn refer_to_each_other(choices: &[String]) -> bool {
    let points = |choice: &String| {
        let choice = choice.to_lowercase();
        POINTING_WORDS.split('|').any(|it| choice.contains(it))
    };
    mentioned(choices).is_some() || choices.iter().any(points)
}

/// The alphabet in which a choice names two others that stand for themselves, as "A and C" does.
fn mentioned(choices: &[String]) -> Option<&'static str> {
    ALPHABETS.into_iter().find(|alphabet| {
        let named = Vec::from_iter(choices.iter().map(|it| places_in(it, alphabet)));
        let is_plain = |&&place: &&usize| named.get(place).is_some_and(Vec::is_empty);
        named.iter().any(|places| places.iter().filter(is_plain).count() > 1)
    })
}

fn places_in(choice: &str, alphabet: &str) -> Vec<usize> {
    let is_short = choice.split(' ').count() <= FEW_WORDS;
    let choice = if is_short { choice.to_uppercase() } else { choice.to_owned() };
    let words = choice.split([' ', ',', '&', '+', '、', 'と', '和']);
    let words = words.map(|word| word.trim_matches(['(', ')', '.', '"']));
    let place = |word: &str| alphabet.chars().position(|label| word.chars().eq([label]));
    let mut places = Vec::from_iter(words.filter_map(place));
    places.sort_unstable();
    places.dedup();
    places
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn labels_are_never_answers_and_are_those_that_the_choices_name() {
        let cases = [
            ("Mars|Io", "12", false),
            ("1|2|3", "ABC", false),
            ("12 m|40 m", "AB", false),
            ("A|B|C", "123", false),
            ("A|1", "RS", false),
            ("Ferro|Rame|Gesso|Le risposte A e B sono corrette", "ABCD", true),
            ("Mars|Io|both (a) and (b)", "ABC", true),
            ("Марс|Ио|А и Б", "АБВ", true),
            ("Mars|Io|1 and 2", "123", true),
            ("1 and 2|2 and 3|1 and 3", "ABC", false),
            ("Po|Arno|Tutte le precedenti", "123", true),
        ];
        for (choices, labels, refer) in cases {
            let choices = Vec::from_iter(choices.split('|').map(str::to_owned));
            assert_eq!((&of(&choices)[..], refer_to_each_other(&choices)), (labels, refer));
        }
    }
}
