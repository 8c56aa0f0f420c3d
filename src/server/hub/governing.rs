//! The host's orders.
//!
//! An order has the server to itself: nobody's messages are read from when it arrives until it is
//! on disk. So it is decided on committed state, and nothing is decided on state that it will change.
//! Output, pings included, goes on meanwhile.

use std::collections::VecDeque;
use std::time::Duration;

use super::{Action, Server};
use crate::error::Result;
use crate::model::{
    AdminCommand, AdminResult, Ending, Now, PlayerId, Reason, Refusal, Token, limits,
};
use crate::rules::{AdminPlan, Change, Player};
use crate::server::ConnectionId;
use crate::server::connection::Connection;
use crate::server::work::{Job, LogLine, StoreJob, Update};
use crate::wire::{self, ServerMessage};

/// Who is to be answered: nobody, for an order that the server gives itself.
type Asker = Option<ConnectionId>;

#[derive(Default)]
pub struct Orders {
    waiting: VecDeque<(Asker, AdminCommand)>,
    in_progress: Option<Asker>,
}

impl Orders {
    pub fn is_idle(&self) -> bool {
        self.waiting.is_empty() && self.in_progress.is_none()
    }
}

impl Server {
    pub(super) fn unlock(&mut self, id: ConnectionId, pass: [u8; 32]) {
        // Hashes are compared, so the time that it takes tells nothing about the pass.
        let is_right = self.policy.host_proof == Some(Token(pass).hash());
        if let Some(connection) =
            self.connections.get_mut(id).filter(|it| is_right && it.peer.is_local())
        {
            connection.is_host = true;
            connection.inbox.allow_frames_of(limits::HOST_FRAME_BYTES);
            self.reply(id, &ServerMessage::Unlocked);
        }
    }

    pub(super) fn take_order(&mut self, id: ConnectionId, command: wire::AdminCommand) {
        let read = |()| {
            AdminCommand::try_from(command).map_err(|why| Refusal::new(Reason::BadCommand, why))
        };
        match self.check_host(id).and_then(read) {
            Ok(command) => self.orders.waiting.push_back((Some(id), command)),
            Err(refusal) => self.refuse_order(Some(id), refusal),
        }
    }

    pub(super) fn list_players(&mut self, id: ConnectionId, skipped: u32, now: Now) {
        if let Err(refusal) = self.check_host(id) {
            return self.refuse_order(Some(id), refusal);
        }
        let record = |(id, player): (PlayerId, &Player)| {
            let online = self.connections.is_online(id);
            wire::PlayerInfo {
                name: player.name.to_string(),
                online,
                banned: player.ban.is_some(),
                address: player.seen.address.map(|address| address.to_string()),
                placed: player.account.placed,
                seen_ms: if online { now.wall } else { player.seen.at }.unix_ms(),
            }
        };
        let page = self.rules.players().skip(skipped as usize).take(limits::ROSTER_PAGE);
        self.reply(id, &ServerMessage::Roster(page.map(record).collect()));
    }

    /// Puts the end of a countdown on record.
    pub(super) fn notice_finish(&mut self, now: Now) {
        let has_come =
            matches!(self.rules.board().conditions.ending, Ending::At(end) if end <= now.moment);
        if has_come && self.orders.is_idle() && !self.stopping {
            self.orders.waiting.push_back((None, AdminCommand::FinishIn(Duration::ZERO)));
        }
    }

    pub(super) fn can_start_order(&self) -> bool {
        !self.orders.waiting.is_empty()
            && self.orders.in_progress.is_none()
            && self.rules.pending() == 0
    }

    pub(super) fn start_orders(&mut self, now: Now) {
        while self.can_start_order()
            && let Some((asker, command)) = self.orders.waiting.pop_front()
        {
            match self.rules.decide(command, now).and_then(|plan| self.check_timely(plan)) {
                Ok(plan) => {
                    self.orders.in_progress = Some(asker);
                    let job = StoreJob::Execute {
                        plan: Box::new(plan),
                        position: self.feed.backlog().head().position,
                        most_deltas: self.policy.most_deltas,
                    };
                    self.actions.push_back(Action::Start(Job::Store(job)));
                }
                Err(refusal) => {
                    self.refuse_order(asker, refusal);
                    self.resume_all(now);
                }
            }
        }
    }

