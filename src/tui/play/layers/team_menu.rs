//! The menu of teams, from which a player picks their own.

use ratatui::buffer::Buffer;
use ratatui::text::Line;

use crate::model::{Name, Request, text};
use crate::tui::input::{Key, Mouse, Pointer};
use crate::tui::play::layer::{Context, Handled, Layer, SendContext};
use crate::tui::play::legend::{KeyHint, Legend};
use crate::tui::theme;
use crate::tui::widgets::menu::{self, Menu};

const KEYS: &[KeyHint] = &[("number or click", "choose"), ("↑↓ Enter", "too"), ("Esc", "not now")];

#[derive(Default)]
pub struct TeamMenuLayer {
    /// None is at first, so that an Enter that was meant for a pixel picks no team.
    highlighted: Option<usize>,
    /// The player's own pick, until it is sent.
    picked: Option<Name>,
}

impl TeamMenuLayer {
    fn menu(&self, cx: &Context) -> Option<Menu> {
        let title = cx.state.is_picking_team.then(|| "Pick your team".to_owned())?;
        let row = |(number, team): (usize, &Name)| {
            let known = cx.view.session.subscriptions.teams().iter().find(|it| it.name == *team);
            let members =
                known.map(|it| text::count(it.members.into(), "member")).unwrap_or_default();
            let key = if number <= 9 { number.to_string() } else { String::new() };
            (Line::raw(format!("{key:1} {team}")), Line::styled(members, theme::QUIET))
        };
        let rows = (1..).zip(&cx.view.board.teams).map(row).collect();
        Some(Menu {
            title,
            rows,
            chosen: self.highlighted,
            keys: KEYS.to_vec(),
            area: cx.state.layout.canvas_area,
        })
    }

    fn choose(&mut self, index: Option<usize>, cx: &mut Context) {
        let Some(team) = index.and_then(|index| cx.view.board.teams.get(index)).cloned() else {
            return;
        };
        (self.picked, cx.state.is_picking_team) = (Some(team), false);
    }
}

impl Layer for TeamMenuLayer {
    fn update(&mut self, cx: &mut Context) {
        cx.state.is_picking_team &= !cx.view.board.teams.is_empty();
        self.highlighted.take_if(|_| !cx.state.is_picking_team);
    }

    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Handled {
        match key {
            _ if !cx.state.is_picking_team => return Handled::Ignored,
            Key::Escape | Key::Char('T') => cx.state.is_picking_team = false,
            Key::Arrow(way) => {
                self.highlighted = menu::step(self.highlighted, way, cx.view.board.teams.len())
            }
            Key::Enter => self.choose(self.highlighted, cx),
            _ => self.choose(key.list_index(), cx),
        }
        Handled::Consumed
    }

    fn handle_mouse(&mut self, action: Mouse, at: Pointer, cx: &mut Context) -> Handled {
        let Some(menu) = self.menu(cx) else { return Handled::Ignored };
        match action {
            Mouse::Release => self.choose(menu.row_at(at.cell), cx),
            Mouse::Wheel(way) => return self.handle_key(Key::Arrow(way), cx),
            _ => {}
        }
        Handled::Consumed
    }

    /// The counts of members come with the activity.
    fn send_queued(&mut self, cx: &mut SendContext) {
        cx.wanted.activity |= cx.state.is_picking_team;
        self.picked.take_if(|team| cx.session.request(Request::PickTeam(team.clone())));
    }

    fn describe(&self, legend: &mut Legend, cx: &Context) {
        if cx.state.is_picking_team {
            legend.replace_hints(&[]);
        }
    }

    fn draw(&mut self, cx: &mut Context, buffer: &mut Buffer) {
        if let Some(menu) = self.menu(cx) {
            menu.draw(buffer);
        }
    }
}
