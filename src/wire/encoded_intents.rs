//! Making many `Intents` frames from intents that are each encoded once.

use super::frame::LENGTH_BYTES;
use crate::model::Position;

/// That of [`ServerMessage::Intents`](super::ServerMessage::Intents).
const VARIANT: u8 = 15;

pub struct EncodedIntents {
    bytes: Vec<u8>,
    /// Where each starts in `bytes`, and then where the last ends.
    starts: Vec<u32>,
}

impl EncodedIntents {
    pub fn new<'a>(intents: impl IntoIterator<Item = (&'a str, Position)>) -> Self {
        let (mut bytes, mut starts) = (Vec::new(), vec![0]);
        for intent in intents {
            append(&intent, &mut bytes);
            starts.push(bytes.len() as u32);
        }
        Self { bytes, starts }
    }

    /// The frame that lists those at `indices`.
    pub fn frame(&self, indices: &[usize]) -> Vec<u8> {
        let intents = || indices.iter().map(|&index| self.get(index));
        let mut head = Vec::new();
        append(&(VARIANT, indices.len()), &mut head);
        let length = head.len() + intents().map(<[u8]>::len).sum::<usize>();
        let mut frame = Vec::with_capacity(LENGTH_BYTES + length);
        append(&length, &mut frame);
        frame.extend(head);
        intents().for_each(|intent| frame.extend_from_slice(intent));
        frame
    }

    fn get(&self, index: usize) -> &[u8] {
        &self.bytes[self.starts[index] as usize..self.starts[index + 1] as usize]
    }
}

impl Default for EncodedIntents {
    fn default() -> Self {
        Self::new([])
    }
}

fn append(value: &impl serde::Serialize, out: &mut Vec<u8>) {
    postcard::to_io(value, out).expect("it is plain data, and a Vec takes any length");
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::{Intent, Name};
    use crate::wire::{ServerMessage, encode};

    #[test]
    fn a_frame_is_that_of_the_message() {
        let intent = |x: u16| Intent {
            name: Name::lossy(&"é".repeat(x.into())),
            position: Position { x, y: 300 },
        };
        let intents = Vec::from_iter((0..200).map(intent));
        let encoded = EncodedIntents::new(intents.iter().map(|it| (it.name.as_str(), it.position)));
        for indices in [vec![], vec![0], vec![199, 3, 70], (0..200).collect()] {
            let listed = indices.iter().map(|&index| intents[index].clone()).collect();
            assert_eq!(encoded.frame(&indices), encode(&ServerMessage::Intents(listed)));
        }
    }
}
