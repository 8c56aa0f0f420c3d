//! The list of players and of those who wait, which Tab opens from the host's tools.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::text::{Line, Span};

use crate::client::SessionEvent;
use crate::model::{AdminCommand, Moment, Name, PlayerInfo, Query, Report, text};
use crate::tui::input::{Key, Mouse, Pointer};
use crate::tui::play::dialog::Dialog;
use crate::tui::play::layer::{Context, Handled, Layer, SendContext};
use crate::tui::play::legend::{KeyHint, Legend};
use crate::tui::play::state::{DevicesView, TeamChoice};
use crate::tui::theme;
use crate::tui::widgets::menu::{self, Menu};

const REFRESH_INTERVAL: Duration = Duration::from_secs(1);

/// Who a row is about. A key acts on that person, however the list has changed since they were chosen.
type Identity = (Name, Option<String>, bool);

fn identity(person: &PlayerInfo) -> Identity {
    (person.name.clone(), person.admit_code.clone(), person.claim.is_some())
}

#[derive(Default)]
pub struct DeskLayer {
    is_open: bool,
    people: Vec<PlayerInfo>,
    ask_at: Moment,
    chosen: Option<Identity>,
}

impl DeskLayer {
    fn chosen_row(&self) -> Option<usize> {
        self.people.iter().position(|person| Some(identity(person)) == self.chosen)
    }

    fn choose(&mut self, row: Option<usize>) {
        self.chosen = row.and_then(|row| self.people.get(row)).map(identity).or(self.chosen.take());
    }

    fn plain_claims(&self) -> Vec<(String, Name)> {
        self.people
            .iter()
            .filter(|it| it.is_plain_claim())
            .filter_map(PlayerInfo::to_confirm)
            .collect()
    }

    fn menu(&self, cx: &Context) -> Menu {
        let chosen = self.chosen_row();
        let mut keys =
            Vec::from_iter((!self.plain_claims().is_empty()).then_some(("c", "confirm all")));
        keys.extend(chosen.map_or(&[("↑↓", "choose")][..], |row| keys_for(&self.people[row], cx)));
        keys.push(("Esc", "close"));
        let title = text::count((self.people.len() - self.waiting()) as u64, "player");
        let rows = self.people.iter().map(row).collect();
        Menu { title, rows, chosen, keys, area: cx.state.layout.canvas_area }
    }

    fn waiting(&self) -> usize {
        self.people.iter().take_while(|person| person.admit_code.is_some()).count()
    }
}

impl Layer for DeskLayer {
    fn update(&mut self, cx: &mut Context) {
        if !cx.state.has_host_tools_open {
            *self = Self::default();
        }
    }

    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Handled {
        match key {
            Key::Tab if cx.state.has_host_tools_open => {
                self.is_open ^= true;
                self.choose(Some(0));
            }
            _ if !self.is_open => return Handled::Ignored,
            Key::Char('x' | 'X') => return Handled::Ignored,
            Key::Escape => self.is_open = false,
            Key::Char('c') if !self.plain_claims().is_empty() => {
                cx.state.admin_commands.push(AdminCommand::Confirm(self.plain_claims()))
            }
            Key::Arrow(way) => self.choose(menu::step(self.chosen_row(), way, self.people.len())),
            _ => match self.chosen_row() {
                Some(row) => act_on(&self.people[row], key, cx),
                None => cx.hint("Choose somebody first, with the arrow keys"),
            },
        }
        Handled::Consumed
    }

    fn handle_mouse(&mut self, action: Mouse, at: Pointer, cx: &mut Context) -> Handled {
        match action {
            _ if !self.is_open => return Handled::Ignored,
            Mouse::Press => self.choose(self.menu(cx).row_at(at.cell)),
            Mouse::Wheel(way) => return self.handle_key(Key::Arrow(way), cx),
            _ => {}
        }
        Handled::Consumed
    }

    fn handle_event(&mut self, event: &SessionEvent, _: &mut Context) {
        match event {
            SessionEvent::Replied(_, Report::People(people)) => {
                self.people.clone_from(people);
                self.people.sort_by_cached_key(PlayerInfo::sort_key);
            }
            SessionEvent::AdminAnswered(Ok(_)) => self.ask_at = Moment::START,
            _ => {}
        }
    }

    fn send_queued(&mut self, cx: &mut SendContext) {
        if cx.state.has_host_tools_open && self.ask_at <= cx.now {
            self.ask_at = cx.now + REFRESH_INTERVAL;
            cx.session.ask(Query::People { page: 0 });
        }
    }

