//! Requests in, events or refusals out.
//!
//! An event takes effect here at once, so that the next request sees it, but it stays pending
//! until the store has committed it. A failed commit takes back everything pending.

mod admin;
mod admission;
mod clean;
#[cfg(test)]
mod device_tests;
mod devices;
mod editing;
mod event;
mod history;
mod join_request;
mod link_codes;
mod pending;
mod players;
mod reception;
mod repaint;
mod revisions;
mod search;
#[cfg(test)]
mod tests;
mod undo;
mod waiting;

pub use admin::{
    AdminPlan, Change, Circumstances, Command, CommandLog, Effect, Finish, Split, State, Subject,
    Team,
};
use admission::Admission;
pub use clean::{CleanFilter, Recount};
use devices::Devices;
pub use devices::{Device, Revoker};
use editing::Editing;
pub use event::Event;
pub use history::{
    CommandHistory, NewRow, Order, PastMerge, PastRepaint, PixelHistory, Repaint, Row, Top,
    owner_in_round,
};
pub use join_request::JoinRequest;
pub use link_codes::Grant;
use pending::{Pending, Reversal};
pub use players::{Account, Ban, LastSeen, Membership, Player, Receipts};
use players::{Players, RequestAge};
use reception::Reception;
pub use revisions::Revisions;
pub use search::Search;
use undo::{Undoable, Undos};
pub use waiting::Waiting;

use crate::model::{
    AdminCommand, AdminResult, Agenda, Board, Canvas, DeviceId, GivenAnswer, InviteKey, Moment,
    Name, Now, Pace, Pixel, PlayerId, Position, QuizNote, Reason, Refusal, Request, RequestId,
    Scoring, StoredQuiz, Templates, Turns, limits,
};

/// What came of a request that was not refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RequestOutcome {
    Applied,
    /// A retry of a request that was already applied.
    Repeated,
    /// It was so already. No turn was spent.
    Unchanged,
}

/// All that the rules need to carry on where the last server stopped.
#[derive(Clone)]
pub struct StoredState {
    pub board: Board,
    pub canvas: Canvas,
    pub players: Vec<Player>,
    pub devices: Vec<Device>,
    pub invite_key: InviteKey,
    pub templates: Templates,
    pub scoring: Scoring,
    pub agenda: Agenda,
    /// The latest quiz of the present round, unless it was called off.
    pub quiz: Option<StoredQuiz>,
    /// How many placements the history holds.
    pub position: u64,
    /// See [`State::farthest_painted`].
    pub farthest_painted: Position,
    pub commands: CommandLog,
    /// See [`State::result`].
    pub result: Option<u32>,
    /// If the host has changed it while serving.
    pub players_per_address: Option<u32>,
}

pub struct Rules {
    state: State,
    canvas: Canvas,
    undos: Undos,
    commands: CommandLog,
    pending: Pending,
}

impl Rules {
    /// `players_per_address` counts unless the host has changed it while serving.
    pub fn new(stored: StoredState, players_per_address: u32) -> Self {
        let StoredState { board, canvas, templates, farthest_painted, commands, result, .. } =
            stored;
        let (players, devices) = (Players::new(stored.players), Devices::new(stored.devices));
        let admission = Admission::new(stored.players_per_address.unwrap_or(players_per_address));
        let state = State {
            board,
            players,
            devices,
            admission,
            invite_key: stored.invite_key,
            link_codes: Default::default(),
            templates,
            scoring: stored.scoring,
            agenda: stored.agenda,
            result,
            farthest_painted,
        };
        Self { state, canvas, undos: Undos::default(), commands, pending: Pending::default() }
    }

    pub fn state(&self) -> &State {
        &self.state
    }

