//! The signals that end a program, under names that every system has.

#[cfg(unix)]
use signal_hook::consts::SIGBUS;
use signal_hook::consts::{SIGABRT, SIGFPE, SIGILL, SIGSEGV};

pub const KILL: i32 = 9;
pub const TERMINATE: i32 = signal_hook::consts::SIGTERM;
/// How the agent ends when it has lost its channel.
#[cfg(confined)]
pub const HUNG_UP: i32 = libc::SIGSYS;
/// No signal has this number. The backend reports it when the agent exits for a lost channel.
#[cfg(not(confined))]
pub const HUNG_UP: i32 = -1;

/// What a signal that ended a program means, to follow "crashed with".
pub fn explain_signal(signal: i32) -> String {
    match signal {
        #[cfg(unix)]
        SIGBUS => explain_signal(SIGSEGV),
        SIGSEGV => {
            "a segmentation fault: it used memory that is not its own, as a null pointer, an index out of range or very deep recursion does"
                .into()
        }
        SIGABRT => "an abort: it stopped itself on the spot, as a failed assertion or damaged memory makes it do".into(),
        SIGFPE => "an arithmetic fault, such as a division by zero".into(),
        SIGILL => "an illegal instruction".into(),
        _ => format!(
            "the signal {}",
            signal_hook::low_level::signal_name(signal).map_or(signal.to_string(), str::to_owned)
        ),
    }
}
