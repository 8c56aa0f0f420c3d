//! The other ways to write an answer that the answer itself allows.

/// Each pair of brackets doubles the variants, so only this many count.
const MOST_BRACKETS: usize = 3;
/// Words that make what is in the brackets an answer of its own.
const ALTERNATIVE_MARKS: [&str; 7] = ["or ", "accept ", "also ", "oder ", "ou ", "o ", "или "];

/// `(Pablo) Picasso` is right with or without Pablo, and `Istanbul (or Byzantium)` as either.
pub fn by_brackets(answer: &str) -> Vec<String> {
    let (mut variants, mut alternatives, mut rest) = (vec![String::new()], Vec::new(), answer);
    for _ in 0..MOST_BRACKETS {
        let Some((before, inside, after)) = split_at_brackets(rest) else { break };
        let alternative = ALTERNATIVE_MARKS.iter().find_map(|mark| inside.strip_prefix(mark));
        alternatives.extend(alternative.iter().flat_map(|it| it.split(" or ")).map(str::to_owned));
        let endings = [before.to_owned(), format!("{before}{inside}")];
        variants = variants
            .iter()
            .flat_map(|start| endings.iter().map(move |it| format!("{start}{it}")))
            .collect();
        rest = after;
    }
    variants.into_iter().map(|start| start + rest).chain(alternatives).collect()
}

/// The first brackets that stand apart from the words around them, unlike those of `O(n)`, or
/// that hold a plural's ending.
fn split_at_brackets(text: &str) -> Option<(&str, &str, &str)> {
    text.match_indices(['(', '[']).find_map(|(at, _)| {
        let (before, (inside, after)) = (&text[..at], text[at + 1..].split_once([')', ']'])?);
        let is_apart = |neighbour: Option<char>| neighbour.is_none_or(|it| it == ' ');
        let starts_apart = is_apart(before.chars().next_back()) || matches!(inside, "s" | "es");
        (starts_apart && is_apart(after.chars().next())).then_some((before, inside, after))
    })
}

/// The text as it is, and with its umlauts written out and no space after an apostrophe.
pub fn by_spelling(text: &str) -> impl Iterator<Item = String> + use<> {
    let changes = [("ä", "ae"), ("ö", "oe"), ("ü", "ue"), ("' ", "'"), ("’ ", "’")];
    let other = changes.iter().fold(text.to_lowercase(), |text, (from, to)| text.replace(from, to));
    [text.to_owned(), other].into_iter()
}
