//! The queue of admin commands. One runs at a time.
//!
//! A command is decided while nothing is pending, so on committed state. One that paints nothing then
//! has the server to itself for one transaction: nobody's messages are read until it is on disk. One
//! that paints can take long, so it holds up nobody while it searches the history, and only placing
//! while it writes.

use std::collections::VecDeque;
use std::time::Duration;

use tracing::{debug, info};

use super::context::Context;
use super::hosts::Hosts;
use super::players::OnlinePlayers;
use super::progress::ProgressReports;
use super::quiz::Quiz;
use crate::model::{AdminCommand, Ending, Moment, Outcome, PlayerId, Reason, Refusal};
use crate::rules::{AdminPlan, Change, Circumstances, Rules};
use crate::server::front::ConnectionId;
use crate::server::jobs::StoreJob;
use crate::server::log::LogLine;
use crate::server::repaint_task::{CommandOutcome, RepaintLimits, RepaintTask, Update};
use crate::wire::ServerMessage;

/// The end of a countdown that could not be stored is tried again after this long.
const COUNTDOWN_RETRY: Duration = Duration::from_millis(250);

const ONLY_FOR_CANVAS: &str = "a game of its own takes only `players`, `kick`, `rename`, `confirm`, `revoke`, `undo`, and `quiz` with `--start`, `--next`, `--pause`, `--resume`, `--extend` or `--accept`";

/// Reading a command can mean unpacking a template, so a stranger's counts as this many messages.
const STRANGER_COST: u32 = 25;

/// Who is to be answered, and under which number: nobody, for a command that the server gives itself.
type Asker = Option<(ConnectionId, u64)>;

struct Queued {
    asker: Asker,
    moderator: Option<PlayerId>,
    command: AdminCommand,
}

struct Running {
    asker: Asker,
    stage: Stage,
    /// Whether placing is held from its start.
    changes_round: bool,
    /// Why a repaint is to be given up at its next step.
    cancelled: Option<Refusal>,
}

enum Stage {
    /// A command that paints nothing is with the store.
    Storing,
    Searching,
    /// A repaint waits until the pixels that are pending are on disk.
    Draining(Box<RepaintTask>),
    Writing,
}

pub struct Admin {
    waiting: VecDeque<Queued>,
    running: Option<Running>,
    progress: ProgressReports,
    limits: RepaintLimits,
    /// Whether the store is bringing its checkpoint up to date after a repaint.
    is_checkpointing: bool,
    next_countdown_attempt: Moment,
}

