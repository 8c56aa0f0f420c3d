//! Requests in, events or refusals out.
//!
//! An event takes effect here at once, so that the next request sees it, but it stays pending
//! until the store has committed it. A failed commit takes back everything pending.

mod admin;
mod admission;
mod clean;
mod command_stack;
mod event;
mod history;
mod moderation;
mod people;
mod planner;
mod players;
mod repaint;
mod search;
mod teams;
#[cfg(test)]
mod tests;
mod undo;

use std::collections::VecDeque;

pub use admin::{AdminPlan, Change, Merger};
use admission::Admission;
pub use admission::{JoinRequest, Waiting};
pub use clean::CleanFilter;
use command_stack::CommandStack;
pub use command_stack::{CommandRecord, UndoAction};
pub use event::Event;
pub use history::{
    CommandHistory, NewRow, PastMerge, PastRepaint, PixelHistory, Repaint, Row, Top,
};
pub use planner::Circumstances;
use planner::Planner;
pub use players::{Account, LastSeen, Membership, Player, Receipts};
use players::{Players, RequestAge};
pub use search::Search;
use undo::{Undoable, Undos};

use crate::model::{
    AdminCommand, AdminResult, Board, Canvas, Moment, Name, Now, Pace, Pixel, PlayerId, Reason,
    Refusal, Request, RequestId, TokenHash, Turns,
};

/// What puts the state back as it was before a pending event.
enum Reversal {
    Nothing,
    Unregister,
    Unscore(PlayerId, Turns),
    Unpick(PlayerId, Option<Membership>),
    Unplace { by: PlayerId, covered: Pixel, account: Account },
}

/// What came of a request that was not refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequestOutcome {
    Applied,
    /// A retry of a request that was already applied.
    Repeated,
    /// The pixel had that colour already. No turn was spent.
    Unchanged,
}

