//! The time and bytes of a frame in a 200x60 terminal, on a canvas of noise, at each zoom.
//!
//! `cargo bench --bench frames`

use std::time::{Duration, Instant};

use termplace::internal::HeadlessScreen;

const RUNS: usize = 41;

fn median(mut run: impl FnMut(usize)) -> Duration {
    let mut times = Vec::from_iter((0..RUNS).map(|round| {
        let start = Instant::now();
        run(round);
        start.elapsed()
    }));
    times.sort();
    times[RUNS / 2]
}

fn main() {
    println!("canvas  keys      one pixel  panning   zooming   bytes for a pixel");
    for side in [1000_u16, 4096] {
        let mut random = fastrand::Rng::with_seed(1);
        let cells = Vec::from_iter((0..usize::from(side).pow(2)).map(|_| random.u8(..16)));
        for keys in ["++", "+", "0", "-", "--", "---", "----", "f"] {
            let mut screen = HeadlessScreen::new(cells.clone(), 200, 60).expect("a valid canvas");
            let zoom = |screen: &mut HeadlessScreen| {
                for key in "0".chars().chain(keys.chars()) {
                    screen.press(key);
                }
                screen.frame();
            };
            zoom(&mut screen);
            let (near_center, mut bytes) = (side / 2 - 5, 0);
            let pixel = median(|round| {
                screen.receive_pixel(near_center, near_center, round as u8 % 16);
                bytes = screen.frame().len().max(bytes);
                screen.frame();
            }) / 2;
            // Far enough that the view moves, and so every cell changes.
            let panning = median(|round| {
                for _ in 0..30 {
                    screen.press(['D', 'A'][round % 2]);
                }
                screen.frame();
            });
            let zooming = median(|round| match round % 2 {
                0 => zoom(&mut screen),
                _ => {
                    screen.press(if keys.len() > 1 && keys.starts_with('-') || keys == "f" {
                        '+'
                    } else {
                        '-'
                    });
                    screen.frame();
                }
            });
            println!("{side:<7} {keys:<9} {pixel:<10.2?} {panning:<9.2?} {zooming:<9.2?} {bytes}");
        }
    }
}
