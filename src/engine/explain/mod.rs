//! Says why a step failed, in a beginner's words, and gathers what shows it.

mod ending;
mod evidence;
mod mistake;
mod names;
mod odds;

pub use ending::{abandoned_note, accident, describe_end};
pub use evidence::{own_lines, transcript_of};
pub use names::{lost_note, missing_file, missing_name, shadowing_notes};
pub use odds::{unlisted_outcome, wrong_odds};

use super::steps::StepRun;
use super::{Runner, Verdict};
use crate::judge::same_ending;
use crate::observation::End;
use crate::spec::Test;
use crate::transcript::{Action, Step};

/// The last of `steps` is the one that failed.
pub fn failed_step(runner: &Runner, test: &Test, steps: &[Step], run: &StepRun) -> Verdict {
    let step = &steps[steps.len() - 1];
    let expected = &step.outcomes[run.outcome];
    let subject = subject(&step.action);
    let mut evidence = evidence::gather(runner, steps, run);
    let is_accident = !matches!(run.seen.end, End::Returned(_) | End::Waiting(_))
        && !same_ending(&expected.ending, &run.seen.end, &test.matching);
    let message = if is_accident {
        let (message, place) =
            ending::accident(runner, test, &subject, Some(&expected.ending), &run.seen.end);
        evidence.traceback.extend(own_lines(runner, place.as_slice()));
        message
    } else {
        mistake::describe(&subject, &step.action, expected, run, &test.matching)
    };
    let mut verdict = Verdict::fail(message, evidence);
    if step.outcomes.len() > 1 {
        verdict.notes.push(format!(
            "This step has {} right answers; the nearest is shown.",
            step.outcomes.len()
        ));
    }
    verdict
}

/// How a message speaks of a step.
pub fn subject(action: &Action) -> String {
    match action {
        Action::Code(code) if code.len() <= 60 && !code.contains('\n') => format!("`{code}`"),
        Action::Code(_) => "Your code".into(),
        Action::Command { line, .. } if line.starts_with("cat ") => "The file".into(),
        Action::Command { .. } => "Your program".into(),
    }
}
