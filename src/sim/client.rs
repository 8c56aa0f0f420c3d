//! One client: a real session, and what its driver and its user know beside it.

use std::collections::VecDeque;
use std::net::Ipv4Addr;

use super::admin_model::SentCommand;
use super::checker::Checker;
use super::people_model::handle;
use super::setting::whole_ms;
use crate::client::{Disconnect, Identity, Session, SessionEvent, Wanted};
use crate::error::ErrorKind;
use crate::model::{Moment, Name, Now, Position, Reason, Token, limits};
use crate::server::{Peer, Policy, Transport};

/// The index of the client on the host's machine. All have the key, but only this one is local.
pub const HOST: usize = 0;
/// The index of the client that may come back as a player whom the server has never seen.
pub const NEWCOMER: usize = 5;

/// The longest that a connected client says nothing.
const KEEP_ALIVE_MS: u64 = 12_000;

pub struct Client {
    pub session: Session,
    pub peer: Peer,
    /// The player's handle, which the mirror has too although it never joins.
    pub player: String,
    /// The handle that it first had, before any merge.
    pub origin: String,
    pub token: Token,
    pub wanted: Wanted,
    /// Where the others should see this player aiming, if that is certain.
    pub known_aim: Option<Option<Position>>,
    pub aim_changed_ms: u64,
    /// Commands on the present connection that have not been answered, oldest first.
    pub commands: VecDeque<SentCommand>,
    /// Whether the server has kicked the player, and the session has yet to find out.
    pub is_kicked: bool,
    pub last_heard_ms: u64,
    last_sent_ms: u64,
    /// While this is set the client does nothing at all, as on a laptop that is asleep.
    pub suspended_until_ms: Option<u64>,
}

pub fn moment(true_ms: u64) -> Moment {
    Now::at_ms(true_ms).moment
}

impl Client {
    /// Some players have two clients. The ssh guest has a token that is also another player's, and
    /// must be a player apart all the same. The browser is on the host's machine, and is no host.
    pub fn all(random: &mut fastrand::Rng) -> Vec<Self> {
        let remote = |last, transport| Peer::new([192, 0, 2, last].into(), transport);
        let browser = Peer::new(Ipv4Addr::LOCALHOST.into(), Transport::Web);
        let clients = [
            (remote(0, Transport::Local), "ana", 0),
            (remote(1, Transport::Remote), "ben", 1),
            (remote(2, Transport::Remote), "cat", 2),
            (remote(3, Transport::Remote), "dan", 3),
            (remote(4, Transport::Remote), "ana", 0),
            (remote(5, Transport::Remote), "new10", 10),
            (remote(2, Transport::Ssh), "eve", 0),
            (browser, "ben", 1),
            (Peer::MIRROR, "mirror", 0),
        ];
        let start = |(peer, name, token)| Self::new(peer, name, Token([token; 32]), random);
        clients.map(start).into()
    }

    pub fn new(peer: Peer, player: &str, token: Token, random: &mut fastrand::Rng) -> Self {
        let mut session = Session::new(random.u64(..));
        match peer.transport {
            Transport::Local | Transport::Remote | Transport::Web | Transport::Mirror => {
                session.follow()
            }
            Transport::Ssh | Transport::Api => session.quiz.relay_pings(),
        }
        if peer.transport != Transport::Mirror {
            session.set_host_key(Some((Policy::EXAMPLE_KEY, 0)));
            session.compete(true);
        }
        Self {
            session,
            peer,
            player: player.to_owned(),
            origin: player.to_owned(),
            token,
            wanted: Wanted::default(),
            known_aim: None,
            aim_changed_ms: 0,
            commands: VecDeque::new(),
            is_kicked: false,
            last_heard_ms: 0,
            last_sent_ms: 0,
            suspended_until_ms: None,
        }
    }

    pub fn is_mirror(&self) -> bool {
        self.peer.transport == Transport::Mirror
    }

    pub fn deadline_ms(&self) -> Option<u64> {
        self.suspended_until_ms.or_else(|| self.session.deadline().map(whole_ms))
    }

