//! Timelines as a client gets them from a server, held to the plain ways of reading the same history.

use std::time::Duration;

use crate::client::{Playback, SessionEvent};
use crate::formats::palette;
use crate::model::{
    AdminCommand, Area, Canvas, ColorIndex, Mark, Name, OwnPixels, PastQuery, Pixel, Position,
    Query, Reason, Report, Request, Size, TimelineId, limits,
};
use crate::rules::{CleanFilter, Row};
use crate::store::{CanvasOptions, History};
use crate::testing::Room;

const NAMES: [&str; 3] = ["ana", "ben", "cy"];
/// The clients after the players.
const HOST: usize = NAMES.len();

fn room(size: &str) -> Room {
    let (size, cooldown) = (size.parse().ok(), Some(Duration::ZERO));
    let mut room =
        Room::new(&CanvasOptions { size, cooldown, ..CanvasOptions::new(palette::default()) });
    NAMES.into_iter().for_each(|name| _ = room.player(name));
    let host = room.watcher();
    room.make_host(host);
    room
}

fn replies(room: &mut Room, client: usize) -> Vec<(Query, Report)> {
    let events = std::iter::from_fn(|| room.session_mut(client).poll_event());
    events
        .filter_map(|it| {
            if let SessionEvent::Replied(query, report) = it { Some((query, report)) } else { None }
        })
        .collect()
}

fn ask(room: &mut Room, client: usize, query: PastQuery) -> Report {
    room.session_mut(client).ask(Query::Past(query));
    room.pass_ms(100);
    replies(room, client).pop().expect("an answer").1
}

fn read<T>(room: &Room, read: impl FnOnce(&History) -> T) -> T {
    room.store.readers().authors.with(|it| it.refreshed().map(read)).unwrap()
}

fn restart_reader(room: &Room, key_frame_steps: u64) {
    let readers = room.store.readers();
    let restarted = readers.frames.with(|frames| {
        frames.start_afresh(key_frame_steps);
        Ok(())
    });
    restarted.unwrap();
}

/// Each row of a timeline, found with no runs, key frames or memory of an earlier look.
fn rows_of(history: &History, timeline: TimelineId) -> Vec<Row> {
    let round = history.round(timeline.round).unwrap();
    let mut filter = CleanFilter::new(history.revisions(round));
    let span =
        if timeline.is_clean { (filter.floor(), round.end) } else { (round.start, round.last) };
    let mut rows = Vec::from_iter(
        history.rows_back(span).unwrap().filter(|row| !timeline.is_clean || filter.keeps(row)),
    );
    rows.reverse();
    rows
}

fn random_command(random: &mut fastrand::Rng, room: &Room) -> AdminCommand {
    let size = room.session(HOST).feed.board().unwrap().size;
    let mut corner = || Position::new(random.u16(..size.width()), random.u16(..size.height()));
    let (area, name) =
        (Area::spanning(corner(), corner()), Name::lossy(NAMES[random.usize(..NAMES.len())]));
    let time = room.now().wall - Duration::from_millis(random.u64(..20_000));
    match random.u8(..12) {
        0 | 1 => AdminCommand::Rollback {
            name,
            since: random.bool().then_some(time),
            area: random.bool().then_some(area),
        },
        2 | 3 => AdminCommand::Restore { area, to: time },
        4 => AdminCommand::Fill { area, color: ColorIndex(random.u8(..16)) },
        5..=7 => AdminCommand::Undo(None),
        8 => AdminCommand::Grow(
            Size::new(u32::from(size.width()) + 1, size.height().into()).unwrap(),
        ),
        9 => AdminCommand::NewRound,
        10 => AdminCommand::FinishIn(Duration::ZERO),
        _ => AdminCommand::Resume,
    }
}