impl Admin {
    pub fn new(limits: RepaintLimits) -> Self {
        Self {
            waiting: VecDeque::new(),
            running: None,
            progress: ProgressReports::default(),
            limits,
            is_checkpointing: false,
            next_countdown_attempt: Moment::START,
        }
    }

    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty() && self.running.is_none() && !self.is_checkpointing
    }

    /// Whether nothing else may change the rules now.
    pub fn is_exclusive(&self) -> bool {
        match &self.running {
            Some(running) => matches!(running.stage, Stage::Storing),
            None => !self.waiting.is_empty(),
        }
    }

    pub fn holds_placing(&self) -> bool {
        self.running.as_ref().is_some_and(|it| {
            it.changes_round || matches!(it.stage, Stage::Draining(_) | Stage::Writing)
        })
    }

    /// Whether a connection has sent a command that is not answered yet.
    pub fn is_asked_by(&self, id: ConnectionId) -> bool {
        self.askers().any(|asker| asker == id)
    }

    pub fn handle_welcomed(&self, id: ConnectionId, cx: &mut Context) {
        self.progress.handle_welcomed(id, cx);
    }

    pub fn handle_command(
        &mut self,
        (id, number): (ConnectionId, u64),
        command: AdminCommand,
        hosts: &Hosts,
        players: &OnlinePlayers,
        cx: &mut Context,
    ) {
        let asker = Some((id, number));
        match hosts.require(id, players, cx) {
            Ok(moderator) => self.waiting.push_back(Queued { asker, moderator, command }),
            Err(refusal) => {
                cx.charge(id, STRANGER_COST);
                refuse(asker, refusal, cx);
            }
        }
    }

    /// Gives up a connection's own command, unless it is too late. Either way it gets its one answer.
    pub fn handle_cancel(&mut self, id: ConnectionId, cx: &mut Context) {
        let why = Refusal::new(Reason::Cancelled, "cancelled; nothing was changed");
        let is_own = |asker: Asker| asker.is_some_and(|(asker, _)| asker == id);
        let index = self.waiting.iter().position(|queued| is_own(queued.asker));
        if let Some(queued) = index.and_then(|index| self.waiting.remove(index)) {
            refuse(queued.asker, why, cx);
        } else if let Some(running) = self.running.as_mut().filter(|it| is_own(it.asker)) {
            running.cancelled = Some(why);
        }
    }

    /// When a countdown that has run out is to be put on record.
    pub fn countdown_deadline(&self, rules: &Rules) -> Option<Moment> {
        match rules.board().conditions.ending {
            Ending::At(end) if self.is_idle() => Some(end.max(self.next_countdown_attempt)),
            _ => None,
        }
    }

    /// Stores the end of a countdown with the round's result, so that no change of the calendar can take it back.
    pub fn record_countdown_end(&mut self, cx: &Context) {
        if self.countdown_deadline(cx.rules).is_some_and(|due| due <= cx.now.moment) {
            self.queue_finish(cx);
        }
    }

    fn queue_finish(&mut self, cx: &Context) {
        self.next_countdown_attempt = cx.now.moment + COUNTDOWN_RETRY;
        let command = AdminCommand::FinishIn(Duration::ZERO);
        self.waiting.push_front(Queued { asker: None, moderator: None, command });
    }

    /// Whether [`Admin::advance`] has something to do.
    pub fn can_advance(&self, rules: &Rules) -> bool {
        match &self.running {
            Some(running) => {
                matches!(running.stage, Stage::Draining(_)) && !rules.has_pending_pixels()
            }
            None => !self.waiting.is_empty() && rules.pending() == 0,
        }
    }

    /// Goes on with whatever has waited for pending events to be committed.
    pub fn advance(
        &mut self,
        players: &OnlinePlayers,
        quiz: &Quiz,
        owes_points: bool,
        cx: &mut Context,
    ) {
        while self.can_advance(cx.rules) {
            if let Some(running) = &mut self.running {
                if let Stage::Draining(mut task) =
                    std::mem::replace(&mut running.stage, Stage::Writing)
                {
                    task.start_writing();
                    cx.start(StoreJob::Repaint(task));
                }
            } else if let Some(Queued { asker, moderator, command }) = self.next_command(cx) {
                let (is_automatic, is_online) =
                    (asker.is_none(), &|player| players.contains(player));
                let find_miss = &|player, question| quiz.find_miss(player, question);
                let plan = cx.rules.plan(
                    command,
                    Circumstances { moderator, is_automatic, is_online, find_miss, now: cx.now },
                );
                match plan
                    .and_then(|plan| check_applicable(plan, players, quiz, owes_points, cx.rules))
                {
                    Ok(plan) => self.start(asker, plan, cx),
                    Err(refusal) => refuse(asker, refusal, cx),
                }
                cx.front.retry_reading_all();
            }
        }
    }

    /// Sends a repaint on to its next step. A server that is stopping does not wait for it to end.
    pub fn handle_step(&mut self, mut task: Box<RepaintTask>, is_stopping: bool, cx: &mut Context) {
        let (askers, holds_placing) = (Vec::from_iter(self.askers()), self.holds_placing());
        let Some(running) = &mut self.running else { return };
        if let Some(why) = running.cancelled.take() {
            task.cancel(why);
        } else if is_stopping {
            task.cancel(Refusal::new(
                Reason::Stopping,
                "the server is stopping; nothing was changed",
            ));
        }
        if task.is_ready_to_write() {
            running.stage = Stage::Draining(task);
            self.progress.start_stage(cx.now.moment);
        } else {
            self.progress.report(task.progress(holds_placing), &askers, cx);
            cx.start(StoreJob::Repaint(task));
        }
    }

    /// Takes in what the store has done, and answers. Returns whether the command was stored.
    pub fn handle_outcome(
        &mut self,
        plan: &AdminPlan,
        outcome: CommandOutcome,
        cx: &mut Context,
    ) -> bool {
        let asker = self.running.take().and_then(|running| running.asker);
        self.progress.finish(cx);
        cx.front.retry_reading_all();
        let moderator = plan.moderator.map(|player| cx.rules.player(player).name.clone());
        let (result, update) = match outcome {
            Ok(stored) => stored,
            Err(refusal) => {
                if asker.is_some() {
                    cx.log(LogLine::Admin { report: refusal.message.clone(), moderator });
                }
                refuse(asker, refusal, cx);
                return false;
            }
        };
        self.next_countdown_attempt = Moment::START;
        cx.rules.apply_command(plan, &result);
        publish(update, result.pixels, cx);
        if result.pixels > 0 && !self.is_checkpointing {
            self.continue_checkpoint(true, cx);
        }
        info!(report = ?result.report, "admin command stored");
        cx.log(LogLine::Admin { report: result.to_string(), moderator });
        answer(asker, Outcome::CommandDone(result), cx);
        true
    }

    /// Without this, the next start would replay all of a large repaint.
    pub fn continue_checkpoint(&mut self, is_behind: bool, cx: &mut Context) {
        self.is_checkpointing = is_behind;
        if is_behind {
            cx.start(StoreJob::Checkpoint);
        }
    }

    /// No command comes between the end of a countdown and its result. If that cannot be stored, nor can they.
    fn next_command(&mut self, cx: &mut Context) -> Option<Queued> {
        let has_run_out =
            matches!(cx.rules.board().conditions.ending, Ending::At(end) if end <= cx.now.moment);
        let asker = self.waiting.front()?.asker;
        if has_run_out && asker.is_some() && cx.now.moment >= self.next_countdown_attempt {
            self.queue_finish(cx);
        } else if has_run_out && asker.is_some() {
            self.waiting.pop_front();
            refuse(asker, Refusal::command_not_stored("the round's result cannot be saved"), cx);
            cx.front.retry_reading_all();
            return None;
        }
        self.waiting.pop_front()
    }

    fn start(&mut self, asker: Asker, plan: AdminPlan, cx: &mut Context) {
        let changes_round = plan.changes_round();
        let (stage, job) = match plan.repaint {
            Some(repaint) => {
                let task = RepaintTask::new(plan, repaint, self.limits);
                (Stage::Searching, StoreJob::Repaint(Box::new(task)))
            }
            None => (Stage::Storing, StoreJob::Execute(Box::new(plan))),
        };
        self.running = Some(Running { asker, stage, changes_round, cancelled: None });
        self.progress.start_stage(cx.now.moment);
        cx.start(job);
    }

    fn askers(&self) -> impl Iterator<Item = ConnectionId> {
        let running = self.running.iter().map(|running| running.asker);
        running.chain(self.waiting.iter().map(|queued| queued.asker)).flatten().map(|(id, _)| id)
    }
}

