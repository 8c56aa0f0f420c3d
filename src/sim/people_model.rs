//! Names, merges, roles and teams, worked out naively.
//!
//! The simulation knows a player by their *handle*, the name that they first had. A rename only adds
//! `~` and a number to that.

use std::collections::{BTreeMap, BTreeSet};

use super::undo_model::Facts;
use crate::model::{AdminCommand, Name, PlayerId, Profile, Template};
use crate::rules::{Change, Player, StoredState};

pub fn handle(name: &Name) -> String {
    name.as_str().split('~').next().unwrap_or_default().to_owned()
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct People {
    /// Only those that differ from the handle.
    names: BTreeMap<String, Name>,
    merged: BTreeMap<String, String>,
    pub moderators: BTreeSet<String>,
    pub teams: Vec<Name>,
    /// Each member's team, and whether the host put them there.
    members: BTreeMap<String, (Name, bool)>,
    pub templates: BTreeMap<Name, Template>,
}

impl People {
    /// As a restart finds them. `handles` are in the order of the players' ids.
    pub fn stored(saved: &StoredState, handles: &[String]) -> Self {
        let of_team = |(team, template): (Option<Name>, _)| Some((team?, template));
        let (teams, templates) = (
            saved.board.teams.clone(),
            saved.templates.clone().into_iter().filter_map(of_team).collect(),
        );
        let mut people = Self { teams, templates, ..Self::default() };
        for (player, Player { name, membership, is_moderator, merged_into, .. }) in
            handles.iter().zip(&saved.players)
        {
            if let Some(into) = merged_into {
                people.merged.insert(player.clone(), handles[into.0 as usize - 1].clone());
            }
            people.rename(player, name);
            people.moderators.extend(is_moderator.then(|| player.clone()));
            let membership =
                membership.as_ref().map(|it| (it.team.clone(), it.picked_at.is_none()));
            people.members.extend(membership.map(|it| (player.clone(), it)));
        }
        people
    }

    /// The handle of the player that one has become.
    pub fn resolve(&self, player: &str) -> String {
        self.merged.get(player).map_or(player, String::as_str).to_owned()
    }

    pub fn name(&self, player: &str) -> Name {
        self.names.get(player).cloned().unwrap_or_else(|| Name::lossy(player))
    }

    pub fn team(&self, player: &str) -> Option<&Name> {
        self.members.get(player).map(|(team, _)| team)
    }

    pub fn profile(&self, player: &str) -> Profile {
        Profile { team: self.team(player).cloned(), is_moderator: self.moderators.contains(player) }
    }

    pub fn template(&self, player: &str) -> Option<&Template> {
        self.templates.get(self.team(player)?)
    }

    pub fn add_facts(&self, facts: &mut Facts) {
        facts.extend(
            self.names.iter().map(|(player, name)| (format!("name {player}"), name.to_string())),
        );
        facts.extend(
            self.merged.iter().map(|(player, into)| (format!("merged {player}"), into.clone())),
        );
        facts.extend(
            self.moderators.iter().map(|player| (format!("moderator {player}"), String::new())),
        );
        facts.extend(self.teams.iter().map(|team| (format!("team {team}"), String::new())));
        facts.extend(self.members.iter().map(|(player, (team, is_fixed))| {
            (format!("member {player}"), format!("{team} {is_fixed}"))
        }));
        facts.extend(
            self.templates.iter().map(|(team, it)| (format!("template {team}"), format!("{it:?}"))),
        );
    }

    pub fn picked(&mut self, player: &str, team: &Name) {
        assert!(self.teams.contains(team), "{player} picked {team}, which is no team");
        let (old, _) = self.members.entry(player.to_owned()).or_insert((team.clone(), false));
        let has_moved = std::mem::replace(old, team.clone()) != *team;
        assert!(
            !(has_moved && self.members[player].1),
            "{player} left the team that the host chose"
        );
    }

    pub fn rename(&mut self, player: &str, name: &Name) {
        self.names.insert(player.to_owned(), name.clone());
        self.names.retain(|player, name| player != name.as_str());
    }

    /// What a command should do. A shuffle's outcome is taken from `after`, if it is a fair one.
    /// A deal's is too, for those who had no team, and its fairness is not checked.
    pub fn expect(&mut self, command: &AdminCommand, unbanned: &[&String], after: &Self) {
        match command {
            AdminCommand::Rename { name, new_name } => self.rename(&handle(name), new_name),
            AdminCommand::Merge { from, into } => {
                let (from, into) = (handle(from), handle(into));
                self.merge(&from, &into);
                if let (None, Some(team)) = (self.team(&into), self.team(&from).cloned()) {
                    self.assign(&into, &team);
                }
            }
            AdminCommand::Moderator { name, is_moderator } => {
                self.set_moderator(&handle(name), *is_moderator)
            }
            AdminCommand::AddTeam(team) if !self.teams.contains(team) => {
                self.teams.push(team.clone())
            }
            AdminCommand::RemoveTeam(team) => self.remove_team(team),
            AdminCommand::Assign { name, team } => self.assign(&handle(name), team),
            AdminCommand::TeamTemplate { team, template } => self.set_template(team, template),
            AdminCommand::Deal => {
                for player in unbanned {
                    if let (None, Some(team)) = (self.team(player), after.team(player)) {
                        self.assign(player, team);
                    }
                }
            }
            AdminCommand::Shuffle { .. } => {
                let size = |team| unbanned.iter().filter(|it| after.team(it) == Some(team)).count();
                let sizes = BTreeSet::from_iter(self.teams.iter().map(size));
                assert!(sizes.last().unwrap() - sizes.first().unwrap() <= 1, "teams of {sizes:?}");
                unbanned.iter().for_each(|player| self.assign(player, after.team(player).unwrap()));
            }
            _ => {}
        }
    }

    /// What is on disk. `handles` are in the order of the players' ids.
    pub fn executed(&mut self, change: &Change, handles: &[String]) {
        let player = |id: &PlayerId| &handles[id.0 as usize - 1];
        match change {
            Change::Rename(id, name) => self.rename(player(id), name),
            Change::Merge { from, into } => self.merge(player(from), player(into)),
            Change::Split(split) => {
                self.merged.remove(player(&split.from));
                self.merged.extend(
                    split
                        .followers
                        .iter()
                        .map(|id| (player(id).clone(), player(&split.from).clone())),
                );
            }
            Change::Moderator(id, is_moderator) => self.set_moderator(player(id), *is_moderator),
            Change::AddTeam(team) => {
                self.teams.insert(team.index, team.name.clone());
                self.set_template(&team.name, &team.template);
                self.members.extend(team.members.iter().map(|(id, picked_at)| {
                    (player(id).clone(), (team.name.clone(), picked_at.is_none()))
                }));
            }
            Change::RemoveTeam(team) => self.remove_team(team),
            Change::Assign(membership, ids) => {
                for id in ids {
                    self.members.remove(player(id));
                    self.members.extend(
                        membership.as_ref().map(|it| {
                            (player(id).clone(), (it.team.clone(), it.picked_at.is_none()))
                        }),
                    );
                }
            }
            Change::Template(Some(team), template) => self.set_template(team, template),
            _ => {}
        }
    }

    fn merge(&mut self, from: &str, into: &str) {
        self.merged.insert(from.to_owned(), from.to_owned());
        for target in self.merged.values_mut().filter(|target| *target == from) {
            into.clone_into(target);
        }
    }

    fn set_moderator(&mut self, player: &str, is_moderator: bool) {
        self.moderators.remove(player);
        self.moderators.extend(is_moderator.then(|| player.to_owned()));
    }

    fn assign(&mut self, player: &str, team: &Name) {
        self.members.insert(player.to_owned(), (team.clone(), true));
    }

    fn remove_team(&mut self, team: &Name) {
        self.teams.retain(|other| other != team);
        self.members.retain(|_, (other, _)| other != team);
        self.templates.remove(team);
    }

    fn set_template(&mut self, team: &Name, template: &Option<Template>) {
        self.templates.remove(team);
        self.templates.extend(template.clone().map(|template| (team.clone(), template)));
    }
}
