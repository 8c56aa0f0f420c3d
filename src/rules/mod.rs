//! Requests in, events or refusals out.
//!
//! An event takes effect here at once, so that the next request sees it, but it stays pending
//! until the store has committed it. A failed commit takes back everything pending.

mod admin;
mod admission;
mod players;
#[cfg(test)]
mod tests;
mod undo;

use std::collections::VecDeque;

pub use admin::{AdminPlan, Change, Repaint};
pub use admission::JoinRequest;
use admission::WaitingList;
pub use players::{Account, LastSeen, Player, Receipts};
use players::{Players, RequestAge};
use undo::Undos;

use crate::model::{
    Board, Canvas, Moment, Now, Pace, Pixel, PlayerId, Reason, Refusal, RequestId, TokenHash, Turns,
};

/// A fact. It carries its whole outcome, so applying it never needs the rules.
#[derive(Clone, Debug, PartialEq)]
pub enum Event {
    Registered {
        id: PlayerId,
        player: Box<Player>,
        at: Now,
    },
    Placed {
        by: PlayerId,
        pixel: Pixel,
        account: Account,
        at: Now,
    },
    /// `pixel` is what the player's placement had covered.
    Undone {
        by: PlayerId,
        pixel: Pixel,
        account: Account,
        at: Now,
    },
    /// A right answer has earned a bonus pixel.
    Rewarded {
        id: PlayerId,
        turns: Turns,
        at: Now,
    },
    Left {
        id: PlayerId,
        seen: LastSeen,
    },
}

/// What puts the state back as it was before a pending event.
enum Reversal {
    Nothing,
    Unregister,
    Unreward(PlayerId, Turns),
    Unplace { by: PlayerId, covered: Pixel, account: Account },
}

/// A placement that was not refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Placed,
    /// A retry of a request that was already applied.
    Repeated,
    /// The pixel had that colour already. No turn was spent.
    Unchanged,
}

pub struct Rules {
    board: Board,
    canvas: Canvas,
    players: Players,
    players_per_address: u32,
    waiting: WaitingList,
    undos: Undos,
    /// Pending events that the store has not been given yet.
    unsent: Vec<Event>,
    /// One for each pending event, oldest first.
    reversals: VecDeque<Reversal>,
}

impl Rules {
    pub fn new(
        board: Board,
        canvas: Canvas,
        players: Vec<Player>,
        players_per_address: u32,
    ) -> Self {
        let (waiting, undos, unsent, reversals) = Default::default();
        let players = Players::new(players);
        Self { board, canvas, players, players_per_address, waiting, undos, unsent, reversals }
    }

    pub fn board(&self) -> &Board {
        &self.board
    }

    pub fn player(&self, id: PlayerId) -> &Player {
        self.players.get(id)
    }

    pub fn players(&self) -> impl Iterator<Item = (PlayerId, &Player)> {
        self.players.iter()
    }

    pub fn turns(&self, id: PlayerId, now: Moment) -> Turns {
        self.player(id).account.turns.at(now, self.pace())
    }

    pub fn find(&self, token: TokenHash) -> Option<PlayerId> {
        self.players.by_token(token)
    }

    pub fn place(
        &mut self,
        by: PlayerId,
        request: RequestId,
        pixel: Pixel,
        now: Now,
    ) -> Result<Placement, Refusal> {
        if let Some(earlier_outcome) = self.recall(by, request) {
            return earlier_outcome;
        }
        let Pixel { position, color } = pixel;
        let Some(covered) = self.canvas.get(position) else {
            return Err(Refusal::off_canvas(position.x, position.y, self.board.size));
        };
        if !self.board.palette.contains(color) {
            let message = format!("this canvas has no colour number {}", color.0);
            return Err(Refusal::new(Reason::BadColor, message));
        }
        self.board.conditions.check_placing(position, now.moment)?;
        let before = &self.player(by).account;
        if let Some(left) = before.turns.lock(now.moment, self.pace()) {
            return Err(Refusal::locked(left));
        }
        if covered == color {
            return Ok(Placement::Unchanged);
        }
        let account = Account {
            turns: before.turns.spend(now.moment, self.pace()),
            receipts: before.receipts.with(request),
            placed: before.placed.saturating_add(1),
        };
        let was_bonus = account.turns.bonus < before.turns.bonus;
        self.players.seen_mut(by).at = now.wall;
        self.undos.record(by, Pixel { position, color: covered }, was_bonus, now.moment);
        let reversal = self.paint(by, pixel, account.clone());
        self.record(Event::Placed { by, pixel, account, at: now }, reversal);
        Ok(Placement::Placed)
    }

    /// Gives a player a bonus pixel.
    pub fn reward(&mut self, id: PlayerId, now: Now) {
        let before = self.player(id).account.turns;
        let turns = before.with_bonus();
        self.players.set_turns(id, turns);
        self.record(Event::Rewarded { id, turns, at: now }, Reversal::Unreward(id, before));
    }

    /// The answer to a request that must not be applied, because it or a later one has been.
    pub fn recall(&self, by: PlayerId, request: RequestId) -> Option<Result<Placement, Refusal>> {
        Some(match self.player(by).account.receipts.check(request)? {
            RequestAge::Latest => Ok(Placement::Repeated),
            RequestAge::Older => Err(Refusal::new(
                Reason::Superseded,
                "a later placement from this client has been applied",
            )),
        })
    }

    /// How many events have taken effect but are not committed.
    pub fn pending(&self) -> usize {
        self.reversals.len()
    }

    /// The events for the store's next commit.
    pub fn take_unsent(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.unsent)
    }

    /// The oldest `count` pending events are on disk.
    pub fn handle_committed(&mut self, count: usize) {
        self.reversals.drain(..count);
    }

    /// Takes back every pending event: the later ones may rest on those that failed.
    pub fn handle_commit_failed(&mut self) {
        self.unsent.clear();
        self.undos.withdraw_all();
        while let Some(reversal) = self.reversals.pop_back() {
            match reversal {
                Reversal::Nothing => {}
                Reversal::Unregister => self.players.pop(),
                Reversal::Unreward(id, turns) => self.players.set_turns(id, turns),
                Reversal::Unplace { by, covered, account } => {
                    self.canvas.set(covered);
                    self.players.replace_account(by, account);
                }
            }
        }
    }

    fn paint(&mut self, by: PlayerId, pixel: Pixel, account: Account) -> Reversal {
        let color = self.canvas.set(pixel).expect("the rules paint only on the canvas");
        let account = self.players.replace_account(by, account);
        Reversal::Unplace { by, covered: Pixel { color, ..pixel }, account }
    }

    fn record(&mut self, event: Event, reversal: Reversal) {
        self.unsent.push(event);
        self.reversals.push_back(reversal);
    }

    fn pace(&self) -> Pace {
        self.board.settings.pace
    }
}
