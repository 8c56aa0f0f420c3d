//! Sending pictures to a page in pieces.
//!
//! A browser hands over only whole messages, so one long message would look like silence. The page
//! acknowledges each piece, and few are on their way at a time, so that on a slow link pixels, pings
//! and questions do not wait behind a whole picture.

use axum::body::Bytes;

use super::messages::BinaryKind;
use crate::model::limits;

/// What is left to send of the latest canvas and the latest template.
#[derive(Default)]
pub struct Pieces {
    canvas: Bytes,
    template: Bytes,
    unacknowledged: usize,
}

impl Pieces {
    /// Takes the place of any canvas that is not sent yet.
    pub fn set_canvas(&mut self, zlib: Bytes) {
        self.canvas = zlib;
    }

    pub fn set_template(&mut self, zlib: Bytes) {
        self.template = zlib;
    }

    /// Returns whether there was a piece to acknowledge.
    pub fn handle_acknowledgement(&mut self) -> bool {
        self.unacknowledged.checked_sub(1).map(|fewer| self.unacknowledged = fewer).is_some()
    }

    /// The next binary message, if the page has room for one.
    pub fn poll(&mut self) -> Option<Bytes> {
        let (kind, unsent) =
            [(BinaryKind::Canvas, &mut self.canvas), (BinaryKind::Template, &mut self.template)]
                .into_iter()
                .find(|(_, unsent)| !unsent.is_empty())
                .filter(|_| self.unacknowledged < limits::PIECES_IN_FLIGHT)?;
        self.unacknowledged += 1;
        let piece = unsent.split_to(unsent.len().min(limits::PIECE_BYTES));
        Some([&[kind as u8][..], &piece].concat().into())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_piece_goes_out_for_each_that_has_arrived_and_a_new_canvas_replaces_the_old() {
        let mut pieces = Pieces::default();
        assert!(!pieces.handle_acknowledgement());
        pieces.set_template(Bytes::from_static(b"template"));
        pieces.set_canvas(vec![7; 1 << 20].into());
        let first = Vec::from_iter(std::iter::from_fn(|| pieces.poll()).map(|it| it.len()));
        assert_eq!(first, [1 + limits::PIECE_BYTES; limits::PIECES_IN_FLIGHT]);

        pieces.set_canvas(Bytes::from_static(b"new"));
        for expected in [&b"\x01new"[..], b"\x02template"] {
            assert_eq!(pieces.poll(), None);
            assert!(pieces.handle_acknowledgement());
            assert_eq!(pieces.poll().unwrap(), expected);
        }
    }
}
