//! Runs a [`Session`] on a real socket.

use std::io::{self, ErrorKind, Read, Write};
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use mio::net::TcpStream;
use mio::{Events, Interest, Poll, Waker};
use tracing::debug;

use super::address::Address;
use super::dial::dial;
use super::keyring::Credentials;
use super::pins::Pins;
use super::token_files::TokenFiles;
use crate::client::session::{Disconnect, Identity, Session};
use crate::error::{Context, Result};
use crate::model::{Arrival, HostKey, Moment, Token, earliest};
use crate::secrets;
use crate::system::{self, Clock};
use crate::tls::TlsStream;

const SOCKET: mio::Token = mio::Token(0);
const WAKER: mio::Token = mio::Token(1);
/// One call of `run_once` reads this often at most, so that a flood of deltas never keeps the caller waiting.
const READS: usize = 16;
const READ_BYTES: usize = 16 << 10;

type Dialed = std::result::Result<TlsStream<std::net::TcpStream>, Disconnect>;

pub struct Driver {
    pub session: Session,
    address: Address,
    clock: Clock,
    credentials: Option<Credentials>,
    arrival: Arrival,
    /// A token from elsewhere than the data folder, for the gate of the first canvas that is met.
    given_token: Option<Token>,
    host_key: Option<HostKey>,
    /// The server's port, while it is on this machine.
    local_port: Option<u16>,
    poll: Poll,
    events: Events,
    waker: Arc<Waker>,
    dialer: (Sender<Dialed>, Receiver<Dialed>),
    socket: Option<TlsStream<TcpStream>>,
    pins: Pins,
    /// mio reports readiness once, so this holds until a read says that the socket is empty.
    readable: bool,
    /// Room to write is asked for only while a write is held up. On Windows mio would report it
    /// again after every read that finds nothing, and an idle client would never sleep.
    interest: Interest,
    buffer: Vec<u8>,
}

impl Driver {
    pub fn new(address: Address, given_token: Option<Token>) -> Result<Self> {
        let poll = Poll::new().or_failed("cannot start the client")?;
        let waker = Waker::new(poll.registry(), WAKER).or_failed("cannot start the client")?;
        Ok(Self {
            session: Session::new(system::random_u64()?),
            address,
            clock: Clock::start(),
            credentials: None,
            arrival: Arrival::New,
            given_token,
            host_key: None,
            local_port: None,
            poll,
            events: Events::with_capacity(4),
            waker: Arc::new(waker),
            dialer: mpsc::channel(),
            socket: None,
            pins: Pins::new(system::data_folder().ok()),
            readable: false,
            interest: Interest::READABLE,
            buffer: vec![0; READ_BYTES],
        })
    }

    pub fn address(&self) -> &Address {
        &self.address
    }

    pub fn now(&self) -> Moment {
        self.clock.moment()
    }

    /// Lets any thread make [`Self::run_once`] return early.
    pub fn waker(&self) -> Arc<Waker> {
        Arc::clone(&self.waker)
    }

    /// Joins whichever canvas is at the address, as the player that the credentials give for it.
    pub fn play_as(&mut self, credentials: Credentials, arrival: Arrival) -> Result<()> {
        (self.credentials, self.arrival) = (Some(credentials), arrival);
        self.join_if_needed()
    }

    /// Asks to be the host, of any server that is on this machine. Returns whether this one is.
    pub fn offer_key(&mut self, key: HostKey) -> bool {
        self.host_key = Some(key);
        self.session.set_host_key(self.host_key.zip(self.local_port));
        self.local_port.is_some()
    }

    pub fn is_playing(&self) -> bool {
        self.credentials.is_some()
    }

    /// Sends what is queued, waits for something to happen or for `deadline`, and handles it.
    pub fn run_once(&mut self, deadline: Option<Moment>) -> Result<()> {
        self.dial()?;
        self.write();
        let has_work = self.readable || self.session.has_events();
        self.wait(earliest([deadline, has_work.then_some(Moment::START)]))?;
        self.finish_dialing();
        self.read();
        self.session.handle_time(self.now());
        self.knock_if_needed();
        self.join_if_needed()?;
        self.file_new_name();
        self.write();
        if !self.session.link.is_connected() {
            (self.socket, self.readable) = (None, false);
        }
        Ok(())
    }

