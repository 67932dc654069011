//! Runs the reference through a transcript, and says what each step should have under it.

use crate::engine::steps::{self, StepRun};
use crate::engine::{Dice, Runner, Verdict, explain};
use crate::fault::Fault;
use crate::observation::{End, Observation};
use crate::spec::{Mode, Random, Test};
use crate::text::count;
use crate::transcript::{Ending, Step, write};
use crate::value::Value;

pub enum Fill {
    /// The reference does what the step says.
    Keep,
    /// The lines that the reference gives, and why the step as written does not accept it.
    Write(Vec<String>, Box<Verdict>),
    /// The step cannot be recorded: why, and the mend.
    Refuse(String, &'static str),
}

pub fn fill(runner: &mut Runner, test: &Test, steps: &[Step]) -> Result<Vec<Fill>, Fault> {
    if test.random != Random::Seeded {
        return super::outcomes::fill(runner, test, steps);
    }
    let mut run = |dice| steps::run(runner, test, steps, &dice, can_go_on);
    let (runs, dice) = run(Dice::seeded(&test.run))?;
    if !dice.draws.is_empty() && test.run.seed.is_none() {
        return Ok(vec![Fill::Refuse(
            "the reference draws random numbers in this test, so a transcript would fail right programs that draw differently".into(),
            "compare outcomes with `random = \"odds\"` or `random = \"any\"`, or write out `seed = 1` to demand these very draws",
        )]);
    }
    // Only another seed can show that a program in another language draws.
    let other = if test.run.seed.is_none() {
        Dice::seeded(&test.run).reseeded(1)
    } else {
        Dice::seeded(&test.run)
    };
    let again =
        if runs.iter().any(|run| run.difference.is_some()) { run(other)?.0 } else { Vec::new() };
    let exact = test.matching.mode == Mode::Exact;
    let decide = |(index, run): (usize, &StepRun)| {
        if run.difference.is_none() {
            return Fill::Keep;
        }
        let lines = write::outcome(&run.seen, exact);
        if let Some(refusal) = refusal(runner, test, &steps[..=index], run, true) {
            refusal
        } else if again.get(index).is_none_or(|second| write::outcome(&second.seen, exact) != lines)
        {
            Fill::Refuse(
                "the reference does not do the same twice here".into(),
                "write the step out, with a `{{regex}}` hole or `=> ...` for what varies; if it draws, see `random` and `seed`",
            )
        } else {
            Fill::Write(lines, Box::new(explain::failed_step(runner, test, &steps[..=index], run)))
        }
    };
    Ok(runs.iter().enumerate().map(decide).collect())
}

pub fn can_go_on(runs: &mut [StepRun]) -> bool {
    !runs.last().is_some_and(|run| is_cut_short(&run.seen))
}

fn is_cut_short(seen: &Observation) -> bool {
    matches!(seen.end, End::Stopped(..) | End::NotRun(..))
}

/// Why this run of the last of `steps` must not become what every student is held to.
pub fn refusal(
    runner: &Runner,
    test: &Test,
    steps: &[Step],
    run: &StepRun,
    must_read_all: bool,
) -> Option<Fill> {
    const SLIPS: [&str; 6] = [
        "NameError",
        "AttributeError",
        "ImportError",
        "SyntaxError",
        "RecursionError",
        "MemoryError",
    ];
    let expected = &steps[steps.len() - 1].outcomes[run.outcome];
    let failure = || {
        format!(
            "the reference fails here: {}",
            explain::failed_step(runner, test, steps, run).message
        )
    };
    let unread = expected.typed.len().saturating_sub(run.seen.typed.len());
    let (why, mend) = match &run.seen.end {
        _ if is_cut_short(&run.seen) => {
            (failure(), "mend the reference or the step, or raise the limit")
        }
        End::Raised(error)
            if SLIPS.iter().any(|slip| error.is_a(slip))
                || error.is_a("TypeError") && error.message.contains("positional argument") =>
        {
            (
                failure(),
                "mend the reference or the step; if that error is meant, write its `!!` line yourself",
            )
        }
        End::Waiting(_) if expected.ending != Ending::Waiting => (
            "the reference asks for more input than this step types".into(),
            "add a `<<text>>` line, or `<<...>>` to stop there",
        ),
        _ if unread > 0 && must_read_all => (
            format!("the reference ends with {} of input unread", count(unread, "line")),
            "remove the input that it does not need",
        ),
        End::Returned(value) if value.holds(&|part| *part == Value::Omitted) => (
            "the value is too large or too deep to record, or contains itself".into(),
            "compare something drawn from it, such as its length",
        ),
        _ => return None,
    };
    Some(Fill::Refuse(why, mend))
}
