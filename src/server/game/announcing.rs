//! What each admin command means for the parts of the game, and for those who are connected.

use super::{Context, Game, board};
use crate::model::{PlayerId, Reason, Refusal};
use crate::rules::Change;
use crate::wire::ServerMessage;

impl Game {
    /// Tells those whom an admin command concerns, once it is on disk.
    pub(super) fn announce(&mut self, change: Change, cx: &mut Context) {
        self.reports.forget_activity();
        match change {
            Change::Nothing | Change::Grow(_) | Change::Template(_) => {}
            Change::Quiz(Some(config)) => self.quiz.start_round(config, &self.players, cx),
            Change::Quiz(None) => self.quiz.end_round(cx),
            Change::Kick(player) => {
                for id in self.players.connections_of(player) {
                    let why = Refusal::new(Reason::Kicked, "the host has sent you out");
                    cx.front.connections.close(id, why);
                }
            }
            Change::Ban(player, Some(_)) => {
                self.players.handle_banned(player, cx);
                self.update_presence(player, cx);
            }
            Change::Ban(_, None) | Change::Admit(..) | Change::Conditions(_) => {
                board::send_conditions(cx)
            }
            Change::PlayersPerAddress(most) => {
                cx.front.set_players_per_address(most);
                board::send_conditions(cx);
            }
            Change::Pace(..) => {
                board::send_settings(cx);
                self.players.iter().for_each(|player| self.send_turns(player, cx));
            }
            Change::Title(_) => board::send_settings(cx),
            Change::NewRound(_) | Change::ResumeRound => {
                self.quiz.close_verdicts();
                board::send_round(cx);
            }
            Change::Accept(player, _) => {
                self.quiz.handle_accept(player, cx);
                self.send_turns(player, cx);
            }
            Change::Moderator(player, _) => self.send_profile(player, cx),
            Change::Rename(player, _) => self.announce_name(player, cx),
            Change::Merge(merger) => {
                self.players.handle_merged(merger.from, merger.into);
                self.intents.withdraw(merger.from);
                self.announce_name(merger.into, cx);
                self.send_turns(merger.into, cx);
            }
            Change::AddTeam(_) => board::send_teams(cx),
            Change::RemoveTeam(team) => {
                board::send_teams(cx);
                self.teams.set_template(&team, None);
                self.players.iter().for_each(|player| self.send_profile(player, cx));
            }
            Change::Assign(teams) => {
                teams.iter().for_each(|&(player, _)| self.send_profile(player, cx))
            }
            Change::TeamTemplate(team, template) => {
                self.teams.set_template(&team, template.as_ref());
                self.players.iter().for_each(|it| self.teams.send_template(it, &self.players, cx));
            }
        }
    }

    fn announce_name(&mut self, player: PlayerId, cx: &mut Context) {
        self.send_profile(player, cx);
        self.quiz.handle_renamed(player, cx);
        self.intents.handle_renamed();
        cx.broadcast(&ServerMessage::Renamed);
    }

    fn send_profile(&self, player: PlayerId, cx: &mut Context) {
        self.players.send_profile(player, cx);
        self.teams.send_template(player, &self.players, cx);
    }

    fn send_turns(&self, player: PlayerId, cx: &mut Context) {
        self.players.send_turns(player, cx.rules.turns(player, cx.now.moment), cx);
    }
}
