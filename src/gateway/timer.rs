//! Waiting for a deadline on the gateways' thread.

use std::time::Duration;

use crate::model::Moment;
use crate::system::Clock;

/// Without a deadline it never returns. With one that has passed, it lets the other tasks run first.
pub async fn sleep_until(clock: Clock, deadline: Option<Moment>) {
    match clock.until(deadline) {
        Some(Duration::ZERO) => tokio::task::yield_now().await,
        Some(wait) => tokio::time::sleep(wait).await,
        None => std::future::pending().await,
    }
}
