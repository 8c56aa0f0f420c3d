//! The one copy of the canvas that ssh guests and the API see.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::{broadcast, watch};
use tracing::{Instrument, debug, info_span};

use super::connection::GuestConnection;
use super::recent_pixels::RecentPixels;
use super::timer::{sleep_until, timeout};
use crate::client::{Session, SessionEvent};
use crate::model::{Pixel, limits};
use crate::server::{GuestConnector, Peer};
use crate::system::Clock;

/// A guest who is this many events behind starts again from the whole canvas.
const EVENTS_KEPT: usize = 256;
/// Each event costs a write to each guest, so with more guests the mirror pauses to batch pixels.
const PAUSE_PER_GUEST: Duration = Duration::from_micros(200);
const MAX_PAUSE: Duration = Duration::from_millis(100);
/// An answer waits no longer than this for a mirror that is reloading.
const CATCH_UP_TIMEOUT: Duration = Duration::from_secs(2);

#[derive(Clone)]
pub enum MirrorEvent {
    Pixels(Arc<[Pixel]>),
    /// Any pixel may be different.
    Reloaded,
    /// The board or the template is different.
    Changed,
}

pub struct Mirror {
    session: Mutex<Session>,
    /// Sent only while the session is locked, so whoever subscribes under the lock misses nothing.
    events: broadcast::Sender<MirrorEvent>,
    /// How far in the feed the events have come. `None` until there is a canvas.
    position: watch::Sender<Option<u64>>,
    recent: watch::Sender<RecentPixels>,
}

impl Mirror {
    pub fn start(connector: GuestConnector, clock: Clock) -> Arc<Self> {
        let mut session = Session::in_process(0);
        session.follow();
        let mirror = Arc::new(Self {
            session: session.into(),
            events: broadcast::Sender::new(EVENTS_KEPT),
            position: watch::Sender::default(),
            recent: watch::Sender::default(),
        });
        tokio::spawn(Arc::clone(&mirror).follow(connector, clock).instrument(info_span!("mirror")));
        mirror
    }

    /// Returns false if the canvas does not come in time.
    pub async fn wait_until_loaded(&self) -> bool {
        let mut position = self.position.subscribe();
        timeout(limits::HANDSHAKE, position.wait_for(Option::is_some)).await.is_some()
    }

    /// Waits until every subscription holds the events up to a position in the feed.
    ///
    /// An answer comes by the guest's own connection and its pixel by the mirror's, which is slower.
    /// A guest who got the answer first would see the old colour again, and then take the pixel for
    /// a stranger's.
    pub async fn wait_until_at(&self, wanted: u64) {
        let mut position = self.position.subscribe();
        timeout(CATCH_UP_TIMEOUT, position.wait_for(|&at| at >= Some(wanted))).await;
    }

    pub fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn subscribe(&self) -> Subscription {
        Subscription(self.events.subscribe())
    }

    pub fn recent_pixels(&self) -> watch::Receiver<RecentPixels> {
        self.recent.subscribe()
    }

    async fn follow(self: Arc<Self>, connector: GuestConnector, clock: Clock) {
        loop {
            let mut connection = GuestConnection::open(&connector, Peer::MIRROR);
            self.session().handle_connected(clock.moment());
            while self.exchange(&mut connection, clock) {
                let pause = MAX_PAUSE.min(PAUSE_PER_GUEST * self.events.receiver_count() as u32);
                if pause > Duration::from_millis(1) {
                    tokio::time::sleep(pause).await;
                }
                let deadline = self.session().deadline();
                tokio::select! {
                    () = connection.ready() => {}
                    () = sleep_until(clock, deadline) => {}
                }
            }
            let retry_at = self.session().deadline();
            sleep_until(clock, retry_at).await;
        }
    }

    /// Returns whether it is still connected.
    fn exchange(&self, connection: &mut GuestConnection, clock: Clock) -> bool {
        let mut session = self.session();
        let before = (session.feed.board().cloned(), session.feed.template().cloned());
        connection.exchange(&mut session, clock.moment());
        let (mut pixels, mut is_reloaded) = (Vec::new(), false);
        while let Some(event) = session.poll_event() {
            match event {
                SessionEvent::Pixel(pixel) => pixels.push(pixel),
                other => is_reloaded |= other == SessionEvent::Reloaded,
            }
        }
        let has_changed = (before.0.as_ref(), before.1.as_ref())
            != (session.feed.board(), session.feed.template());
        let painted = if is_reloaded {
            let position = session.feed.canvas_position();
            self.recent.send_modify(|recent| recent.restart_at(position));
            Some(MirrorEvent::Reloaded)
        } else if pixels.is_empty() {
            None
        } else {
            self.recent.send_modify(|recent| recent.extend(&pixels));
            Some(MirrorEvent::Pixels(pixels.into()))
        };
        for event in painted.into_iter().chain(has_changed.then_some(MirrorEvent::Changed)) {
            self.events.send(event).ok();
        }
        if session.is_current() {
            self.position.send_replace(Some(session.feed.position()));
        }
        session.link.is_connected()
    }
}

/// One guest's stream of the mirror's events.
pub struct Subscription(broadcast::Receiver<MirrorEvent>);

impl Subscription {
    pub async fn next(&mut self) -> MirrorEvent {
        self.0.recv().await.unwrap_or_else(|_| self.skip())
    }

    pub fn try_next(&mut self) -> Option<MirrorEvent> {
        (!self.0.is_empty()).then(|| self.0.try_recv().unwrap_or_else(|_| self.skip()))
    }

    fn skip(&mut self) -> MirrorEvent {
        debug!("a guest fell behind, and starts again from the whole canvas");
        self.0 = self.0.resubscribe();
        MirrorEvent::Reloaded
    }
}
