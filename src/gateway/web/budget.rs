//! Keeps one kind of costly work to a share of the time, however many ask for it.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;

use crate::gateway::timer::sleep_until;
use crate::model::LeakyBucket;
use crate::system::Clock;

/// This much may be owed before anybody has to wait.
const CREDIT: Duration = Duration::from_millis(500);
/// Work that was held up, as by a suspended server, costs no more than this.
const MAX_COST: Duration = Duration::from_secs(30);

/// Work is paid for with `COST_FACTOR` times its length.
#[derive(Clone)]
pub struct WorkBudget<const COST_FACTOR: u32 = 10> {
    owed: Arc<Mutex<LeakyBucket>>,
    clock: Clock,
}

impl<const COST_FACTOR: u32> Default for WorkBudget<COST_FACTOR> {
    fn default() -> Self {
        Self { owed: Arc::default(), clock: Clock::start() }
    }
}

impl<const COST_FACTOR: u32> WorkBudget<COST_FACTOR> {
    /// Runs one piece of work at a time, in order of asking. Once begun it is finished and paid for,
    /// even if its caller hangs up. `None` if the gateways are stopping.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Option<T> {
        let (mut owed, clock) = (Arc::clone(&self.owed).lock_owned().await, self.clock);
        sleep_until(clock, Some(owed.time_of(CREDIT))).await;
        let timed = async move {
            let start = clock.moment();
            let output = work.await;
            owed.add(MAX_COST.min(clock.moment().since(start) * COST_FACTOR), start);
            output
        };
        tokio::spawn(timed).await.ok()
    }
}

#[cfg(test)]
mod tests {
    use std::time::Instant;

    use super::*;

    #[tokio::test]
    async fn work_waits_until_the_work_before_it_is_paid_for() {
        let (budget, start, length) = (WorkBudget::<10>::default(), Instant::now(), CREDIT / 8);
        budget.run(async move { tokio::time::sleep(length).await }).await.unwrap();
        let second_start = budget.run(async { Instant::now() }).await.unwrap();
        assert!(second_start >= start + length * 10 - CREDIT);
    }
}
