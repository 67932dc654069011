//! The formats that CI systems and course platforms read.

mod github;
mod platforms;
mod tap;
mod xml;

pub use github::{annotations, step_summary};
pub use platforms::{autolab, classroom50, gradescope, prairielearn};
pub use tap::tap;
pub use xml::junit;

use super::caveats;
use super::terminal::explanation;
use crate::result::{Report, Status, TestResult, show_points};
use crate::text::{clip, visible};

/// Platforms limit the size of a result, so no one test may fill it.
const MAX_DETAILS: usize = 8000;

fn details(test: &TestResult) -> String {
    clip(explanation(test).trim_end(), MAX_DETAILS)
}

fn one_line(test: &TestResult) -> String {
    visible(&clip(&test.message.replace('\n', " "), 500))
}

/// The score and what qualifies it, a line each.
fn overview(report: &Report) -> Vec<String> {
    let score = match report.score {
        Some(score) => format!("Score: {} / {}", show_points(score), show_points(report.max_score)),
        None => {
            "This is not a grade: the grader failed, not your code. Show this to your instructor."
                .into()
        }
    };
    let notes = report.notes.iter().map(|note| format!("Note: {}", visible(note)));
    [score].into_iter().chain(caveats(report)).chain(notes).collect()
}

/// Why a test counts as neither passed nor failed, if it does.
fn why_set_aside(test: &TestResult) -> Option<String> {
    match test.status {
        Status::Manual => Some("for a marker to decide".into()),
        Status::Skip => Some(one_line(test)),
        Status::Fail if test.bonus => Some("optional, and not earned".into()),
        Status::Pass | Status::Fail | Status::Error => None,
    }
}
