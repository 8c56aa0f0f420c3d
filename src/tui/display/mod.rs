//! One terminal's side of the interface, local or a guest's: bytes in, and frames out as bytes.

mod hints;
mod kitty;
mod pacer;
mod picture_diff;
mod probe;
mod reply;
mod sixel;

use std::time::Duration;

pub use hints::{DisplayHints, DisplayOptions};
pub use kitty::DELETE_ALL as DELETE_PICTURES;
use pacer::Pacer;
use picture_diff::PictureDiff;
pub use probe::GraphicsChoice;
use probe::{Graphics, Probe, Protocol};
use ratatui::buffer::Buffer;
use ratatui::layout::Size;
pub use reply::Reply;

use super::decoder::{Decoded, Decoder};
use super::frame_diff::FrameDiff;
use super::input::Input;
use super::scene::Picture;
use super::screen::Surface;
use super::zoom::Resolution;
use super::{charset, device_attributes};
use crate::model::{Moment, earliest};

/// The first frame waits this long for the terminal's answers. Later ones still count.
const ANSWER_WAIT: Duration = Duration::from_millis(100);
const STATUS_QUERY: &str = "\x1b[5n";
const DOT_MOUSE_ON: &str = "\x1b[?1016h";
const DOT_MOUSE_OFF: &str = "\x1b[?1016l\x1b[?1006h";
const FOCUS_REPORTS_ON: &str = "\x1b[?1004h";
/// Ends the dots and the focus reports. In some terminals that also ends the mouse's reports in SGR form.
pub const GRAPHICS_MODES_OFF: &str = "\x1b[?1016l\x1b[?1004l";
/// A terminal shows all that comes between these at once.
const SYNCHRONIZED: [&str; 2] = ["\x1b[?2026h", "\x1b[?2026l"];

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct WindowSize {
    pub cells: Size,
    /// Zero if the system does not know.
    pub dots: Size,
}

pub enum DisplayEvent {
    Input(Input),
    /// The [`Display::surface`] may be another, and the next frame is a whole one.
    Resized,
    /// The answer to [`Display::ping`].
    Pong,
}

/// How a terminal's input arrives.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum InputKind {
    Bytes,
    /// A Windows console passes answers on as key presses, so it is asked as little as possible.
    Console,
}

pub struct Display {
    window: WindowSize,
    #[cfg_attr(not(unix), expect(dead_code))]
    input_kind: InputKind,
    choice: GraphicsChoice,
    decoder: Decoder,
    probe: Probe,
    /// Until when the first frame waits. It is `None` before the queries have been sent.
    waits_until: Option<Moment>,
    graphics: Option<Graphics>,
    cells: FrameDiff,
    picture: Option<PictureDiff>,
    pacer: Pacer,
    has_dropped_frame: bool,
    /// While a ping is out, how many answers for the pacer come before its own.
    ping: Option<usize>,
    /// Control sequences that go out ahead of the next frame.
    signals: Vec<u8>,
    events: Vec<DisplayEvent>,
}

impl Display {
    /// The terminal must have been set up by the time of the first frame.
    pub fn new(window: WindowSize, choice: GraphicsChoice, input_kind: InputKind) -> Self {
        let mut display = Self {
            window,
            input_kind,
            choice,
            decoder: Decoder::default(),
            probe: Probe::default(),
            waits_until: None,
            graphics: None,
            cells: FrameDiff::new(window.cells),
            picture: None,
            pacer: Pacer::new(input_kind == InputKind::Bytes),
            has_dropped_frame: false,
            ping: None,
            signals: Vec::new(),
            events: Vec::new(),
        };
        if input_kind == InputKind::Bytes {
            display.signal(charset::PROBE);
        }
        if choice != GraphicsChoice::Off {
            let others = if input_kind == InputKind::Bytes { probe::OTHER_QUERIES } else { "" };
            // A terminal may print a query that it does not know, so the screen is cleared again.
            display.signal(
                &[probe::SIZE_QUERIES, others, "\x1b[2J", device_attributes::QUERY].concat(),
            );
        }
        display.follow_probe();
        display
    }

    pub fn surface(&self) -> Surface {
        let resolution = self.graphics.map_or(Resolution::TEXT, |it| it.resolution);
        Surface { area: self.cells.area(), resolution }
    }

    /// Whether the terminal has yet to answer a query for its device attributes.
    pub fn awaits_attributes(&self) -> bool {
        self.choice != GraphicsChoice::Off && !self.probe.is_answered
    }

    /// Whether [`DELETE_PICTURES`] has to be sent when the terminal is given back.
    pub fn uses_kitty(&self) -> bool {
        self.graphics.is_some_and(|it| it.protocol == Protocol::Kitty)
    }

    pub fn handle_bytes(&mut self, bytes: &[u8], now: Moment) {
        let decoded = self.decoder.handle_bytes(bytes, now);
        self.handle_decoded(decoded, now);
    }

    pub fn handle_time(&mut self, now: Moment) {
        self.decoder.expects_answer = self.pacer.unanswered() > 0;
        let decoded = self.decoder.handle_time(now);
        self.handle_decoded(decoded, now);
        self.pacer.handle_time(now);
    }

