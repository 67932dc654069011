//! Spreads a test's long list of cases over the cores, so that it does not end long after the rest.

use std::num::NonZero;
use std::sync::Mutex;
use std::thread;

/// Several tests may do this at once, and a case may take hundreds of megabytes.
const MOST_LANES: usize = 4;

/// Fails if `check` fails for any case.
pub fn check_each<T: Sync>(cases: &[T], check: impl Fn(&T) + Sync) {
    let lanes = thread::available_parallelism().map_or(1, NonZero::get).min(MOST_LANES);
    let remaining = Mutex::new(cases.iter());
    let next = || remaining.lock().unwrap().next();
    thread::scope(|scope| {
        for _ in 0..lanes {
            scope.spawn(|| std::iter::from_fn(next).for_each(&check));
        }
    });
}
