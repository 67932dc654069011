//! Runs the reference through a transcript, and writes under each step what it does.

use std::ops::Range;

use super::outcomes;
use super::recordable::{Fill, Objection, can_go_on, objection};
use super::run::StepRunner;
use crate::fault::Fault;
use crate::judge::StepRun;
use crate::kinds::recording::Recorder;
use crate::kinds::{Finding, Overwrite, RefusalKind, Test};
use crate::random::RandomSource;
use crate::spec::{Mode, Random};
use crate::transcript::{Step, Transcript, edit, write};
use crate::worker::Runner;

pub enum Filled {
    /// The transcript's new text.
    Changed(String),
    Unchanged,
    Refused,
}

/// `locate` finds a line of the transcript in the spec.
pub fn fill_in(
    test: &Test,
    transcript: &Transcript,
    locate: &dyn Fn(usize) -> Range<usize>,
    runner: &mut Runner,
    recorder: &mut Recorder,
) -> Result<Filled, Fault> {
    let fills = runner.retrying(|runner| {
        let runner = &mut StepRunner::new(test, runner);
        match test.random {
            Random::Seeded => seeded_fills(runner, &transcript.steps),
            Random::Odds | Random::Any => outcomes::fills(runner, &transcript.steps),
        }
    })?;
    let (mut bodies, mut first_difference) = (Vec::new(), None);
    for (index, (step, fill)) in transcript.steps.iter().zip(fills).enumerate() {
        match fill {
            Fill::Keep => {}
            Fill::Write(lines, _) if step.bare || recorder.overwrite == Overwrite::All => {
                bodies.push((index, lines))
            }
            Fill::Write(_, verdict) => first_difference = first_difference.or(Some(verdict)),
            Fill::Refuse(Objection { kind, why, mend }) => {
                recorder
                    .refuse(kind, runner.spec.document.error(locate(step.line), why).help(mend));
                return Ok(Filled::Refused);
            }
        }
    }
    if let Some(verdict) = first_difference {
        recorder.find(Finding::Differs(verdict));
    }
    if bodies.is_empty() {
        return Ok(Filled::Unchanged);
    }
    recorder.find(Finding::Filled(bodies.len()));
    if let Some(line) =
        bodies.iter().flat_map(|(_, lines)| lines).find(|line| line.starts_with("=> <"))
    {
        recorder.find(Finding::Remark(format!(
            "“{}”: `{line}` checks only the type. Add steps that look inside it.",
            test.name
        )));
    }
    Ok(Filled::Changed(edit::replace_bodies(
        transcript,
        &bodies,
        test.matching.mode == Mode::Exact,
    )))
}

fn seeded_fills(runner: &mut StepRunner, steps: &[Step]) -> Result<Vec<Fill>, Fault> {
    let test = runner.test;
    let seeded = RandomSource::seeded(&test.run);
    let (runs, random) = runner.run(steps, &seeded, can_go_on)?;
    if !random.draws.is_empty() && test.run.seed.is_none() {
        return Ok(vec![Fill::Refuse(Objection {
            kind: RefusalKind::DrawsAtRandom,
            why: "the reference draws random numbers in this test, so a transcript would fail right programs that draw differently".into(),
            mend: "compare outcomes with `random = \"odds\"` or `random = \"any\"`, or write out `seed = 1` to demand these very draws",
        })]);
    }
    let mut again = Vec::new();
    if runs.iter().any(|run| run.difference.is_some()) {
        // Only another seed can show that a program draws whose draws cannot be seen.
        let other = if test.run.seed.is_none() { seeded.reseeded(1) } else { seeded };
        again = runner.run(steps, &other, can_go_on)?.0;
    }
    let written = |run: &StepRun| write::outcome(&run.seen, test.matching.mode == Mode::Exact);
    let explainer = runner.explainer();
    let decide = |(index, run): (usize, &StepRun)| {
        if run.difference.is_none() {
            return Fill::Keep;
        }
        let (steps, lines) = (&steps[..=index], written(run));
        if let Some(objection) = objection(&explainer, steps, run, true) {
            Fill::Refuse(objection)
        } else if again.get(index).is_none_or(|second| written(second) != lines) {
            Fill::Refuse(Objection::new(
                "the reference does not do the same twice here",
                "write the step out, with a `{{regex}}` hole or `=> ...` for what varies; if it draws, see `random` and `seed`",
            ))
        } else {
            Fill::Write(lines, Box::new(explainer.failed_step(steps, run)))
        }
    };
    Ok(runs.iter().enumerate().map(decide).collect())
}
