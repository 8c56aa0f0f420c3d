//! Sending pictures in pieces, to a client that has asked for that.
//!
//! The client acknowledges each piece, and few are on their way at a time, so that on a slow link
//! pixels, pings and questions do not wait behind a whole picture.

use std::sync::Arc;

use crate::model::limits;
use crate::wire::ServerMessage;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Picture {
    Canvas,
    Template,
}

struct Unsent {
    frame: Arc<[u8]>,
    from: usize,
}

#[derive(Default)]
pub struct Pieces {
    /// By [`Picture`].
    unsent: [Option<Unsent>; 2],
    unacknowledged: usize,
}

impl Pieces {
    /// Takes a frame in place of what is left of the last of its kind. Returns the message that says so.
    pub fn start(&mut self, picture: Picture, frame: &Arc<[u8]>) -> ServerMessage {
        self.unsent[picture as usize] = Some(Unsent { frame: Arc::clone(frame), from: 0 });
        ServerMessage::Download {
            bytes: frame.len() as u32,
            is_template: picture == Picture::Template,
        }
    }

    /// Returns whether there was a piece to acknowledge.
    pub fn handle_acknowledgement(&mut self) -> bool {
        self.unacknowledged.checked_sub(1).map(|fewer| self.unacknowledged = fewer).is_some()
    }

    /// The next piece, if the client has room for one. The canvas goes first.
    pub fn poll(&mut self) -> Option<ServerMessage> {
        if self.unacknowledged >= limits::PIECES_IN_FLIGHT {
            return None;
        }
        let index = self.unsent.iter().position(Option::is_some)?;
        let Unsent { frame, from } = self.unsent[index].take()?;
        let to = frame.len().min(from + limits::PIECE_BYTES);
        let bytes = frame[from..to].to_vec();
        self.unsent[index] = (to < frame.len()).then_some(Unsent { frame, from: to });
        self.unacknowledged += 1;
        Some(ServerMessage::Piece { bytes, is_template: index == Picture::Template as usize })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_piece_goes_out_for_each_that_has_arrived_and_a_new_canvas_replaces_the_old() {
        let piece =
            |bytes: &[u8], is_template| ServerMessage::Piece { bytes: bytes.into(), is_template };
        let mut pieces = Pieces::default();
        assert!(!pieces.handle_acknowledgement());
        pieces.start(Picture::Template, &b"template"[..].into());
        pieces.start(Picture::Canvas, &vec![7; 1 << 20].into());
        let first = Vec::from_iter(std::iter::from_fn(|| pieces.poll()));
        assert_eq!(first, vec![piece(&[7; limits::PIECE_BYTES], false); limits::PIECES_IN_FLIGHT]);

        pieces.start(Picture::Canvas, &b"new"[..].into());
        for expected in [Some(piece(b"new", false)), Some(piece(b"template", true)), None] {
            assert_eq!(pieces.poll(), None);
            assert!(pieces.handle_acknowledgement());
            assert_eq!(pieces.poll(), expected);
        }
    }
}
