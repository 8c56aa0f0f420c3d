//! What an undo may and must do, judged only by how things were before and after each command.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::{AdminResult, PlayerId};
use crate::rules::{AdminPlan, Change, Effect};

/// All that commands decide apart from pixels, such as "title" or "ban ana", with its value.
pub type Facts = BTreeMap<String, String>;

struct Given {
    moderator: Option<PlayerId>,
    before: Facts,
    /// The facts that it has changed.
    changed: BTreeSet<String>,
    is_in_force: bool,
    is_admission: bool,
}

#[derive(Default)]
pub struct UndoModel {
    given: Vec<Given>,
    /// For each undo: the command that it took back, and its giver's latest then.
    undos: BTreeMap<u32, (u32, Option<u32>)>,
}

impl UndoModel {
    pub fn executed(
        &mut self,
        plan: &AdminPlan,
        result: &AdminResult,
        before: Facts,
        after: &Facts,
    ) {
        assert_eq!(result.number as usize, self.given.len() + 1);
        let keys = before.keys().chain(after.keys());
        let changed =
            BTreeSet::from_iter(keys.filter(|&key| before.get(key) != after.get(key)).cloned());
        let effect = plan.to_command(result.at, result.pixels).effect;
        match effect {
            Effect::Undid(number) => self.check_undo(number, plan, result, &changed, after),
            Effect::Automatic => assert_eq!(Vec::from_iter(&changed), ["ending"]),
            _ => assert!(
                result.can_undo || (changed.is_empty() && result.pixels == 0),
                "{plan:?} cannot be undone"
            ),
        }
        let is_in_force = result.can_undo || effect == Effect::Final;
        let is_admission = matches!(plan.changes[..], [Change::Admit(..)]);
        self.given.push(Given {
            moderator: plan.moderator,
            before,
            changed,
            is_in_force,
            is_admission,
        });
    }

    /// An undo takes back the command that it names, or else its giver's latest.
    pub fn check_target(&self, undo: u32, named: Option<u32>) {
        let (target, latest) = self.undos[&undo];
        assert_eq!(Some(target), named.or(latest), "undo {undo}");
    }

    fn check_undo(
        &mut self,
        number: u32,
        plan: &AdminPlan,
        result: &AdminResult,
        changed: &BTreeSet<String>,
        after: &Facts,
    ) {
        let latest =
            self.given.iter().rposition(|it| it.is_in_force && it.moderator == plan.moderator);
        self.undos.insert(plan.number, (number, latest.map(|index| index as u32 + 1)));
        let (target, later) = self.given[number as usize - 1..].split_first_mut().unwrap();
        assert!(std::mem::take(&mut target.is_in_force), "{result:?} came twice");
        assert!(plan.moderator.is_none_or(|_| plan.moderator == target.moderator), "{result:?}");

        let mut decided = later.iter().filter(|it| it.is_in_force).flat_map(|it| &it.changed);
        assert_eq!(
            decided.find(|&key| changed.contains(key)),
            None,
            "{result:?} overwrote a later decision"
        );
        let is_whole = !result.report.contains("has decided since");
        for key in changed.iter().chain(target.changed.iter().filter(|_| is_whole)) {
            let was = target.before.get(key);
            let has_lost_team = |was: &String| {
                key.starts_with("member")
                    && !after.contains_key(&format!("team {}", was.split(' ').next().unwrap()))
            };
            let is_excused =
                was.is_some_and(has_lost_team) || (target.is_admission && key.starts_with("ban"));
            assert!(
                after.get(key) == was || is_excused,
                "after {result:?}, {key} is {:?} and not {was:?}",
                after.get(key)
            );
        }
    }
}
