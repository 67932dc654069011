//! Adds a test to the text of a spec, already recorded.

use super::edit::toml_string;
use super::{Finding, Overwrite, record};
use crate::engine::Runner;
use crate::fault::Fault;
use crate::python::Worker;
use crate::spec::{Document, Spec};
use crate::submission::Submission;

/// Tried in turn for steps that draw, fairest first.
const WAYS_TO_DRAW: [&str; 2] = [
    "random = \"odds\"\n",
    "seed = 0  # Only a program that draws as the reference does can pass. A checker would be fairer.\n",
];

pub struct Draft<'a> {
    pub name: &'a str,
    pub bare_steps: &'a str,
}

impl Draft<'_> {
    pub fn table(&self, keys: &str) -> String {
        let (name, steps) = (toml::Value::from(self.name), toml_string(self.bare_steps, false));
        format!("\n[[test]]\nname = {name}\n{keys}transcript = {steps}\n")
    }

    /// The spec with this test last and still bare.
    pub fn spec(&self, document: &Document, keys: &str) -> Result<Spec, String> {
        let text = format!("{}\n{}", document.text.trim_end(), self.table(keys));
        Spec::parse(Document { text, ..document.clone() }).map_err(|error| error.message)
    }

    /// The whole new text, or why the steps cannot be recorded.
    pub fn add_to(
        &self,
        document: &Document,
        keys: &str,
        reference: &Submission,
        worker: &mut Worker,
    ) -> Result<Result<String, String>, Fault> {
        let mut result = self.recorded(document, keys, reference, worker)?;
        let draws = result.as_ref().is_err_and(|why| why.contains("draws random numbers"));
        for way in WAYS_TO_DRAW {
            if draws && result.is_err() {
                result = self.recorded(document, &format!("{keys}{way}"), reference, worker)?;
            }
        }
        Ok(result)
    }

    fn recorded(
        &self,
        document: &Document,
        keys: &str,
        reference: &Submission,
        worker: &mut Worker,
    ) -> Result<Result<String, String>, Fault> {
        let spec = match self.spec(document, keys) {
            Ok(spec) => spec,
            Err(problem) => return Ok(Err(problem)),
        };
        let last = Vec::from_iter(spec.tests.last());
        let mut recording =
            record(&mut Runner::new(&spec, reference, worker), &last, Overwrite::Bare)?;
        let refusal = recording.findings.into_iter().find_map(|finding| match finding {
            Finding::Refused(error) => Some(error.message),
            Finding::Differs(_, verdict) => Some(verdict.message),
            Finding::Filled(..) | Finding::Remark(_) => None,
        });
        Ok(refusal.map_or_else(
            || Ok(recording.changes.pop().map_or(spec.document.text.clone(), |change| change.1)),
            Err,
        ))
    }
}
