//! `termplace admin players`

use serde_json::json;
use unicode_width::UnicodeWidthStr;

use super::common::Common;
use super::output;
use crate::client::Client;
use crate::error::Result;
use crate::model::{PlayerInfo, ago, limits};
use crate::system;

pub(super) fn print(client: &mut Client, common: &Common) -> Result<()> {
    let mut players = Vec::new();
    loop {
        let page = client.roster_page(players.len() as u32)?;
        if page.is_empty() || players.len() >= limits::PLAYERS {
            break;
        }
        players.extend(page);
    }
    if common.json {
        return players.iter().try_for_each(|it| output::print(as_json(it)));
    }
    players.sort_by_key(|player| (!player.online, player.name.key()));
    let heading = ["NAME", "STATE", "ADDRESS", "PLACEMENTS", "LAST SEEN"].map(str::to_owned);
    let rows = Vec::from_iter([heading].into_iter().chain(players.iter().map(as_row)));
    let widths: [usize; 5] =
        std::array::from_fn(|column| rows.iter().map(|row| row[column].width()).max().unwrap_or(0));
    rows.iter().try_for_each(|row| {
        let cells = row
            .iter()
            .zip(widths)
            .map(|(cell, width)| format!("{cell}{}", " ".repeat(width + 2 - cell.width())));
        output::print(String::from_iter(cells).trim_end())
    })
}

fn as_json(
    PlayerInfo { name, online, banned, address, placed, last_seen }: &PlayerInfo,
) -> serde_json::Value {
    json!({
        "name": name.as_str(),
        "online": online,
        "banned": banned,
        "address": address.as_deref().unwrap_or("127.0.0.1"),
        "placements": placed,
        "last_seen": last_seen.rfc3339(),
    })
}

fn as_row(player: &PlayerInfo) -> [String; 5] {
    let state = match (player.banned, player.online) {
        (true, _) => "banned",
        (_, true) => "online",
        _ => "away",
    };
    let address = player.address.clone().unwrap_or("this machine".to_owned());
    let seen = ago(system::wall_time().since(player.last_seen));
    [player.name.to_string(), state.to_owned(), address, player.placed.to_string(), seen]
}
