//! One client's state with a server, which lasts across reconnects.
//!
//! Inputs are `handle_*`, outputs are `poll_*`, and time is an argument.

mod admin;
mod quiz;
mod receive;

use std::collections::VecDeque;
use std::time::Duration;

use tracing::{debug, info, trace};

use super::backoff::Backoff;
use super::host::HostState;
use super::player::{Identity, JoinState, PlayerState};
use super::replica::Replica;
use super::silence::SilenceTimer;
use super::subscriptions::{Subscriptions, Wanted};
use crate::error::{Error, Result};
use crate::model::{
    AdminProgress, AdminResult, Authorship, Board, BuzzRound, Canvas, Heat, Moment, Name, Online,
    Overruling, Pixel, PlayerInfo, Position, QuizState, Refusal, Request, RequestId, RunId,
    StandingsPage, Template, earliest, limits,
};
use crate::wire::{self, ClientMessage, Inbox, ServerMessage};

/// Pings cannot get past a long download, so the client also sends a `Pong` unasked.
const KEEP_ALIVE: Duration = Duration::from_secs(12);
/// A connection that lasted this long was a good one, and the next attempt is quick again.
const STABLE_CONNECTION: Duration = Duration::from_secs(2);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum ConnectionState {
    Down { retry_at: Moment },
    Dialing,
    AwaitingWelcome,
    Up { since: Moment },
}

/// Something that happened, for whoever uses the session.
#[derive(Clone, Debug, PartialEq)]
pub enum SessionEvent {
    /// The whole canvas has been replaced.
    Reloaded,
    Pixel(Pixel),
    /// A request was answered: whether it changed a pixel, or why not.
    Answered(Request, Result<bool>),
    Inspected(Result<(Pixel, Option<Authorship>)>),
    Heat(Heat),
    /// The outcome of an admin command, or the refusal of a request for the roster.
    AdminAnswered(Result<AdminResult>),
    Roster(Vec<PlayerInfo>),
    Standings(Result<StandingsPage>),
    TeamRefused(Refusal),
    /// The path of the canvas file, if the server has one and is on this machine.
    File(Option<String>),
    /// The session's user is to make a round trip to the player, and then call [`Session::echo`].
    EchoWanted(BuzzRound),
    Lost(Disconnect),
}

/// Why there is no connection.
#[derive(Clone, Debug, PartialEq)]
pub enum Disconnect {
    Goodbye(Refusal),
    Broken(String),
}

impl Disconnect {
    pub fn to_error(&self) -> Error {
        match self {
            Self::Goodbye(refusal) => Error::refused(refusal.clone()),
            Self::Broken(why) => Error::failed(why),
        }
    }

    pub fn message(&self) -> &str {
        match self {
            Self::Goodbye(refusal) => &refusal.message,
            Self::Broken(message) => message,
        }
    }
}

/// How far following has come on the present connection.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Following {
    No,
    Waiting,
    Streaming,
}

pub struct Session {
    connection: ConnectionState,
    disconnect: Option<Disconnect>,
    backoff: Backoff,
    /// It outlives the player, since a canvas that comes back takes an old number for a retry.
    last_request: RequestId,
    inbox: Inbox<ServerMessage>,
    outgoing: Vec<u8>,
    /// `None` if the server is in this process.
    silence: Option<SilenceTimer>,
    last_sent: Moment,
    board: Option<Board>,
    run: RunId,
    online: Online,
    /// The feed's position when the present connection was welcomed.
    position_at_welcome: u64,
    following: Following,
    replica: Option<Replica>,
    template: Option<Template>,
    player: Option<PlayerState>,
    host: HostState,
    admin_progress: Option<AdminProgress>,
    takes_part_in_quiz: bool,
    /// Whether the player is further away than the session, as over SSH.
    is_relayed: bool,
    quiz: Option<QuizState>,
    /// The latest one, and until when it is shown.
    overruling: Option<(Overruling, Moment)>,
    subscriptions: Subscriptions,
    events: VecDeque<SessionEvent>,
}

impl Session {
    /// `seed` must be random: it identifies this client among all of one player's clients.
    pub fn new(seed: u64) -> Self {
        Self {
            connection: ConnectionState::Down { retry_at: Moment::START },
            disconnect: None,
            backoff: Backoff::new(seed),
            last_request: RequestId { sender: seed, number: 0 },
            inbox: Inbox::default(),
            outgoing: Vec::new(),
            silence: Some(SilenceTimer::default()),
            last_sent: Moment::START,
            board: None,
            run: RunId(0),
            online: Online::default(),
            position_at_welcome: 0,
            following: Following::No,
            replica: None,
            template: None,
            player: None,
            host: HostState::default(),
            admin_progress: None,
            takes_part_in_quiz: false,
            is_relayed: false,
            quiz: None,
            overruling: None,
            subscriptions: Subscriptions::default(),
            events: VecDeque::new(),
        }
    }

    /// For a connection in memory, which cannot break unnoticed, and so has no time-out.
    pub fn in_process(seed: u64) -> Self {
        Self { silence: None, ..Self::new(seed) }
    }

