//! Each round's standings, counted naively as things happen. Players go by their handles.

use std::collections::BTreeMap;

use super::admin_model::State;
use crate::model::{Name, PlayerStanding, Score};
use crate::store::Store;

type Round = BTreeMap<String, (Option<Name>, Score)>;

#[derive(Default)]
pub struct StandingsModel {
    ended: Vec<Round>,
    /// What is on top of the canvas is the pixel model's to say.
    present: BTreeMap<String, Score>,
}

impl StandingsModel {
    pub fn score(&mut self, player: &str) -> &mut Score {
        self.present.entry(player.to_owned()).or_default()
    }

    pub fn end_round(&mut self, state: &State, standing: &BTreeMap<String, u32>) {
        self.ended.push(self.present_round(state, standing));
        self.present.clear();
    }

    pub fn resume_round(&mut self) {
        for (player, (_, score)) in self.ended.pop().expect("a round has ended") {
            *self.score(&player) += Score { standing: 0, ..score };
        }
    }

    pub fn merge(&mut self, from: &str, into: &str) {
        let score = self.present.remove(from).unwrap_or_default();
        *self.score(into) += score;
        for round in &mut self.ended {
            if let Some((team, score)) = round.remove(from) {
                let (our_team, ours) = round.entry(into.to_owned()).or_default();
                *our_team = our_team.take().or(team);
                *ours += score;
            }
        }
    }

    pub fn check(&self, store: &Store, state: &State, standing: &BTreeMap<String, u32>) {
        let present = self.present_round(state, standing);
        for (number, round) in (1..).zip(self.ended.iter().chain([&present])) {
            let row = |player: &String| {
                let (team, score) =
                    round.get(player).filter(|_| !state.banned.contains(player))?.clone();
                Some(PlayerStanding { name: state.people.name(player), team, score })
            };
            let stored = store.reader().standings(Some(number), 0).unwrap().standings;
            assert_eq!(
                stored.players,
                Vec::from_iter(state.players.iter().filter_map(row)),
                "round {number}"
            );
            for team in stored.teams {
                let members =
                    stored.players.iter().filter(|it| it.team.as_ref() == Some(&team.name));
                assert_eq!(team.score.standing, members.map(|it| it.score.standing).sum::<u32>());
            }
        }
    }

    fn present_round(&self, state: &State, standing: &BTreeMap<String, u32>) -> Round {
        let row = |player: &String| {
            let counted = self.present.get(player).copied().unwrap_or_default();
            let score = Score { standing: standing.get(player).copied().unwrap_or(0), ..counted };
            (player.clone(), (state.people.team(player).cloned(), score))
        };
        state.unmerged().map(row).collect()
    }
}
