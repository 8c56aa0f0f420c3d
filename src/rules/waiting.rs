//! Those who wait for the host, each under a code.
//!
//! The list is not stored. A code follows from its token, so a client that asks again after a restart gets
//! the same one.

use std::collections::VecDeque;

use super::join_request::JoinRequest;
use crate::model::{AddressGroup, PlayerId, TokenHash, WallTime, limits, spell};

const CODE_LENGTH: usize = 4;

pub struct Waiting {
    pub code: String,
    pub request: JoinRequest,
    /// The player that they say they are.
    pub claimed: Option<PlayerId>,
    pub asked_at: WallTime,
    renamed_at: Option<WallTime>,
}

/// The one who asked last is at the back.
#[derive(Default)]
pub struct WaitingList(VecDeque<Waiting>);

impl WaitingList {
    pub fn iter(&self) -> impl Iterator<Item = &Waiting> {
        self.0.iter()
    }

    pub fn with_code(&self, code: &str) -> Option<&Waiting> {
        self.iter().find(|it| it.code.eq_ignore_ascii_case(code.trim()))
    }

    pub fn with_token(&self, token: TokenHash) -> Option<&Waiting> {
        self.0.iter().rfind(|it| it.request.token == token)
    }

    pub fn remove(&mut self, token: TokenHash) -> Option<Waiting> {
        self.0.remove(self.0.iter().position(|it| it.request.token == token)?)
    }

    pub fn retain(&mut self, keeps: impl Fn(&Waiting) -> bool) {
        self.0.retain(keeps);
    }

    /// Somebody who is on it keeps their code, and also their name if they have only just changed that.
    /// One address that floods the list pushes out only its own, once it has `per_address`.
    pub fn add(
        &mut self,
        request: &JoinRequest,
        claimed: Option<PlayerId>,
        per_address: usize,
        now: WallTime,
    ) -> &Waiting {
        let mut old = self.remove(request.token);
        // A token that others can have read once stays so, whoever sends it next.
        let is_secure = request.is_secure && old.as_ref().is_none_or(|old| old.request.is_secure);
        old.iter_mut().for_each(|old| old.request.is_secure = is_secure);
        let (request, asked_at) = (JoinRequest { is_secure, ..request.clone() }, now);
        let may_rename = |at: WallTime| now.since(at) >= limits::RENAME_INTERVAL;
        let new = match old {
            Some(old) if old.request.name == request.name => {
                Waiting { request, claimed, asked_at, ..old }
            }
            Some(old) if old.renamed_at.is_none_or(may_rename) => {
                Waiting { request, claimed, asked_at, renamed_at: Some(now), ..old }
            }
            Some(old) => Waiting { asked_at, ..old },
            None => {
                let code = self.free_code(request.token);
                Waiting { code, request, claimed, asked_at, renamed_at: None }
            }
        };
        let group = |it: &Waiting| it.request.address.map(AddressGroup::from);
        let is_neighbour = |other: &Waiting| group(other) == group(&new);
        if self.iter().filter(|other| is_neighbour(other)).count() >= per_address
            && let Some(oldest) = self.0.iter().position(is_neighbour)
        {
            self.0.remove(oldest);
        } else if self.0.len() >= limits::WAITING {
            self.0.pop_front();
        }
        self.0.push_back(new);
        &self.0[self.0.len() - 1]
    }

    /// Whoever has a code keeps it, and a later token that gives the same gets a longer one.
    fn free_code(&self, token: TokenHash) -> String {
        let longest = spell(&token.0);
        let mut codes = (CODE_LENGTH..longest.len()).map(|length| &longest[..length]);
        codes.find(|code| self.with_code(code).is_none()).unwrap_or(&longest).to_owned()
    }
}