    fn wait(&mut self, deadline: Option<Moment>) -> Result<()> {
        let timeout = self.clock.until(earliest([deadline, self.session.deadline()]));
        match self.poll.poll(&mut self.events, timeout) {
            // A process that is continued after a stop comes here, with input that it has not seen.
            Err(error) if error.kind() == ErrorKind::Interrupted => {
                self.readable = self.socket.is_some();
            }
            Err(error) => return Err(error).or_failed("cannot wait for the network"),
            Ok(()) => self.readable |= self.events.iter().any(|event| event.token() == SOCKET),
        }
        Ok(())
    }

    /// Looking up a name, connecting and the handshake all block, so a thread does them.
    fn dial(&mut self) -> Result<()> {
        if self.session.poll_dial(self.now()) {
            debug!(address = %self.address, "connecting");
            let (address, done, waker) =
                (self.address.clone(), self.dialer.0.clone(), self.waker());
            let run = move || done.send(dial(&address)).map(|()| waker.wake().ok()).ok();
            thread::Builder::new().spawn(run).or_failed("cannot start connecting")?;
        }
        Ok(())
    }

    fn finish_dialing(&mut self) {
        let Ok(dialed) = self.dialer.1.try_recv() else { return };
        match dialed.and_then(|stream| {
            self.register_socket(stream).map_err(|error| Disconnect::Broken(error.to_string()))
        }) {
            Ok(()) => self.session.handle_connected(self.now()),
            Err(why) => self.session.handle_closed(why, self.now()),
        }
    }

    fn register_socket(
        &mut self,
        TlsStream { socket, tls }: TlsStream<std::net::TcpStream>,
    ) -> io::Result<()> {
        socket.set_nonblocking(true)?;
        let (local, remote) = (socket.local_addr()?, socket.peer_addr()?);
        self.local_port = system::is_same_machine(local, remote).then_some(remote.port());
        self.session.set_host_key(self.host_key.zip(self.local_port));
        let stream = self.socket.insert(TlsStream { socket: TcpStream::from_std(socket), tls });
        self.interest = Interest::READABLE;
        self.poll.registry().register(&mut stream.socket, SOCKET, self.interest)
    }

    /// Offers all that may let this machine in, but nothing that it has learnt for another canvas.
    fn knock_if_needed(&mut self) {
        let Some((canvas, run)) = self.session.link.poll_gate() else { return };
        let session =
            Some(&self.session).filter(|it| it.feed.board().is_none_or(|it| it.id == canvas));
        let learnt_key = session.and_then(|it| it.feed.invitation()).map(|it| it.key.to_string());
        let keys = self.address.invite_key().map(str::to_owned).into_iter().chain(learnt_key);
        let proof =
            self.local_port.and_then(|port| Some(secrets::load_host_key().ok()?.proof(run, port)));
        let own =
            session.and_then(|it| it.player().map(|it| it.identity().token).or(self.given_token));
        let stored = TokenFiles::of(canvas).map(|files| files.all()).unwrap_or_default();
        self.session
            .link
            .knock(keys.collect(), proof.into_iter().chain(own).chain(stored).collect());
    }

    fn join_if_needed(&mut self) -> Result<()> {
        if let (Some(credentials), Some(board), None) =
            (&mut self.credentials, self.session.feed.board(), self.session.player())
        {
            let identity = credentials.claim(board.id)?;
            self.session.join(Identity { arrival: self.arrival.clone(), ..identity });
        }
        Ok(())
    }

