//! Stores the diagnosis of each result beside a report, whose own JSON leaves it out.
//!
//! Release 1 stored none. Its results get one from their words, which is all that there is.

use serde::{Deserialize, Serialize};

use super::record::Graded;
use crate::result::{Diagnosis, Location, Reason, Status, TestResult};

/// The whole of `results/STUDENT.json`.
#[derive(Deserialize, Serialize)]
pub struct ResultFile<G> {
    #[serde(flatten)]
    graded: G,
    /// One for each test.
    #[serde(default)]
    diagnoses: Vec<Diagnosis>,
}

impl<'a> ResultFile<&'a Graded> {
    pub fn of(graded: &'a Graded) -> Self {
        let diagnoses = graded.report.tests.iter().map(|test| test.diagnosis.clone()).collect();
        Self { graded, diagnoses }
    }
}

impl ResultFile<Graded> {
    pub fn into_graded(self) -> Graded {
        let (mut graded, mut diagnoses) = (self.graded, self.diagnoses.into_iter());
        for test in &mut graded.report.tests {
            test.diagnosis = diagnoses.next().unwrap_or_else(|| from_release_1(test));
        }
        graded
    }
}

fn from_release_1(test: &TestResult) -> Diagnosis {
    let reason = match (test.status, test.message.split_once(": ")) {
        (Status::Error, Some((_, cause))) => Reason::GraderFault { cause: cause.to_owned() },
        _ => Reason::Unknown,
    };
    let line = test.evidence.as_ref().and_then(|evidence| evidence.traceback.last());
    Diagnosis {
        reason,
        location: line.map(|line| Location::line(&line.file, line.line)),
        gist: without_places(&test.message),
        ..Diagnosis::default()
    }
}

/// Leaves out "line 12 of lab.py", which differs between programs that do the same.
fn without_places(message: &str) -> String {
    let mut kept = String::new();
    let mut rest = message;
    while let Some(start) = rest.find("ine ") {
        let after = rest[start + 4..].trim_start_matches(|c: char| c.is_ascii_digit());
        let is_place = after.len() < rest.len() - start - 4 && after.starts_with(" of ");
        let (before, aside) = (&rest[..start], after.find(')').filter(|_| is_place));
        (kept, rest) = match before.strip_suffix(" (l").zip(aside) {
            Some((before, end)) => (kept + before, &after[end + 1..]),
            None if is_place => (kept + before + "ine …", after),
            None => (kept + before + "ine ", &rest[start + 4..]),
        };
    }
    kept + rest
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_places_in_the_source_are_left_out() {
        assert_eq!(
            without_places("`f()` raised X (line 12 of a.py). Mend it."),
            "`f()` raised X. Mend it."
        );
        assert_eq!(without_places("Line 3 of a.py has `while`."), "Line … of a.py has `while`.");
        assert_eq!(
            without_places("printed 'line 4' (fine of you)"),
            "printed 'line 4' (fine of you)"
        );
    }
}
