//! What the layers say about their keys and modes, collected before each frame.

use ratatui::text::Line;

/// A key, and what it does.
pub type KeyHint = (&'static str, &'static str);

/// The help lists its keys in this order, whichever layers they belong to.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Topic {
    Placing,
    Color,
    Moving,
    Program,
    Viewing,
    Players,
    Template,
    Aids,
    More,
}

#[derive(Default)]
pub struct Legend {
    /// What the picture's colours mean, ahead of the keys on the hint line.
    pub caption: Line<'static>,
    /// Keys that are of use only for now, such as undo. They come first on the hint line.
    pub passing_hints: Vec<KeyHint>,
    /// The rest of the hint line.
    pub hints: Vec<KeyHint>,
    /// The modes that are on, from right to left. Each names the key that switches it off.
    pub badges: Vec<String>,
    help: Vec<(Topic, &'static [KeyHint])>,
}

impl Legend {
    /// Empties the lists, and keeps their memory for the next frame.
    pub fn clear(&mut self) {
        self.replace_hints(&[]);
        self.badges.clear();
        self.help.clear();
    }

    /// Takes the whole hint line from the layers below.
    pub fn replace_hints(&mut self, hints: &[KeyHint]) {
        self.caption = Line::default();
        self.passing_hints.clear();
        self.hints.clear();
        self.hints.extend(hints);
    }

    pub fn hint_line(&self) -> Vec<KeyHint> {
        [&self.passing_hints[..], &self.hints].concat()
    }

    pub fn add_help(&mut self, topic: Topic, keys: &'static [KeyHint]) {
        let index = self.help.partition_point(|&(other, _)| other <= topic);
        self.help.insert(index, (topic, keys));
    }

    pub fn help(&self) -> Vec<KeyHint> {
        self.help.iter().flat_map(|&(_, keys)| keys).copied().collect()
    }
}
