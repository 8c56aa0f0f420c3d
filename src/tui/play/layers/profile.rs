//! The player's team and role, and the round: their badges, and a word when the host changes one.

use crate::client::{PlayerState, SessionEvent};
use crate::model::{Name, Profile, Request};
use crate::tui::input::Key;
use crate::tui::play::layer::{Context, Handled, Layer};
use crate::tui::play::legend::{Legend, Topic};
use crate::tui::play::state::Toast;

#[derive(PartialEq)]
struct Known {
    name: Name,
    profile: Profile,
    is_trusted: bool,
    round: u32,
}

#[derive(Default)]
pub struct ProfileLayer {
    /// `None` until the player has first joined.
    known: Option<Known>,
}

impl Layer for ProfileLayer {
    fn update(&mut self, cx: &mut Context) {
        let Some(player) = cx.view.session.player().filter(|_| cx.view.session.is_joined()) else {
            return;
        };
        let new = Known::of(player, cx.view.board.round);
        if self.known.as_ref().is_some_and(|old| old.profile.team != new.profile.team) {
            cx.state.is_picking_team = false;
        }
        if self.known.as_ref().is_some_and(|old| old.round != new.round) {
            cx.state.cursor.deselect();
        }
        match &self.known {
            // Later on, a menu that opened by itself would take keys that are meant for the canvas.
            None if lacks_team(cx) => cx.state.is_picking_team = true,
            None => {}
            // The word that a queued pixel was dropped says as much, and more.
            Some(old)
                if old.round != new.round
                    && matches!(cx.state.toast(cx.view.now), Some((Toast::Bad(_), _))) => {}
            Some(old) => new.news_since(old).into_iter().for_each(|it| cx.toast(Toast::Good(it))),
        }
        self.known = Some(new);
    }

    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Handled {
        match key {
            Key::Char('T') if cx.view.board.teams.is_empty() => cx.hint("This canvas has no teams"),
            Key::Char('T') => cx.state.is_picking_team = true,
            _ => return Handled::Ignored,
        }
        Handled::Consumed
    }

    fn handle_event(&mut self, event: &SessionEvent, cx: &mut Context) {
        if let SessionEvent::Answered(Request::PickTeam(_), Err(why)) = event {
            cx.toast(Toast::Bad(format!("Not moved: {why}")));
        }
    }

    fn describe(&self, legend: &mut Legend, cx: &Context) {
        if !cx.view.board.teams.is_empty() {
            legend.add_help(Topic::Players, &[("T", "pick a team")]);
        }
        legend.badges.extend(cx.view.session.team().map(|team| format!("team {team}")));
        if lacks_team(cx) {
            legend.passing_hints.push(("T", "pick a team"));
        }
        if cx.view.board.round > 1 {
            legend.badges.push(format!("round {}", cx.view.board.round));
        }
    }
}

fn lacks_team(cx: &Context) -> bool {
    cx.view.session.is_joined()
        && cx.view.session.team().is_none()
        && !cx.view.board.teams.is_empty()
        && !cx.view.board.conditions.is_over(cx.view.now)
}

impl Known {
    fn of(player: &PlayerState, round: u32) -> Self {
        Self {
            name: player.name().clone(),
            profile: player.profile().clone(),
            is_trusted: player.is_trusted(),
            round,
        }
    }

    fn news_since(&self, old: &Self) -> Option<String> {
        let Profile { team, is_moderator } = &self.profile;
        Some(match team {
            _ if self.name != old.name => format!("You are now called {}", self.name),
            _ if self.round != old.round => format!("Round {} is on", self.round),
            Some(team) if old.profile.team.as_ref() != Some(team) => {
                format!("You are in the team {team}")
            }
            None if old.profile.team.is_some() => "Your team has been removed".to_owned(),
            _ if *is_moderator == old.profile.is_moderator => return None,
            _ if *is_moderator && !self.is_trusted => {
                "You are a moderator, but this device only plays".to_owned()
            }
            _ if *is_moderator => "You are a moderator: x opens your tools".to_owned(),
            _ => "You are no longer a moderator".to_owned(),
        })
    }
}
