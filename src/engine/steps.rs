//! Runs the steps of a transcript, and judges one run of them.

use super::attempt::Attempt;
use super::{Dice, Runner, Verdict, explain};
use crate::fault::Fault;
use crate::judge::{self, Difference};
use crate::observation::{End, Observation, Stop, Typed};
use crate::sandbox::signals;
use crate::spec::{Credit, Matching, Test};
use crate::text::count;
use crate::transcript::{Ending, Outcome, Step};

/// Under `credit = "each"`, the steps that are left after this many broken limits are not tried.
const MAX_STOPS: usize = 10;

pub struct StepRun {
    pub seen: Observation,
    /// The index of the outcome that it is, or is nearest to.
    pub outcome: usize,
    pub difference: Option<Difference>,
}

pub fn judge(runner: &mut Runner, test: &Test, steps: &[Step]) -> Result<Verdict, Fault> {
    let most_stops = if test.credit == Credit::Each { MAX_STOPS } else { 1 };
    let mut stops = 0;
    // The size and index of the shortest step that failed.
    let mut lead: Option<(usize, usize)> = None;
    let go_on = |runs: &mut [StepRun]| {
        let index = runs.len() - 1;
        if index == 0 {
            (stops, lead) = (0, None);
        }
        let (step, run) = (&steps[index], &runs[index]);
        stops += usize::from(matches!(run.seen.end, End::Stopped(..)));
        let go_on = stops < most_stops && !spoils_the_rest(step, run);
        let size = size(step, run);
        let is_shortest = run.difference.is_some() && lead.is_none_or(|(least, _)| size < least);
        // Only the run that the report will show is kept whole, as each may hold megabytes.
        let spent =
            if is_shortest { lead.replace((size, index)).map(|old| old.1) } else { Some(index) };
        if let Some(spent) = spent {
            runs[spent].seen = Observation::silent(End::Exited(0));
        }
        go_on
    };
    let (runs, _) = run(runner, test, steps, &Dice::unwatched(&test.run), go_on)?;
    let Some((_, lead)) = lead else { return Ok(Verdict::pass()) };
    let mut verdict = explain::failed_step(runner, test, &steps[..=lead], &runs[lead]);
    let failed = runs.iter().filter(|run| run.difference.is_some()).count();
    if failed > 1 {
        verdict.notes.push(format!(
            "{failed} of {} went wrong; this is the shortest.",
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

/// Runs `steps` once, for as long as `go_on` likes the runs so far, and gives the dice back.
pub fn run(
    runner: &mut Runner,
    test: &Test,
    steps: &[Step],
    dice: &Dice,
    mut go_on: impl FnMut(&mut [StepRun]) -> bool,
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
            if matches!(seen.end, End::Stopped(Stop::Signal(signals::KILL | signals::TERMINATE), _))
                && std::mem::take(&mut may_retry)
            {
                continue 'attempts;
            }
            let (outcome, difference) = judge::nearest(&step.outcomes, &seen, &test.matching);
            runs.push(StepRun { seen, outcome, difference });
            if !go_on(&mut runs) {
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
