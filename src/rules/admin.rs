//! The host's orders. Each is decided while nothing is pending, is stored, and only then applied, so
//! none ever has to be taken back.

use std::net::IpAddr;
use std::time::Duration;

use super::{Player, Rules};
use crate::model::text::{self, count};
use crate::model::{
    AdminCommand, Area, Canvas, ColorIndex, Conditions, Ending, Name, Now, Pace, Pixel, PlayerId,
    QuizConfig, Reason, Refusal, Size, Template, Turns, WallTime, limits, span,
};

/// An order that can be carried out, with all of its outcome that the rules know.
#[derive(Clone, Debug, PartialEq)]
pub struct AdminPlan {
    pub change: Change,
    pub repaint: Option<Repaint>,
    /// The report, or with a repaint the part of it that needs names.
    summary: String,
    pub at: Now,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Nothing,
    Kick(PlayerId),
    Ban(PlayerId, Option<Vec<IpAddr>>),
    Admit(PlayerId, Box<Player>),
    Conditions(Conditions),
    /// With the turns of those who had not a full bank.
    Pace(Pace, Vec<(PlayerId, Turns)>),
    Grow(Size),
    Template(Option<Template>),
    Quiz(Option<QuizConfig>),
}

/// Which pixels this changes is for the store to find out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Repaint {
    Rollback { player: PlayerId, since: WallTime },
    Restore { area: Area, to: WallTime },
    Fill { area: Area, color: ColorIndex },
}

impl AdminPlan {
    /// What was done, once it is known how many pixels that took.
    pub fn report(&self, pixels: u64) -> String {
        let (summary, pixels) = (&self.summary, count(pixels, "pixel"));
        match self.repaint {
            None => summary.clone(),
            Some(Repaint::Rollback { .. }) => format!("{summary}: restored {pixels}"),
            Some(Repaint::Restore { area, to }) => {
                format!("restored {pixels} in {area}, as they were at {to}")
            }
            Some(Repaint::Fill { area, .. }) => format!("filled {pixels} in {area} with {summary}"),
        }
    }
}

type Decided = Result<(Change, Option<Repaint>, String), String>;

impl Rules {
    pub fn decide(&self, command: AdminCommand, now: Now) -> Result<AdminPlan, Refusal> {
        debug_assert_eq!(self.pending(), 0);
        let decided = match command {
            AdminCommand::Kick(name) => self
                .named(&name)
                .map(|(id, it)| (Change::Kick(id), None, format!("kicked {}", it.name))),
            AdminCommand::Ban { name, rollback } => self.ban(&name, rollback),
            AdminCommand::Unban(name) => self.unban(&name),
            AdminCommand::Rollback { name, since } => self.roll_back(&name, since),
            AdminCommand::Restore { area, to } => self.restore(area, to),
            AdminCommand::Rewind { area, by } => self.restore(area, now.wall - by),
            AdminCommand::Fill { area, color } => self.fill(area, color),
            AdminCommand::Protect(area) => self.protect(area, true),
            AdminCommand::Unprotect(area) => self.protect(area, false),
            AdminCommand::Pause => self.amend("paused the canvas", |it| it.paused = true),
            AdminCommand::Resume => self.resume(now),
            AdminCommand::Cooldown(cooldown) => self.set_cooldown(cooldown, now),
            AdminCommand::Grow(size) => self.grow(size),
            AdminCommand::Say(banner) => self.say(&banner),
            AdminCommand::Doors { closed: true } => {
                self.amend("closed the doors to newcomers", |it| it.doors_closed = true)
            }
            AdminCommand::Doors { closed: false } => {
                self.amend("opened the doors", |it| it.doors_closed = false)
            }
            AdminCommand::Admit(code) => self.admit(&code, now),
            AdminCommand::FinishIn(length) => self.finish_in(length, now),
            AdminCommand::Template(template) => self.share(template),
            AdminCommand::Quiz(quiz_config) => {
                let length =
                    quiz_config.as_ref().map(|it| count(it.questions.len() as u64, "question"));
                let summary = length.map_or("called off the quiz".to_owned(), |length| {
                    format!("started a quiz of {length}")
                });
                Ok((Change::Quiz(quiz_config), None, summary))
            }
        };
        let (change, repaint, summary) =
            decided.map_err(|why| Refusal::new(Reason::BadCommand, why))?;
        Ok(AdminPlan { change, repaint, summary, at: now })
    }

    /// Takes in a change that is on disk.
    pub fn apply(&mut self, change: &Change) {
        match change {
            Change::Nothing | Change::Kick(_) | Change::Template(_) | Change::Quiz(_) => {}
            Change::Ban(id, ban) => self.players.set_ban(*id, ban.clone()),
            Change::Admit(_, player) => {
                self.waiting.remove(player.token);
                self.players.push(Player::clone(player));
            }
            Change::Conditions(conditions) => {
                if conditions.protected != self.board.conditions.protected {
                    self.undos.withdraw_all();
                }
                self.board.conditions = conditions.clone();
            }
            Change::Pace(pace, turns) => {
                self.board.settings.pace = *pace;
                turns.iter().for_each(|&(id, turns)| self.players.set_turns(id, turns));
            }
            Change::Grow(size) => self.board.size = *size,
        }
    }

