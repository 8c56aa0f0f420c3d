use super::*;
use crate::model::{Name, Token};

const RED_DOT: Pixel = Pixel::new(3, 4, 5);
const BLUE_DOT: Pixel = Pixel::new(3, 4, 12);

fn rules() -> Rules {
    let board = Board::example("8x8");
    let (players, templates, position, farthest_painted, commands, result, players_per_address) =
        Default::default();
    let canvas = board.blank_canvas();
    let stored = StoredState {
        quiz: None,
        scoring: Default::default(),
        agenda: Default::default(),
        board,
        canvas,
        players,
        devices: Vec::new(),
        invite_key: Default::default(),
        templates,
        position,
        farthest_painted,
        commands,
        result,
        players_per_address,
    };
    Rules::new(stored, 2)
}

fn join_request(name: &str, secret: u8, address: Option<&str>) -> JoinRequest {
    let address = address.map(|address| address.parse().unwrap());
    JoinRequest { address, ..JoinRequest::example(name, secret) }
}

fn try_join(rules: &mut Rules, request: &JoinRequest, now: Now) -> Result<PlayerId, Refusal> {
    rules.reception(now).join(request).map(|device| rules.state().player_of(device))
}

fn join(rules: &mut Rules, name: &str, secret: u8) -> PlayerId {
    try_join(rules, &join_request(name, secret, None), Now::at_ms(0)).unwrap()
}

fn place(
    rules: &mut Rules,
    by: PlayerId,
    number: u64,
    pixel: Pixel,
    at_ms: u64,
) -> Result<RequestOutcome, Reason> {
    let request = RequestId { sender: 1, number };
    rules
        .apply_once(DeviceId(by.0), request, &Request::Place(pixel), Now::at_ms(at_ms))
        .map_err(|refusal| refusal.reason)
}

#[test]
fn a_pending_placement_already_locks_its_player_and_nobody_else() {
    let mut rules = rules();
    let (ana, ben) = (join(&mut rules, "ana", 1), join(&mut rules, "ben", 2));
    assert_eq!(place(&mut rules, ana, 1, RED_DOT, 0), Ok(RequestOutcome::Applied));
    assert_eq!(place(&mut rules, ana, 2, BLUE_DOT, 9999), Err(Reason::Locked));
    assert_eq!(place(&mut rules, ben, 1, BLUE_DOT, 1), Ok(RequestOutcome::Applied));
    assert_eq!(place(&mut rules, ana, 3, RED_DOT, 10_000), Ok(RequestOutcome::Applied));
}

#[test]
fn refusals_and_unchanged_pixels_cost_no_turn() {
    let mut rules = rules();
    let ana = join(&mut rules, "ana", 1);
    assert_eq!(place(&mut rules, ana, 1, Pixel::new(8, 0, 5), 0), Err(Reason::OffCanvas));
    assert_eq!(place(&mut rules, ana, 2, Pixel::new(0, 0, 16), 0), Err(Reason::BadColor));
    assert_eq!(place(&mut rules, ana, 3, Pixel::new(0, 0, 0), 0), Ok(RequestOutcome::Unchanged));
    assert_eq!(rules.pending(), 2);
    assert_eq!(place(&mut rules, ana, 4, RED_DOT, 0), Ok(RequestOutcome::Applied));
}

#[test]
fn a_retry_is_applied_once_even_after_being_painted_over() {
    let mut rules = rules();
    let (ana, ben) = (join(&mut rules, "ana", 1), join(&mut rules, "ben", 2));
    place(&mut rules, ana, 7, RED_DOT, 0).unwrap();
    place(&mut rules, ben, 1, BLUE_DOT, 0).unwrap();
    assert_eq!(place(&mut rules, ana, 7, RED_DOT, 60_000), Ok(RequestOutcome::Repeated));
    assert_eq!(place(&mut rules, ana, 6, RED_DOT, 60_000), Err(Reason::Superseded));
    assert_eq!(rules.canvas.get(RED_DOT.position), Some(BLUE_DOT.color));
}

#[test]
fn the_token_is_the_identity_and_namesakes_get_a_number() {
    let mut rules = rules();
    let first = join(&mut rules, "student", 1);
    let second = join(&mut rules, "Student", 2);
    assert_eq!(rules.player(second).name.as_str(), "Student-2");
    assert_eq!(join(&mut rules, "somebody else", 1), first);
    let names: std::collections::HashSet<String> = (1..=255)
        .map(|secret| {
            let id = join(&mut rules, "student", secret);
            rules.player(id).name.key()
        })
        .collect();
    assert_eq!(names.len(), 255);
}

#[test]
fn a_remote_address_has_a_share_of_players_and_the_host_has_no_limit() {
    let mut rules = rules();
    let mut join = |secret, address| {
        let joined = try_join(&mut rules, &join_request("ana", secret, address), Now::at_ms(0));
        joined.map(|id| id.0).map_err(|refusal| refusal.reason)
    };
    let router = Some("192.0.2.1");
    assert_eq!([1, 2, 3, 1].map(|n| join(n, router)), [Ok(1), Ok(2), Err(Reason::Waiting), Ok(1)]);
    assert_eq!(join(3, Some("192.0.2.2")), Ok(3));
    assert_eq!([4, 5, 6].map(|secret| join(secret, None)), [Ok(4), Ok(5), Ok(6)]);
}

