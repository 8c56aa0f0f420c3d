//! hyper's time-outs, on a timer that does not run while the server is stopped.

use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use hyper::rt::{Sleep, Timer};

use crate::gateway::timer::sleep_while_running;

pub struct HttpTimer;

struct HttpSleep(Pin<Box<dyn Future<Output = ()> + Send + Sync>>);

impl Timer for HttpTimer {
    fn sleep(&self, span: Duration) -> Pin<Box<dyn Sleep>> {
        Box::pin(HttpSleep(Box::pin(sleep_while_running(span))))
    }

    fn sleep_until(&self, deadline: Instant) -> Pin<Box<dyn Sleep>> {
        self.sleep(deadline.saturating_duration_since(Instant::now()))
    }
}

impl Future for HttpSleep {
    type Output = ();

    fn poll(mut self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<()> {
        self.0.as_mut().poll(cx)
    }
}

impl Sleep for HttpSleep {}
