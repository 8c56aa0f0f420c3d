//! The questions about the history, as the two readers' threads work on them.

use crate::documents::report;
use crate::documents::timelapse::Timelapse;
use crate::error::{Error, Result};
use crate::model::{Cause, PastQuery, PlayerId, Reason, Refusal, Report, limits};
use crate::store::{History, KeyFrame, Readers, Timeline};

/// Each has a thread, so that no frame of a timeline waits for a slow answer.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lane {
    Frames,
    Others,
}

impl Lane {
    pub const ALL: [Self; 2] = [Self::Frames, Self::Others];
}

#[derive(Clone, Copy)]
pub enum HistoryJob {
    /// With the player who asks, if it is one.
    Answer(PastQuery, Option<PlayerId>),
    /// The next key frame that is missing.
    Prepare,
}

pub struct HistoryResult {
    pub lane: Lane,
    pub outcome: HistoryOutcome,
    pub key_frames: Vec<KeyFrame>,
}

pub enum HistoryOutcome {
    /// The bytes of a [`Report`], so that the server's thread only has to cut them.
    Answer(Vec<u8>),
    Prepared {
        is_behind: bool,
    },
}

impl HistoryJob {
    pub fn lane(self) -> Lane {
        match self {
            Self::Answer(PastQuery::Frame { .. }, _) | Self::Prepare => Lane::Frames,
            Self::Answer(..) => Lane::Others,
        }
    }

    pub fn run(self, readers: &Readers) -> HistoryResult {
        let outcome = match self {
            Self::Answer(query, player) => {
                HistoryOutcome::Answer(encoded(answer(query, player, readers)))
            }
            Self::Prepare => HistoryOutcome::Prepared {
                is_behind: readers.frames.with(|it| it.prepare()).unwrap_or(false),
            },
        };
        let made =
            (self.lane() == Lane::Frames).then(|| readers.frames.with(|it| Ok(it.take_unsaved())));
        HistoryResult {
            lane: self.lane(),
            outcome,
            key_frames: made.and_then(Result::ok).unwrap_or_default(),
        }
    }
}

fn answer(
    query: PastQuery,
    player: Option<PlayerId>,
    Readers { frames, authors }: &Readers,
) -> Result<Report> {
    Ok(match query {
        PastQuery::Frame { timeline, step, shown } => {
            Report::Frame(Box::new(frames.with(|it| it.frame(timeline, step, shown))?))
        }
        PastQuery::Story { timeline, row, position } => {
            Report::Story(authors.with(|it| it.story(timeline, row, position))?)
        }
        PastQuery::OwnPixels { round } => {
            let player = player.ok_or_else(|| {
                Error::refused(Refusal::new(
                    Reason::NotJoined,
                    "only a player has pixels of their own",
                ))
            })?;
            Report::OwnPixels(Box::new(authors.with(|it| it.own_pixels(round, player))?))
        }
        PastQuery::Timelapse { round } => {
            Report::Document(authors.with(|it| timelapse(it.refreshed()?, round))?)
        }
        PastQuery::Quizzes { round } => {
            Report::Quizzes(authors.with(|it| it.refreshed()?.quizzes(round))?)
        }
        PastQuery::Report { round } => Report::Document(
            authors.with(|it| report::of_round(it.refreshed()?, round, |_| Ok(())))?.into_bytes(),
        ),
    })
}

fn timelapse(history: &History, round: u32) -> Result<Vec<u8>> {
    let (timeline, mut gif) = (Timeline::new(history, Some(round), true)?, Vec::new());
    Timelapse::to_send(timeline.board().size)?
        .write(&timeline, &mut gif, |_, _| Ok(()))
        .map(|()| gif)
}

fn encoded(answer: Result<Report>) -> Vec<u8> {
    let bytes = |report: &Report| postcard::to_stdvec(report).expect("a Vec takes any length");
    let why = match answer.map(|report| bytes(&report)) {
        Ok(bytes) if bytes.len() <= limits::ANSWER_BYTES => return bytes,
        Ok(_) => Cause::TooLarge
            .refusal("that is too large to send; the host can make it from the canvas file"),
        // It may name the file, which no player is told.
        Err(error) if error.refusal().is_none() => {
            tracing::warn!(%error, "cannot read the history");
            Cause::HistoryUnreadable.refusal("the history cannot be read just now")
        }
        Err(error) => Refusal::other(error.to_string()),
    };
    bytes(&Report::Refused(why))
}
