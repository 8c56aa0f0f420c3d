//! What a listener, an impostor or a failing disk can make of codes and claims.

use super::*;
use crate::formats::palette;
use crate::model::{Arrival, CanvasKey, Edit, LinkCode, Token, WallTime};
use crate::store::{CanvasOptions, Store};

fn now() -> Now {
    Now::at_ms(0)
}

/// The moderator ana, whose terminal is device 1.
fn rules() -> Rules {
    let options = CanvasOptions::new(palette::default());
    let (_, stored) = Store::temporary(&options, &CanvasKey::example(1), now()).unwrap();
    let mut rules = Rules::new(stored, 9);
    arrive(&mut rules, JoinRequest::example("ana", 1), Arrival::New).unwrap();
    give(&mut rules, AdminCommand::Moderator { name: Name::lossy("ana"), is_moderator: true });
    rules
}

fn arrive(rules: &mut Rules, request: JoinRequest, arrival: Arrival) -> Result<DeviceId, Refusal> {
    rules.reception(now()).arrive(&request, &arrival, |_, _| false)
}

fn give(rules: &mut Rules, command: AdminCommand) {
    rules.handle_committed(rules.pending());
    let circumstances = Circumstances {
        find_miss: &|_, _| None,
        moderator: None,
        is_automatic: false,
        is_online: &|_| false,
        now: now(),
    };
    let plan = rules.plan(command, circumstances).unwrap();
    rules.apply_command(&plan, &plan.to_result(WallTime::default(), 0));
}

fn code_from(rules: &mut Rules, giver: DeviceId) -> Arrival {
    let (code, player) = (LinkCode::new([giver.0 as u8; 8]), rules.state.player_of(giver));
    let grant = Grant { code, player, giver: Some(giver), is_exposed: false };
    rules.reception(now()).add_link_code(grant).unwrap();
    Arrival::Link(code.to_string())
}

fn claims(rules: &Rules) -> Vec<(String, Name)> {
    let open = rules.state.open_claims(now());
    open.map(|(claim, id)| (claim.code.clone(), rules.player(id).name.clone())).collect()
}

fn confirm_all(rules: &mut Rules) {
    let command = AdminCommand::Confirm(claims(rules));
    give(rules, command);
}

#[test]
fn a_claim_that_has_come_by_plain_http_is_not_trusted_whoever_repeats_it() {
    let mut rules = rules();
    for is_secure in [false, true] {
        let request = JoinRequest { is_secure, ..JoinRequest::example("ana", 2) };
        assert_eq!(
            arrive(&mut rules, request, Arrival::Claim).unwrap_err().reason,
            Reason::Claimed
        );
    }
    confirm_all(&mut rules);
    assert!(!rules.state.devices.get(DeviceId(2)).is_trusted);
}

#[test]
fn a_code_that_has_come_by_plain_http_passes_no_trust() {
    let mut rules = rules();
    for (secret, is_secure) in [(2, true), (3, false)] {
        let Arrival::Link(code) = code_from(&mut rules, DeviceId(1)) else { unreachable!() };
        rules.reception(now()).find_link_code(&code, None, is_secure).unwrap();
        let device = arrive(&mut rules, JoinRequest::example("x", secret), Arrival::Link(code));
        assert_eq!(rules.state.devices.get(device.unwrap()).is_trusted, is_secure);
    }
}

#[test]
fn undoing_a_confirmation_leaves_the_impostor_no_device_and_no_claim() {
    for plays_meanwhile in [false, true] {
        let mut rules = rules();
        arrive(&mut rules, JoinRequest::example("ana", 2), Arrival::Claim).unwrap_err();
        if plays_meanwhile {
            arrive(&mut rules, JoinRequest::example("x", 2), Arrival::Ask).unwrap();
        }
        confirm_all(&mut rules);
        let code = code_from(&mut rules, DeviceId(2));
        let linked = arrive(&mut rules, JoinRequest::example("x", 3), code).unwrap();
        for (by, secret) in [(linked, 4), (DeviceId(1), 5)] {
            let (id, bot) = (RequestId { sender: 1, number: 1 }, Edit::AddBot(Token([secret; 32])));
            rules.apply_once(by, id, &Request::Edit(bot), now()).unwrap();
        }
        give(&mut rules, AdminCommand::Undo(None));
        let is_ana = |id: &u32| rules.state.check_device(DeviceId(*id)) == Ok(PlayerId(1));
        assert_eq!(Vec::from_iter((1..=5).filter(is_ana)), [1, 5]);
        assert_eq!(claims(&rules), []);
    }
}

#[test]
fn a_claim_goes_on_when_its_device_only_gives_the_name_again() {
    let mut rules = rules();
    let reasons = [Arrival::Ask, Arrival::Claim, Arrival::Ask].map(|arrival| {
        arrive(&mut rules, JoinRequest::example("ana", 2), arrival).unwrap_err().reason
    });
    assert_eq!(reasons, [Reason::NameKnown, Reason::Claimed, Reason::Claimed]);
}

#[test]
fn a_link_code_ends_a_mistaken_claim() {
    let mut rules = rules();
    let ben = arrive(&mut rules, JoinRequest::example("ben", 2), Arrival::New).unwrap();
    arrive(&mut rules, JoinRequest::example("ana", 3), Arrival::Claim).unwrap_err();
    let code = code_from(&mut rules, ben);
    arrive(&mut rules, JoinRequest::example("ana", 3), code).unwrap();
    assert_eq!(claims(&rules), []);
}

#[test]
fn a_failed_commit_takes_the_claims_and_codes_of_its_players_along() {
    let mut rules = rules();
    let ben = arrive(&mut rules, JoinRequest::example("ben", 2), Arrival::New).unwrap();
    arrive(&mut rules, JoinRequest::example("ben", 3), Arrival::Claim).unwrap_err();
    let code = code_from(&mut rules, ben);
    rules.handle_commit_failed();
    assert_eq!(claims(&rules), []);
    let refusal = arrive(&mut rules, JoinRequest::example("x", 4), code).unwrap_err();
    assert_eq!(refusal.reason, Reason::WrongCode);
}

#[test]
fn a_code_from_a_banned_address_waits_for_the_host() {
    let mut rules = rules();
    let from = |secret| JoinRequest {
        address: Some([192, 0, 2, 1].into()),
        ..JoinRequest::example("x", secret)
    };
    arrive(&mut rules, from(2), Arrival::New).unwrap();
    give(&mut rules, AdminCommand::Ban { name: Name::lossy("x"), rollback: false });
    let code = code_from(&mut rules, DeviceId(1));
    assert_eq!(arrive(&mut rules, from(2), code.clone()).unwrap_err().reason, Reason::Banned);
    assert_eq!(arrive(&mut rules, from(3), code.clone()).unwrap_err().reason, Reason::Claimed);
    confirm_all(&mut rules);
    assert_eq!(arrive(&mut rules, from(3), code), Ok(DeviceId(3)));
}
