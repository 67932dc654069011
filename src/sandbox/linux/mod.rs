//! Confinement by Landlock, seccomp and resource limits.

mod confine;
mod files;
pub(super) mod inspect;
mod pipes;
mod privilege;
mod process;
mod syscalls;

pub use confine::{Policy, Protections, Sandbox, trusted};
pub use inspect::explain_signal;
pub use pipes::{Pipes, send_descriptors};
pub use process::{Process, Spawned, Status, open_for_user};
