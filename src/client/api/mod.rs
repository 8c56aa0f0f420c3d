//! The public client, for bots and scripts.

mod commands;
mod outage;

use std::collections::VecDeque;
use std::time::Duration;

use outage::OutageReporter;

use super::edge::{Address, Credentials, Driver, Keyring, Naming};
use super::session::{Disconnect, JoinState, PlayerState, SessionEvent};
#[cfg(doc)]
use crate::error::ErrorKind;
use crate::error::{Context, Error, Result};
use crate::model::{
    Arrival, Board, ColorIndex, Moment, Name, Pixel, Reason, Request, Rgb, earliest, limits,
};
use crate::system;

/// How long a call keeps trying to get a lost connection back.
const RECONNECT_TIMEOUT: Duration = Duration::from_secs(30);

/// One of a canvas's colours.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Color {
    index: u8,
    rgb: [u8; 3],
}

impl Color {
    /// Its place in the palette, from 0.
    pub fn index(self) -> u8 {
        self.index
    }

    /// Its red, green and blue, in sRGB.
    pub fn rgb(self) -> [u8; 3] {
        self.rgb
    }
}

/// A change to the canvas.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Event {
    /// Somebody placed a pixel.
    #[non_exhaustive]
    Pixel {
        /// Its column, from 0 at the left.
        x: u32,
        /// Its row, from 0 at the top.
        y: u32,
        /// Its new colour.
        color: Color,
    },
    /// Changes were missed, so any pixel, and even the size, may be different now.
    Reloaded,
}

/// What came of a placement that was not refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Placement {
    /// The pixel is placed and stored, and a turn was spent.
    Placed,
    /// The pixel had that colour already. No turn was spent.
    Unchanged,
}

/// A connection to a termplace server, with a copy of its canvas.
///
/// Every call blocks, and the copy moves on only during calls that take `&mut self`. Those also get
/// a lost connection back, and fail if that takes over 30 seconds or the host stops the server. A
/// later call tries again.
pub struct Client {
    driver: Driver,
    /// A copy of the session's, which spares every getter the case of there being none yet.
    board: Board,
    events: VecDeque<Event>,
    /// A disconnect that no reconnect will mend. The next call that has to wait fails with it.
    fatal_disconnect: Option<Disconnect>,
    outage: OutageReporter,
}

impl Client {
    /// Connects to `HOST`, `HOST:PORT` or the URL of a server's page, and downloads the canvas. This creates no player.
    pub fn connect(address: &str) -> Result<Self> {
        let mut client = Self::open(address.parse::<Address>().or_bad_input(address)?)?;
        client.follow()?;
        Ok(client)
    }

    /// Becomes a player, and returns the name that the server knows it by: `name`, with a number
    /// added if somebody else has that.
    ///
    /// The player's token is kept in termplace's data folder, so the same name on the same machine
    /// is the same player, with the same cooldown. A client is one player for life.
    pub fn join(&mut self, name: &str) -> Result<String> {
        let name = name.parse::<Name>().map_err(Error::bad_input)?;
        match self.session().player() {
            None => {
                let keyring = Keyring::new(system::data_folder()?, Naming::Script(name));
                self.driver.play_as(Credentials::Stored(keyring), Arrival::New)?
            }
            Some(player) if player.identity().name.as_ref().map(Name::key) == Some(name.key()) => {}
            Some(player) => {
                return Err(Error::bad_input(format!("this client is {}", player.name())));
            }
        }
        self.wait_until_joined()
    }

    /// The canvas's width and height in pixels.
    pub fn size(&self) -> (u32, u32) {
        (self.board.size.width().into(), self.board.size.height().into())
    }

    /// The colours that the canvas allows, in order.
    pub fn palette(&self) -> Vec<Color> {
        self.board.palette.iter().map(|(index, _)| self.color_of(index)).collect()
    }

    /// Finds a colour by its name in any letter case, its index, or `#RRGGBB`.
    pub fn color(&self, name: &str) -> Result<Color> {
        self.board.palette.find(name).map(|index| self.color_of(index)).map_err(Error::bad_input)
    }

    /// The confirmed colour of a pixel, or `None` off the canvas.
    pub fn get(&self, x: u32, y: u32) -> Option<Color> {
        let index = self.session().feed.canvas()?.get(self.board.size.locate(x, y)?)?;
        Some(self.color_of(index))
    }

    /// Places a pixel, and returns once the server has stored it. However often the connection
    /// drops meanwhile, it is placed once.
    ///
    /// Without a turn this fails with [`ErrorKind::Locked`]. After [`ErrorKind::Failed`], the pixel
    /// may or may not have been placed.
    pub fn place(&mut self, x: u32, y: u32, color: Color) -> Result<Placement> {
        self.wait_until_joined()?;
        let pixel = Pixel { position: self.locate(x, y)?, color: self.index_of(color)? };
        let has_changed = self.request(Request::Place(pixel))?;
        Ok(if has_changed { Placement::Placed } else { Placement::Unchanged })
    }

    /// Waits until the player has a turn.
    pub fn wait_for_turn(&mut self) -> Result<()> {
        self.wait_until_joined()?;
        while let Some(left) = self.session().lock(self.driver.now()) {
            self.idle(left)?;
            self.wait_until_joined()?;
        }
        Ok(())
    }