    fn describe(&self, legend: &mut Legend, _: &Context) {
        if self.is_open {
            legend.replace_hints(&[]);
        } else if self.waiting() > 0 {
            legend.badges.push(format!("{} waiting (Tab)", self.waiting()));
        }
    }

    fn draw(&mut self, cx: &mut Context, buffer: &mut Buffer) {
        if self.is_open && cx.state.team_choice.is_none() && cx.state.devices.is_none() {
            self.menu(cx).draw(buffer);
        }
    }

    fn deadline(&self, cx: &Context) -> Option<Moment> {
        cx.state.has_host_tools_open.then_some(self.ask_at)
    }
}

fn row(person: &PlayerInfo) -> (Line<'static>, Line<'static>) {
    let role = if person.profile.is_moderator { "moderator".to_owned() } else { person.note() };
    let role = if role.is_empty() { role } else { format!(" ({role})") };
    let name = vec![
        Span::styled(person.name.to_string(), theme::STRONG),
        Span::styled(role, theme::QUIET),
    ];
    let (detail, style) = match &person.admit_code {
        Some(code) => (code.as_str(), theme::PLAIN.fg(theme::WARNING)),
        None => (person.profile.team.as_ref().map_or("", Name::as_str), theme::QUIET),
    };
    (name.into(), Line::styled(format!("{detail}  {:>8}", person.state()), style))
}

/// Only those that will work.
fn keys_for(person: &PlayerInfo, cx: &Context) -> &'static [KeyHint] {
    let session = cx.view.session;
    let is_moderator =
        person.profile.is_moderator || person.claim.as_ref().is_some_and(|it| it.is_for_host);
    let is_self =
        session.player().is_some_and(|own| *own.name() == person.name) && person.claim.is_none();
    match (person, session.host.is_unlocked()) {
        (_, false) if is_self => &[("r", "rename")],
        (_, false) if is_moderator => &[],
        (PlayerInfo { claim: Some(_), .. }, _) => &[("a", "confirm this one")],
        (PlayerInfo { admit_code: Some(_), .. }, _) => &[("a", "admit")],
        (PlayerInfo { banned: true, .. }, true) => &[("r", "rename"), ("u", "unban")],
        (PlayerInfo { banned: true, .. }, false) => &[("r", "rename")],
        (PlayerInfo { online: true, .. }, true) => {
            &[("r", "rename"), ("b", "ban"), ("k", "kick"), ("t", "team"), ("d", "devices")]
        }
        (PlayerInfo { online: true, .. }, false) => &[("r", "rename"), ("b", "ban"), ("k", "kick")],
        (_, true) => &[("r", "rename"), ("b", "ban"), ("t", "team"), ("d", "devices")],
        (_, false) => &[("r", "rename"), ("b", "ban")],
    }
}

fn act_on(person: &PlayerInfo, key: Key, cx: &mut Context) {
    let (name, key) = (person.name.clone(), if key == Key::Enter { Key::Char('a') } else { key });
    let is_pressed = |hint: &&KeyHint| hint.0.chars().map(Key::Char).eq([key]);
    let pressed = keys_for(person, cx).iter().find(is_pressed).map(|hint| hint.0);
    match (pressed, person.to_confirm(), person.admit_code.clone()) {
        (Some("a"), Some(claim), _) => {
            cx.state.admin_commands.push(AdminCommand::Confirm(vec![claim]))
        }
        (Some("a"), _, Some(code)) => cx.state.admin_commands.push(AdminCommand::Admit(code)),
        (Some("r"), ..) => cx.state.open_dialog(Dialog::Rename { name, typed: String::new() }),
        (Some("b"), ..) => cx.state.open_dialog(Dialog::ban(name)),
        (Some("u"), ..) => cx.state.admin_commands.push(AdminCommand::Unban(name)),
        (Some("k"), ..) => cx.state.open_dialog(Dialog::Confirm {
            question: format!("Disconnect {name}, who may come back?"),
            action: AdminCommand::Kick(name).into(),
        }),
        (Some("t"), ..) if cx.view.board.teams.is_empty() => {
            cx.hint("There are no teams; `termplace admin team add TEAM` makes one")
        }
        (Some("t"), ..) => cx.state.team_choice = Some(TeamChoice::For(name)),
        (Some("d"), ..) => cx.state.devices = Some(DevicesView::Of(name)),
        _ => cx.hint("The keys are at the foot of the list"),
    }
}
