//! The session against a scripted server. The simulation tests it against the real one.

use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::model::{
    Board, CanvasId, JoinAnswer, Moment, Name, Now, Online, Page, Pixel, Profile, Query, Reason,
    Refusal, Relative, Report, Request, RequestId, RunId, Snapshot, Token,
};
use crate::testing::seeded;
use crate::wire::{self, ClientMessage, Inbox, ServerMessage, Welcome};

fn at(ms: u64) -> Moment {
    Now::at_ms(ms).moment
}

fn receive(session: &mut Session, message: &ServerMessage, ms: u64) {
    session.handle_bytes(&wire::encode(message), at(ms));
}

/// Connects and welcomes the session, and returns what it says in answer.
fn welcome(session: &mut Session, board: &Board, ms: u64) -> Vec<ClientMessage> {
    assert!(session.poll_dial(at(ms)));
    session.handle_connected(at(ms));
    session.link.handle_sent(wire::PREAMBLE.len(), at(ms));
    session.handle_bytes(wire::PREAMBLE, at(ms));
    let board = Relative::new(board.clone(), Moment::START);
    let welcome = Welcome { run: RunId(5), position: 0, online: Online::default(), board };
    receive(session, &ServerMessage::Welcome(Box::new(welcome)), ms);
    said(session)
}

fn said(session: &mut Session) -> Vec<ClientMessage> {
    let mut inbox = Inbox::default();
    inbox.push(&[wire::PREAMBLE, session.link.outgoing()].concat());
    session.link.handle_sent(session.link.outgoing().len(), at(0));
    std::iter::from_fn(|| inbox.pop().unwrap()).collect()
}

fn joined() -> ServerMessage {
    ServerMessage::Player(JoinAnswer::Joined {
        is_trusted: true,
        name: Name::lossy("ana"),
        profile: Profile::default(),
    })
}

fn undo(number: u64) -> ClientMessage {
    ClientMessage::Request {
        id: RequestId { sender: 1, number },
        round: Some(1),
        request: Request::Undo,
    }
}

fn playing() -> (Session, Board) {
    let (mut session, board) = (Session::new(1), Board::example("8x8"));
    session.follow();
    welcome(&mut session, &board, 0);
    session.join(Identity::named(Name::lossy("ana"), Token([9; 32])));
    receive(&mut session, &ServerMessage::Snapshot(Snapshot::pack(&board.blank_canvas(), 0)), 0);
    receive(&mut session, &joined(), 0);
    said(&mut session);
    (session, board)
}

#[test]
fn silence_is_noticed_within_ten_seconds() {
    let (mut session, _) = playing();
    assert_eq!(session.deadline(), Some(at(5000)));
    session.handle_time(at(5000));
    session.handle_time(at(7999));
    assert!(session.is_current());
    assert_eq!(session.deadline(), Some(at(8000)));
    session.handle_time(at(8000));
    assert_eq!(session.link.last_disconnect().unwrap().message(), "the server has gone silent");
}

#[test]
fn a_client_that_was_stopped_gives_the_server_time_to_speak() {
    for stopped_ms in [8000, 45_000] {
        let (mut session, _) = playing();
        session.handle_time(at(stopped_ms));
        session.handle_time(at(stopped_ms + 2999));
        assert!(session.is_current() && session.link.is_server_silent());
        receive(&mut session, &ServerMessage::Ping(1), stopped_ms + 2999);
        session.handle_time(at(stopped_ms + 3000));
        assert!(session.is_current() && !session.link.is_server_silent());
    }
}

#[test]
fn a_session_in_the_servers_process_never_times_out() {
    let mut session = Session::in_process(1);
    welcome(&mut session, &Board::example("8x8"), 0);
    for second in 0..100 {
        session.handle_time(at(second * 1000));
    }
    assert!(session.link.is_up());
}

#[test]
fn a_goodbye_stays_the_reason_while_retries_fail() {
    let (mut session, _) = playing();
    receive(&mut session, &ServerMessage::Goodbye(Refusal::new(Reason::Stopping, "bye")), 0);
    session.handle_closed("refused", at(200));
    assert_eq!(session.link.last_disconnect().unwrap().message(), "bye");
}

#[test]
fn retries_back_off_with_jitter() {
    let delays = |seed| {
        let mut session = Session::new(seed);
        Vec::from_iter((0..8).map(|_| {
            session.handle_closed("refused", at(0));
            session.deadline().unwrap().since(at(0)).as_millis()
        }))
    };
    let (ours, theirs) = (delays(1), delays(2));
    assert!(ours[0] <= 200 && (1500..=3000).contains(&ours[7]), "{ours:?}");
    assert_ne!(ours, theirs);
}

