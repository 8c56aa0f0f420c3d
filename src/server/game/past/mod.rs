//! Questions about the history. They take turns on the readers' threads, and the store has no part in them but to
//! save the key frames.

mod parts;

use std::collections::VecDeque;
use std::mem::{Discriminant, discriminant};
use std::time::Duration;

use parts::Parts;

use super::context::{Action, Context};
use super::queries::{Asker, Sources};
use super::quiz::Quiz;
use crate::model::{
    AddressGroup, Moment, Page, PastQuery, PlayerId, Reason, Refusal, earliest, limits,
    no_such_round,
};
use crate::server::front::ConnectionId;
use crate::server::history_jobs::{HistoryJob, HistoryOutcome, HistoryResult, Lane};
use crate::server::jobs::{Job, StoreJob};
use crate::store::KeyFrame;
use crate::wire::ServerMessage;

/// After each job a reader rests for a quarter of the time that it took, and at most this long. That leaves the
/// processor to others, and the file without a reader, which its WAL needs from time to time.
const LONGEST_REST: Duration = Duration::from_millis(50);

/// Anybody can ask for a timelapse, which is slow, so after each the next waits this many times as long.
const TIMELAPSE_REST: u32 = 3;

type Kind = Discriminant<PastQuery>;

struct Question {
    asker: Asker,
    address: AddressGroup,
    query: PastQuery,
    player: Option<PlayerId>,
}

#[derive(Default)]
struct Queue {
    waiting: VecDeque<Question>,
    /// When the job began, and its question unless it prepares.
    running: Option<(Moment, Option<Question>)>,
    rests_until: Moment,
    next_timelapse_at: Moment,
}

impl Queue {
    fn start_of(&self, question: &Question) -> Moment {
        let is_timelapse = matches!(question.query, PastQuery::Timelapse { .. });
        self.rests_until.max(if is_timelapse { self.next_timelapse_at } else { Moment::START })
    }

    fn pop_due(&mut self, now: Moment) -> Option<Question> {
        self.waiting.remove(self.waiting.iter().position(|it| self.start_of(it) <= now)?)
    }
}

#[derive(Default)]
pub struct Past {
    /// One for each lane.
    queues: [Queue; 2],
    parts: Parts,
    /// They go to the store one by one, so that a commit never waits for more than one.
    unsaved: VecDeque<KeyFrame>,
    is_saving: bool,
    /// The history's length when the key frames were last found complete, or 0 if that is in doubt.
    prepared_position: u64,
}

fn reply((to, id): Asker, result: Page, cx: &mut Context) {
    cx.reply(to, &ServerMessage::Reply { id, result });
}

fn check(query: PastQuery, id: ConnectionId, from: Sources, cx: &Context) -> Result<(), Refusal> {
    let current = cx.rules.board().round;
    if from.quiz.is_standalone() {
        Err(Quiz::no_canvas())
    } else if !(1..=current).contains(&query.round()) {
        Err(Refusal::other(no_such_round(query.round(), current)))
    } else if query.is_for_host() {
        from.hosts.require_host(id, cx)
    } else {
        Ok(())
    }
}

impl Past {
    /// It overtakes the connection's question of the same kind, if that is still waiting.
    pub fn handle_ask(
        &mut self,
        asker @ (id, _): Asker,
        query: PastQuery,
        from: Sources,
        cx: &mut Context,
    ) {
        cx.charge(id, 1);
        if let Err(refusal) = check(query, id, from, cx) {
            return reply(asker, refusal.into(), cx);
        }
        let Some(peer) = cx.front.peer(id) else { return };
        let question = Question {
            asker,
            address: peer.address.into(),
            query,
            player: from.players.player_of(id),
        };
        let waiting = &mut self.queues[HistoryJob::Answer(query, None).lane() as usize].waiting;
        match waiting
            .iter_mut()
            .find(|it| it.asker.0 == id && discriminant(&it.query) == discriminant(&query))
        {
            Some(earlier) => {
                let overtaken = std::mem::replace(earlier, question).asker;
                reply(
                    overtaken,
                    Refusal::new(Reason::Superseded, "a later question has taken its place").into(),
                    cx,
                );
            }
            None => waiting.push_back(question),
        }
        self.handle_time(cx);
    }

