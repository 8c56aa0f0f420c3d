//! Holds requests back to the API's rates. A refusal would not do: a loop with no sleep would only
//! ask again at once.

use std::collections::HashMap;
use std::net::IpAddr;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::Duration;

use axum::Extension;
use axum::extract::{Request, State};
use axum::http::StatusCode;
use axum::middleware::Next;
use axum::response::Response;

use super::error::{ApiError, Result};
use crate::gateway::web::caller::Caller;
use crate::model::{AddressGroup, LeakyBucket, Moment, limits};
use crate::system::Clock;

const SECOND: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Pacer(Mutex<Buckets>);

/// Each holds a second's worth.
#[derive(Default)]
struct Buckets {
    by_address: HashMap<AddressGroup, LeakyBucket>,
    all: LeakyBucket,
    next_cleaning: Moment,
}

impl Pacer {
    /// How long a request has to wait, or `None` if that would be too long.
    fn reserve(&self, address: IpAddr, now: Moment) -> Option<Duration> {
        let Buckets { by_address, all, next_cleaning } =
            &mut *self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if now >= *next_cleaning {
            *next_cleaning = now + SECOND;
            by_address.retain(|_, bucket| !bucket.level(now).is_zero());
        }
        let own = by_address.entry(address.into()).or_default();
        let wait = own.level(now).max(all.level(now)).saturating_sub(SECOND);
        (wait <= limits::API_DELAY).then(|| {
            own.add(SECOND / limits::API_REQUESTS_PER_ADDRESS, now);
            all.add(SECOND / limits::API_REQUESTS_IN_ALL, now);
            wait
        })
    }
}

pub async fn hold_back(
    State((pacer, clock)): State<(Arc<Pacer>, Clock)>,
    Extension(caller): Extension<Arc<Caller>>,
    request: Request,
    next: Next,
) -> Result<Response> {
    let wait = pacer.reserve(caller.address(), clock.moment());
    if wait != Some(Duration::ZERO) {
        tokio::time::sleep(wait.unwrap_or(limits::API_DELAY)).await;
    }
    if wait.is_none() {
        let message = "too many requests at once; send one at a time, and sleep between them";
        let error = ApiError::new(StatusCode::TOO_MANY_REQUESTS, "too_many_requests", message);
        return Err(error.retry_after(SECOND));
    }
    Ok(next.run(request).await)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::model::Now;

    #[test]
    fn one_address_is_slowed_and_then_refused_while_another_is_served() {
        let (pacer, now) = (Pacer::default(), Now::at_ms(0).moment);
        let reserve = |last: u8, now| pacer.reserve([192, 0, 2, last].into(), now);
        let waits = Vec::from_iter(std::iter::from_fn(|| reserve(1, now)));
        let waits_ms = [200, 201, 600].map(|index| waits[index].as_millis());
        assert_eq!((waits.len(), waits_ms), (601, [0, 5, 2000]));
        assert_eq!(reserve(2, now), Some(Duration::from_millis(202)));
        assert_eq!(reserve(1, now + 4 * SECOND), Some(Duration::ZERO));
        assert_eq!(pacer.0.lock().unwrap().by_address.len(), 1);
    }
}
