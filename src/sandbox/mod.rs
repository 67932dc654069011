//! Starts confined processes, limits them and reaps them. All OS-specific code is here.
//!
//! `build.rs` sets `confined` for the Linux backend. Every other build has the portable one.

mod desktop;
mod folder;
mod inlet;
mod interrupt;
#[cfg(confined)]
mod linux;
#[cfg(not(confined))]
mod portable;
mod process;
pub mod signals;
mod watch;

use std::fmt;
use std::path::PathBuf;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[cfg(confined)]
use linux as backend;
#[cfg(not(confined))]
use portable as backend;

use crate::observation::Limit;
pub use backend::*;
pub use desktop::open_for_user;
pub use folder::Scratch;
pub use interrupt::{catch_interrupts, check_interrupt};
pub use process::{Process, Status};
pub use signals::explain_signal;
pub use watch::{Event, Watched};

#[derive(Clone, Debug, Default)]
#[cfg_attr(not(confined), expect(dead_code))]
pub struct Policy {
    /// What the interpreter needs, beyond the system's libraries.
    pub readable: Vec<PathBuf>,
    /// What compilers and runtimes need, beyond the system's own.
    pub tools: Vec<PathBuf>,
    /// What stays unreadable even if it lies inside a readable folder.
    pub secret: Vec<PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// Processor time, so that a busy machine changes no grade.
    pub time: Duration,
    pub memory: u64,
    /// For each of stdout and stderr.
    pub output: u64,
    pub disk: u64,
    /// How many more processes a program that is not Python may start, in all.
    pub processes: u32,
}

/// A program that is not Python, ready to start.
#[cfg_attr(not(confined), expect(dead_code))]
pub struct Invocation<'a> {
    pub path: PathBuf,
    /// As the step calls it.
    pub name: String,
    pub arguments: &'a [String],
    pub environment: Vec<(&'static str, String)>,
    pub limits: Limits,
    /// All of its input at once. `None` holds a dialogue.
    pub input: Option<&'a [u8]>,
}

#[cfg_attr(not(confined), expect(dead_code))]
pub enum ProgramEvent {
    Waits { is_guess: bool },
    Ended(Status),
    Broke(Limit),
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            time: Duration::from_secs(2),
            memory: 512 << 20,
            output: 1 << 20,
            disk: 64 << 20,
            processes: 0,
        }
    }
}

impl Limits {
    /// How long a run may last, apart from the time that it waits for a processor.
    pub fn wall_time(&self) -> Duration {
        self.time * 3 + Duration::from_secs(2)
    }
}

#[derive(Clone, Copy, Debug, Deserialize, Eq, Ord, PartialEq, PartialOrd, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Isolation {
    Full,
    Partial,
    None,
}

impl fmt::Display for Isolation {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str(match self {
            Isolation::Full => "full",
            Isolation::Partial => "partial",
            Isolation::None => "none",
        })
    }
}
