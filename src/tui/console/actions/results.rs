//! Saving a round's results in a folder.

use crate::formats::rows::Rows;
use crate::formats::{picture, quiz_results};
use crate::model::{PastQuery, Query, Report, Standings};
use crate::tui::console::state::Context;
use crate::tui::console::steps::Step;
use crate::tui::errand::{Errand, Found};
use crate::tui::theme;

/// The picture is enlarged to about this many dots.
const PICTURE_SIDE: u16 = 1000;

type Files = Vec<(&'static str, Vec<u8>)>;

/// After a new round has been started, and until somebody draws in it, the results are the last round's.
pub fn save(cx: &mut Context) {
    let (board, activity) = (cx.view.board, cx.view.session.subscriptions.activity());
    let is_blank = activity.is_some_and(|(it, _)| it.leaders.is_empty());
    let is_earlier = is_blank && board.round > 1 && !board.conditions.is_over(cx.view.now);
    let round = board.round - u32::from(is_earlier);
    cx.hint("Making the report…");
    cx.state.requests.ask_or_else(Query::Past(PastQuery::Report { round }), move |page, cx| {
        cx.state.requests.ask(
            Query::Standings { round: Some(round), page: 0 },
            move |report, cx| {
                let Report::Standings(standings) = report else { return };
                let (mut files, mut problem) =
                    (tables_and_picture(&standings, is_earlier, cx), None);
                match page {
                    Report::Document(page) => files.push(("report.html", page)),
                    Report::Refused(why) => problem = Some(why.message),
                    _ => {}
                }
                add_quizzes(round, files, problem, cx);
            },
        );
    });
}

fn add_quizzes(round: u32, mut files: Files, problem: Option<String>, cx: &mut Context) {
    cx.state.requests.ask_or_else(Query::Past(PastQuery::Quizzes { round }), move |report, cx| {
        let mut problem = problem.map(|it| format!("no report: {it}"));
        match report {
            Report::Quizzes(quizzes) if !quizzes.is_empty() => files.extend([
                ("quiz-players.csv", quiz_results::by_player(&quizzes).to_csv().into_bytes()),
                ("quiz-questions.csv", quiz_results::by_question(&quizzes).to_csv().into_bytes()),
                ("quiz-answers.csv", quiz_results::by_answer(&quizzes).to_csv().into_bytes()),
            ]),
            Report::Refused(why) => {
                _ = problem.get_or_insert(format!("no quiz results: {}", why.message))
            }
            _ => {}
        }
        write(round, files, problem, cx);
    });
}

/// `problem` says what is not among the files, and why.
fn write(round: u32, files: Files, problem: Option<String>, cx: &mut Context) {
    cx.state.requests.run(
        Errand::SaveFolder(format!("results-round-{round}"), files),
        |found, cx| {
            let what =
                problem.map_or("the results are".to_owned(), |it| format!("{it} · The rest is"));
            if report_saved(&what, found, cx) {
                cx.state.steps.pass(&Step::Save);
            }
        },
    );
}

fn tables_and_picture(standings: &Standings, is_earlier: bool, cx: &Context) -> Files {
    let teams = (!standings.teams.is_empty())
        .then(|| ("teams.csv", Rows::of_teams(standings).to_csv().into_bytes()));
    let png = |canvas| picture::enlarged_png(canvas, &cx.view.board.palette, PICTURE_SIDE).ok();
    let picture =
        cx.view.canvas.filter(|_| !is_earlier).and_then(png).map(|png| ("picture.png", png));
    [("players.csv", Rows::of_players(standings).to_csv().into_bytes())]
        .into_iter()
        .chain(teams)
        .chain(picture)
        .collect()
}

/// Returns whether it was saved.
pub(super) fn report_saved(what: &str, found: Result<Found, String>, cx: &mut Context) -> bool {
    match &found {
        Ok(Found::Saved(path)) => {
            cx.toast(&format!("{what} saved in {}", path.display()), theme::GOOD)
        }
        other => cx.complain(other.as_ref().err().map_or("", String::as_str)),
    }
    found.is_ok()
}
