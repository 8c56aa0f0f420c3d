use std::fs;
use std::path::PathBuf;
use std::time::Duration;

use tempfile::TempDir;

use super::*;
use crate::error::ErrorKind;
use crate::formats::palette::built_in;
use crate::model::{
    AdminCommand, Authorship, DeviceId, Name, Pace, Pixel, PlayerId, Request, RequestId, WallTime,
};
use crate::rules::{Circumstances, JoinRequest, Rules};

const HOUR_MS: u64 = 3_600_000;

fn setup() -> CanvasOptions {
    CanvasOptions::new(built_in("place2017").unwrap())
}

fn quick() -> CanvasOptions {
    CanvasOptions { cooldown: Some(Duration::ZERO), size: "200x100".parse().ok(), ..setup() }
}

struct Folder(TempDir);

impl Folder {
    fn new() -> Self {
        Self(tempfile::tempdir().unwrap())
    }

    fn path(&self) -> PathBuf {
        self.0.path().join("art.termplace")
    }

    fn open(&self, setup: &CanvasOptions, now: Now) -> Result<Game> {
        Store::open(&self.path(), setup, &CanvasKey::example(1), now).map(Game::new)
    }

    fn sql(&self, statements: &str) {
        Connection::open(self.path()).unwrap().execute_batch(statements).unwrap();
    }

    /// Changes the file as a server could have, so that its checksums are right.
    fn forge(&self, statements: &str) {
        let db = Connection::open(self.path()).unwrap();
        checksums::add_functions(&db).unwrap();
        db.execute_batch(statements).unwrap();
        db.execute_batch("UPDATE placements SET checksum = placement_checksum(id, at_ms, author, x, y, color, below, restores)").unwrap();
        checksums::seal(&db).ok();
    }

    /// Checks that opening fails with `complaint`, and changes no byte.
    fn check_refused(&self, setup: &CanvasOptions, complaint: &str) {
        let before = fs::read(self.path()).unwrap();
        let error = self.open(setup, Now::at_ms(0)).err().expect(complaint);
        assert!(error.to_string().contains(complaint), "{error}");
        assert_eq!(error.kind(), ErrorKind::BadInput);
        assert!(fs::read(self.path()).unwrap() == before, "the file was changed");
    }
}

/// A store and the rules that make its events, with one player.
struct Game {
    store: Store,
    rules: Rules,
    loaded: Canvas,
    requests: u64,
}

impl Game {
    const ANA: PlayerId = PlayerId(1);

    fn new((store, saved): (Store, StoredState)) -> Self {
        let loaded = saved.canvas.clone();
        Self { store, rules: Rules::new(saved, 9), loaded, requests: 0 }
    }

    fn place(&mut self, pixels: &[Pixel], now: Now) -> Result<()> {
        let ana = self.rules.reception(now).join(&JoinRequest::example("ana", 1)).unwrap();
        for &pixel in pixels {
            self.requests += 1;
            let request = RequestId { sender: now.wall.unix_ms() as u64, number: self.requests };
            self.rules.apply_once(ana, request, &Request::Place(pixel), now).unwrap();
        }
        let events = self.rules.take_unsent();
        let outcome = self.store.commit(&events);
        match outcome {
            Ok(()) => self.rules.handle_committed(events.len()),
            Err(_) => self.rules.handle_commit_failed(),
        }
        outcome
    }

    fn lock_s(&self, now: Now) -> Option<u64> {
        let pace = self.rules.board().settings.pace;
        self.rules.turns(Self::ANA, now.moment).lock(now.moment, pace).map(|left| left.as_secs())
    }
}

/// A new process, whose monotonic clock starts again.
fn restarted_at(wall_ms: u64) -> Now {
    Now { wall: Now::at_ms(wall_ms).wall, ..Now::at_ms(0) }
}