/// Goes to a random moment, and checks the picture and a pixel's story there.
fn check_moment(room: &mut Room, playback: &mut Playback, random: &mut fastrand::Rng) {
    let rounds = room.session(HOST).feed.board().unwrap().round;
    let timeline = match random.u8(..4) {
        0 => TimelineId { round: random.u32(1..=rounds), is_clean: random.bool() },
        _ => TimelineId { round: rounds, is_clean: random.u8(..4) > 0 },
    };
    let rows = read(room, |history| rows_of(history, timeline));
    let step = random.usize(..=rows.len() * 5 / 4).min(rows.len());
    playback.switch(timeline, step as f64);
    room.pass_ms(limits::PAST_REFRESH.as_millis() as u64);
    let query = playback.poll_query(room.now().moment).unwrap();
    playback.handle_report(query, &ask(room, HOST, query)).unwrap();
    let (frame, shown) = (playback.frame().unwrap(), playback.canvas());
    assert_eq!((frame.mark.step, frame.steps), (step as u64, rows.len() as u64));
    read(room, |history| {
        let round = history.round(timeline.round).unwrap();
        let size = if timeline.is_clean { round.size } else { round.to_its_last_row().size };
        let mut wanted = Canvas::filled(size, history.board().palette.blank());
        match timeline.is_clean {
            true => rows[..step].iter().for_each(|row| _ = wanted.set(row.pixel)),
            // This is how `export --at` reads it.
            false => {
                history.travel(0, round.start + step as u64, |pixel| _ = wanted.set(pixel)).unwrap()
            }
        }
        assert_eq!(shown.cells(), wanted.cells(), "{timeline:?} at {step}");
        if timeline.is_clean && step == rows.len() {
            assert_eq!(*shown, history.picture(timeline.round).unwrap());
        }
    });
    let position = Position::new(random.u16(..4), random.u16(..3));
    let Report::Story(story) =
        ask(room, HOST, PastQuery::Story { timeline, row: frame.row, position })
    else {
        panic!()
    };
    let wanted = rows[..step]
        .iter()
        .rev()
        .filter(|row| row.pixel.position == position)
        .take(limits::STORY_LAYERS);
    assert_eq!(
        Vec::from_iter(story.iter().map(|it| (it.at, it.pixel))),
        Vec::from_iter(wanted.map(|it| (it.at, it.pixel)))
    );
}

fn check_own_pixels(room: &mut Room, player: usize, round: u32) {
    let Report::OwnPixels(own) = ask(room, player, PastQuery::OwnPixels { round }) else {
        panic!()
    };
    let all = read(room, |history| history.standings(round).unwrap().players);
    let (score, owners) = (all[player].score, own.owners.unpack(3).unwrap());
    let place = 1 + all.iter().filter(|it| it.score.standing > score.standing).count() as u32;
    let lit = owners.cells().iter().filter(|&&it| it == OwnPixels::OWN).count() as u32;
    assert_eq!(
        (own.score, own.place, lit),
        (score, (score.standing > 0).then_some(place), score.standing)
    );
}

#[test]
fn any_moment_is_that_of_the_history_through_rollbacks_undos_growth_and_rounds() {
    let mut stored_key_frames = 0;
    for seed in 0..40 {
        println!("seed {seed}");
        let (mut room, mut random) = (room("4x3"), fastrand::Rng::with_seed(seed));
        let board = room.session(HOST).feed.board().unwrap().clone();
        let mut playback = Playback::new(
            &board,
            TimelineId { round: 1, is_clean: true },
            limits::PLAYBACK,
            room.now().moment,
        );
        playback.pause();
        restart_reader(&room, 4);
        for _ in 0..300 {
            let (player, board) =
                (random.usize(..NAMES.len()), room.session(HOST).feed.board().unwrap().clone());
            match random.u8(..100) {
                0..70 => {
                    let (x, y) =
                        (random.u16(..board.size.width()), random.u16(..board.size.height()));
                    room.place(player, Pixel::new(x, y, random.u8(..4)));
                }
                70..80 => _ = room.session_mut(player).request(Request::Undo),
                80..85 => _ = room.admin(random_command(&mut random, &room)),
                85..97 => check_moment(&mut room, &mut playback, &mut random),
                97 | 98 => check_own_pixels(&mut room, player, random.u32(1..=board.round)),
                _ => restart_reader(&room, 4),
            }
            room.pass_ms(random.u64(1..400));
        }
        let count = |history: &History| {
            history.db.query_row("SELECT count(*) FROM key_frames", [], |row| row.get::<_, u32>(0))
        };
        stored_key_frames += read(&room, count).unwrap();
    }
    assert!(stored_key_frames > 200, "only {stored_key_frames} key frames were tried");
}

fn frame(is_clean: bool, step: u64) -> PastQuery {
    PastQuery::Frame { timeline: TimelineId { round: 1, is_clean }, step, shown: Mark::default() }
}

