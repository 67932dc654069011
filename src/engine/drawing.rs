//! Judges a `drawing` test: what the steps leave in the turtle window must match the recorded picture.

use std::rc::Rc;

use super::{Dice, Runner, Verdict, explain, steps};
use crate::drawing::{Window, svg};
use crate::fault::Fault;
use crate::judge::Difference;
use crate::judge::drawing::{DifferenceKind, compare};
use crate::observation::End;
use crate::result::{Evidence, Picture, Status};
use crate::spec::{Drawing, Test};

/// What the steps drew and whether they drew at random, or how they failed.
pub fn draw(
    runner: &mut Runner,
    test: &Test,
    drawing: &Drawing,
) -> Result<Result<(Rc<Window>, bool), Verdict>, Fault> {
    let steps = &drawing.transcript.steps;
    // What a step returns is its own affair, as long as it ends well.
    let went_wrong = |run: &steps::StepRun| {
        run.difference.is_some_and(|difference| {
            difference != Difference::Ending || !matches!(run.seen.end, End::Returned(_))
        })
    };
    let (runs, dice) = steps::run(runner, test, steps, &Dice::seeded(&test.run), |runs| {
        !runs.last().is_some_and(went_wrong)
    })?;
    if let Some(index) = runs.iter().position(went_wrong) {
        return Ok(Err(explain::failed_step(runner, test, &steps[..=index], &runs[index])));
    }
    let window = runs.iter().rev().find_map(|run| run.seen.window.clone());
    Ok(window
        .map(|window| (window, !dice.draws.is_empty()))
        .ok_or_else(|| Verdict::fail("Your code never opened a turtle window.", evidence(drawing))))
}

pub fn judge(runner: &mut Runner, test: &Test, drawing: &Drawing) -> Result<Verdict, Fault> {
    let expected = drawing
        .expected
        .as_ref()
        .ok_or_else(|| Fault::Spec("the drawing is not recorded".into()))?;
    Ok(match draw(runner, test, drawing)? {
        Ok((got, _)) => verdict(drawing, expected, &got),
        Err(mut verdict) => {
            verdict.evidence.iter_mut().for_each(|evidence| {
                evidence.pictures.insert(0, Picture::new("expected", svg(expected)))
            });
            verdict
        }
    })
}

pub fn verdict(drawing: &Drawing, expected: &Window, got: &Window) -> Verdict {
    let Some(difference) = compare(expected, got, drawing.options) else { return Verdict::pass() };
    let pictures = vec![Picture::new("expected", svg(expected)), Picture::new("got", svg(got))];
    let verdict = Verdict::fail(
        format!("The drawing is not the expected one: {}.", difference.message),
        Evidence { pictures, ..evidence(drawing) },
    );
    if difference.kind == DifferenceKind::Undecided {
        return Verdict {
            status: Status::Manual,
            message: "The drawing is too intricate to compare, so a marker will look at it.".into(),
            ..verdict
        };
    }
    verdict
}

fn evidence(drawing: &Drawing) -> Evidence {
    let mut earlier_steps: Vec<String> =
        drawing.transcript.steps.iter().map(|step| step.action.to_string()).collect();
    let typed = drawing.transcript.steps.iter().flat_map(|step| &step.outcomes[0].typed);
    Evidence {
        step: earlier_steps.pop(),
        earlier_steps,
        typed: typed.map(|typed| typed.line().map(str::to_owned)).collect(),
        ..Evidence::default()
    }
}
