//! Words for a submission that cannot be built.

use super::{Explanation, describe_end, missing_file, own_lines};
use crate::observation::{End, Frame};
use crate::result::{Evidence, Excerpt, Message, Reason, Verdict};
use crate::spec::Build;
use crate::submission::Submission;

const LINES_SHOWN: usize = 20;

/// `errors` is what the build printed from its first error on, and `place` is where that error is.
/// `missing` is a file that the build named and the submission lacks.
pub fn failed_build(
    submission: &Submission,
    build: &Build,
    end: &End,
    errors: &[&str],
    place: Option<Frame>,
    missing: Option<&str>,
) -> Verdict {
    const START: &str = "Your code does not compile. Start with the first error";
    let was_stopped = matches!(end, End::Stopped(..));
    let traceback = own_lines(submission, place.as_slice());
    let explanation = if was_stopped {
        let message = format!("Building your code {}.", describe_end(end, &build.limits));
        Explanation::new(Reason::BuildFailed, message)
    } else if let Some(file) = missing {
        missing_file(submission, file)
    } else if let Some(first) = traceback.first() {
        let words =
            |line: &dyn std::fmt::Display| format!("{START}, at line {line} of {}.", first.file);
        Explanation::new(Reason::BuildFailed, Message::with_line(first.line, words))
    } else {
        Explanation::new(Reason::BuildFailed, format!("{START}."))
    };
    let mut evidence =
        Evidence { step: Some(format!("$ {}", build.command)), traceback, ..Evidence::default() };
    if !errors.is_empty() && !was_stopped {
        let shown = &errors[..errors.len().min(LINES_SHOWN)];
        evidence.compiler = Some(Excerpt {
            lines_after: errors.len() - shown.len(),
            ..Excerpt::tail(&shown.join("\n"), LINES_SHOWN)
        });
    }
    explanation.into_failure(submission, evidence)
}
