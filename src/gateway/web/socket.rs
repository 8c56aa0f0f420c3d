//! One page's WebSocket. The protocol's messages pass both ways as JSON, and the canvas comes from
//! the mirror. This is between the page and its own server, and may change in any release.

use std::net::IpAddr;
use std::sync::Arc;
use std::sync::atomic::Ordering;

use axum::extract::ws::{Message, WebSocket};
use serde::Serialize;

use super::messages::{self, PictureMessage};
use super::pictures::{Packed, Snapshot};
use super::pieces::Pieces;
use super::state::WebState;
use crate::gateway::connection::GuestConnection;
use crate::gateway::mirror::{Mirror, MirrorEvent, Subscription};
use crate::gateway::timer::timeout;
use crate::model::{Moment, Template, limits};
use crate::server::{Peer, RateLimiter, Transport};
use crate::wire::{self, ClientMessage, Inbox, ServerMessage};

/// Each step gives `None` when the visit is over.
struct Guest<'a> {
    web: &'a WebState,
    mirror: Arc<Mirror>,
    subscription: Subscription,
    socket: WebSocket,
    connection: GuestConnection,
    inbox: Inbox<ServerMessage>,
    rate_limiter: RateLimiter,
    pieces: Pieces,
    /// The shared template that the page was last sent.
    template: Option<Template>,
    /// The player's team's, which takes its place.
    team_template: Option<Packed>,
}

pub async fn run(mut socket: WebSocket, address: IpAddr, web: &WebState) -> Option<()> {
    let mirror = web.shared.mirror().await?;
    web.shared.has_had_pages.store(true, Ordering::Relaxed);
    if let Some(ranking) = final_ranking(&mirror, web.shared.clock.moment()) {
        send(&mut socket, json(&ranking)?).await?;
        return send(&mut socket, Message::Close(None)).await;
    }
    let mut connection =
        GuestConnection::open(&web.shared.connector, Peer { address, transport: Transport::Web });
    connection.write(&[&wire::PREAMBLE[..], &wire::encode(&ClientMessage::Pong(0))].concat());
    let (inbox, rate_limiter, pieces) = Default::default();
    let (subscription, template) = (mirror.subscribe(), None);
    let mut guest = Guest {
        web,
        mirror,
        subscription,
        socket,
        connection,
        inbox,
        rate_limiter,
        pieces,
        template,
        team_template: None,
    };
    // The welcome has the palette, so it goes ahead of the canvas.
    while !guest.inbox.greet().ok()? {
        guest.connection.ready().await;
        guest.forward_to_page().await?;
    }
    guest.send_canvas().await?;
    loop {
        while let Some(piece) = guest.pieces.poll() {
            guest.send(Message::Binary(piece)).await?;
        }
        tokio::select! {
            message = guest.socket.recv() => guest.forward_to_server(&message?.ok()?)?,
            () = guest.connection.ready() => guest.forward_to_page().await?,
            event = guest.subscription.next() => guest.send_event(event).await?,
        }
    }
}

/// How a standalone game has ended. Its server has stopped by then, and only the mirror knows.
fn final_ranking(mirror: &Mirror, now: Moment) -> Option<ServerMessage> {
    let state = mirror.session().quiz().filter(|state| state.is_final())?.clone();
    Some(ServerMessage::Quiz(Some(Box::new(wire::quiz::QuizState::new(state, now)))))
}

fn json(message: &impl Serialize) -> Option<Message> {
    serde_json::to_string(message).ok().map(Message::text)
}

async fn send(socket: &mut WebSocket, message: Message) -> Option<()> {
    timeout(limits::CLIENT_SILENCE, socket.send(message)).await?.ok()
}

impl Guest<'_> {
    fn forward_to_server(&mut self, message: &Message) -> Option<()> {
        if let Message::Binary(_) = message {
            return self.pieces.handle_acknowledgement().then_some(());
        }
        self.rate_limiter.try_spend(self.web.shared.clock.moment()).then_some(())?;
        let Message::Text(text) = message else { return Some(()) };
        let frame = match serde_json::from_str(text).ok()? {
            ClientMessage::Follow { .. } => return None,
            message => wire::encode(&message),
        };
        (self.connection.write(&frame) == frame.len()).then_some(())
    }

    async fn forward_to_page(&mut self) -> Option<()> {
        let (bytes, is_open) = self.connection.read();
        self.inbox.push(&bytes);
        while let Some(message) = self.inbox.pop().ok()? {
            if is_open && matches!(message, ServerMessage::Answer { .. }) {
                self.catch_up().await?;
            }
            match message {
                ServerMessage::Template(template) => {
                    self.team_template = template.map(|it| Packed::new(it.corner, it.picture));
                    self.send_template().await?;
                }
                message => self.send(json(&message)?).await?,
            }
        }
        is_open.then_some(())
    }

    /// Sends the page all that has been placed so far.
    async fn catch_up(&mut self) -> Option<()> {
        self.mirror.wait_until_at(self.web.shared.connector.position()).await;
        for event in Vec::from_iter(std::iter::from_fn(|| self.subscription.try_next())) {
            let is_reload = matches!(event, MirrorEvent::Reloaded);
            self.send_event(event).await?;
            if is_reload {
                // The new canvas holds the later events too.
                break;
            }
        }
        Some(())
    }

    async fn send_event(&mut self, event: MirrorEvent) -> Option<()> {
        match event {
            MirrorEvent::Pixels(pixels) => {
                self.send(Message::Binary(messages::pixels(&pixels))).await
            }
            MirrorEvent::Reloaded => self.send_canvas().await,
            MirrorEvent::Changed if self.mirror.session().template() == self.template.as_ref() => {
                Some(())
            }
            MirrorEvent::Changed => self.send_template().await,
        }
    }

    async fn send_canvas(&mut self) -> Option<()> {
        let Snapshot { canvas, since, subscription } =
            self.web.pictures.snapshot(&self.mirror).await?;
        self.subscription = subscription;
        self.pieces.set_canvas(canvas.zlib);
        self.send(json(&PictureMessage::NewCanvas(canvas.header))?).await?;
        self.send(Message::Binary(since)).await?;
        self.send_template().await
    }

    async fn send_template(&mut self) -> Option<()> {
        self.template = self.mirror.session().template().cloned();
        let shared = || self.template.as_ref().map(|template| self.web.pictures.template(template));
        let packed = self.team_template.clone().or_else(shared);
        let (header, zlib) = packed.map(|packed| (packed.header, packed.zlib)).unzip();
        self.pieces.set_template(zlib.unwrap_or_default());
        self.send(json(&PictureMessage::NewTemplate(header))?).await
    }

    async fn send(&mut self, message: Message) -> Option<()> {
        send(&mut self.socket, message).await
    }
}
