//! The cooldown: how turns are earned and spent.

use std::time::Duration;

use serde::{Deserialize, Serialize};

use super::{Moment, Timed, ms};

/// A turn is earned every `cooldown`, and up to `bank` unused ones are kept.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Pace {
    #[serde(rename = "cooldown_ms", with = "ms")]
    pub cooldown: Duration,
    pub bank: u8,
}

impl Default for Pace {
    fn default() -> Self {
        Self { cooldown: Duration::from_secs(10), bank: 1 }
    }
}

/// A player's turns as last counted. [`Turns::at`] brings the count up to date.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Turns {
    pub banked: u8,
    /// When the next one is earned. With a full bank it means nothing.
    #[serde(rename = "next_in_ms")]
    pub next_at: Moment,
    /// Pixels won in a quiz, which are spent when there is no turn.
    pub bonus: u16,
}

impl Timed for Turns {
    fn moment(&mut self) -> Option<&mut Moment> {
        Some(&mut self.next_at)
    }
}

impl Turns {
    pub fn full(pace: Pace) -> Self {
        Self { banked: pace.bank, ..Self::default() }
    }

    /// With the turns added that were earned by `now`.
    pub fn at(self, now: Moment, pace: Pace) -> Self {
        let room = pace.bank.saturating_sub(self.banked);
        if room > 0 && now < self.next_at {
            return self;
        }
        let overdue = now.since(self.next_at).as_micros();
        match overdue.checked_div(pace.cooldown.as_micros()).map(|whole| whole + 1) {
            Some(earned) if earned < room.into() => Self {
                banked: self.banked + earned as u8,
                next_at: self.next_at + pace.cooldown * earned as u32,
                ..self
            },
            _ => Self { banked: pace.bank, next_at: now, ..self },
        }
    }

    /// How long until there is a turn, or `None` if there is one.
    pub fn lock(self, now: Moment, pace: Pace) -> Option<Duration> {
        let turns = self.at(now, pace);
        (turns.banked == 0 && turns.bonus == 0).then(|| turns.next_at.since(now))
    }

    /// How many pixels can be placed at once.
    pub fn available(self, now: Moment, pace: Pace) -> u32 {
        u32::from(self.at(now, pace).banked) + u32::from(self.bonus)
    }

    /// With one turn fewer. The caller has seen that there is no lock.
    pub fn spend(self, now: Moment, pace: Pace) -> Self {
        let turns = self.at(now, pace);
        if turns.banked == 0 {
            return Self { bonus: turns.bonus - 1, ..turns };
        }
        let was_full = turns.banked == pace.bank;
        let next_at = if was_full { now + pace.cooldown } else { turns.next_at };
        Self { banked: turns.banked - 1, next_at, ..turns }
    }

    pub fn with_bonus(self) -> Self {
        Self { bonus: self.bonus.saturating_add(1), ..self }
    }

    /// What two players have once they are one: no turn that either would not have had, and the
    /// bonus pixels of both.
    pub fn merged(self, other: Self, now: Moment, pace: Pace) -> Self {
        let [ours, theirs] = [self, other].map(|turns| turns.at(now, pace));
        Self {
            banked: ours.banked.min(theirs.banked),
            next_at: ours.next_at.max(theirs.next_at),
            bonus: ours.bonus.saturating_add(theirs.bonus),
        }
    }

    /// With one turn more, as far as the bank allows.
    pub fn refund(self, now: Moment, pace: Pace) -> Self {
        let turns = self.at(now, pace);
        Self { banked: turns.banked.saturating_add(1).min(pace.bank), ..turns }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn second(count: u64) -> Moment {
        Moment::START + Duration::from_secs(count)
    }

    #[test]
    fn a_turn_locks_for_exactly_one_cooldown() {
        let pace = Pace::default();
        let turns = Turns::full(pace).spend(second(100), pace);
        assert_eq!(turns.lock(second(103), pace), Some(Duration::from_secs(7)));
        let tick = Duration::from_micros(1);
        assert_eq!(turns.lock(second(110) - tick, pace), Some(tick));
        assert_eq!(turns.lock(second(110), pace), None);
    }

    #[test]
    fn unused_turns_gather_up_to_the_bank_and_progress_is_kept() {
        let pace = Pace { bank: 3, ..Pace::default() };
        let empty = (0..3).fold(Turns::full(pace), |turns, _| turns.spend(second(0), pace));
        let banked = [9, 10, 25, 30, 9999].map(|at| empty.at(second(at), pace).banked);
        assert_eq!(banked, [0, 1, 2, 3, 3]);
        let spent = empty.spend(second(14), pace);
        assert_eq!(spent.lock(second(14), pace), Some(Duration::from_secs(6)));
    }

    #[test]
    fn a_bonus_is_spent_last_and_leaves_the_cooldown_alone() {
        let pace = Pace::default();
        let turns = Turns::full(pace).with_bonus().spend(second(0), pace);
        assert_eq!((turns.bonus, turns.lock(second(1), pace)), (1, None));
        let turns = turns.spend(second(1), pace);
        assert_eq!((turns.bonus, turns.lock(second(1), pace)), (0, Some(Duration::from_secs(9))));
    }

    #[test]
    fn a_merge_keeps_the_longer_lock() {
        let pace = Pace::default();
        let [ready, early, late] = [None, Some(1), Some(4)].map(|spent_at| {
            spent_at.map_or(Turns::full(pace), |at| Turns::full(pace).spend(second(at), pace))
        });
        for (ours, theirs, left) in
            [(ready, early, 6), (early, ready, 6), (early, late, 9), (late, early, 9)]
        {
            let lock = ours.merged(theirs, second(5), pace).lock(second(5), pace);
            assert_eq!(lock, Some(Duration::from_secs(left)));
        }
    }

    #[test]
    fn no_cooldown_never_locks() {
        let pace = Pace { cooldown: Duration::ZERO, bank: 1 };
        assert_eq!(Turns::full(pace).spend(second(5), pace).lock(second(5), pace), None);
    }
}