    /// A person who has corrected their name, or has typed a link code, gives the new name next time.
    fn file_new_name(&mut self) {
        if let (Some(Credentials::Stored(keyring)), Some(board), Some(player), Arrival::Ask) =
            (&mut self.credentials, self.session.feed.board(), self.session.player(), &self.arrival)
            && self.session.is_joined()
        {
            keyring.add_name(board.id, player.name(), player.identity().token);
        }
    }

    fn read(&mut self) {
        let Self { socket: Some(stream), session, pins, buffer, .. } = self else { return };
        let now = self.clock.moment();
        for _ in 0..READS {
            if !self.readable || !session.link.is_connected() {
                return;
            }
            let count = match stream.read(buffer).map_err(|error| error.kind()) {
                Err(ErrorKind::WouldBlock) => return self.readable = false,
                Err(ErrorKind::Interrupted) => 0,
                Ok(0) | Err(_) => return session.handle_closed("the connection was cut", now),
                Ok(count) => count,
            };
            let certificate = stream.tls.peer_certificates().and_then(<[_]>::first);
            let check = |canvas| pins.check(canvas, certificate.map_or(&[], |it| it));
            session.handle_unchecked_bytes(&buffer[..count], check, now);
        }
    }

    fn write(&mut self) {
        let (Some(stream), link) = (&mut self.socket, &mut self.session.link) else { return };
        let mut written = stream.flush();
        while written.is_ok() && !link.outgoing().is_empty() {
            written = stream.write(link.outgoing()).and_then(|count| {
                link.handle_sent(count, self.clock.moment());
                stream.flush()
            });
        }
        let interest = match written.map_err(|error| error.kind()) {
            Ok(()) => Interest::READABLE,
            Err(ErrorKind::WouldBlock) => Interest::READABLE | Interest::WRITABLE,
            // A read tells why, and first yields any goodbye.
            Err(_) => return self.readable = true,
        };
        if std::mem::replace(&mut self.interest, interest) != interest
            && let Err(error) =
                self.poll.registry().reregister(&mut stream.socket, SOCKET, interest)
        {
            self.session.handle_closed(error.to_string().as_str(), self.clock.moment());
        }
    }
}

#[cfg(test)]
mod tests {
    use std::net::TcpListener;
    use std::time::Duration;

    use super::*;
    use crate::tls;

    /// A driver that has just connected, and the other end of its socket, which says nothing.
    fn connect() -> (Driver, std::net::TcpStream) {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let mut driver = Driver::new(listener.local_addr().unwrap().into(), None).unwrap();
        let server = thread::spawn(move || {
            let config = tls::server_config(tls::generate_key().unwrap()).unwrap();
            let mut socket = listener.accept().unwrap().0;
            rustls::ServerConnection::new(config).unwrap().complete_io(&mut socket).unwrap();
            socket
        });
        while driver.socket.is_none() {
            driver.run_once(Some(driver.now() + Duration::from_millis(10))).unwrap();
        }
        (driver, server.join().unwrap())
    }

    #[test]
    fn a_quiet_socket_does_not_wake_the_client() {
        let (mut driver, _server) = connect();
        for _ in 0..5 {
            driver.run_once(Some(driver.now() + Duration::from_millis(10))).unwrap();
            assert!(driver.events.iter().all(|event| event.token() != SOCKET));
        }
    }

    #[test]
    fn a_write_that_was_held_up_goes_on_when_there_is_room() {
        let (mut driver, mut server) = connect();
        while driver.interest == Interest::READABLE {
            while driver.socket.as_mut().unwrap().write(&[0; READ_BYTES]).is_ok() {}
            driver.session.handle_connected(driver.now());
            driver.write();
        }
        assert!(!driver.session.link.outgoing().is_empty());

        thread::spawn(move || io::copy(&mut server, &mut io::sink()));
        while !driver.events.iter().any(|event| event.token() == SOCKET && event.is_writable()) {
            driver.wait(None).unwrap();
            assert!(!driver.events.is_empty(), "the session's deadline came first");
        }
        driver.write();
        assert!(driver.session.link.outgoing().is_empty());
        assert_eq!(driver.interest, Interest::READABLE);
    }
}
