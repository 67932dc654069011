//! Moodle's Assignment activity.

mod download;
mod gradebook;

use super::download::{Found, Level};
use super::roster::{Header, Holds};
use super::upload::Gradebook;
use super::{IdScope, Lms};
use crate::diagnostic::Diagnostic;

#[derive(Debug)]
pub struct Moodle;

impl Lms for Moodle {
    fn id(&self) -> &'static str {
        "moodle"
    }

    fn name(&self) -> &'static str {
        "Moodle"
    }

    fn read_download(&self, level: &Level) -> Result<Option<Found>, Diagnostic> {
        Ok(download::read(level))
    }

    fn id_scope(&self) -> IdScope {
        IdScope::System
    }

    fn roster_headers(&self) -> &'static [Header] {
        &[
            (Holds::LabelledId, "identifier"),
            (Holds::StudentNumber, "idnumber"),
            (Holds::RecordedTime, "lastmodifiedsubmission"),
        ]
    }

    fn gradebook(&self) -> Option<&dyn Gradebook> {
        Some(self)
    }
}
