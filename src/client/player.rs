//! The client as a player: who it is, its turns, and its one unconfirmed pixel.

use std::time::Duration;

use crate::model::{Moment, Name, Profile, Reason, Refusal, Request, RequestId, Token, Turns};
use crate::wire::ClientMessage;

/// A join that was refused is tried again this often, since the cause may pass.
const JOIN_RETRY: Duration = Duration::from_secs(3);

#[derive(Clone, Debug)]
pub struct Identity {
    /// With none, the token has to be a player's already.
    pub name: Option<Name>,
    pub token: Token,
}

impl Identity {
    pub fn named(name: Name, token: Token) -> Self {
        Self { name: Some(name), token }
    }

    pub fn existing(token: Token) -> Self {
        Self { name: None, token }
    }
}

/// How far the join has come on the present connection.
#[derive(Clone, Debug, PartialEq)]
pub enum JoinState {
    NotJoined,
    Joined,
    Refused { why: Refusal, retry_at: Moment },
}

pub struct PlayerState {
    identity: Identity,
    /// The name that the server gave the player, which may have a number added.
    name: Name,
    profile: Profile,
    join_state: JoinState,
    /// The latest admit code that the server has sent on the present connection.
    admit_code: Option<String>,
    turns: Turns,
    pending: Option<(RequestId, Request)>,
    /// The round in which the pending request was made.
    pending_round: u32,
    /// Whether the pending request has outlived a connection, on which it may have been applied.
    is_in_doubt: bool,
}

impl PlayerState {
    pub(super) fn new(identity: Identity) -> Self {
        Self {
            name: identity.name.clone().unwrap_or_else(|| Name::lossy("")),
            identity,
            profile: Profile::default(),
            join_state: JoinState::NotJoined,
            admit_code: None,
            turns: Turns { banked: 1, ..Turns::default() },
            pending: None,
            pending_round: 0,
            is_in_doubt: false,
        }
    }

    pub fn name(&self) -> &Name {
        &self.name
    }

    pub fn profile(&self) -> &Profile {
        &self.profile
    }

    pub fn identity(&self) -> &Identity {
        &self.identity
    }

    pub fn join_state(&self) -> &JoinState {
        &self.join_state
    }

    /// The code that the host has to admit, while the player waits for that. A server of the first
    /// release gives it only in the refusal's message.
    pub fn admit_code(&self) -> Option<&str> {
        match &self.join_state {
            JoinState::Refused { why, .. } if why.reason == Reason::Waiting => {
                self.admit_code.as_deref()
            }
            _ => None,
        }
    }

    pub fn turns(&self) -> Turns {
        self.turns
    }

    /// What has been sent, or will be sent again, and is not answered yet.
    pub fn pending(&self) -> Option<Request> {
        self.pending.map(|(_, request)| request)
    }

    pub(super) fn join_message(&self) -> ClientMessage {
        let Identity { name, token } = &self.identity;
        let name = name.as_ref().map(Name::to_string).unwrap_or_default();
        ClientMessage::Join { name, token: token.0 }
    }

    /// The message is the same each time it is sent, which is how the server recognises a retry.
    pub(super) fn request_message(&self) -> Option<ClientMessage> {
        self.pending.map(|(RequestId { sender, number }, request)| match request {
            Request::Place(pixel) => ClientMessage::PlaceIn {
                round: self.pending_round,
                sender,
                number,
                pixel: pixel.into(),
            },
            Request::Undo => ClientMessage::Undo { sender, number },
        })
    }

    pub(super) fn handle_joined(&mut self, name: Name) {
        (self.name, self.join_state) = (name, JoinState::Joined);
    }

    pub(super) fn handle_profile(&mut self, name: Name, profile: Profile) {
        (self.name, self.profile) = (name, profile);
    }

    /// The server sends a profile with the next join only if there is something in it.
    pub(super) fn forget_profile(&mut self) {
        self.profile = Profile::default();
    }

    pub(super) fn handle_refused(&mut self, why: Refusal, now: Moment) {
        let is_unknown = why.reason == Reason::BadName && self.identity.name.is_none();
        let why = if is_unknown { Refusal::unknown_token() } else { why };
        self.forget_profile();
        self.join_state = JoinState::Refused { why, retry_at: now + JOIN_RETRY };
    }

    pub(super) fn handle_admit_code(&mut self, code: String) {
        self.admit_code = Some(code).filter(|code| !code.is_empty());
    }

    pub(super) fn handle_turns(&mut self, turns: Turns) {
        self.turns = turns;
    }

    pub(super) fn handle_lost(&mut self) {
        (self.join_state, self.is_in_doubt) = (JoinState::NotJoined, true);
        self.admit_code = None;
    }

    pub(super) fn retry_at(&self) -> Option<Moment> {
        match self.join_state {
            JoinState::Refused { retry_at, .. } => Some(retry_at),
            JoinState::NotJoined | JoinState::Joined => None,
        }
    }

    /// Makes a refused join due again at once, because its cause may have passed.
    pub(super) fn retry_now(&mut self, now: Moment) {
        if let JoinState::Refused { retry_at, .. } = &mut self.join_state
            && *retry_at != Moment::NEVER
        {
            *retry_at = now;
        }
    }

    /// The join to send again, if it is time. The refusal stands until there is an answer.
    pub(super) fn retry_join(&mut self, now: Moment) -> Option<ClientMessage> {
        match &mut self.join_state {
            JoinState::Refused { retry_at, .. } if *retry_at <= now => *retry_at = Moment::NEVER,
            _ => return None,
        }
        Some(self.join_message())
    }

    pub(super) fn start_request(&mut self, id: RequestId, request: Request, round: u32) {
        (self.pending, self.pending_round, self.is_in_doubt) = (Some((id, request)), round, false);
    }

    /// The request that an answer is about, unless it has been given up.
    pub(super) fn finish_request(&mut self, number: u64) -> Option<Request> {
        self.pending.take_if(|(id, _)| id.number == number).map(|(_, request)| request)
    }

    pub(super) fn abandon_if_in_doubt(&mut self) -> Option<Request> {
        self.pending.take_if(|_| self.is_in_doubt).map(|(_, request)| request)
    }

    pub(super) fn abandon_request(&mut self) {
        self.pending = None;
    }
}
