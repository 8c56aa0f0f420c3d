//! Deciding what an admin command does, or why it cannot be done.

use std::time::Duration;

use super::admin::{AdminPlan, Change};
use super::admission::{self, Admission};
use super::command_stack::CommandStack;
use super::history::Repaint;
use super::players::{Player, Players};
use crate::model::text::{self, count};
use crate::model::{
    AdminCommand, Area, Board, ColorIndex, Conditions, Ending, Name, Now, Pace, PlayerId, Reason,
    Refusal, Size, Template, Turns, WallTime, limits, span,
};

/// The change, the repaint and the summary of an [`AdminPlan`], or why there is none.
type Planned = Result<(Change, Option<Repaint>, String), String>;

pub struct Planner<'a> {
    pub board: &'a Board,
    pub players: &'a Players,
    pub admission: &'a Admission,
    pub commands: &'a CommandStack,
}

impl Planner<'_> {
    pub fn plan(&self, command: AdminCommand, now: Now) -> Result<AdminPlan, Refusal> {
        let planned = match command {
            AdminCommand::Kick(name) => self
                .find_player(&name)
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
            AdminCommand::Admit(code) => self.admit(&code, now),
            AdminCommand::FinishIn(length) => self.finish_in(length, now),
            AdminCommand::Template(template) => self.share_template(template),
            AdminCommand::Quiz(config) => {
                let length = config.as_ref().map(|it| count(it.questions.len() as u64, "question"));
                let summary = length.map_or("called off the quiz".to_owned(), |length| {
                    format!("started a quiz of {length}")
                });
                Ok((Change::Quiz(config), None, summary))
            }
        };
        let (change, repaint, summary) =
            planned.map_err(|why| Refusal::new(Reason::BadCommand, why))?;
        let new_ban = match change {
            Change::Ban(id, Some(_)) if self.players.get(id).ban.is_none() => Some(id),
            _ => None,
        };
        Ok(AdminPlan { change, repaint, summary, new_ban, at: now })
    }

    fn find_player(&self, name: &Name) -> Result<(PlayerId, &Player), String> {
        let unknown =
            || format!("no player is called {name}; `termplace admin players` lists them");
        self.players.by_name(name).map(|id| (id, self.players.get(id))).ok_or_else(unknown)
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
        let (id, Player { name, address, seen, ban, .. }) = self.find_player(name)?;
        let mut addresses =
            Vec::from_iter(ban.iter().flatten().chain(address).chain(&seen.address).copied());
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
        match self.find_player(name)? {
            (id, Player { name, ban: Some(_), .. }) => {
                Ok((Change::Ban(id, None), None, format!("unbanned {name}")))
            }
            (_, Player { name, .. }) => {
                Ok((Change::Nothing, None, format!("{name} was not banned")))
            }
        }
    }

    fn roll_back(&self, name: &Name, since: Option<WallTime>, area: Option<Area>) -> Planned {
        let (player, Player { name, .. }) = self.find_player(name)?;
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
        let nothing = "there is no fill, restore or rollback left to take back";
        let command = self.commands.top().ok_or(nothing)?;
        let mut summary = format!("took back \"{}\"", command.report);
        let mut change = Change::Nothing;
        if let Some(id) = command.banned {
            summary += &format!(" and unbanned {}", self.players.get(id).name);
            change = Change::Ban(id, None);
        }
        Ok((change, Some(Repaint::Undo { since: command.at }), summary))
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
        match conditions.protected.len() {
            ..=limits::PROTECTED_AREAS => Ok((Change::Conditions(conditions), None, summary)),
            _ => Err(format!(
                "protection is in at most {} rectangles; lift some, or cover several with one",
                limits::PROTECTED_AREAS
            )),
        }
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

    fn admit(&self, code: &str, now: Now) -> Planned {
        let unknown = || {
            format!("nobody is waiting with the code {}", text::clean(code, limits::NAME_COLUMNS))
        };
        let request = self.admission.find_waiting(code).ok_or_else(unknown)?;
        admission::check_room(self.players).map_err(|full| full.message)?;
        let player = request.to_player(self.players, self.board.settings.pace, now);
        let from = request.address.map(|address| format!(" from {address}")).unwrap_or_default();
        let summary = format!("admitted {}{from}", player.name);
        Ok((Change::Admit(self.players.next_id(), Box::new(player)), None, summary))
    }

    fn share_template(&self, template: Option<Template>) -> Planned {
        let Some(template) = template else {
            return Ok((Change::Template(None), None, "took away the shared template".to_owned()));
        };
        let area = template.area();
        self.check_area(area)?;
        if !template.image().suits(&self.board.palette) {
            return Err("the template has a colour that this canvas has not".to_owned());
        }
        Ok((
            Change::Template(Some(template)),
            None,
            format!("shared a {} template at {}", area.size, area.corner),
        ))
    }
}
