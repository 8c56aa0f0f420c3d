//! The playing screen against a real server, read as a player reads it: text and colours.

mod buzzing;
mod console;
mod devices;
mod drawing;
mod emulator;
mod everyone;
mod explaining;
mod fitting;
mod hosting;
mod past;
mod people;
mod pictures;
mod placing;
mod projecting;
mod queueing;
mod quizzing;
mod templates;
mod together;
mod viewing;

use std::time::Duration;

use ratatui::layout::Rect;
use ratatui::style::Color;

use super::*;
use crate::formats::palette;
use crate::model::{AdminCommand, Area, Invitation, Pixel, Position, Template};
use crate::store::CanvasOptions;
use crate::testing::Room;
use crate::tui::input::{Direction, Key, Mouse};
use crate::tui::widgets::minimap::Minimap;

const WHITE: Color = Color::Rgb(255, 255, 255);
const RED: Color = Color::Rgb(0xE5, 0, 0);
const ORANGE: Color = Color::Rgb(0xE5, 0x95, 0);

fn setup(size: &str, cooldown_s: u64) -> CanvasOptions {
    let cooldown = Some(Duration::from_secs(cooldown_s));
    CanvasOptions { size: size.parse().ok(), cooldown, ..CanvasOptions::new(palette::default()) }
}

fn text_of(screen: &Buffer) -> String {
    let row = |cells: &[ratatui::buffer::Cell]| {
        String::from_iter(cells.iter().map(|it| it.symbol())) + "\n"
    };
    screen.content.chunks(screen.area.width.max(1).into()).map(row).collect()
}

/// One person at a terminal, in a room that others can join.
struct Harness {
    room: Room,
    client: usize,
    play_screen: PlayScreen,
    /// Commands that were not for the session.
    commands: Vec<Command>,
}

impl Harness {
    fn new() -> Self {
        Self::with(&setup("64x40", 10), Options::default())
    }

    fn with(setup: &CanvasOptions, options: Options) -> Self {
        let mut room = Room::new(setup);
        let client = room.player("ana");
        Self::at(room, client, options)
    }

    fn at(mut room: Room, client: usize, options: Options) -> Self {
        room.pass_ms(250);
        let view = ViewContext::of(room.session(client), room.now().moment).unwrap();
        let play_screen =
            PlayScreen::new(options, ColorDepth::True, Rect::new(0, 0, 80, 24).into(), view);
        Self { room, client, play_screen, commands: Vec::new() }
    }

    /// Gives the screen its events and one call, and then sends its requests.
    fn call<T>(&mut self, call: impl FnOnce(&mut PlayScreen, ViewContext) -> T) -> T {
        let now = self.room.now().moment;
        let session = self.room.session_mut(self.client);
        while let Some(event) = session.poll_event() {
            self.play_screen.handle_event(&event, ViewContext::of(session, now).unwrap());
        }
        let result = call(&mut self.play_screen, ViewContext::of(session, now).unwrap());
        self.commands.extend(self.play_screen.send_queued(session, now));
        self.room.settle();
        result
    }

    fn resize(&mut self, width: u16, height: u16) {
        self.call(|play_screen, view| {
            play_screen.handle_resize(Rect::new(0, 0, width, height).into(), view)
        });
    }

    fn keys(&mut self, keys: &[Key]) {
        for &key in keys {
            self.call(|play_screen, view| play_screen.handle_input(Input::Key(key), view));
        }
    }

    fn type_text(&mut self, text: &str) {
        self.keys(&Vec::from_iter(
            text.chars().map(|c| if c == '\n' { Key::Enter } else { Key::Char(c) }),
        ));
    }

    /// Types, and after each key waits for the console's questions to be answered. `\x1b` is Esc.
    fn press(&mut self, text: &str) {
        for c in text.chars() {
            self.keys(&[match c {
                '\n' => Key::Enter,
                '\t' => Key::Tab,
                '\x1b' => Key::Escape,
                '↑' => Key::Arrow(Direction::Up),
                '↓' => Key::Arrow(Direction::Down),
                '→' => Key::Arrow(Direction::Right),
                c => Key::Char(c),
            }]);
            for _ in 0..3 {
                self.screen();
                self.room.pass_ms(100);
            }
        }
    }

    fn mouse(&mut self, action: Mouse, cell: (u16, u16)) {
        self.call(|play_screen, view| {
            play_screen.handle_input(Input::Mouse(action, cell.into()), view)
        });
    }

    fn click(&mut self, cell: (u16, u16)) {
        self.mouse(Mouse::Press, cell);
        self.mouse(Mouse::Release, cell);
    }

    fn screen(&mut self) -> Buffer {
        self.call(|play_screen, view| {
            let mut buffer = Buffer::empty(play_screen.state.surface.area);
            play_screen.draw(view, &mut buffer);
            buffer
        })
    }

    fn text(&mut self) -> String {
        text_of(&self.screen())
    }

    #[track_caller]
    fn expect(&mut self, wanted: &str) {
        let text = self.text();
        assert!(text.contains(wanted), "no {wanted:?} in\n{text}");
    }

    #[track_caller]
    fn expect_no(&mut self, unwanted: &str) {
        let text = self.text();
        assert!(!text.contains(unwanted), "{unwanted:?} in\n{text}");
    }

    /// The left cell of a pixel that is in view.
    fn cell_of(&self, x: u16, y: u16) -> (u16, u16) {
        self.play_screen
            .state
            .viewport()
            .cells_of(Position::new(x, y))
            .unwrap()
            .as_position()
            .into()
    }

    /// A pixel's two signs and its colour on the screen.
    fn look_at(&mut self, x: u16, y: u16) -> (String, Color) {
        let (screen, (column, row)) = (self.screen(), self.cell_of(x, y));
        let (left, right) = (&screen[(column, row)], &screen[(column + 1, row)]);
        assert_eq!(left.bg, right.bg);
        (format!("{}{}", left.symbol(), right.symbol()), left.bg)
    }

    fn cursor(&self) -> (u16, u16) {
        (self.play_screen.state.cursor.position().x, self.play_screen.state.cursor.position().y)
    }

    fn minimap(&self) -> Option<Minimap> {
        self.play_screen.layers.minimap.widget(&self.play_screen.state)
    }

    fn placed(&self) -> Vec<Pixel> {
        self.room.store.entries().iter().map(|entry| entry.pixel).collect()
    }
}
