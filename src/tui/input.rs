//! Keys and mouse actions, independent of the library that reads them.

use ratatui::layout::{Position as Cell, Size};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Input {
    Key(Key),
    Mouse(Mouse, Pointer),
    /// One character of a paste. It is never a control character.
    Pasted(char),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Char(char),
    Ctrl(char),
    Arrow(Direction),
    ShiftArrow(Direction),
    Enter,
    Escape,
    Backspace,
    Tab,
    Home,
    End,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mouse {
    Move,
    Press,
    Drag,
    Release,
    RightPress,
    Wheel(Direction),
    CtrlWheel(Direction),
}

/// Where the mouse is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Pointer {
    pub cell: Cell,
    /// The dot within the cell. It is the first where the terminal reports only cells.
    pub dot: (u16, u16),
}

impl Pointer {
    /// At a dot of the window, or as near to it as cells of this size reach.
    pub fn at_dot((x, y): (i32, i32), cell: Size) -> Self {
        let [x, y] = [x, y].map(|dot| dot.clamp(0, u16::MAX.into()) as u16);
        Self {
            cell: Cell::new(x / cell.width, y / cell.height),
            dot: (x % cell.width, y % cell.height),
        }
    }
}

impl<T: Into<Cell>> From<T> for Pointer {
    fn from(cell: T) -> Self {
        Self { cell: cell.into(), dot: (0, 0) }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    Left,
    Right,
    Up,
    Down,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Modifiers {
    pub shift: bool,
    pub control: bool,
}

/// What a screen asks of its terminal.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    Bell,
    Repaint,
    Suspend,
    Rematch,
    Quit,
}

impl Command {
    /// The keys that mean the same on every screen.
    pub fn for_key(key: Key) -> Option<Self> {
        match key {
            Key::Char('q' | 'Q') | Key::Ctrl('c') => Some(Self::Quit),
            Key::Ctrl('z') => Some(Self::Suspend),
            Key::Ctrl('l') => Some(Self::Repaint),
            _ => None,
        }
    }
}

impl Direction {
    /// The step `distance` long in this direction.
    pub fn times(self, distance: i32) -> (i32, i32) {
        match self {
            Self::Left => (-distance, 0),
            Self::Right => (distance, 0),
            Self::Up => (0, -distance),
            Self::Down => (0, distance),
        }
    }
}

impl Key {
    pub fn arrow(direction: Direction, modifiers: Modifiers) -> Self {
        if modifiers.shift { Self::ShiftArrow(direction) } else { Self::Arrow(direction) }
    }

    pub fn char(c: char, modifiers: Modifiers) -> Self {
        if modifiers.control { Self::Ctrl(c) } else { Self::Char(c) }
    }

    /// The key that a line of hints calls this.
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "Enter" => Some(Self::Enter),
            "Esc" => Some(Self::Escape),
            "Tab" => Some(Self::Tab),
            "Space" => Some(Self::Char(' ')),
            letter => letter.parse().ok().map(Self::Char),
        }
    }

    /// The Latin key in the same place, for a letter of the usual Russian, Greek or Hebrew layout.
    /// A terminal reports only the letter.
    pub fn by_place(self) -> Self {
        const LAYOUTS: [(&str, &str); 3] = [
            ("йцукенгшщзфывапролдячсмитьбюі", "qwertyuiopasdfghjklzxcvbnm,.s"),
            ("ςερτυθιοπασδφγηξκλζχψωβνμ", "wertyuiopasdfghjklzxcvbnm"),
            ("קראטוןםפשדגכעיחלךזסבהנמצ", "ertyuiopasdfghjklzxcvbnm"),
        ];
        let latin = |letter: char| {
            let small = letter.to_lowercase().next().unwrap_or(letter);
            let mut places = LAYOUTS.iter().flat_map(|(own, latin)| own.chars().zip(latin.chars()));
            let Some((_, latin)) = places.find(|&(own, _)| own == small) else { return letter };
            if small == letter { latin } else { latin.to_ascii_uppercase() }
        };
        match self {
            Self::Char(letter) => Self::Char(latin(letter)),
            Self::Ctrl(letter) => Self::Ctrl(latin(letter)),
            other => other,
        }
    }

    /// The entry of a numbered list that the keys 1 to 9 pick, counted from 0.
    pub fn list_index(self) -> Option<usize> {
        match self {
            Self::Char(digit @ '1'..='9') => Some(digit as usize - '1' as usize),
            _ => None,
        }
    }

    /// The step that WASD, hjkl or Shift and an arrow ask for. A capital letter goes further.
    pub fn step(self) -> Option<(i32, i32)> {
        const STRIDE: i32 = 8;
        let c = match self {
            Self::ShiftArrow(direction) => return Some(direction.times(1)),
            Self::Char(c) => c,
            _ => return None,
        };
        let direction = match c.to_ascii_lowercase() {
            'a' | 'h' => Direction::Left,
            'd' | 'l' => Direction::Right,
            'w' | 'k' => Direction::Up,
            's' | 'j' => Direction::Down,
            _ => return None,
        };
        Some(direction.times(if c.is_uppercase() { STRIDE } else { 1 }))
    }
}