/// Refuses what the rules cannot, because they know neither who is online nor the quiz.
fn check_applicable(
    plan: AdminPlan,
    players: &OnlinePlayers,
    quiz: &Quiz,
    owes_points: bool,
    rules: &Rules,
) -> Result<AdminPlan, Refusal> {
    let why_not = |change: &Change| {
        Some(match *change {
            Change::Kick(player) if !players.contains(player) => {
                format!("{} is not online", rules.player(player).name)
            }
            Change::QuizStep(step) => quiz.check_step(step).err()?.to_owned(),
            Change::Kick(_)
            | Change::Points(..)
            | Change::Accept(..)
            | Change::Turns(..)
            | Change::Rename(..)
            | Change::Invitation(_)
            | Change::Link(_)
            | Change::Settle(_)
            | Change::Revoked(..) => {
                return None;
            }
            _ if quiz.is_standalone() => ONLY_FOR_CANVAS.to_owned(),
            Change::Merge { .. } | Change::Split(_) if quiz.is_running() => {
                "a quiz is on; players can be merged or parted after it".to_owned()
            }
            Change::StartRound | Change::ResumeRound { .. } if quiz.is_running() || owes_points => {
                "a quiz is on; change the round after it, or `admin quiz --stop` calls it off"
                    .to_owned()
            }
            Change::StartQuiz(_) if quiz.is_running() => {
                "a quiz is on already; `admin quiz --stop` calls it off".to_owned()
            }
            Change::StopQuiz if !quiz.is_running() => "no quiz is on".to_owned(),
            _ => return None,
        })
    };
    let needs_canvas = plan.repaint.is_some() && quiz.is_standalone();
    match plan.changes.iter().find_map(why_not).or(needs_canvas.then(|| ONLY_FOR_CANVAS.to_owned()))
    {
        Some(why) => Err(Refusal::new(Reason::BadCommand, why)),
        None => Ok(plan),
    }
}

fn refuse(asker: Asker, refusal: Refusal, cx: &mut Context) {
    debug!(why = ?refusal.message, "admin command refused");
    answer(asker, Outcome::Refused(refusal), cx);
}

fn answer(asker: Asker, outcome: Outcome, cx: &mut Context) {
    if let Some((id, number)) = asker {
        cx.reply(id, &ServerMessage::Answer { number, outcome });
    }
}

fn publish(update: Update, pixels: u64, cx: &mut Context) {
    match update {
        Update::Nothing => {}
        Update::Pixels(pixels) => {
            cx.rules.repaint(&pixels);
            cx.front.publish(&pixels);
        }
        Update::Canvas(canvas, frame) => {
            cx.rules.replace_canvas(canvas.clone());
            cx.front.publish_canvas(canvas, pixels, frame);
        }
        Update::Template(frame) => cx.front.publish_template(frame),
    }
}
