//! The cursor, and the two presses or two clicks that it takes to place a pixel.

use std::time::Duration;

use crate::model::{Moment, Position, earliest, limits};

/// Terminals report a held key as presses: the first repeat within this time, and the rest within
/// the next of each other. After a placement, Enters that keep to that rhythm are the same hold.
const FIRST_REPEAT: Duration = Duration::from_millis(750);
const NEXT_REPEAT: Duration = Duration::from_millis(300);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CursorState {
    /// The cursor follows the mouse.
    Hovering,
    /// Clicked once, or jumped to.
    Selected,
    /// Enter pressed once.
    Armed,
}

pub struct Cursor {
    position: Position,
    selected_until: Option<Moment>,
    /// Whether a click made the selection. After a jump, the next click must not place a pixel.
    clicked: bool,
    armed_until: Option<Moment>,
    enter_held_until: Option<Moment>,
    /// Until when others are shown this pixel as the player's intent.
    intent_until: Option<Moment>,
}

impl Cursor {
    pub fn new(position: Position) -> Self {
        Self {
            position,
            selected_until: None,
            clicked: false,
            armed_until: None,
            enter_held_until: None,
            intent_until: None,
        }
    }

    pub fn position(&self) -> Position {
        self.position
    }

    pub fn state(&self, now: Moment) -> CursorState {
        if self.armed_until >= Some(now) {
            CursorState::Armed
        } else if self.selected_until >= Some(now) {
            CursorState::Selected
        } else {
            CursorState::Hovering
        }
    }

    pub fn was_clicked(&self, now: Moment) -> bool {
        self.clicked && self.selected_until >= Some(now)
    }

    /// The pixel that was chosen on purpose, if the cursor is still on it. The intent does not
    /// expire while the player is locked.
    pub fn intent(&mut self, is_locked: bool, now: Moment) -> Option<Position> {
        let until = self.intent_until.as_mut().filter(|until| **until >= now)?;
        if is_locked {
            *until = now + limits::INTENT_SHOWN;
        }
        Some(self.position)
    }

    /// When the selection, the arming or the intent next expires.
    pub fn deadline(&self, now: Moment) -> Option<Moment> {
        let just_after = |until: Moment| (until >= now).then(|| until + Duration::from_millis(1));
        earliest(
            [self.armed_until, self.selected_until, self.intent_until]
                .map(|it| it.and_then(just_after)),
        )
    }

    pub fn hover(&mut self, position: Position, now: Moment) {
        if self.state(now) == CursorState::Hovering && position != self.position {
            self.move_to(position);
        }
    }

    pub fn move_to(&mut self, position: Position) {
        self.position = position;
        self.deselect();
    }

    pub fn jump(&mut self, position: Position, now: Moment) {
        self.move_to(position);
        (self.selected_until, self.clicked) = (Some(now + limits::ARMED), false);
        self.intent_until = Some(now + limits::INTENT_SHOWN);
    }

    /// Returns whether this is the second click.
    pub fn click(&mut self, position: Position, now: Moment) -> bool {
        let is_second = position == self.position && self.was_clicked(now);
        self.jump(position, now);
        (self.clicked, self.enter_held_until) = (!is_second, None);
        is_second
    }

    /// Returns whether this is the second press.
    pub fn press_enter(&mut self, now: Moment) -> bool {
        if self.enter_held_until >= Some(now) {
            self.enter_held_until = self.enter_held_until.max(Some(now + NEXT_REPEAT));
            return false;
        }
        let is_second = self.state(now) == CursorState::Armed;
        self.clicked &= !is_second;
        (self.armed_until, self.intent_until) =
            ((!is_second).then(|| now + limits::ARMED), Some(now + limits::INTENT_SHOWN));
        is_second
    }

    /// Ignores Enter for as long as it repeats, since the key may still be held down.
    pub fn ignore_repeated_enter(&mut self, now: Moment) {
        self.enter_held_until = Some(now + FIRST_REPEAT);
    }

    /// A terminal stops repeating Enter when another key is pressed.
    pub fn press_other_key(&mut self) {
        self.enter_held_until = None;
    }

    pub fn disarm(&mut self) {
        self.armed_until = None;
    }

    pub fn deselect(&mut self) {
        (self.armed_until, self.selected_until, self.intent_until) = (None, None, None);
    }
}