#[test]
fn pixels_players_receipts_and_locks_survive_a_restart() {
    let folder = Folder::new();
    let pixel = Pixel::new(63, 39, 5);
    folder.open(&setup(), Now::at_ms(0)).unwrap().place(&[pixel], Now::at_ms(1000)).unwrap();

    let now = restarted_at(4000);
    let game = folder.open(&setup(), now).unwrap();
    assert_eq!(game.loaded.get(pixel.position), Some(pixel.color));
    assert_eq!(game.lock_s(now), Some(7));
    let sender = Now::at_ms(1000).wall.unix_ms() as u64;
    assert!(game.rules.earlier_outcome(Game::ANA, RequestId { sender, number: 1 }).is_some());
    let author = Authorship { name: "ana".into(), age: Duration::from_secs(3) };
    assert_eq!(
        game.store.reader().inspect(pixel.position, now.wall).unwrap(),
        (pixel, Some(author))
    );
    let blank = Pixel::new(0, 0, 0);
    assert_eq!(game.store.reader().inspect(blank.position, now.wall).unwrap(), (blank, None));
}

/// `kill -9` spares the system's cache, so no test of a crash would notice a weaker setting.
#[test]
fn a_large_commit_keeps_its_order_around_an_undo() {
    let (folder, now) = (Folder::new(), Now::at_ms(0));
    let mut game = folder.open(&quick(), now).unwrap();
    let row = |color| Vec::from_iter((0..70).map(|x| Pixel::new(x, 0, color)));
    game.place(&row(2), now).unwrap();
    let places = |color| row(color).into_iter().map(Request::Place);
    for (number, request) in (1..).zip(places(3).chain([Request::Undo]).chain(places(4))) {
        game.rules.apply_once(DeviceId(1), RequestId { sender: 7, number }, &request, now).unwrap();
    }
    game.store.commit(&game.rules.take_unsent()).unwrap();
    let stored = Vec::from_iter(game.store.entries().into_iter().map(|entry| entry.pixel));
    assert_eq!(stored, [row(2), row(3), vec![Pixel::new(69, 0, 2)], row(4)].concat());
}

#[test]
fn a_commit_waits_for_the_disk() {
    let folder = Folder::new();
    for when in ["new", "reopened"] {
        let mut game = folder.open(&quick(), Now::at_ms(0)).unwrap();
        game.place(&[Pixel::new(0, 0, 5)], Now::at_ms(0)).unwrap();
        let select =
            "SELECT synchronous, journal_mode FROM pragma_synchronous, pragma_journal_mode";
        let found: (u8, String) =
            game.store.db.query_row(select, [], |row| row.try_into()).unwrap();
        const FULL: u8 = 2;
        assert_eq!(found, (FULL, "wal".to_owned()), "{when}");
        assert!(
            game.store
                .db
                .pragma_query_value(None, "fullfsync", |row| row.get::<_, bool>(0))
                .unwrap()
        );
    }
}

#[test]
fn a_calendar_that_jumps_back_locks_for_one_cooldown_and_keeps_history_in_order() {
    let folder = Folder::new();
    let mut game = folder.open(&setup(), Now::at_ms(0)).unwrap();
    game.place(&[Pixel::new(0, 0, 5)], Now::at_ms(HOUR_MS)).unwrap();
    drop(game);
    assert_eq!(folder.open(&setup(), restarted_at(0)).unwrap().lock_s(restarted_at(0)), Some(10));

    let mut game = folder.open(&setup(), restarted_at(10_000)).unwrap();
    game.place(&[Pixel::new(1, 0, 5)], restarted_at(10_000)).unwrap();
    let times: Vec<WallTime> = game.store.entries().iter().map(|entry| entry.at).collect();
    assert_eq!(times, [Now::at_ms(HOUR_MS).wall; 2]);
}

#[test]
fn a_flag_overrides_only_when_it_differs_from_last_time() {
    let folder = Folder::new();
    let pace_with = |cooldown_s: Option<u64>| {
        let setup = CanvasOptions { cooldown: cooldown_s.map(Duration::from_secs), ..setup() };
        folder.open(&setup, Now::at_ms(0)).unwrap().rules.board().settings.pace
    };
    let seconds = |count| Pace { cooldown: Duration::from_secs(count), bank: 1 };
    assert_eq!(pace_with(Some(5)), seconds(5));
    folder.forge("UPDATE canvas SET cooldown_ms = 30000");
    assert_eq!(pace_with(Some(5)), seconds(30));
    assert_eq!(pace_with(Some(6)), seconds(6));
    assert_eq!(pace_with(None), seconds(6));
}

