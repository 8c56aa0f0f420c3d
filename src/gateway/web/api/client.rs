//! A connection to the server, on which a route asks and waits for the answer.

use super::error::{ApiError, Result};
use crate::client::{Disconnect, Identity, JoinState, PlayerState, Session, SessionEvent};
use crate::error::Error;
use crate::gateway::connection::GuestConnection;
use crate::gateway::state::GatewayState;
use crate::model::{Board, Moment, Pixel, Query, Report, Request};
use crate::server::Peer;
use crate::system::{self, Clock};

pub struct ApiClient {
    connection: GuestConnection,
    session: Session,
    clock: Clock,
}

impl ApiClient {
    pub async fn open(shared: &GatewayState, peer: Peer) -> Result<Self> {
        let mut session = Session::in_process(system::random_u64().map_err(ApiError::unavailable)?);
        session.handle_connected(shared.clock.moment());
        let connection = GuestConnection::open(&shared.connector, peer);
        let mut client = Self { connection, session, clock: shared.clock };
        client.wait(|session, _| session.link.is_up().then_some(())).await?;
        Ok(client)
    }

    pub fn now(&self) -> Moment {
        self.clock.moment()
    }

    pub fn board(&self) -> Result<&Board> {
        self.session.feed.board().ok_or_else(ApiError::not_ready)
    }

    pub fn player(&self) -> Result<&PlayerState> {
        self.session.player().ok_or_else(ApiError::not_ready)
    }

    /// Takes in what the server has sent meanwhile. Returns whether this is still a player.
    pub fn refresh(&mut self) -> bool {
        self.connection.exchange(&mut self.session, self.clock.moment());
        while self.session.poll_event().is_some() {}
        self.session.is_joined()
    }

    pub async fn join(&mut self, identity: Identity) -> Result<()> {
        self.session.join(identity);
        let answered = |session: &Session, _| match session.player()?.join_state() {
            JoinState::NotJoined => None,
            JoinState::Joined => Some(Ok(())),
            JoinState::Refused { why, .. } => Some(Err(why.clone())),
        };
        Ok(self.wait(answered).await??)
    }

    /// Returns, once the pixel is on disk, whether it has changed anything.
    pub async fn place(&mut self, pixel: Pixel) -> Result<bool> {
        // The caller before this one may have hung up without waiting for the answer.
        self.session.abandon_request();
        self.session.request(Request::Place(pixel));
        self.answer(|event| match event {
            SessionEvent::Answered(_, outcome) => Some(outcome),
            _ => None,
        })
        .await
    }

    /// A refusal is an error.
    pub async fn ask(&mut self, query: Query) -> Result<Report> {
        self.session.ask(query);
        self.answer(|event| match event {
            SessionEvent::Replied(_, report) => Some(Error::check(report)),
            _ => None,
        })
        .await
    }

    async fn answer<T>(
        &mut self,
        find: impl Fn(SessionEvent) -> Option<std::result::Result<T, Error>>,
    ) -> Result<T> {
        self.wait(|_, event| find(event?)).await?.map_err(|error| match error.refusal() {
            Some(refusal) => refusal.into(),
            None => ApiError::unavailable(error),
        })
    }

    /// `check` is given each event and then `None`, until it has a result.
    async fn wait<T>(
        &mut self,
        check: impl Fn(&Session, Option<SessionEvent>) -> Option<T>,
    ) -> Result<T> {
        loop {
            self.connection.exchange(&mut self.session, self.clock.moment());
            while let Some(event) = self.session.poll_event() {
                if let Some(result) = check(&self.session, Some(event)) {
                    return Ok(result);
                }
            }
            match (check(&self.session, None), self.session.link.last_disconnect()) {
                (Some(result), _) => return Ok(result),
                (None, Some(Disconnect::Goodbye(why))) => return Err(why.clone().into()),
                (None, Some(Disconnect::Broken(_))) => return Err(ApiError::not_ready()),
                (None, None) => self.connection.ready().await,
            }
        }
    }
}