    /// No bytes mean the end of the stream.
    pub fn receive(&mut self, bytes: &[u8], now_ms: u64) {
        self.last_heard_ms = now_ms;
        match bytes {
            [] => self.session.handle_closed("the connection was cut", moment(now_ms)),
            _ => self.session.handle_bytes(bytes, moment(now_ms)),
        }
    }

    /// Does what a driver does after input or at a deadline, and checks what the session then shows.
    pub fn wake(&mut self, now_ms: u64, checker: &mut Checker) {
        self.suspended_until_ms = None;
        if self.deadline_ms().is_some_and(|due_ms| due_ms < now_ms) {
            // A session that was not running notices a silence late, and then gives the server time.
            let gap_ms = limits::LONGEST_PING_GAP.as_millis() as u64;
            self.last_heard_ms = self.last_heard_ms.max(now_ms.saturating_sub(gap_ms));
        }
        self.session.handle_time(moment(now_ms));
        if self.session.feed.board().is_some()
            && self.session.player().is_none()
            && !self.is_mirror()
        {
            self.session.join(Identity::named(Name::lossy(&self.origin), self.token));
        }
        while let Some(event) = self.session.poll_event() {
            self.handle_event(event, checker);
        }
        match self.session.player().filter(|_| self.session.is_joined()) {
            Some(player) => {
                assert_eq!(checker.kin(&handle(player.name())), checker.kin(&self.player))
            }
            None => (self.is_kicked, self.known_aim) = (false, None),
        }
        assert!(
            self.peer.is_local() || !self.session.host.is_unlocked(),
            "{} is the host",
            self.peer
        );
        checker.check_session(&self.session, moment(now_ms));
    }

    /// A session gives up on a silent server, and shows that it lives itself, without being prompted.
    pub fn check_not_overdue(&self, now_ms: u64) {
        if self.session.link.is_up() && self.suspended_until_ms.is_none() {
            let patience_ms = limits::SERVER_SILENCE.as_millis() as u64;
            assert!(now_ms < self.last_heard_ms + patience_ms, "{} waits on", self.player);
            assert!(now_ms < self.last_sent_ms + KEEP_ALIVE_MS, "{} is silent", self.player);
        }
    }

    /// Says whether the session wanted a new connection, which it then has.
    pub fn dial(&mut self, now_ms: u64) -> bool {
        let is_wanted = self.session.poll_dial(moment(now_ms));
        if is_wanted {
            self.last_heard_ms = now_ms;
            self.session.handle_connected(moment(now_ms));
        }
        is_wanted
    }

    pub fn take_output(&mut self, now_ms: u64) -> Vec<u8> {
        let bytes = self.session.link.outgoing().to_vec();
        if !bytes.is_empty() {
            self.last_sent_ms = now_ms;
            self.session.link.handle_sent(bytes.len(), moment(now_ms));
        }
        bytes
    }

    /// A request that is unanswered when its client stops may or may not be applied.
    pub fn abandon_request(&self, checker: &mut Checker) {
        if let Some(request) = self.session.player().and_then(|player| player.pending()) {
            checker.abandoned(&self.player, request);
        }
    }

    fn handle_event(&mut self, event: SessionEvent, checker: &mut Checker) {
        match event {
            SessionEvent::Answered(request, Ok(true)) => {
                checker.confirmed(&self.player, &request);
                if self.peer.sees_mirror() {
                    checker.count("guest's placement");
                }
            }
            // A refused join kept the client from asking again.
            SessionEvent::Answered(request, Err(error))
                if error.kind() == ErrorKind::Failed && !self.session.is_joined() =>
            {
                checker.abandoned(&self.player, &request);
            }
            SessionEvent::AdminAnswered(answer) => {
                let sent = self.commands.pop_front().expect("an answer came for no command");
                checker.answered(&sent, &answer, (!self.peer.is_local()).then_some(&self.origin));
            }
            SessionEvent::EchoWanted(round) => self.session.echo(round),
            SessionEvent::Lost(disconnect) => {
                self.commands.clear();
                if matches!(disconnect, Disconnect::Goodbye(why) if why.reason == Reason::Kicked) {
                    let is_kin = |kicked: &String| checker.kin(kicked) == checker.kin(&self.player);
                    assert!(checker.kicked.iter().any(is_kin), "{} was kicked", self.player);
                }
            }
            _ => {}
        }
    }
}
