//! At the finish the projector plays the round, and only then shows who has won.

use crate::client::{Playback, Repainted, Session, SessionEvent};
use crate::model::{Moment, Query, TimelineId, limits};
use crate::tui::screen::ViewContext;

#[derive(Default)]
pub struct Finale {
    playback: Option<Playback>,
    /// The round that it has last seen finished.
    finished: Option<u32>,
}

impl Finale {
    pub fn playback(&self) -> Option<&Playback> {
        self.playback.as_ref()
    }

    /// Starts it at a finish, and ends it at its end or on any trouble. Returns whether it has done either.
    pub fn update(&mut self, view: ViewContext) -> bool {
        let finished = view.board.conditions.is_over(view.now).then_some(view.board.round);
        if std::mem::replace(&mut self.finished, finished) != finished {
            self.playback = None;
            self.toggle(view);
            return true;
        }
        self.playback.take_if(|it| it.has_ended() || it.problem.is_some()).is_some()
    }

    /// Skips it, or plays it again.
    pub fn toggle(&mut self, view: ViewContext) {
        let start = |round| {
            Playback::new(
                view.board,
                TimelineId { round, is_clean: true },
                limits::FINALE,
                view.now,
            )
        };
        self.playback = self.finished.filter(|_| self.playback.is_none()).map(start);
    }

    pub fn handle_event(&mut self, event: &SessionEvent) -> Option<Repainted> {
        match event {
            SessionEvent::Replied(Query::Past(query), report) => {
                return self.playback.as_mut()?.handle_report(*query, report);
            }
            SessionEvent::Lost(_) => self.playback.as_mut()?.handle_lost(),
            _ => {}
        }
        None
    }

    pub fn send_queued(&mut self, session: &mut Session, now: Moment) {
        let Some(playback) = &mut self.playback else { return };
        match playback.poll_query(now) {
            Some(query) if session.link.is_up() => session.ask(Query::Past(query)),
            Some(_) => playback.handle_lost(),
            None => {}
        }
    }
}
