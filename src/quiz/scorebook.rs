//! Every answer that has been judged in one game, and which of them are alike.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::judge;
use crate::model::{Acceptance, GivenAnswer, PlayerId, Question, Tally, Verdict};

/// The room is shown this many typed answers, besides the right one and the rest.
const SHOWN_GROUPS: usize = 4;

/// In the order of their questions.
#[derive(Default)]
pub struct Scorebook(Vec<GivenAnswer>);

impl Scorebook {
    pub fn add(&mut self, answer: GivenAnswer) {
        self.0.push(answer);
    }

    pub fn all(&self) -> &[GivenAnswer] {
        &self.0
    }

    pub fn to(&self, question: u16) -> &[GivenAnswer] {
        let end = |last: u16| self.0.partition_point(|it| it.question <= last);
        &self.0[end(question.saturating_sub(1))..end(question)]
    }

    /// The like answers to a question that have one verdict, the largest group first.
    pub fn groups(
        &self,
        number: u16,
        question: &Question,
        verdict: Verdict,
    ) -> Vec<Vec<&GivenAnswer>> {
        let (mut groups, mut places) = (Vec::new(), HashMap::new());
        for answer in
            self.to(number).iter().filter(|it| it.verdict == verdict && !it.text.is_empty())
        {
            // Choices can differ in nothing but case or punctuation.
            let is_choice = question.choices().contains(&answer.text);
            let gist = if is_choice { answer.text.clone() } else { judge::gist(&answer.text) };
            let place = *places.entry((is_choice, gist)).or_insert(groups.len());
            if place == groups.len() {
                groups.push(Vec::new());
            }
            groups[place].push(answer);
        }
        groups.sort_by_key(|group| Reverse(group.len()));
        groups
    }

    /// How the answers to a question are spread.
    pub fn spread(&self, number: u16, question: &Question, shows_wrong: bool) -> Vec<Tally> {
        let given = || self.to(number).iter().filter(|it| !it.text.is_empty());
        let tally = |answer: &str, count: usize, is_right| Tally {
            answer: answer.to_owned(),
            count: count as u32,
            is_right,
        };
        let of_choice = |choice: &String| {
            let chosen = || given().filter(|it| it.text == *choice);
            let is_right =
                question.answers().contains(choice) || chosen().any(GivenAnswer::is_right);
            tally(choice, chosen().count(), is_right)
        };
        if !question.choices().is_empty() {
            return question.choices().iter().map(of_choice).collect();
        }
        let right = given().filter(|it| it.verdict == Verdict::Right).count();
        let mut spread = vec![tally(question.answer(), right, true)];
        let mut groups = self.groups(number, question, Verdict::Accepted);
        spread[0].count += groups.iter().skip(SHOWN_GROUPS).flatten().count() as u32;
        if shows_wrong {
            groups.extend(self.groups(number, question, Verdict::Wrong));
        }
        let shown = groups.iter().take(SHOWN_GROUPS);
        spread.extend(shown.map(|group| tally(&group[0].text, group.len(), group[0].is_right())));
        let rest = given().count() - spread.iter().map(|it| it.count as usize).sum::<usize>();
        spread.extend((rest > 0).then(|| tally("other answers", rest, false)));
        spread
    }

    /// Makes answers right, or wrong again. Returns what that adds to each score.
    pub fn overrule(&mut self, acceptance: &Acceptance, is_accepted: bool) -> Vec<(PlayerId, i32)> {
        let (old, new, sign) = match is_accepted {
            true => (Verdict::Wrong, Verdict::Accepted, 1),
            false => (Verdict::Accepted, Verdict::Wrong, -1),
        };
        let gains = HashMap::<_, _>::from_iter(acceptance.gains.iter().copied());
        let change = |answer: &mut GivenAnswer| {
            let gain = sign * gains.get(&answer.player)?;
            (answer.verdict, answer.points) = (new, answer.points + gain);
            Some((answer.player, gain))
        };
        let answers = self.0.iter_mut();
        answers
            .filter(|it| (it.question, it.verdict) == (acceptance.question, old))
            .filter_map(change)
            .collect()
    }
}
