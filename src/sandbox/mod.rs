//! Starts confined processes, limits them and reaps them. All OS-specific code is here.

mod folder;
mod interrupt;
mod linux;
mod watch;

use std::fmt;
use std::time::Duration;

use serde::{Deserialize, Serialize};

pub use folder::Scratch;
pub use interrupt::{catch_interrupts, check_interrupt};
pub use linux::*;
pub use watch::{Event, Watched};

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Limits {
    /// Processor time, so that a busy machine changes no grade.
    pub time: Duration,
    pub memory: u64,
    /// For each of stdout and stderr.
    pub output: u64,
    pub disk: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self { time: Duration::from_secs(2), memory: 512 << 20, output: 1 << 20, disk: 64 << 20 }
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
