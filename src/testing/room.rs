//! A real server, store and sessions, joined by perfect pipes, on a clock that the test moves.

use std::collections::VecDeque;
use std::net::{IpAddr, Ipv4Addr};

use crate::client::{Identity, Session, SessionEvent};
use crate::error::Result;
use crate::model::{
    AdminCommand, AdminResult, CanvasKey, Invitation, Name, Now, Pixel, Request, RunId, Token,
};
use crate::server::{Action, ConnectionId, Flushed, Job, Peer, Policy, Server};
use crate::store::{CanvasOptions, Store};

pub struct Room {
    server: Server,
    pub store: Store,
    jobs: VecDeque<Job>,
    clients: Vec<(Session, Option<ConnectionId>)>,
    now_ms: u64,
    /// While set, the store does nothing.
    pub disk_stalled: bool,
    /// While set, no bytes pass and nobody connects.
    pub unplugged: bool,
    /// Where the next connections come from.
    pub address: IpAddr,
    /// All that the first client has heard, and has said.
    pub tapped: [Vec<u8>; 2],
}

impl Room {
    pub fn new(options: &CanvasOptions) -> Self {
        let (store, mut saved) =
            Store::temporary(options, &CanvasKey::example(1), Now::at_ms(0)).unwrap();
        saved.invite_key = Default::default();
        let policy = Policy::example(RunId(1));
        let (server, jobs, clients) =
            (Server::new(saved, policy, RunId(1)), VecDeque::new(), Vec::new());
        Self {
            server,
            store,
            jobs,
            clients,
            now_ms: 0,
            disk_stalled: false,
            unplugged: false,
            address: Ipv4Addr::LOCALHOST.into(),
            tapped: Default::default(),
        }
    }

    pub fn now(&self) -> Now {
        Now::at_ms(self.now_ms)
    }

    /// Adds a client that only follows, and returns its index.
    pub fn watcher(&mut self) -> usize {
        let mut session = Session::new(self.clients.len() as u64);
        session.follow();
        self.add(session)
    }

    pub fn add(&mut self, session: Session) -> usize {
        self.clients.push((session, None));
        self.settle();
        self.clients.len() - 1
    }

    pub fn player(&mut self, name: &str) -> usize {
        let client = self.watcher();
        let token = Token([client as u8; 32]);
        self.session_mut(client).join(Identity::named(Name::lossy(name), token));
        self.settle();
        client
    }

    pub fn session(&self, client: usize) -> &Session {
        &self.clients[client].0
    }

    pub fn session_mut(&mut self, client: usize) -> &mut Session {
        &mut self.clients[client].0
    }

    pub fn place(&mut self, client: usize, pixel: Pixel) {
        assert!(self.session_mut(client).request(Request::Place(pixel)));
        self.settle();
    }

    /// Ends a client's connection, and leaves a watcher in its place.
    pub fn quit(&mut self, client: usize) {
        self.clients[client].0 = Session::new(0);
        self.settle();
    }

    pub fn make_host(&mut self, client: usize) {
        self.session_mut(client).set_host_key(Some((Policy::EXAMPLE_KEY, 0)));
        self.settle();
    }

    /// Sends an admin command from a new client, and returns the answer.
    pub fn admin(&mut self, command: AdminCommand) -> Result<AdminResult> {
        let usual_address = std::mem::replace(&mut self.address, Ipv4Addr::LOCALHOST.into());
        let host = self.add(Session::new(0));
        self.address = usual_address;
        self.make_host(host);
        self.session_mut(host).admin(command);
        self.settle();
        match self.session_mut(host).poll_event() {
            Some(SessionEvent::AdminAnswered(outcome)) => outcome,
            other => panic!("{other:?}"),
        }
    }

    pub fn set_invitation(&mut self, invitation: Invitation) {
        self.server.set_invitation(invitation, self.now());
        self.settle();
    }

    pub fn pass_ms(&mut self, ms: u64) {
        let end_ms = self.now_ms + ms;
        while self.now_ms < end_ms {
            self.now_ms = end_ms.min(self.now_ms + 250);
            self.settle();
        }
    }

    /// Moves bytes and runs jobs until nothing more happens without time passing.
    pub fn settle(&mut self) {
        let now = self.now();
        loop {
            self.server.handle_time(now);
            for (session, _) in &mut self.clients {
                session.handle_time(now.moment);
            }
            if !(self.run_job(now) | (!self.unplugged && self.upload(now) | self.download(now))) {
                return;
            }
        }
    }

    /// Lets a stalled disk do some jobs.
    pub fn run_jobs(&mut self, count: usize) {
        for _ in 0..count {
            self.disk_stalled = false;
            self.run_job(self.now());
            self.disk_stalled = true;
            self.settle();
        }
    }

    fn run_job(&mut self, now: Now) -> bool {
        while let Some(action) = self.server.poll_action() {
            if let Action::Start(job) = action {
                self.jobs.push_back(job);
            }
        }
        let Some(job) = (!self.disk_stalled).then(|| self.jobs.pop_front()).flatten() else {
            return false;
        };
        self.server.handle_job_result(job.run(&mut self.store), now);
        true
    }

    fn upload(&mut self, now: Now) -> bool {
        let mut moved = false;
        for (index, (session, connection)) in self.clients.iter_mut().enumerate() {
            if let Some(lost) = connection.take_if(|_| !session.link.is_connected()) {
                self.server.handle_disconnect(lost, now);
            }
            if session.poll_dial(now.moment) {
                let peer = Peer::on_socket(self.address, self.address.is_loopback());
                *connection = Some(self.server.handle_connect(peer, now));
                session.handle_connected(now.moment);
            }
            if let Some(id) = connection.filter(|_| !session.link.outgoing().is_empty()) {
                self.tapped[1].extend(session.link.outgoing().iter().filter(|_| index == 0));
                self.server.handle_bytes(id, session.link.outgoing(), now);
                session.link.handle_sent(session.link.outgoing().len(), now.moment);
                moved = true;
            }
        }
        moved
    }

    fn download(&mut self, now: Now) -> bool {
        let Some(id) = self.server.poll_flush(now.moment) else { return false };
        let mut bytes = Vec::new();
        let flushed = self.server.flush(id, &mut bytes);
        self.tapped[0].extend(bytes.iter().filter(|_| self.clients[0].1 == Some(id)));
        let (session, _) = self.clients.iter_mut().find(|(_, it)| *it == Some(id)).unwrap();
        session.handle_bytes(&bytes, now.moment);
        if flushed == Flushed::Close && session.link.is_connected() {
            session.handle_closed("the connection was cut", now.moment);
        }
        true
    }
}
