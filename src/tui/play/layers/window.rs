//! The header with its badges, the announcements, and the keys that quit, suspend and repaint.
//!
//! In a terminal that is too small to play in, this layer hides and disables those below it.

use ratatui::buffer::Buffer;
use ratatui::text::{Line, Span};

use crate::model::Moment;
use crate::tui::input::{Command, Key, Mouse, Pointer};
use crate::tui::play::dialog::Dialog;
use crate::tui::play::layer::{Context, Handled, Layer};
use crate::tui::play::layout::Reserved;
use crate::tui::play::legend::{KeyHint, Legend, Topic};
use crate::tui::theme;
use crate::tui::widgets::announcements::Announcements;
use crate::tui::widgets::{fill, spread, title, too_small};

const KEYS: &[KeyHint] = &[("Ctrl-L, Ctrl-Z", "repaint, suspend"), ("q, Ctrl-C", "quit")];

#[derive(Default)]
pub struct WindowLayer;

impl Layer for WindowLayer {
    fn reserve(&self, reserved: &mut Reserved, cx: &Context) {
        reserved.announcement_rows = announcements(cx).rows();
    }

    fn handle_key(&mut self, key: Key, cx: &mut Context) -> Handled {
        let Some(command) = Command::for_key(key) else { return consume_if_too_small(cx) };
        // A host who quits or suspends takes the canvas from everyone, and so is asked first.
        let has_guests = cx.state.hosting.is_some() && cx.view.others_connected() > 0;
        let loses_drawing =
            cx.state.queued_pixels > 1 && command == Command::Quit && key != Key::Ctrl('c');
        if command == Command::Suspend && cx.state.is_remote {
            cx.hint("Ctrl-Z does nothing over ssh · q quits");
        } else if loses_drawing || (has_guests && command != Command::Repaint) {
            cx.state.open_dialog(Dialog::Leave(command));
        } else {
            cx.state.commands.push(command);
        }
        Handled::Consumed
    }

    fn handle_mouse(&mut self, _: Mouse, _: Pointer, cx: &mut Context) -> Handled {
        consume_if_too_small(cx)
    }

    fn describe(&self, legend: &mut Legend, _: &Context) {
        legend.add_help(Topic::Program, KEYS);
    }

    fn is_opaque(&self, cx: &Context) -> bool {
        too_small::is(cx.state.surface.area)
    }

    fn draw(&mut self, cx: &mut Context, buffer: &mut Buffer) {
        if !too_small::draw(buffer) {
            draw_header(cx, buffer);
            announcements(cx).draw(cx.state.layout.announcements, buffer);
        }
    }

    fn deadline(&self, cx: &Context) -> Option<Moment> {
        Announcements::deadline(cx.view)
    }
}

fn consume_if_too_small(cx: &Context) -> Handled {
    if too_small::is(cx.state.surface.area) { Handled::Consumed } else { Handled::Ignored }
}

fn announcements(cx: &Context) -> Announcements {
    Announcements::new(cx.view, cx.state.surface.area)
}

fn draw_header(cx: &Context, buffer: &mut Buffer) {
    let (session, area) = (cx.view.session, cx.state.layout.header);
    let name = session.player().map(|player| format!("{} ", player.name())).unwrap_or_default();
    let presence = if session.link.is_up() {
        Span::styled(format!("· {} online ", session.feed.online().players), theme::QUIET)
    } else {
        Span::styled(" offline ", theme::badge(theme::DANGER))
    };
    let badge = |mode| Span::styled(format!(" {mode} "), theme::badge(theme::MUTED));
    let badges = cx.state.legend.badges.iter().rev();
    let mut right = Line::from_iter(badges.flat_map(|mode| [badge(mode), " ".into()]));
    let player = Line::from(vec![Span::styled(name, theme::STRONG), presence]);
    if right.width() == 0 || right.width() + player.width() <= area.width.into() {
        right.extend(player);
    }
    let left = title_line(usize::from(area.width).saturating_sub(right.width()), cx);
    fill(area, theme::PANEL, buffer);
    spread(left, right, area, buffer);
}

/// The title, and for a host how others join. Half an address is of no use, so where `room` is
/// short whole parts are dropped. The page's address is the last to go, since anyone can use it.
fn title_line(room: usize, cx: &Context) -> Line<'static> {
    let title = title(&cx.view.board.settings.title);
    let Some(invitation) = cx.invitation() else { return title.into() };
    let quiet = |words| Span::styled(words, theme::QUIET);
    let (run, command) = (quiet(" others run "), Span::raw(invitation.join_command()));
    let longest_first = match invitation.page().map(Span::raw) {
        Some(page) => {
            let (open, code) = (quiet(" others open "), quiet(" · c QR"));
            // A title of the host's own matters more than the command, and ours less.
            let is_own = !cx.view.board.settings.title.is_empty();
            let own_title = if is_own { title.clone() } else { Span::default() };
            let both =
                vec![own_title.clone(), quiet(" "), command.clone(), quiet(" or "), page.clone()];
            vec![
                vec![title.clone(), run, command, quiet(" or open "), page.clone(), code.clone()],
                [both.clone(), vec![code.clone()]].concat(),
                both,
                vec![own_title, open, page.clone(), code],
                vec![quiet(" "), page],
            ]
        }
        None => vec![
            vec![title.clone(), run.clone(), command.clone()],
            vec![run, command],
            vec![format!(" {}", invitation.address()).into()],
        ],
    };
    longest_first.into_iter().map(Line::from).find(|it| it.width() < room).unwrap_or(title.into())
}
