//! Questions that only the store can answer: the standings, the side panel's lists, and the heat map.
//! However many ask for the last two, the store is asked once in a while.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::time::Duration;

use tracing::warn;

use super::context::Context;
use super::players::OnlinePlayers;
use crate::error::{ErrorKind, Result};
use crate::model::{Invitation, Moment, Reason, Refusal, StandingsPage, limits};
use crate::server::front::{ConnectionId, Peer};
use crate::server::jobs::{Report, StoreJob, Topic};
use crate::server::log::LogLine;
use crate::wire::ServerMessage;

const FRESH_FOR: Duration = Duration::from_millis(400);
/// The heat map is large, so asking for it counts as this many messages.
const HEAT_COST: u32 = 25;
/// For one page, and all that follow it in order.
const STANDINGS_COST: u32 = 6;

#[derive(Default)]
struct CachedReport {
    /// Empty until the store has been asked, and after it has failed.
    messages: Vec<ServerMessage>,
    fresh_until: Moment,
    askers: Vec<ConnectionId>,
}

pub struct Reports {
    /// By [`Topic`].
    cached: [CachedReport; 2],
    /// Connections that wait for the store. One question each keeps the store's queue short.
    waiting: BTreeSet<ConnectionId>,
    /// The page of the standings that each connection has paid for already.
    next_pages: BTreeMap<ConnectionId, u32>,
    invitation: Option<Invitation>,
}

impl Reports {
    pub fn new(invitation: Option<Invitation>) -> Self {
        Self {
            cached: Default::default(),
            waiting: BTreeSet::new(),
            next_pages: BTreeMap::new(),
            invitation,
        }
    }

    /// Everyone is told, because a host's header shows the ways to join without asking for them.
    pub fn set_invitation(&mut self, invitation: Invitation, cx: &mut Context) {
        cx.broadcast(&ServerMessage::Invitation(Box::new(invitation.clone().into())));
        cx.log(LogLine::NewInvitation(invitation.clone()));
        self.invitation = Some(invitation);
        self.forget_activity();
    }

    pub fn is_waiting(&self, id: ConnectionId) -> bool {
        self.waiting.contains(&id)
    }

    pub fn handle_ask_standings(
        &mut self,
        asker: ConnectionId,
        round: Option<u32>,
        page: u32,
        cx: &mut Context,
    ) {
        if self.next_pages.insert(asker, page.saturating_add(1)) != Some(page) {
            cx.charge(asker, STANDINGS_COST);
        }
        self.waiting.insert(asker);
        cx.start(StoreJob::Standings { asker, round, page });
    }

    pub fn finish_standings(
        &mut self,
        asker: ConnectionId,
        page: Result<StandingsPage>,
        cx: &mut Context,
    ) {
        if page.as_ref().map_or(true, |page| page.is_last) {
            self.next_pages.remove(&asker);
        }
        let reply = match page {
            Ok(page) => ServerMessage::Standings(page.into()),
            Err(error) => {
                let reason =
                    if error.kind() == ErrorKind::Failed { Reason::Storage } else { Reason::Other };
                ServerMessage::StandingsRefused(Refusal::new(reason, error.to_string()).into())
            }
        };
        cx.reply(asker, &reply);
        self.stop_waiting(asker, cx);
    }

    /// Only a program on this machine is told the path, since no other could open it.
    pub fn handle_ask_file(&mut self, asker: ConnectionId, cx: &mut Context) {
        if !cx.front.connections.peer(asker).is_some_and(Peer::is_local) {
            return cx.reply(asker, &ServerMessage::File(None));
        }
        self.waiting.insert(asker);
        cx.start(StoreJob::Locate(asker));
    }

    pub fn finish_locating(
        &mut self,
        asker: ConnectionId,
        path: Option<PathBuf>,
        cx: &mut Context,
    ) {
        cx.reply(asker, &ServerMessage::File(path.map(|path| path.to_string_lossy().into_owned())));
        self.stop_waiting(asker, cx);
    }

    pub fn handle_disconnect(&mut self, id: ConnectionId) {
        self.next_pages.remove(&id);
    }

    /// After an admin command, nobody is given lists from before it.
    pub fn forget_activity(&mut self) {
        self.cached[Topic::Activity as usize].fresh_until = Moment::START;
    }

    pub fn handle_ask(&mut self, id: ConnectionId, topic: Topic, cx: &mut Context) {
        if topic == Topic::Heat {
            cx.charge(id, HEAT_COST);
        }
        let cached = &mut self.cached[topic as usize];
        if cx.now.moment < cached.fresh_until {
            return cached.send(id, cx);
        }
        self.waiting.insert(id);
        cached.askers.push(id);
        if cached.askers.len() == 1 {
            cx.start(StoreJob::Report { topic, now: cx.now.wall });
        }
    }

    /// A report that cannot be read goes unanswered. Clients ask again.
    pub fn finish_report(
        &mut self,
        topic: Topic,
        report: Result<Report>,
        players: &OnlinePlayers,
        cx: &mut Context,
    ) {
        let askers = std::mem::take(&mut self.cached[topic as usize].askers);
        self.cached[topic as usize] = match report {
            Ok(report) => CachedReport {
                messages: self.messages_for(report, players, cx),
                fresh_until: cx.now.moment + FRESH_FOR,
                askers: Vec::new(),
            },
            Err(error) => {
                warn!(%error, ?topic, "a report failed");
                CachedReport::default()
            }
        };
        for id in askers {
            self.cached[topic as usize].send(id, cx);
            self.stop_waiting(id, cx);
        }
    }

    /// Adds what only the server knows: who is online, and how to join.
    fn messages_for(
        &self,
        report: Report,
        players: &OnlinePlayers,
        cx: &Context,
    ) -> Vec<ServerMessage> {
        match report {
            Report::Heat(heat) => {
                vec![ServerMessage::Heat(heat.into_iter().map(Into::into).collect())]
            }
            Report::Activity(mut activity, teams) => {
                let online = players.iter().take(limits::LISTED_ONLINE);
                activity.online = online.map(|id| cx.rules.player(id).name.clone()).collect();
                let mut messages = Vec::new();
                if !teams.is_empty() {
                    messages.push(ServerMessage::TeamStandings(
                        teams.into_iter().map(Into::into).collect(),
                    ));
                }
                if let Some(invitation) = &self.invitation {
                    activity.invitations = invitation.lines();
                    messages.push(ServerMessage::Invitation(Box::new(invitation.clone().into())));
                }
                messages.push(ServerMessage::Activity(Box::new(activity.into())));
                messages
            }
        }
    }

    fn stop_waiting(&mut self, id: ConnectionId, cx: &mut Context) {
        self.waiting.remove(&id);
        cx.front.retry_reading(id);
    }
}

impl CachedReport {
    fn send(&self, id: ConnectionId, cx: &mut Context) {
        for message in &self.messages {
            cx.front.connections.reply_with_deltas(id, message);
        }
    }
}
