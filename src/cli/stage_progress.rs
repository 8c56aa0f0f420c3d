//! The progress of work that a server does in stages: a bar on a terminal, and elsewhere a line now
//! and then.

use indicatif::ProgressBar;

use super::{output, progress};

/// Without a terminal, a line is printed for each stage, and each time it gets this much further.
const PERCENT_PER_LINE: u8 = 25;

#[derive(Default)]
pub struct StageProgress {
    bar: Option<ProgressBar>,
    /// The stage, and how many lines' worth of it had been done, at the last line.
    printed: Option<(String, u8)>,
}

impl StageProgress {
    pub fn show(&mut self, stage: &str, percent: u8) {
        let bar = self.bar.get_or_insert_with(|| progress::bar("", 100));
        if bar.prefix() != stage {
            bar.reset();
            bar.set_prefix(stage.to_owned());
        }
        bar.set_position(percent.into());
        let reached = Some((stage.to_owned(), percent / PERCENT_PER_LINE));
        if bar.is_hidden() && self.printed != reached {
            output::note(format_args!("termplace: {stage}: {percent}%"));
            self.printed = reached;
        }
    }

    /// A line on stderr that does not tangle with the bar.
    pub fn note(&self, line: &str) {
        match &self.bar {
            Some(bar) => bar.suspend(|| output::note(line)),
            None => output::note(line),
        }
    }
}