    pub fn handle_decoded(&mut self, decoded: Vec<Decoded>, now: Moment) {
        for item in decoded {
            match item {
                Decoded::Input(input) => self.events.push(DisplayEvent::Input(input)),
                Decoded::Reply(Reply::Status)
                    if self.ping.take_if(|ahead| *ahead == 0).is_some() =>
                {
                    self.events.push(DisplayEvent::Pong);
                }
                Decoded::Reply(Reply::Status) => {
                    self.ping = self.ping.map(|ahead| ahead - 1);
                    self.pacer.handle_answer(now);
                }
                Decoded::Reply(Reply::Focus) => {
                    self.picture.iter_mut().for_each(PictureDiff::forget)
                }
                Decoded::Reply(reply) => self.probe.handle_reply(reply, self.window),
            }
        }
        self.follow_probe();
    }

    /// Makes the next frame a whole one, in a window that may have another size or font.
    pub fn repaint(&mut self, window: WindowSize) {
        if std::mem::replace(&mut self.window, window) != window && self.graphics.is_some() {
            self.signal(probe::SIZE_QUERIES);
        }
        self.start_afresh();
    }

    /// Call it when input has been thrown away, with any answers in it.
    #[cfg(unix)]
    pub fn forget_queries(&mut self) {
        self.pacer = Pacer::new(self.input_kind == InputKind::Bytes);
    }

    /// Asks the terminal something that it answers at once, which times the whole way there and back.
    pub fn ping(&mut self) {
        self.ping = Some(self.pacer.unanswered());
        self.signal(STATUS_QUERY);
    }

    /// Queues a sequence unless it is queued already, so that a stalled terminal cannot grow the queue.
    pub fn signal(&mut self, signal: &str) {
        if memchr::memmem::find(&self.signals, signal.as_bytes()).is_none() {
            self.signals.extend(signal.as_bytes());
        }
    }

    pub fn poll_events(&mut self) -> Vec<DisplayEvent> {
        std::mem::take(&mut self.events)
    }

    /// When to call [`Display::handle_time`], if no more input comes.
    pub fn input_deadline(&self) -> Option<Moment> {
        self.decoder.deadline()
    }

    /// When another frame is due, though the screen has not changed.
    pub fn frame_deadline(&self, now: Moment) -> Option<Moment> {
        let is_behind = self.picture.as_ref().is_some_and(PictureDiff::is_behind);
        let picture = if self.pacer.room() > 0 { Some(now) } else { self.pacer.deadline() };
        let first_frame = self.waits_until.filter(|&until| now < until && !self.cells.has_drawn());
        let dropped_frame = self.has_dropped_frame.then(|| self.pacer.full_until().unwrap_or(now));
        earliest([first_frame, dropped_frame, picture.filter(|_| is_behind)])
    }

    /// Draws a frame, and returns the bytes for the terminal. They are empty if nothing changed.
    pub fn frame<'a>(
        &mut self,
        now: Moment,
        title: Option<String>,
        draw: impl FnOnce(&mut Buffer) -> Option<Picture<'a>>,
    ) -> Vec<u8> {
        let mut signals = std::mem::take(&mut self.signals);
        if now < *self.waits_until.get_or_insert(now + ANSWER_WAIT) && self.awaits_attributes() {
            return signals;
        }
        self.has_dropped_frame = self.pacer.full_until().is_some_and(|until| now < until);
        if self.has_dropped_frame {
            return signals;
        }
        let mut picture = None;
        let mut bytes = self.cells.frame(|buffer| {
            picture = draw(buffer);
            if let Some(diff) = &mut self.picture {
                diff.compare(picture.as_ref(), buffer);
            }
        });
        let text_bytes = bytes.len();
        if let Some(diff) = &mut self.picture {
            diff.write(picture.as_ref(), self.pacer.room(), &mut bytes);
        }
        // Text that has to wait behind pictures counts as they do.
        if bytes.len() > text_bytes || (text_bytes > 0 && self.pacer.unanswered() > 0) {
            // A query with nothing ahead of it tells the pacer how long the way itself takes.
            if self.pacer.is_new() && self.pacer.handle_sent(0, now) {
                signals.extend(STATUS_QUERY.as_bytes());
            }
            self.cells.forget_cursor();
            let query = if self.pacer.handle_sent(bytes.len(), now) { STATUS_QUERY } else { "" };
            let [begin, end] = SYNCHRONIZED.map(str::as_bytes);
            bytes = [begin, &bytes, end, query.as_bytes()].concat();
        }
        [signals, bytes, self.cells.title(title)].concat()
    }

    fn follow_probe(&mut self) {
        let graphics = self.probe.graphics(self.choice, self.window);
        if graphics != self.graphics || self.decoder.charset() != self.cells.charset() {
            self.start_afresh();
        }
    }

    fn start_afresh(&mut self) {
        let old =
            std::mem::replace(&mut self.graphics, self.probe.graphics(self.choice, self.window));
        self.cells = FrameDiff::with_charset(self.window.cells, self.decoder.charset());
        self.picture = self.graphics.map(|graphics| PictureDiff::new(graphics, self.cells.area()));
        if old.is_some_and(|it| it.protocol == Protocol::Kitty) {
            self.signal(DELETE_PICTURES);
        }
        if old.is_some_and(|it| it.resolution.reports_dots) && self.graphics.is_none() {
            self.decoder.read_cells();
            self.signal(DOT_MOUSE_OFF);
        }
        if let Some(Graphics { resolution, first_dot, forgets, .. }) = self.graphics {
            if resolution.reports_dots {
                self.decoder.read_dots(resolution.cell, first_dot);
                self.signal(DOT_MOUSE_ON);
            }
            if forgets {
                self.signal(FOCUS_REPORTS_ON);
            }
        }
        if !matches!(self.events.last(), Some(DisplayEvent::Resized)) {
            self.events.push(DisplayEvent::Resized);
        }
    }
}
