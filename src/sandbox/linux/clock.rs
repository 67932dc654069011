//! Starts a run at a date of the test's choosing, by the library of `preload/clock.rs`.

use jiff::Timestamp;

use crate::fault::Fault;
use crate::sandbox::Scratch;

const FILE: &str = "clock.so";

pub(super) fn share_library(scratch: &mut Scratch) -> Result<(), Fault> {
    scratch.share([(FILE, &include_bytes!(concat!(env!("OUT_DIR"), "/clock.so"))[..])])
}

pub(super) fn variables(now: Timestamp, scratch: &Scratch) -> Vec<(&'static str, String)> {
    let mut library = scratch.shared().join(FILE).to_string_lossy().into_owned();
    // The loader splits its list at these, and has no way to quote them.
    if library.contains([' ', ':']) {
        library = format!("../shared/{FILE}");
    }
    let shift = now.duration_since(Timestamp::now()).as_nanos();
    vec![
        ("TZ", "UTC0".into()),
        ("LD_PRELOAD", library),
        ("GRADELARK_CLOCK_SHIFT", shift.to_string()),
    ]
}
