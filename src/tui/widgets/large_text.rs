//! Text in large letters of half blocks, for a room to read.

use embedded_graphics::geometry::{OriginDimensions, Point};
use embedded_graphics::image::GetPixel;
use embedded_graphics::mono_font::{
    MonoFont, iso_8859_1, iso_8859_2, iso_8859_5, iso_8859_7, iso_8859_9, iso_8859_15,
};

use super::wrap;
use crate::tui::charset::nearest_ascii;

/// One size of letters, in the fonts of several alphabets: Latin, Cyrillic and Greek.
#[derive(Clone, Copy)]
pub struct Font([&'static MonoFont<'static>; 6]);

macro_rules! font {
    ($name:ident) => {
        Font([
            &iso_8859_1::$name,
            &iso_8859_2::$name,
            &iso_8859_5::$name,
            &iso_8859_7::$name,
            &iso_8859_9::$name,
            &iso_8859_15::$name,
        ])
    };
}

impl Font {
    pub const LARGEST_FIRST: [Self; 4] =
        [font!(FONT_7X13_BOLD), font!(FONT_6X10), font!(FONT_5X8), font!(FONT_4X6)];

    /// How many columns a letter takes.
    pub fn letter_width(self) -> u16 {
        self.0[0].character_size.width as u16
    }

    pub fn has_all(self, text: &str) -> bool {
        text.chars().all(|letter| self.glyph(letter).is_some())
    }

    /// The rows of cells for `text`, wrapped to `width`. The rows of one line are equally long.
    pub fn rows(self, text: &str, width: u16) -> Vec<String> {
        let (columns, dots) = (self.letter_width(), self.0[0].character_size.height);
        let mut rows = Vec::new();
        for line in wrap(text, width / columns) {
            let glyphs = Vec::from_iter(line.chars().filter_map(|letter| self.glyph(letter)));
            for y in (0..dots).step_by(2) {
                let cells =
                    |glyph: &Glyph| Vec::from_iter((0..columns.into()).map(|x| glyph.cell(x, y)));
                rows.push(glyphs.iter().flat_map(cells).collect());
            }
        }
        rows
    }

    /// A sign that no font has, such as a curly quote, takes the nearest in ASCII.
    fn glyph(self, letter: char) -> Option<Glyph> {
        [letter, nearest_ascii(letter)].into_iter().find_map(|candidate| {
            self.0.into_iter().find_map(|font| {
                // A font gives its question mark for whatever it lacks.
                let index = font.glyph_mapping.index(candidate);
                let is_there = letter == '?' || index != font.glyph_mapping.index('?');
                is_there.then_some(Glyph { font, index: index as u32 })
            })
        })
    }
}

struct Glyph {
    font: &'static MonoFont<'static>,
    index: u32,
}

impl Glyph {
    /// The half blocks for a dot and the one below it.
    fn cell(&self, x: u32, y: u32) -> char {
        match (self.is_set(x, y), self.is_set(x, y + 1)) {
            (true, true) => '█',
            (true, false) => '▀',
            (false, true) => '▄',
            (false, false) => ' ',
        }
    }

    /// A font's glyphs lie in one image, row by row.
    fn is_set(&self, x: u32, y: u32) -> bool {
        let (image, size) = (self.font.image, self.font.character_size);
        let per_row = image.size().width / size.width;
        let (left, top) = (self.index % per_row * size.width, self.index / per_row * size.height);
        let dot = image.pixel(Point::new((left + x) as i32, (top + y) as i32));
        y < size.height && dot.is_some_and(|color| color.is_on())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn european_letters_are_drawn_and_others_are_not() {
        let font = Font::LARGEST_FIRST[3];
        assert_eq!(font.rows("HI", 80), ["█ █ ▀█▀ ", "█▀█  █  ", "▀ ▀ ▀▀▀ "]);
        assert_eq!(font.rows("HI HI", 16).len(), 6);
        for text in ["Who’s “Zoë” – Łódź?", "Москва", "Αθήνα", "İşçi œuf €"]
        {
            assert!(font.has_all(text), "{text}");
        }
        assert!(!font.has_all("東京"));
    }
}
