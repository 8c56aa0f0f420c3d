//! The codes that people read off one screen and type on another.

use std::fmt;

/// No two of these are easily mistaken, in print or across a room.
const CHARACTERS: &[u8] = b"ACEFHJKLQRUWXY3479";

/// A character for each byte.
pub fn spell(bytes: &[u8]) -> String {
    bytes.iter().map(|&byte| char::from(CHARACTERS[usize::from(byte) % CHARACTERS.len()])).collect()
}

/// Makes a new device a player's. It is a secret until it has been used.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct LinkCode([u8; 8]);

impl LinkCode {
    pub fn new(random: [u8; 8]) -> Self {
        Self(random.map(|byte| byte % CHARACTERS.len() as u8))
    }

    /// In any letter case, and with any spaces and dashes.
    pub fn parse(typed: &str) -> Option<Self> {
        let number = |c: char| {
            CHARACTERS
                .iter()
                .position(|&it| char::from(it) == c.to_ascii_uppercase())
                .map(|it| it as u8)
        };
        let numbers = typed.chars().filter(|c| c.is_alphanumeric()).map(number);
        numbers.collect::<Option<Vec<u8>>>()?.try_into().ok().map(Self)
    }
}

impl fmt::Display for LinkCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}-{}", spell(&self.0[..4]), spell(&self.0[4..]))
    }
}

impl fmt::Debug for LinkCode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("LinkCode(secret)")
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_code_is_read_however_it_is_typed() {
        let code = LinkCode::new([6, 16, 9, 12, 15, 18, 19, 20]);
        assert_eq!(code.to_string(), "K7RX-4ACE");
        for typed in ["K7RX-4ACE", "k7rx4ace", " k7rx – 4ace\n"] {
            assert_eq!(LinkCode::parse(typed), Some(code), "{typed}");
        }
        for typed in ["", "K7RX", "K7RX-4ACEA", "K7RX-4AC0", "K7RX-4ACÉ"] {
            assert_eq!(LinkCode::parse(typed), None, "{typed}");
        }
    }
}
