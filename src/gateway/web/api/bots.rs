//! The players whose bots have made a request lately. Each keeps one connection to the server, so
//! that a request costs no join, and no lines in the host's log.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};

use tokio::sync::{OwnedMappedMutexGuard, OwnedMutexGuard};

use super::client::ApiClient;
use super::error::Result;
use crate::client::Identity;
use crate::gateway::state::GatewayState;
use crate::gateway::web::caller::Caller;
use crate::model::{Moment, TokenHash, limits};
use crate::server::Transport;
use crate::system::Clock;

/// A token, its address, and whether it has come securely.
type Key = (TokenHash, IpAddr, bool);
type SharedBot = Arc<tokio::sync::Mutex<Bot>>;

/// One request's sole use of a player's connection.
pub type JoinedClient = OwnedMappedMutexGuard<Bot, ApiClient>;

#[derive(Default)]
pub struct Bot {
    client: Option<ApiClient>,
    used_at: Moment,
}

#[derive(Clone, Default)]
pub struct Bots(Arc<Mutex<HashMap<Key, SharedBot>>>);

impl Bots {
    /// A refusal is not remembered, so a request gets in as soon as its cause has passed.
    pub async fn join(
        &self,
        identity: Identity,
        caller: &Caller,
        shared: &GatewayState,
    ) -> Result<JoinedClient> {
        let peer = caller.peer(Transport::Api);
        let key = (identity.token.hash(), peer.address, peer.is_secure);
        let mut bot = self.find(key, shared.clock).lock_owned().await;
        bot.used_at = shared.clock.moment();
        let client = match bot.client.take().and_then(|mut it| it.refresh().then_some(it)) {
            Some(client) => client,
            None => {
                let mut client = ApiClient::open(shared, peer).await?;
                client.join(identity).await?;
                client
            }
        };
        Ok(OwnedMutexGuard::map(bot, |bot| bot.client.insert(client)))
    }

    fn find(&self, key: Key, clock: Clock) -> SharedBot {
        let mut bots = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(bots.entry(key).or_insert_with(|| {
            let bot = SharedBot::default();
            tokio::spawn(self.clone().keep_alive(key, Arc::clone(&bot), clock));
            bot
        }))
    }

    /// Answers the server's pings, until the bot has been quiet for long or is no longer a player.
    async fn keep_alive(self, key: Key, bot: SharedBot, clock: Clock) {
        loop {
            tokio::time::sleep(limits::PING_INTERVAL).await;
            let mut bot = bot.lock().await;
            let is_quiet = clock.moment().since(bot.used_at) >= limits::API_PRESENCE;
            if is_quiet || !bot.client.as_mut().is_some_and(ApiClient::refresh) {
                self.0.lock().unwrap_or_else(PoisonError::into_inner).remove(&key);
                return;
            }
        }
    }
}
