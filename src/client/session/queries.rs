//! The questions that are on their way, and the pages of their answers. They are lost with the connection.

use std::collections::VecDeque;

use super::link::Link;
use crate::model::{Page, Query, Report, limits};
use crate::wire::ClientMessage;

/// The oldest is forgotten when this many more are unanswered.
const UNANSWERED: usize = 256;
/// No answer is longer, so a server that goes on is not followed.
const MOST_PAGES: usize = limits::ANSWER_BYTES.div_ceil(limits::PART_BYTES);
const _: () = assert!((limits::PLAYERS + 2 * limits::WAITING) / limits::ROSTER_PAGE < MOST_PAGES);

struct Open {
    id: u32,
    query: Query,
    pages: Vec<Report>,
}

#[derive(Default)]
pub struct Queries {
    open: VecDeque<Open>,
    last_id: u32,
}

impl Queries {
    /// A question that is on its way already is not asked again.
    pub fn ask(&mut self, query: Query, link: &mut Link) {
        if link.is_up() && self.open.iter().all(|open| open.query != query) {
            self.last_id = self.last_id.wrapping_add(1);
            link.send(&ClientMessage::Ask { id: self.last_id, query: query.clone() });
            self.open.drain(..self.open.len().saturating_sub(UNANSWERED));
            self.open.push_back(Open { id: self.last_id, query, pages: Vec::new() });
        }
    }

    /// Asks for the next page, or else returns the question with its whole answer.
    pub fn handle_reply(
        &mut self,
        id: u32,
        page: Page,
        link: &mut Link,
    ) -> Option<(Query, Report)> {
        let index = self.open.iter().position(|open| open.id == id)?;
        let pages = &mut self.open[index].pages;
        pages.push(page.report);
        if let Some(query) = page.next.filter(|_| pages.len() < MOST_PAGES) {
            link.send(&ClientMessage::Ask { id, query });
            return None;
        }
        let Open { query, pages, .. } = self.open.remove(index)?;
        Some((query, pages.into_iter().reduce(Report::followed_by)?.decoded()))
    }
}
