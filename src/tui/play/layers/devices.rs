//! A player's devices: the list, a code that links another, and a token for a bot.

use std::time::Duration;

use ratatui::buffer::Buffer;
use ratatui::text::Line;

use crate::client::SessionEvent;
use crate::model::{
    DeviceId, DeviceInfo, Edit, Moment, Query, Report, Request, Token, limits, span,
};
use crate::system;
use crate::tui::input::{Key, Mouse, Pointer};
use crate::tui::play::dialog::{Confirmed, Dialog};
use crate::tui::play::layer::{Context, Handled, Layer, SendContext};
use crate::tui::play::legend::{KeyHint, Legend, Topic};
use crate::tui::play::state::{DevicesView, Toast};
use crate::tui::theme;
use crate::tui::widgets::menu::{self, Menu};
use crate::tui::widgets::{devices, popup, qr};

const REFRESH_INTERVAL: Duration = Duration::from_secs(1);
const KEYS: &[KeyHint] =
    &[("l", "link one"), ("b", "bot"), ("r", "revoke"), ("n", "your name"), ("Esc", "close")];

/// What lies over the list.
#[derive(Default)]
enum Secret {
    #[default]
    None,
    WantedCode,
    Code {
        code: String,
        until: Moment,
    },
    Token(Token),
}

#[derive(Default)]
pub struct DevicesLayer {
    devices: Vec<DeviceInfo>,
    chosen: Option<DeviceId>,
    ask_at: Moment,
    secret: Secret,
    /// Asking again shows the same token, so that no devices pile up.
    bot_token: Option<Token>,
}

impl DevicesLayer {
    fn chosen_row(&self) -> Option<usize> {
        self.devices.iter().position(|device| Some(device.id) == self.chosen)
    }

    fn choose(&mut self, row: Option<usize>) {
        self.chosen = row.and_then(|row| self.devices.get(row)).map(|it| it.id).or(self.chosen);
    }

    fn menu(&self, cx: &Context) -> Option<Menu> {
        let title =
            (cx.state.devices == Some(DevicesView::List)).then(|| "Your devices".to_owned())?;
        let (rows, area) =
            (self.devices.iter().map(devices::row).collect(), cx.state.layout.canvas_area);
        Some(Menu { title, rows, chosen: self.chosen_row(), keys: KEYS.to_vec(), area })
    }

    fn request_token(&mut self, cx: &mut Context) {
        match self.bot_token.map_or_else(system::random_token, Ok) {
            Ok(token) => cx.state.edit = Some(Edit::AddBot(*self.bot_token.insert(token))),
            Err(error) => cx.toast(Toast::Bad(error.to_string())),
        }
    }

    fn confirm_revoking(&self, cx: &mut Context) {
        let Some(device) = self.chosen_row().map(|row| &self.devices[row]) else {
            return cx.hint("Choose a device first, with the arrow keys");
        };
        let question = match (device.is_this, device.id, device.kind.word()) {
            (true, ..) => "Shut out this very device? Coming back takes a link code.".to_owned(),
            (_, id, kind) => format!("Shut out device {id} ({kind})?"),
        };
        let action = Confirmed::Edit(Edit::Revoke(device.id));
        cx.state.open_dialog(Dialog::Confirm { question, action });
    }

    /// A code that has been used is taken off the screen.
    fn handle_devices(&mut self, devices: &[DeviceInfo], cx: &mut Context) {
        let newest = |all: &[DeviceInfo]| all.last().map(|device| device.id);
        let is_linked = !self.devices.is_empty() && newest(devices) > newest(&self.devices);
        if is_linked && matches!(self.secret, Secret::Code { .. }) {
            self.secret = Secret::None;
            cx.toast(Toast::Good("The device is linked".to_owned()));
        }
        self.devices = devices.to_vec();
    }
}

impl Layer for DevicesLayer {
    fn update(&mut self, cx: &mut Context) {
        let session = cx.view.session;
        if cx.state.devices.take_if(|it| *it == DevicesView::BotToken).is_some() {
            match session.is_joined() {
                true => self.request_token(cx),
                false => cx.hint("You have not joined"),
            }
            cx.state.devices = Some(DevicesView::List);
        }
        cx.state.devices.take_if(|_| cx.state.quiz_has_letters || !session.is_joined());
        if cx.state.devices.is_none() {
            *self = Self { bot_token: self.bot_token, ..Self::default() };
        } else if matches!(self.secret, Secret::Code { until, .. } if until <= cx.view.now) {
            self.secret = Secret::None;
        }
    }

    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Handled {
        if cx.state.devices.is_none() {
            if key != Key::Char('y') || !cx.view.session.is_joined() {
                return Handled::Ignored;
            }
            cx.state.cursor.disarm();
            cx.state.devices = Some(DevicesView::List);
            return Handled::Consumed;
        }
        match key {
            _ if !matches!(self.secret, Secret::None) => self.secret = Secret::None,
            Key::Escape | Key::Char('y') => cx.state.devices = None,
            Key::Arrow(way) => self.choose(menu::step(self.chosen_row(), way, self.devices.len())),
            Key::Char('l') => self.secret = Secret::WantedCode,
            Key::Char('r') => self.confirm_revoking(cx),
            Key::Char('b') => self.request_token(cx),
            Key::Char('n') => cx.state.open_dialog(Dialog::OwnName { typed: String::new() }),
            _ => cx.hint("The keys are at the foot of the list"),
        }
        Handled::Consumed
    }

