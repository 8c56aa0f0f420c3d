//! The picture at any step of a timeline: the key frame before it, and the rows since.

use std::borrow::Cow;
use std::collections::HashMap;
use std::time::Duration;

use super::key_frames::{KeyFrame, KeyFrames, Kind};
use super::steps::{CleanSteps, Steps};
use crate::error::Result;
use crate::model::{Canvas, Frame, FrameChange, Mark, Snapshot, TimelineId, limits};
use crate::store::history::{History, Round};

/// A placement takes about 40 bytes of the file. With a key frame no larger than this for each placement since
/// the last, those of a round's two timelines together add less than a tenth.
const BYTES_PER_STEP: f64 = 1.75;
/// Reading one placement takes about as long as unpacking this many pixels, so key frames closer than that gain nothing.
const PIXELS_PER_STEP: u64 = 16;
/// Up to this many steps, or a step for every fourth pixel, are sent as pixels and not as a whole picture.
const FEW_STEPS: u64 = 1024;

pub struct Frames {
    history: History,
    /// By round, each with the last row of the copy that is among the key frames.
    clean: HashMap<u32, (CleanSteps, u64)>,
    key_frames: KeyFrames,
    /// For each timeline, its latest key frame and the step at which the next is due.
    due: HashMap<TimelineId, (Mark, u64)>,
    least_steps: u64,
}

impl Frames {
    pub fn new(history: History) -> Self {
        let (clean, key_frames, due) = Default::default();
        Self { history, clean, key_frames, due, least_steps: limits::KEY_FRAME_STEPS }
    }

    pub fn history(&self) -> &History {
        &self.history
    }

    /// The key frames that it has made since the last call.
    pub fn take_unsaved(&mut self) -> Vec<KeyFrame> {
        std::mem::take(&mut self.key_frames.unsaved)
    }

    /// As [`PastQuery::Frame`](crate::model::PastQuery::Frame). It makes any key frames that are missing on the way.
    pub fn frame(&mut self, timeline: TimelineId, step: u64, shown: Mark) -> Result<Frame> {
        self.history.refresh()?;
        let round = self.update(timeline)?;
        let steps = self.steps(timeline, round);
        let step = step.min(steps.len());
        let is_near = step
            .checked_sub(shown.step)
            .is_some_and(|it| it <= FEW_STEPS.max(round.size.area() as u64 / 4));
        let change = if is_near && steps.mark(shown.step, round.size) == Some(shown) {
            let mut pixels = Vec::new();
            steps.travel(shown.step, step, &self.history, |pixel| pixels.push(pixel))?;
            FrameChange::Pixels(pixels)
        } else {
            while self.add_key_frame(timeline, round, step)? {}
            FrameChange::Whole(Snapshot::pack(&self.picture(timeline, round, step)?.1, step))
        };
        let (history, steps) = (&self.history, self.steps(timeline, round));
        let [first, latest] = [1.min(steps.len()), step]
            .map(|it| steps.row(it).map(|id| history.row(id)).transpose());
        Ok(Frame {
            mark: steps.mark(step, round.size).unwrap_or_default(),
            steps: steps.len(),
            rounds: history.current_round(),
            row: steps.row(step).unwrap_or(0),
            latest: latest?.map(|row| history.layer(row, timeline.is_clean)).transpose()?,
            began: first?.map(|row| row.at - Duration::from_millis(1)).unwrap_or_default(),
            change,
        })
    }

    /// Finds one round's clean history or makes one key frame, and returns whether there may be more.
    pub fn prepare(&mut self) -> Result<bool> {
        self.history.refresh()?;
        for number in (1..=self.history.current_round()).rev() {
            let round = self.history.round(number)?;
            // The clean timeline comes second, since it can use the other's key frames up to the first undo.
            for is_clean in [false, true]
                .into_iter()
                .filter(|_| round.last - round.start >= limits::KEY_FRAME_STEPS)
            {
                let timeline = TimelineId { round: number, is_clean };
                let is_new = is_clean
                    && !self
                        .clean
                        .get(&number)
                        .is_some_and(|it| it.0.holds_for(round, &self.history));
                let round = self.update(timeline)?;
                if is_new || self.add_key_frame(timeline, round, u64::MAX)? {
                    return Ok(true);
                }
            }
        }
        Ok(false)
    }

