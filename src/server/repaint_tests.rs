//! Admin commands that paint, on histories of many pages. The simulation has only short ones.

use std::time::Duration;

use super::repaint_task::{RepaintLimits, RepaintTask};
use crate::client::SessionEvent;
use crate::error::Result;
use crate::formats::palette;
use crate::model::{
    AdminCommand, AdminResult, Area, Canvas, CanvasKey, ColorIndex, DeviceId, Name, Now, Pixel,
    PlayerId, Position, Query, Report, Request, RequestId,
};
use crate::rules::{Circumstances, JoinRequest, Rules};
use crate::store::{CanvasOptions, Store};
use crate::testing::Room;

const RED: ColorIndex = ColorIndex(5);
const BLUE_DOT: Pixel = Pixel::new(0, 0, 12);
/// It takes five steps to paint.
const SIZE: &str = "400x400";

fn options() -> CanvasOptions {
    let (size, cooldown) = (SIZE.parse().ok(), Some(Duration::ZERO));
    CanvasOptions { size, cooldown, ..CanvasOptions::new(palette::default()) }
}

fn everything() -> Area {
    format!("0,0,{SIZE}").parse().unwrap()
}

/// Sends a command while the disk is stalled, and returns the host's client.
fn start(room: &mut Room, command: AdminCommand) -> usize {
    let host = room.watcher();
    room.make_host(host);
    room.disk_stalled = true;
    room.session_mut(host).admin(command);
    room.settle();
    host
}

/// Ana has painted the blue dot, and two steps of a fill are on disk.
fn half_filled() -> (Room, usize, usize) {
    let mut room = Room::new(&options());
    let ana = room.player("ana");
    room.place(ana, BLUE_DOT);
    let host = start(&mut room, AdminCommand::Fill { area: everything(), color: RED });
    room.run_jobs(2);
    room.pass_ms(500);
    room.run_jobs(1);
    (room, ana, host)
}

fn finish(room: &mut Room, host: usize) -> Result<AdminResult> {
    room.disk_stalled = false;
    room.settle();
    let answer = |event| match event {
        SessionEvent::AdminAnswered(answer) => Some(answer),
        _ => None,
    };
    std::iter::from_fn(|| room.session_mut(host).poll_event()).find_map(answer).unwrap()
}

fn color_seen_by(room: &Room, client: usize, x: u16) -> u8 {
    room.session(client).feed.canvas().unwrap().get(Position::new(x, 0)).unwrap().0
}

#[test]
fn while_a_long_fill_holds_placing_everyone_is_told_and_can_join_and_look() {
    let (mut room, ana, host) = half_filled();
    room.place(ana, Pixel::new(1, 0, 3));
    let ben = room.player("ben");
    room.session_mut(ben).ask(Query::Author(BLUE_DOT.position));
    room.settle();
    room.run_jobs(4);

    assert!(
        room.session(ben).is_joined() && room.session(ana).player().unwrap().pending().is_some()
    );
    for client in [ana, ben] {
        let notice = room.session(client).host.progress().unwrap().notice().unwrap();
        assert_eq!(notice, "the host is filling an area (40%); pixels wait until that is done");
        assert_eq!(color_seen_by(&room, client, 0), BLUE_DOT.color.0);
    }
    let author = room.session(ben).subscriptions.author(BLUE_DOT, room.now().moment);
    assert_eq!(author.unwrap().unwrap().name, "ana");
    let Report::Activity(activity) = room.store.ask(Query::Activity) else { panic!() };
    assert_eq!(activity.leaders[0].standing, 1);

    assert_eq!(finish(&mut room, host).unwrap().pixels, 160_000);
    assert_eq!([0, 1].map(|x| color_seen_by(&room, ben, x)), [RED.0, 3]);
    assert_eq!(room.session(ben).host.progress(), None);
}

#[test]
fn a_fill_that_is_cancelled_or_fails_halfway_leaves_nothing() {
    for complaint in ["cancelled; nothing was changed", "disk full; nothing was changed"] {
        let (mut room, ana, host) = half_filled();
        match complaint.starts_with("cancelled") {
            true => room.session_mut(host).cancel_admin(),
            false => room.store.set_failing(true),
        }
        room.settle();
        assert!(finish(&mut room, host).unwrap_err().to_string().ends_with(complaint));
        room.store.set_failing(false);
        room.place(ana, Pixel::new(1, 0, 3));
        assert_eq!([0, 1, 2].map(|x| color_seen_by(&room, ana, x)), [12, 3, 0]);
        assert_eq!(room.store.reload(&options(), Now::at_ms(0)).1.position, 2);
    }
}

#[test]
fn a_pixel_that_waits_while_a_round_is_started_does_not_land_in_it() {
    let mut room = Room::new(&options());
    let ana = room.player("ana");
    let host = start(&mut room, AdminCommand::NewRound);
    room.place(ana, BLUE_DOT);
    finish(&mut room, host).unwrap();
    let refusal =
        std::iter::from_fn(|| room.session_mut(ana).poll_event()).find_map(|event| match event {
            SessionEvent::Answered(_, outcome) => outcome.err(),
            _ => None,
        });
    assert!(refusal.unwrap().to_string().contains("the round has changed"));
    assert_eq!(room.store.position(), 0);
}

#[test]
fn a_crash_halfway_through_a_fill_leaves_nothing() {
    let (room, ..) = half_filled();
    let (_, stored) = room.store.reload(&options(), Now::at_ms(0));
    let mut expected = stored.board.blank_canvas();
    expected.set(BLUE_DOT);
    assert_eq!(
        (stored.position, stored.canvas, stored.commands.commands),
        (1, expected, Vec::new())
    );
}

