//! Runs without confinement, for macOS and Windows: a fresh process each, held to its limits.

mod commands;
pub(super) mod inspect;
pub(super) mod pipes;
mod process;
mod program;

pub use commands::{Mechanisms, Protections, Sandbox, memory_kills, trusted};
pub use pipes::Pipes;
pub use process::Spawned;
pub use program::Program;
