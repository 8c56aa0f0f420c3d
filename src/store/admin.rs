//! Carrying out the host's orders, each in one transaction with its row in `orders`.

use rusqlite::Connection;

use super::{Store, board, conditions, players, repaint};
use crate::error::{Context, Result};
use crate::model::{AdminResult, Canvas, Pixel};
use crate::rules::{AdminPlan, Change, Repaint};

impl Store {
    /// Also returns the pixels painted, unless there are more than `most_listed`.
    pub fn execute(
        &mut self,
        plan: &AdminPlan,
        most_listed: usize,
    ) -> Result<(AdminResult, Option<Vec<Pixel>>)> {
        let written = self.write_plan(plan);
        let pixels = self.log.unconfirmed(most_listed);
        let result = self.settle(written).or_failed("cannot save")?;
        if let Change::Grow(size) = plan.change {
            self.size = size;
        }
        Ok((result, pixels))
    }

    /// The committed picture.
    pub fn canvas(&self) -> Canvas {
        let cells = self.size.positions().map(|position| self.log.top(position).color().0);
        Canvas::from_cells(self.size, cells.collect()).expect("there is a cell for each position")
    }

    fn write_plan(&mut self, plan: &AdminPlan) -> rusqlite::Result<AdminResult> {
        let db = self.db.transaction()?;
        let (at, before) = (self.log.stamp(plan.at.wall), self.log.last_id());
        write_change(&db, plan)?;
        let mut appender = self.log.appender(&db)?;
        if let Some(repaint) = plan.repaint {
            repaint::apply(repaint, at, &mut appender)?;
        }
        appender.finish()?;
        let pixels = self.log.last_id() - before;
        let report = plan.report(pixels);
        let (rolled_back, restored, when) = match plan.repaint {
            Some(Repaint::Rollback { player, since }) => {
                (Some(player.0), None, Some(since.unix_ms()))
            }
            Some(Repaint::Restore { area, to }) => {
                (None, Some(area.to_string()), Some(to.unix_ms()))
            }
            Some(Repaint::Fill { .. }) | None => (None, None, None),
        };
        db.execute(
            "INSERT INTO orders VALUES (NULL, ?, ?, ?, ?, ?, ?)",
            (at.unix_ms(), &report, before, rolled_back, restored, when),
        )?;
        db.commit().map(|()| AdminResult { report, pixels, at })
    }
}

fn write_change(db: &Connection, AdminPlan { change, at, .. }: &AdminPlan) -> rusqlite::Result<()> {
    match change {
        Change::Nothing | Change::Kick(_) | Change::Quiz(_) => Ok(()),
        Change::Ban(id, ban) => players::set_ban(db, *id, ban.as_deref()),
        Change::Admit(id, player) => players::insert(db, *id, player, *at),
        Change::Conditions(conditions) => conditions::write(db, conditions, *at),
        Change::Pace(pace, turns) => {
            board::set_pace(db, *pace)?;
            turns.iter().try_for_each(|&(id, turns)| players::set_turns(db, id, turns, *at))
        }
        Change::Grow(size) => board::add_size(db, *size, at.wall),
        Change::Template(template) => conditions::write_template(db, template.as_ref()),
    }
}
