//! The client as a player: who it is, its turns, and its one unanswered request.

use tracing::{debug, info};

use super::link::Link;
use crate::model::{
    Arrival, JoinAnswer, Moment, Name, Profile, Reason, Refusal, Request, RequestId, Token, Turns,
    limits,
};
use crate::wire::ClientMessage;

#[derive(Clone, Debug, PartialEq)]
pub struct Identity {
    /// With none, the token has to be a player's already.
    pub name: Option<Name>,
    pub token: Token,
    pub arrival: Arrival,
}

impl Identity {
    pub fn named(name: Name, token: Token) -> Self {
        Self { name: Some(name), ..Self::existing(token) }
    }

    pub fn existing(token: Token) -> Self {
        Self { name: None, token, arrival: Arrival::New }
    }

    /// For a person, who can be asked whether they are the player who has that name.
    pub fn of_person(name: Name, token: Token) -> Self {
        Self { arrival: Arrival::Ask, ..Self::named(name, token) }
    }

    pub fn linking(code: &str, token: Token) -> Self {
        Self { arrival: Arrival::link(code), ..Self::existing(token) }
    }
}

/// How far the join has come on the present connection.
#[derive(Clone, Debug, PartialEq)]
pub enum JoinState {
    NotJoined,
    Joined,
    Refused { why: Refusal, admit_code: Option<String>, retry_at: Moment },
}

struct Pending {
    id: RequestId,
    /// The one in which it was made.
    round: u32,
    request: Request,
    /// Whether it has outlived a connection, on which it may have been applied.
    is_in_doubt: bool,
}

pub struct PlayerState {
    identity: Identity,
    /// The name that the server gave the player, which may have a number added.
    name: Name,
    profile: Profile,
    is_trusted: bool,
    join_state: JoinState,
    /// The identity in the join that is not answered yet. The server takes only one at a time.
    joining_as: Option<Identity>,
    pub(super) turns: Turns,
    pending: Option<Pending>,
}

impl PlayerState {
    pub(super) fn new(identity: Identity) -> Self {
        Self {
            name: identity.name.clone().unwrap_or_else(|| Name::lossy("")),
            identity,
            profile: Profile::default(),
            is_trusted: false,
            join_state: JoinState::NotJoined,
            joining_as: None,
            turns: Turns { banked: 1, ..Turns::default() },
            pending: None,
        }
    }

