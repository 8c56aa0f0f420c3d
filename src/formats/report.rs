//! A round as one HTML page, which needs nothing else and runs no script.

use html_escape::encode_safe as escaped;

use super::picture::{data_url, enlarged_png, template_png};
use super::quiz_results::Outcome;
use crate::error::Result;
use crate::model::text::{count, grouped};
use crate::model::{
    Board, Canvas, Name, PlayerStanding, Question, QuizRecord, Standings, TeamStanding, Template,
    WallTime, ranked,
};

const STYLE: &str = include_str!("../../assets/report.css");
const PICTURE_SIDE: u16 = 1400;
const SMALL_PICTURE_SIDE: u16 = 480;

pub struct Report<'a> {
    pub board: &'a Board,
    pub standings: Standings,
    /// One for each team of the standings.
    pub templates: Vec<Option<Template>>,
    pub finished: Option<WallTime>,
    pub picture: Canvas,
    /// A GIF, unless nothing was placed.
    pub timelapse: Option<Vec<u8>>,
    /// Moments on the way to the picture.
    pub stills: Vec<Canvas>,
    pub quizzes: Vec<QuizRecord>,
}

impl Report<'_> {
    pub fn to_html(&self) -> Result<String> {
        let title = Some(self.board.settings.title.as_str()).filter(|it| !it.is_empty());
        let title = escaped(title.unwrap_or("termplace"));
        let picture = self.image(&self.picture, PICTURE_SIDE, "The picture")?;
        let (summary, verdict) = (self.summary(), self.verdict());
        let sections = [self.teams()?, self.timelapse()?, self.players(), self.quiz()].concat();
        Ok(format!(
            r#"<!doctype html>
<html lang="en">
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<title>{title}</title>
<style>{STYLE}</style>
<header><h1 dir="auto">{title}</h1><p>{summary}</p>{verdict}</header>
<figure id="picture">{picture}</figure>
{sections}</html>
"#
        ))
    }

    fn summary(&self) -> String {
        let Standings { round, players, .. } = &self.standings;
        let when = self.finished.map_or("not finished".to_owned(), WallTime::date);
        let placed = players.iter().map(|it| u64::from(it.score.placed)).sum();
        format!(
            "Round {round} · {when} · {} · {} placed",
            count(players.len() as u64, "player"),
            count(placed, "pixel")
        )
    }

    fn verdict(&self) -> String {
        let winners = Vec::from_iter(self.standings.winners().into_iter().map(name));
        let words = match (&winners[..], self.finished) {
            ([], _) => return String::new(),
            ([winner], Some(_)) => format!("{winner} wins"),
            ([leader], None) => format!("{leader} leads"),
            (tied, _) if tied.len() <= 4 => format!("A tie between {}", tied.join(" and ")),
            (tied, _) => format!("A tie between {}", tied.len()),
        };
        format!(r#"<p id="verdict">{words}</p>"#)
    }

    fn teams(&self) -> Result<String> {
        let Standings { teams, scoring, .. } = &self.standings;
        let mut teams = Vec::from_iter(teams.iter().zip(&self.templates));
        teams.sort_by_key(|it| it.0.place);
        let cards = teams.into_iter().map(|(team, template)| self.team(team, template.as_ref()));
        let cards = cards.collect::<Result<String>>()?;
        Ok(section(&format!("Teams, by {}", scoring.measure()), "teams", &cards))
    }

    fn team(&self, team: &TeamStanding, template: Option<&Template>) -> Result<String> {
        let share = team
            .template_percent
            .map(|it| format!("{it}% of its template<br>"))
            .unwrap_or_default();
        let (members, standing) =
            (count(team.members.into(), "member"), count(team.score.standing.into(), "pixel"));
        let mut pictures = String::new();
        if let Some(template) = template.filter(|it| it.area().fits(self.picture.size())) {
            let wanted =
                data_url("image/png", &template_png(template.image(), &self.board.palette));
            let work = self.image(
                &self.picture.cropped(template.area()),
                SMALL_PICTURE_SIDE,
                "That part of the picture",
            )?;
            pictures = format!(
                r#"<figure><img src="{wanted}" alt="Their template"><figcaption>Template</figcaption></figure><figure>{work}<figcaption>On the canvas</figcaption></figure>"#
            );
        }
        let (place, name) = (team.place, name(&team.name));
        Ok(format!(
            "<article><h3>{place}. {name}</h3><p>{share}{standing} standing · {members}</p>{pictures}</article>\n"
        ))
    }

    fn timelapse(&self) -> Result<String> {
        let Some(gif) = &self.timelapse else { return Ok(String::new()) };
        let stills = self
            .stills
            .iter()
            .chain([&self.picture])
            .map(|it| self.image(it, SMALL_PICTURE_SIDE, "A moment"));
        let (stills, gif) = (stills.collect::<Result<String>>()?, data_url("image/gif", gif));
        let content = format!(
            r#"<img id="moving" src="{gif}" alt="The timelapse"><div id="stills">{stills}</div>"#
        );
        Ok(section("How it came to be", "timelapse", &content))
    }

    fn players(&self) -> String {
        let figures = |it: &PlayerStanding| {
            vec![it.score.standing, it.score.placed]
                .into_iter()
                .map(|it| grouped(it.into()))
                .collect()
        };
        let mut rows = ranked(&self.standings.players, |it| it.score.standing);
        // After a lesson that was only a quiz, all would share the first place.
        rows.retain(|_| self.timelapse.is_some() || self.quizzes.is_empty());
        section("Players", "players", &self.table(&["Standing", "Placed"], rows, figures))
    }

    fn quiz(&self) -> String {
        let mut rows = ranked(&self.standings.players, |it| it.score.quiz);
        rows.retain(|it| it.1.score.quiz != 0);
        let points = self.table(&["Points"], rows, |it| vec![it.score.quiz.to_string()]);
        let quizzes = self.quizzes.iter().flat_map(|it| [questions_table(it), answers_table(it)]);
        section("Quiz", "quiz", &(points + &String::from_iter(quizzes)))
    }

    /// Empty without rows.
    fn table(
        &self,
        headings: &[&str],
        rows: Vec<(usize, &PlayerStanding)>,
        figures: fn(&PlayerStanding) -> Vec<String>,
    ) -> String {
        let has_teams = !self.standings.teams.is_empty();
        let row = |(place, player): (usize, &PlayerStanding)| {
            let team = has_teams
                .then(|| format!("<td>{}", player.team.as_ref().map(name).unwrap_or_default()));
            let figures = String::from_iter(
                figures(player).iter().map(|it| format!(r#"<td class="figure">{it}"#)),
            );
            format!(
                "<tr><td>{place}<td>{}{}{figures}\n",
                name(&player.name),
                team.unwrap_or_default()
            )
        };
        let body = String::from_iter(rows.into_iter().map(row));
        let team = if has_teams { "<th>Team" } else { "" };
        let headings =
            String::from_iter(headings.iter().map(|it| format!(r#"<th class="figure">{it}"#)));
        if body.is_empty() {
            body
        } else {
            format!("<table><thead><tr><th>#<th>Name{team}{headings}<tbody>\n{body}</table>")
        }
    }

    fn image(&self, canvas: &Canvas, side: u16, description: &str) -> Result<String> {
        let source = data_url("image/png", &enlarged_png(canvas, &self.board.palette, side)?);
        Ok(format!(r#"<img src="{source}" alt="{description}">"#))
    }
}

/// A question that most got wrong stands out.
fn questions_table(quiz: &QuizRecord) -> String {
    let mut rows = String::new();
    for (number, question, answers) in quiz.by_question() {
        let Outcome { right, commonest_mistake, .. } = Outcome::of(answers);
        let class = if 2 * right < answers.len() { "figure wrong" } else { "figure" };
        let mistake = shown(commonest_mistake.unwrap_or_default(), Some(question));
        let [text, answer, mistake] = [question.text(), question.answer(), mistake].map(isolated);
        rows += &format!(
            "<tr><td>{number}<td>{text}<td>{answer}<td class=\"{class}\">{right} of {}<td>{mistake}\n",
            answers.len()
        );
    }
    let headings = r#"<th>#<th>Question<th>Answer<th class="figure">Right<th>Commonest mistake"#;
    format!("<h3>The questions</h3><table><thead><tr>{headings}<tbody>\n{rows}</table>")
}

fn answers_table(quiz: &QuizRecord) -> String {
    let mut rows = String::new();
    for (place, (player, score, answers)) in ranked(&quiz.players(), |it| it.1) {
        let marks =
            String::from_iter(answers.iter().map(|it| match (it.is_right(), &it.text[..]) {
                (true, _) => format!("<span>{} ✓</span> ", it.question),
                (_, "") => format!("<span>{} –</span> ", it.question),
                (_, text) => {
                    let text =
                        shown(text, quiz.questions.get(usize::from(it.question).wrapping_sub(1)));
                    format!(r#"<span class="wrong">{} ✗ {}</span> "#, it.question, isolated(text))
                }
            }));
        rows += &format!(
            "<tr><td>{place}<td>{}<td class=\"figure\">{score}<td class=\"marks\">{marks}\n",
            name(player)
        );
    }
    let headings = r#"<th>#<th>Name<th class="figure">Points<th>Answers"#;
    format!("<h3>Who answered what</h3><table><thead><tr>{headings}<tbody>\n{rows}</table>")
}

/// The page is handed out, and a wrong answer that was typed may be rude. So only a choice is shown.
fn shown<'a>(wrong: &'a str, question: Option<&Question>) -> &'a str {
    let is_choice = question.is_some_and(|it| it.choices().iter().any(|choice| choice == wrong));
    if is_choice { wrong } else { "" }
}

fn name(name: &Name) -> String {
    isolated(name.as_str())
}

/// Text that runs right to left must not take the words around it along.
fn isolated(text: &str) -> String {
    format!("<bdi>{}</bdi>", escaped(text))
}

/// Empty without content.
fn section(heading: &str, id: &str, content: &str) -> String {
    match content {
        "" => String::new(),
        _ => format!("<section id=\"{id}\"><h2>{heading}</h2>\n{content}</section>\n"),
    }
}
