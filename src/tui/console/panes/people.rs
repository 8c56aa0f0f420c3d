//! The players, and those who wait to be admitted or confirmed.

use std::collections::HashSet;

use ratatui::buffer::Buffer;
use ratatui::layout::{Position as Cell, Rect};
use ratatui::text::{Line, Span};

use super::list::{List, Row};
use crate::model::{Name, PlayerInfo};
use crate::tui::input::{Direction, Key};
use crate::tui::theme;
use crate::tui::widgets::{field, menu, tail};

/// Who a row is about. A key acts on that person, however the list has changed since they were chosen.
type Identity = (Name, Option<String>);

fn identity(person: &PlayerInfo) -> Identity {
    (person.name.clone(), person.admit_code.clone())
}

fn is(person: &PlayerInfo, (name, code): &Identity) -> bool {
    person.name == *name && person.admit_code == *code
}

#[derive(Default)]
pub struct PeoplePane {
    all: Vec<PlayerInfo>,
    /// Indices into `all`, of those whom the search finds.
    listed: Vec<usize>,
    search: String,
    pub is_searching: bool,
    chosen: Option<Identity>,
    /// The name that the chosen player is about to get.
    new_name: Option<Name>,
    marked: HashSet<Identity>,
}

impl PeoplePane {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    pub fn all(&self) -> &[PlayerInfo] {
        &self.all
    }

    /// Those who are here and could play, but are in no team.
    pub fn teamless(&self) -> impl Iterator<Item = &PlayerInfo> {
        self.all
            .iter()
            .filter(|it| it.online && it.is_player() && !it.banned && it.profile.team.is_none())
    }

    /// Whom an action is for: those who are marked, or else the one who is chosen.
    pub fn targets(&self) -> Vec<&PlayerInfo> {
        match self.marked.len() {
            0 => Vec::from_iter(self.chosen_row().map(|row| &self.all[self.listed[row]])),
            _ => self.all.iter().filter(|person| self.is_marked(person)).collect(),
        }
    }

    pub fn unmark(&mut self) {
        self.marked.clear();
    }

    pub fn set(&mut self, people: &[PlayerInfo]) {
        self.all = people.to_vec();
        self.all.sort_by_cached_key(PlayerInfo::sort_key);
        self.marked = self.all.iter().map(identity).filter(|it| self.marked.contains(it)).collect();
        let is_there = |who: &Identity| self.all.iter().any(|it| is(it, who));
        let renamed = self.new_name.clone().filter(|name| is_there(&(name.clone(), None)));
        match renamed.filter(|_| !self.chosen.as_ref().is_some_and(is_there)) {
            Some(name) => self.choose_player(name),
            None => self.find(),
        }
    }

    /// The choice goes over to that name once the chosen one is gone, and so stays if the server refuses.
    pub fn expect_rename(&mut self, new_name: Name) {
        self.new_name = Some(new_name);
    }

    /// Chooses the first of those who wait.
    pub fn choose_first(&mut self) {
        (self.chosen, self.search, self.marked) = Default::default();
        self.find();
    }

    pub fn choose_player(&mut self, name: Name) {
        (self.search, self.marked, self.new_name) = Default::default();
        self.chosen = Some((name, None));
        self.find();
    }

    /// Returns whether a search has taken the key.
    pub fn handle_search_key(&mut self, key: Key) -> bool {
        match key {
            _ if !self.is_searching => return false,
            Key::Arrow(way) => self.step(way),
            Key::Enter | Key::Tab => self.is_searching = false,
            Key::Escape => (self.is_searching, self.search) = (false, String::new()),
            _ if field::edit(&mut self.search, key) => self.chosen = None,
            _ => return false,
        }
        self.find();
        true
    }

    pub fn handle_key(&mut self, key: Key) -> bool {
        match key {
            Key::Char(' ') => {
                self.toggle_mark();
                self.step(Direction::Down);
            }
            Key::Char('*') => {
                self.marked = self.listed.iter().map(|&it| identity(&self.all[it])).collect()
            }
            Key::Escape if !self.marked.is_empty() => self.unmark(),
            Key::Escape if !self.search.is_empty() => {
                self.search.clear();
                self.find();
            }
            _ => return false,
        }
        true
    }

