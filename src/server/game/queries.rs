//! Answering questions. Most need the store, which gets them in batches, each question once however many ask it.

use std::time::Duration;

use rustc_hash::{FxHashMap, FxHashSet};

use super::context::Context;
use super::devices::Owner;
use super::hosts::Hosts;
use super::job_pacer::JobPacer;
use super::players::OnlinePlayers;
use super::quiz::Quiz;
use super::roster;
use crate::model::{Moment, Page, Preview, Query, Refusal, Report, SetUp, limits};
use crate::rules::State;
use crate::server::front::{ConnectionId, Peer};
use crate::server::jobs::StoreJob;
use crate::wire::ServerMessage;

/// For this long, the side panel's lists and the heat map go to everybody as they are.
const FRESH_FOR: Duration = Duration::from_millis(400);

/// A connection, and the id that it has given its question.
pub type Asker = (ConnectionId, u32);

/// The parts of the game that an answer may need.
#[derive(Clone, Copy)]
pub struct Sources<'a> {
    pub players: &'a OnlinePlayers,
    pub hosts: &'a Hosts,
    pub quiz: &'a Quiz,
}

#[derive(Default)]
pub struct Queries {
    /// Those that the store has not been given yet.
    queued: FxHashMap<Query, Vec<Asker>>,
    /// Those that it is working on.
    running: Vec<(Query, Vec<Asker>)>,
    /// Connections that wait for the store. One question each bounds a batch.
    waiting: FxHashSet<ConnectionId>,
    /// With the moment until which each may be used again.
    fresh: FxHashMap<Query, (Page, Moment)>,
    /// The next page of what each connection has paid for already.
    paid: FxHashMap<ConnectionId, Query>,
    pacer: JobPacer,
}

/// How many messages a question counts as, with all of its pages.
fn cost(query: &Query) -> u32 {
    match query {
        Query::Heat | Query::LinkCode(_) | Query::Preview(_) => 25,
        Query::Standings { .. } | Query::Score(_) => 6,
        _ => 1,
    }
}

/// `None` leaves the question to [`Store::answer`](crate::store::Store::answer).
fn answer(query: &Query, id: ConnectionId, from: Sources, cx: &mut Context) -> Option<Page> {
    let size = cx.rules.board().size;
    let owner = |name, cx: &Context| Owner::find(name, id, from.hosts, from.players, cx);
    Some(match *query {
        Query::Author(at) if !size.contains(at) => Refusal::off_canvas(at.x, at.y, size).into(),
        Query::Standings { .. } if from.quiz.is_standalone() => Quiz::no_canvas().into(),
        Query::People { page } => match from.hosts.require(id, from.players, cx) {
            Ok(moderator) => roster::page(page, moderator.is_none(), from, cx),
            Err(refusal) => refusal.into(),
        },
        Query::Devices(ref name) => match owner(name.as_ref(), cx) {
            Ok(owner) => owner.devices(from.players, cx).into(),
            Err(refusal) => refusal.into(),
        },
        Query::LinkCode(ref name) => {
            let code = owner(name.as_ref(), cx).and_then(|owner| owner.link_code(cx));
            code.unwrap_or_else(Report::Refused).into()
        }
        Query::Log => match from.hosts.require(id, from.players, cx) {
            Ok(moderator) => {
                Report::Log { now: cx.now.wall, entries: cx.journal.entries(moderator, cx.rules) }
                    .into()
            }
            Err(refusal) => refusal.into(),
        },
        Query::Preview(Preview::Restore { .. }) => from.hosts.require_host(id, cx).err()?.into(),
        Query::Preview(_) => from.hosts.require(id, from.players, cx).err()?.into(),
        Query::SetUp { page } => match from.hosts.require_host(id, cx) {
            Ok(()) => set_up(page, cx.rules.state()),
            Err(refusal) => refusal.into(),
        },
        Query::Misses => match from.hosts.require_host(id, cx) {
            Ok(()) => Report::Misses(from.quiz.misses(cx.rules)).into(),
            Err(refusal) => refusal.into(),
        },
        Query::File if !cx.front.peer(id).is_some_and(Peer::is_local) => Report::File(None).into(),
        _ => return None,
    })
}