    /// Whether the server has missed a ping on the present connection.
    pub fn is_server_silent(&self) -> bool {
        self.is_connected() && self.silence.as_ref().is_some_and(SilenceTimer::is_silent)
    }

    pub fn is_up(&self) -> bool {
        matches!(self.connection, ConnectionState::Up { .. })
    }

    /// Whether there is a socket, or should be.
    pub fn is_connected(&self) -> bool {
        self.is_up() || self.connection == ConnectionState::AwaitingWelcome
    }

    /// Why the last connection ended, until there is another.
    pub fn last_disconnect(&self) -> Option<&Disconnect> {
        self.disconnect.as_ref()
    }

    pub fn board(&self) -> Option<&Board> {
        self.board.as_ref()
    }

    pub fn canvas(&self) -> Option<&Canvas> {
        self.replica.as_ref().map(Replica::canvas)
    }

    /// The player's team's template, or else, for a follower, the one that the host shares.
    pub fn template(&self) -> Option<&Template> {
        self.template.as_ref()
    }

    pub fn player(&self) -> Option<&PlayerState> {
        self.player.as_ref()
    }

    pub fn subscriptions(&self) -> &Subscriptions {
        &self.subscriptions
    }

    pub fn online(&self) -> Online {
        self.online
    }

    /// How many pixels the canvas's history is known to hold.
    pub fn position(&self) -> u64 {
        let streaming = self.replica.as_ref().filter(|_| self.following == Following::Streaming);
        streaming.map_or(0, Replica::position).max(self.position_at_welcome)
    }

    /// How many of those the copy of the canvas has had.
    pub fn canvas_position(&self) -> u64 {
        self.replica.as_ref().map_or(0, Replica::position)
    }

    /// Whether it is connected, and has all that was placed before it connected.
    pub fn is_current(&self) -> bool {
        let caught_up =
            || self.replica.as_ref().is_some_and(|it| it.position() >= self.position_at_welcome);
        self.is_up()
            && match self.following {
                Following::No => true,
                Following::Waiting => false,
                Following::Streaming => caught_up(),
            }
    }

    pub fn is_joined(&self) -> bool {
        self.player.as_ref().is_some_and(|player| *player.join_state() == JoinState::Joined)
    }

    pub fn team(&self) -> Option<&Name> {
        self.player.as_ref()?.profile().team.as_ref()
    }

    /// How long until the player has a turn, or `None` if there is one.
    pub fn lock(&self, now: Moment) -> Option<Duration> {
        self.player.as_ref()?.turns().lock(now, self.board.as_ref()?.settings.pace)
    }

    /// Keeps a replica from now on.
    pub fn follow(&mut self) {
        if self.following == Following::No {
            self.following = Following::Waiting;
            self.send_follow();
        }
    }

    /// Plays from now on, for as long as the server has the canvas that `identity` is for.
    pub fn join(&mut self, identity: Identity) {
        let player = self.player.insert(PlayerState::new(identity));
        let message = player.join_message();
        self.send(&message);
    }

    /// Sends a request, and again after each reconnect until it is answered. Returns false, and sends
    /// nothing, if the player has not joined or another request is pending.
    pub fn request(&mut self, request: Request) -> bool {
        let joined = self.is_joined();
        let Some(player) =
            self.player.as_mut().filter(|player| joined && player.pending().is_none())
        else {
            return false;
        };
        debug!(?request, "requesting");
        self.last_request.number += 1;
        player.start_request(
            self.last_request,
            request,
            self.board.as_ref().map_or(1, |it| it.round),
        );
        self.send_pending();
        true
    }

    /// Stops retrying the pending request, which may or may not have been applied.
    pub fn abandon_request(&mut self) {
        if let Some(player) = &mut self.player {
            player.abandon_request();
        }
    }

    /// Asks who painted a pixel. The question is lost with the connection.
    pub fn inspect(&mut self, Position { x, y }: Position) {
        self.send(&ClientMessage::Inspect { x, y });
    }

    /// The answer is a new profile, or [`SessionEvent::TeamRefused`].
    pub fn pick_team(&mut self, team: &Name) {
        self.send(&ClientMessage::PickTeam(team.to_string()));
    }

    pub fn ask_standings(&mut self, round: Option<u32>, page: u32) {
        self.send(&ClientMessage::AskStandings { round, page });
    }

    pub fn ask_file(&mut self) {
        self.send(&ClientMessage::AskFile);
    }

    /// Replaces the subscriptions. Changes go out with the next `handle_time`.
    pub fn set_wanted(&mut self, wanted: Wanted) {
        self.subscriptions.set_wanted(wanted);
    }

    /// Whether to start connecting. That ends in `handle_connected` or `handle_closed`.
    pub fn poll_dial(&mut self, now: Moment) -> bool {
        let due = matches!(self.connection, ConnectionState::Down { retry_at } if retry_at <= now)
            && !self.is_finished();
        if due {
            self.connection = ConnectionState::Dialing;
        }
        due
    }

    pub fn has_events(&self) -> bool {
        !self.events.is_empty()
    }