pub struct Rules {
    board: Board,
    canvas: Canvas,
    players: Players,
    admission: Admission,
    undos: Undos,
    commands: CommandStack,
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
        let (players, admission) = (Players::new(players), Admission::new(players_per_address));
        let (undos, commands, unsent, reversals) = Default::default();
        Self { board, canvas, players, admission, undos, commands, unsent, reversals }
    }

    /// Takes in the admin commands of earlier runs, oldest first.
    pub fn load_commands(&mut self, commands: Vec<CommandRecord>) {
        for command in commands {
            self.commands.record(command);
        }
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

    /// The code of a newcomer who waits to be admitted.
    pub fn admit_code(&self, token: TokenHash) -> Option<&str> {
        self.admission.with_token(token).map(|it| it.code.as_str())
    }

    /// The name of the player, or of the waiting newcomer, who holds a token.
    pub fn name_of(&self, token: TokenHash) -> Option<&Name> {
        let waiting = || self.admission.with_token(token).map(|it| &it.request.name);
        self.find(token).map(|id| &self.player(id).name).or_else(waiting)
    }

    pub fn waiting(&self) -> impl Iterator<Item = &Waiting> {
        self.admission.waiting()
    }

    pub fn check_ban(&self, id: PlayerId) -> Result<(), Refusal> {
        match self.player(id).ban {
            Some(_) => {
                Err(Refusal::new(Reason::Banned, "the host has banned you from this canvas"))
            }
            None => Ok(()),
        }
    }

    /// The player that holds the request's token, registered first if there is none.
    pub fn join(&mut self, request: &JoinRequest, now: Now) -> Result<PlayerId, Refusal> {
        if let Some(known) = self.find(request.token) {
            *self.players.seen_mut(known) = LastSeen { at: now.wall, address: request.address };
            return self.check_ban(known).map(|()| known);
        }
        self.admission.check(request, &self.players, &self.board.conditions, now)?;
        let player = request.to_player(&self.players, self.pace(), now);
        let id = self.players.push(player.clone());
        self.record(
            Event::Registered { id, player: Box::new(player), at: now },
            Reversal::Unregister,
        );
        Ok(id)
    }

    /// The player's last connection has closed.
    pub fn leave(&mut self, id: PlayerId, now: Now) {
        self.players.seen_mut(id).at = now.wall;
        self.record(Event::Left { id, seen: self.player(id).seen }, Reversal::Nothing);
    }

    /// Applies a numbered request of any kind, unless it or a later one has been applied. The number
    /// is stored with the request's outcome, so this holds across a crash.
    pub fn apply_once(
        &mut self,
        by: PlayerId,
        id: RequestId,
        request: Request,
        now: Now,
    ) -> Result<RequestOutcome, Refusal> {
        if let Some(outcome) = self.earlier_outcome(by, id) {
            return outcome;
        }
        let receipts = self.player(by).account.receipts.with(id);
        match request {
            Request::Place(pixel) => self.place(by, pixel, receipts, now),
            Request::Undo => self.undo(by, receipts, now),
        }
    }

    fn place(
        &mut self,
        by: PlayerId,
        pixel: Pixel,
        receipts: Receipts,
        now: Now,
    ) -> Result<RequestOutcome, Refusal> {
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
            return Ok(RequestOutcome::Unchanged);
        }
        let account = Account {
            turns: before.turns.spend(now.moment, self.pace()),
            receipts,
            placed: before.placed.saturating_add(1),
        };
        let was_bonus = account.turns.bonus < before.turns.bonus;
        self.players.seen_mut(by).at = now.wall;
        self.undos.record(by, Pixel { position, color: covered }, was_bonus, now.moment);
        let reversal = self.paint(by, pixel, account.clone());
        self.record(Event::Placed { by, pixel, account, at: now }, reversal);
        Ok(RequestOutcome::Applied)
    }

    /// Puts back what the player's latest pixel covered, and returns the turn.
    fn undo(
        &mut self,
        by: PlayerId,
        receipts: Receipts,
        now: Now,
    ) -> Result<RequestOutcome, Refusal> {
        self.board.conditions.check_open(now.moment)?;
        let Undoable { covered: pixel, was_bonus, .. } =
            self.undos.take(by, now.moment).map_err(|why| Refusal::new(Reason::NoUndo, why))?;
        let before = &self.player(by).account;
        let turns = match was_bonus {
            true => before.turns.with_bonus(),
            false => before.turns.refund(now.moment, self.pace()),
        };
        let account = Account { turns, receipts, placed: before.placed.saturating_sub(1) };
        let reversal = self.paint(by, pixel, account.clone());
        self.record(Event::Undone { by, pixel, account, at: now }, reversal);
        Ok(RequestOutcome::Applied)
    }

    /// Records a quiz's verdict, with a bonus pixel if it is for a right answer. Returns whose it is,
    /// since the player may have been merged into another meanwhile.
    pub fn score(&mut self, id: PlayerId, points: i32, now: Now) -> PlayerId {
        let id = self.players.resolve(id);
        let before = self.player(id).account.turns;
        let turns = if points > 0 { before.with_bonus() } else { before };
        self.players.set_turns(id, turns);
        self.record(Event::Scored { id, points, turns, at: now }, Reversal::Unscore(id, before));
        id
    }

    pub fn pick_team(&mut self, id: PlayerId, team: &Name, now: Moment) -> Result<(), Refusal> {
        let membership = teams::pick(&self.board, self.player(id), team, now)
            .map_err(|why| Refusal::new(Reason::Other, why))?;
        let before = self.players.replace_membership(id, Some(membership.clone()));
        self.record(Event::PickedTeam { id, membership }, Reversal::Unpick(id, before));
        Ok(())
    }

    /// The answer to a request that must not be applied, because it or a later one has been.
    pub fn earlier_outcome(
        &self,
        by: PlayerId,
        request: RequestId,
    ) -> Option<Result<RequestOutcome, Refusal>> {
        Some(match self.player(by).account.receipts.check(request)? {
            RequestAge::Latest => Ok(RequestOutcome::Repeated),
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

    pub fn has_pending_pixels(&self) -> bool {
        self.reversals.iter().any(|reversal| matches!(reversal, Reversal::Unplace { .. }))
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
        self.undos.clear();
        while let Some(reversal) = self.reversals.pop_back() {
            match reversal {
                Reversal::Nothing => {}
                Reversal::Unregister => self.players.pop(),
                Reversal::Unscore(id, turns) => self.players.set_turns(id, turns),
                Reversal::Unpick(id, before) => _ = self.players.replace_membership(id, before),
                Reversal::Unplace { by, covered, account } => {
                    self.canvas.set(covered);
                    self.players.replace_account(by, account);
                }
            }
        }
    }

    /// Decides an admin command, which changes nothing until it has been stored.
    pub fn plan(
        &self,
        command: AdminCommand,
        circumstances: Circumstances,
    ) -> Result<AdminPlan, Refusal> {
        debug_assert_eq!(self.pending(), 0);
        let Self { board, players, admission, commands, .. } = self;
        Planner { board, players, admission, commands }.plan(command, circumstances)
    }

    /// Takes in an admin command that is on disk, without its pixels.
    pub fn apply_command(&mut self, plan: &AdminPlan, result: &AdminResult) {
        self.commands.record(plan.record(result));
        let Self { board, players, admission, undos, .. } = self;
        plan.change.apply(board, players, admission, undos);
    }

    /// Takes in a repaint that is on disk.
    pub fn repaint(&mut self, pixels: &[Pixel]) {
        self.canvas.paint(pixels);
        self.undos.clear();
    }

    /// Takes in a large repaint, or a new size, that is on disk.
    pub fn replace_canvas(&mut self, canvas: Canvas) {
        self.canvas = canvas;
        self.undos.clear();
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
