//! Keeps one kind of costly work to a share of the time, however many ask for it.

use std::sync::Arc;
use std::time::Duration;

use tokio::sync::Mutex;
use tokio::time::{Instant, sleep_until};

/// This much may be owed before anybody has to wait.
const CREDIT: Duration = Duration::from_millis(500);
/// Work that was held up, as by a suspended server, costs no more than this.
const MAX_COST: Duration = Duration::from_secs(30);

/// Work is paid for with `COST_FACTOR` times its length.
#[derive(Clone)]
pub struct WorkBudget<const COST_FACTOR: u32 = 10> {
    paid_at: Arc<Mutex<Instant>>,
}

impl<const COST_FACTOR: u32> Default for WorkBudget<COST_FACTOR> {
    fn default() -> Self {
        Self { paid_at: Arc::new(Instant::now().into()) }
    }
}

impl<const COST_FACTOR: u32> WorkBudget<COST_FACTOR> {
    /// Runs one piece of work at a time, in order of asking. Once begun it is finished and paid for,
    /// even if its caller hangs up. `None` if the gateways are stopping.
    pub async fn run<T: Send + 'static>(
        &self,
        work: impl Future<Output = T> + Send + 'static,
    ) -> Option<T> {
        let mut paid_at = Arc::clone(&self.paid_at).lock_owned().await;
        if *paid_at > Instant::now() + CREDIT {
            sleep_until(*paid_at - CREDIT).await;
        }
        let timed = async move {
            let start = Instant::now();
            let output = work.await;
            *paid_at = start.max(*paid_at) + MAX_COST.min(start.elapsed() * COST_FACTOR);
            output
        };
        tokio::spawn(timed).await.ok()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn work_waits_until_the_work_before_it_is_paid_for() {
        let (budget, start, length) = (WorkBudget::<10>::default(), Instant::now(), CREDIT / 8);
        budget.run(async move { tokio::time::sleep(length).await }).await.unwrap();
        let second_start = budget.run(async { Instant::now() }).await.unwrap();
        assert!(second_start >= start + length * 10 - CREDIT);
    }
}
