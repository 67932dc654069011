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

use std::path::PathBuf;

#[cfg(confined)]
use linux as backend;
#[cfg(not(confined))]
use portable as backend;

use crate::limits::{Limit, Limits};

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
