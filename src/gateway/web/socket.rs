//! One page's WebSocket. The protocol's messages pass both ways as JSON, and the canvas comes from
//! the mirror. This is between the page and its own server, and may change in any release.

use std::net::IpAddr;
use std::sync::Arc;

use axum::extract::ws::{Message, WebSocket};
use tokio::time::timeout;

use super::pictures;
use super::state::WebState;
use crate::gateway::connection::GuestConnection;
use crate::gateway::mirror::{Mirror, MirrorEvent, Subscription};
use crate::model::{Template, limits};
use crate::server::{Peer, RateLimiter, Transport};
use crate::wire::{self, ClientMessage, Inbox, ServerMessage};

/// Each step gives `None` when the visit is over.
struct Guest<'a> {
    web: &'a WebState,
    mirror: Arc<Mirror>,
    socket: WebSocket,
    connection: GuestConnection,
    inbox: Inbox<ServerMessage>,
    rate_limiter: RateLimiter,
    /// The template that the page was last sent.
    template: Option<Template>,
}

pub async fn run(socket: WebSocket, address: IpAddr, web: &WebState) -> Option<()> {
    let mirror = web.shared.mirror().await?;
    let mut connection =
        GuestConnection::open(&web.shared.connector, Peer { address, transport: Transport::Web });
    connection.write(&[&wire::PREAMBLE[..], &wire::encode(&ClientMessage::Pong(0))].concat());
    let (inbox, rate_limiter) = Default::default();
    let mut guest = Guest { web, mirror, socket, connection, inbox, rate_limiter, template: None };
    // The welcome has the palette, so it goes ahead of the canvas.
    while !guest.inbox.greet().ok()? {
        guest.connection.ready().await;
        guest.forward_to_page().await?;
    }
    let mut subscription = guest.send_canvas().await?;
    loop {
        tokio::select! {
            message = guest.socket.recv() => guest.forward_to_server(&message?.ok()?)?,
            () = guest.connection.ready() => guest.forward_to_page().await?,
            event = subscription.next() => match event {
                MirrorEvent::Pixels(pixels) => guest.send(Message::Binary(pictures::pixels(&pixels))).await?,
                MirrorEvent::Reloaded => subscription = guest.send_canvas().await?,
                MirrorEvent::Changed => guest.send_template().await?,
            },
        }
    }
}

impl Guest<'_> {
    fn forward_to_server(&mut self, message: &Message) -> Option<()> {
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
            self.send(Message::text(serde_json::to_string(&message).ok()?)).await?;
        }
        is_open.then_some(())
    }

    async fn send_canvas(&mut self) -> Option<Subscription> {
        let (messages, subscription) = self.web.pictures.snapshot(&self.mirror).await?;
        for bytes in messages {
            self.send(Message::Binary(bytes)).await?;
        }
        self.send_template().await.map(|()| subscription)
    }

    async fn send_template(&mut self) -> Option<()> {
        let template = self.mirror.session().template().cloned();
        if std::mem::replace(&mut self.template, template) == self.template {
            return Some(());
        }
        self.send(Message::Binary(self.web.pictures.template(self.template.as_ref()))).await
    }

    async fn send(&mut self, message: Message) -> Option<()> {
        timeout(limits::CLIENT_SILENCE, self.socket.send(message)).await.ok()?.ok()
    }
}
