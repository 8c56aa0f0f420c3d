//! How many pixels each player may place, worked out naively from all that they have placed.

use std::collections::BTreeMap;
use std::time::Duration;

use super::people_model::handle;
use crate::client::PlayerState;
use crate::model::{Moment, Pace};

/// A placement that took a turn.
#[derive(Debug)]
struct SpentTurn {
    at_ms: u64,
    /// The shortest cooldown that has been in force since.
    cooldown: Duration,
}

struct Account {
    /// The player's own turns, and those of each who has been merged into them. Since the merge they are the same.
    spent: BTreeMap<String, Vec<SpentTurn>>,
    bonus: u16,
    was_latest_a_bonus: bool,
}

pub struct TurnModel {
    pace: Pace,
    longest_cooldown: Duration,
    accounts: BTreeMap<String, Account>,
    calendar_jumped_at_ms: u64,
}

impl TurnModel {
    pub fn new(pace: Pace) -> Self {
        let (longest_cooldown, accounts) = (pace.cooldown, BTreeMap::new());
        Self { pace, longest_cooldown, accounts, calendar_jumped_at_ms: 0 }
    }

    pub fn bonus(&self, player: &str) -> u16 {
        self.accounts.get(player).map_or(0, |account| account.bonus)
    }

    /// In no stretch of time are more pixels placed than a full bank and the turns earned in it,
    /// apart from those that took a bonus. Returns whether this one did.
    pub fn placed(&mut self, player: &str, at_ms: u64, bonus_after: u16) -> bool {
        let account = account(&mut self.accounts, player);
        account.was_latest_a_bonus = bonus_after != account.bonus;
        if account.was_latest_a_bonus {
            assert_eq!(bonus_after + 1, account.bonus, "{player}'s bonus after a placement");
            account.bonus = bonus_after;
            return true;
        }
        for spent in account.spent.values_mut() {
            spent.push(SpentTurn { at_ms, cooldown: self.pace.cooldown });
            for (placed, earlier) in (1..).zip(spent.iter().rev()) {
                let earned =
                    (at_ms - earlier.at_ms).checked_div(earlier.cooldown.as_millis() as u64);
                let allowed = earned.map_or(u64::MAX, |earned| earned + u64::from(self.pace.bank));
                assert!(placed <= allowed, "{player} beat the cooldown: {spent:?}");
            }
        }
        false
    }

    /// An undo gives back what the placement took.
    pub fn undone(&mut self, player: &str, placed_at_ms: u64, bonus_after: u16) {
        let account = account(&mut self.accounts, player);
        if account.was_latest_a_bonus {
            account.bonus += 1;
        } else {
            for spent in account.spent.values_mut() {
                spent.pop_if(|turn| turn.at_ms == placed_at_ms);
            }
        }
        assert_eq!(bonus_after, account.bonus, "{player}'s bonus after an undo");
    }

    pub fn rewarded(&mut self, player: &str, bonus_after: u16) {
        let account = account(&mut self.accounts, player);
        account.bonus += 1;
        assert_eq!(bonus_after, account.bonus, "{player}'s bonus after a right answer");
    }

    /// Taking back an accepted answer takes its bonus pixel away, unless that has been spent.
    pub fn unrewarded(&mut self, player: &str) {
        let account = account(&mut self.accounts, player);
        account.bonus = account.bonus.saturating_sub(1);
    }

    pub fn merged(&mut self, from: &str, into: &str) {
        account(&mut self.accounts, from);
        let from = self.accounts.remove(from).unwrap();
        let account = account(&mut self.accounts, into);
        account.spent.extend(from.spent);
        account.bonus += from.bonus;
    }

    /// `parting` are `from` and those who had been merged into them. They take `bonus` pixels along.
    pub fn split(&mut self, from: &str, into: &str, parting: &[String], bonus: u16) {
        let shared = account(&mut self.accounts, into);
        let spent = shared.spent.extract_if(.., |player, _| parting.contains(player)).collect();
        shared.bonus = shared.bonus.checked_sub(bonus).expect("a split made a bonus pixel");
        // The turns from before the merge are kept by the calendar.
        shared
            .spent
            .values_mut()
            .for_each(|spent| spent.retain(|turn| turn.at_ms > self.calendar_jumped_at_ms));
        self.accounts.insert(from.to_owned(), Account { spent, bonus, was_latest_a_bonus: false });
    }

    pub fn set_cooldown(&mut self, cooldown: Duration) {
        self.pace.cooldown = cooldown;
        self.longest_cooldown = self.longest_cooldown.max(cooldown);
        for turn in
            self.accounts.values_mut().flat_map(|account| account.spent.values_mut()).flatten()
        {
            turn.cooldown = turn.cooldown.min(cooldown);
        }
    }

    pub fn calendar_jumped_ahead(&mut self, at_ms: u64) {
        self.calendar_jumped_at_ms = at_ms;
    }

    /// Across a restart only the calendar tells the time, so a jump ahead may end a lock.
    pub fn restarted(&mut self) {
        for spent in self.accounts.values_mut().flat_map(|account| account.spent.values_mut()) {
            spent.retain(|turn| turn.at_ms > self.calendar_jumped_at_ms);
        }
    }

    /// A client may not have heard yet that the cooldown has become shorter.
    pub fn check_lock(&self, lock: Duration) {
        assert!(lock <= self.longest_cooldown + Duration::from_millis(1), "locked for {lock:?}");
    }

    /// Whether a client that is up to date has the right bonus, and a lock within the cooldown.
    pub fn is_shown_by(&self, player: &PlayerState, now: Moment) -> bool {
        let lock = player.turns().lock(now, self.pace).unwrap_or_default();
        player.turns().bonus == self.bonus(&handle(player.name()))
            && lock <= self.pace.cooldown + Duration::from_millis(1)
    }
}

fn account<'a>(accounts: &'a mut BTreeMap<String, Account>, player: &str) -> &'a mut Account {
    let spent = BTreeMap::from([(player.to_owned(), Vec::new())]);
    accounts.entry(player.to_owned()).or_insert(Account {
        spent,
        bonus: 0,
        was_latest_a_bonus: false,
    })
}
