//! Scrubbing through a long history: how long a moment takes, and what that costs the file and the players.

use std::error::Error;
use std::path::Path;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::thread;
use std::time::{Duration, Instant};

use termplace::Client;
use termplace::internal::Viewer;

use crate::binary::{serve, termplace};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

const SEEKS: usize = 100;
const SCRUBBERS: u64 = 30;
/// Placing is timed for this long, in turn with and without the scrubbers, this many times.
const SPELL: Duration = Duration::from_secs(8);
const SPELLS: usize = 3;
const PLACING_INTERVAL: Duration = Duration::from_millis(3);

/// `canvas` must have no key frames yet. `restore` is an admin command that changes its clean history from the start.
pub fn measure(canvas: &Path, restore: &str) -> Result<()> {
    let bytes = canvas.metadata()?.len();
    while_served(canvas, |address| {
        let mut player = join(address)?;
        let waits = place_for(SPELL, &mut player)?;
        println!("placing while the key frames are made: {}", spread(waits));
        println!("a moment: {}", seek_at_random(address)?);
        termplace(canvas, &format!("admin {restore} --server {address}")).output()?;
        let start = Instant::now();
        Viewer::connect(address)?.seek(1.0)?;
        println!("the last moment, just after `{restore}`: {:.1?}", start.elapsed());
        println!("a moment, from then on: {}", seek_at_random(address)?);
        Ok(())
    })?;
    let db = rusqlite::Connection::open(canvas)?;
    let added: u64 =
        db.query_row("SELECT sum(length(content)) FROM key_frames", [], |row| row.get(0))?;
    println!("key frames add {:.1}% to the file", 100.0 * added as f64 / bytes as f64);
    drop(db);
    while_served(canvas, |address| {
        let (start, mut viewer) = (Instant::now(), Viewer::connect(address)?);
        viewer.seek(0.9)?;
        println!("connecting and the first moment, after a restart: {:.0?}", start.elapsed());
        compare_placing(address)
    })
}

fn while_served(canvas: &Path, run: impl FnOnce(&str) -> Result<()>) -> Result<()> {
    let (mut server, address) = serve(canvas, "--cooldown 0")?;
    let outcome = run(&address);
    server.kill().and_then(|()| server.wait())?;
    outcome
}

fn join(address: &str) -> Result<Client> {
    let mut player = Client::connect(address)?;
    player.join("player")?;
    // The first pixel waits for the server's spare copy of the file.
    place_for(Duration::from_millis(1), &mut player).map(|_| player)
}

fn seek_at_random(address: &str) -> Result<String> {
    let (mut viewer, mut random) = (Viewer::connect(address)?, fastrand::Rng::with_seed(1));
    viewer.seek(1.0)?;
    let seek = |_| {
        let start = Instant::now();
        viewer.seek(random.f64()).map(|()| start.elapsed())
    };
    Ok(spread((0..SEEKS).map(seek).collect::<std::result::Result<_, _>>()?))
}

fn compare_placing(address: &str) -> Result<()> {
    let (mut player, mut alone, mut beside, moments) =
        (join(address)?, Vec::new(), Vec::new(), AtomicUsize::new(0));
    for _ in 0..SPELLS {
        alone.extend(place_for(SPELL, &mut player)?);
        let viewers = (0..SCRUBBERS)
            .map(|_| Viewer::connect(address))
            .collect::<std::result::Result<Vec<_>, _>>()?;
        let is_done = AtomicBool::new(false);
        beside.extend(thread::scope(|scope| {
            for (seed, mut viewer) in (0..).zip(viewers) {
                let (mut random, is_done, moments) =
                    (fastrand::Rng::with_seed(seed), &is_done, &moments);
                scope.spawn(move || {
                    // They stand for other machines, and so must not take this one's processor.
                    termplace::internal::use_only_idle_time();
                    while !is_done.load(Ordering::Relaxed) {
                        viewer.seek(random.f64()).expect("a moment");
                        moments.fetch_add(1, Ordering::Relaxed);
                    }
                });
            }
            let waits = place_for(SPELL, &mut player);
            is_done.store(true, Ordering::Relaxed);
            waits
        })?);
    }
    println!("placing alone: {}", spread(alone));
    println!(
        "placing while {SCRUBBERS} scrub, who get {} moments: {}",
        moments.into_inner(),
        spread(beside)
    );
    Ok(())
}

/// Returns each pixel's wait for its confirmation.
fn place_for(time: Duration, player: &mut Client) -> Result<Vec<Duration>> {
    let (end, palette, mut waits) = (Instant::now() + time, player.palette(), Vec::new());
    let mut random = fastrand::Rng::with_seed(1);
    while Instant::now() < end {
        let (x, y) = (random.u32(..player.size().0), random.u32(..player.size().1));
        let color =
            *palette.iter().find(|&&it| player.get(x, y) != Some(it)).ok_or("no colours")?;
        let start = Instant::now();
        player.place(x, y, color)?;
        waits.push(start.elapsed());
        thread::sleep(PLACING_INTERVAL);
    }
    Ok(waits)
}

fn spread(mut times: Vec<Duration>) -> String {
    times.sort();
    let [p50, p99, most] = [50, 99, 100].map(|percent| times[(times.len() - 1) * percent / 100]);
    format!("p50 {p50:.1?}, p99 {p99:.1?}, at most {most:.1?}")
}