fn set_up(page: u32, state: &State) -> Page {
    const STRIP_PIXELS: usize = 1 << 16;
    let strips = state.templates.iter().flat_map(|(team, template)| {
        template.strips(STRIP_PIXELS).map(|strip| (team.clone(), strip))
    });
    let mut rest = strips.skip(page as usize);
    let set_up = SetUp {
        scoring: state.scoring,
        agenda: state.agenda.clone(),
        templates: Vec::from_iter(rest.next()),
    };
    Page {
        report: Report::SetUp(set_up),
        next: rest.next().map(|_| Query::SetUp { page: page + 1 }),
    }
}

impl Queries {
    pub fn is_waiting(&self, id: ConnectionId) -> bool {
        self.waiting.contains(&id)
    }

    pub fn handle_ask(&mut self, asker: Asker, query: Query, from: Sources, cx: &mut Context) {
        let (id, now) = (asker.0, cx.now.moment);
        if self.paid.remove(&id).as_ref() != Some(&query) {
            cx.charge(id, cost(&query));
        }
        let fresh = || self.fresh.get(&query).filter(|it| now < it.1).map(|it| it.0.clone());
        if let Some(page) = answer(&query, id, from, cx).or_else(fresh) {
            return self.reply(asker, page, cx);
        }
        self.waiting.insert(id);
        self.queued.entry(query).or_default().push(asker);
        self.start_batch(cx);
    }

    /// Takes the store's answers to the batch. A question that needs more steps has `None`.
    pub fn handle_answers(
        &mut self,
        pages: Vec<Option<Page>>,
        players: &OnlinePlayers,
        cx: &mut Context,
    ) {
        for ((query, askers), page) in std::mem::take(&mut self.running).into_iter().zip(pages) {
            let Some(mut page) = page else {
                self.queued.entry(query).or_default().extend(askers);
                continue;
            };
            if let Report::Activity(activity) = &mut page.report {
                let online = players.iter().take(limits::LISTED_ONLINE);
                activity.online = online.map(|id| cx.rules.player(id).name.clone()).collect();
            }
            for asker @ (id, _) in askers {
                self.reply(asker, page.clone(), cx);
                self.waiting.remove(&id);
                cx.front.retry_reading(id);
            }
            if matches!(page.report, Report::Activity(_) | Report::Heat(_)) {
                self.fresh.insert(query, (page, cx.now.moment + FRESH_FOR));
            }
        }
        self.pacer.handle_finished(players.count(), 0, cx.now.moment);
        self.start_batch(cx);
    }

    /// After an admin command, nobody is given a report from before it.
    pub fn forget_reports(&mut self) {
        self.fresh.clear();
    }

    pub fn handle_disconnect(&mut self, id: ConnectionId) {
        self.paid.remove(&id);
        self.waiting.remove(&id);
    }

    pub fn deadline(&self) -> Option<Moment> {
        self.pacer.deadline()
    }

    pub fn handle_time(&mut self, cx: &mut Context) {
        self.pacer.handle_time(cx.now.moment);
        self.start_batch(cx);
    }

    fn start_batch(&mut self, cx: &mut Context) {
        if !self.queued.is_empty() && self.pacer.try_start() {
            self.running = self.queued.drain().collect();
            let queries = self.running.iter().map(|(query, _)| query.clone()).collect();
            cx.start(StoreJob::Answer { queries, now: cx.now.wall });
        }
    }

    fn reply(&mut self, (to, id): Asker, result: Page, cx: &mut Context) {
        let is_connected = cx.front.peer(to).is_some();
        if is_connected && let Some(next) = &result.next {
            self.paid.insert(to, next.clone());
        }
        cx.front.outbox().reply_with_deltas(to, &ServerMessage::Reply { id, result });
    }
}
