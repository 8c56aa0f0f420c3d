//! The list of players, newcomers and claims, which only the host and the moderators may see.

use std::time::Duration;

use super::context::Context;
use super::players::OnlinePlayers;
use super::queries::Sources;
use crate::model::{Claim, Page, PlayerId, PlayerInfo, Profile, Query, Report, limits};
use crate::rules::{LastSeen, Player, Waiting};

/// A client that waits asks again every few seconds, so one that has not for this long has gone.
const WAITING_SILENCE: Duration = Duration::from_secs(10);

/// Those who wait come last, so that the pages hold still while they come and go.
pub fn page(page: u32, shows_addresses: bool, from: Sources, cx: &Context) -> Page {
    let Sources { players: online, quiz, .. } = from;
    let (skipped, now) = ((page as usize).saturating_mul(limits::ROSTER_PAGE), cx.now.wall);
    let player = |(id, player): (PlayerId, &Player)| PlayerInfo {
        name: player.name.clone(),
        online: online.contains(id),
        is_idle: online.contains(id) && !quiz.is_running() && is_idle(player, cx),
        banned: player.ban.is_some(),
        address: player
            .seen
            .address
            .map(|it| if it == LastSeen::FORGOTTEN { String::new() } else { it.to_string() }),
        placed: cx.rules.placed(id),
        last_seen: if online.contains(id) { now } else { player.seen.at },
        profile: player.profile(),
        admit_code: None,
        claim: None,
    };
    let newcomer = |Waiting { code, request, asked_at, .. }: &Waiting| PlayerInfo {
        name: request.name.clone(),
        online: now.since(*asked_at) < WAITING_SILENCE,
        is_idle: false,
        banned: false,
        address: request.address.map(|address| address.to_string()),
        placed: 0,
        last_seen: *asked_at,
        profile: Profile::default(),
        admit_code: Some(code.clone()),
        claim: None,
    };
    let state = cx.rules.state();
    let claimant = |(waiting, id): (&Waiting, PlayerId)| PlayerInfo {
        name: cx.rules.player(id).name.clone(),
        claim: Some(describe_claim(waiting, id, online, cx)),
        ..newcomer(waiting)
    };
    let waiting = state
        .admission
        .newcomers
        .iter()
        .map(newcomer)
        .chain(state.open_claims(cx.now).map(claimant));
    let waiting = waiting.skip(skipped.saturating_sub(cx.rules.players().count()));
    let all = cx.rules.players().skip(skipped).map(player).chain(waiting);
    let censor =
        |info: PlayerInfo| PlayerInfo { address: info.address.filter(|_| shows_addresses), ..info };
    let people = Vec::from_iter(all.take(limits::ROSTER_PAGE).map(censor));
    let next = (people.len() == limits::ROSTER_PAGE).then(|| Query::People { page: page + 1 });
    Page { report: Report::People(people), next }
}

/// The stored turns are those after the player's last pixel, so the next came when their lock ended.
fn is_idle(player: &Player, cx: &Context) -> bool {
    let since_turn = cx.now.moment.since(player.account.turns.next_at);
    let is_open = cx.rules.board().conditions.check_open(cx.now.moment).is_ok();
    is_open && since_turn.min(cx.now.wall.since(player.seen.at)) >= limits::IDLE_AFTER
}

fn describe_claim(claim: &Waiting, id: PlayerId, online: &OnlinePlayers, cx: &Context) -> Claim {
    let (state, player) = (cx.rules.state(), cx.rules.player(id));
    let stand_in = state.stand_in(claim).map(|id| cx.rules.player(id));
    let doubts = [
        (player.ban.is_some(), "that player is banned"),
        (player.is_moderator, "that is a moderator"),
        (state.open_claims(cx.now).filter(|it| it.1 == id).count() > 1, "another claims this name"),
        (online.is_present(id, state), "that player is here"),
        (
            stand_in.is_some_and(|it| it.ban.is_some() || it.is_moderator),
            "plays as a banned player or a moderator",
        ),
        (
            claim.request.address.is_some_and(|it| state.players.has_ban_at(it)),
            "a ban at that address",
        ),
    ];
    let doubt = doubts.into_iter().find(|it| it.0).map(|it| it.1.to_owned());
    let is_for_host = player.is_moderator || stand_in.is_some_and(|it| it.is_moderator);
    Claim { doubt, is_for_host, plays_as: stand_in.map(|player| player.name.clone()) }
}