#[test]
fn a_limit_of_players_that_was_set_while_serving_stands_until_the_flag_changes() {
    let folder = Folder::new();
    let stored_with = |flag| {
        let options = CanvasOptions { players_per_address: Some(flag), ..setup() };
        Store::open(&folder.path(), &options, &CanvasKey::example(1), Now::at_ms(0))
            .unwrap()
            .1
            .players_per_address
    };
    assert_eq!(stored_with(64), None);
    folder.forge("UPDATE canvas SET players_per_address = 200");
    assert_eq!([64, 100, 64].map(stored_with), [Some(200), None, None]);
}

#[test]
fn a_size_it_never_had_or_another_palette_is_refused() {
    let folder = Folder::new();
    folder.open(&quick(), Now::at_ms(0)).unwrap();
    let retitled = CanvasOptions { title: Some("new".into()), ..setup() };
    folder.check_refused(
        &CanvasOptions { size: Some(crate::model::Size::DEFAULT), ..retitled },
        "200x100",
    );
    folder.check_refused(&CanvasOptions { palette: built_in("classic"), ..setup() }, "--palette");
    folder.forge("INSERT INTO sizes VALUES (0, 300, 300)");
    assert_eq!(folder.open(&quick(), Now::at_ms(0)).unwrap().loaded.size().width(), 300);
}

#[test]
fn a_second_writer_is_refused_and_a_reader_is_not() {
    let folder = Folder::new();
    let mut first = folder.open(&setup(), Now::at_ms(0)).unwrap();
    let error = folder.open(&setup(), Now::at_ms(0)).err().unwrap();
    assert!(error.to_string().contains("in use"), "{error}");
    first.place(&[Pixel::new(0, 0, 5)], Now::at_ms(0)).unwrap();
    assert_eq!(History::open(&folder.path()).unwrap().len(), 1);
}

#[test]
fn files_that_are_not_ours_get_nothing_put_beside_them() {
    let folder = Folder::new();
    folder.sql("PRAGMA journal_mode = WAL; CREATE TABLE recipes (name)");
    folder.check_refused(&setup(), "not a termplace canvas");
    fs::write(folder.path(), "shopping list").unwrap();
    folder.check_refused(&setup(), "not a termplace canvas");
    assert_eq!(fs::read_dir(folder.0.path()).unwrap().count(), 1);
}

#[test]
fn newer_and_damaged_files_are_refused_untouched() {
    let cases = [
        ("PRAGMA user_version = 99", "newer termplace"),
        ("DROP TABLE players", "damaged"),
        ("DELETE FROM canvas", "damaged"),
        ("UPDATE players SET id = 2", "a player is missing"),
        ("UPDATE placements SET x = 200 WHERE id = 2", "does not fit"),
        ("UPDATE placements SET color = 16 WHERE id = 2", "does not fit"),
        ("DELETE FROM placements WHERE id = 1", "placement 1 is missing"),
        ("INSERT INTO tiles VALUES (0, 0, x'000105')", "checksum"),
        ("UPDATE sizes SET width = 0", "damaged"),
        ("UPDATE placements SET below = 2 WHERE id = 2", "placement 2"),
        (
            "INSERT INTO orders VALUES (1, 0, '', 0, NULL, NULL, '{\"Changed\":[{\"Ban\":[2,null]}]}', NULL, '')",
            "a command is",
        ),
    ];
    let played = || {
        let folder = Folder::new();
        let pixels = [Pixel::new(0, 0, 5), Pixel::new(1, 0, 5)];
        folder.open(&quick(), Now::at_ms(0)).unwrap().place(&pixels, Now::at_ms(0)).unwrap();
        folder
    };
    for (harm, complaint) in cases {
        let folder = played();
        folder.forge(harm);
        folder.check_refused(&setup(), complaint);
    }
    let folder = played();
    let whole = fs::read(folder.path()).unwrap();
    fs::write(folder.path(), &whole[..whole.len() / 2]).unwrap();
    folder.check_refused(&setup(), "damaged");
    fs::write(folder.path(), [&whole[..4096], &vec![0xAA; whole.len() - 4096]].concat()).unwrap();
    folder.check_refused(&setup(), "damaged");
}

#[test]
fn the_log_of_a_deleted_canvas_does_not_haunt_a_new_one() {
    let (old, new) = (Folder::new(), Folder::new());
    let mut game = old.open(&setup(), Now::at_ms(0)).unwrap();
    game.place(&[Pixel::new(0, 0, 5)], Now::at_ms(0)).unwrap();
    let log = |folder: &Folder| folder.path().with_extension("termplace-wal");
    fs::copy(log(&old), log(&new)).unwrap();
    assert_eq!(new.open(&setup(), Now::at_ms(0)).unwrap().store.entries(), []);
}

