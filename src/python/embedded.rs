//! The Python source, which travels inside the binary.

use include_dir::{Dir, include_dir};

pub static AGENT: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/python/agent");
pub static HOST: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/python/host");

pub use crate::embedded::files;
