//! True pixels, as a terminal shows them.

use std::collections::VecDeque;

use super::emulator::{CELL, Emulator};
use super::*;
use crate::tui::display::{Display, DisplayEvent, GraphicsChoice, InputKind, WindowSize};

const KITTY: &str =
    "\x1b[6;11;5t\x1bP>|kitty(0.26.5)\x1b\\\x1b[?1016;2$y\x1b_Gi=31;OK\x1b\\\x1b[?62;c";
const FOOT: &str = "\x1b[6;11;5t\x1bP>|foot(1.13.1)\x1b\\\x1b[?1016;2$y\x1b[?62;4;22c";
const SIXEL_AND_CELL_MOUSE: &str = "\x1b[4;176;200t\x1b[?1016;0$y\x1b[?63;1;2;3;4c";

fn window() -> WindowSize {
    WindowSize { cells: (40, 16).into(), ..WindowSize::default() }
}

/// A player at a terminal that has given these answers.
struct Seat {
    ana: Harness,
    display: Display,
    terminal: Emulator,
}

impl Seat {
    fn new(ana: Harness, answers: &str) -> Self {
        let display = Display::new(window(), GraphicsChoice::Auto, InputKind::Bytes);
        let mut seat = Self { ana, display, terminal: Emulator::default() };
        seat.send(answers);
        seat
    }

    fn send(&mut self, bytes: &str) {
        self.display.handle_bytes(bytes.as_bytes(), self.ana.room.now().moment);
        let surface = self.display.surface();
        for event in self.display.poll_events() {
            self.ana.call(|screen, view| match event {
                DisplayEvent::Input(input) => screen.handle_input(input, view),
                _ => screen.handle_resize(surface, view),
            });
        }
    }

    fn frame(&mut self) -> Vec<u8> {
        let display = &mut self.display;
        self.ana.call(|screen, view| {
            display.handle_time(view.now);
            display.frame(view.now, None, |buffer| screen.draw(view, buffer))
        })
    }

    /// Draws until the terminal has everything, and returns how many bytes that took.
    fn catch_up(&mut self) -> usize {
        let mut sent = 0;
        loop {
            let bytes = self.frame();
            self.terminal.process(&bytes);
            let answers = "\x1b[0n".repeat(std::mem::take(&mut self.terminal.queries));
            self.send(&answers);
            sent += bytes.len();
            if bytes.is_empty() {
                return sent;
            }
        }
    }

    fn is_as_after_a_repaint(&mut self) -> bool {
        let bit_by_bit = self.terminal.dots();
        self.display.repaint(window());
        // The screen would bring its cursor into view.
        self.display.poll_events();
        self.catch_up();
        self.terminal.dots() == bit_by_bit
    }

    fn corner_of(&self, x: u16, y: u16) -> (usize, usize) {
        let position = Position::new(x, y);
        let dot = self
            .ana
            .play_screen
            .state
            .viewport()
            .dots_of(Area::spanning(position, position))
            .top_left;
        (dot.x as usize, dot.y as usize)
    }
}