/// The shorter the WAL is kept, the more ways there are for a fresh start to fall among the stamps.
#[test]
fn a_crash_before_or_after_any_stamp_leaves_a_wal_that_is_known_as_the_files_own() {
    for frames in 2..14 {
        let folder = Folder::new();
        let mut game = folder.open(&quick(), Now::at_ms(0)).unwrap();
        let hurry = format!("PRAGMA synchronous = OFF; PRAGMA wal_autocheckpoint = {frames}");
        game.store.db.execute_batch(&hurry).unwrap();
        let check_crash = |placements| {
            let crashed = Folder::new();
            for suffix in ["", file::WAL] {
                let [from, to] = [&folder, &crashed].map(|it| file::beside(&it.path(), suffix));
                fs::copy(from, to).unwrap();
            }
            let history = History::open(&crashed.path()).unwrap();
            assert_eq!((history.len(), history.notices()), (placements, &[][..]), "{frames}");
        };
        for x in 0..20 {
            game.place(&[Pixel::new(x, 0, 5)], Now::at_ms(0)).unwrap();
            check_crash(u64::from(x) + 1);
            game.store.check_file().unwrap();
            check_crash(u64::from(x) + 1);
        }
        assert_eq!(game.store.take_notices(), [""; 0]);
    }
}

#[test]
fn checkpoints_failures_and_restarts_agree_with_a_plain_replay() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut game =
        Game::new(Store::temporary(&quick(), &CanvasKey::example(1), Now::at_ms(0)).unwrap());
    let mut expected = game.loaded.clone();
    for round in 0..300 {
        let mut pixel = || Pixel::new(random.u16(..200), random.u16(..100), random.u8(..16));
        let pixels: Vec<Pixel> = (0..round % 9).map(|_| pixel()).collect();
        game.store.set_checkpoint_lag(20);
        game.store.set_failing(random.u8(..5) == 0);
        if game.place(&pixels, Now::at_ms(round)).is_ok() {
            pixels.iter().for_each(|&pixel| _ = expected.set(pixel));
        }
        if random.u8(..10) == 0 {
            game = Game::new(game.store.reload(&quick(), Now::at_ms(round)));
            assert_eq!(game.loaded, expected, "round {round}");
        }
    }
    let select = "SELECT (SELECT max(id) FROM placements) - checkpoint FROM canvas";
    let to_replay: u64 = game.store.db.query_row(select, [], |row| row.get(0)).unwrap();
    assert!(to_replay < 60, "{to_replay}");
}

#[test]
fn history_is_searched_by_time_and_travelled() {
    let folder = Folder::new();
    let mut game = folder.open(&quick(), Now::at_ms(0)).unwrap();
    for (second, color) in [(1, 5), (2, 6), (2, 7), (4, 8)] {
        game.place(&[Pixel::new(1, 1, color)], Now::at_ms(second * 1000)).unwrap();
    }
    let history = History::open(&folder.path()).unwrap();
    let position = |ms| history.position_at(Now::at_ms(ms).wall).unwrap();
    assert_eq!([999, 1000, 2000, 3999, 4000].map(position), [0, 1, 3, 3, 4]);
    let mut colors = Vec::new();
    history.travel(1, 4, |pixel| colors.push(pixel.color.0)).unwrap();
    assert_eq!(colors, [6, 7, 8]);
}

/// All that the commands which read a file can tell of it, and what a server starts with.
fn everything_in(folder: &Folder) -> Vec<Result<String>> {
    let history = || History::open(&folder.path());
    let entries = |history: History| {
        let mut all = String::new();
        history
            .for_each_entry((0, history.len()), |entry| {
                all += &format!("{entry:?}");
                Ok(())
            })
            .map(|()| all)
    };
    let round = |number| {
        history().and_then(|it| {
            Ok(format!("{:?}", (it.standings(number)?, it.picture(number)?, it.board())))
        })
    };
    let served = || {
        let (_, state) =
            Store::open(&folder.path(), &setup(), &CanvasKey::example(1), Now::at_ms(0))?;
        Ok(format!(
            "{:?}",
            (
                state.board,
                state.canvas,
                state.players,
                state.templates,
                state.commands,
                state.position
            )
        ))
    };
    vec![history().and_then(entries), round(1), round(2), round(3), served()]
}

