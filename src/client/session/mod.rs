//! One client's state with a server, which lasts across reconnects.
//!
//! Each feature is a type of its own, which borrows the [`Link`] to send. The session routes the server's
//! messages to them, and trusts none. Inputs are `handle_*`, outputs are `poll_*`, and time is an argument.

mod backoff;
mod feed;
mod host;
mod link;
mod player;
mod queries;
mod quiz;
mod silence;
mod subscriptions;

use std::collections::VecDeque;
use std::time::Duration;

use feed::Feed;
use host::Host;
pub use link::Disconnect;
use link::Link;
pub use player::{Identity, JoinState, PlayerState};
use queries::Queries;
use quiz::Quiz;
use subscriptions::Subscriptions;
pub use subscriptions::Wanted;
use tracing::debug;

use crate::error::{Error, Result};
use crate::model::{
    AdminCommand, AdminResult, Arrival, BuzzRound, CanvasId, HostKey, Moment, Move, Name, Outcome,
    Pixel, Query, QuizState, Reason, Refusal, Report, Request, earliest,
};
use crate::wire::{ClientMessage, Malformed, ServerMessage, Welcome};

/// Fails with the reason to give the connection up.
type Received = std::result::Result<(), Disconnect>;

/// Something that happened, for whoever uses the session.
#[derive(Clone, Debug, PartialEq)]
pub enum SessionEvent {
    /// The whole canvas has been replaced.
    Reloaded,
    Pixel(Pixel),
    /// A request was answered: whether it changed anything, or why not.
    Answered(Request, Result<bool>),
    AdminAnswered(Result<AdminResult>),
    Replied(Query, Report),
    /// The session's user is to make a round trip to the player, and then call [`Session::echo`].
    EchoWanted(BuzzRound),
    Lost(Disconnect),
}

pub struct Session {
    pub link: Link,
    pub feed: Feed,
    pub host: Host,
    pub quiz: Quiz,
    pub subscriptions: Subscriptions,
    player: Option<PlayerState>,
    queries: Queries,
    events: VecDeque<SessionEvent>,
}

impl Session {
    /// `seed` must be random: it identifies this client among all of one player's clients.
    pub fn new(seed: u64) -> Self {
        let (feed, host, quiz, subscriptions, player, queries, events) = Default::default();
        Self {
            link: Link::new(seed, true),
            feed,
            host,
            quiz,
            subscriptions,
            player,
            queries,
            events,
        }
    }

    /// For a connection in memory, which cannot break unnoticed, and so has no time-out.
    pub fn in_process(seed: u64) -> Self {
        Self { link: Link::new(seed, false), ..Self::new(seed) }
    }

    pub fn player(&self) -> Option<&PlayerState> {
        self.player.as_ref()
    }

    pub fn is_joined(&self) -> bool {
        self.player().is_some_and(|player| *player.join_state() == JoinState::Joined)
    }

    pub fn team(&self) -> Option<&Name> {
        self.player()?.profile().team.as_ref()
    }

    /// How long until the player has a turn, or `None` if there is one.
    pub fn lock(&self, now: Moment) -> Option<Duration> {
        self.player()?.turns().lock(now, self.feed.board()?.settings.pace)
    }

    /// Whether it is the host's or a moderator's.
    pub fn can_moderate(&self) -> bool {
        let is_moderator =
            self.player().is_some_and(|it| it.profile().is_moderator && it.is_trusted());
        self.host.is_unlocked() || (is_moderator && self.is_joined())
    }

    /// Whether it is connected, and has all that was placed before it connected.
    pub fn is_current(&self) -> bool {
        self.link.is_up() && self.feed.has_caught_up()
    }

    /// The refusal that ends the session for good: one that is final, or a standalone game's.
    pub fn final_refusal(&self) -> Option<&Refusal> {
        let is_game = self.quiz.state().is_some_and(QuizState::is_standalone);
        let ends_game = |why: &Refusal| !why.needs_answer() && why.reason != Reason::Claimed;
        match (self.link.last_disconnect(), self.player().and_then(PlayerState::refusal)) {
            (Some(Disconnect::Goodbye(why)), _) if why.is_final() => Some(why),
            (_, Some(why)) if why.is_final() || (is_game && ends_game(why)) => Some(why),
            _ => None,
        }
    }

    /// Keeps a replica from now on.
    pub fn follow(&mut self) {
        self.feed.follow(&mut self.link);
    }

    /// Plays from now on, for as long as the server has the canvas that `identity` is for.
    pub fn join(&mut self, identity: Identity) {
        self.player.insert(PlayerState::new(identity)).send_join(&mut self.link);
    }

    /// Answers a refused join, perhaps with another name.
    pub fn join_again(&mut self, name: Option<Name>, arrival: Arrival) {
        if let Some(player) = &mut self.player {
            player.join_again(name, arrival, &mut self.link);
        }
    }