#[test]
fn banned_players_do_not_count_towards_their_address() {
    let (mut rules, router) = (rules(), "192.0.2.1");
    let ids = [1, 2].map(|n| {
        try_join(&mut rules, &join_request("mal", n, Some(router)), Now::at_ms(0)).unwrap()
    });
    let mut count_after = |id, ban| {
        rules.state.players.set_ban(id, ban);
        rules.state.players.count_from(router.parse().unwrap())
    };
    let ban = || Some(Ban { addresses: Vec::new(), since: 0 });
    assert_eq!([ids[0], ids[0], ids[1]].map(|id| count_after(id, ban())), [1, 1, 0]);
    assert_eq!([ids[0], ids[0]].map(|id| count_after(id, None)), [1, 1]);
}

#[test]
fn a_failed_commit_takes_back_all_that_is_pending_and_nothing_else() {
    let mut rules = rules();
    let ana = join(&mut rules, "ana", 1);
    place(&mut rules, ana, 1, RED_DOT, 0).unwrap();
    let committed = rules.take_unsent().len();
    rules.handle_committed(committed);
    place(&mut rules, ana, 2, BLUE_DOT, 10_000).unwrap();
    let ben = join(&mut rules, "ben", 2);
    place(&mut rules, ben, 1, Pixel::new(3, 4, 1), 10_000).unwrap();

    rules.handle_commit_failed();

    assert_eq!(rules.canvas.get(RED_DOT.position), Some(RED_DOT.color));
    assert_eq!(rules.state().devices.by_token(Token([2; 32]).hash()), None);
    assert_eq!(rules.take_unsent(), []);
    assert_eq!(place(&mut rules, ana, 2, BLUE_DOT, 10_001), Ok(RequestOutcome::Applied));
}

#[test]
fn a_team_can_be_picked_anew_until_a_pixel_is_placed_for_it_in_this_round() {
    let (mut rules, now) = (rules(), Now::at_ms(0));
    let [north, south] = ["north", "south"].map(Name::lossy);
    rules.state.board.teams = vec![north.clone(), south.clone()];
    let ana = join(&mut rules, "ana", 1);
    rules.pick_team(ana, &north, Receipts::default(), now).unwrap();
    place(&mut rules, ana, 1, RED_DOT, 0).unwrap();
    assert!(rules.pick_team(ana, &south, Receipts::default(), now).is_err());
    rules.state.apply(&Change::StartRound, now);
    rules.pick_team(ana, &south, Receipts::default(), now).unwrap();
    place(&mut rules, ana, 2, BLUE_DOT, 10_000).unwrap();
    assert!(rules.pick_team(ana, &north, Receipts::default(), now).is_err());
}

fn undo(
    rules: &mut Rules,
    by: PlayerId,
    number: u64,
    at_ms: u64,
) -> Result<RequestOutcome, String> {
    rules
        .apply_once(
            DeviceId(by.0),
            RequestId { sender: 1, number },
            &Request::Undo,
            Now::at_ms(at_ms),
        )
        .map_err(|it| it.message)
}

#[test]
fn undo_restores_the_pixel_and_the_turn_three_times_a_minute() {
    let mut rules = rules();
    let ana = join(&mut rules, "ana", 1);
    for round in 0..3 {
        place(&mut rules, ana, 2 * round + 1, RED_DOT, round * 5000).unwrap();
        assert_eq!(
            undo(&mut rules, ana, 2 * round + 2, round * 5000 + 5000),
            Ok(RequestOutcome::Applied)
        );
        assert_eq!(rules.canvas, rules.board().blank_canvas());
    }
    assert_eq!(undo(&mut rules, ana, 6, 15_000), Ok(RequestOutcome::Repeated));
    assert!(undo(&mut rules, ana, 7, 15_000).unwrap_err().contains("once and within 5s"));
    place(&mut rules, ana, 8, RED_DOT, 64_000).unwrap();
    assert!(undo(&mut rules, ana, 9, 64_999).unwrap_err().contains("3 pixels a minute"));
    assert_eq!(undo(&mut rules, ana, 10, 65_000), Ok(RequestOutcome::Applied));
}

#[test]
fn undo_needs_the_pixel_to_be_recent_and_on_top() {
    let mut rules = rules();
    let (ana, ben) = (join(&mut rules, "ana", 1), join(&mut rules, "ben", 2));
    place(&mut rules, ana, 1, RED_DOT, 0).unwrap();
    place(&mut rules, ben, 1, BLUE_DOT, 0).unwrap();
    assert!(undo(&mut rules, ana, 2, 0).unwrap_err().contains("painted over"));
    undo(&mut rules, ben, 2, 0).unwrap();
    assert!(undo(&mut rules, ana, 3, 5001).is_err());
    assert_eq!(undo(&mut rules, ana, 4, 5000), Ok(RequestOutcome::Applied));
    assert_eq!(rules.canvas, rules.board().blank_canvas());
}