    fn handle_mouse(&mut self, action: Mouse, at: Pointer, cx: &mut Context) -> Handled {
        let Some(menu) = self.menu(cx) else { return Handled::Ignored };
        if action == Mouse::Press && matches!(self.secret, Secret::None) {
            self.choose(menu.row_at(at.cell));
        }
        Handled::Consumed
    }

    fn handle_event(&mut self, event: &SessionEvent, cx: &mut Context) {
        match event {
            SessionEvent::Replied(Query::Devices(None) | Query::LinkCode(None), report)
                if cx.state.devices.is_some() =>
            {
                match report {
                    Report::Devices(devices) => self.handle_devices(devices, cx),
                    Report::LinkCode { code, .. } => {
                        let until = cx.view.now + limits::LINK_CODE_LIFE;
                        self.secret = Secret::Code { code: code.clone(), until };
                    }
                    Report::Refused(why) => {
                        cx.toast(Toast::Bad(format!("Not done: {}", why.message)))
                    }
                    _ => {}
                }
            }
            SessionEvent::Answered(Request::Edit(edit), outcome) => {
                match (edit, outcome) {
                    (Edit::AddBot(token), Ok(_)) => self.secret = Secret::Token(*token),
                    (Edit::Rename(_), Ok(_)) => {}
                    (Edit::Revoke(_), Ok(_)) => self.bot_token = None,
                    (_, Err(why)) => {
                        self.bot_token = None;
                        cx.toast(Toast::Bad(format!("Not done: {why}")));
                    }
                }
                self.ask_at = Moment::START;
            }
            _ => {}
        }
    }

    fn send_queued(&mut self, cx: &mut SendContext) {
        cx.state.edit.take_if(|edit| cx.session.request(Request::Edit(edit.clone())));
        if cx.state.devices.is_none() {
            return;
        }
        if self.ask_at <= cx.now {
            self.ask_at = cx.now + REFRESH_INTERVAL;
            cx.session.ask(Query::Devices(None));
        }
        if matches!(self.secret, Secret::WantedCode) {
            self.secret = Secret::None;
            cx.session.ask(Query::LinkCode(None));
        }
    }

    fn describe(&self, legend: &mut Legend, cx: &Context) {
        legend.add_help(Topic::Players, &[("y", "your name and devices")]);
        if cx.state.devices.is_some() {
            legend.replace_hints(&[]);
        }
    }

    fn draw(&mut self, cx: &mut Context, buffer: &mut Buffer) {
        match &self.secret {
            Secret::Code { code, .. } => draw_code(code, cx, buffer),
            Secret::Token(token) => draw_token(*token, buffer),
            _ => self.menu(cx).into_iter().for_each(|menu| menu.draw(buffer)),
        }
    }

    fn deadline(&self, cx: &Context) -> Option<Moment> {
        cx.state.devices.as_ref().map(|_| self.ask_at)
    }
}

fn draw_code(code: &str, cx: &Context, buffer: &mut Buffer) {
    let invitation = cx.view.session.feed.invitation();
    let (ways, url) =
        invitation.map(|it| (it.lines_for_code(code), it.page_for_code(code))).unzip();
    let title = format!("{code} links one device, within {}", span(limits::LINK_CODE_LIFE));
    let top = cx.state.layout.announcements.bottom();
    qr::draw_popup(&title, url.flatten().as_deref(), ways.unwrap_or_default(), top, buffer);
}

fn draw_token(token: Token, buffer: &mut Buffer) {
    let lines = vec![
        Line::styled(token.to_hex(), theme::STRONG),
        Line::default(),
        "Whoever has this plays as you, until you revoke it.".into(),
        "Hold Shift to select it. The web page's /api shows how to write a bot.".into(),
    ];
    popup::draw("A token for your bot", theme::WARNING, lines, buffer.area, buffer);
}
