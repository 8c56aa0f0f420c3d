//! One guest at play: their session, their screen, and their share of the gateway's thread.

use std::net::IpAddr;
use std::sync::Arc;
use std::time::Duration;

use russh::server::Msg;
use russh::{Channel, ChannelMsg, ChannelReadHalf, ChannelWriteHalf};
use tokio::sync::mpsc;
use tokio::time::{sleep, timeout};
use tracing::info;

use super::login::ShellRequest;
use super::memories::{Memories, Visit};
use crate::client::{Disconnect, Identity, PlayerState, Session, SessionEvent};
use crate::error::{Error, Result};
use crate::gateway::connection::GuestConnection;
use crate::gateway::mirror::{Mirror, MirrorEvent, Subscription};
use crate::gateway::state::GatewayState;
use crate::gateway::timer::sleep_until;
use crate::model::{InviteKey, LinkCode, Moment, Name, Reason, Token, earliest};
use crate::quiz::QuizEvent;
use crate::server::{Peer, Transport};
use crate::system::{self, Clock};
use crate::tui::device_attributes::{self, ANSWER_TIMEOUT, AnswerScanner};
use crate::tui::{RemoteTerminal, ViewContext};

const FRAME_INTERVAL: Duration = Duration::from_millis(25);
/// A guest's input is handled for this long at a time.
const INPUT_SLICE: Duration = Duration::from_millis(2);
/// After any work a guest pauses this many times as long, so that none can take the whole thread.
const PAUSE_FACTOR: u32 = 4;
const GOODBYE_TIMEOUT: Duration = ANSWER_TIMEOUT.saturating_add(Duration::from_secs(1));

pub async fn run(
    channel: Channel<Msg>,
    request: ShellRequest,
    address: IpAddr,
    shared: &Arc<GatewayState>,
    memories: &Memories,
) {
    let ShellRequest { user, key, size, display } = request;
    let peer = Peer { is_secure: key.is_some(), ..Peer::new(address, Transport::Ssh) };
    info!(size = %size.cells, has_key = peer.is_secure, "a guest opened a terminal");
    let (mut input, output) = channel.split();
    // A frame is drawn only when there is room for it here, so a frozen guest costs nothing.
    let (frames, queued) = mpsc::channel(1);
    let mut visit = Visit { memories, key, terminal: None };
    let play = async {
        let mirror = shared.mirror().await.ok_or_else(|| Error::failed("the server is full"))?;
        let mut session = Session::in_process(system::random_u64()?);
        session.quiz.relay_pings();
        session.compete(true);
        // A guest with no key has a token for this visit alone.
        let token = key.map_or_else(system::random_token, Ok)?;
        let (identity, key) = read_user(&user, token);
        session.join(identity);
        session.handle_connected(shared.clock.moment());
        let mut connection = GuestConnection::open(&shared.connector, peer);
        wait_for_welcome(&mut connection, &mut session, (key, token), shared.clock).await?;
        let subscription = mirror.subscribe();
        let remote = visit.terminal.insert(RemoteTerminal::new(
            size,
            display,
            memories.get(token),
            view_context(&session, &mirror.session(), shared.clock.moment()),
        ));
        let guest = Guest {
            shared,
            mirror: &mirror,
            subscription,
            connection,
            session,
            remote,
            has_key: peer.is_secure,
            frame_at: Some(Moment::START),
            last_frame: Moment::START,
        };
        guest.play(&mut input, frames).await
    };
    let mut write = std::pin::pin!(write_frames(queued, &output));
    let outcome = tokio::select! {
        outcome = play => outcome,
        () = &mut write => return,
    };
    let restore = visit.terminal.as_ref().map(RemoteTerminal::restore).unwrap_or_default();
    let answers =
        1 + usize::from(visit.terminal.as_ref().is_some_and(RemoteTerminal::awaits_attributes));
    drop(visit);
    let farewell = async {
        write.await;
        say_goodbye(outcome, restore, &output).await
    };
    let leave = async {
        // Input is read all the while, since unread input would hold up the goodbye.
        _ = tokio::join!(farewell, timeout(ANSWER_TIMEOUT, discard_until_answer(input, answers)));
        output.close().await
    };
    timeout(GOODBYE_TIMEOUT, leave).await.ok();
}

