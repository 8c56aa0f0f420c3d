//! What each admin command means for the parts of the game, and for those who are connected.

use super::{Context, Game};
use crate::model::{Cause, PlayerId, QuizStep, Relative};
use crate::rules::{AdminPlan, Change, Split, Team};
use crate::wire::ServerMessage;

impl Game {
    /// Tells everyone the board after an admin command that is on disk, and the rest to those whom it concerns.
    pub(super) fn announce(&mut self, plan: AdminPlan, cx: &mut Context) {
        self.queries.forget_reports();
        self.past.handle_command();
        let board = Relative::new(cx.rules.board().clone(), cx.now.moment);
        cx.broadcast(&ServerMessage::Board(Box::new(board)));
        for change in plan.changes {
            self.announce_change(plan.number, change, cx);
        }
    }

    fn announce_change(&mut self, number: u32, change: Change, cx: &mut Context) {
        match change {
            Change::PlayersPerAddress(most) => cx.front.set_players_per_address(most),
            Change::StartRound | Change::ResumeRound { .. } => self.quiz.close_verdicts(),
            Change::StartQuiz(config) => self.quiz.start_round(number, config, &self.players, cx),
            // A quiz that is started during a pause runs, since a host pauses the drawing to hold one.
            Change::Paused(true) => self.quiz.handle_step(QuizStep::Pause, cx.now.moment),
            Change::Paused(false) => self.quiz.handle_step(QuizStep::Resume, cx.now.moment),
            Change::QuizStep(step) => self.quiz.handle_step(step, cx.now.moment),
            Change::StopQuiz => self.quiz.end_round(cx),
            Change::Accept(answers, is_accepted) => {
                self.quiz.handle_overruled(&answers, is_accepted, cx)
            }
            Change::Kick(player) => {
                for id in self.players.connections_of(player) {
                    let why = Cause::Kicked.refusal("the host has sent you out");
                    cx.front.outbox().close(id, why);
                }
            }
            Change::Ban(player, Some(_)) => {
                self.players.handle_banned(player, cx);
                self.update_presence(player, cx);
            }
            Change::Revoked(device, _) => {
                self.close_revoked(cx.rules.state().player_of(device), cx)
            }
            Change::Invitation(_) => {
                self.gate.check_passes(&self.players, cx);
                self.gate.announce(cx);
            }
            Change::Turns(player, _) => {
                self.players.send_turns(player, cx.rules.turns(player, cx.now.moment), cx)
            }
            Change::Moderator(player, _) => self.send_profile(player, cx),
            Change::Rename(player, _) => self.announce_name(player, cx),
            Change::Merge { from, into } | Change::Split(Split { from, into, .. }) => {
                self.players.regroup([from, into], cx);
                for player in [from, into] {
                    self.update_presence(player, cx);
                    self.announce_name(player, cx);
                }
            }
            Change::AddTeam(Team { name, .. }) | Change::RemoveTeam(name) => {
                self.teams.set_template(&name, cx.rules.templates().get(&Some(name.clone())));
                self.players.iter().for_each(|player| self.send_profile(player, cx));
            }
            Change::Assign(_, players) => {
                players.into_iter().for_each(|player| self.send_profile(player, cx))
            }
            Change::Template(Some(team), template) => {
                self.teams.set_template(&team, template.as_ref());
                self.players.iter().for_each(|it| self.teams.send_template(it, &self.players, cx));
            }
            // The board says all that there is to say of the rest.
            _ => {}
        }
    }

    pub(super) fn close_revoked(&self, player: PlayerId, cx: &mut Context) {
        self.players.close_revoked(player, cx);
        self.gate.check_passes(&self.players, cx);
    }

    pub(super) fn announce_name(&mut self, player: PlayerId, cx: &mut Context) {
        self.send_profile(player, cx);
        self.quiz.handle_renamed(player, cx);
        self.intents.handle_renamed();
    }

    pub(super) fn send_profile(&self, player: PlayerId, cx: &mut Context) {
        self.players.send_profile(player, cx);
        self.teams.send_template(player, &self.players, cx);
    }
}
