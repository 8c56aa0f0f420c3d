//! The one copy of the canvas that all guests see.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use tokio::sync::{broadcast, watch};

use super::Reception;
use super::line::Line;
use crate::client::{Notice, Session};
use crate::model::{Pixel, limits};
use crate::server::Peer;

/// A guest who is this much news behind starts again from the whole canvas.
const NEWS_KEPT: usize = 256;
/// Each piece of news costs a write to each guest, so a crowd gets it in larger pieces.
const REST_PER_GUEST: Duration = Duration::from_micros(200);
const LONGEST_REST: Duration = Duration::from_millis(100);

#[derive(Clone)]
pub enum News {
    Pixels(Arc<[Pixel]>),
    /// Any pixel may be different.
    Reloaded,
    /// The board or the template is different.
    Changed,
}

pub struct Mirror {
    session: Mutex<Session>,
    /// Sent only while the session is locked, so whoever subscribes under the lock misses nothing.
    news: broadcast::Sender<News>,
    has_canvas: watch::Sender<bool>,
}

impl Mirror {
    pub fn start(reception: Arc<Reception>) -> Arc<Self> {
        let mut session = Session::new(0);
        session.follow();
        let mirror = Arc::new(Self {
            session: session.into(),
            news: broadcast::Sender::new(NEWS_KEPT),
            has_canvas: watch::Sender::default(),
        });
        tokio::spawn(Arc::clone(&mirror).follow(reception));
        mirror
    }

    /// Waits for the canvas, though not for ever.
    pub async fn is_loaded(&self) -> bool {
        let mut has_canvas = self.has_canvas.subscribe();
        tokio::time::timeout(limits::HANDSHAKE, has_canvas.wait_for(|&has| has)).await.is_ok()
    }

    pub fn session(&self) -> MutexGuard<'_, Session> {
        self.session.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn subscribe(&self) -> Subscription {
        Subscription(self.news.subscribe())
    }

    async fn follow(self: Arc<Self>, reception: Arc<Reception>) {
        loop {
            let mut line = Line::open(&reception.door, Peer::MIRROR);
            self.session().handle_connected(reception.clock.moment());
            while self.exchange(&mut line, &reception) {
                let rest = LONGEST_REST.min(REST_PER_GUEST * self.news.receiver_count() as u32);
                if rest > Duration::from_millis(1) {
                    tokio::time::sleep(rest).await;
                }
                let deadline = self.session().deadline();
                tokio::select! {
                    () = line.ready() => {}
                    () = reception.sleep_until(deadline) => {}
                }
            }
            let retry_at = self.session().deadline();
            reception.sleep_until(retry_at).await;
        }
    }

    /// Returns whether it is still connected.
    fn exchange(&self, line: &mut Line, reception: &Reception) -> bool {
        let mut session = self.session();
        let before = (session.board().cloned(), session.template().cloned());
        line.exchange(&mut session, reception.clock.moment());
        let (mut pixels, mut is_reloaded) = (Vec::new(), false);
        while let Some(notice) = session.poll_notice() {
            match notice {
                Notice::Pixel(pixel) => pixels.push(pixel),
                other => is_reloaded |= other == Notice::Reloaded,
            }
        }
        let has_changed =
            (before.0.as_ref(), before.1.as_ref()) != (session.board(), session.template());
        let painted = if is_reloaded {
            Some(News::Reloaded)
        } else {
            (!pixels.is_empty()).then(|| News::Pixels(pixels.into()))
        };
        for news in painted.into_iter().chain(has_changed.then_some(News::Changed)) {
            self.news.send(news).ok();
        }
        if session.is_current() {
            self.has_canvas.send_replace(true);
        }
        session.is_connected()
    }
}

/// One guest's place in the news.
pub struct Subscription(broadcast::Receiver<News>);

impl Subscription {
    pub async fn next(&mut self) -> News {
        self.0.recv().await.unwrap_or_else(|_| self.skip())
    }

    pub fn try_next(&mut self) -> Option<News> {
        (!self.0.is_empty()).then(|| self.0.try_recv().unwrap_or_else(|_| self.skip()))
    }

    fn skip(&mut self) -> News {
        self.0 = self.0.resubscribe();
        News::Reloaded
    }
}
