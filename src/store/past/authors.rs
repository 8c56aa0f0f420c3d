//! Who has painted what: one pixel's story, and a player's part in a round's picture.

use crate::error::{Error, Result};
use crate::model::{
    Area, Canvas, Layer, Name, OwnPixels, PlayerId, Position, Reason, Refusal, Snapshot,
    TimelineId, WallTime, limits,
};
use crate::store::history::{History, Round};
use crate::store::log::PlacementLog;
use crate::store::standings::View;
use crate::store::tables::board;
use crate::store::tables::results::Line;

/// A story is not looked for under more of a pixel's rows than this.
const DEEPEST_ROWS: usize = 200_000;

pub struct Authors {
    history: History,
    /// Each pixel's latest row, with the time of the last command before it was loaded.
    tops: Option<(PlacementLog, Option<WallTime>)>,
    /// That of the round which was last asked for.
    ownership: Option<Ownership>,
}

struct Ownership {
    round: u32,
    version: (u64, Option<WallTime>),
    /// For each pixel, row by row, the id of its author, or 0.
    authors: Vec<u32>,
    /// As [`View::credits`].
    credits: Vec<(PlayerId, Option<Line>)>,
    /// How many pixels each listed player has standing, the most first.
    standing: Vec<u32>,
    teams: Vec<Name>,
}

impl Authors {
    pub fn new(history: History) -> Self {
        Self { history, tops: None, ownership: None }
    }

    /// The history as it is by now.
    pub fn refreshed(&mut self) -> Result<&History> {
        self.history.refresh().map(|()| &self.history)
    }

    /// As [`PastQuery::Story`](crate::model::PastQuery::Story).
    pub fn story(
        &mut self,
        timeline: TimelineId,
        last_row: u64,
        position: Position,
    ) -> Result<Vec<Layer>> {
        let round = self.refreshed()?.round(timeline.round)?;
        let (history, tops) = self.with_tops()?;
        let revisions = history.revisions(round);
        let (floor, Round { end, size, .. }) = match timeline.is_clean {
            true => (revisions.floor, round),
            false => (round.start, round.to_its_last_row()),
        };
        let mut id = if size.contains(position) { tops.top(position).id() } else { 0 };
        let (mut layers, mut undone) = (Vec::new(), 0);
        for _ in 0..DEEPEST_ROWS {
            if id <= floor || layers.len() == limits::STORY_LAYERS {
                return Ok(layers);
            }
            let row = history.row(id)?;
            let counts = id <= end
                && (!timeline.is_clean || revisions.next(&row.to_row(), &mut undone).is_none());
            if counts && id <= last_row {
                layers.push(history.layer(row, timeline.is_clean)?);
            }
            id = row.below;
        }
        Err(Error::refused(Refusal::new(
            Reason::Other,
            format!("{position} has been painted too often since then"),
        )))
    }

    pub fn own_pixels(&mut self, number: u32, player: PlayerId) -> Result<OwnPixels> {
        let round = self.refreshed()?.round(number)?;
        let version = self.history.version_of(round);
        // Until the finish, players can change teams with no command.
        let is_same =
            |it: &Ownership| round.cutoff.is_some() && (it.round, it.version) == (number, version);
        let known = self.ownership.take().filter(is_same);
        let ownership = known.map_or_else(|| self.read_ownership(number, round), Ok)?;
        Ok(self.ownership.insert(ownership).of(player, round))
    }

    fn read_ownership(&mut self, number: u32, round: Round) -> Result<Ownership> {
        let (area, mut authors) = (Area::from(round.size), vec![0; round.size.area()]);
        let is_on_canvas =
            number == self.history.current_round() && round.end == self.history.len();
        let (history, tops) = self.with_tops()?;
        if is_on_canvas {
            let owners = area.positions().map(|position| tops.top(position).owner());
            authors = owners.map(|owner| owner.map_or(0, |it| it.0)).collect();
        } else {
            history.recount(round, |row| {
                if let (Some(index), Some(author)) = (area.index_of(row.pixel.position), row.author)
                {
                    authors[index] = author.0;
                }
            })?;
        }
        history.with_figures(number, Some(tops), |view| {
            let mut standing =
                Vec::from_iter(view.players(View::EVERYONE).iter().map(|it| it.score.standing));
            standing.sort_unstable_by(|a, b| b.cmp(a));
            let teams = view.teams().into_iter().map(|team| team.name).collect();
            let (version, credits) = (history.version_of(round), view.credits().collect());
            Ownership { round: number, version, authors, credits, standing, teams }
        })
    }

    /// After an admin command the checkpoint is read again, since a new round changes whose each pixel is.
    fn with_tops(&mut self) -> Result<(&History, &PlacementLog)> {
        let Self { history, tops, .. } = self;
        let (_, last_command_at) = history.version_of(history.round(1)?);
        let known = tops.take().filter(|it| it.1 == last_command_at);
        let log = history.explained(|| {
            let db = history.db.unchecked_transaction()?;
            match known {
                Some((mut log, _)) => log.catch_up(&db, history.len()).map(|()| log),
                None => Ok(PlacementLog::load(&db, &board::read(&db)?)?.0),
            }
        })?;
        Ok((history, &tops.insert((log, last_command_at)).0))
    }
}

impl Ownership {
    fn of(&self, player: PlayerId, round: Round) -> OwnPixels {
        let line = self.credits.get(player.index()).and_then(|it| it.1);
        let Line { team, score } = line.unwrap_or_default();
        let kind = |&(credited, line): &(PlayerId, Option<Line>)| match line {
            Some(_) if credited == player => OwnPixels::OWN,
            Some(line) if team.is_some() && line.team == team => OwnPixels::TEAM,
            _ => OwnPixels::OTHERS,
        };
        let by_id =
            Vec::from_iter([OwnPixels::OTHERS].into_iter().chain(self.credits.iter().map(kind)));
        let cells = self
            .authors
            .iter()
            .map(|&id| by_id.get(id as usize).copied().unwrap_or(OwnPixels::OTHERS));
        let owners =
            Canvas::from_cells(round.size, cells.collect()).expect("each pixel has an author");
        let ahead = self.standing.partition_point(|&other| other > score.standing);
        OwnPixels {
            place: (score.standing > 0).then_some(ahead as u32 + 1),
            players: self.standing.len() as u32,
            score,
            team: team.and_then(|index| self.teams.get(usize::from(index)).cloned()),
            owners: Snapshot::pack(&owners, round.end),
        }
    }
}