    pub fn poll_event(&mut self) -> Option<SessionEvent> {
        self.events.pop_front()
    }

    pub fn outgoing(&self) -> &[u8] {
        &self.outgoing
    }

    pub fn handle_sent(&mut self, count: usize, now: Moment) {
        trace!(bytes = count, "sent");
        self.outgoing.drain(..count);
        self.last_sent = now;
    }

    pub fn handle_connected(&mut self, now: Moment) {
        self.connection = ConnectionState::AwaitingWelcome;
        self.outgoing = wire::PREAMBLE.to_vec();
        self.last_sent = now;
        self.handle_heard(now);
    }

    pub fn handle_closed(&mut self, why: impl Into<String>, now: Moment) {
        self.lose(Disconnect::Broken(why.into()), now);
    }

    pub fn handle_bytes(&mut self, bytes: &[u8], now: Moment) {
        trace!(bytes = bytes.len(), "received");
        self.handle_heard(now);
        self.inbox.push(bytes);
        if let Err(problem) = self.read_inbox(now) {
            self.handle_closed(problem.to_string(), now);
        }
    }

    /// Takes note of a change to a canvas that another session follows for this one.
    pub fn handle_mirror_event(&mut self, event: &SessionEvent) {
        match event {
            SessionEvent::Pixel(pixel) => self.subscriptions.handle_repainted(Some(pixel.position)),
            SessionEvent::Reloaded => self.subscriptions.handle_repainted(None),
            _ => {}
        }
    }

    pub fn handle_time(&mut self, now: Moment) {
        if self.is_connected() && self.silence.as_mut().is_some_and(|it| it.poll_expired(now)) {
            return self.handle_closed("the server has gone silent", now);
        }
        if self.outgoing.len() > 2 * limits::HOST_FRAME_BYTES {
            return self.handle_closed("the server is not reading", now);
        }
        if self.is_join_settled() {
            for message in self.subscriptions.poll_messages(now) {
                self.send(&message);
            }
        }
        if self.keep_alive_at().is_some_and(|due| due <= now) {
            self.send(&ClientMessage::Pong(0));
        }
        if let Some(join) = self.player.as_mut().and_then(|player| player.retry_join(now)) {
            self.send(&join);
        }
    }

    /// When `handle_time` or `poll_dial` is next needed.
    pub fn deadline(&self) -> Option<Moment> {
        match self.connection {
            ConnectionState::Down { retry_at } => (!self.is_finished()).then_some(retry_at),
            ConnectionState::Dialing => None,
            ConnectionState::AwaitingWelcome | ConnectionState::Up { .. } => earliest([
                self.silence.as_ref().map(SilenceTimer::deadline),
                self.keep_alive_at(),
                self.subscriptions.deadline().filter(|_| self.is_join_settled()),
                self.player.as_ref().and_then(PlayerState::retry_at),
            ]),
        }
    }

    /// Whether the session is connected, and has no join that waits for its first answer.
    fn is_join_settled(&self) -> bool {
        self.is_up()
            && self
                .player
                .as_ref()
                .is_none_or(|player| *player.join_state() != JoinState::NotJoined)
    }

    fn handle_heard(&mut self, now: Moment) {
        if let Some(silence) = &mut self.silence {
            silence.handle_heard(now);
        }
    }

    fn keep_alive_at(&self) -> Option<Moment> {
        (self.is_up() && self.outgoing.is_empty()).then(|| self.last_sent + KEEP_ALIVE)
    }

    fn send(&mut self, message: &ClientMessage) {
        if self.is_up() {
            wire::encode_into(message, &mut self.outgoing);
        }
    }

    fn send_follow(&mut self) {
        self.send(&ClientMessage::Follow {
            resume: self.replica.as_ref().map(Replica::resume_point),
        });
    }

    fn send_pending(&mut self) {
        if let Some(message) = self.player.as_ref().and_then(PlayerState::request_message) {
            self.send(&message);
        }
    }

    fn lose(&mut self, disconnect: Disconnect, now: Moment) {
        if matches!(self.connection, ConnectionState::Up { since } if now.since(since) >= STABLE_CONNECTION)
        {
            self.backoff.reset();
        }
        let retry_in = self.backoff.next_delay();
        info!(why = disconnect.message(), ?retry_in, "disconnected");
        self.connection = ConnectionState::Down { retry_at: now + retry_in };
        (self.inbox, self.outgoing, self.admin_progress) = Default::default();
        self.host.handle_lost();
        if self.following == Following::Streaming {
            self.following = Following::Waiting;
        }
        if let Some(player) = &mut self.player {
            player.handle_lost();
        }
        self.subscriptions.handle_lost();
        // The server's goodbye stays the reason shown, since it explains the failed attempts after it.
        if !matches!(
            (&self.disconnect, &disconnect),
            (Some(Disconnect::Goodbye(_)), Disconnect::Broken(_))
        ) {
            self.disconnect = Some(disconnect.clone());
        }
        self.events.push_back(SessionEvent::Lost(disconnect));
    }
}
