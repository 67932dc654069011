//! Blackboard Learn.

mod download;
mod gradebook;
mod receipt;

use super::Lms;
use super::download::{Found, Level};
use super::upload::Gradebook;
use crate::diagnostic::Diagnostic;

#[derive(Debug)]
pub struct Blackboard;

impl Lms for Blackboard {
    fn id(&self) -> &'static str {
        "blackboard"
    }

    fn name(&self) -> &'static str {
        "Blackboard"
    }

    fn read_download(&self, level: &Level) -> Result<Option<Found>, Diagnostic> {
        Ok(download::read(level))
    }

    fn gradebook(&self) -> Option<&dyn Gradebook> {
        Some(self)
    }
}
