//! Users' text in the CSV files that are written.

/// A cell that a spreadsheet takes for text. An apostrophe goes before anything that could start a
/// formula, also after a separator: a spreadsheet set to semicolons splits there despite the quotes.
pub fn text_cell(text: &str) -> String {
    let (mut cell, mut at_start) = (String::new(), true);
    for c in text.chars() {
        if at_start && "=+-@＝＋－＠".contains(c) {
            cell.push('\'');
        }
        at_start = ",;".contains(c) || (at_start && " \"".contains(c));
        cell.push(c);
    }
    if cell.contains([',', ';', '"']) { format!("\"{}\"", cell.replace('"', "\"\"")) } else { cell }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_name_becomes_a_formula() {
        let cases = [
            ("ana-2", "ana-2"),
            ("=1+1", "'=1+1"),
            ("@SUM(A1)", "'@SUM(A1)"),
            ("-2", "'-2"),
            ("＝1", "'＝1"),
            ("a; =1", "\"a; '=1\""),
            ("\"+1", "\"\"\"'+1\""),
        ];
        for (name, cell) in cases {
            assert_eq!(text_cell(name), cell);
        }
    }
}