/// The user is a link code, or a name with perhaps `+` and the invitation's key. Also returns the code or the key.
fn read_user(user: &str, token: Token) -> (Identity, Option<&str>) {
    if user.contains('-') && LinkCode::parse(user).is_some() {
        return (Identity::linking(user, token), Some(user));
    }
    let (name, key) = user.rsplit_once('+').filter(|it| InviteKey::parse(it.1).is_some()).unzip();
    (Identity::of_person(Name::lossy(name.unwrap_or(user)), token), key)
}

/// The guest is shown nothing of the mirror until the server has let them in.
async fn wait_for_welcome(
    connection: &mut GuestConnection,
    session: &mut Session,
    (key, token): (Option<&str>, Token),
    clock: Clock,
) -> Result<()> {
    loop {
        connection.exchange(session, clock.moment());
        if session.link.poll_gate().is_some() {
            session.link.knock(Vec::from_iter(key.map(Into::into)), vec![token]);
            connection.flush(session, clock.moment());
        }
        match session.link.last_disconnect() {
            Some(Disconnect::Goodbye(why)) if why.reason == Reason::Uninvited => {
                let advice = "with the key at its end, log in as NAME+KEY";
                return Err(Error::refused(why.clone()).advise(advice));
            }
            Some(disconnect) => return Err(disconnect.to_error()),
            None if session.link.is_up() => return Ok(()),
            None => connection.ready().await,
        }
    }
}

async fn write_frames(mut frames: mpsc::Receiver<Vec<u8>>, output: &ChannelWriteHalf<Msg>) {
    while let Some(frame) = frames.recv().await
        && output.data_bytes(frame).await.is_ok()
    {}
}

async fn say_goodbye(
    outcome: Result<Vec<String>>,
    restore: String,
    output: &ChannelWriteHalf<Msg>,
) -> std::result::Result<(), russh::Error> {
    let code = outcome.as_ref().map_or_else(Error::exit_code, |_| 0);
    let lines = outcome.unwrap_or_else(|error| vec![format!("termplace: {error}")]);
    output.data_bytes(restore + device_attributes::QUERY).await?;
    for line in lines {
        output.data_bytes(line + "\r\n").await?;
    }
    output.exit_status(code.into()).await
}

/// While the channel is open, the guest's `ssh` sends late mouse reports here, not to their shell.
async fn discard_until_answer(mut input: ChannelReadHalf, answers: usize) {
    let mut scanner = AnswerScanner::expecting(answers);
    while let Some(message) = input.wait().await {
        if matches!(message, ChannelMsg::Data { data } if scanner.scan(&data)) {
            return;
        }
    }
}

struct Guest<'a> {
    shared: &'a GatewayState,
    mirror: &'a Mirror,
    subscription: Subscription,
    connection: GuestConnection,
    session: Session,
    remote: &'a mut RemoteTerminal,
    has_key: bool,
    /// When the screen is next out of date.
    frame_at: Option<Moment>,
    last_frame: Moment,
}

