//! The one way in which a test waits.

use std::time::{Duration, Instant};

/// Only a test that has already failed waits this long, so it can suit the busiest machine.
const DEADLINE: Duration = Duration::from_secs(180);
const SHORTEST_PAUSE: Duration = Duration::from_millis(1);

/// Tries until `attempt` gives something. `what` completes "waiting until".
#[track_caller]
pub fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let started = Instant::now();
    loop {
        let tried = Instant::now();
        if let Some(found) = attempt() {
            return found;
        }
        assert!(tried - started < DEADLINE, "gave up waiting until {what}");
        // A costly attempt must leave the processor to what it waits for.
        std::thread::sleep(tried.elapsed().max(SHORTEST_PAUSE));
    }
}

#[track_caller]
pub fn wait_until(what: &str, mut holds: impl FnMut() -> bool) {
    eventually(what, || holds().then_some(()));
}
