//! What the commands need beyond the public API.

use std::collections::VecDeque;
use std::time::Duration;

use super::outage::OutageReporter;
use super::{Client, Color, Placement, disconnect_error};
use crate::client::edge::{Address, Credentials, Driver, TokenFiles};
use crate::client::session::{Session, SessionEvent, Wanted};
use crate::error::{Error, ErrorKind, Result};
use crate::model::{
    AdminResult, Arrival, Board, Canvas, ColorIndex, HostKey, Invitation, Moment, Position, Query,
    QuizState, Refusal, Report, Token,
};
use crate::quiz::Bot;

impl Client {
    /// Connects, without the canvas. Unlike a later loss, a failure here is final.
    pub(crate) fn open(address: Address) -> Result<Self> {
        Self::open_with(address, None, |_| {})
    }

    /// `token` may open a private canvas. `report` gets a line whenever the server keeps the client waiting, and when it is back.
    pub(crate) fn open_with(
        address: Address,
        token: Option<Token>,
        report: fn(&str),
    ) -> Result<Self> {
        let (mut driver, mut outage) = (Driver::new(address, token)?, OutageReporter::new(report));
        loop {
            outage.run_once(&mut driver, None)?;
            if let Some(board) = driver.session.feed.board().cloned() {
                let events = VecDeque::new();
                return Ok(Self { driver, board, events, fatal_disconnect: None, outage });
            }
            if let Some(disconnect) = driver.session.link.last_disconnect() {
                return Err(disconnect_error(disconnect, "cannot reach", driver.address()));
            }
        }
    }

    pub(crate) fn follow(&mut self) -> Result<()> {
        self.driver.session.follow();
        self.wait_until_current()?;
        self.events.clear();
        Ok(())
    }

    /// Waits until the copy is up to date, as it is not just after a reconnect.
    pub(crate) fn wait_until_current(&mut self) -> Result<()> {
        self.wait(Some(Moment::START), |client, _| client.session().is_current().then_some(()))
    }

    /// Returns the name that the server knows the player by.
    pub(crate) fn join_with(&mut self, credentials: Credentials) -> Result<String> {
        self.driver.play_as(credentials, Arrival::New)?;
        self.wait_until_joined()
    }

    pub(crate) fn set_wanted(&mut self, wanted: Wanted) {
        self.driver.session.subscriptions.set_wanted(wanted);
    }

    pub(crate) fn into_driver(self) -> Driver {
        self.driver
    }

    pub(crate) fn session(&self) -> &Session {
        &self.driver.session
    }

    pub(crate) fn now(&self) -> Moment {
        self.driver.now()
    }

    pub(crate) fn board(&self) -> &Board {
        &self.board
    }

    pub(crate) fn invitation(&self) -> Result<&Invitation> {
        self.session()
            .feed
            .invitation()
            .ok_or_else(|| Error::failed("the server has sent no invitation"))
    }

    pub(crate) fn loaded_canvas(&self) -> Result<&Canvas> {
        self.session().feed.canvas().ok_or_else(Error::canvas_changed)
    }

    pub(crate) fn locate(&self, x: u32, y: u32) -> Result<Position> {
        let size = self.board.size;
        size.locate(x, y).ok_or_else(|| Error::refused(Refusal::off_canvas(x, y, size)))
    }

    pub(crate) fn color_of(&self, index: ColorIndex) -> Color {
        Color { index: index.0, rgb: self.board.palette.swatch(index).rgb.0 }
    }

    /// A refusal is an error.
    pub(crate) fn ask(&mut self, query: Query) -> Result<Report> {
        self.driver.session.ask(query.clone());
        self.wait_for_answer(|_, event| match event? {
            SessionEvent::Replied(asked, report) if *asked == query => {
                Some(Error::check(report.clone()))
            }
            _ => None,
        })
    }

    /// Becomes the host. Returns false, and sends nothing, if the server is on another machine.
    pub(crate) fn unlock(&mut self, key: HostKey) -> Result<bool> {
        if !self.driver.offer_key(key) {
            return Ok(false);
        }
        self.wait_for_answer(|session, _| Some(session.host.verdict()?.map_err(Error::refused)))?;
        Ok(true)
    }

    /// Waits up to `timeout` for the answer to an admin command that has been sent.
    pub(crate) fn admin_answer(&mut self, timeout: Duration) -> Result<Option<AdminResult>> {
        let deadline = self.now() + timeout;
        self.wait(Some(deadline), |client, event| match event {
            Some(SessionEvent::AdminAnswered(outcome)) => Some(outcome.clone().map(Some)),
            Some(SessionEvent::Lost(disconnect)) => {
                let error = disconnect_error(disconnect, "lost", client.driver.address());
                Some(Err(
                    error.advise("`termplace history --orders` shows whether the command was done")
                ))
            }
            Some(_) => None,
            None => (client.now() >= deadline).then_some(Ok(None)),
        })?
    }

    pub(crate) fn token_files(&self) -> Result<TokenFiles> {
        TokenFiles::of(self.board.id)
    }

    /// Waits for the answer to a message that is not sent again, and so fails with the connection.
    fn wait_for_answer<T>(
        &mut self,
        answer: impl Fn(&Session, Option<&SessionEvent>) -> Option<Result<T>>,
    ) -> Result<T> {
        self.wait(None, |client, event| match event {
            Some(SessionEvent::Lost(disconnect)) => {
                Some(Err(disconnect_error(disconnect, "lost", client.driver.address())))
            }
            other => answer(client.session(), other),
        })?
    }

    /// Places a pixel on the player's next turn, also if another connection takes that one, but not in another round.
    pub(crate) fn place_in_turn(&mut self, x: u32, y: u32, color: Color) -> Result<Placement> {
        let round = self.board.round;
        loop {
            self.wait_for_turn()?;
            if self.board.round != round {
                return Err(Error::refused(Refusal::other_round()));
            }
            match self.place(x, y, color) {
                Err(error) if error.kind() == ErrorKind::Locked => {}
                outcome => return outcome,
            }
        }
    }

    pub(crate) fn driver(&mut self) -> &mut Driver {
        &mut self.driver
    }

    /// Lets a bot play until a standalone game ends, and returns that end. On a canvas it plays
    /// every round for as long as the server runs.
    pub(crate) fn play_quiz(&mut self, bot: &mut Bot) -> Result<QuizState> {
        let mut seen = None;
        loop {
            let due = bot.deadline();
            self.wait(due.or(Some(Moment::START)), |client, _| {
                let (session, is_due) =
                    (client.session(), due.is_some_and(|due| due <= client.now()));
                (is_due
                    || session.quiz.state() != seen.as_ref()
                    || session.final_refusal().is_some())
                .then_some(())
            })?;
            if let Some(why) = self.session().final_refusal() {
                return Err(Error::refused(why.clone()));
            }
            seen = self.session().quiz.state().cloned();
            let Some(state) = &seen else {
                bot.rest();
                continue;
            };
            if state.is_final() {
                return Ok(state.clone());
            }
            if let Some(quiz_move) = bot.poll_move(state, self.now()) {
                self.driver.session.make_move(quiz_move);
            }
        }
    }
}