#[test]
fn players_get_no_name_that_was_banned_or_replaced_and_only_the_host_gets_everything() {
    let mut room = room("4x3");
    (0..3).for_each(|player| room.place(player, Pixel::new(0, 0, 5 + player as u8)));
    room.admin(AdminCommand::Ban { name: Name::lossy("ben"), rollback: false }).unwrap();
    room.admin(AdminCommand::Rename { name: Name::lossy("cy"), new_name: Name::lossy("cyd") })
        .unwrap();
    let mut names = |client, is_clean| {
        let query = PastQuery::Story {
            timeline: TimelineId { round: 1, is_clean },
            row: 3,
            position: Position::new(0, 0),
        };
        match ask(&mut room, client, query) {
            Report::Story(layers) => {
                Vec::from_iter(layers.into_iter().map(|it| it.author.unwrap_or_default())).join(",")
            }
            Report::Refused(why) => format!("{:?}", why.reason),
            other => panic!("{other:?}"),
        }
    };
    assert_eq!(
        [names(0, true), names(HOST, false), names(0, false)],
        ["cyd,,ana", "cyd,ben,ana", "NotHost"]
    );
    assert!(
        matches!(ask(&mut room, 0, frame(true, 2)), Report::Frame(it) if it.latest.as_ref().unwrap().author.is_none())
    );
    for query in
        [frame(false, 2), PastQuery::Report { round: 1 }, PastQuery::Timelapse { round: 2 }]
    {
        assert!(matches!(ask(&mut room, 0, query), Report::Refused(_)), "{query:?}");
    }
}

#[test]
fn a_question_that_is_overtaken_is_dropped_and_addresses_take_turns() {
    let mut room = room("4x3");
    room.address = [192, 0, 2, 9].into();
    let stranger = room.watcher();
    room.disk_stalled = true;
    for (client, step) in [(0, 1), (0, 2), (0, 3), (1, 1), (stranger, 1)] {
        room.session_mut(client).ask(Query::Past(frame(true, step)));
        room.settle();
    }
    let overtaken = replies(&mut room, 0);
    assert!(
        matches!(&overtaken[..], [(query, Report::Refused(why))] if *query == Query::Past(frame(true, 2)) && why.reason == Reason::Superseded)
    );
    room.run_jobs(2);
    assert_eq!([0, 1, stranger].map(|client| replies(&mut room, client).len()), [1, 0, 1]);
    room.run_jobs(2);
    assert_eq!([0, 1].map(|client| replies(&mut room, client).len()), [1, 1]);
}

#[test]
fn a_long_history_gets_its_key_frames_unasked_and_a_damaged_one_is_passed_over() {
    let mut room = room("300x300");
    let area = room.session(HOST).feed.board().unwrap().size.into();
    room.admin(AdminCommand::Fill { area, color: ColorIndex(5) }).unwrap();
    room.pass_ms(1000);
    let steps = |history: &History| {
        history
            .db
            .query_row("SELECT step FROM key_frames WHERE kind = 0", [], |row| row.get::<_, u64>(0))
    };
    assert_eq!(read(&room, steps), Ok(limits::KEY_FRAME_STEPS));
    let picture = |room: &mut Room| {
        restart_reader(room, limits::KEY_FRAME_STEPS);
        ask(room, 0, frame(true, 70_000))
    };
    let sound = picture(&mut room);
    assert!(matches!(sound, Report::Frame(_)));
    room.store
        .db
        .execute("UPDATE key_frames SET content = unhex(replace(hex(content), '00', '01'))", [])
        .unwrap();
    assert_eq!(picture(&mut room), sound);
}

#[test]
fn those_who_wait_for_one_timelapse_share_it_and_a_story_need_not_wait_for_the_next() {
    let mut room = room("4x3");
    room.place(0, Pixel::new(0, 0, 5));
    let timelapse = Query::Past(PastQuery::Timelapse { round: 1 });
    room.disk_stalled = true;
    (0..2).for_each(|client| room.session_mut(client).ask(timelapse.clone()));
    room.pass_ms(1000);
    room.run_jobs(1);
    let [first, second] = [0, 1].map(|client| replies(&mut room, client));
    assert!(matches!(first[..], [(_, Report::Document(_))]) && first == second);
    room.disk_stalled = false;
    room.session_mut(0).ask(timelapse);
    let story = PastQuery::Story {
        timeline: TimelineId { round: 1, is_clean: true },
        row: 1,
        position: Position::new(0, 0),
    };
    assert!(matches!(ask(&mut room, 1, story), Report::Story(_)));
    assert_eq!(replies(&mut room, 0), []);
    room.pass_ms(3000);
    assert_eq!(replies(&mut room, 0), first);
}
