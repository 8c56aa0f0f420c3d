//! Long work: a bar on stderr, and a Ctrl-C that lets the work clean up after itself.

use std::fmt::Display;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use super::output;
use crate::error::{Context, Error, Result};

/// Set by Ctrl-C, SIGTERM or the closing of the terminal. A second Ctrl-C or SIGTERM ends the process
/// on the spot. A second hang-up does not, because one closing terminal often causes two.
#[derive(Clone, Default)]
pub struct Interrupt {
    is_asked: Arc<AtomicBool>,
    is_hung_up: Arc<AtomicBool>,
}

impl Interrupt {
    pub fn watch() -> Result<Self> {
        let interrupt = Self::default();
        interrupt.register().or_failed("cannot watch for Ctrl-C")?;
        Ok(interrupt)
    }

    #[cfg(unix)]
    fn register(&self) -> std::io::Result<()> {
        use signal_hook::consts::{SIGHUP, SIGINT, SIGTERM};
        use signal_hook::flag;

        for signal in [SIGINT, SIGTERM] {
            flag::register_conditional_shutdown(signal, 1, Arc::clone(&self.is_asked))?;
            flag::register(signal, Arc::clone(&self.is_asked))?;
        }
        if !crate::system::ignores_hang_up() {
            flag::register(SIGHUP, Arc::clone(&self.is_hung_up))?;
        }
        Ok(())
    }

    #[cfg(windows)]
    fn register(&self) -> std::io::Result<()> {
        let is_asked = Arc::clone(&self.is_asked);
        crate::system::on_stop_request(move || {
            if is_asked.swap(true, Ordering::Relaxed) {
                std::process::exit(1);
            }
        })
    }

    pub fn is_requested(&self) -> bool {
        self.is_asked.load(Ordering::Relaxed) || self.is_hung_up.load(Ordering::Relaxed)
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

/// A bar that takes how much is done, from 0 to 1, and fails after a Ctrl-C.
pub fn interruptible(doing: &'static str) -> Result<impl FnMut(f64) -> Result<()>> {
    let (interrupt, bar) = (Interrupt::watch()?, bar(doing, 1000));
    Ok(move |done: f64| {
        bar.set_position((done * 1000.0) as u64);
        interrupt.check()
    })
}
