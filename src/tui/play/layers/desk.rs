//! The list of players and of those who wait, which Tab opens from the host's tools.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::layout::Position as Cell;
use ratatui::text::{Line, Span};

use crate::client::SessionEvent;
use crate::model::{AdminCommand, Moment, Name, PlayerInfo, Query, Report, text};
use crate::tui::input::{Key, Mouse};
use crate::tui::play::dialog::Dialog;
use crate::tui::play::layer::{Context, Handled, Layer, SendContext};
use crate::tui::play::legend::{KeyHint, Legend};
use crate::tui::play::state::TeamChoice;
use crate::tui::theme;
use crate::tui::widgets::menu::{self, Menu};

const REFRESH_INTERVAL: Duration = Duration::from_secs(1);
const CLOSE: KeyHint = ("Esc", "close");
const FOR_NEWCOMER: &[KeyHint] = &[("↑↓", "choose"), ("a", "admit"), CLOSE];
const FOR_BANNED: &[KeyHint] = &[("↑↓", "choose"), ("r", "rename"), ("u", "unban"), CLOSE];
const FOR_PLAYER: &[KeyHint] =
    &[("↑↓", "choose"), ("r", "rename"), ("b", "ban"), ("k", "kick"), ("t", "team"), CLOSE];
const FOR_PLAYER_BY_MODERATOR: &[KeyHint] =
    &[("↑↓", "choose"), ("r", "rename"), ("b", "ban"), ("k", "kick"), CLOSE];

/// Who a row is about. A key acts on that person, however the list has changed since they were chosen.
type Identity = (Name, Option<String>);

fn identity(person: &PlayerInfo) -> Identity {
    (person.name.clone(), person.admit_code.clone())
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

    fn menu(&self, cx: &Context) -> Menu<'static> {
        let chosen = self.chosen_row();
        let keys = match chosen.map(|row| &self.people[row]) {
            None => &[("↑↓ or click", "choose"), CLOSE],
            Some(PlayerInfo { admit_code: Some(_), .. }) => FOR_NEWCOMER,
            Some(PlayerInfo { banned: true, .. }) => FOR_BANNED,
            Some(_) if cx.view.session.host.is_unlocked() => FOR_PLAYER,
            Some(_) => FOR_PLAYER_BY_MODERATOR,
        };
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
            Key::Arrow(way) => self.choose(menu::step(self.chosen_row(), way, self.people.len())),
            _ => match self.chosen_row() {
                Some(row) => act_on(&self.people[row], key, cx),
                None => cx.hint("Choose somebody first, with the arrow keys"),
            },
        }
        Handled::Consumed
    }

    fn handle_mouse(&mut self, action: Mouse, cell: Cell, cx: &mut Context) -> Handled {
        match action {
            _ if !self.is_open => return Handled::Ignored,
            Mouse::Press => self.choose(self.menu(cx).row_at(cell)),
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
        if self.is_open && cx.state.team_choice.is_none() {
            self.menu(cx).draw(buffer);
        }
    }

    fn deadline(&self, cx: &Context) -> Option<Moment> {
        cx.state.has_host_tools_open.then_some(self.ask_at)
    }
}

fn row(person: &PlayerInfo) -> (Line<'static>, Line<'static>) {
    let role = if person.profile.is_moderator { " (moderator)" } else { "" };
    let name = vec![
        Span::styled(person.name.to_string(), theme::STRONG),
        Span::styled(role, theme::QUIET),
    ];
    let (detail, style) = match &person.admit_code {
        Some(code) => (code.as_str(), theme::PLAIN.fg(theme::WARNING)),
        None => (person.profile.team.as_ref().map_or("", Name::as_str), theme::QUIET),
    };
    (name.into(), Line::styled(format!("{detail}  {:>7}", person.state()), style))
}

fn act_on(person: &PlayerInfo, key: Key, cx: &mut Context) {
    let name = person.name.clone();
    match (key, &person.admit_code) {
        (Key::Char('a') | Key::Enter, Some(code)) => {
            cx.state.admin_commands.push(AdminCommand::Admit(code.clone()))
        }
        (_, Some(_)) => cx.hint(&format!("{name} is no player yet; a admits them")),
        (Key::Char('r'), _) => cx.state.open_dialog(Dialog::Rename { name, typed: String::new() }),
        (Key::Char('b'), _) => cx.state.open_dialog(Dialog::ban(name)),
        (Key::Char('u'), _) => cx.state.admin_commands.push(AdminCommand::Unban(name)),
        (Key::Char('k'), _) => cx.state.open_dialog(Dialog::Confirm {
            question: format!("Disconnect {name}, who may come back?"),
            command: AdminCommand::Kick(name),
        }),
        (Key::Char('t'), _) if cx.view.board.teams.is_empty() => {
            cx.hint("There are no teams; `termplace admin team add TEAM` makes one")
        }
        (Key::Char('t'), _) => cx.state.team_choice = Some(TeamChoice::For(name)),
        _ => cx.hint("The keys are at the foot of the list"),
    }
}