    /// Sends a request, and again after each reconnect until it is answered. Returns false, and sends
    /// nothing, if the player has not joined or another request is pending.
    pub fn request(&mut self, request: Request) -> bool {
        let (Some(player), Some(board)) = (&mut self.player, self.feed.board()) else {
            return false;
        };
        player.request(request, board.round, &mut self.link)
    }

    /// Stops retrying the pending request, which may or may not have been applied.
    pub fn abandon_request(&mut self) {
        self.player.as_mut().and_then(|player| player.take_request(None));
    }

    /// The answer is a [`SessionEvent::Replied`], unless the connection is lost first.
    pub fn ask(&mut self, query: Query) {
        self.queries.ask(query, &mut self.link);
    }

    pub fn set_host_key(&mut self, key_and_port: Option<(HostKey, u16)>) {
        self.host.key_and_port = key_and_port;
        self.host.send_proof(self.feed.run, &mut self.link);
    }

    /// A command is never sent again, so one that is lost with the connection may or may not be done.
    pub fn admin(&mut self, command: AdminCommand) {
        self.host.send_command(command, &mut self.link);
    }

    /// Asks the server to give up this connection's command. Its answer says whether it has.
    pub fn cancel_admin(&mut self) {
        self.link.send(&ClientMessage::CancelCommand);
    }

    /// Says whether the player takes part in quizzes. A standalone game seats only those who have
    /// said so before joining.
    pub fn compete(&mut self, competes: bool) {
        self.quiz.compete(competes, &mut self.link);
    }

    /// A move is not sent again after a reconnect.
    pub fn make_move(&mut self, quiz_move: Move) {
        self.link.send(&ClientMessage::Move(quiz_move));
    }

    pub fn echo(&mut self, round: BuzzRound) {
        self.link.send(&ClientMessage::Pong(round.0));
    }

    /// Whether to start connecting. That ends in `handle_connected` or `handle_closed`.
    pub fn poll_dial(&mut self, now: Moment) -> bool {
        !self.quiz.is_finished() && self.link.poll_dial(now)
    }

    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    pub fn poll_event(&mut self) -> Option<SessionEvent> {
        self.events.pop_front()
    }

    pub fn handle_connected(&mut self, now: Moment) {
        self.link.handle_connected(now);
    }

    pub fn handle_closed(&mut self, why: impl Into<Disconnect>, now: Moment) {
        let why = why.into();
        self.link.handle_lost(&why, now);
        self.feed.handle_lost();
        self.host.handle_lost();
        self.subscriptions.handle_lost();
        self.player.iter_mut().for_each(PlayerState::handle_lost);
        self.queries = Queries::default();
        self.events.push_back(SessionEvent::Lost(why));
    }

    /// For a server in this process, which needs no key to be believed.
    pub fn handle_bytes(&mut self, bytes: &[u8], now: Moment) {
        self.handle_unchecked_bytes(bytes, |_| Ok(()), now);
    }

    /// Nothing is believed or sent until `check` has found that the server has the canvas that it names.
    pub fn handle_unchecked_bytes(
        &mut self,
        bytes: &[u8],
        check: impl FnMut(CanvasId) -> std::result::Result<(), Refusal>,
        now: Moment,
    ) {
        self.link.handle_bytes(bytes, now);
        if let Err(why) = self.receive_all(check, now) {
            self.handle_closed(why, now);
        }
    }

    pub fn handle_time(&mut self, now: Moment) {
        if let Err(why) = self.link.handle_time(now) {
            return self.handle_closed(why, now);
        }
        if self.is_join_settled() {
            self.subscriptions.send_due(now, &mut self.queries, &mut self.link);
        }
        if let Some(player) = &mut self.player
            && player.deadline().is_some_and(|due| due <= now)
        {
            player.retry_join(&mut self.link);
        }
    }

    /// When `handle_time` or `poll_dial` is next needed.
    pub fn deadline(&self) -> Option<Moment> {
        earliest([
            self.link.deadline().filter(|_| self.link.is_connected() || !self.quiz.is_finished()),
            self.subscriptions.deadline().filter(|_| self.is_join_settled()),
            self.player().and_then(PlayerState::deadline),
        ])
    }

    /// Whether the session is connected, and has no join that waits for its first answer.
    fn is_join_settled(&self) -> bool {
        self.link.is_up() && self.player().is_none_or(|it| *it.join_state() != JoinState::NotJoined)
    }

    fn receive_all(
        &mut self,
        mut check: impl FnMut(CanvasId) -> std::result::Result<(), Refusal>,
        now: Moment,
    ) -> Received {
        while let Some(message) = self.link.poll_message()? {
            match message {
                ServerMessage::Goodbye(why) => return Err(Disconnect::Goodbye(why)),
                ServerMessage::Welcome(welcome) if !self.link.is_up() => {
                    check(welcome.board.clone().received(now).id).map_err(Disconnect::Goodbye)?;
                    self.welcome(*welcome, now)
                }
                ServerMessage::Gate { canvas, run } if !self.link.is_up() => {
                    check(canvas).map_err(Disconnect::Goodbye)?;
                    self.link.gate = Some((canvas, run));
                }
                _ if !self.link.is_up() => return Err(Malformed::OutOfTurn.into()),
                message => self.receive(message, now)?,
            }
        }
        Ok(())
    }

