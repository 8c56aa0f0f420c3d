//! What the client wants to know besides pixels, and what it has been told.
//!
//! The session's user sets [`Wanted`] as often as it likes. Only changes become messages, at a pace
//! well within the server's rate limit, and everything is sent again after a reconnect.

use std::time::Duration;

use super::link::Link;
use super::queries::Queries;
use crate::model::{
    Activity, Area, Authorship, Intent, Moment, Name, Pixel, Position, Query, Report, TeamStanding,
    earliest, limits,
};
use crate::wire::ClientMessage;

const MIN_INTERVAL: Duration = Duration::from_millis(100);
const ACTIVITY_INTERVAL: Duration = Duration::from_secs(1);

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Wanted {
    /// The areas in which other players' intents are wanted.
    pub areas: Vec<Area>,
    pub intent: Option<Position>,
    /// The pixel whose author is wanted.
    pub author_of: Option<Position>,
    pub activity: bool,
    pub heat: bool,
}

/// One field of [`Wanted`] as it was last sent to the server.
#[derive(Default)]
struct LastSent<T> {
    value: T,
    at: Option<Moment>,
}

impl<T: Clone + PartialEq> LastSent<T> {
    /// When to send `wanted`: soon if it is new, and otherwise after `repeat`.
    fn due(&self, wanted: &T, repeat: Option<Duration>) -> Option<Moment> {
        let wait = if self.value == *wanted { repeat? } else { MIN_INTERVAL };
        Some(self.at.map_or(Moment::START, |at| at + wait))
    }

    fn take_if_due(&mut self, wanted: &T, repeat: Option<Duration>, now: Moment) -> Option<T> {
        self.due(wanted, repeat).filter(|&due| due <= now)?;
        *self = Self { value: wanted.clone(), at: Some(now) };
        Some(wanted.clone())
    }
}

#[derive(Default)]
pub struct Subscriptions {
    wanted: Wanted,
    areas: LastSent<Vec<Area>>,
    intent: LastSent<Option<Position>>,
    author_of: LastSent<Option<Position>>,
    wants_activity: LastSent<bool>,
    wants_heat: LastSent<bool>,
    intents: Vec<Intent>,
    /// These two come with the moment of their arrival, from which their ages count on.
    activity: Option<(Activity, Moment)>,
    author: Option<(Pixel, Option<Authorship>, Moment)>,
}

impl Subscriptions {
    /// Other players' intents in the wanted areas.
    pub fn intents(&self) -> &[Intent] {
        &self.intents
    }

    pub fn activity(&self) -> Option<(&Activity, Moment)> {
        self.activity.as_ref().map(|(activity, at)| (activity, *at))
    }

    pub fn teams(&self) -> &[TeamStanding] {
        self.activity.as_ref().map_or(&[], |(activity, _)| &activity.teams)
    }

    /// Who painted `pixel`, if that is known, and `Some(None)` if nobody did.
    pub fn author(&self, pixel: Pixel, now: Moment) -> Option<Option<Authorship>> {
        let (_, author, at) = self.author.as_ref().filter(|(known, ..)| *known == pixel)?;
        Some(
            author
                .clone()
                .map(|it| Authorship { age: it.age.saturating_add(now.since(*at)), ..it }),
        )
    }

    /// Changes go out with the session's next `handle_time`.
    pub fn set_wanted(&mut self, wanted: Wanted) {
        self.wanted = wanted;
    }

    pub(super) fn handle_intents(&mut self, mut intents: Vec<Intent>) {
        intents.truncate(limits::INTENTS_PER_VIEWER);
        self.intents = intents;
    }

    pub(super) fn handle_report(&mut self, report: &Report, now: Moment) {
        match report {
            Report::Author { pixel, author } => self.author = Some((*pixel, author.clone(), now)),
            Report::Activity(activity) => self.activity = Some((*activity.clone(), now)),
            _ => {}
        }
    }

    /// After an admin command a team may be gone, and any name may be another.
    pub(super) fn handle_board(&mut self, teams: &[Name]) {
        self.author_of.value = None;
        if let Some((activity, _)) = &mut self.activity {
            activity.teams.retain(|team| teams.contains(&team.name));
        }
    }

    /// Forgets the author of a pixel that was repainted, or with `None` of any pixel.
    pub fn handle_repainted(&mut self, position: Option<Position>) {
        self.author_of.value.take_if(|asked| position.is_none_or(|it| it == *asked));
        self.author.take_if(|(known, ..)| position.is_none_or(|it| it == known.position));
    }

    pub(super) fn handle_lost(&mut self) {
        *self =
            Self { wanted: self.wanted.clone(), activity: self.activity.take(), ..Self::default() };
    }

    pub(super) fn deadline(&self) -> Option<Moment> {
        let Wanted { areas, intent, author_of, activity, heat } = &self.wanted;
        earliest([
            self.areas.due(areas, None),
            self.intent.due(intent, self.intent_repeat()),
            self.author_of.due(author_of, None),
            self.wants_activity.due(activity, activity.then_some(ACTIVITY_INTERVAL)),
            self.wants_heat.due(heat, None),
        ])
    }

    pub(super) fn send_due(&mut self, now: Moment, queries: &mut Queries, link: &mut Link) {
        let (intent_repeat, Wanted { areas, intent, author_of, activity, heat }) =
            (self.intent_repeat(), &self.wanted);
        let messages = [
            self.areas.take_if_due(areas, None, now).map(ClientMessage::Look),
            self.intent.take_if_due(intent, intent_repeat, now).map(ClientMessage::Intend),
        ];
        messages.iter().flatten().for_each(|message| link.send(message));
        let activity_repeat = activity.then_some(ACTIVITY_INTERVAL);
        let due = [
            self.author_of.take_if_due(author_of, None, now).flatten().map(Query::Author),
            (self.wants_activity.take_if_due(activity, activity_repeat, now) == Some(true))
                .then_some(Query::Activity),
            (self.wants_heat.take_if_due(heat, None, now) == Some(true)).then_some(Query::Heat),
        ];
        due.into_iter().flatten().for_each(|query| queries.ask(query, link));
    }

    fn intent_repeat(&self) -> Option<Duration> {
        self.wanted.intent.map(|_| limits::INTENT_LIFE / 2)
    }
}