    /// The next change since connecting, or `None` if `timeout` passes first. A timeout of zero
    /// takes only what has arrived, and [`Duration::MAX`] waits for ever.
    ///
    /// [`Client::get`] already reflects the change, and perhaps later ones.
    pub fn next_event(&mut self, timeout: Duration) -> Result<Option<Event>> {
        let deadline = self.driver.now() + timeout;
        if self.events.is_empty() {
            self.wait(Some(deadline), |client, _| {
                (!client.events.is_empty() || client.driver.now() >= deadline).then_some(())
            })?;
        }
        let event = self.events.pop_front();
        if event == Some(Event::Reloaded) {
            self.events.clear();
        }
        Ok(event)
    }
}

impl Client {
    /// Keeps up with the server until the player's turns change, or for `longest`.
    fn idle(&mut self, longest: Duration) -> Result<()> {
        let deadline = self.driver.now() + longest;
        let turns = |client: &Self| client.session().player().map(PlayerState::turns);
        let before = turns(self);
        self.wait(Some(deadline), |client, _| {
            (client.driver.now() >= deadline || turns(client) != before).then_some(())
        })
    }

    /// Returns whether it has changed anything. The player has to have joined.
    pub(crate) fn request(&mut self, request: Request) -> Result<bool> {
        self.driver.session.request(request);
        let answer = self.wait(None, |_, event| match event {
            Some(SessionEvent::Answered(_, outcome)) => Some(outcome.clone()),
            _ => None,
        });
        self.driver.session.abandon_request();
        answer?
    }

    pub(crate) fn wait_until_joined(&mut self) -> Result<String> {
        if !self.driver.is_playing() && self.session().player().is_none() {
            return Err(Error::bad_input("join before placing a pixel"));
        }
        self.wait(Some(Moment::START), |client, _| {
            let player = client.session().player()?;
            match player.join_state() {
                JoinState::NotJoined => None,
                JoinState::Joined => Some(Ok(player.name().to_string())),
                JoinState::Refused { why, .. } => Some(Err(Error::refused(why.clone()))),
            }
        })?
    }

    /// Runs the driver until `check` has a result. `check` is given each event and then `None`, and
    /// is called at `wake_at` if nothing happens sooner.
    fn wait<T>(
        &mut self,
        mut wake_at: Option<Moment>,
        mut check: impl FnMut(&Self, Option<&SessionEvent>) -> Option<T>,
    ) -> Result<T> {
        let mut give_up_at = None;
        loop {
            if let Some(disconnect) = self.fatal_disconnect.take() {
                return Err(disconnect_error(&disconnect, "lost", self.driver.address()));
            }
            self.outage.run_once(&mut self.driver, earliest([wake_at, give_up_at]))?;
            let now = self.driver.now();
            let mut result = None;
            self.refresh_board();
            while let Some(event) = self.driver.session.poll_event() {
                result = result.or_else(|| check(self, Some(&event)));
                self.record_event(event);
            }
            if let Some(result) = result.or_else(|| check(self, None)) {
                return Ok(result);
            }
            wake_at = wake_at.filter(|&at| at > now);
            give_up_at = self
                .session()
                .link
                .last_disconnect()
                .map(|_| give_up_at.unwrap_or(now + RECONNECT_TIMEOUT));
            if give_up_at.is_some_and(|at| at <= now) {
                self.fatal_disconnect = self.session().link.last_disconnect().cloned();
            }
        }
    }

    fn refresh_board(&mut self) {
        if let Some(board) = self.driver.session.feed.board().filter(|&board| *board != self.board)
        {
            self.board = board.clone();
        }
    }

    fn record_event(&mut self, event: SessionEvent) {
        match event {
            SessionEvent::Pixel(Pixel { position, color })
                if self.events.len() < limits::UNCOLLECTED_EVENTS =>
            {
                let (x, y) = (position.x.into(), position.y.into());
                self.events.push_back(Event::Pixel { x, y, color: self.color_of(color) });
            }
            SessionEvent::Pixel(_) | SessionEvent::Reloaded => {
                self.events = [Event::Reloaded].into()
            }
            SessionEvent::Lost(Disconnect::Goodbye(why))
                if why.is_final() || matches!(why.reason, Reason::Stopping | Reason::Version) =>
            {
                self.fatal_disconnect = Some(Disconnect::Goodbye(why));
            }
            _ => {}
        }
    }

    /// A colour from another canvas's palette is not taken for whatever has its index here.
    fn index_of(&self, color: Color) -> Result<ColorIndex> {
        let index = ColorIndex(color.index);
        if self.board.palette.contains(index) && self.color_of(index) == color {
            return Ok(index);
        }
        Err(Error::bad_input(format!("this canvas has no colour {}", Rgb(color.rgb))))
    }
}

fn disconnect_error(disconnect: &Disconnect, verb: &str, address: &Address) -> Error {
    match disconnect {
        Disconnect::Goodbye(refusal) => Error::refused(refusal.clone()),
        Disconnect::Broken(why) => Error::failed(format!("{verb} {address}: {why}")),
    }
}
