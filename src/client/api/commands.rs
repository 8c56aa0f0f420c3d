//! What the commands need beyond the public API.

use std::collections::VecDeque;
use std::path::PathBuf;
use std::time::Duration;

use super::outage::OutageReporter;
use super::{Client, Color, Placement, disconnect_error};
use crate::client::edge::{Address, Credentials, Driver, Keyring};
use crate::client::session::{Session, SessionEvent};
use crate::client::subscriptions::Wanted;
use crate::error::{Error, ErrorKind, Result};
use crate::model::{
    AdminResult, Authorship, Board, Canvas, ColorIndex, HostKey, Moment, Name, Pixel, PlayerInfo,
    Position, QuizState, Refusal, Standings, limits,
};
use crate::quiz::Bot;
use crate::system;

impl Client {
    /// Connects, without the canvas. Unlike a later loss, a failure here is final.
    pub(crate) fn open(address: Address) -> Result<Self> {
        Self::open_reporting(address, |_| {})
    }

    /// `report` gets a line whenever the server keeps the client waiting, and when it is back.
    pub(crate) fn open_reporting(address: Address, report: fn(&str)) -> Result<Self> {
        let (mut driver, mut outage) = (Driver::new(address)?, OutageReporter::new(report));
        loop {
            outage.run_once(&mut driver, None)?;
            if let Some(board) = driver.session.board().cloned() {
                let events = VecDeque::new();
                return Ok(Self { driver, board, events, fatal_disconnect: None, outage });
            }
            if let Some(disconnect) = driver.session.last_disconnect() {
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
        self.driver.play_as(credentials)?;
        self.wait_until_joined()
    }

    pub(crate) fn set_wanted(&mut self, wanted: Wanted) {
        self.driver.session.set_wanted(wanted);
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

    pub(crate) fn loaded_canvas(&self) -> Result<&Canvas> {
        self.session().canvas().ok_or_else(Error::canvas_changed)
    }

    pub(crate) fn locate(&self, x: u32, y: u32) -> Result<Position> {
        let size = self.board.size;
        size.locate(x, y).ok_or_else(|| Error::refused(Refusal::off_canvas(x, y, size)))
    }

    pub(crate) fn color_of(&self, index: ColorIndex) -> Color {
        Color { index: index.0, rgb: self.board.palette.swatch(index).rgb.0 }
    }

    pub(crate) fn inspect(&mut self, position: Position) -> Result<(Pixel, Option<Authorship>)> {
        self.driver.session.inspect(position);
        self.wait_for_answer(|event| match event {
            SessionEvent::Inspected(found) => Some(found.clone()),
            _ => None,
        })
    }

    /// Returns whether the server is on this machine. If it is not, nothing is sent.
    pub(crate) fn offer_key(&mut self, key: HostKey) -> bool {
        self.driver.offer_key(key)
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

    pub(crate) fn roster_page(&mut self, skipped: u32) -> Result<Vec<PlayerInfo>> {
        self.driver.session.ask_roster(skipped);
        self.wait_for_answer(|event| match event {
            SessionEvent::Roster(page) => Some(Ok(page.clone())),
            SessionEvent::AdminAnswered(Err(error)) => Some(Err(error.clone())),
            _ => None,
        })
    }

    pub(crate) fn standings(&mut self, round: Option<u32>) -> Result<Standings> {
        let mut all = Standings::default();
        for page in 0..=(limits::PLAYERS / limits::ROSTER_PAGE) as u32 {
            // A round that ends meanwhile is still the one that is read.
            self.driver
                .session
                .ask_standings(if page == 0 { round } else { Some(all.round) }, page);
            // An older server skips the question, which shows when it answers the next one.
            if page == 0 {
                self.driver.session.inspect(Position::default());
            }
            let answer = self.wait_for_answer(|event| match event {
                SessionEvent::Standings(answer) => Some(answer.clone()),
                SessionEvent::Inspected(_) if page == 0 => Some(Err(Error::failed(
                    "the server is older than this command; give its file with --file",
                ))),
                _ => None,
            })?;
            if all.add_page(answer) {
                break;
            }
        }
        Ok(all)
    }

    /// The file that has the server's canvas, if there is one on this machine.
    pub(crate) fn canvas_file(&mut self) -> Result<Option<PathBuf>> {
        self.driver.session.ask_file();
        let deadline = self.now() + limits::HANDSHAKE;
        self.wait(Some(deadline), |client, event| match event {
            Some(SessionEvent::File(path)) => Some(path.as_ref().map(PathBuf::from)),
            _ => (client.now() >= deadline).then_some(None),
        })
    }

    /// Whether this machine has played as `name` here, so that joining makes no new player.
    pub(crate) fn has_identity(&self, name: &Name) -> bool {
        system::data_folder().is_ok_and(|folder| Keyring::has(&folder, self.board.id, name))
    }

    /// Waits for the answer to a message that is not sent again, and so fails with the connection.
    fn wait_for_answer<T>(
        &mut self,
        answer: impl Fn(&SessionEvent) -> Option<Result<T>>,
    ) -> Result<T> {
        self.wait(None, |client, event| match event? {
            SessionEvent::Lost(disconnect) => {
                Some(Err(disconnect_error(disconnect, "lost", client.driver.address())))
            }
            other => answer(other),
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
                (is_due || session.quiz() != seen.as_ref() || session.final_refusal().is_some())
                    .then_some(())
            })?;
            if let Some(why) = self.session().final_refusal() {
                return Err(Error::refused(why.clone()));
            }
            seen = self.session().quiz().cloned();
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