    /// Takes in a repaint that is on disk.
    pub fn repaint(&mut self, pixels: &[Pixel]) {
        self.canvas.paint(pixels);
        self.undos.withdraw_all();
    }

    pub fn replace_canvas(&mut self, canvas: Canvas) {
        self.canvas = canvas;
        self.undos.withdraw_all();
    }

    fn named(&self, name: &Name) -> Result<(PlayerId, &Player), String> {
        let unknown =
            || format!("no player is called {name}; `termplace admin players` lists them");
        self.players.by_name(name).map(|id| (id, self.player(id))).ok_or_else(unknown)
    }

    fn check_area(&self, area: Area) -> Result<(), String> {
        let size = self.board.size;
        area.fits(size)
            .then_some(())
            .ok_or_else(|| format!("the area {area} runs off the {size} canvas"))
    }

    fn amend(&self, summary: impl Into<String>, amend: impl FnOnce(&mut Conditions)) -> Decided {
        let mut conditions = self.board.conditions.clone();
        amend(&mut conditions);
        Ok((Change::Conditions(conditions), None, summary.into()))
    }

    fn ban(&self, name: &Name, rollback: bool) -> Decided {
        let (id, Player { name, address, seen, ban, .. }) = self.named(name)?;
        let mut addresses =
            Vec::from_iter(ban.iter().flatten().chain(address).chain(&seen.address).copied());
        addresses.sort();
        addresses.dedup();
        let repaint =
            rollback.then_some(Repaint::Rollback { player: id, since: WallTime::EARLIEST });
        Ok((Change::Ban(id, Some(addresses)), repaint, format!("banned {name}")))
    }

    fn unban(&self, name: &Name) -> Decided {
        match self.named(name)? {
            (id, Player { name, ban: Some(_), .. }) => {
                Ok((Change::Ban(id, None), None, format!("unbanned {name}")))
            }
            (_, Player { name, .. }) => {
                Ok((Change::Nothing, None, format!("{name} was not banned")))
            }
        }
    }

    fn roll_back(&self, name: &Name, since: Option<WallTime>) -> Decided {
        let (player, Player { name, .. }) = self.named(name)?;
        let repaint = Repaint::Rollback { player, since: since.unwrap_or(WallTime::EARLIEST) };
        let since = since.map(|since| format!(" since {since}")).unwrap_or_default();
        Ok((Change::Nothing, Some(repaint), format!("rolled back {name}{since}")))
    }

    fn restore(&self, area: Area, to: WallTime) -> Decided {
        self.check_area(area)?;
        Ok((Change::Nothing, Some(Repaint::Restore { area, to }), String::new()))
    }

    fn fill(&self, area: Area, color: ColorIndex) -> Decided {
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

    fn protect(&self, area: Area, protects: bool) -> Decided {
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

    /// Ends the most pressing of a finish, a pause and a countdown.
    fn resume(&self, now: Now) -> Decided {
        let conditions = &self.board.conditions;
        if conditions.is_over(now.moment) {
            self.amend("reopened the canvas", |it| (it.paused, it.ending) = (false, Ending::None))
        } else if conditions.paused {
            self.amend("resumed the canvas", |it| it.paused = false)
        } else if conditions.ending != Ending::None {
            self.amend("called off the countdown", |it| it.ending = Ending::None)
        } else {
            Ok((Change::Nothing, None, "the canvas was open already".to_owned()))
        }
    }

    fn finish_in(&self, length: Duration, now: Now) -> Decided {
        match length {
            Duration::ZERO => self.amend("finished the event", |it| it.ending = Ending::Over),
            _ if length > limits::COUNTDOWN => {
                Err(format!("a countdown is at most {}", span(limits::COUNTDOWN)))
            }
            _ => self.amend(format!("the event finishes in {}", span(length)), |it| {
                it.ending = Ending::At(now.moment + length)
            }),
        }
    }

    /// Turns are counted up to now at the old pace, and no wait for the next gets longer.
    fn set_cooldown(&self, cooldown: Duration, now: Now) -> Decided {
        if cooldown > limits::COOLDOWN {
            return Err(format!("a cooldown is at most {}", span(limits::COOLDOWN)));
        }
        let (old, now) = (self.pace(), now.moment);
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

    fn grow(&self, size: Size) -> Decided {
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

    fn say(&self, banner: &str) -> Decided {
        let banner = text::within(banner, limits::BANNER_COLUMNS, "a banner")?;
        let summary = if banner.is_empty() {
            "took down the banner".to_owned()
        } else {
            format!("put up the banner: {banner}")
        };
        self.amend(summary, |it| it.banner = banner)
    }

    fn admit(&self, code: &str, now: Now) -> Decided {
        let unknown = || {
            format!("nobody is waiting with the code {}", text::clean(code, limits::NAME_COLUMNS))
        };
        let request = self.waiting.find(code).ok_or_else(unknown)?;
        self.check_room(None).map_err(|full| full.message)?;
        let player = self.new_player(request, now);
        let from = request.address.map(|address| format!(" from {address}")).unwrap_or_default();
        let summary = format!("admitted {}{from}", player.name);
        Ok((Change::Admit(self.players.next_id(), Box::new(player)), None, summary))
    }

    fn share(&self, template: Option<Template>) -> Decided {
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
