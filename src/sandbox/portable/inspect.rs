//! What the system knows about a running process. Each answer is `None` or `false` if it won't say.

use std::cell::RefCell;
use std::collections::HashMap;
use std::time::{Duration, Instant};

use sysinfo::{Pid, ProcessRefreshKind, ProcessesToUpdate, System};

/// Asking is too slow to do for each message, and Windows counts time in steps of 16 ms.
const FRESH_FOR: Duration = Duration::from_millis(20);
const FORGOTTEN_AFTER: Duration = Duration::from_secs(1);

#[derive(Clone, Copy)]
struct Sample {
    taken: Instant,
    time: Duration,
    resident: u64,
    has_advanced: bool,
}

thread_local! {
    static SAMPLES: RefCell<HashMap<i32, Sample>> = RefCell::default();
}

pub fn processor_time(pid: i32) -> Option<Duration> {
    sample(pid).map(|sample| sample.time)
}

/// Whether it has used a processor lately, which is the nearest thing that every system tells.
pub fn is_runnable(pid: i32) -> bool {
    sample(pid).is_some_and(|sample| sample.has_advanced)
}

pub fn resident_bytes(pid: i32) -> Option<u64> {
    sample(pid).map(|sample| sample.resident)
}

fn sample(pid: i32) -> Option<Sample> {
    SAMPLES.with_borrow_mut(|samples| {
        let last = samples.get(&pid).copied();
        if last.is_some_and(|last| last.taken.elapsed() < FRESH_FOR) {
            return last;
        }
        samples.retain(|_, sample| sample.taken.elapsed() < FORGOTTEN_AFTER);
        let (mut system, id) = (System::new().ok()?, Pid::from_u32(pid as u32));
        let wanted = ProcessRefreshKind::nothing().without_tasks().with_cpu().with_memory();
        system.refresh_processes_specifics(ProcessesToUpdate::Some(&[id]), false, wanted);
        let process = system.process(id)?;
        let time = Duration::from_millis(process.accumulated_cpu_time());
        let has_advanced = last.is_none_or(|last| last.time != time);
        let sample =
            Sample { taken: Instant::now(), time, resident: process.memory(), has_advanced };
        samples.insert(pid, sample);
        Some(sample)
    })
}

/// This backend cannot count threads, so it assumes that there may be more.
pub fn has_one_thread(_pid: i32) -> bool {
    false
}
