//! The list of players and of newcomers who wait, which only the host and the moderators may see.

use std::time::Duration;

use super::context::Context;
use super::players::OnlinePlayers;
use crate::model::{Page, PlayerId, PlayerInfo, Profile, Query, Report, limits};
use crate::rules::{Player, Waiting};

/// A client that waits asks again every few seconds, so one that has not for this long has gone.
const WAITING_SILENCE: Duration = Duration::from_secs(10);

/// The newcomers come last, so that the pages hold still while they come and go.
pub fn page(page: u32, shows_addresses: bool, online: &OnlinePlayers, cx: &Context) -> Page {
    let (skipped, now) = ((page as usize).saturating_mul(limits::ROSTER_PAGE), cx.now.wall);
    let player = |(id, player): (PlayerId, &Player)| PlayerInfo {
        name: player.name.clone(),
        online: online.contains(id),
        banned: player.ban.is_some(),
        address: player.seen.address.map(|address| address.to_string()),
        placed: cx.rules.placed(id),
        last_seen: if online.contains(id) { now } else { player.seen.at },
        profile: player.profile(),
        admit_code: None,
    };
    let newcomer = |Waiting { code, request, asked_at }: &Waiting| PlayerInfo {
        name: request.name.clone(),
        online: now.since(*asked_at) < WAITING_SILENCE,
        banned: false,
        address: request.address.map(|address| address.to_string()),
        placed: 0,
        last_seen: *asked_at,
        profile: Profile::default(),
        admit_code: Some(code.clone()),
    };
    let newcomers = cx
        .rules
        .state()
        .admission
        .waiting()
        .skip(skipped.saturating_sub(cx.rules.players().count()));
    let all = cx.rules.players().skip(skipped).map(player).chain(newcomers.map(newcomer));
    let censor =
        |info: PlayerInfo| PlayerInfo { address: info.address.filter(|_| shows_addresses), ..info };
    let people = Vec::from_iter(all.take(limits::ROSTER_PAGE).map(censor));
    let next = (people.len() == limits::ROSTER_PAGE).then(|| Query::People { page: page + 1 });
    Page { report: Report::People(people), next }
}
