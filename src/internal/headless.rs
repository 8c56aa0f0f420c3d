//! The playing screen with no terminal and no server, for measuring frames.

use std::time::Duration;

use crate::client::Session;
use crate::formats::palette;
use crate::model::{
    Board, Canvas, CanvasId, Moment, Online, Pixel, Relative, RunId, Size, Snapshot,
};
use crate::tui::{
    ColorDepth, Display, GraphicsChoice, Input, InputKind, Key, Options, PlayScreen, Screen,
    ViewContext, WindowSize,
};
use crate::wire::{self, ServerMessage, Welcome};

pub struct HeadlessScreen {
    session: Session,
    play_screen: PlayScreen,
    display: Display,
    window: WindowSize,
    now: Moment,
}

impl HeadlessScreen {
    /// A square canvas with these cells, in the default palette. `None` if they make no such canvas.
    /// The terminal gives these `answers` to its first queries.
    pub fn new(cells: Vec<u8>, columns: u16, rows: u16, answers: &str) -> Option<Self> {
        let side = cells.len().isqrt() as u32;
        let canvas = Canvas::from_cells(Size::new(side, side).ok()?, cells)?;
        let (size, palette) = (canvas.size(), palette::default());
        let board = Board::new(CanvasId([0; 16]), size, palette);
        let (mut session, now, mut bytes) =
            (Session::new(0), Moment::START, wire::PREAMBLE.to_vec());
        let board = Relative::new(board, now);
        let welcome = Welcome { run: RunId(0), position: 0, online: Online::default(), board };
        wire::encode_into(&ServerMessage::Welcome(Box::new(welcome)), &mut bytes);
        wire::encode_into(&ServerMessage::Snapshot(Snapshot::pack(&canvas, 0)), &mut bytes);
        session.follow();
        session.handle_connected(now);
        session.handle_bytes(&bytes, now);
        let window = WindowSize { cells: (columns, rows).into(), ..WindowSize::default() };
        let mut display = Display::new(window, GraphicsChoice::Auto, InputKind::Bytes);
        display.handle_bytes(answers.as_bytes(), now);
        let view = ViewContext::of(&session, now)?;
        let mut play_screen =
            PlayScreen::new(Options::default(), ColorDepth::True, display.surface(), view);
        // In a wide terminal this closes the panel, so that the canvas takes the whole width.
        play_screen.handle_input(Input::Key(Key::Tab), view);
        Some(Self { session, play_screen, display, window, now })
    }

    pub fn press(&mut self, key: char) {
        if let Some(view) = ViewContext::of(&self.session, self.now) {
            self.play_screen.handle_input(Input::Key(Key::Char(key)), view);
        }
    }

    pub fn repaint(&mut self) {
        self.display.repaint(self.window);
    }

    pub fn receive_pixel(&mut self, x: u16, y: u16, color: u8) {
        self.session
            .handle_bytes(&wire::encode(&ServerMessage::Pixel(Pixel::new(x, y, color))), self.now);
    }

    /// Draws a frame a second after the last, and returns the bytes for the terminal, which answers each batch at once.
    pub fn frame(&mut self) -> Vec<u8> {
        self.now = self.now + Duration::from_secs(1);
        let events: Vec<_> = std::iter::from_fn(|| self.session.poll_event()).collect();
        let Some(view) = ViewContext::of(&self.session, self.now) else { return Vec::new() };
        for event in &events {
            self.play_screen.handle_event(event, view);
        }
        let mut bytes = Vec::new();
        loop {
            let screen = &mut self.play_screen;
            bytes.extend(self.display.frame(self.now, None, |buffer| screen.draw(view, buffer)));
            self.display.handle_bytes(b"\x1b[0n", self.now);
            if self.display.frame_deadline(self.now).is_none() {
                return bytes;
            }
        }
    }
}