#[test]
fn a_reconnect_resumes_and_repeats_the_pending_request_as_it_was() {
    let (mut session, board) = playing();
    assert_eq!(session.player().unwrap().name().as_str(), "ana");
    receive(&mut session, &ServerMessage::Pixel(Pixel::new(1, 1, 3)), 0);
    assert!(session.request(Request::Place(Pixel::new(2, 2, 5))));
    assert!(!session.request(Request::Undo));
    let request = said(&mut session);
    assert_eq!(
        session.feed.canvas().unwrap().cells()[2 * 8 + 2],
        0,
        "only confirmed pixels are kept"
    );

    session.handle_closed("cut", at(0));
    let resume = Some(wire::Resume { run: RunId(5), position: 1 });
    assert_eq!(welcome(&mut session, &board, 1000)[0], ClientMessage::Follow { resume });
    receive(&mut session, &joined(), 1000);
    assert_eq!(said(&mut session), request);
}

#[test]
fn another_canvas_at_the_same_address_never_sees_the_token() {
    let (mut session, board) = playing();
    session.handle_closed("cut", at(0));
    let other = Board { id: CanvasId([8; 16]), ..board };
    assert_eq!(welcome(&mut session, &other, 1000), [ClientMessage::Follow { resume: None }]);
    assert!(session.feed.canvas().is_none() && session.player().is_none());
}

#[test]
fn a_request_after_another_canvas_has_come_and_gone_is_not_taken_for_a_retry() {
    let (mut session, board) = playing();
    session.request(Request::Undo);
    assert_eq!(said(&mut session), [undo(1)]);

    let other = Board { id: CanvasId([8; 16]), ..board.clone() };
    for (board, ms) in [(other, 10_000), (board, 20_000)] {
        session.handle_closed("cut", at(ms - 10_000));
        welcome(&mut session, &board, ms);
        session.join(Identity::named(Name::lossy("ana"), Token([9; 32])));
        receive(&mut session, &joined(), ms);
    }
    said(&mut session);
    session.request(Request::Undo);
    assert_eq!(said(&mut session), [undo(2)]);
}

#[test]
fn a_delta_that_does_not_fit_ends_the_connection() {
    for delta in [Pixel::new(8, 0, 0), Pixel::new(0, 0, 16)] {
        let (mut session, board) = playing();
        receive(&mut session, &ServerMessage::Pixel(delta), 0);
        assert!(session.link.last_disconnect().unwrap().message().contains("does not fit"));
        assert_eq!(session.feed.canvas(), Some(&board.blank_canvas()));
    }
}

#[test]
fn a_board_of_another_canvas_ends_the_connection() {
    let (mut session, board) = playing();
    let other = Relative::new(Board { id: CanvasId([8; 16]), ..board.clone() }, at(0));
    receive(&mut session, &ServerMessage::Board(Box::new(other)), 0);
    assert!(!session.link.is_up() && session.feed.board() == Some(&board));
}

#[test]
fn a_question_is_asked_once_and_its_pages_are_followed_but_not_for_ever() {
    let (mut session, _) = playing();
    let query = |page| Query::People { page };
    session.ask(query(0));
    session.ask(query(0));
    let mut pages = 0;
    while let [ClientMessage::Ask { id, query: asked }] = &said(&mut session)[..] {
        assert_eq!(*asked, query(pages));
        pages += 1;
        let result = Page { report: Report::People(Vec::new()), next: Some(query(pages)) };
        receive(&mut session, &ServerMessage::Reply { id: *id, result }, 0);
    }
    let last = std::iter::from_fn(|| session.poll_event()).last();
    assert_eq!(
        (pages, last),
        (683, Some(SessionEvent::Replied(query(0), Report::People(Vec::new()))))
    );
}

proptest! {
    #![proptest_config(seeded())]

    #[test]
    fn no_frames_leave_the_replica_outside_its_palette(
        frames in vec((0..32_u8, vec(prop_oneof![0..9_u8, any::<u8>()], 0..30)), 0..8),
    ) {
        let (mut session, _) = playing();
        for (variant, noise) in frames {
            session.handle_bytes(&[&[noise.len() as u8 + 1, variant], &noise[..]].concat(), at(1));
            session.handle_time(at(2));
            session.lock(at(99_999));
        }
        prop_assert!(session.feed.canvas().unwrap().cells().iter().all(|&color| color < 16));
    }
}
