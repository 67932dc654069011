//! The settings of a test of the student's own doctests.

use std::ops::Range;
use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;

use super::Document;
use super::raw::{Many, many};
use crate::diagnostic::Diagnostic;

/// Some mutants of a student's own code change nothing, so no test can catch them all.
const USUAL_CATCH: f64 = 0.8;

#[derive(Clone, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
#[schemars(rename = "Doctests")]
pub(super) struct RawDoctests {
    file: Option<String>,
    #[serde(default, rename = "in", deserialize_with = "many")]
    #[schemars(with = "Many<String>")]
    within: Vec<String>,
    catch: Option<f64>,
    #[serde(default, deserialize_with = "many")]
    #[schemars(with = "Many<String>")]
    faulty: Vec<String>,
    correct: Option<String>,
}

#[derive(Debug)]
pub struct Doctests {
    /// The file that holds them, if it is not the one that they test.
    pub file: Option<String>,
    /// The functions and classes to mutate. Empty is all.
    pub within: Vec<String>,
    /// The share of faults that earns full credit.
    pub catch: f64,
    /// The instructor's faults, used instead of mutants.
    pub faulty: Vec<Document>,
    pub correct: Option<Document>,
}

impl RawDoctests {
    pub fn resolve(self, document: &Document, span: Range<usize>) -> Result<Doctests, Diagnostic> {
        let folder = document.path.parent().unwrap_or(Path::new(""));
        let mut faulty = Vec::new();
        for pattern in &self.faulty {
            let whole = Path::new(&glob::Pattern::escape(&folder.to_string_lossy())).join(pattern);
            let paths: Vec<_> =
                glob::glob(&whole.to_string_lossy()).into_iter().flatten().flatten().collect();
            if paths.is_empty() {
                return Err(document
                    .error(span, format!("no file matches `{pattern}`"))
                    .help("give a path relative to the spec"));
            }
            faulty.extend(
                paths.iter().map(|path| Document::read(path)).collect::<Result<Vec<_>, _>>()?,
            );
        }
        let catch = self.catch.unwrap_or(if faulty.is_empty() { USUAL_CATCH } else { 1.0 });
        if !(0.0..=1.0).contains(&catch) {
            return Err(document
                .error(span, "`catch` is a share from 0 to 1")
                .help("write 0.8 for 80%"));
        }
        let correct = self.correct.map(|path| Document::read(&folder.join(path))).transpose()?;
        Ok(Doctests { file: self.file, within: self.within, catch, faulty, correct })
    }
}
