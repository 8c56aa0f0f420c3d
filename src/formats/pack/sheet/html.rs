//! Turns the HTML in a cell into text, and leaves signs that are only talked about.

/// Tags that part words, and tags that only style them.
const BLOCKS: &str = "br div h1 h2 h3 li ol p pre table td tr ul";
const INLINE: &str = "a b code em font i img mark small span strong sub sup u";

/// A tag is markup if it is closed again, or links to something. So `<b>` alone stays, as does
/// `a < b`.
pub fn to_text(cell: &str) -> String {
    if !cell.contains(['<', '&']) {
        return cell.to_owned();
    }
    let lower = cell.to_ascii_lowercase();
    let names = BLOCKS.split(' ').chain(INLINE.split(' '));
    let is_paired = |name: &&str| {
        let opens = [">", " "].iter().any(|end| lower.contains(&format!("<{name}{end}")));
        opens && lower.contains(&format!("</{name}>"))
    };
    let paired = Vec::from_iter(names.filter(is_paired));
    let mut pieces = cell.split('<');
    let mut text = pieces.next().unwrap_or_default().to_owned();
    for piece in pieces {
        let (tag, after) = piece.split_once('>').unwrap_or(("", piece));
        let name = tag.trim_start_matches('/').split([' ', '/']).next().unwrap_or_default();
        let name = &name.to_ascii_lowercase()[..];
        let is_talked_about = text.ends_with(' ')
            && text.trim_end().ends_with(char::is_alphabetic)
            && (after.is_empty() || after.starts_with([' ', '?', '.', ',']));
        let is_break = name == "br" && (!paired.is_empty() || !text.is_empty() && !is_talked_about);
        if paired.contains(&name) || is_break || name == "img" && tag.contains("src=") {
            text += if BLOCKS.split(' ').any(|it| it == name) {
                "\n"
            } else if tag == "sup" {
                "^"
            } else {
                ""
            };
            text += after;
        } else {
            text = text + "<" + piece;
        }
    }
    html_escape::decode_html_entities(&text).trim().to_owned()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn markup_goes_and_signs_that_are_talked_about_stay() {
        let cases = [
            ("Seen <A href=\"x.jpg\">here</a>?&nbsp;", "Seen here?"),
            ("<div>One</div>two<br/>x<sup>2</sup><img src=\"a\">", "One\ntwo\nx^2"),
            ("What is <code>&lt;b&gt;</code>?", "What is <b>?"),
        ];
        for (html, text) in cases {
            assert_eq!(to_text(html), text);
        }
        for text in ["What do <b> and <br> do?", "Is a < b and b > c?", "<br>", "R&D", "Vec<i>"] {
            assert_eq!(to_text(text), text);
        }
    }
}
