//! As much of a terminal as it takes to see its pictures.

use std::collections::BTreeMap;

use base64::prelude::{BASE64_STANDARD, Engine};

pub const CELL: (usize, usize) = (5, 11);

/// Colours by the column and row of their dots.
pub type Dots = BTreeMap<(usize, usize), [u8; 3]>;

#[derive(Default)]
pub struct Emulator {
    cursor: (usize, usize),
    sixels: Dots,
    tiles: BTreeMap<usize, Dots>,
    /// The id and the data of a tile that has come in part.
    coming: Option<(usize, String)>,
    /// How many queries for its status it has yet to answer.
    pub queries: usize,
}

impl Emulator {
    pub fn dots(&self) -> Dots {
        self.tiles.values().flatten().chain(&self.sixels).map(|(&at, &color)| (at, color)).collect()
    }

    pub fn process(&mut self, bytes: &[u8]) {
        for piece in str::from_utf8(bytes).unwrap().split('\x1b').filter(|it| !it.is_empty()) {
            match piece.split_at_checked(1) {
                Some(("_", command)) => self.kitty(&command[1..]),
                Some(("P", data)) => self.sixel(data),
                Some(("[", rest)) => {
                    let (sequence, text) =
                        rest.split_at(rest.find(|c: char| c.is_ascii_alphabetic()).unwrap() + 1);
                    self.control(sequence);
                    self.write(text);
                }
                Some(("]", _)) => {}
                _ => self.write(piece.trim_start_matches('\\')),
            }
        }
    }

    fn control(&mut self, sequence: &str) {
        match (numbers(sequence).as_slice(), sequence.chars().last().unwrap()) {
            ([row, column], 'H') => self.cursor = (column - 1, row - 1),
            ([columns], 'C') => self.cursor.0 += columns,
            ([2], 'J') => (self.sixels, self.tiles) = Default::default(),
            ([5], 'n') => self.queries += 1,
            _ => {}
        }
    }

    /// Text erases sixels, and not kitty's pictures.
    fn write(&mut self, text: &str) {
        for _ in text.chars() {
            let (left, top) = self.origin();
            for dot in (0..CELL.0 * CELL.1).map(|it| (left + it % CELL.0, top + it / CELL.0)) {
                self.sixels.remove(&dot);
            }
            self.cursor.0 += 1;
        }
    }

    fn origin(&self) -> (usize, usize) {
        (self.cursor.0 * CELL.0, self.cursor.1 * CELL.1)
    }

    fn kitty(&mut self, command: &str) {
        let (keys, data) = command.split_once(';').unwrap_or((command, ""));
        let keys = BTreeMap::from_iter(keys.split(',').filter_map(|it| it.split_once('=')));
        let id = keys.get("i").map(|it| it.parse().unwrap());
        match (keys.get("a").copied(), id) {
            (Some("d"), Some(id)) => _ = self.tiles.remove(&id),
            (Some("d"), None) => self.tiles.clear(),
            (Some("T"), Some(id)) => self.coming = Some((id, data.to_owned())),
            _ => self.coming.iter_mut().for_each(|it| it.1 += data),
        }
        if let Some((id, data)) = self.coming.take_if(|_| keys["m"] == "0") {
            let (image, (left, top)) = (
                image::load_from_memory(&BASE64_STANDARD.decode(data).unwrap())
                    .unwrap()
                    .into_rgba8(),
                self.origin(),
            );
            let shown = image.enumerate_pixels().filter(|(.., color)| color[3] > 0);
            self.tiles.insert(
                id,
                shown
                    .map(|(x, y, it)| {
                        ((left + x as usize, top + y as usize), [it[0], it[1], it[2]])
                    })
                    .collect(),
            );
        }
    }

    fn sixel(&mut self, data: &str) {
        let ((left, mut top), mut x, mut palette) = (self.origin(), 0, BTreeMap::new());
        for part in data.split('#').skip(1) {
            let (head, body) = part.split_at(
                part.find(|c: char| !c.is_ascii_digit() && c != ';').unwrap_or(part.len()),
            );
            if let [number, 2, red, green, blue] = numbers(head)[..] {
                palette.insert(number, [red, green, blue].map(|it| ((it * 255 + 50) / 100) as u8));
            }
            let mut count = 0;
            for byte in body.bytes() {
                match byte {
                    b'!' => {}
                    b'0'..=b'9' => count = count * 10 + usize::from(byte - b'0'),
                    b'$' => x = 0,
                    b'-' => (x, top) = (0, top + 6),
                    _ => {
                        for _ in 0..std::mem::take(&mut count).max(1) {
                            for bit in (0..6).filter(|bit| (byte - b'?') >> bit & 1 == 1) {
                                self.sixels
                                    .insert((left + x, top + bit), palette[&numbers(head)[0]]);
                            }
                            x += 1;
                        }
                    }
                }
            }
        }
    }
}

fn numbers(text: &str) -> Vec<usize> {
    text.split(|c: char| !c.is_ascii_digit()).filter_map(|it| it.parse().ok()).collect()
}
