//! The latest lines of the log, kept for consoles.

use std::collections::VecDeque;

use super::log::LogLine;
use crate::model::{EntryKind, LogEntry, LoggedCommand, PlayerId, WallTime, limits, text};
use crate::rules::{Command, Effect, Rules};

/// Serious lines are kept apart, so that no flood of joins pushes them out.
const SERIOUS_LINES: usize = 10;
/// A report stays within a frame, however long its lines are in bytes.
const MOST_BYTES: usize = 100 << 10;

#[derive(Default)]
pub struct Journal {
    lines: VecDeque<(WallTime, LogLine)>,
    serious: VecDeque<(WallTime, LogLine)>,
}

impl Journal {
    /// Commands are left out, since the rules keep those.
    pub fn record(&mut self, line: &LogLine, at: WallTime) {
        let (lines, most) = match line {
            LogLine::Admin { .. } => return,
            _ if line.is_serious() => (&mut self.serious, SERIOUS_LINES),
            _ => (&mut self.lines, limits::LOG_ENTRIES),
        };
        lines.push_front((at, line.clone()));
        lines.truncate(most);
    }

    /// Oldest first. The lines have addresses, so a `moderator` gets only the commands.
    pub fn entries(&self, moderator: Option<PlayerId>, rules: &Rules) -> Vec<LogEntry> {
        let of_command = |command: &Command| {
            let is_askers = moderator.is_none() || command.moderator == moderator;
            let logged = LoggedCommand {
                number: command.number,
                // The host's may name a file on their machine.
                spelling: if is_askers { command.spelling.clone() } else { String::new() },
                moderator: command.moderator.map(|id| rules.player(id).name.clone()),
                can_undo: is_askers
                    && command.is_in_force()
                    && matches!(command.effect, Effect::Changed(_)),
                is_undone: command.undone_by.is_some(),
            };
            LogEntry {
                at: command.at,
                text: command.report.clone(),
                kind: EntryKind::Command(logged),
            }
        };
        let of_line = |(at, line): &(WallTime, LogLine)| {
            let is_trouble = line.is_serious()
                || matches!(line, LogLine::TurnedAway { .. } | LogLine::JoinRefused { .. });
            let text = text::clean(&line.to_string(), limits::MESSAGE_COLUMNS);
            LogEntry {
                at: *at,
                text,
                kind: if is_trouble { EntryKind::Trouble } else { EntryKind::News },
            }
        };
        let commands =
            rules.commands().commands.iter().rev().take(limits::LOG_ENTRIES).map(of_command);
        let lines =
            self.serious.iter().chain(&self.lines).filter(|_| moderator.is_none()).map(of_line);
        let mut bytes = 0;
        let mut entries = Vec::from_iter(commands.chain(lines).take_while(|entry| {
            bytes += postcard::to_stdvec(entry).map_or(0, |it| it.len());
            bytes <= MOST_BYTES
        }));
        entries.reverse();
        entries.sort_by_key(|entry| entry.at);
        entries
    }
}
