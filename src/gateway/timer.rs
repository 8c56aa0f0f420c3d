//! Deadlines and time-outs on the gateways' thread.

use std::time::{Duration, Instant};

use crate::model::Moment;
use crate::system::Clock;

const LONGEST_STEP: Duration = Duration::from_secs(1);

/// Without a deadline it never returns. With one that has passed, it lets the other tasks run first.
pub async fn sleep_until(clock: Clock, deadline: Option<Moment>) {
    match clock.until(deadline) {
        Some(Duration::ZERO) => tokio::task::yield_now().await,
        Some(wait) => tokio::time::sleep(wait).await,
        None => std::future::pending().await,
    }
}

/// Sleeps until the process has been running for `span`. It sleeps in steps, and does not count one
/// that ends far too late, so that no guest is blamed for a server that was stopped.
async fn sleep_while_running(span: Duration) {
    let (step, mut left) = (LONGEST_STEP.min(span / 4), span);
    while !left.is_zero() {
        let start = Instant::now();
        tokio::time::sleep(step).await;
        if start.elapsed() < step + LONGEST_STEP {
            left = left.saturating_sub(step);
        }
    }
}

/// `None` if the process has been running for `limit` before `future` is done.
pub async fn timeout<T>(limit: Duration, future: impl Future<Output = T>) -> Option<T> {
    tokio::select! {
        biased;
        output = future => Some(output),
        () = sleep_while_running(limit) => None,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[tokio::test]
    async fn a_time_out_does_not_count_the_time_for_which_the_thread_was_stopped() {
        let limit = Duration::from_millis(400);
        let answer_after_a_stop = async {
            tokio::task::yield_now().await;
            std::thread::sleep(limit + LONGEST_STEP);
            tokio::time::sleep(limit / 8).await;
        };
        assert_eq!(timeout(limit, answer_after_a_stop).await, Some(()));
        assert_eq!(timeout(limit, std::future::pending::<()>()).await, None);
    }
}