/// `TERMPLACE_FLIPS=100000 cargo test --release flipped` tries more.
#[test]
fn any_flipped_bit_gives_the_right_value_or_a_refusal() {
    let folder = Folder::new();
    fs::write(folder.path(), include_bytes!("../../tests/fixtures/event-2/canvas.termplace"))
        .unwrap();
    let mut game = folder.open(&setup(), Now::at_ms(0)).unwrap();
    game.store.set_checkpoint_lag(200);
    game.place(
        &Vec::from_iter((0..600).map(|n| Pixel::new(n % 7, n % 4, (n % 11) as u8))),
        Now::at_ms(0),
    )
    .unwrap();
    game.store.finish().unwrap();
    drop(game);
    let (sound, expected) = (fs::read(folder.path()).unwrap(), everything_in(&folder));
    assert!(expected.iter().all(Result::is_ok), "{expected:?}");
    // Most of a small file is empty, so the flips go at or next to a byte that is not.
    let used = Vec::from_iter((0..sound.len()).filter(|&at| sound[at] != 0));
    let (mut random, mut refused) = (fastrand::Rng::with_seed(1), 0);
    let flips = std::env::var("TERMPLACE_FLIPS").map_or(150, |it| it.parse().unwrap());
    for _ in 0..flips {
        let (folder, mut bytes, bit) = (Folder::new(), sound.clone(), random.u8(..8));
        let at = (random.choice(&used).unwrap() + random.usize(..2)).min(bytes.len() - 1);
        bytes[at] ^= 1 << bit;
        fs::write(folder.path(), bytes).unwrap();
        for (found, expected) in everything_in(&folder).iter().zip(&expected) {
            refused += usize::from(found.is_err());
            let is_refusal = found.as_ref().is_err_and(|error| error.kind() == ErrorKind::BadInput);
            assert!(is_refusal || found == expected, "bit {bit} of byte {at}: {found:?}");
        }
    }
    assert!(refused > flips, "only {refused} refusals");
}

#[test]
fn addresses_are_forgotten_after_a_week_except_those_of_a_ban() {
    let day = |number: u64| Now::at_ms(number * 24 * 60 * 60 * 1000);
    let options = CanvasOptions::new(crate::formats::palette::default());
    let (mut store, stored) = Store::temporary(&options, &CanvasKey::example(1), day(0)).unwrap();
    let mut rules = Rules::new(stored, 1);
    let from = |secret: u8, name| JoinRequest {
        address: Some([192, 0, 2, secret % 10].into()),
        ..JoinRequest::example(name, secret)
    };
    let commit = |rules: &mut Rules, store: &mut Store| {
        store.commit(&rules.take_unsent()).unwrap();
        rules.handle_committed(rules.pending());
    };
    for request in [from(1, "ana"), from(2, "ben"), from(3, "cy")] {
        rules.reception(day(0)).join(&request).unwrap();
    }
    commit(&mut rules, &mut store);
    let ban = |name| AdminCommand::Ban { name: Name::lossy(name), rollback: false };
    for command in [ban("ben"), ban("cy"), AdminCommand::Unban(Name::lossy("cy"))] {
        let circumstances = Circumstances {
            find_miss: &|_, _| None,
            moderator: None,
            is_automatic: false,
            is_online: &|_| false,
            now: day(0),
        };
        let plan = rules.plan(command, circumstances).unwrap();
        rules.apply_command(&plan, &store.execute(&plan, &[]).unwrap());
    }
    let mut kept_on = |number| {
        rules.forget_addresses(day(number));
        commit(&mut rules, &mut store);
        let select = "SELECT (SELECT group_concat(concat(address, seen_from, ban)) FROM players) \
                      || (SELECT group_concat(effect) FROM orders)";
        let text: String = store.db.query_row(select, [], |row| row.get(0)).unwrap();
        let has_room = rules.state().players.count_from([192, 0, 2, 1].into()) == 0;
        ([1, 2, 3].map(|last| text.contains(&format!("192.0.2.{last}"))), has_room)
    };
    assert_eq!(kept_on(6), ([true, true, true], false));
    assert_eq!(kept_on(8), ([false, true, false], true));
    assert!(rules.reception(day(8)).join(&from(12, "disguise")).is_err());
}