impl Guest<'_> {
    /// Returns what to leave on the guest's screen.
    async fn play(
        mut self,
        input: &mut ChannelReadHalf,
        frames: mpsc::Sender<Vec<u8>>,
    ) -> Result<Vec<String>> {
        let (mut received_event, mut spent_receiving) = (None, Duration::ZERO);
        loop {
            let from_server = self.read_from_server().await;
            let start = self.now();
            self.catch_up(from_server, received_event.take());
            if let Some(outcome) = self.outcome() {
                return outcome;
            }
            if self.frame_at.is_some_and(|at| at <= self.now())
                && let Ok(room) = frames.try_reserve()
            {
                room.send(self.draw());
            }
            self.connection.flush(&mut self.session, start);
            let spent = self.now().since(start) + std::mem::take(&mut spent_receiving);
            if spent * 2 > INPUT_SLICE {
                sleep(spent * PAUSE_FACTOR).await;
            }
            let (is_busy, is_blocked) = (self.remote.is_busy(), frames.capacity() == 0);
            let deadline = earliest([
                is_busy.then_some(start),
                self.frame_at.filter(|_| !is_blocked),
                self.session.deadline(),
            ]);
            tokio::select! {
                message = input.wait(), if !is_busy => {
                    let received_at = self.now();
                    if !self.receive(message) {
                        return Ok(Vec::new());
                    }
                    spent_receiving = self.now().since(received_at);
                }
                event = self.subscription.next() => received_event = Some(event),
                () = self.connection.ready() => {}
                _ = frames.reserve(), if is_blocked => continue,
                () = sleep_until(self.shared.clock, deadline) => {}
            }
            self.frame_at = earliest([self.frame_at, Some(self.last_frame + FRAME_INTERVAL)]);
        }
    }

    /// Returns whether the guest is still there.
    fn receive(&mut self, message: Option<ChannelMsg>) -> bool {
        let now = self.now();
        match message {
            Some(ChannelMsg::Data { data }) => {
                self.remote.handle_bytes(&data, &mut self.session, now)
            }
            Some(ChannelMsg::WindowChange { col_width, row_height, pix_width, pix_height }) => {
                self.remote.handle_resize(RemoteTerminal::window(
                    (col_width, row_height),
                    (pix_width, pix_height),
                ))
            }
            Some(ChannelMsg::Eof | ChannelMsg::Close) | None => return false,
            Some(_) => {}
        }
        true
    }

    fn now(&self) -> Moment {
        self.shared.clock.moment()
    }

    /// What may hold an answer is kept back until the mirror has the answer's pixel.
    async fn read_from_server(&mut self) -> (Vec<u8>, bool) {
        let (bytes, is_open) = self.connection.read();
        let awaits_answer = self.session.player().and_then(PlayerState::pending).is_some();
        if awaits_answer && is_open && !bytes.is_empty() {
            self.mirror.wait_until_at(self.shared.connector.position()).await;
        }
        (bytes, is_open)
    }

    /// Takes in the mirror's events, then the server's messages, and a slice of the guest's input.
    fn catch_up(&mut self, from_server: (Vec<u8>, bool), received_event: Option<MirrorEvent>) {
        let (now, follower) = (self.now(), self.mirror.session());
        self.connection.deliver(from_server, &mut self.session, now);
        let mut events = Vec::new();
        for event in
            received_event.into_iter().chain(std::iter::from_fn(|| self.subscription.try_next()))
        {
            match event {
                MirrorEvent::Pixels(pixels) => {
                    events.extend(pixels.iter().copied().map(SessionEvent::Pixel))
                }
                MirrorEvent::Reloaded => events.push(SessionEvent::Reloaded),
                MirrorEvent::Changed => {}
            }
        }
        events.extend(std::iter::from_fn(|| self.session.poll_event()));
        for event in events {
            match event {
                SessionEvent::Pixel(it) => {
                    self.session.subscriptions.handle_repainted(Some(it.position))
                }
                SessionEvent::Reloaded => self.session.subscriptions.handle_repainted(None),
                _ => {}
            }
            self.remote.handle_event(&event, view_context(&self.session, &follower, now));
        }
        loop {
            self.remote.step(view_context(&self.session, &follower, now));
            self.remote.send_queued(&mut self.session, now);
            if !self.remote.is_busy() || self.now().since(now) >= INPUT_SLICE {
                return;
            }
        }
    }

    fn draw(&mut self) -> Vec<u8> {
        let (now, follower) = (self.now(), self.mirror.session());
        let view_context = view_context(&self.session, &follower, now);
        let frame = self.remote.frame(view_context);
        (self.frame_at, self.last_frame) = (self.remote.deadline(view_context), now);
        self.remote.send_queued(&mut self.session, now);
        frame
    }

    fn farewell(&self) -> Vec<String> {
        let player = self.session.player().filter(|_| self.session.is_joined() && !self.has_key);
        let advice = |player: &PlayerState| {
            vec![
                format!(
                    "With no ssh key, the host has to confirm that you are {} next time.",
                    player.name()
                ),
                "After `ssh-keygen -t ed25519`, that is needed only once.".to_owned(),
            ]
        };
        player.map(advice).unwrap_or_default()
    }

    fn outcome(&self) -> Option<Result<Vec<String>>> {
        match (
            self.session.quiz.state().filter(|state| state.is_final()),
            self.session.final_refusal(),
            self.session.link.last_disconnect(),
        ) {
            (Some(state), ..) => Some(Ok(QuizEvent::Ended(state.ranking.clone()).commentary())),
            (_, Some(why), _) => Some(Err(Error::refused(why.clone()))),
            (.., Some(disconnect)) => Some(Err(disconnect.to_error())),
            _ => self.remote.has_quit().then(|| Ok(self.farewell())),
        }
    }
}

fn view_context<'a>(session: &'a Session, follower: &'a Session, now: Moment) -> ViewContext<'a> {
    ViewContext::shared(session, follower, now).expect("a mirror that has loaded keeps its board")
}
