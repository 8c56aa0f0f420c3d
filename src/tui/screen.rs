//! What every screen on a live connection has in common.

use ratatui::buffer::Buffer;
use ratatui::layout::Rect;

use super::errand::{Errand, Found};
use super::input::{Command, Input};
use super::scene::Picture;
use super::zoom::Resolution;
use crate::client::{Session, SessionEvent};
use crate::model::{Board, Canvas, Invitation, Moment, Template};

/// What a screen is drawn on.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Surface {
    pub area: Rect,
    pub resolution: Resolution,
}

impl Surface {
    /// The part of `area` that a picture may take. Sixels in the last two rows scroll some terminals.
    pub fn room_for_picture(self, area: Rect) -> Rect {
        let spared_rows = if self.resolution.has_graphics() { 2 } else { 0 };
        Rect {
            height: area.height.min(self.area.height.saturating_sub(spared_rows + area.y)),
            ..area
        }
    }
}

/// A terminal with no graphics.
impl From<Rect> for Surface {
    fn from(area: Rect) -> Self {
        Self { area, resolution: Resolution::TEXT }
    }
}

/// The state that a screen shows, borrowed for one call.
#[derive(Clone, Copy)]
pub struct ViewContext<'a> {
    pub session: &'a Session,
    pub board: &'a Board,
    pub canvas: Option<&'a Canvas>,
    /// Whether that canvas is the server's, and no old one from before a lost connection.
    pub is_current: bool,
    /// The player's team's template, or else the one that the host shares.
    pub template: Option<&'a Template>,
    pub now: Moment,
}

impl<'a> ViewContext<'a> {
    /// `None` until the session has been welcomed.
    pub fn of(session: &'a Session, now: Moment) -> Option<Self> {
        Self::shared(session, session, now)
    }

    /// For a `session` that does not follow the feed, and borrows the canvas of a `follower`.
    pub fn shared(session: &'a Session, follower: &'a Session, now: Moment) -> Option<Self> {
        Some(Self {
            session,
            board: follower.feed.board()?,
            canvas: follower.feed.canvas(),
            is_current: follower.is_current(),
            template: session.feed.template().or(follower.feed.template()),
            now,
        })
    }

    /// The ways to join, the join command first.
    pub fn join_lines(self) -> Vec<String> {
        self.session.feed.invitation().map(Invitation::lines).unwrap_or_default()
    }

    /// How many players and watchers are connected besides this client.
    pub fn others_connected(self) -> u64 {
        let online = self.session.feed.online();
        (u64::from(online.players) + u64::from(online.watchers)).saturating_sub(1)
    }
}

pub trait Screen {
    fn handle_resize(&mut self, surface: Surface, view: ViewContext);

    fn handle_input(&mut self, input: Input, view: ViewContext);

    fn handle_event(&mut self, event: &SessionEvent, view: ViewContext);

    /// Takes a serious line from the log of the server that this terminal hosts.
    fn handle_warning(&mut self, _warning: &str) {}

    fn poll_errand(&mut self) -> Option<Errand> {
        None
    }

    /// Takes what the latest errand has brought, or the reason why it has failed.
    fn handle_found(&mut self, _: Result<Found, String>, _: ViewContext) {}

    /// Sends the screen's requests to the server, and returns its commands for the terminal. Call
    /// it after each input, since the next one may depend on it, and after each frame.
    fn send_queued(&mut self, session: &mut Session, now: Moment) -> Vec<Command>;

    /// With graphics it also returns the picture, which shows in the cells that it has left empty.
    fn draw<'a>(&'a mut self, view: ViewContext<'a>, buffer: &mut Buffer) -> Option<Picture<'a>>;

    /// `None` leaves the title of the terminal's window alone.
    fn window_title(&self, _: ViewContext) -> Option<String> {
        None
    }

    /// When the screen changes next if nothing happens.
    fn deadline(&mut self, view: ViewContext) -> Option<Moment>;
}