    pub fn reception(&mut self, now: Now) -> Reception<'_> {
        Reception { state: &mut self.state, pending: &mut self.pending, now }
    }

    pub fn commands(&self) -> &CommandLog {
        &self.commands
    }

    pub fn templates(&self) -> &Templates {
        &self.state.templates
    }

    /// Over all rounds, with those of the players who have been merged into this one.
    pub fn placed(&self, id: PlayerId) -> u32 {
        self.state
            .players
            .with_followers(id)
            .fold(0, |sum, it| sum.saturating_add(it.account.placed))
    }

    pub fn board(&self) -> &Board {
        &self.state.board
    }

    pub fn player(&self, id: PlayerId) -> &Player {
        self.state.players.get(id)
    }

    pub fn players(&self) -> impl Iterator<Item = (PlayerId, &Player)> {
        self.state.players.iter()
    }

    pub fn turns(&self, id: PlayerId, now: Moment) -> Turns {
        self.player(id).account.turns.at(now, self.pace())
    }

    /// Forgets the addresses that no ban or limit needs any longer.
    pub fn forget_addresses(&mut self, now: Now) {
        let before = now.wall - limits::ADDRESS_KEPT;
        if self.state.players.forget_addresses(before) | self.commands.forget_addresses(before) {
            self.pending.record(Event::Forgot(before), Reversal::Nothing);
        }
    }

    /// Applies a numbered request of any kind, unless it or a later one has been applied. The number
    /// is stored with the request's outcome, so this holds across a crash.
    pub fn apply_once(
        &mut self,
        device: DeviceId,
        id: RequestId,
        request: &Request,
        now: Now,
    ) -> Result<RequestOutcome, Refusal> {
        let by = self.state.check_device(device)?;
        if let Some(outcome) = self.earlier_outcome(by, id) {
            return outcome;
        }
        let receipts = self.player(by).account.receipts.with(id);
        match request {
            Request::Place(pixel) => self.place(by, *pixel, receipts, now),
            Request::Undo => self.undo(by, receipts, now),
            Request::PickTeam(team) => self.pick_team(by, team, receipts, now),
            Request::Edit(edit) => {
                let Self { state, pending, commands, .. } = self;
                let reception = Reception { state, pending, now };
                match (Editing { reception, commands, by: device, player: by }).apply(edit)? {
                    true => Ok(RequestOutcome::Applied),
                    false => Ok(RequestOutcome::Unchanged),
                }
            }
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
            return Err(Refusal::off_canvas(position.x, position.y, self.state.board.size));
        };
        if !self.state.board.palette.contains(color) {
            let message = format!("this canvas has no colour number {}", color.0);
            return Err(Refusal::new(Reason::BadColor, message));
        }
        self.state.board.conditions.check_placing(position, now.moment)?;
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
        self.state.players.seen_mut(by).at = now.wall;
        self.undos.record(by, Pixel { position, color: covered }, was_bonus, now.moment);
        let reversal = self.paint(by, pixel, account.clone());
        self.pending.record(Event::Placed { by, pixel, account, at: now }, reversal);
        Ok(RequestOutcome::Applied)
    }

    /// Puts back what the player's latest pixel covered, and returns the turn.
    fn undo(
        &mut self,
        by: PlayerId,
        receipts: Receipts,
        now: Now,
    ) -> Result<RequestOutcome, Refusal> {
        self.state.board.conditions.check_open(now.moment)?;
        let Undoable { covered: pixel, was_bonus, .. } = self.undos.take(by, now.moment)?;
        let before = &self.player(by).account;
        let turns = match was_bonus {
            true => before.turns.with_bonus(),
            false => before.turns.refund(now.moment, self.pace()),
        };
        let account = Account { turns, receipts, placed: before.placed.saturating_sub(1) };
        let reversal = self.paint(by, pixel, account.clone());
        self.pending.record(Event::Undone { by, pixel, account, at: now }, reversal);
        Ok(RequestOutcome::Applied)
    }

    /// Records a quiz's progress or a verdict, with a bonus pixel for a right answer. Returns who has won one,
    /// since the player may have been merged into another meanwhile.
    pub fn note_quiz(&mut self, note: QuizNote, now: Now) -> Option<PlayerId> {
        let scored = match note {
            QuizNote::Answer(_, GivenAnswer { player, points, .. }) if points != 0 => {
                Some((player, points))
            }
            _ => None,
        };
        self.pending.record(Event::Quiz(note), Reversal::Nothing);
        let (id, points) = scored?;
        let id = self.state.players.resolve(id);
        let before = self.player(id).account.turns;
        let turns = if points > 0 { before.with_bonus() } else { before };
        self.state.players.set_turns(id, turns);
        self.state.players.add_points(id, points);
        self.pending.record(
            Event::Scored { id, points, turns, at: now },
            Reversal::Unscore(id, points, before),
        );
        (points > 0).then_some(id)
    }

    fn pick_team(
        &mut self,
        id: PlayerId,
        team: &Name,
        receipts: Receipts,
        now: Now,
    ) -> Result<RequestOutcome, Refusal> {
        let player = self.player(id);
        let membership = player.pick_team(&self.state.board, team, now.moment)?;
        let account = Account { receipts, ..player.account.clone() };
        let reversal = Reversal::Unpick(
            id,
            self.state.players.replace_membership(id, Some(membership.clone())),
            self.state.players.replace_account(id, account.clone()),
        );
        self.pending.record(Event::PickedTeam { id, membership, account, at: now }, reversal);
        Ok(RequestOutcome::Applied)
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
                "a later request from this client has been applied",
            )),
        })
    }

    /// How many events have taken effect but are not committed.
    pub fn pending(&self) -> usize {
        self.pending.len()
    }

    pub fn has_pending_pixels(&self) -> bool {
        self.pending.has_pixels()
    }

    /// The events for the store's next commit.
    pub fn take_unsent(&mut self) -> Vec<Event> {
        self.pending.take_unsent()
    }

    /// The oldest `count` pending events are on disk.
    pub fn handle_committed(&mut self, count: usize) {
        self.pending.handle_committed(count);
    }

    /// Takes back every pending event: the later ones may rest on those that failed.
    pub fn handle_commit_failed(&mut self) {
        self.undos.clear();
        self.pending.take_back(&mut self.state, &mut self.canvas);
    }

    /// Decides an admin command, which changes nothing until it has been stored.
    pub fn plan(
        &self,
        command: AdminCommand,
        circumstances: Circumstances,
    ) -> Result<AdminPlan, Refusal> {
        debug_assert_eq!(self.pending(), 0);
        admin::plan(command, &self.state, &self.commands, circumstances)
    }

    /// Takes in an admin command that is on disk, without its pixels.
    pub fn apply_command(&mut self, plan: &AdminPlan, result: &AdminResult) {
        self.commands.record(plan.to_command(result.at, result.pixels));
        for change in &plan.changes {
            self.state.apply(change, plan.at);
            // A player's undo must not reach into an area, a round or a turn that is no longer theirs.
            if matches!(
                change,
                Change::Protect(..)
                    | Change::Merge { .. }
                    | Change::Split(_)
                    | Change::Finish(Finish::Over { .. })
            ) {
                self.undos.clear();
            }
        }
        if let Some(Repaint::Fill { area, .. }) = plan.repaint.filter(|_| result.pixels > 0) {
            self.state.note_painted(area.position(area.size.area() - 1));
        }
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
        self.state.note_painted(pixel.position);
        let account = self.state.players.replace_account(by, account);
        Reversal::Unplace { by, covered: Pixel { color, ..pixel }, account }
    }

    fn pace(&self) -> Pace {
        self.state.board.settings.pace
    }
}
