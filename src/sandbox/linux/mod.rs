//! Confinement by Landlock, seccomp and resource limits.

mod confine;
mod files;
pub(super) mod inspect;
pub(super) mod pipes;
mod privilege;
mod process;
mod program;
mod syscalls;

pub use confine::{Mechanisms, Protections, Sandbox, trusted};
pub use pipes::{Pipes, send_descriptors};
pub use process::Spawned;
pub use program::Program;
