//! Deciding what an admin command does, or why it cannot be done.

use std::time::Duration;

use super::admin::{AdminPlan, Change};
use super::admission::{self, Admission};
use super::command_stack::{CommandStack, UndoAction};
use super::history::Repaint;
use super::players::{Player, Players};
use super::{moderation, people, teams};
use crate::model::text::{self, count};
use crate::model::{
    AdminCommand, Area, Board, ColorIndex, Conditions, Ending, Name, Now, Pace, PlayerId, Reason,
    Refusal, Size, Template, Turns, WallTime, limits, span,
};

/// The change, the repaint and the summary of an [`AdminPlan`], or why there is none.
type Planned = Result<(Change, Option<Repaint>, String), String>;

/// What the rules have to be told about a command.
#[derive(Clone, Copy)]
pub struct Circumstances<'a> {
    /// Who gives it, unless the host does.
    pub moderator: Option<PlayerId>,
    pub is_online: &'a dyn Fn(PlayerId) -> bool,
    pub now: Now,
}

pub struct Planner<'a> {
    pub board: &'a Board,
    pub players: &'a Players,
    pub admission: &'a Admission,
    pub commands: &'a CommandStack,
}

impl Planner<'_> {
    pub fn plan(
        &self,
        command: AdminCommand,
        circumstances: Circumstances,
    ) -> Result<AdminPlan, Refusal> {
        let Circumstances { moderator, now, .. } = circumstances;
        if let Some(moderator) = moderator {
            moderation::check(moderator, &command, self.players)?;
        }
        let is_undo = command == AdminCommand::Undo;
        let (change, repaint, summary) = self
            .decide(command, circumstances)
            .map_err(|why| Refusal::new(Reason::BadCommand, why))?;
        let new_ban = match change {
            Change::Ban(id, Some(_)) if self.players.get(id).ban.is_none() => Some(id),
            _ => None,
        };
        let undo = match change {
            Change::NewRound(_) => Some(UndoAction::ResumeRound),
            // Even with nothing to repaint, it changes the clean timelapses of earlier rounds.
            _ if self.board.round > 1 && matches!(repaint, Some(Repaint::Rollback { .. })) => {
                Some(UndoAction::Repaint)
            }
            _ if moderator.is_none() || repaint.is_some() => None,
            _ => moderation::undo_action(&change, self.players, &self.board.conditions),
        };
        Ok(AdminPlan { change, repaint, summary, new_ban, undo, is_undo, moderator, at: now })
    }

    fn decide(&self, command: AdminCommand, circumstances: Circumstances) -> Planned {
        let (&Self { board, players, .. }, now) = (self, circumstances.now);
        let unpainted =
            |decided: people::Decided| decided.map(|(change, summary)| (change, None, summary));
        match command {
            AdminCommand::Kick(name) => self
                .players
                .find(&name)
                .map(|(id, it)| (Change::Kick(id), None, format!("kicked {}", it.name))),
            AdminCommand::Ban { name, rollback } => self.ban(&name, rollback),
            AdminCommand::Unban(name) => self.unban(&name),
            AdminCommand::Rollback { name, since, area } => self.roll_back(&name, since, area),
            AdminCommand::Undo => self.undo(),
            AdminCommand::PlayersPerAddress(0) => {
                Err("at least 1 player must be allowed".to_owned())
            }
            AdminCommand::PlayersPerAddress(most) => {
                let summary = format!("allowed {} from one address", count(most.into(), "player"));
                Ok((Change::PlayersPerAddress(most), None, summary))
            }
            AdminCommand::Restore { area, to } => self.restore(area, to),
            AdminCommand::Rewind { area, by } => self.restore(area, now.wall - by),
            AdminCommand::Fill { area, color } => self.fill(area, color),
            AdminCommand::Protect(area) => self.protect(area, true),
            AdminCommand::Unprotect(area) => self.protect(area, false),
            AdminCommand::Pause => {
                self.change_conditions("paused the canvas", |it| it.paused = true)
            }
            AdminCommand::Resume => self.resume(now),
            AdminCommand::Cooldown(cooldown) => self.set_cooldown(cooldown, now),
            AdminCommand::Grow(size) => self.grow(size),
            AdminCommand::Say(banner) => self.say(&banner),
            AdminCommand::Doors { closed: true } => {
                self.change_conditions("closed the doors to newcomers", |it| it.doors_closed = true)
            }
            AdminCommand::Doors { closed: false } => {
                self.change_conditions("opened the doors", |it| it.doors_closed = false)
            }
            AdminCommand::Admit(code) => self.admit(&code, circumstances),
            AdminCommand::FinishIn(length) => self.finish_in(length, now),
            AdminCommand::Template(template) => self.share_template(template),
            AdminCommand::TeamTemplate { team, template } => self.give_template(&team, template),
            AdminCommand::Title(title) => set_title(&title),
            AdminCommand::NewRound => self.start_round(),
            AdminCommand::Rename { name, new_name } => {
                unpainted(people::rename(players, &name, new_name))
            }
            AdminCommand::Merge { from, into } => {
                unpainted(people::merge(players, [&from, &into], board.settings.pace, now.moment))
            }
            AdminCommand::Moderator { name, is_moderator } => {
                unpainted(people::set_moderator(players, &name, is_moderator))
            }
            AdminCommand::Accept(name) => unpainted(people::accept(players, &name)),
            AdminCommand::AddTeam(team) => unpainted(teams::add(board, team)),
            AdminCommand::RemoveTeam(team) => unpainted(teams::remove(board, players, &team)),
            AdminCommand::Assign { name, team } => {
                unpainted(teams::assign(board, players, &name, &team))
            }
            AdminCommand::Shuffle { seed } => {
                unpainted(teams::shuffle(board, players, circumstances.is_online, seed))
            }
            AdminCommand::Quiz(config) => {
                let length = config.as_ref().map(|it| count(it.questions.len() as u64, "question"));
                let summary = length.map_or("called off the quiz".to_owned(), |length| {
                    format!("started a quiz of {length}")
                });
                Ok((Change::Quiz(config), None, summary))
            }
        }
    }

    fn check_area(&self, area: Area) -> Result<(), String> {
        let size = self.board.size;
        area.fits(size)
            .then_some(())
            .ok_or_else(|| format!("the area {area} runs off the {size} canvas"))
    }

    fn change_conditions(
        &self,
        summary: impl Into<String>,
        change: impl FnOnce(&mut Conditions),
    ) -> Planned {
        let mut conditions = self.board.conditions.clone();
        change(&mut conditions);
        Ok((Change::Conditions(conditions), None, summary.into()))
    }

    fn ban(&self, name: &Name, rollback: bool) -> Planned {
        let (id, Player { name, ban, .. }) = self.players.find(name)?;
        let mut addresses =
            Vec::from_iter(ban.iter().flatten().copied().chain(self.players.addresses(id)));
        addresses.sort();
        addresses.dedup();
        let repaint = rollback.then_some(Repaint::Rollback {
            player: id,
            since: WallTime::EARLIEST,
            area: None,
        });
        Ok((Change::Ban(id, Some(addresses)), repaint, format!("banned {name}")))
    }

    fn unban(&self, name: &Name) -> Planned {
        match self.players.find(name)? {
            (id, Player { name, ban: Some(_), .. }) => {
                Ok((Change::Ban(id, None), None, format!("unbanned {name}")))
            }
            (_, Player { name, .. }) => {
                Ok((Change::Nothing, None, format!("{name} was not banned")))
            }
        }
    }

    fn roll_back(&self, name: &Name, since: Option<WallTime>, area: Option<Area>) -> Planned {
        let (player, Player { name, .. }) = self.players.find(name)?;
        let mut summary = format!("rolled back {name}");
        if let Some(area) = area {
            self.check_area(area)?;
            summary += &format!(" in {area}");
        }
        if let Some(since) = since {
            summary += &format!(" since {since}");
        }
        let since = since.unwrap_or(WallTime::EARLIEST);
        Ok((Change::Nothing, Some(Repaint::Rollback { player, since, area }), summary))
    }

    fn undo(&self) -> Planned {
        let nothing =
            "there is no fill, restore or rollback left to take back, and no moderator's command";
        let command = self.commands.top().ok_or(nothing)?;
        let mut summary = format!("took back \"{}\"", command.report);
        let is_merged = |id: PlayerId| self.players.resolve(id) != id;
        let name = |id: PlayerId| &self.players.get(id).name;
        let change = match (&command.undo, command.banned) {
            (_, Some(id)) => {
                summary += &format!(" and unbanned {}", name(id));
                Change::Ban(id, None)
            }
            (Some(UndoAction::ResumeRound), _) => {
                summary += &format!(", so round {} goes on", self.board.round.saturating_sub(1));
                Change::ResumeRound
            }
            (&Some(UndoAction::Ban(id)), _) if !is_merged(id) => {
                summary += &format!(" by banning {}", name(id));
                Change::Ban(id, Some(self.players.get(id).ban.clone().unwrap_or_default()))
            }
            (Some(UndoAction::Rename(id, old)), _) if !is_merged(*id) => {
                let is_own = self.players.by_name(old) == Some(*id);
                let old = if is_own { old.clone() } else { self.players.free_name(old) };
                summary += &format!(", so {} is now {old}", name(*id));
                Change::Rename(*id, old)
            }
            (Some(UndoAction::Unprotect(areas)), _) => {
                let conditions = moderation::without(self.board.conditions.clone(), areas);
                check_protection(&conditions)?;
                Change::Conditions(conditions)
            }
            _ => Change::Nothing,
        };
        let paints = matches!(command.undo, Some(UndoAction::Repaint | UndoAction::ResumeRound));
        Ok((change, paints.then_some(Repaint::Undo { since: command.at }), summary))
    }

    /// Clearing is a restore to before the first pixel, so that the canvas is blank and not painted white.
    fn start_round(&self) -> Planned {
        let conditions =
            Conditions { paused: false, ending: Ending::None, ..self.board.conditions.clone() };
        let protection =
            if conditions.protected.is_empty() { "" } else { ", with the same protected areas" };
        let summary = format!("started round {}{protection}", self.board.round + 1);
        let clear = Repaint::Restore { area: self.board.size.into(), to: WallTime::EARLIEST };
        Ok((Change::NewRound(conditions), Some(clear), summary))
    }

    fn restore(&self, area: Area, to: WallTime) -> Planned {
        self.check_area(area)?;
        Ok((Change::Nothing, Some(Repaint::Restore { area, to }), String::new()))
    }

    fn fill(&self, area: Area, color: ColorIndex) -> Planned {
        self.check_area(area)?;
        if !self.board.palette.contains(color) {
            return Err(format!("this canvas has no colour number {}", color.0));
        }
        Ok((
            Change::Nothing,
            Some(Repaint::Fill { area, color }),
            self.board.palette.swatch(color).name.clone(),
        ))
    }

    fn protect(&self, area: Area, protects: bool) -> Planned {
        self.check_area(area)?;
        let mut conditions = self.board.conditions.clone();
        let summary = if protects {
            conditions.protect(area);
            format!("protected {} in {area}", count(area.size.area() as u64, "pixel"))
        } else {
            format!("unprotected {} in {area}", count(conditions.unprotect(area), "pixel"))
        };
        check_protection(&conditions)?;
        Ok((Change::Conditions(conditions), None, summary))
    }

    /// Reopens a finished canvas, or else ends a pause, or else calls off a countdown.
    fn resume(&self, now: Now) -> Planned {
        let conditions = &self.board.conditions;
        if conditions.is_over(now.moment) {
            self.change_conditions("reopened the canvas", |it| {
                (it.paused, it.ending) = (false, Ending::None)
            })
        } else if conditions.paused {
            self.change_conditions("resumed the canvas", |it| it.paused = false)
        } else if conditions.ending != Ending::None {
            self.change_conditions("called off the countdown", |it| it.ending = Ending::None)
        } else {
            Ok((Change::Nothing, None, "the canvas was open already".to_owned()))
        }
    }

    fn finish_in(&self, length: Duration, now: Now) -> Planned {
        match length {
            Duration::ZERO => {
                self.change_conditions("finished the event", |it| it.ending = Ending::Over)
            }
            _ if length > limits::COUNTDOWN => {
                Err(format!("a countdown is at most {}", span(limits::COUNTDOWN)))
            }
            _ => self.change_conditions(format!("the event finishes in {}", span(length)), |it| {
                it.ending = Ending::At(now.moment + length)
            }),
        }
    }

    /// Turns are counted up to now at the old pace, and no wait for the next gets longer.
    fn set_cooldown(&self, cooldown: Duration, now: Now) -> Planned {
        if cooldown > limits::COOLDOWN {
            return Err(format!("a cooldown is at most {}", span(limits::COOLDOWN)));
        }
        let (old, now) = (self.board.settings.pace, now.moment);
        let settle = |(id, player): (PlayerId, &Player)| {
            let turns = player.account.turns.at(now, old);
            (player.account.turns.banked < old.bank)
                .then(|| (id, Turns { next_at: turns.next_at.min(now + cooldown), ..turns }))
        };
        let change = Change::Pace(
            Pace { cooldown, ..old },
            self.players.iter().filter_map(settle).collect(),
        );
        Ok((change, None, format!("set the cooldown to {}", span(cooldown))))
    }

    fn grow(&self, size: Size) -> Planned {
        match self.board.size {
            old if old == size => {
                Ok((Change::Nothing, None, format!("the canvas was {size} already")))
            }
            old if Area::from(old).fits(size) => {
                Ok((Change::Grow(size), None, format!("grew the canvas from {old} to {size}")))
            }
            old => Err(format!("the canvas is {old} and can only grow; {size} would cut it")),
        }
    }

    fn say(&self, banner: &str) -> Planned {
        let banner = text::within(banner, limits::BANNER_COLUMNS, "a banner")?;
        let summary = if banner.is_empty() {
            "took down the banner".to_owned()
        } else {
            format!("put up the banner: {banner}")
        };
        self.change_conditions(summary, |it| it.banner = banner)
    }

    fn admit(
        &self,
        code_or_name: &str,
        Circumstances { moderator, now, .. }: Circumstances,
    ) -> Planned {
        let request = self.admission.find_waiting(code_or_name)?;
        admission::check_room(self.players).map_err(|full| full.message)?;
        let player = request.to_player(self.players, self.board.settings.pace, now);
        let address = request.address.filter(|_| moderator.is_none());
        let from = address.map(|address| format!(" from {address}")).unwrap_or_default();
        let summary = format!("admitted {}{from}", player.name);
        Ok((Change::Admit(self.players.next_id(), Box::new(player)), None, summary))
    }

    fn share_template(&self, template: Option<Template>) -> Planned {
        let summary = match &template {
            Some(template) => format!("shared {}", self.check_template(template)?),
            None => "took away the shared template".to_owned(),
        };
        Ok((Change::Template(template), None, summary))
    }

    fn give_template(&self, team: &Name, template: Option<Template>) -> Planned {
        let (team, most) = (self.board.find_team(team)?, limits::TEAM_TEMPLATE_PIXELS);
        let summary = match &template {
            Some(template) if template.area().size.area() > most => {
                let most = count(most as u64, "pixel");
                return Err(format!(
                    "a team's template has at most {most}; --fit WxH scales it down"
                ));
            }
            Some(template) => format!("gave {team} {}", self.check_template(template)?),
            None => format!("took away the template of {team}"),
        };
        Ok((Change::TeamTemplate(team.clone(), template), None, summary))
    }

    /// Returns a few words that describe it.
    fn check_template(&self, template: &Template) -> Result<String, String> {
        let area = template.area();
        self.check_area(area)?;
        if !template.image().suits(&self.board.palette) {
            return Err("the template has a colour that this canvas has not".to_owned());
        }
        Ok(format!("a {} template at {}", area.size, area.corner))
    }
}

fn check_protection(conditions: &Conditions) -> Result<(), String> {
    match conditions.protected.len() {
        ..=limits::PROTECTED_AREAS => Ok(()),
        _ => Err(format!(
            "protection is in at most {} rectangles; lift some, or cover several with one",
            limits::PROTECTED_AREAS
        )),
    }
}

fn set_title(title: &str) -> Planned {
    let title = text::within(title, limits::TITLE_COLUMNS, "a title")?;
    let summary = match title.as_str() {
        "" => "took away the title".to_owned(),
        title => format!("set the title: {title}"),
    };
    Ok((Change::Title(title), None, summary))
}
