//! A player's part in a round: their place, their count, and their pixels or their team's with the rest dimmed.

use std::time::Duration;

use super::scene::Tint;
use crate::client::{Asking, Session, SessionEvent};
use crate::model::{Canvas, Moment, OwnPixels, Palette, PastQuery, Pixel, Query, Report, text};

/// Each admin command may change the answer, and the host may give several in a row.
const ASKING_GAP: Duration = Duration::from_secs(1);

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Lit {
    All,
    Own,
    Team,
}

pub struct OwnPart {
    round: u32,
    pub lit: Lit,
    asking: Asking<u64>,
    /// With its `owners` unpacked.
    answer: Option<(OwnPixels, Canvas)>,
    /// For what is lit, a zoom, and a version of the picture.
    tint: Option<((Lit, u16, u64), Tint)>,
}

impl OwnPart {
    pub fn new(round: u32, lit: Lit) -> Self {
        Self { round, lit, asking: Asking::new(ASKING_GAP, None), answer: None, tint: None }
    }

    /// What the next press of its key would light.
    pub fn next(&self) -> Lit {
        match self.lit {
            Lit::All => Lit::Own,
            Lit::Own if self.answer.as_ref().is_some_and(|it| it.0.team.is_some()) => Lit::Team,
            Lit::Own | Lit::Team => Lit::All,
        }
    }

    pub fn hint(&self) -> (&'static str, &'static str) {
        let next = match self.next() {
            Lit::All => "all pixels",
            Lit::Own => "my pixels",
            Lit::Team => "my team's",
        };
        ("m", next)
    }

    pub fn send_queued(&mut self, session: &mut Session, now: Moment) {
        if session.is_joined()
            && session.link.is_up()
            && self.asking.poll(session.feed.boards_received(), now)
        {
            session.ask(Query::Past(PastQuery::OwnPixels { round: self.round }));
        }
    }

    pub fn deadline(&self, session: &Session) -> Option<Moment> {
        self.asking
            .due(&session.feed.boards_received())
            .filter(|_| session.is_joined() && session.link.is_up())
    }

    pub fn handle_event(&mut self, event: &SessionEvent) {
        match event {
            SessionEvent::Replied(Query::Past(PastQuery::OwnPixels { round }), report)
                if *round == self.round =>
            {
                let Report::OwnPixels(own) = report else { return self.asking.handle_answer(true) };
                let owners = own.owners.unpack(usize::from(OwnPixels::OWN) + 1).ok();
                self.asking.handle_answer(false);
                (self.answer, self.tint) = (owners.map(|owners| (*own.clone(), owners)), None);
            }
            SessionEvent::Lost(_) => self.asking.handle_answer(true),
            _ => {}
        }
    }

    /// Whether the player is known to have no pixel standing.
    pub fn is_empty(&self) -> bool {
        self.answer.as_ref().is_some_and(|it| it.0.place.is_none())
    }

    pub fn describe(&self) -> Option<String> {
        let (OwnPixels { place, players, score, team, .. }, _) = self.answer.as_ref()?;
        let (standing, placed) =
            (text::count(score.standing.into(), "pixel"), text::grouped(score.placed.into()));
        Some(match (place, team) {
            (_, Some(team)) if self.lit == Lit::Team => format!("These are the pixels of {team}"),
            (Some(place), _) => format!(
                "Your place is {place} of {players}, with {standing} standing of {placed} placed"
            ),
            (None, _) if score.placed == 0 => "You have placed no pixel in this round".to_owned(),
            (None, _) => format!("Others have painted over all that you placed ({placed})"),
        })
    }

    /// For units of `side` pixels across. `version` must change whenever `canvas` does.
    pub fn tint(
        &mut self,
        side: u16,
        (canvas, version): (&Canvas, u64),
        palette: &Palette,
    ) -> Tint {
        let (key, least) = (
            (self.lit, side, version),
            if self.lit == Lit::Team { OwnPixels::TEAM } else { OwnPixels::OWN },
        );
        let Some((_, owners)) = self.answer.as_ref().filter(|_| self.lit != Lit::All) else {
            return Tint::None;
        };
        let make = || {
            let positions =
                owners.size().positions().zip(owners.cells()).filter(|it| *it.1 >= least);
            let pixels = positions
                .filter_map(|(position, _)| Some(Pixel { position, color: canvas.get(position)? }));
            (key, Tint::spotlight(pixels, side, palette))
        };
        self.tint.take_if(|it| it.0 != key);
        self.tint.get_or_insert_with(make).1.clone()
    }
}
