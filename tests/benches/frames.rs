//! The time and bytes of a frame in a 200x60 terminal, on a canvas of noise, at each zoom: in cells,
//! and in true pixels with cells of 10x20 dots.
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

fn noise(side: u16) -> Vec<u8> {
    let mut random = fastrand::Rng::with_seed(1);
    Vec::from_iter((0..usize::from(side).pow(2)).map(|_| random.u8(..16)))
}

fn main() {
    in_cells();
    println!(
        "\npictures  keys  one pixel  bytes  333 pixels  bytes    full frame  bytes    idle bytes"
    );
    for (name, answers) in [("kitty", "\x1b_Gi=31;OK\x1b\\\x1b[?62;c"), ("sixel", "\x1b[?62;4c")] {
        for keys in ["", "++", "0"] {
            in_pixels(name, &format!("\x1b[6;20;10t\x1b[?1016;2$y{answers}"), keys);
        }
    }
}

/// With no keys, all of a 1000x1000 canvas shows, a dot for each pixel.
fn in_pixels(name: &str, answers: &str, keys: &str) {
    let mut screen = HeadlessScreen::new(noise(1000), 200, 60, answers).expect("a valid canvas");
    keys.chars().for_each(|key| screen.press(key));
    screen.frame();
    let mut random = fastrand::Rng::with_seed(2);
    let mut measure = |change: &mut dyn FnMut(&mut HeadlessScreen)| {
        let mut bytes = 0;
        let time = median(|_| {
            change(&mut screen);
            bytes = screen.frame().len().max(bytes);
        });
        (time, bytes)
    };
    let (pixel, pixel_bytes) =
        measure(&mut |screen| screen.receive_pixel(490, 490, random.u8(..16)));
    let (busy, busy_bytes) = measure(&mut |screen| {
        (0..333).for_each(|_| {
            screen.receive_pixel(random.u16(..1000), random.u16(..1000), random.u8(..16))
        });
    });
    let (full, full_bytes) = measure(&mut HeadlessScreen::repaint);
    let (_, idle_bytes) = measure(&mut |_| {});
    println!(
        "{name:<9} {keys:<5} {pixel:<10.2?} {pixel_bytes:<6} {busy:<11.2?} {busy_bytes:<8} {full:<11.2?} {full_bytes:<8} {idle_bytes}"
    );
}

fn in_cells() {
    println!("canvas  keys      one pixel  panning   zooming   bytes for a pixel");
    for side in [1000_u16, 4096] {
        let cells = noise(side);
        for keys in ["++", "+", "0", "-", "--", "---", "----", "f"] {
            let mut screen =
                HeadlessScreen::new(cells.clone(), 200, 60, "\x1b[?1;2c").expect("a valid canvas");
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
