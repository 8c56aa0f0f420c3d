//! Which newcomers become players at once, and who has to wait for the host.

use super::join_request::JoinRequest;
use super::players::Players;
use super::waiting::{Waiting, WaitingList};
use crate::model::{
    Cause, Conditions, Name, Now, PlayerId, Reason, Refusal, countdown, limits, text,
};

pub struct Admission {
    pub players_per_address: u32,
    pub newcomers: WaitingList,
    /// Those who say that they are a certain player. `State::open_claims` leaves out those that have lapsed.
    pub claims: WaitingList,
}

impl Admission {
    pub fn new(players_per_address: u32) -> Self {
        let (newcomers, claims) = Default::default();
        Self { players_per_address, newcomers, claims }
    }

    /// Lets a newcomer in, or refuses. One who has to be admitted is put on the waiting list.
    pub fn check(
        &mut self,
        request: &JoinRequest,
        players: &Players,
        conditions: &Conditions,
        now: Now,
    ) -> Result<(), Refusal> {
        check_room(players)?;
        let most = self.players_per_address;
        let why = match request.address {
            Some(address) if players.has_ban_at(address) => {
                "a player at this address is banned".to_owned()
            }
            Some(address) if players.count_from(address) >= most => {
                format!("{address} has its limit of players ({most})")
            }
            _ if conditions.doors_closed => "the doors are closed".to_owned(),
            _ => {
                self.newcomers.remove(request.token);
                return Ok(());
            }
        };
        let waiting = self.newcomers.add(request, None, self.waiting_per_address(), now.wall);
        let (code, kept) = (&waiting.code, kept_name(waiting, request));
        let message = format!("{why}; {kept}ask the host to admit the code {code}");
        Err(Cause::Waiting { code: code.clone() }.refusal(message))
    }

    /// Puts a claim on the list, and returns what to tell whoever has made it.
    pub fn claim(&mut self, request: &JoinRequest, player: PlayerId, now: Now) -> Refusal {
        let waiting = self.claims.add(request, Some(player), self.waiting_per_address(), now.wall);
        let (code, name, kept) =
            (&waiting.code, &waiting.request.name, kept_name(waiting, request));
        let message =
            format!("{kept}ask the host to confirm that you are {name}, by the code {code}");
        Cause::Claimed { name: name.clone(), code: code.clone() }.refusal(message)
    }

    /// The newcomer with a code, or else the only one with that name.
    pub fn find_waiting(&self, code_or_name: &str) -> Result<&JoinRequest, String> {
        if let Some(found) = self.newcomers.with_code(code_or_name) {
            return Ok(&found.request);
        }
        let name = text::clean(code_or_name, limits::NAME_COLUMNS);
        let key = name.parse::<Name>()?.key();
        match Vec::from_iter(self.newcomers.iter().filter(|it| it.request.name.key() == key))[..] {
            [] => Err(format!("nobody is waiting with the code {name}, or with that name")),
            [only] => Ok(&only.request),
            ref all => Err(format!(
                "{} are waiting as {name}; give the code on the right one's screen",
                all.len()
            )),
        }
    }

    fn waiting_per_address(&self) -> usize {
        self.players_per_address.max(limits::DEFAULT_PLAYERS_PER_ADDRESS) as usize
    }
}

/// The start of a sentence, for somebody whose change of name has to wait.
fn kept_name(waiting: &Waiting, request: &JoinRequest) -> String {
    let (name, longest) = (&waiting.request.name, countdown(limits::RENAME_INTERVAL));
    match *name == request.name {
        true => String::new(),
        false => format!("you keep the name {name} for up to {longest}; "),
    }
}

/// Not even the host can admit somebody to a canvas that is full.
pub fn check_room(players: &Players) -> Result<(), Refusal> {
    if players.len() < limits::PLAYERS {
        return Ok(());
    }
    let message = format!("this canvas has its limit of {} players", limits::PLAYERS);
    Err(Refusal::new(Reason::Full, message))
}
