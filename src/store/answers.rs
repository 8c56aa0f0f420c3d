//! The answers to clients' questions, as far as they come from the file.

use std::path::Path;
use std::task::Poll;

use super::error::Result;
use super::log::PlacementLog;
use super::previews::Previews;
use super::reader::{Reader, explained};
use super::standings::Scoreboard;
use super::tables::rounds;
use crate::model::{
    Activity, Name, Page, Query, Reason, Refusal, Report, Standings, WallTime, limits,
    no_such_round,
};

pub struct Answers<'a> {
    pub reader: Reader<'a>,
    pub scoreboard: &'a mut Scoreboard,
    pub previews: &'a mut Previews,
    /// The log, unless it has the rows of a repaint that is being written.
    pub committed: Option<&'a PlacementLog>,
    pub path: Option<&'a Path>,
    pub now: WallTime,
}

impl Answers<'_> {
    /// `None` if it has taken a step, and has more to go.
    pub fn answer(&mut self, query: &Query) -> Option<Page> {
        let answer = match query {
            // It waits until the repaint that is being written has ended.
            Query::Preview(_) if self.committed.is_none() => Ok(None),
            Query::Preview(preview) => {
                self.previews.advance(preview, &self.reader).map(|it| it.map(Page::from))
            }
            _ => explained(|| self.try_answer(query)),
        };
        answer.unwrap_or_else(|error| Some(Refusal::new(Reason::Storage, error.to_string()).into()))
    }

    fn try_answer(&mut self, query: &Query) -> Result<Option<Page>> {
        let report = match *query {
            Query::Author(position) => {
                let (pixel, author) = self.reader.inspect(position, self.now)?;
                Report::Author { pixel, author }
            }
            Query::Heat => Report::Heat(self.reader.heat(self.now)?),
            Query::File => Report::File(self.path.map(|path| path.to_string_lossy().into_owned())),
            Query::Activity => return self.activity(),
            Query::Score(ref name) => return self.score(name),
            Query::Standings { round, page } => return self.standings(round, page),
            _ => Report::Refused(Refusal::other("the server has no answer to that")),
        };
        Ok(Some(report.into()))
    }

    /// Without who is online, which only the server knows.
    fn activity(&mut self) -> Result<Option<Page>> {
        let (db, recent) = (self.reader.db, self.reader.recent(self.now)?);
        let view = self.scoreboard.view(db, rounds::current(db)?, self.committed)?;
        let Poll::Ready(view) = view else { return Ok(None) };
        let (online, leaders, teams) = (Vec::new(), view.leaders(), view.teams());
        Ok(Some(
            Report::Activity(Box::new(Activity {
                online,
                recent,
                leaders,
                teams,
                scoring: view.scoring(),
            }))
            .into(),
        ))
    }

    /// Every page asks this, so one count of the pixels serves them all for a while.
    fn score(&mut self, name: &Name) -> Result<Option<Page>> {
        let db = self.reader.db;
        let log = self.committed.filter(|_| self.scoreboard.take_recount(self.now));
        let view = self.scoreboard.view(db, rounds::current(db)?, log)?;
        let Poll::Ready(view) = view else { return Ok(None) };
        Ok(Some(view.score_of(name).into()))
    }

    /// Pages go by players' ids, so that nobody is listed twice or left out if the standings change between
    /// two. Pixels are counted for the first, and the teams come with the last.
    fn standings(&mut self, round: Option<u32>, page: u32) -> Result<Option<Page>> {
        let current = rounds::current(self.reader.db)?;
        let round = round.unwrap_or(current);
        if !(1..=current).contains(&round) {
            return Ok(Some(Refusal::other(no_such_round(round, current)).into()));
        }
        let log = self.committed.filter(|_| page == 0 || !self.scoreboard.is_counted());
        let view = self.scoreboard.view(self.reader.db, round, log)?;
        let Poll::Ready(view) = view else { return Ok(None) };
        let first = (page as usize).saturating_mul(limits::ROSTER_PAGE);
        let end = first.saturating_add(limits::ROSTER_PAGE);
        let next =
            (end < view.len()).then(|| Query::Standings { round: Some(round), page: page + 1 });
        let teams = if next.is_none() { view.teams() } else { Vec::new() };
        let report = Report::Standings(Standings {
            round,
            scoring: view.scoring(),
            players: view.players(first..end),
            teams,
        });
        Ok(Some(Page { report, next }))
    }
}