#[test]
fn players_place_while_a_restore_searches_and_it_covers_those_pixels_too() {
    let (mut room, ana, host) = half_filled();
    let filled_at = finish(&mut room, host).unwrap().at;
    let to = filled_at - Duration::from_millis(1);
    let host = start(&mut room, AdminCommand::Restore { area: everything(), to });
    room.place(ana, Pixel::new(0, 0, 3));
    room.run_jobs(2);
    assert_eq!(color_seen_by(&room, ana, 0), 3);
    assert_eq!(finish(&mut room, host).unwrap().pixels, 160_000);
    assert_eq!([0, 1].map(|x| color_seen_by(&room, ana, x)), [BLUE_DOT.color.0, 0]);
}

#[test]
fn a_restore_goes_back_further_than_49_days_and_longer_limits_are_refused() {
    const DAY: Duration = Duration::from_secs(86_400);
    let mut room = Room::new(&options());
    let restored = room.admin(AdminCommand::Rewind { area: everything(), by: 60 * DAY }).unwrap();
    assert!(restored.report.ends_with(&(room.now().wall - 60 * DAY).to_string()), "{restored:?}");
    // These would wrap around to a few hours.
    for command in [AdminCommand::Cooldown(50 * DAY), AdminCommand::FinishIn(50 * DAY)] {
        assert!(room.admin(command).unwrap_err().to_string().contains("at most"));
    }
}

/// Rules and a store with three players, and a plain list of what they have placed.
struct Painters {
    rules: Rules,
    store: Store,
    random: fastrand::Rng,
    placed: Vec<(PlayerId, Pixel)>,
}

impl Painters {
    fn new() -> Self {
        let (store, stored) =
            Store::temporary(&options(), &CanvasKey::example(1), Now::at_ms(0)).unwrap();
        let mut rules = Rules::new(stored, 9);
        for secret in 1..=3 {
            let request = JoinRequest::example(&format!("p{secret}"), secret);
            rules.reception(Now::at_ms(0)).join(&request).unwrap();
        }
        Self { rules, store, random: fastrand::Rng::with_seed(1), placed: Vec::new() }
    }

    /// Placement N is made at second N.
    fn now(&self) -> Now {
        Now::at_ms(1000 * self.placed.len() as u64)
    }

    /// Half of them fall on a few pixels, whose rows then run through every page.
    fn place(&mut self, count: usize) {
        for _ in 0..count {
            let side = if self.random.bool() { 4 } else { 400 };
            let pixel =
                Pixel::new(self.random.u16(..side), self.random.u16(..side), self.random.u8(1..16));
            let (by, pending) = (PlayerId(self.random.u32(1..=3)), self.rules.pending());
            let id = RequestId { sender: 1, number: self.placed.len() as u64 };
            self.rules.apply_once(DeviceId(by.0), id, &Request::Place(pixel), self.now()).unwrap();
            if self.rules.pending() > pending {
                self.placed.push((by, pixel));
            }
        }
        let events = self.rules.take_unsent();
        self.store.commit(&events).unwrap();
        self.rules.handle_committed(events.len());
    }

    /// Runs a command, with `per_step` placements between the steps of its search.
    fn run(&mut self, command: AdminCommand, per_step: usize) {
        let circumstances = Circumstances {
            find_miss: &|_, _| None,
            moderator: None,
            is_automatic: false,
            is_online: &|_| true,
            now: self.now(),
        };
        let plan = self.rules.plan(command, circumstances).unwrap();
        let limits = RepaintLimits { step_rows: 3000, most_deltas: 0 };
        let mut task = RepaintTask::new(plan.clone(), plan.repaint.unwrap(), limits);
        while !task.is_ready_to_write() {
            assert!(task.step(&mut self.store).is_none());
            self.place(per_step);
        }
        task.start_writing();
        let outcome = std::iter::repeat_with(|| task.step(&mut self.store)).flatten().next();
        self.rules.apply_command(&plan, &outcome.unwrap().unwrap().0);
        self.rules.replace_canvas(self.store.canvas());
    }

    /// The picture that the placements give which `counts` keeps.
    fn replay(&self, counts: impl Fn(usize, PlayerId, Position) -> bool) -> Canvas {
        let mut canvas = self.rules.board().blank_canvas();
        for (number, &(by, pixel)) in self.placed.iter().enumerate() {
            if counts(number, by, pixel.position) {
                canvas.set(pixel);
            }
        }
        canvas
    }
}

#[test]
fn repaints_of_a_long_history_agree_with_replaying_what_still_counts() {
    for area in [everything(), "1,1,2x2".parse().unwrap(), "2,0,60x60".parse().unwrap()] {
        let mut painters = Painters::new();
        painters.place(20_000);

        painters.run(AdminCommand::Restore { area, to: Now::at_ms(5_000_000).wall }, 20);
        let expected = painters.replay(|number, _, at| number <= 5000 || !area.contains(at));
        assert_eq!(painters.store.canvas(), expected, "restore {area}");
        painters.run(AdminCommand::Undo(None), 20);
        assert_eq!(painters.store.canvas(), painters.replay(|_, _, _| true), "undo {area}");

        let since = Some(Now::at_ms(9_000_000).wall);
        for name in ["p1", "p2"].map(Name::lossy) {
            painters.run(AdminCommand::Rollback { name, since, area: Some(area) }, 0);
        }
        let expected =
            painters.replay(|number, by, at| number < 9000 || by.0 == 3 || !area.contains(at));
        assert_eq!(painters.store.canvas(), expected, "rollback {area}");
    }
}