    pub fn name(&self) -> &Name {
        &self.name
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    /// Whether this device may do all that its player may. Any other only plays.
    pub fn is_trusted(&self) -> bool {
        self.is_trusted
    }

    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    pub fn join_state(&self) -> &JoinState {
        &self.join_state
    }

    pub fn refusal(&self) -> Option<&Refusal> {
        if let JoinState::Refused { why, .. } = &self.join_state { Some(why) } else { None }
    }

    /// The code that the host has to admit or confirm, while the player waits for that.
    pub fn admit_code(&self) -> Option<&str> {
        match &self.join_state {
            JoinState::Refused { admit_code, .. } => admit_code.as_deref(),
            _ => None,
        }
    }

    pub fn turns(&self) -> Turns {
        self.turns
    }

    /// What has been sent, or will be sent again, and is not answered yet.
    pub fn pending(&self) -> Option<&Request> {
        self.pending.as_ref().map(|pending| &pending.request)
    }

    pub(super) fn send_join(&mut self, link: &mut Link) {
        if link.is_up() && self.joining_as.is_none() && self.join_state != JoinState::Joined {
            let Identity { name, token, arrival } =
                self.joining_as.insert(self.identity.clone()).clone();
            let name = name.as_ref().map(Name::to_string).unwrap_or_default();
            link.send(&ClientMessage::Join { name, token, arrival });
        }
    }

    /// Tries again in another way, and with a name under another, unless the player has joined.
    pub(super) fn join_again(&mut self, name: Option<Name>, arrival: Arrival, link: &mut Link) {
        if self.join_state != JoinState::Joined {
            self.identity.name = name.or(self.identity.name.take());
            self.identity.arrival = arrival;
            self.name = self.identity.name.clone().unwrap_or(self.name.clone());
            self.send_join(link);
        }
    }

    /// Returns false if the player has not joined, or another request is pending.
    pub(super) fn request(&mut self, request: Request, round: u32, link: &mut Link) -> bool {
        let is_free = self.join_state == JoinState::Joined && self.pending.is_none();
        if is_free {
            debug!(?request, "requesting");
            self.pending =
                Some(Pending { id: link.next_request(), round, request, is_in_doubt: false });
            self.send_pending(link);
        }
        is_free
    }

    /// Gives up the pending request, or only the one with a certain number, and returns it.
    pub(super) fn take_request(&mut self, number: Option<u64>) -> Option<Request> {
        let pending = self.pending.take_if(|it| number.is_none_or(|number| it.id.number == number));
        pending.map(|pending| pending.request)
    }

    /// After a refusal, a request from an earlier connection cannot be asked about. It is returned
    /// with the reason why its fate is unknown.
    pub(super) fn handle_answer(
        &mut self,
        answer: JoinAnswer,
        now: Moment,
        link: &mut Link,
    ) -> Option<(Request, String)> {
        let is_out_of_date = self.joining_as.take().is_some_and(|sent| sent != self.identity);
        match answer {
            JoinAnswer::Joined { name, profile, is_trusted } => {
                (self.name, self.profile, self.is_trusted) = (name, profile, is_trusted);
                if std::mem::replace(&mut self.join_state, JoinState::Joined) != JoinState::Joined {
                    info!(name = %self.name, "joined");
                    // A claim or a code is for one arrival.
                    if self.identity.arrival != Arrival::New {
                        self.identity.arrival = Arrival::Ask;
                    }
                    self.send_pending(link);
                }
                None
            }
            JoinAnswer::Refused { why, admit_code } => {
                info!(why = why.message, "the join was refused");
                let is_unknown = why.reason == Reason::BadName && self.identity.name.is_none();
                let why = if is_unknown { Refusal::unknown_token() } else { why };
                let lost = self.pending.take_if(|it| it.is_in_doubt);
                let lost = lost.map(|pending| (pending.request, why.message.clone()));
                self.profile = Profile::default();
                let retry_at =
                    if why.needs_answer() { Moment::NEVER } else { now + limits::JOIN_RETRY };
                self.join_state = JoinState::Refused { why, admit_code, retry_at };
                if is_out_of_date {
                    self.send_join(link);
                }
                lost
            }
        }
    }

    pub(super) fn handle_lost(&mut self) {
        (self.join_state, self.joining_as) = (JoinState::NotJoined, None);
        self.pending.iter_mut().for_each(|pending| pending.is_in_doubt = true);
    }

    pub(super) fn deadline(&self) -> Option<Moment> {
        match self.join_state {
            JoinState::Refused { retry_at, .. } => Some(retry_at).filter(|&at| at != Moment::NEVER),
            JoinState::NotJoined | JoinState::Joined => None,
        }
    }

    /// Sends a refused join again, unless that is under way or waits for its person. The refusal stands until there is an answer.
    pub(super) fn retry_join(&mut self, link: &mut Link) {
        if let JoinState::Refused { retry_at, .. } = &mut self.join_state
            && std::mem::replace(retry_at, Moment::NEVER) != Moment::NEVER
        {
            self.send_join(link);
        }
    }

    /// The message is the same each time it is sent, which is how the server recognises a retry.
    fn send_pending(&self, link: &mut Link) {
        if let Some(Pending { id, round, request, .. }) = &self.pending {
            link.send(&ClientMessage::Request {
                id: *id,
                round: Some(*round),
                request: request.clone(),
            });
        }
    }
}
