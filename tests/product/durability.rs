//! No confirmed pixel is lost: crashes, full disks, and files from other versions.

use std::collections::HashSet;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::support::raw::{self, Raw};
use crate::support::{Home, eventually};

/// Keeps 20 placements in flight, each on a pixel of its own, until the server dies. Returns the
/// rows of the history that it was promised.
fn paint_until_killed(address: &str, row: u16, confirmations: &AtomicUsize) -> Vec<String> {
    let mut confirmed = Vec::new();
    let mut paint = || -> std::io::Result<()> {
        let mut painter = Raw::player(address, &format!("row{row}"), row.into())?;
        for x in 0..4096 {
            painter.send(&raw::place(u64::from(x) + 1, x, row, 5))?;
            if let Some(answered) = x.checked_sub(20) {
                assert_eq!(painter.until(raw::ANSWER)?.last(), Some(&0));
                confirmed.push(format!("row{row},#E50000,\"{answered},{row}\""));
                confirmations.fetch_add(1, Ordering::Relaxed);
            }
        }
        Ok(())
    };
    // The server may be killed before it has taken the connection.
    if let Err(error) = paint()
        && error.kind() != std::io::ErrorKind::ConnectionRefused
    {
        crate::support::assert_is_close(&error);
    }
    confirmed
}

#[test]
fn a_server_killed_100_times_under_load_has_every_confirmed_pixel() {
    let (home, mut random) = (Home::new(), fastrand::Rng::with_seed(1));
    let mut promised = Vec::new();
    for round in 0..100 {
        let server = home.serve("art --size 4096x300 --cooldown 0");
        let (address, confirmations) = (&server.address.clone(), &AtomicUsize::new(0));
        let enough = random.usize(1..300);
        std::thread::scope(|scope| {
            let painters = [0, 1, 2].map(|n| {
                scope.spawn(move || paint_until_killed(address, round * 3 + n, confirmations))
            });
            eventually(|| {
                (confirmations.load(Ordering::Relaxed) >= enough)
                    .then_some(())
                    .ok_or("no load".to_owned())
            });
            drop(server);
            promised.extend(painters.into_iter().flat_map(|painter| painter.join().unwrap()));
        });
    }
    let history = home.run("history --file art").ok().stdout;
    let stored: HashSet<&str> = history.lines().map(|row| row.split_once(',').unwrap().1).collect();
    assert_eq!(stored.len(), history.lines().count(), "a pixel was applied twice");
    assert_eq!(promised.iter().find(|row| !stored.contains(row.as_str())), None);

    home.ask(&home.serve("art"), "export after.png").ok();
    let red = crate::support::read_image(&home.path("after.png"))
        .pixels()
        .filter(|it| it.0[1] == 0)
        .count();
    assert_eq!(red, stored.len() - 1);
    println!("{} confirmed pixels", promised.len());
}

#[test]
fn the_default_canvas_keeps_pixels_locks_and_settings_through_a_crash() {
    let home = Home::new();
    let server = home.serve("--cooldown 1h --title Art --size 9x9");
    home.ask(&server, "put 8 8 red").ok();
    home.run("serve --bind 127.0.0.1 --port 0").fails(1, "canvas.termplace is in use");
    drop(server);

    home.run("serve --bind 127.0.0.1 --port 0 --size 8x8").fails(2, "is 9x9, not --size 8x8");
    let server = home.serve("");
    assert_eq!(home.ask(&server, "get 8 8 --json").json()["player"], "ana");
    assert_eq!(home.ask(&server, "status --json").json()["title"], "Art");
    home.ask(&server, "put 0 0 red").fails(3, "locked");
}

#[cfg(target_os = "linux")]
#[test]
fn a_full_disk_refuses_without_charge_and_placing_resumes_with_it() {
    use rustix::process::Resource;

    let home = Home::new();
    let server = home.serve("art --cooldown 1h");
    home.ask(&server, "put 0 0 white").ok();
    home.ask(&server, "put 1 1 blue --name ben").ok();
    server.process.limit(Resource::Fsize, Some(home.path("art-wal").metadata().unwrap().len()));
    home.ask(&server, "put 0 0 red").fails(1, "disk is full or failing");
    home.ask(&server, "put 0 0 red --name newcomer").fails(1, "disk is full or failing");
    server.expect_log("art: File too large");
    server.expect_log("placing is refused meanwhile");
    assert_eq!(home.ask(&server, "get 0 0 --json").json()["color"], "#FFFFFF");
    home.ask(&server, "export meanwhile.png").ok();

    server.process.limit(Resource::Fsize, None);
    home.ask(&server, "put 0 0 red").ok();
    server.expect_log("the disk works again");
    drop(server);
    assert_eq!(home.run("history --file art").ok().stdout.lines().count(), 3);
}

/// Each fixture has the same story: ana put red at 1,2, and ben painted it blue and put green at 7,5.
#[test]
fn a_file_of_each_format_version_opens_whole() {
    let fixtures = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/fixtures");
    let home = Home::new();
    drop(home.serve("new"));
    let newest = std::fs::read(home.path("new")).unwrap()[63];
    for version in 1..=newest {
        // Each of these copies of one canvas gets a key of its own.
        let home = Home::new();
        let name = format!("format-{version}.termplace");
        std::fs::copy(fixtures.join(&name), home.path(&name)).unwrap();
        let authors = || {
            let history = home.run(&format!("history --file {name}")).ok().stdout;
            Vec::from_iter(
                history.lines().skip(1).map(|row| row.split_once(',').unwrap().1.to_owned()),
            )
        };
        let story = ["ana,#E50000,\"1,2\"", "ben,#0083C7,\"1,2\"", "ben,#02BE01,\"7,5\""];
        assert_eq!(authors(), story);
        home.run(&format!("export old.png --file {name}")).ok();

        let server = home.serve(&name);
        let status = home.ask(&server, "status --json").json();
        assert_eq!([&status["width"], &status["cooldown_ms"], &status["bank"]], [8, 2000, 2]);
        assert_eq!(home.ask(&server, "get 1 2 --json").json()["player"], "ben");
        assert_eq!(Home::new().ask(&server, "put 0 0 red --json").json()["player"], "ana-2");
        assert_eq!(authors()[..3], story);
    }
}
