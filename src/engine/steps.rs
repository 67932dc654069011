//! Runs the steps of a transcript, and judges one run of them.

use super::attempt::Attempt;
use super::{Dice, Runner, Verdict, explain};
use crate::fault::Fault;
use crate::judge::{self, Difference, Matching};
use crate::observation::{End, Observation, Stop};
use crate::spec::{Credit, Test};
use crate::text::count;
use crate::transcript::{Ending, Outcome, Step, Typed};

/// Under `credit = "each"`, the steps that are left after this many broken limits are not tried.
const MAX_STOPS: usize = 10;

pub struct StepRun {
    pub seen: Observation,
    /// The index of the outcome that it is, or is nearest to.
    pub outcome: usize,
    pub difference: Option<Difference>,
}

pub fn judge(runner: &mut Runner, test: &Test, steps: &[Step]) -> Result<Verdict, Fault> {
    let mut stops = 0;
    let go_on = |step: &Step, run: &StepRun| {
        stops += usize::from(matches!(run.seen.end, End::Stopped(..)));
        let allowed = if test.credit == Credit::Each { MAX_STOPS } else { 1 };
        stops < allowed && !spoils_the_rest(step, run)
    };
    let (runs, _) = run(runner, test, steps, &Dice::seeded(&test.run), go_on)?;
    let failed: Vec<usize> =
        (0..runs.len()).filter(|&index| runs[index].difference.is_some()).collect();
    let Some(&lead) = failed.iter().min_by_key(|&&index| size(&steps[index], &runs[index])) else {
        return Ok(Verdict::pass());
    };
    let mut verdict = explain::failed_step(runner, test, &steps[..=lead], &runs[lead]);
    if failed.len() > 1 {
        verdict.notes.push(format!(
            "{} of {} went wrong; this is the shortest.",
            failed.len(),
            count(steps.len(), "step")
        ));
    }
    verdict.credit =
        credit(test, steps, |index| runs.get(index).is_some_and(|run| run.difference.is_none()));
    Ok(verdict)
}

/// Later steps would only fail in turn, and one of them would be taken for the cause.
pub(super) fn spoils_the_rest(step: &Step, run: &StepRun) -> bool {
    matches!(run.seen.end, End::NotRun(..))
        || !step.expects_something() && matches!(run.seen.end, End::Raised(_) | End::Stopped(..))
}

/// The share of points that a failed test still earns.
pub(super) fn credit(test: &Test, steps: &[Step], has_passed: impl Fn(usize) -> bool) -> f64 {
    let counted: Vec<usize> =
        (0..steps.len()).filter(|&index| steps[index].expects_something()).collect();
    let passed = counted.iter().filter(|&&index| has_passed(index)).count();
    if test.credit == Credit::Each && passed > 0 {
        passed as f64 / counted.len() as f64
    } else {
        0.0
    }
}

fn size(step: &Step, run: &StepRun) -> usize {
    let typed = step.outcomes[run.outcome].typed.iter().map(|typed| typed.to_string().len());
    step.action.to_string().len() + typed.sum::<usize>()
}

/// Runs `steps` once, for as long as `go_on` says so, and gives the dice back.
pub fn run(
    runner: &mut Runner,
    test: &Test,
    steps: &[Step],
    dice: &Dice,
    mut go_on: impl FnMut(&Step, &StepRun) -> bool,
) -> Result<(Vec<StepRun>, Dice), Fault> {
    let mut may_retry = true;
    'attempts: loop {
        let mut attempt = Attempt::new(runner, &test.run, dice.clone())?;
        let mut runs = Vec::new();
        for (index, step) in steps.iter().enumerate() {
            attempt.dice.enter(Some(index));
            let seen =
                attempt.perform(&step.action, &|seen| next_input(step, seen, &test.matching))?;
            // The system or an administrator may have killed it. A program that kills itself does so again.
            if matches!(seen.end, End::Stopped(Stop::Signal(libc::SIGKILL | libc::SIGTERM), _))
                && std::mem::take(&mut may_retry)
            {
                continue 'attempts;
            }
            let (outcome, difference) = judge::nearest(&step.outcomes, &seen, &test.matching);
            runs.push(StepRun { seen, outcome, difference });
            if !go_on(step, &runs[index]) {
                break;
            }
        }
        return Ok((runs, attempt.close()?));
    }
}

/// The input of the outcomes that still match. If none does, that of the one which matched longest,
/// so that the report can show the whole run.
fn next_input(
    step: &Step,
    seen: &Observation,
    matching: &Matching,
) -> Result<Option<Typed>, Fault> {
    let inputs = seen.typed.len();
    if let [only] = &step.outcomes[..] {
        return Ok(only.typed.get(inputs).cloned());
    }
    let reads_on = |outcome: &&Outcome| {
        outcome.typed.starts_with(&seen.typed)
            && (outcome.typed.len() > inputs || outcome.ending == Ending::Waiting)
    };
    let matched = |outcome: &Outcome| {
        let stretches = outcome.printed.iter().zip(&seen.printed);
        stretches
            .take_while(|(expected, printed)| {
                judge::text_mismatch(expected, printed, true, matching).is_none()
            })
            .count()
    };
    let candidates: Vec<(usize, Option<&Typed>)> = step
        .outcomes
        .iter()
        .filter(reads_on)
        .map(|outcome| (matched(outcome), outcome.typed.get(inputs)))
        .collect();
    let Some(&(longest, typed)) = candidates.iter().rev().max_by_key(|candidate| candidate.0)
    else {
        return Ok(None);
    };
    if longest > inputs && candidates.iter().any(|other| other.0 == longest && other.1 != typed) {
        return Err(Fault::Spec(format!(
            "outcomes of `{}` show the same text so far, but then type different input",
            step.action
        )));
    }
    Ok(typed.cloned())
}
