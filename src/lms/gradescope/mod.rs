//! Gradescope's export of submissions. It takes no upload of grades.

mod download;
mod metadata;

use super::download::{Found, Level};
use super::{Lms, RecognisedBy};
use crate::diagnostic::Diagnostic;

#[derive(Debug)]
pub struct Gradescope;

impl Lms for Gradescope {
    fn id(&self) -> &'static str {
        "gradescope"
    }

    fn name(&self) -> &'static str {
        "Gradescope"
    }

    fn read_download(&self, level: &Level) -> Result<Option<Found>, Diagnostic> {
        download::read(level)
    }

    fn recognised_by(&self) -> RecognisedBy {
        RecognisedBy::Manifest
    }
}
