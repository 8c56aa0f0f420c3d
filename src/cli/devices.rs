//! `termplace devices`

use clap::Args;
use serde_json::{Value, json};

use super::common::Common;
use super::output;
use crate::client::Client;
use crate::error::{Error, Result};
use crate::model::{DeviceId, DeviceInfo, Edit, Name, Query, Report, Request};

const EXAMPLES: &str = "\
Examples:
  termplace devices --server 192.168.1.20
  termplace devices --revoke 7 --server 192.168.1.20    for a lost phone, or a token that has leaked";

/// List your devices, or shut one out
#[derive(Args)]
#[command(after_help = EXAMPLES)]
pub struct Devices {
    /// Shut out the device with this id
    #[arg(long, value_name = "ID")]
    revoke: Option<u32>,
}

impl Devices {
    pub(super) fn run(self, common: &Common) -> Result<()> {
        let mut client = common.connect()?;
        let player = common.join_known(&mut client)?;
        let Some(id) = self.revoke else { return print(&mut client, None, common) };
        client.request(Request::Edit(Edit::Revoke(DeviceId(id))))?;
        common.report(json!({ "player": player, "id": id }), format_args!("revoked device {id}"))
    }
}

/// Without a name, those of the client's own player.
pub(super) fn print(client: &mut Client, name: Option<Name>, common: &Common) -> Result<()> {
    let Report::Devices(devices) = client.ask(Query::Devices(name))? else {
        return Err(Error::wrong_report());
    };
    if common.json {
        return devices.iter().try_for_each(|device| output::print(as_json(device)));
    }
    let row = |it: &DeviceInfo| {
        [it.id.to_string(), it.kind.word().into(), it.powers().into(), it.state()]
    };
    let heading = ["ID", "KIND", "POWERS", "LAST SEEN"].map(str::to_owned);
    output::print_table(heading, &Vec::from_iter(devices.iter().map(row)))
}

fn as_json(device: &DeviceInfo) -> Value {
    json!({
        "id": device.id,
        "kind": device.kind.word(),
        "last_seen": device.last_seen.rfc3339(),
        "online": device.is_online,
        "trusted": device.is_trusted,
    })
}
