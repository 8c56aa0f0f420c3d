//! QR codes, as modules, as rows of text and as SVG.

use qrcode::render::svg;
use qrcode::{Color, EcLevel};

/// The light border, in modules. It is half of what the standard asks for, which phones accept.
const MARGIN: usize = 2;

pub struct QrCode(qrcode::QrCode);

impl QrCode {
    /// `None` if `text` is too long for a QR code.
    pub fn new(text: &str) -> Option<Self> {
        qrcode::QrCode::with_error_correction_level(text, EcLevel::L).ok().map(Self)
    }

    /// The number of modules along each side, with the border.
    pub fn side(&self) -> usize {
        self.0.width() + 2 * MARGIN
    }

    /// Whether a module is dark. The border, and everything beyond it, is light.
    pub fn is_dark(&self, x: usize, y: usize) -> bool {
        let inside = MARGIN..MARGIN + self.0.width();
        inside.contains(&x)
            && inside.contains(&y)
            && self.0[(x - MARGIN, y - MARGIN)] == Color::Dark
    }

    /// Half blocks with two modules in each character, to be written light on dark.
    pub fn text_rows(&self) -> Vec<String> {
        let cell = |x, y| match (self.is_dark(x, y), self.is_dark(x, y + 1)) {
            (false, false) => '█',
            (false, true) => '▀',
            (true, false) => '▄',
            (true, true) => ' ',
        };
        let row = |y| (0..self.side()).map(|x| cell(x, y)).collect();
        (0..self.side()).step_by(2).map(row).collect()
    }

    pub fn to_svg(&self) -> String {
        self.0.render::<svg::Color>().build()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_text_starts_with_the_border_and_a_finder_pattern() {
        let rows = QrCode::new("http://192.0.2.7:7523").unwrap().text_rows();
        let corner = rows[..5].iter().map(|row| String::from_iter(row.chars().take(10)));
        assert_eq!(
            Vec::from_iter(corner),
            ["██████████", "██ ▄▄▄▄▄ █", "██ █   █ █", "██ █▄▄▄█ █", "██▄▄▄▄▄▄▄█"]
        );
        assert_eq!((rows[0].chars().count(), rows.len()), (29, 15));
        assert!(QrCode::new(&"x".repeat(3000)).is_none());
    }
}
