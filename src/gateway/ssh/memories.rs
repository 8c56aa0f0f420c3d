//! The views and colours of guests who have left, by their keys, for as long as the server runs.

use std::collections::VecDeque;
use std::sync::{Mutex, PoisonError};

use crate::model::Token;
use crate::tui::{Memory, RemoteTerminal};

/// Past this many guests, the one who left first is forgotten.
const MOST_GUESTS: usize = 4096;

#[derive(Default)]
pub struct Memories(Mutex<VecDeque<(Token, Memory)>>);

impl Memories {
    pub fn get(&self, key: Token) -> Memory {
        let guests = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        guests.iter().find(|it| it.0 == key).map(|it| it.1.clone()).unwrap_or_default()
    }

    fn keep(&self, key: Token, memory: Memory) {
        let mut guests = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        guests.retain(|it| it.0 != key);
        guests.truncate(MOST_GUESTS - 1);
        guests.push_front((key, memory));
    }
}

/// Holds a guest's terminal, and keeps its memory however the visit ends.
pub struct Visit<'a> {
    pub memories: &'a Memories,
    pub key: Option<Token>,
    pub terminal: Option<RemoteTerminal>,
}

impl Drop for Visit<'_> {
    fn drop(&mut self) {
        if let (Some(key), Some(terminal)) = (self.key, &self.terminal) {
            self.memories.keep(key, terminal.memory());
        }
    }
}
