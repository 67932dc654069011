//! The Python source, which travels inside the binary.

use include_dir::{Dir, include_dir};

pub static AGENT: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/python/agent");
pub static HOST: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/python/host");
/// Of the host's files, the one that the agent needs too.
#[cfg(not(confined))]
pub const RELAY: (&str, &[u8]) = ("_relay.py", include_bytes!("host/_relay.py"));

pub use crate::embedded::files;
