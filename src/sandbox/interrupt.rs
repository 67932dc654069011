//! Ctrl-C: every wait notices it and unwinds, which ends the processes and removes the folders.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, LazyLock};

use signal_hook::consts::{self, SIGINT, SIGTERM};
use signal_hook::flag;

use crate::fault::{Fault, OrFault};

#[cfg(unix)]
const STOP_SIGNALS: [i32; 3] = [SIGINT, SIGTERM, consts::SIGHUP];
#[cfg(windows)]
const STOP_SIGNALS: [i32; 3] = [SIGINT, SIGTERM, consts::SIGBREAK];

static INTERRUPTED: LazyLock<Arc<AtomicBool>> = LazyLock::new(Arc::default);

pub fn catch_interrupts() -> Result<(), Fault> {
    for signal in STOP_SIGNALS {
        // A second signal ends gradelark at once.
        flag::register_conditional_shutdown(signal, 130, Arc::clone(&INTERRUPTED))
            .or_setup("catch signals")?;
        flag::register(signal, Arc::clone(&INTERRUPTED)).or_setup("catch signals")?;
    }
    // Under `ulimit -f`, a write should fail with an error and not end gradelark without a word.
    #[cfg(unix)]
    flag::register(consts::SIGXFSZ, Arc::default()).or_setup("catch signals")?;
    Ok(())
}

pub fn check_interrupt() -> Result<(), Fault> {
    if INTERRUPTED.load(Ordering::Relaxed) { Err(Fault::Interrupted) } else { Ok(()) }
}
