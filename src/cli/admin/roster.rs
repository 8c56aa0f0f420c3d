//! `termplace admin players` and `termplace admin confirm`

use serde_json::{Value, json};

use crate::cli::common::Common;
use crate::cli::output;
use crate::client::Client;
use crate::error::{Error, Result};
use crate::model::{AdminCommand, Name, PlayerInfo, Query, Reason, Refusal, Report, ago};
use crate::system;

fn people(client: &mut Client) -> Result<Vec<PlayerInfo>> {
    match client.ask(Query::People { page: 0 })? {
        Report::People(people) => Ok(people),
        _ => Err(Error::wrong_report()),
    }
}

/// The command for the claims with these codes or names, or else for all that are not in doubt.
pub(super) fn confirmation(client: &mut Client, wanted: &[String]) -> Result<AdminCommand> {
    let claims = Vec::from_iter(people(client)?.into_iter().filter(|it| it.claim.is_some()));
    let refused = |why: String| Error::refused(Refusal::new(Reason::BadCommand, why));
    let find = |word: &String| {
        let word = Name::lossy(word);
        let has_code = |it: &&PlayerInfo| {
            it.admit_code.as_ref().is_some_and(|code| code.eq_ignore_ascii_case(word.as_str()))
        };
        let named = Vec::from_iter(claims.iter().filter(|it| it.name.key() == word.key()));
        match (claims.iter().find(has_code), &named[..]) {
            (Some(claim), _) | (None, &[claim]) => Ok(claim),
            (None, []) => Err(refused(format!("no claim has the code or the name {word}"))),
            _ => Err(refused(format!(
                "several claim to be {word}; give the code on the right one's screen"
            ))),
        }
    };
    let mut chosen = wanted.iter().map(find).collect::<Result<Vec<_>>>()?;
    if wanted.is_empty() {
        let doubtful: Vec<_>;
        (chosen, doubtful) = claims.iter().partition(|it| it.is_plain_claim());
        for claim in &doubtful {
            let (code, name, doubt) =
                (claim.admit_code.as_deref().unwrap_or_default(), &claim.name, claim.note());
            output::note(format_args!(
                "termplace: left out {code}, who claims to be {name}: {doubt}"
            ));
        }
        if chosen.is_empty() && !doubtful.is_empty() {
            return Err(refused(
                "every claim is in doubt; give the code on the right one's screen".to_owned(),
            ));
        }
    }
    Ok(AdminCommand::Confirm(chosen.into_iter().filter_map(PlayerInfo::to_confirm).collect()))
}

pub(super) fn print(client: &mut Client, common: &Common) -> Result<()> {
    let mut players = people(client)?;
    let is_host = client.session().host.is_unlocked();
    if common.json {
        return players.iter().try_for_each(|it| output::print(as_json(it, is_host)));
    }
    players.sort_by_key(PlayerInfo::sort_key);
    let heading =
        ["NAME", "STATE", "CODE", "TEAM", "ROLE", "ADDRESS", "PLACEMENTS", "LAST SEEN", "NOTE"];
    let rows = Vec::from_iter(players.iter().map(|player| as_row(player, is_host)));
    output::print_table(heading.map(str::to_owned), &rows)
}

fn as_json(player: &PlayerInfo, is_host: bool) -> Value {
    json!({
        "name": player.name.as_str(),
        "online": player.online,
        "banned": player.banned,
        "address": Some(player.address.as_deref().unwrap_or("127.0.0.1")).filter(|it| is_host && !it.is_empty()),
        "placements": player.placed,
        "last_seen": player.last_seen.rfc3339(),
        "team": player.profile.team.as_ref().map(Name::as_str),
        "moderator": player.profile.is_moderator,
        "waiting": player.admit_code.is_some(),
        "code": player.admit_code,
        "claim": player.claim.is_some(),
    })
}

fn as_row(player: &PlayerInfo, is_host: bool) -> [String; 9] {
    [
        player.name.as_str(),
        player.state(),
        player.admit_code.as_deref().unwrap_or_default(),
        player.profile.team.as_ref().map_or("", Name::as_str),
        if player.profile.is_moderator { "moderator" } else { "" },
        if is_host { player.address.as_deref().unwrap_or("this machine") } else { "" },
        &player.placed.to_string(),
        &ago(system::wall_time().since(player.last_seen)),
        &player.note(),
    ]
    .map(str::to_owned)
}
