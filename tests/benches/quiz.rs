//! 1,000 players answer each question within one second, on a canvas that is saved.
//!
//! `cargo bench --bench quiz`

#![allow(dead_code, reason = "it shares the product tests' client")]

#[path = "../product/support/raw.rs"]
mod raw;

use std::io::{self, BufRead, BufReader};
use std::process::{Command, Stdio};
use std::thread;
use std::time::{Duration, Instant};

use raw::{Raw, frame};

const PLAYERS: u32 = 1000;
const QUESTIONS: usize = 5;
const PATIENCE: Duration = Duration::from_secs(60);
/// Variants, as in docs/reference/protocol.md.
const COMPETE: u8 = 7;
const MOVE: u8 = 8;
const GUESS: u8 = 1;
const QUIZ: u8 = 16;
const OPEN: u8 = 2;
const REVEALED: u8 = 5;
const OVER: u8 = 6;

fn assert_is_close(error: &io::Error) {
    assert_eq!(error.kind(), io::ErrorKind::UnexpectedEof);
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let home = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR"))?;
    let termplace = |line: &str| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_termplace"));
        command.args(line.split(' ')).current_dir(&home).env("TERMPLACE_HOME", home.path());
        command.stdout(Stdio::piped()).stderr(Stdio::null());
        command
    };
    let pack =
        (0..QUESTIONS).map(|it| format!("Which planet is red, asked {it} times before?*Mars\n"));
    std::fs::write(home.path().join("pack.txt"), String::from_iter(pack))?;
    let mut server = termplace("serve canvas --json --bind 127.0.0.1 --port 0").spawn()?;
    let mut banner = String::new();
    BufReader::new(server.stdout.take().ok_or("no output")?).read_line(&mut banner)?;
    let banner = serde_json::from_str::<serde_json::Value>(&banner)?;
    let address = banner["address"].as_str().ok_or("no address")?;

    let mut players = Vec::new();
    for number in 0..PLAYERS {
        let mut player = Raw::player(address, &format!("player-{number}"), number)?;
        player.send(&frame((COMPETE, true)))?;
        players.push(thread::spawn(move || play(player, number)));
    }
    termplace(&format!("admin quiz pack.txt --mode everyone --in-order --server {address}"))
        .output()?;
    let times = players.into_iter().map(|it| it.join().expect("no player panics"));
    let times = times.collect::<io::Result<Vec<_>>>()?;
    for question in 0..QUESTIONS {
        let (sent, judged): (Vec<_>, Vec<_>) = times.iter().map(|it| it[question]).unzip();
        let (first, last) =
            (sent.iter().min().ok_or("no answer")?, sent.iter().max().ok_or("no answer")?);
        let verdict = judged.iter().max().ok_or("no verdict")?.duration_since(*last);
        println!(
            "answers over {:.0?}, and the last verdict {verdict:.0?} after the last answer",
            *last - *first
        );
    }
    let stored =
        termplace(&format!("quiz results --by answer --json --server {address}")).output()?;
    let stored = String::from_utf8(stored.stdout)?;
    let given = stored.lines().filter(|it| !it.contains(r#""answer":"""#)).count();
    println!("{given} of {} answers are stored", PLAYERS as usize * QUESTIONS);
    Ok(server.kill().and_then(|()| server.wait()).map(drop)?)
}

/// For each question, when it has sent its answer and when it had the verdict.
fn play(mut player: Raw, number: u32) -> io::Result<Vec<(Instant, Instant)>> {
    let mut times = Vec::new();
    for _ in 0..QUESTIONS {
        let round = wait_for(OPEN, &mut player)?;
        thread::sleep(Duration::from_millis(900) * number / PLAYERS);
        player.send(&frame((MOVE, GUESS, round, ["Mars", "Venus"][number as usize % 2])))?;
        let sent = Instant::now();
        wait_for(REVEALED, &mut player)?;
        times.push((sent, Instant::now()));
    }
    // Leaving would make the server tell the others, who may still wait for their verdicts.
    wait_for(OVER, &mut player).map(|_| times)
}

/// Returns the round.
fn wait_for(wanted: u8, player: &mut Raw) -> io::Result<u32> {
    loop {
        type Start = Option<(Option<u8>, u8, u8, u32)>;
        let start =
            postcard::from_bytes::<Start>(&player.until(QUIZ)?).map_err(io::Error::other)?;
        if let Some((.., round)) = start.filter(|it| it.2 == wanted) {
            return Ok(round);
        }
    }
}