    /// Brings what is known of a timeline up to date with the history.
    fn update(&mut self, timeline: TimelineId) -> Result<Round> {
        let Self { history, clean, key_frames, least_steps, .. } = self;
        let (number, round) = (timeline.round, history.round(timeline.round)?);
        if !timeline.is_clean {
            return Ok(round.to_its_last_row());
        }
        let (clean, stored_row) = clean.entry(number).or_default();
        if !clean.holds_for(round, history) {
            let checksum = CleanSteps::checksum_of(round, history);
            let is_wanted = |basis: Mark| basis.checksum == checksum && basis.step <= round.end;
            let (basis, runs): (_, Vec<_>) = key_frames
                .find(&history.db, (number, Kind::CleanRuns), is_wanted)
                .unwrap_or_default();
            (*clean, *stored_row) =
                (CleanSteps { steps: Steps::of(runs), basis }, basis.step.max(round.start));
        }
        clean.update(round, history, |_| {})?;
        if round.end >= *stored_row + *least_steps {
            let runs = Vec::from_iter(clean.steps.runs());
            key_frames.add(KeyFrame::new(number, Kind::CleanRuns, 0, clean.basis, &runs));
            *stored_row = round.end;
        }
        Ok(round)
    }

    fn steps(&self, timeline: TimelineId, round: Round) -> Cow<'_, Steps> {
        match self.clean.get(&timeline.round).filter(|_| timeline.is_clean) {
            Some((clean, _)) => Cow::Borrowed(&clean.steps),
            None => Cow::Owned(Steps::of([(round.start, round.last)])),
        }
    }

    /// The latest key frame up to `step`.
    fn key_frame(&self, timeline: TimelineId, round: Round, step: u64) -> Option<(Mark, Snapshot)> {
        let steps = self.steps(timeline, round);
        let is_wanted =
            |mark: Mark| mark.step <= step && steps.mark(mark.step, round.size) == Some(mark);
        self.key_frames.find(
            &self.history.db,
            (timeline.round, Kind::picture_of(timeline)),
            is_wanted,
        )
    }

    /// With the step of the key frame that it has started from.
    fn picture(&self, timeline: TimelineId, round: Round, step: u64) -> Result<(u64, Canvas)> {
        let (steps, palette) = (self.steps(timeline, round), &self.history.board().palette);
        let unpack = |(mark, packed): (Mark, Snapshot)| {
            Some((mark.step, packed.unpack(palette.len()).ok()?))
        };
        let found = self.key_frame(timeline, round, step).and_then(unpack);
        let (start, mut canvas) =
            found.unwrap_or_else(|| (0, Canvas::filled(round.size, palette.blank())));
        steps.travel(start, step, &self.history, |pixel| _ = canvas.set(pixel))?;
        Ok((start, canvas))
    }

    /// Tries for the next key frame, and returns whether one was due by `step`. A picture that is too large for the
    /// placements since the last is not kept, and its size says when to try again.
    fn add_key_frame(&mut self, timeline: TimelineId, round: Round, step: u64) -> Result<bool> {
        let (steps, least) = (
            self.steps(timeline, round),
            self.least_steps.max(round.size.area() as u64 / PIXELS_PER_STEP),
        );
        let cost = |packed: &Snapshot| (packed.zlib.len() as f64 / BYTES_PER_STEP) as u64;
        // Pictures mostly grow, so the next is given a little more than this one has cost.
        let gap = |packed: &Snapshot| least.max(cost(packed) * 21 / 20);
        let known = self
            .due
            .get(&timeline)
            .copied()
            .filter(|it| steps.mark(it.0.step, round.size) == Some(it.0));
        let (latest, due) = known.unwrap_or_else(|| {
            let found = self.key_frame(timeline, round, u64::MAX);
            let blank = steps.mark(0, round.size).unwrap_or_default();
            found.map_or((blank, least), |(mark, packed)| (mark, mark.step + gap(&packed)))
        });
        let Some(mark) = steps.mark(due, round.size).filter(|_| due <= step) else {
            self.due.insert(timeline, (latest, due));
            return Ok(false);
        };
        let (start, canvas) = self.picture(timeline, round, due)?;
        let packed = Snapshot::pack(&canvas, due);
        if cost(&packed) <= due - start {
            self.key_frames.add(KeyFrame::new(
                timeline.round,
                Kind::picture_of(timeline),
                start,
                mark,
                &packed,
            ));
            self.due.insert(timeline, (mark, due + gap(&packed)));
        } else {
            self.due.insert(timeline, (latest, start + gap(&packed)));
        }
        Ok(true)
    }
}

#[cfg(test)]
impl Frames {
    /// Forgets all that is not in the file, as a restart does.
    pub fn start_afresh(&mut self, least_steps: u64) {
        (self.clean, self.key_frames, self.due) = Default::default();
        self.least_steps = least_steps;
    }
}
