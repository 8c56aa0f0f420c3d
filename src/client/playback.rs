//! Playing a round's history. It has one picture, however long the history is, and asks for the way to the next.

use std::time::Duration;

use super::asking::Asking;
use crate::model::{
    Board, Canvas, Frame, FrameChange, Mark, Moment, Palette, PastQuery, Position, Report,
    TimelineId, earliest, limits,
};

const FRAME_INTERVAL: Duration = Duration::from_millis(40);
/// Steps a second. A round that is too short to fill its time ends sooner.
const SLOWEST_RATE: f64 = 4.0;

/// What an answer has done to the picture.
pub enum Repainted {
    Pixels(Vec<Position>),
    All,
}

pub struct Playback {
    timeline: TimelineId,
    palette: Palette,
    canvas: Canvas,
    mark: Mark,
    /// The latest of this timeline, without its change.
    frame: Option<Frame>,
    /// The step that is wanted. The picture trails it.
    playhead: f64,
    /// When the playhead last moved, unless it is paused.
    playing_since: Option<Moment>,
    /// How long a round takes at normal speed.
    length: Duration,
    /// The speed, as a power of two.
    pub speed_exponent: i32,
    asking: Asking<(TimelineId, u64, u64)>,
    /// When this changes, an admin command may have changed the picture.
    pub version: u64,
    /// Why the last question has brought no picture.
    pub problem: Option<String>,
}

impl Playback {
    /// It plays from the start.
    pub fn new(board: &Board, timeline: TimelineId, length: Duration, now: Moment) -> Self {
        Self {
            timeline,
            palette: board.palette.clone(),
            canvas: board.blank_canvas(),
            mark: Mark::default(),
            frame: None,
            playhead: 0.0,
            playing_since: Some(now),
            length,
            speed_exponent: 0,
            asking: Asking::new(FRAME_INTERVAL, Some(limits::PAST_REFRESH)),
            version: 0,
            problem: None,
        }
    }

    pub fn timeline(&self) -> TimelineId {
        self.timeline
    }

    pub fn canvas(&self) -> &Canvas {
        &self.canvas
    }

    pub fn frame(&self) -> Option<&Frame> {
        self.frame.as_ref()
    }

    /// How many steps the timeline is known to have.
    pub fn steps(&self) -> u64 {
        self.frame().map_or(0, |frame| frame.steps)
    }

    pub fn target(&self) -> u64 {
        self.playhead as u64
    }

    /// How far along the playhead is, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        (self.playhead / self.steps().max(1) as f64).min(1.0)
    }

    pub fn is_playing(&self) -> bool {
        self.playing_since.is_some()
    }

    /// Whether the picture is the one that is wanted.
    pub fn has_arrived(&self) -> bool {
        self.frame().is_some_and(|frame| frame.mark.step == self.target())
    }

    pub fn has_ended(&self) -> bool {
        self.has_arrived() && self.target() == self.steps()
    }

    /// At the end it starts again.
    pub fn play(&mut self, now: Moment) {
        if self.target() >= self.steps() {
            self.playhead = 0.0;
        }
        self.playing_since = Some(now);
    }

    pub fn pause(&mut self) {
        self.playing_since = None;
    }

    pub fn seek(&mut self, step: f64) {
        self.playhead = step.clamp(0.0, self.frame().map_or(f64::MAX, |frame| frame.steps as f64));
    }

    pub fn switch(&mut self, timeline: TimelineId, step: f64) {
        (self.timeline, self.frame, self.playhead) = (timeline, None, step);
    }

    /// Moves the playhead by the clock, so a slow link shows fewer pictures in the same time.
    pub fn poll_query(&mut self, now: Moment) -> Option<PastQuery> {
        let since = self.playing_since.as_mut().map(|since| std::mem::replace(since, now));
        if let Some(since) = since.filter(|_| self.frame.is_some() && self.problem.is_none()) {
            self.seek(self.playhead + now.since(since).as_secs_f64() * self.rate());
            if self.target() == self.steps() {
                self.pause();
            }
        }
        let (timeline, step, shown) = (self.timeline, self.target(), self.mark);
        self.asking.poll((timeline, step, self.version), now).then_some(PastQuery::Frame {
            timeline,
            step,
            shown,
        })
    }

    pub fn deadline(&self) -> Option<Moment> {
        let tick = self
            .playing_since
            .filter(|_| !self.asking.is_open())
            .map(|since| since + FRAME_INTERVAL);
        earliest([tick, self.asking.due(&(self.timeline, self.target(), self.version))])
    }

    pub fn handle_lost(&mut self) {
        self.asking.handle_answer(true);
        self.problem = Some("there is no connection".to_owned());
    }

    /// It ignores the answers to other questions than its own.
    pub fn handle_report(&mut self, query: PastQuery, report: &Report) -> Option<Repainted> {
        let PastQuery::Frame { timeline, shown, .. } = query else { return None };
        if shown != self.mark || !self.asking.is_open() {
            return None;
        }
        let outcome = match report {
            Report::Frame(frame) => self.apply(frame, timeline),
            Report::Refused(why) => Err(why.message.clone()),
            _ => Err("the server has answered another question".to_owned()),
        };
        self.asking.handle_answer(outcome.is_err());
        self.problem = outcome.as_ref().err().cloned();
        outcome.ok()
    }

    fn rate(&self) -> f64 {
        (self.steps() as f64 / self.length.as_secs_f64()).max(SLOWEST_RATE)
            * 2_f64.powi(self.speed_exponent)
    }

    fn apply(&mut self, frame: &Frame, timeline: TimelineId) -> Result<Repainted, String> {
        let repainted = match &frame.change {
            FrameChange::Pixels(pixels)
                if pixels.iter().any(|it| !self.palette.contains(it.color)) =>
            {
                return Err("a pixel does not fit the canvas".to_owned());
            }
            FrameChange::Pixels(pixels) => {
                self.canvas.paint(pixels);
                Repainted::Pixels(pixels.iter().map(|pixel| pixel.position).collect())
            }
            FrameChange::Whole(packed) => {
                let old = std::mem::replace(&mut self.canvas, packed.unpack(self.palette.len())?);
                let positions =
                    Vec::from_iter(self.canvas.differences(&old).take(limits::REPAINT_DELTAS));
                let is_few = old.size() == packed.size && positions.len() < limits::REPAINT_DELTAS;
                if is_few { Repainted::Pixels(positions) } else { Repainted::All }
            }
        };
        self.mark = frame.mark;
        if timeline == self.timeline {
            let (latest, change) = (frame.latest.clone(), FrameChange::Pixels(Vec::new()));
            self.frame = Some(Frame { latest, change, ..*frame });
            self.seek(self.playhead);
        }
        Ok(repainted)
    }
}
