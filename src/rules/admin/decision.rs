//! What the files for people, teams, areas and rounds make of a verb.

use super::change::Change;
use crate::rules::history::Repaint;

/// What a verb comes to.
#[derive(Default)]
pub struct Decision {
    pub changes: Vec<Change>,
    pub repaint: Option<Repaint>,
    pub summary: String,
    pub remark: Option<String>,
    /// The number of the command that it takes back.
    pub undoes: Option<u32>,
}

/// A decision, or why there is none.
pub type Decided = Result<Decision, String>;

pub fn decide(changes: impl IntoIterator<Item = Change>, summary: impl Into<String>) -> Decided {
    Ok(Decision {
        changes: Vec::from_iter(changes),
        summary: summary.into(),
        ..Decision::default()
    })
}

impl Decision {
    pub fn painting(self, repaint: impl Into<Option<Repaint>>) -> Self {
        Self { repaint: repaint.into(), ..self }
    }
}
