//! `termplace admin players`

use serde_json::{Value, json};

use crate::cli::common::Common;
use crate::cli::output;
use crate::client::Client;
use crate::error::{Error, Result};
use crate::model::{Name, PlayerInfo, Query, Report, ago};
use crate::system;

pub(super) fn print(client: &mut Client, common: &Common) -> Result<()> {
    let Report::People(mut players) = client.ask(Query::People { page: 0 })? else {
        return Err(Error::wrong_report());
    };
    let is_host = client.session().host.is_unlocked();
    if common.json {
        return players.iter().try_for_each(|it| output::print(as_json(it, is_host)));
    }
    players.sort_by_key(PlayerInfo::sort_key);
    let heading = ["NAME", "STATE", "CODE", "TEAM", "ROLE", "ADDRESS", "PLACEMENTS", "LAST SEEN"];
    let rows = Vec::from_iter(players.iter().map(|player| as_row(player, is_host)));
    output::print_table(heading.map(str::to_owned), &rows)
}

fn as_json(player: &PlayerInfo, is_host: bool) -> Value {
    json!({
        "name": player.name.as_str(),
        "online": player.online,
        "banned": player.banned,
        "address": is_host.then(|| player.address.as_deref().unwrap_or("127.0.0.1")),
        "placements": player.placed,
        "last_seen": player.last_seen.rfc3339(),
        "team": player.profile.team.as_ref().map(Name::as_str),
        "moderator": player.profile.is_moderator,
        "waiting": player.admit_code.is_some(),
        "code": player.admit_code,
    })
}

fn as_row(player: &PlayerInfo, is_host: bool) -> [String; 8] {
    [
        player.name.as_str(),
        player.state(),
        player.admit_code.as_deref().unwrap_or_default(),
        player.profile.team.as_ref().map_or("", Name::as_str),
        if player.profile.is_moderator { "moderator" } else { "" },
        if is_host { player.address.as_deref().unwrap_or("this machine") } else { "" },
        &player.placed.to_string(),
        &ago(system::wall_time().since(player.last_seen)),
    ]
    .map(str::to_owned)
}
