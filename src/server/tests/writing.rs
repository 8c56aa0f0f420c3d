//! The order and the pace of the server's writes.

use std::collections::BTreeMap;

use super::*;
use crate::model::{Area, ColorIndex, Position};

/// Who is written to next, up to `most` of them.
fn writes(harness: &mut Harness, most: usize) -> Vec<ConnectionId> {
    let now = harness.now().moment;
    let write = || {
        let id = harness.server.poll_flush(now)?;
        harness.server.flush(id, &mut harness.peers[id.number as usize - 1]);
        Some(id)
    };
    std::iter::from_fn(write).take(most).collect()
}

fn commit_without_writing(harness: &mut Harness, placer: ConnectionId, number: u16) {
    harness.place(placer, number);
    commit(harness);
}

fn commit(harness: &mut Harness) {
    while let Some(action) = harness.server.poll_action() {
        if let Action::Start(job) = action {
            harness.server.handle_job_result(job.run(&mut harness.store), harness.now());
        }
    }
}

/// The times at which sweeps reach the first of some watchers, with a pixel in each of these milliseconds.
fn sweep_times(watchers: usize, pixel_times: &[u64]) -> Vec<u64> {
    let mut harness = Harness::new(0);
    let placer = harness.player(1);
    let watchers = Vec::from_iter((0..watchers).map(|_| harness.watcher()));
    let is_swept_at = |at_ms: &u64| {
        harness.now_ms = *at_ms;
        harness.server.handle_time(harness.now());
        if pixel_times.contains(at_ms) {
            commit_without_writing(&mut harness, placer, *at_ms as u16);
        }
        writes(&mut harness, 99).contains(&watchers[0])
    };
    (0..200).filter(is_swept_at).collect()
}

#[test]
fn sweeps_rest_in_proportion_to_their_writes_and_for_48_ms_at_most() {
    let steady = Vec::from_iter(0..200);
    for (watchers, interval_ms) in [(1, 3), (5, 15), (6, 18), (16, 48), (19, 48)] {
        let times = sweep_times(watchers, &steady);
        let last_gap = times[times.len() - 1] - times[times.len() - 2];
        assert_eq!(last_gap, interval_ms, "{watchers} watchers");
    }
}

#[test]
fn pixels_that_come_now_and_then_wait_for_no_rest() {
    let times = [0, 1, 2, 100, 101, 150];
    assert_eq!(sweep_times(7, &times), times);
}

#[test]
fn a_reply_goes_ahead_of_a_sweep_and_a_slow_sweep_gets_no_rest() {
    let mut harness = Harness::new(0);
    let watchers = Vec::from_iter((0..16).map(|_| harness.watcher()));
    let placer = harness.player(1);
    commit_without_writing(&mut harness, placer, 1);
    assert_eq!(writes(&mut harness, 2), [placer, watchers[0]]);
    commit_without_writing(&mut harness, placer, 2);
    harness.now_ms += 50;
    assert_eq!(writes(&mut harness, 99), [&[placer], &watchers[1..], &watchers[..1]].concat());
}

/// A watcher who looks at the top of these columns.
fn viewer(harness: &mut Harness, first: u16, last: u16) -> ConnectionId {
    let id = harness.watcher();
    look(harness, id, Area::spanning(Position::new(first, 0), Position::new(last, 9)));
    harness.settle();
    id
}

fn look(harness: &mut Harness, id: ConnectionId, area: Area) {
    harness.say(id, &ClientMessage::Look(vec![area]));
}

#[test]
fn those_who_see_a_pixel_get_it_first_and_the_others_when_there_is_time() {
    let mut harness = Harness::new(0);
    let placer = harness.player(1);
    let [far, all, moving] = [(); 3].map(|()| viewer(&mut harness, 40, 50));
    let near = viewer(&mut harness, 0, 35);
    look(&mut harness, all, Area::spanning(Position::new(0, 0), Position::new(4000, 4000)));
    let beyond =
        Area { corner: Position::new(u16::MAX, u16::MAX), size: crate::model::Size::DEFAULT };
    look(&mut harness, placer, beyond);
    harness.settle();
    harness.now_ms += 100;
    commit_without_writing(&mut harness, placer, 33);
    look(&mut harness, moving, Area::spanning(Position::new(30, 0), Position::new(35, 5)));
    assert_eq!(writes(&mut harness, 99), [placer, near, moving, far, all]);
}

#[test]
fn busy_viewers_starve_nobody() {
    let policy =
        Policy { charge_per_write: Duration::from_micros(500), ..Policy::example(RunId(1)) };
    let mut harness = Harness::with_policy(0, policy);
    let placer = harness.player(1);
    let (watcher, far) = (harness.watcher(), viewer(&mut harness, 0, 0));
    look(&mut harness, far, Area::spanning(Position::new(0, 30), Position::new(9, 39)));
    let near = Vec::from_iter((0..12).map(|_| viewer(&mut harness, 0, 63)));
    let (mut written_at, mut longest_ms) = (BTreeMap::new(), BTreeMap::new());
    // There is time for four writes in each step, and each pixel asks for over twelve.
    for number in 1..200 {
        harness.now_ms += 10;
        let pixel = Pixel { position: Position::new(5, 5), color: ColorIndex(number % 16) };
        let id = RequestId { sender: 1, number: number.into() };
        harness.say(
            placer,
            &ClientMessage::Request { id, round: None, request: Request::Place(pixel) },
        );
        commit(&mut harness);
        for id in writes(&mut harness, 5) {
            let gap_ms = harness.now_ms - written_at.insert(id, harness.now_ms).unwrap_or(0);
            longest_ms.insert(id, gap_ms.max(longest_ms.get(&id).copied().unwrap_or(0)));
        }
    }
    assert!(near.iter().all(|id| longest_ms[id] <= 40), "{longest_ms:?}");
    assert!(longest_ms[&watcher] <= 50, "{longest_ms:?}");
    assert!((700..=750).contains(&longest_ms[&far]), "{longest_ms:?}");
}