    fn welcome(&mut self, welcome: Welcome, now: Moment) {
        self.link.handle_welcomed(now);
        let is_other_canvas = self.feed.handle_welcome(welcome, now);
        // Another canvas must never see the old one's token.
        if let Some(mut player) = self.player.take_if(|_| is_other_canvas) {
            let lost = |request| SessionEvent::Answered(request, Err(Error::canvas_changed()));
            self.events.extend(player.take_request(None).map(lost));
        }
        self.subscriptions.handle_board(self.feed.board().map_or(&[], |board| &board.teams));
        self.host.send_proof(self.feed.run, &mut self.link);
        self.quiz.handle_welcomed(is_other_canvas, &mut self.link);
        self.feed.send_follow(&mut self.link);
        self.player.iter_mut().for_each(|player| player.send_join(&mut self.link));
    }

    fn receive(
        &mut self,
        message: ServerMessage,
        now: Moment,
    ) -> std::result::Result<(), Malformed> {
        use ServerMessage as M;
        match (message, &mut self.player) {
            (M::Ping(number), _) if self.quiz.is_ping_relayed(BuzzRound(number)) => {
                self.events.push_back(SessionEvent::EchoWanted(BuzzRound(number)))
            }
            (M::Ping(number), _) => self.echo(BuzzRound(number)),
            (M::Snapshot(snapshot), _) => {
                self.feed.handle_snapshot(&snapshot)?;
                self.subscriptions.handle_repainted(None);
                self.events.push_back(SessionEvent::Reloaded);
            }
            (M::Resumed, _) => self.feed.handle_resumed()?,
            (M::Pixel(pixel), _) => self.paint(pixel)?,
            (M::Pixels(pixels), _) => pixels.into_iter().try_for_each(|pixel| self.paint(pixel))?,
            (M::Answer { number, outcome }, _) => self.finish(number, outcome),
            (M::Reply { id, result }, _) => {
                if let Some((query, report)) = self.queries.handle_reply(id, result, &mut self.link)
                {
                    self.subscriptions.handle_report(&report, now);
                    self.events.push_back(SessionEvent::Replied(query, report));
                }
            }
            (M::Board(board), player) => {
                let board = board.received(now);
                self.subscriptions.handle_board(&board.teams);
                self.feed.handle_board(board)?;
                player.iter_mut().for_each(|player| player.retry_join(&mut self.link));
            }
            (M::Online(online), _) => self.feed.online = online,
            (M::Invitation(invitation), _) => self.feed.invitation = Some(invitation),
            (M::Template(template), _) => self.feed.handle_template(template),
            (M::Player(answer), Some(player)) => {
                let lost =
                    |(request, why)| SessionEvent::Answered(request, Err(Error::failed(why)));
                self.events.extend(player.handle_answer(answer, now, &mut self.link).map(lost));
            }
            (M::Turns(turns), Some(player)) => player.turns = turns.received(now),
            (M::Intents(intents), _) => self.subscriptions.handle_intents(intents),
            (M::Quiz(state), _) => self.quiz.state = state.map(|state| state.received(now)),
            (M::Overruling(overruling), _) => self.quiz.handle_overruling(overruling, now),
            (M::Host { refusal }, _) => self.host.verdict = Some(refusal.map_or(Ok(()), Err)),
            (M::Progress(progress), _) => self.host.progress = progress,
            (M::Unknown, _) => {}
            (
                M::Goodbye(_)
                | M::Welcome(_)
                | M::Gate { .. }
                | M::Download { .. }
                | M::Piece { .. },
                _,
            )
            | (M::Player(_) | M::Turns(_), None) => return Err(Malformed::OutOfTurn),
        }
        Ok(())
    }

    fn paint(&mut self, pixel: Pixel) -> std::result::Result<(), Malformed> {
        self.feed.handle_pixel(pixel)?;
        self.subscriptions.handle_repainted(Some(pixel.position));
        self.events.push_back(SessionEvent::Pixel(pixel));
        Ok(())
    }

    /// An answer to a request that has been given up is dropped.
    fn finish(&mut self, number: u64, outcome: Outcome) {
        debug!(number, ?outcome, "answered");
        let request = self.player.as_mut().and_then(|player| player.take_request(Some(number)));
        let is_command = self.host.finish_command(number);
        self.events.push_back(match (request, outcome) {
            (Some(request), Outcome::Refused(why)) => {
                SessionEvent::Answered(request, Err(Error::refused(why)))
            }
            (Some(request), outcome) => {
                SessionEvent::Answered(request, Ok(outcome == Outcome::Applied))
            }
            _ if !is_command => return,
            (_, Outcome::CommandDone(result)) => SessionEvent::AdminAnswered(Ok(result)),
            (_, Outcome::Refused(why)) => SessionEvent::AdminAnswered(Err(Error::refused(why))),
            _ => return,
        });
    }
}
