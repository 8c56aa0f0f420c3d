//! Sending pictures in pieces, to a client that has asked for that.
//!
//! The client acknowledges each piece, and few are on their way at a time, so that on a slow link
//! pixels, pings and questions do not wait behind a whole picture. A download that was cut off goes on
//! from where it was, if the picture is still the same.

use std::sync::Arc;

use crate::model::limits;
use crate::wire::ServerMessage;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Picture {
    Canvas,
    Template,
}

/// The start of a frame, which the client has from an earlier connection.
#[derive(Clone, Copy)]
pub struct Held {
    pub tag: u32,
    pub bytes: u32,
}

/// Tells pictures apart without reading them through. A frame starts with its length and the picture's
/// position or area, and ends with zlib's checksum of the pixels.
fn tag_of(frame: &[u8]) -> u32 {
    let end = frame.len().min(32);
    crc32fast::hash(&[&frame[..end], &frame[frame.len() - end..]].concat())
}

struct Unsent {
    frame: Arc<[u8]>,
    from: usize,
}

#[derive(Default)]
pub struct Pieces {
    /// By [`Picture`].
    unsent: [Option<Unsent>; 2],
    held: [Option<Held>; 2],
    unacknowledged: usize,
}

impl Pieces {
    pub fn set_held(&mut self, picture: Picture, held: Held) {
        self.held[picture as usize] = Some(held);
    }

    /// How many of a frame's bytes the client has.
    pub fn held_of(&self, picture: Picture, frame: &[u8]) -> usize {
        let held = self.held[picture as usize].filter(|it| it.tag == tag_of(frame));
        held.map_or(0, |it| frame.len().min(it.bytes as usize))
    }

    /// Takes a frame in place of what is left of the last of its kind. Returns the message that says so.
    pub fn start(&mut self, picture: Picture, frame: &Arc<[u8]>) -> ServerMessage {
        let from = self.held_of(picture, frame);
        self.held[picture as usize] = None;
        self.unsent[picture as usize] = Some(Unsent { frame: Arc::clone(frame), from });
        ServerMessage::Download {
            bytes: frame.len() as u32,
            is_template: picture == Picture::Template,
            tag: tag_of(frame),
            from: from as u32,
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

    #[test]
    fn a_download_goes_on_only_if_it_is_of_the_same_frame() {
        let cases =
            [("old frame", 4, "frame"), ("new frame", 4, "new frame"), ("old frame", 99, "")];
        for (frame, bytes, rest) in cases {
            let mut pieces = Pieces::default();
            pieces.set_held(Picture::Canvas, Held { tag: tag_of(b"old frame"), bytes });
            pieces.start(Picture::Canvas, &frame.as_bytes().into());
            let piece = ServerMessage::Piece { bytes: rest.into(), is_template: false };
            assert_eq!(pieces.poll(), Some(piece));
        }
    }
}