    pub(super) fn finish_order(
        &mut self,
        plan: &AdminPlan,
        outcome: Result<(AdminResult, Update)>,
        now: Now,
    ) {
        let asker = self.orders.in_progress.take().flatten();
        match outcome {
            Ok((result, update)) => {
                self.rules.apply(&plan.change);
                self.spread_update(update, result.pixels);
                self.log(LogLine::Admin(result.report.clone()));
                asker.inspect(|&id| self.reply(id, &ServerMessage::AdminDone(result.into())));
                self.spread_change(&plan.change, now);
            }
            Err(error) => self.refuse_order(
                asker,
                Refusal::new(Reason::Storage, format!("{error}; nothing was changed")),
            ),
        }
        self.resume_all(now);
    }

    pub(super) fn check_host(&self, id: ConnectionId) -> std::result::Result<(), Refusal> {
        let message = match self.connections.get(id) {
            Some(Connection { is_host: true, .. }) => return Ok(()),
            Some(Connection { peer, .. }) if peer.is_local() => {
                "that is not this server's host key; use the user and TERMPLACE_HOME that run the server"
            }
            _ => "the host's commands work only on the host's own machine",
        };
        Err(Refusal::new(Reason::NotHost, message))
    }

    fn check_timely(&self, plan: AdminPlan) -> std::result::Result<AdminPlan, Refusal> {
        let why = match plan.change {
            Change::Kick(player) if !self.connections.is_online(player) => {
                format!("{} is not online", self.rules.player(player).name)
            }
            Change::Quiz(Some(_)) if self.quiz.is_running() => {
                "a quiz is on already; `admin quiz --stop` calls it off".to_owned()
            }
            Change::Quiz(None) if !self.quiz.is_running() => "no quiz is on".to_owned(),
            _ => return Ok(plan),
        };
        Err(Refusal::new(Reason::BadCommand, why))
    }

    pub(super) fn refuse_order(&mut self, asker: Asker, refusal: Refusal) {
        asker.inspect(|&id| self.reply(id, &ServerMessage::AdminRefused(refusal.into())));
    }

    fn spread_update(&mut self, update: Update, pixels: u64) {
        match update {
            Update::Nothing => {}
            Update::Pixels(pixels) => {
                self.rules.repaint(&pixels);
                self.feed.publish(&pixels);
            }
            Update::Canvas(canvas, frame) => {
                self.rules.replace_canvas(canvas.clone());
                self.replace_canvas(canvas, pixels, frame);
            }
            Update::Template(frame) => self.share_template(frame),
        }
        self.connections.request_sweep();
    }

    fn spread_change(&mut self, change: &Change, now: Now) {
        let (board, backlog) = (self.rules.board(), self.feed.backlog());
        match change {
            Change::Nothing | Change::Grow(_) | Change::Template(_) => {}
            Change::Quiz(quiz_config) => self.start_round(quiz_config.clone(), now),
            Change::Kick(player) => {
                for id in Vec::from_iter(self.connections.of_player(*player)) {
                    self.connections.close(
                        id,
                        Refusal::new(Reason::Kicked, "the host has sent you out"),
                        backlog,
                    );
                }
            }
            Change::Ban(player, Some(_)) => self.expel(*player, now),
            // Clients that were refused take this as the cue to ask again.
            Change::Ban(_, None) | Change::Admit(..) | Change::Conditions(_) => {
                let conditions = wire::Conditions::new(&board.conditions, now.moment);
                self.connections.broadcast(&ServerMessage::Conditions(conditions), backlog);
            }
            Change::Pace(..) => {
                self.connections
                    .broadcast(&ServerMessage::Settings((&board.settings).into()), backlog);
                for player in Vec::from_iter(self.connections.players()) {
                    self.tell_turns(player, self.rules.turns(player, now.moment), now);
                }
            }
        }
    }

    fn resume_all(&mut self, now: Now) {
        for id in self.connections.ids(|connection| connection.paused) {
            self.resume(id, now);
        }
    }
}