#[test]
fn a_terminal_gets_what_it_says_that_it_has() {
    for (answers, choice, wanted) in [
        (KITTY, GraphicsChoice::Auto, "\x1b_Ga=T"),
        (FOOT, GraphicsChoice::Auto, "\x1bP0;0;0q"),
        (SIXEL_AND_CELL_MOUSE, GraphicsChoice::Auto, "\x1bP0;0;0q"),
        (KITTY, GraphicsChoice::Off, "["),
        (KITTY, GraphicsChoice::Sixel, "\x1bP0;0;0q"),
        ("", GraphicsChoice::Kitty, "\x1b_Ga=T"),
        ("", GraphicsChoice::Auto, "["),
        ("\x1b[6;20;10t\x1bP>|tmux 3.4\x1b\\\x1b[?1;2;4c", GraphicsChoice::Auto, "["),
        ("\x1b[6;0;0t\x1b[4;65535;1t\x1b[?62;4c", GraphicsChoice::Auto, "["),
        ("\x1b[6;20;10t\x1b_Gi=31;ENOTSUPPORTED\x1b\\\x1b[?4;1c", GraphicsChoice::Auto, "["),
    ] {
        let mut seat = Seat::new(Harness::new(), "");
        seat.display = Display::new(window(), choice, InputKind::Bytes);
        let surface = seat.display.surface();
        seat.ana.call(|screen, view| screen.handle_resize(surface, view));
        let first = seat.frame();
        seat.send(answers);
        seat.ana.room.pass_ms(100);
        let frame = String::from_utf8([first, seat.frame()].concat()).unwrap();
        let has_picture = frame.contains("\x1b_Ga=T") || frame.contains("\x1bP");
        assert!(frame.contains("ready") && frame.contains(wanted), "{answers:?} {choice:?}");
        assert_eq!(has_picture, wanted != "[", "{answers:?} {choice:?}");
    }
}

#[test]
fn pixels_have_their_colours_and_a_click_takes_the_one_under_it() {
    for (answers, first_dot, off_by) in [(KITTY, 0, 0), (FOOT, 1, 2)] {
        let mut seat = Seat::new(Harness::with(&setup("150x90", 0), Options::default()), answers);
        seat.catch_up();
        let (x, y) = seat.corner_of(149, 3);
        seat.send(
            &format!("\x1b[<0;{0};{1}M\x1b[<0;{0};{1}m", x + first_dot, y + first_dot).repeat(2),
        );
        assert_eq!(seat.ana.placed(), [Pixel::new(149, 3, 5)]);
        seat.send("AAA");
        seat.catch_up();
        let dots = seat.terminal.dots();
        assert!(dots[&(x, y)][0].abs_diff(0xE5) <= off_by && dots[&(x, y)][1] == 0);
        assert_eq!((dots[&(x - 1, y)], dots[&(x, y + 1)]), ([255; 3], [255; 3]));
    }
}

#[test]
fn where_the_mouse_reports_cells_a_click_zooms_in_until_it_is_exact() {
    let mut seat =
        Seat::new(Harness::with(&setup("150x90", 0), Options::default()), SIXEL_AND_CELL_MOUSE);
    seat.send("f");
    seat.send(&"\x1b[<0;20;5M\x1b[<0;20;5m".repeat(3));
    assert_eq!(
        (seat.ana.placed(), seat.ana.play_screen.state.viewport().zoom().height),
        (vec![], CELL.1 as u16)
    );
    let (x, y) = seat.ana.cursor();
    seat.send("\x1b[<0;20;5M\x1b[<0;20;5m");
    assert_eq!(seat.ana.placed(), [Pixel::new(x, y, 5)]);
}

#[test]
fn what_was_sent_bit_by_bit_is_what_a_whole_frame_shows() {
    let keys = [
        "+", "-", "f", "0", "D", "s", "W", "?", "z", "r", "t", "\r", "p", "o", " ", "\t", "v",
        "\x1b[C", "c",
    ];
    for (seed, answers) in (0..6).zip([KITTY, FOOT, SIXEL_AND_CELL_MOUSE].into_iter().cycle()) {
        let options = Options { template: super::templates::template(), ..Options::default() };
        let size = if seed < 3 { "64x40" } else { "500x300" };
        let mut seat = Seat::new(Harness::with(&setup(size, 0), options), answers);
        let (ben, mut random) = (seat.ana.room.player("ben"), fastrand::Rng::with_seed(seed));
        for step in 0..40 {
            let pixel = Pixel::new(random.u16(10..40), random.u16(10..30), random.u8(..16));
            match random.u8(..12) {
                0 => {
                    _ = seat.ana.room.admin(AdminCommand::Protect(Area::spanning(
                        pixel.position,
                        Position::new(9, 9),
                    )))
                }
                1 => {
                    _ = seat.ana.room.admin(AdminCommand::Say("Hello"[..random.usize(..2)].into()))
                }
                2 => {
                    _ = seat.ana.room.admin(AdminCommand::Fill {
                        area: "0,0,30x20".parse().unwrap(),
                        color: pixel.color,
                    })
                }
                3 => seat.ana.room.pass_ms(700),
                4..7 => {
                    _ = seat.ana.room.session_mut(ben).request(crate::model::Request::Place(pixel))
                }
                _ => seat.send(keys[random.usize(..keys.len())]),
            }
            seat.ana.room.settle();
            seat.catch_up();
            if step % 4 == 3 {
                assert!(seat.is_as_after_a_repaint(), "seed {seed}, step {step}");
            }
        }
    }
}

