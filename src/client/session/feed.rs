//! What the server tells everybody: the board, who is online and, to a follower, the canvas.

use tracing::{debug, info};

use super::link::Link;
use crate::model::{Board, Canvas, Invitation, Moment, Online, Pixel, RunId, Snapshot, Template};
use crate::wire::{ClientMessage, Malformed, Resume, Welcome};

/// How far following has come on the present connection.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Following {
    #[default]
    No,
    Waiting,
    Streaming,
}

/// The client's copy of the canvas. It holds confirmed pixels and nothing else.
struct Replica {
    canvas: Canvas,
    reached: Resume,
}

#[derive(Default)]
pub struct Feed {
    board: Option<Board>,
    boards_received: u64,
    pub(super) run: RunId,
    pub(super) online: Online,
    pub(super) invitation: Option<Invitation>,
    /// The feed's position when the present connection was welcomed.
    position_at_welcome: u64,
    following: Following,
    replica: Option<Replica>,
    template: Option<Template>,
}

impl Feed {
    pub fn board(&self) -> Option<&Board> {
        self.board.as_ref()
    }

    /// It changes with each admin command and each connection, after which any answer may be out of date.
    pub fn boards_received(&self) -> u64 {
        self.boards_received
    }

    pub fn canvas(&self) -> Option<&Canvas> {
        self.replica.as_ref().map(|replica| &replica.canvas)
    }

    /// The player's team's template, or else, for a follower, the one that the host shares.
    pub fn template(&self) -> Option<&Template> {
        self.template.as_ref()
    }

    pub fn online(&self) -> Online {
        self.online
    }

    /// The ways to join.
    pub fn invitation(&self) -> Option<&Invitation> {
        self.invitation.as_ref()
    }

    /// How many pixels the canvas's history is known to hold.
    pub fn position(&self) -> u64 {
        let streamed = (self.following == Following::Streaming).then(|| self.canvas_position());
        streamed.unwrap_or(0).max(self.position_at_welcome)
    }

    /// How many of those the copy of the canvas has had.
    pub fn canvas_position(&self) -> u64 {
        self.replica.as_ref().map_or(0, |replica| replica.reached.position)
    }

    /// Whether a follower has all that was placed before it connected.
    pub(super) fn has_caught_up(&self) -> bool {
        match self.following {
            Following::No => true,
            Following::Waiting => false,
            Following::Streaming => self.canvas_position() >= self.position_at_welcome,
        }
    }

    pub(super) fn follow(&mut self, link: &mut Link) {
        if self.following == Following::No {
            self.following = Following::Waiting;
            self.send_follow(link);
        }
    }

    pub(super) fn send_follow(&self, link: &mut Link) {
        if self.following == Following::Waiting {
            link.send(&ClientMessage::Follow {
                resume: self.replica.as_ref().map(|it| it.reached),
            });
        }
    }

    /// Returns whether another canvas has taken the place of the last.
    pub(super) fn handle_welcome(&mut self, welcome: Welcome, now: Moment) -> bool {
        let (board, position) = (welcome.board.received(now), welcome.position);
        info!(position, "connected");
        let is_other = self.board.take().is_some_and(|old| !is_same_canvas(&old, &board));
        self.replica.take_if(|_| is_other);
        (self.run, self.online, self.position_at_welcome) = (welcome.run, welcome.online, position);
        self.template = None;
        self.set_board(board);
        is_other
    }

    pub(super) fn handle_board(&mut self, board: Board) -> Result<(), Malformed> {
        self.board().filter(|old| is_same_canvas(old, &board)).ok_or(Malformed::OutOfTurn)?;
        self.set_board(board);
        Ok(())
    }

    pub(super) fn handle_template(&mut self, template: Option<Template>) {
        let suits =
            |it: &Template| self.board().is_some_and(|board| it.image().suits(&board.palette));
        self.template = template.filter(suits);
    }

    pub(super) fn handle_snapshot(&mut self, snapshot: &Snapshot) -> Result<(), Malformed> {
        let board = self.board.as_mut().filter(|_| self.following != Following::No);
        let board = board.ok_or(Malformed::OutOfTurn)?;
        let reached = Resume { run: self.run, position: snapshot.position };
        let canvas = snapshot.unpack(board.palette.len()).map_err(Malformed::content)?;
        self.replica = Some(Replica { canvas, reached });
        debug!(position = snapshot.position, bytes = snapshot.zlib.len(), "loaded a snapshot");
        (board.size, self.following) = (snapshot.size, Following::Streaming);
        Ok(())
    }

    pub(super) fn handle_resumed(&mut self) -> Result<(), Malformed> {
        debug!("resumed the feed");
        self.replica.as_ref().ok_or(Malformed::OutOfTurn)?;
        self.following = Following::Streaming;
        Ok(())
    }

    pub(super) fn handle_pixel(&mut self, pixel: Pixel) -> Result<(), Malformed> {
        let (Some(board), Some(Replica { canvas, reached }), Following::Streaming) =
            (&self.board, &mut self.replica, self.following)
        else {
            return Err(Malformed::OutOfTurn);
        };
        if !board.palette.contains(pixel.color) || canvas.set(pixel).is_none() {
            return Err(Malformed::content("a pixel does not fit the canvas"));
        }
        reached.position = reached.position.saturating_add(1);
        Ok(())
    }

    pub(super) fn handle_lost(&mut self) {
        if self.following == Following::Streaming {
            self.following = Following::Waiting;
        }
    }

    /// A follower's board changes its size only with the snapshot, so that it always fits the canvas.
    fn set_board(&mut self, board: Board) {
        self.boards_received += 1;
        self.board = Some(Board { size: self.canvas().map_or(board.size, Canvas::size), ..board });
    }
}

fn is_same_canvas(one: &Board, other: &Board) -> bool {
    one.id == other.id && one.palette == other.palette
}