    pub fn handle_next_part(&mut self, asker: Asker, cx: &mut Context) {
        self.parts.handle_next(asker, cx);
    }

    pub fn handle_result(
        &mut self,
        HistoryResult { lane, outcome, key_frames }: HistoryResult,
        cx: &mut Context,
    ) {
        let (queue, now) = (&mut self.queues[lane as usize], cx.now.moment);
        let Some((began, question)) = queue.running.take() else { return };
        queue.rests_until = now + (now.since(began) / 4).min(LONGEST_REST);
        match (outcome, question) {
            (HistoryOutcome::Answer(bytes), Some(Question { asker, address, query, .. })) => {
                // Addresses take turns, so that many connections gain nobody anything.
                queue.waiting.make_contiguous().sort_by_key(|it| it.address == address);
                let mut askers = vec![asker];
                if matches!(query, PastQuery::Timelapse { .. }) {
                    queue.next_timelapse_at = now + now.since(began) * TIMELAPSE_REST;
                    askers.extend(
                        queue.waiting.iter().filter(|it| it.query == query).map(|it| it.asker),
                    );
                    queue.waiting.retain(|it| it.query != query);
                }
                self.parts.start(askers, discriminant(&query), bytes.into(), cx);
            }
            (HistoryOutcome::Prepared { is_behind: true }, _) => self.prepared_position = 0,
            _ => {}
        }
        self.unsaved.extend(key_frames);
        self.handle_time(cx);
    }

    pub fn handle_saved(&mut self, cx: &mut Context) {
        self.is_saving = false;
        self.handle_time(cx);
    }

    /// An admin command may have changed what the key frames should show.
    pub fn handle_command(&mut self) {
        self.prepared_position = 0;
    }

    pub fn handle_disconnect(&mut self, id: ConnectionId) {
        self.queues.iter_mut().for_each(|queue| queue.waiting.retain(|it| it.asker.0 != id));
        self.parts.handle_disconnect(id);
    }

    pub fn deadline(&self, position: u64) -> Option<Moment> {
        earliest(Lane::ALL.map(|lane| {
            let queue = &self.queues[lane as usize];
            let preparing = self.must_prepare(lane, position).then_some(queue.rests_until);
            let starts = queue.waiting.iter().map(|it| queue.start_of(it)).chain(preparing);
            queue.running.is_none().then(|| starts.min())?
        }))
    }

    pub fn handle_time(&mut self, cx: &mut Context) {
        let (now, position) = (cx.now.moment, cx.front.position());
        for lane in Lane::ALL {
            let (must_prepare, queue) =
                (self.must_prepare(lane, position), &mut self.queues[lane as usize]);
            if queue.running.is_some() || now < queue.rests_until {
                continue;
            }
            let question = queue.pop_due(now);
            let job = match &question {
                Some(question) => HistoryJob::Answer(question.query, question.player),
                None if must_prepare => {
                    self.prepared_position = position;
                    HistoryJob::Prepare
                }
                None => continue,
            };
            queue.running = Some((now, question));
            cx.actions.push_back(Action::Start(Job::History(job)));
        }
        if !self.is_saving
            && let Some(key_frame) = self.unsaved.pop_front()
        {
            self.is_saving = true;
            cx.start(StoreJob::SaveKeyFrame(key_frame));
        }
    }

    fn must_prepare(&self, lane: Lane, position: u64) -> bool {
        lane == Lane::Frames && position >= self.prepared_position + limits::KEY_FRAME_STEPS
    }
}
