//! Long work: a bar on stderr, and a Ctrl-C that lets the work clean up after itself.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use signal_hook::consts::{SIGINT, SIGTERM};

use super::output;
use crate::error::{Context, Error, Result};

/// Set by Ctrl-C or SIGTERM. A second one ends the process on the spot.
#[derive(Clone, Default)]
pub struct Interrupt(Arc<AtomicBool>);

impl Interrupt {
    pub fn watch() -> Result<Self> {
        let interrupt = Self::default();
        for signal in [SIGINT, SIGTERM] {
            signal_hook::flag::register_conditional_shutdown(signal, 1, Arc::clone(&interrupt.0))
                .and_then(|_| signal_hook::flag::register(signal, Arc::clone(&interrupt.0)))
                .or_failed("cannot watch for Ctrl-C")?;
        }
        Ok(interrupt)
    }

    pub fn is_requested(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    pub fn check(&self) -> Result<()> {
        if self.is_requested() {
            Err(Error::failed("interrupted; nothing was written"))
        } else {
            Ok(())
        }
    }
}

/// Shows only on a terminal, and is gone when dropped.
pub fn bar(doing: &'static str, total: u64) -> ProgressBar {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {percent:>3}% {msg} {eta} left");
    let style = style.expect("the template is fixed").progress_chars("━╸─");
    ProgressBar::new(total)
        .with_style(style)
        .with_prefix(doing)
        .with_finish(ProgressFinish::AndClear)
}

/// A line on stderr that does not tangle with the bar.
pub fn warn(bar: &ProgressBar, warning: impl Display) {
    bar.suspend(|| output::note(format_args!("termplace: {warning}")));
}
