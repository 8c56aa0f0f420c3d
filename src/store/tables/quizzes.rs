//! The tables of the quizzes on a canvas: their questions, their progress, the answers, and which of those
//! the host has accepted.

use std::collections::HashMap;
use std::time::Duration;

use rusqlite::{Connection, Result, Row};

use super::columns::Json;
use super::rounds;
use crate::model::{
    Acceptance, GivenAnswer, Name, PlayerId, QuizConfig, QuizNote, QuizProgress, QuizRecord,
    StoredQuiz, Verdict, limits, text,
};

pub const TABLES: [&str; 4] = ["quizzes", "quiz_progress", "quiz_answers", "quiz_accepts"];

pub fn start(db: &Connection, number: u32, config: &QuizConfig) -> Result<()> {
    let row = (number, rounds::current(db)?, Json(config));
    db.execute("INSERT INTO quizzes VALUES (?, ?, ?, false)", row).map(drop)
}

pub fn call_off(db: &Connection) -> Result<()> {
    db.execute_batch(
        "UPDATE quizzes SET is_called_off = true WHERE id = (SELECT max(id) FROM quizzes)",
    )
}

pub fn write_note(db: &Connection, note: &QuizNote) -> Result<()> {
    match note {
        QuizNote::Answer(quiz, GivenAnswer { question, player, text, thinking, points, .. }) => db
            .prepare_cached("INSERT OR REPLACE INTO quiz_answers VALUES (?, ?, ?, ?, ?, ?)")?
            .execute((quiz, question, player.0, text, thinking.as_millis() as u32, points)),
        QuizNote::Progress(quiz, QuizProgress { closed, is_asking, is_paused, is_over }) => db
            .prepare_cached(
                "INSERT INTO quiz_progress VALUES (?1, ?2, ?3, ?4, ?5) ON CONFLICT (quiz)
                 DO UPDATE SET closed = max(closed, ?2), is_asking = ?3, is_paused = ?4, is_over = max(is_over, ?5)",
            )?
            .execute((quiz, closed, is_asking, is_paused, is_over)),
    }
    .map(drop)
}

pub fn set_accepted(db: &Connection, answers: &Acceptance, is_accepted: bool) -> Result<()> {
    let mut statement = db.prepare_cached(match is_accepted {
        true => "INSERT OR REPLACE INTO quiz_accepts VALUES (?, ?, ?, ?)",
        false => "DELETE FROM quiz_accepts WHERE (quiz, question, player, gain) = (?, ?, ?, ?)",
    })?;
    for (player, gain) in &answers.gains {
        statement.execute((answers.quiz, answers.question, player.0, gain))?;
    }
    Ok(())
}

/// The latest quiz, if it is of the present round and was not called off.
pub fn latest(db: &Connection) -> Result<Option<StoredQuiz>> {
    let condition = "id = (SELECT max(id) FROM quizzes) AND round = ? AND NOT is_called_off";
    Ok(select(db, condition, rounds::current(db)?)?.pop())
}

/// The quizzes of a round in which a question has ended, without the answers of banned players.
pub fn records(db: &Connection, round: u32) -> Result<Vec<QuizRecord>> {
    let name = |row: &Row| Ok((PlayerId(row.get(0)?), Name::lossy(row.get_ref(1)?.as_str()?)));
    let mut names = db.prepare("SELECT id, name FROM players WHERE ban IS NULL")?;
    let names = names.query_map([], name)?.collect::<Result<HashMap<_, _>>>()?;
    let record = |StoredQuiz { mut config, progress, answers, .. }| {
        let reached = answers.last().map_or(0, |it| it.question).max(progress.closed);
        config.questions.truncate(reached.into());
        let named = answers.into_iter().filter_map(|it| Some((names.get(&it.player)?.clone(), it)));
        (reached > 0).then(|| QuizRecord { questions: config.questions, answers: named.collect() })
    };
    Ok(select(db, "round = ?", round)?.into_iter().filter_map(record).collect())
}

fn select(db: &Connection, condition: &str, round: u32) -> Result<Vec<StoredQuiz>> {
    let read = |row: &Row| {
        let (number, Json::<QuizConfig>(config)) = (row.get("id")?, row.get("config")?);
        let total = config.questions.len().min(limits::QUESTIONS_PER_GAME.into()) as u16;
        let progress = QuizProgress {
            closed: row.get::<_, Option<u16>>("closed")?.unwrap_or(0).min(total),
            is_asking: row.get::<_, Option<bool>>("is_asking")? == Some(true),
            is_paused: row.get::<_, Option<bool>>("is_paused")? == Some(true),
            is_over: row.get::<_, Option<bool>>("is_over")? == Some(true),
        };
        Ok(StoredQuiz {
            number,
            config,
            progress,
            answers: answers(db, number, total.min(progress.closed + 1))?,
        })
    };
    let select = format!(
        "SELECT * FROM quizzes LEFT JOIN quiz_progress ON quiz = id WHERE {condition} ORDER BY id"
    );
    db.prepare(&select)?.query_map([round], read)?.collect()
}

fn answers(db: &Connection, quiz: u32, last_question: u16) -> Result<Vec<GivenAnswer>> {
    let read = |row: &Row| {
        let (question, player, answer, thinking_ms, points, gain): (
            _,
            _,
            String,
            u32,
            i32,
            Option<i32>,
        ) = row.try_into()?;
        let verdict = match gain {
            Some(_) => Verdict::Accepted,
            None if points > 0 => Verdict::Right,
            None => Verdict::Wrong,
        };
        Ok(GivenAnswer {
            question,
            player: PlayerId(player),
            text: text::clean(&answer, limits::CHOICE_COLUMNS),
            thinking: Duration::from_millis(thinking_ms.into()),
            verdict,
            points: points.saturating_add(gain.unwrap_or(0)),
        })
    };
    let select = "SELECT question, player, answer, thinking_ms, points, gain
        FROM quiz_answers LEFT JOIN quiz_accepts USING (quiz, question, player)
        WHERE quiz = ? AND question BETWEEN 1 AND ? AND player IN (SELECT id FROM players)
        ORDER BY question, player";
    db.prepare_cached(select)?.query_map((quiz, last_question), read)?.collect()
}