#[test]
fn one_pixel_costs_little_and_an_idle_screen_nothing() {
    for answers in [KITTY, FOOT] {
        let mut seat = Seat::new(Harness::with(&setup("150x90", 0), Options::default()), answers);
        let ben = seat.ana.room.player("ben");
        seat.ana.room.pass_ms(1000);
        seat.catch_up();
        seat.ana.room.place(ben, Pixel::new(5, 5, 3));
        assert!((1..400).contains(&seat.catch_up()));
        seat.ana.room.pass_ms(60_000);
        assert_eq!(
            (seat.catch_up(), seat.display.frame_deadline(seat.ana.room.now().moment)),
            (0, None)
        );
    }
}

#[test]
fn a_slow_link_gets_no_queue_and_the_right_picture_in_the_end() {
    const BYTES_PER_MS: usize = 20;
    for answers in [KITTY, FOOT] {
        let mut seat = Seat::new(Harness::with(&setup("500x300", 0), Options::default()), answers);
        let (ben, mut random) = (seat.ana.room.player("ben"), fastrand::Rng::with_seed(1));
        for _ in 0..400 {
            seat.ana.room.place(
                ben,
                Pixel::new(random.u16(150..350), random.u16(100..200), random.u8(..16)),
            );
        }
        seat.send("----");
        let (mut link, mut carried, mut longest_wait_ms) = (VecDeque::new(), 0, 0);
        for tick in 0..160 {
            // Each step pans, and so changes the whole picture.
            seat.send(if tick % 20 < 10 { "\x1b[<66;99;50M" } else { "\x1b[<67;99;50M" });
            link.push_back(seat.frame());
            carried += 25 * BYTES_PER_MS;
            while let Some(frame) = link.pop_front_if(|it| it.len() <= carried) {
                carried -= frame.len();
                seat.terminal.process(&frame);
            }
            carried *= usize::from(!link.is_empty());
            seat.ana.room.pass_ms(25);
            let answers = "\x1b[0n".repeat(std::mem::take(&mut seat.terminal.queries));
            seat.send(&answers);
            if tick > 80 {
                longest_wait_ms = longest_wait_ms
                    .max((link.iter().map(Vec::len).sum::<usize>() - carried) / BYTES_PER_MS);
            }
        }
        // That is the smallest window and one frame of text.
        assert!((1..400).contains(&longest_wait_ms), "{longest_wait_ms} ms");
        link.iter().for_each(|frame| seat.terminal.process(frame));
        seat.catch_up();
        seat.catch_up();
        assert!(seat.is_as_after_a_repaint());
    }
}

#[test]
fn the_picture_leaves_both_halves_of_a_wide_letter_alone() {
    let mut seat = Seat::new(Harness::with(&setup("150x90", 0), Options::default()), KITTY);
    let all = (seat.catch_up(), seat.terminal.dots().len()).1;
    let other = seat.ana.room.player("小明");
    super::together::announce_intent(&mut seat.ana, other, 20, 60);
    seat.catch_up();
    assert_eq!(all - seat.terminal.dots().len(), 4 * CELL.0 * CELL.1);
}