impl Mouse {
    /// Shift turns a wheel sideways, as in most programs.
    pub fn wheel(direction: Direction, modifiers: Modifiers) -> Self {
        match direction {
            _ if modifiers.control => Self::CtrlWheel(direction),
            Direction::Up if modifiers.shift => Self::Wheel(Direction::Left),
            Direction::Down if modifiers.shift => Self::Wheel(Direction::Right),
            _ => Self::Wheel(direction),
        }
    }
}

/// Defines `translate`, from a library's event to an [`Input`]. crossterm's and termina's types have
/// the same names, which the caller imports, except for the two that are given as arguments.
macro_rules! define_translate {
    ($modifiers:ident, $escape:ident) => {
        /// Key releases, pastes and all else that the interface has no use for give `None`.
        fn translate(event: Event) -> Option<$crate::tui::input::Input> {
            use $crate::tui::input::{self, Direction, Input, Key, Mouse};
            let held = |flags: $modifiers| input::Modifiers {
                shift: flags.contains($modifiers::SHIFT),
                control: flags.contains($modifiers::CONTROL),
            };
            match event {
                Event::Key(key) if key.kind != KeyEventKind::Release => {
                    let held = held(key.modifiers);
                    Some(Input::Key(match key.code {
                        KeyCode::Char(c) => Key::char(c, held),
                        KeyCode::Left => Key::arrow(Direction::Left, held),
                        KeyCode::Right => Key::arrow(Direction::Right, held),
                        KeyCode::Up => Key::arrow(Direction::Up, held),
                        KeyCode::Down => Key::arrow(Direction::Down, held),
                        KeyCode::Enter => Key::Enter,
                        KeyCode::$escape => Key::Escape,
                        KeyCode::Backspace => Key::Backspace,
                        KeyCode::Tab => Key::Tab,
                        KeyCode::Home => Key::Home,
                        KeyCode::End => Key::End,
                        _ => return None,
                    }))
                }
                Event::Mouse(mouse) => {
                    let held = held(mouse.modifiers);
                    let action = match mouse.kind {
                        MouseEventKind::Moved => Mouse::Move,
                        MouseEventKind::Down(MouseButton::Left) => Mouse::Press,
                        MouseEventKind::Drag(MouseButton::Left) => Mouse::Drag,
                        MouseEventKind::Up(MouseButton::Left) => Mouse::Release,
                        MouseEventKind::Down(MouseButton::Right) => Mouse::RightPress,
                        MouseEventKind::ScrollUp => Mouse::wheel(Direction::Up, held),
                        MouseEventKind::ScrollDown => Mouse::wheel(Direction::Down, held),
                        MouseEventKind::ScrollLeft => Mouse::wheel(Direction::Left, held),
                        MouseEventKind::ScrollRight => Mouse::wheel(Direction::Right, held),
                        _ => return None,
                    };
                    Some(Input::Mouse(action, (mouse.column, mouse.row).into()))
                }
                _ => None,
            }
        }
    };
}

pub(super) use define_translate;
