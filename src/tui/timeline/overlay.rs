//! A timeline that is open over another screen.

use super::{Ending, Purpose, Timeline};
use crate::model::{CanvasId, TimelineId};
use crate::tui::input::{Input, Key};
use crate::tui::screen::{Screen, Surface, ViewContext};
use crate::tui::theme::ColorDepth;

/// When any of these changes, the present needs the viewer: the canvas, the round, its finish, and a quiz.
type Present = (CanvasId, u32, bool, bool);

fn present(ViewContext { session, board, now, .. }: ViewContext) -> Present {
    (board.id, board.round, board.conditions.is_over(now), session.quiz.state().is_some())
}

#[derive(Default)]
pub struct Overlay(Option<(Box<Timeline>, Present)>);

impl Overlay {
    pub fn open(
        &mut self,
        purpose: Purpose,
        depth: ColorDepth,
        surface: Surface,
        view: ViewContext,
    ) {
        let id = TimelineId {
            round: view.board.round,
            is_clean: !matches!(purpose, Purpose::Console { .. }),
        };
        self.0 = Some((
            Box::new(Timeline::new(purpose, id, view.board, depth, surface, view.now)),
            present(view),
        ));
    }

    pub fn get(&mut self) -> Option<&mut Timeline> {
        self.0.as_mut().map(|it| &mut *it.0)
    }

    /// Closes it if it has ended, and then says how.
    pub fn update(&mut self, view: ViewContext) -> Option<Ending> {
        let (timeline, known) = self.0.as_mut()?;
        let now = present(view);
        // The end of a quiz is no news.
        known.3 &= now.3;
        let ending = timeline.ending.or((*known != now).then_some(Ending::Closed))?;
        self.0 = None;
        Some(ending)
    }

    /// Returns whether it has taken the input. Quitting and suspending are left to the screen below.
    pub fn handle_input(&mut self, input: Input, view: ViewContext) -> bool {
        let Some(timeline) = self.get() else { return false };
        let is_leaving =
            matches!(input, Input::Key(key) if matches!(key.by_place(), Key::Ctrl('c' | 'z')));
        match is_leaving {
            true => timeline.ending = Some(Ending::Closed),
            false => timeline.handle_input(input, view),
        }
        !is_leaving
    }
}
