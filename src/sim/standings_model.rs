//! Each round's standings, counted naively as things happen. Players go by their handles.

use std::collections::BTreeMap;

use super::admin_model::State;
use super::pixel_model::{Layer, PixelModel, Stacks};
use crate::model::{ColorIndex, Name, PlayerStanding, Score, Scoring, Standings, TeamStanding};

/// What a round's standings follow from.
#[derive(Clone)]
struct Round {
    state: State,
    /// Each player's own, before any are merged.
    counts: BTreeMap<String, Score>,
    /// How many of the pixel model's events there were when the round began, and when its result was stored.
    events: (usize, usize),
}

#[derive(Default)]
pub struct StandingsModel {
    /// By the number of the command that stored each.
    results: BTreeMap<u32, Round>,
    /// Each round that has ended, with the number of its result.
    ended: Vec<(u32, Round)>,
    counts: BTreeMap<String, Score>,
    round_start: usize,
}

impl StandingsModel {
    pub fn score(&mut self, player: &str) -> &mut Score {
        self.counts.entry(player.to_owned()).or_default()
    }

    /// `state` and `pixels` are from before the command with this number.
    pub fn store_result(&mut self, number: u32, state: &State, pixels: &PixelModel) {
        self.results.insert(number, self.present(state, pixels));
    }

    pub fn end_round(&mut self, result: u32, state: &State, pixels: &PixelModel) {
        self.ended.push((result, self.present(state, pixels)));
        (self.counts, self.round_start) = (BTreeMap::new(), pixels.event_count());
    }

    pub fn resume_round(&mut self) {
        assert!(
            self.counts.values().all(|&it| it == Score::default()),
            "a round that was played in is gone"
        );
        let (_, round) = self.ended.pop().expect("a round has ended");
        (self.counts, self.round_start) = (round.counts, round.events.0);
    }

    /// Each round's standings and the layers that count in it, the present round last.
    pub fn expected(
        &self,
        now: &State,
        pixels: &PixelModel,
        blank: ColorIndex,
    ) -> Vec<(Standings, Stacks)> {
        let results = self.ended.iter().map(|(result, _)| Some(*result)).chain([now.result]);
        let expect = |(number, result): (u32, Option<u32>)| {
            let (round, stacks) = match result.map(|id| &self.results[&id]) {
                Some(round) => (round, pixels.result(round.events.1)),
                None => (&self.present(now, pixels), pixels.stacks.clone()),
            };
            let is_listed = |player: &str| {
                let ban = now.banned.get(&now.people.resolve(player));
                ban.is_none_or(|&since| result.is_some_and(|result| result < since))
            };
            let listed = round.state.unmerged().filter(|player| is_listed(player));
            let players = Vec::from_iter(listed.map(|player| round.standing(player, now, &stacks)));
            let (scoring, teams) = round.teams(&players, &stacks, blank);
            (Standings { round: number, scoring, teams, players }, stacks)
        };
        (1..).zip(results).map(expect).collect()
    }

    fn present(&self, state: &State, pixels: &PixelModel) -> Round {
        Round {
            state: state.clone(),
            counts: self.counts.clone(),
            events: (self.round_start, pixels.event_count()),
        }
    }
}

impl Round {
    fn standing(&self, player: &str, now: &State, stacks: &Stacks) -> PlayerStanding {
        let is_theirs = |handle: &str| self.state.people.resolve(handle) == player;
        let tops = stacks
            .values()
            .filter_map(|stack| stack.last())
            .filter(|top| top.event >= self.events.0);
        let standing =
            tops.filter(|top| top.by.is_some_and(|by| is_theirs(now.name(by)))).count() as u32;
        let mut score = Score { standing, ..Score::default() };
        self.counts
            .iter()
            .filter(|(handle, _)| is_theirs(handle))
            .for_each(|(_, &own)| score += own);
        PlayerStanding {
            name: now.people.name(player),
            team: self.state.people.team(player).cloned(),
            score,
        }
    }

    fn teams(
        &self,
        players: &[PlayerStanding],
        stacks: &Stacks,
        blank: ColorIndex,
    ) -> (Scoring, Vec<TeamStanding>) {
        let people = &self.state.people;
        // How many pixels a team has earned and of how many, and when it had them all.
        let progress = |name: &Name| {
            let (mut earned, mut wrong) = (Vec::new(), 0);
            for wanted in people.templates.get(name)?.pixels() {
                let top = stacks.get(&wanted.position).and_then(|it| it.last());
                wrong += usize::from(top.map_or(blank, |top| top.color) != wanted.color);
                let is_earned = |top: &&Layer| {
                    top.color == wanted.color
                        && top.color != blank
                        && top.by.is_some()
                        && top.event >= self.events.0
                };
                let layers = stacks.get(&wanted.position).into_iter().flatten().rev();
                let first = layers.take_while(|it| it.by.is_some()).filter(is_earned).last();
                earned.extend(top.filter(is_earned).and(first).map(|first| first.event));
            }
            Some((earned.len(), (earned.len() + wrong).max(1), earned.into_iter().max()))
        };
        let add_up = |name: &Name| {
            let template_percent =
                progress(name).map(|(earned, all, _)| (100 * earned / all) as u8);
            let mut team = TeamStanding {
                name: name.clone(),
                place: 0,
                members: 0,
                score: Score::default(),
                template_percent,
            };
            for member in players.iter().filter(|it| it.team.as_ref() == Some(name)) {
                team.members += 1;
                team.score += member.score;
            }
            team
        };
        let teams = Vec::from_iter(people.teams.iter().map(add_up));
        let scoring = if people.templates.is_empty() { Scoring::Pixels } else { Scoring::Template };
        let beats = |a: &TeamStanding, b: &TeamStanding| {
            let [ours, theirs] = [a, b].map(|it| progress(&it.name).unwrap_or((0, 1, None)));
            match scoring {
                Scoring::Pixels => a.score.standing > b.score.standing,
                Scoring::Template => {
                    (ours.0 * theirs.1, theirs.2, a.score.standing)
                        > (theirs.0 * ours.1, ours.2, b.score.standing)
                }
            }
        };
        let placed = |team: &TeamStanding| TeamStanding {
            place: 1 + teams.iter().filter(|other| beats(other, team)).count() as u32,
            ..team.clone()
        };
        (scoring, teams.iter().map(placed).collect())
    }
}
