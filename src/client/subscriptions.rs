//! What the client wants to know besides pixels, and what it has been told.
//!
//! The session's user sets [`Wanted`] as often as it likes. Only changes become messages, at a pace
//! well within the server's rate limit, and everything is sent again after a reconnect.

use std::time::Duration;

use crate::model::{
    Activity, Area, Authorship, Intent, Invitation, Moment, Pixel, Position, TeamStanding,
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
    pub(super) intents: Vec<Intent>,
    pub(super) invitation: Option<Invitation>,
    pub(super) teams: Vec<TeamStanding>,
    /// These two come with the moment of their arrival, from which their ages count on.
    pub(super) activity: Option<(Activity, Moment)>,
    pub(super) author: Option<(Pixel, Option<Authorship>, Moment)>,
}

impl Subscriptions {
    /// Other players' intents in the wanted areas.
    pub fn intents(&self) -> &[Intent] {
        &self.intents
    }

    pub fn activity(&self) -> Option<(&Activity, Moment)> {
        self.activity.as_ref().map(|(activity, at)| (activity, *at))
    }

    /// They come with the activity.
    pub fn teams(&self) -> &[TeamStanding] {
        &self.teams
    }

    /// The ways to join, which come with the activity. A server of the first release sends none.
    pub fn invitation(&self) -> Option<&Invitation> {
        self.invitation.as_ref()
    }

    /// The ways to join as lines to show, the join command first. A server of the first release
    /// sends only such lines, and those are returned as they are.
    pub fn join_lines(&self) -> Vec<String> {
        match (&self.invitation, &self.activity) {
            (Some(invitation), _) => invitation.lines(),
            (None, Some((activity, _))) => activity.invitations.clone(),
            (None, None) => Vec::new(),
        }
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

    pub(super) fn set_wanted(&mut self, wanted: Wanted) {
        self.wanted = wanted;
    }

    /// Forgets the author of a pixel that was repainted, or with `None` of any pixel.
    pub(super) fn handle_repainted(&mut self, position: Option<Position>) {
        self.author_of.value.take_if(|asked| position.is_none_or(|it| it == *asked));
        self.author.take_if(|(known, ..)| position.is_none_or(|it| it == known.position));
    }

    pub(super) fn handle_lost(&mut self) {
        *self = Self {
            wanted: self.wanted.clone(),
            activity: self.activity.take(),
            invitation: self.invitation.take(),
            teams: std::mem::take(&mut self.teams),
            ..Self::default()
        };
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

    pub(super) fn poll_messages(&mut self, now: Moment) -> Vec<ClientMessage> {
        let (intent_repeat, Wanted { areas, intent, author_of, activity, heat }) =
            (self.intent_repeat(), &self.wanted);
        let look =
            |areas: Vec<Area>| ClientMessage::Look(areas.into_iter().map(Into::into).collect());
        let inspect = |Position { x, y }| ClientMessage::Inspect { x, y };
        let activity_repeat = activity.then_some(ACTIVITY_INTERVAL);
        let messages = [
            self.areas.take_if_due(areas, None, now).map(look),
            self.intent
                .take_if_due(intent, intent_repeat, now)
                .map(|it| ClientMessage::Intend(it.map(Into::into))),
            self.author_of.take_if_due(author_of, None, now).flatten().map(inspect),
            (self.wants_activity.take_if_due(activity, activity_repeat, now) == Some(true))
                .then_some(ClientMessage::AskActivity),
            (self.wants_heat.take_if_due(heat, None, now) == Some(true))
                .then_some(ClientMessage::AskHeat),
        ];
        messages.into_iter().flatten().collect()
    }

    fn intent_repeat(&self) -> Option<Duration> {
        self.wanted.intent.map(|_| limits::INTENT_LIFE / 2)
    }
}
