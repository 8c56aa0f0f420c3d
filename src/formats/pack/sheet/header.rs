//! Finding a sheet's header, and the roles that it gives the columns.

use std::ops::Range;

use super::checks::SAMPLE_ROWS;
use super::columns::{Columns, Doubt, Role, ranges};
use super::heading::{self, Heading};
use super::rows::{self, Row};

/// Kahoot's template has seven rows above its header.
const HEADER_WITHIN_ROWS: usize = 20;

/// The first row that names the question and something of the answer.
pub fn find(rows: &[Row]) -> Option<usize> {
    rows.iter().take(HEADER_WITHIN_ROWS).position(is_header)
}

pub fn is_header(row: &Row) -> bool {
    let is_about_answer = |it: Heading| {
        !matches!(
            it,
            Heading::Question
                | Heading::Explanation
                | Heading::Time
                | Heading::Other
                | Heading::Unknown
        )
    };
    !columns_headed(row, Heading::Question).is_empty()
        && row.filled().any(|(_, cell)| is_about_answer(Heading::of(cell)))
}

/// Whether a row is more like headings, in whatever words, than like the `body` below it.
pub fn looks_like_header(row: &Row, body: &[Row]) -> bool {
    let cells = || row.filled().map(|(_, cell)| cell);
    if cells().any(rows::has_question_mark) {
        return false;
    }
    let headings = Vec::from_iter(cells().map(Heading::of));
    let known =
        headings.iter().filter(|it| !matches!(it, Heading::Unknown | Heading::Label)).count();
    if headings.contains(&Heading::Question) || 2 * known > headings.len() {
        return true;
    }
    let pairs = || body.iter().filter(|it| it.is_pair()).take(SAMPLE_ROWS);
    let is_value = |cell: &str| cell.parse::<f64>().is_ok() || heading::labels(cell).is_some();
    let heads_values = |(column, cell): (usize, &str)| {
        !is_value(cell) && pairs().count() >= 2 && pairs().all(|below| is_value(below.cell(column)))
    };
    let is_terse =
        |words| cells().all(|it| it.split(' ').count() <= words && it.parse::<f64>().is_err());
    let (asking, all) = (pairs().filter(|it| it.asks()).count(), pairs().count());
    let counts = |[one, two]: [&str; 2]| {
        let mut stems = cells().filter_map(|it| it.strip_suffix(one)).filter(|it| !it.is_empty());
        stems.any(|stem| cells().any(|it| it.strip_suffix(two) == Some(stem)))
    };
    is_terse(2) && 2 * asking > all
        || is_terse(5)
            && (row.filled().any(heads_values)
                || [["1", "2"], ["A", "B"], ["a", "b"]].into_iter().any(counts))
}

/// The columns of each of several tables that stand side by side under the same headings.
pub fn tables(header: &Row) -> Vec<Range<usize>> {
    let (starts, first) =
        (columns_headed(header, Heading::Question), header.filled().next().map_or(0, |it| it.0));
    let step = starts.get(1).map_or(0, |second| second - starts[0]);
    let repeats = step > 1
        && (first..header.width() - step).all(|it| header.cell(it) == header.cell(it + step));
    let starts = (first..header.width()).step_by(step.max(1)).filter(|_| repeats);
    starts.map(|start| start..start + step).collect()
}

pub fn roles(header: &Row, body: &[Row]) -> Result<Columns, Doubt> {
    let headed = |heading| columns_headed(header, heading);
    let mut columns = with_extras(Columns::default(), Some(header));
    columns.set_all(headed(Heading::Question).into_iter().take(1), Role::Question);
    columns.set_all(headed(Heading::Wrong), Role::Wrong);
    columns.set_all(headed(Heading::Alternatives), Role::Alternatives);
    if columns.role(header.width() - 1) == Some(Role::Alternatives) {
        columns.set_all(header.width()..rows::width(body), Role::Alternatives);
    }

    let (plain, numbered) = (headed(Heading::Answer), headed(Heading::NumberedAnswer));
    let (choices, labels) = (headed(Heading::Choice), headed(Heading::Label));
    let correct = [headed(Heading::Correct), headed(Heading::CorrectPlace)].concat();
    let candidates = match (&correct[..], &plain[..], &numbered[..], &labels[..]) {
        // Beside a column for what is correct, "Answer" heads a choice.
        ([answer, ..], ..) => Ok((*answer, vec![choices, numbered, labels, plain.clone()])),
        (_, [answer], [], _) => Ok((*answer, vec![choices, labels])),
        (_, [], [answer], []) | (_, [], [], [answer]) => Ok((*answer, vec![choices])),
        _ => Err([choices, plain.clone(), numbered, labels].concat()),
    };
    match candidates {
        Ok((answer, kinds_of_choices)) => {
            columns.set(answer, Role::Answer);
            let choices = kinds_of_choices.into_iter().find(|it| !it.is_empty());
            columns.set_all(choices.unwrap_or_default(), Role::Choices);
            Ok(with_jeopardy_order(columns, header))
        }
        Err(mut unsure) => {
            unsure.sort_unstable();
            let free = (0..header.width()).find(|&it| columns.role(it).is_none());
            columns.set_all(unsure.iter().copied(), Role::Wrong);
            columns.set(unsure.first().copied().or(free).unwrap_or(header.width()), Role::Answer);
            let reason = match unsure[..] {
                [] => "no heading names the right answer".to_owned(),
                _ => format!("no heading says which of columns {} is right", ranges(&unsure)),
            };
            Err(Doubt { reason, guess: Some(columns) })
        }
    }
}

/// Adds the explanation and the time, if a heading names them.
pub fn with_extras(mut columns: Columns, header: Option<&Row>) -> Columns {
    for (heading, role) in [(Heading::Explanation, Role::Explanation), (Heading::Time, Role::Time)]
    {
        let mut headed = header.into_iter().flat_map(|it| columns_headed(it, heading));
        columns.set_all(headed.find(|&it| columns.role(it).is_none()), role);
    }
    columns
}

/// Whether the headings say that the right choice is given by its place, as Kahoot's do.
pub fn expects_places(header: &Row) -> bool {
    [Heading::CorrectPlace, Heading::NumberedAnswer]
        .iter()
        .any(|&it| !columns_headed(header, it).is_empty())
}

/// One archive of Jeopardy keeps to the show's terms, in which the host reads out the "answer".
fn with_jeopardy_order(mut columns: Columns, header: &Row) -> Columns {
    let has_clues = header.filled().any(|(_, cell)| cell.eq_ignore_ascii_case("clue_value"));
    if let ([question], [answer]) = (&columns.with_role(Role::Question)[..], &columns.answers()[..])
        && has_clues
        && answer < question
    {
        columns.set(*answer, Role::Question);
        columns.set(*question, Role::Answer);
    }
    columns
}

fn columns_headed(row: &Row, heading: Heading) -> Vec<usize> {
    row.filled()
        .filter(|(_, cell)| Heading::of(cell) == heading)
        .map(|(column, _)| column)
        .collect()
}
