//! Input from a Windows console. It is built for the tests everywhere.

use std::time::{Duration, Instant};
use std::{io, thread};

use crossterm::event::{
    self, Event, KeyCode, KeyEventKind, KeyModifiers, MouseButton, MouseEventKind,
};

use super::events::{EventSender, RawEvent, TerminalEvent};
use crate::tui::display::Reply;
use crate::tui::input::{Input, Key, define_translate};

/// Keys that follow each other within this time are a burst, which is faster than anybody types.
const BURST_GAP: Duration = Duration::from_millis(2);
/// A burst with this many ASCII characters is a paste. Input methods send bursts of others.
const PASTE_LENGTH: usize = 4;
/// A long paste comes in pieces, so text that follows one within this time is more of it.
const PASTE_GAP: Duration = Duration::from_millis(100);

define_translate!(KeyModifiers, Esc);

#[cfg_attr(unix, expect(dead_code))]
pub fn watch(sender: EventSender) -> io::Result<()> {
    #[cfg(windows)]
    {
        let sender = sender.clone();
        crate::system::on_stop_request(move || {
            sender.send(RawEvent::Ready(TerminalEvent::Ended));
        })?;
    }
    let read = move || {
        let mut decoder = BurstDecoder::default();
        while let Ok(burst) = read_burst() {
            let events = match answers_in(&burst) {
                Some(answers) => vec![RawEvent::Answers(answers)],
                None => {
                    decoder.decode(burst, Instant::now()).into_iter().map(RawEvent::Ready).collect()
                }
            };
            if !events.into_iter().all(|event| sender.send(event)) {
                return;
            }
        }
        sender.send(RawEvent::Ready(TerminalEvent::Ended));
    };
    thread::Builder::new().name("input".to_owned()).spawn(read).map(drop)
}

/// Waits for an event, and if that is a key, takes the keys that come with it.
fn read_burst() -> io::Result<Vec<Event>> {
    let mut burst = vec![event::read()?];
    while matches!(burst.last(), Some(Event::Key(_))) && event::poll(BURST_GAP)? {
        burst.push(event::read()?);
    }
    Ok(burst)
}

/// The console passes the terminal's answers on as key presses, with or without their Escapes.
fn answers_in(burst: &[Event]) -> Option<Vec<Reply>> {
    let events = burst.iter().cloned().filter_map(to_terminal_event);
    let text =
        String::from_iter(events.filter_map(|it| typed_char(&it)).filter(|c| !c.is_control()));
    let answer = |rest| Reply::parse(format!("[{rest}").as_bytes());
    text.strip_prefix('[')?.split('[').map(answer).collect()
}

/// Finds pasted text. The console reports a paste as key presses, so only its speed tells it apart.
#[derive(Default)]
struct BurstDecoder {
    pasted_at: Option<Instant>,
}

impl BurstDecoder {
    fn decode(&mut self, burst: Vec<Event>, now: Instant) -> Vec<TerminalEvent> {
        let mut events = Vec::from_iter(burst.into_iter().filter_map(to_terminal_event));
        let text = String::from_iter(events.iter().filter_map(typed_char));
        let continues_paste = self.pasted_at.is_some_and(|at| now < at + PASTE_GAP);
        if !text.is_empty() && (continues_paste || is_paste(&text)) {
            self.pasted_at = Some(now);
            events.retain(|event| typed_char(event).is_none());
            let pasted = text.chars().filter(|c| !c.is_control());
            events.extend(pasted.map(|c| TerminalEvent::Input(Input::Pasted(c))));
        }
        events
    }
}

fn is_paste(text: &str) -> bool {
    (text.contains('\n') && text != "\n")
        || text.chars().filter(char::is_ascii).count() >= PASTE_LENGTH
}

fn typed_char(event: &TerminalEvent) -> Option<char> {
    match event {
        TerminalEvent::Input(Input::Key(Key::Char(c))) => Some(*c),
        TerminalEvent::Input(Input::Key(Key::Enter)) => Some('\n'),
        TerminalEvent::Input(Input::Key(Key::Tab)) => Some('\t'),
        _ => None,
    }
}

fn to_terminal_event(mut event: Event) -> Option<TerminalEvent> {
    // Windows reports AltGr as Control and Alt, with the character that it made. That is never a
    // plain letter, which is what comes with a shortcut.
    const ALT_GR: KeyModifiers = KeyModifiers::CONTROL.union(KeyModifiers::ALT);
    if let Event::Key(key) = &mut event
        && key.modifiers.contains(ALT_GR)
        && matches!(key.code, KeyCode::Char(c) if !c.is_ascii_alphabetic())
    {
        key.modifiers.remove(ALT_GR);
    }
    match event {
        Event::Resize(..) => Some(TerminalEvent::Resized),
        other => translate(other).map(TerminalEvent::Input),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The presses and releases that make `text`.
    fn taps(text: &str, held: KeyModifiers) -> Vec<Event> {
        let tap = |c| {
            let code = if c == '\n' { KeyCode::Enter } else { KeyCode::Char(c) };
            [KeyEventKind::Press, KeyEventKind::Release]
                .map(|kind| Event::Key(event::KeyEvent::new_with_kind(code, held, kind)))
        };
        text.chars().flat_map(tap).collect()
    }

    /// What is left of bursts that come at these milliseconds.
    fn typed(bursts: &[(u64, &str)]) -> String {
        let (mut decoder, start) = (BurstDecoder::default(), Instant::now());
        let events = bursts.iter().flat_map(|&(ms, text)| {
            decoder.decode(taps(text, KeyModifiers::NONE), start + Duration::from_millis(ms))
        });
        events.filter_map(|event| typed_char(&event)).collect()
    }

    #[test]
    fn one_tap_is_one_key_also_when_typing_fast_or_by_an_input_method() {
        assert_eq!(typed(&[(0, "\n"), (30, "\n")]), "\n\n");
        assert_eq!(typed(&[(0, "th"), (20, "e"), (40, "東京都千代田区")]), "the東京都千代田区");
    }

    #[test]
    fn a_paste_is_not_typing() {
        for pasted in ["\n\n", "é\n", "quit", "one\ntwo\n"] {
            assert_eq!(typed(&[(0, pasted), (500, "w")]), "w", "{pasted:?}");
        }
        assert_eq!(typed(&[(0, "a long one"), (80, "\n"), (160, "\n"), (500, "\n")]), "\n");
    }

    #[test]
    fn the_terminals_answers_are_not_typing() {
        let answers = |text| answers_in(&taps(text, KeyModifiers::NONE));
        let wanted = vec![Reply::CellSize((10, 20).into()), Reply::Attributes { has_sixel: true }];
        assert_eq!(answers("\x1b[6;20;10t[?61;4;6;7;14;21c"), Some(wanted));
        assert_eq!((answers("["), answers("[a link]")), (None, None));
    }

    #[test]
    fn alt_gr_types_and_shortcuts_get_through_a_paste() {
        let mut burst = taps("@łq", KeyModifiers::CONTROL | KeyModifiers::ALT);
        let keys = |burst| {
            let events = BurstDecoder::default().decode(burst, Instant::now());
            Vec::from_iter(events.into_iter().filter_map(|event| match event {
                TerminalEvent::Input(Input::Key(key)) => Some(key),
                _ => None,
            }))
        };
        assert_eq!(keys(burst), [Key::Char('@'), Key::Char('ł'), Key::Ctrl('q')]);
        burst = [taps("pasted\n", KeyModifiers::NONE), taps("c", KeyModifiers::CONTROL)].concat();
        assert_eq!(keys(burst), [Key::Ctrl('c')]);
    }
}