    pub fn step(&mut self, way: Direction) {
        self.choose(menu::step(self.chosen_row(), way, self.listed.len()));
    }

    /// A click on a row's dot marks it, as a right-click does anywhere on it.
    pub fn click(&mut self, cell: Cell, area: Rect, marks: bool) {
        let Some(row) = self.list(area).row_at(cell) else { return };
        let marks = marks || cell.x <= area.x + 2;
        self.choose(Some(row));
        if marks {
            self.toggle_mark();
        }
    }

    pub fn draw(&self, (area, has_focus): (Rect, bool), buffer: &mut Buffer) {
        let count = |is: fn(&PlayerInfo) -> bool| self.all.iter().filter(|it| is(it)).count();
        let caret = if self.is_searching { "█" } else { "" };
        let note = match (count(|it| !it.is_player() && it.online), count(|it| it.is_idle)) {
            _ if self.is_searching || !self.search.is_empty() => {
                Span::styled(format!("/{}{caret}", tail(&self.search, 12)), theme::STRONG)
            }
            _ if !self.marked.is_empty() => {
                Span::styled(format!("{} marked", self.marked.len()), theme::STRONG)
            }
            (waiting @ 1.., _) => {
                Span::styled(format!(" {waiting} waiting "), theme::badge(theme::WARNING))
            }
            (_, idle @ 1..) => Span::styled(format!("{idle} idle"), theme::WARNING),
            _ => Span::styled(self.all.len().to_string(), theme::QUIET),
        };
        self.list(area).draw(
            ("2 People", note),
            has_focus,
            |row| self.row(&self.all[self.listed[row]]),
            buffer,
        );
    }

    fn row(&self, person: &PlayerInfo) -> Row {
        let mark = Span::styled(if self.is_marked(person) { "✓ " } else { "· " }, theme::KEY);
        let name = Span::styled(
            person.name.to_string(),
            if person.online { theme::STRONG } else { theme::QUIET },
        );
        let role = Span::styled(if person.profile.is_moderator { " ★" } else { "" }, theme::QUIET);
        let team = person.profile.team.as_ref().map_or("", Name::as_str);
        let (detail, color) = match (&person.admit_code, person.state()) {
            (Some(code), state) => (format!("{code} {state}"), theme::WARNING),
            _ if person.banned => ("banned".to_owned(), theme::DANGER),
            _ if person.is_idle => (format!("idle {team}").trim().to_owned(), theme::WARNING),
            (_, state) if !person.online || team.is_empty() => (state.to_owned(), theme::MUTED),
            _ => (team.to_owned(), theme::GOOD),
        };
        (Line::from(vec![mark, name, role]), Line::styled(detail, color))
    }

    fn is_marked(&self, person: &PlayerInfo) -> bool {
        self.marked.contains(&identity(person))
    }

    fn toggle_mark(&mut self) {
        let Some(chosen) = self.chosen.clone().filter(|_| self.chosen_row().is_some()) else {
            return;
        };
        if !self.marked.remove(&chosen) {
            self.marked.insert(chosen);
        }
    }

    /// If the one who was chosen has gone, nobody is, so that a key cannot hit somebody else.
    fn find(&mut self) {
        let wanted = self.search.trim().to_lowercase();
        let is_found = |person: &PlayerInfo| {
            let words = [
                Some(person.name.as_str()),
                person.profile.team.as_ref().map(Name::as_str),
                person.admit_code.as_deref(),
            ];
            words.into_iter().flatten().any(|it| it.to_lowercase().contains(&wanted))
        };
        self.listed = (0..self.all.len()).filter(|&it| is_found(&self.all[it])).collect();
        if self.chosen.is_none() {
            self.choose(Some(0));
        }
    }

    fn choose(&mut self, row: Option<usize>) {
        let person = row.and_then(|row| self.listed.get(row)).map(|&it| identity(&self.all[it]));
        self.chosen = person.or(self.chosen.take());
    }

    fn chosen_row(&self) -> Option<usize> {
        let chosen = self.chosen.as_ref()?;
        self.listed.iter().position(|&it| is(&self.all[it], chosen))
    }

    fn list(&self, area: Rect) -> List {
        List { area, len: self.listed.len(), chosen: self.chosen_row(), is_from_end: false }
    }
}
