//! Brightspace, by D2L.

mod download;
mod gradebook;

use super::download::{Found, Level};
use super::roster::{Header, Holds};
use super::upload::Gradebook;
use super::{IdScope, Lms};
use crate::diagnostic::Diagnostic;

#[derive(Debug)]
pub struct Brightspace;

impl Lms for Brightspace {
    fn id(&self) -> &'static str {
        "brightspace"
    }

    fn name(&self) -> &'static str {
        "Brightspace"
    }

    fn read_download(&self, level: &Level) -> Result<Option<Found>, Diagnostic> {
        Ok(download::read(level))
    }

    fn id_scope(&self) -> IdScope {
        IdScope::Download
    }

    fn roster_headers(&self) -> &'static [Header] {
        &[(Holds::InstitutionId, "orgdefinedid")]
    }

    fn gradebook(&self) -> Option<&dyn Gradebook> {
        Some(self)
    }
}
