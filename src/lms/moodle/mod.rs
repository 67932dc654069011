//! Moodle's Assignment activity.

mod download;
mod gradebook;
mod worksheet;

use super::download::{Found, Level};
use super::roster::Header;
use super::sheet::Row;
use super::upload::Gradebook;
use super::{IdScope, Lms, Standing};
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
        worksheet::HEADERS
    }

    fn labels_ids(&self, header: &Row) -> bool {
        worksheet::is_header(header)
    }

    fn read_status(&self, cell: &str) -> Option<Standing> {
        Some(worksheet::read_status(cell))
    }

    fn gradebook(&self) -> Option<&dyn Gradebook> {
        Some(self)
    }
}
