//! Words for a random program that has the wrong outcomes, or has them too often or too rarely.

use num_traits::Zero;

use super::{evidence, failed_step, subject};
use crate::engine::steps::StepRun;
use crate::engine::{Runner, Verdict};
use crate::judge::{Difference, Found, WrongOdds, approximately};
use crate::observation::{Draws, End};
use crate::spec::{Mode, Test};
use crate::text::{clip, count, list, percent};
use crate::transcript::{Ending, Outcome, Step};
use crate::value::Value;

/// The last of `steps` had an outcome that it does not list.
pub fn unlisted_outcome(
    runner: &Runner,
    test: &Test,
    steps: &[Step],
    run: &StepRun,
    draws: &Draws,
) -> Verdict {
    let step = &steps[steps.len() - 1];
    let mut verdict = failed_step(runner, test, steps, run);
    let allowed: Vec<&Value> = step
        .outcomes
        .iter()
        .filter_map(
            |outcome| if let Ending::Value(value) = &outcome.ending { Some(value) } else { None },
        )
        .collect();
    if let (Some(Difference::Ending), End::Returned(got)) = (run.difference, &run.seen.end)
        && allowed.iter().any(|value| value.type_name() == got.content().type_name())
        && (!draws.is_empty() || step.outcomes.len() > 1)
    {
        let brief = |value: &Value| clip(&value.to_string(), 40);
        let is_ever_allowed =
            allowed.iter().any(|value| crate::judge::same_value(value, got, &test.matching));
        let mut allowed: Vec<String> = allowed.into_iter().map(brief).collect();
        allowed.dedup();
        let advice = if allowed.len() <= 6 {
            format!(" It should return {}.", list(&allowed, "or"))
        } else {
            String::new()
        };
        verdict.message = match subject(&step.action) {
            subject if is_ever_allowed => format!(
                "{subject} can return {} after printing this, which it never should.",
                brief(got)
            ),
            subject => {
                format!("{subject} can return {}, which it never should.{advice}", brief(got))
            }
        };
    }
    verdict.evidence.iter_mut().for_each(|evidence| evidence.draws.clone_from(&draws.told));
    verdict
}

/// `example` has the outcome in question if any run did, and otherwise shows what happens instead.
pub fn wrong_odds(
    runner: &Runner,
    test: &Test,
    steps: &[Step],
    wrong: &WrongOdds,
    example: Option<&(StepRun, Draws)>,
) -> Verdict {
    let step = &steps[steps.len() - 1];
    let (subject, does, expected) = (
        subject(&step.action),
        describe(&step.outcomes, wrong.outcome, test.matching.mode),
        &wrong.expected,
    );
    let both = format!("{expected} ({})", percent(approximately(expected)));
    let mut message = match &wrong.found {
        Found::Exactly(found) if found.is_zero() => {
            format!("{subject} never {does}, but it should do so {expected} of the time.")
        }
        Found::Exactly(found) if found.denom().bits() < 16 => {
            format!("{subject} {does} {found} of the time; it should be {expected}.")
        }
        Found::Exactly(found) => format!(
            "{subject} {does} {} of the time; it should be {both}.",
            percent(approximately(found))
        ),
        Found::AtLeast(found) => format!(
            "{subject} {does} at least {} of the time; it should be {both}.",
            percent(*found)
        ),
        Found::AtMost(found) => format!(
            "{subject} {does} at most {} of the time; it should be {both}.",
            percent(*found)
        ),
        Found::About(found) if *found == 0.0 => format!(
            "{subject} never {does} in the runs that were sampled, but it should do so {expected} of the time."
        ),
        Found::About(found) => format!(
            "{subject} {does} about {} of the time when it is sampled; it should be {both}.",
            percent(*found)
        ),
    };
    let Some((run, draws)) = example else { return Verdict::fail(message, Default::default()) };
    if draws.told.iter().any(|call| call.starts_with("seed(")) {
        message += " It calls `seed` with a fixed value, so every run draws the same numbers.";
    } else if draws.is_empty() {
        message += " It drew nothing at random in the run below.";
    }
    let missing = StepRun { seen: run.seen.clone(), outcome: wrong.outcome, difference: None };
    let mut evidence = evidence::gather(runner, steps, &missing);
    evidence.expected.take_if(|_| run.outcome == wrong.outcome);
    evidence.draws.clone_from(&draws.told);
    Verdict::fail(message, evidence)
}

/// What sets one outcome apart from the others.
fn describe(outcomes: &[Outcome], index: usize, mode: Mode) -> String {
    let others =
        || outcomes.iter().enumerate().filter(|other| other.0 != index).map(|other| other.1);
    let lines = |outcome: &Outcome| -> Vec<String> {
        let text: Vec<String> = outcome.printed.iter().map(ToString::to_string).collect();
        text.join("\n")
            .lines()
            .map(|line| line.trim().to_owned())
            .filter(|line| !line.is_empty())
            .collect()
    };
    let ending = match &outcomes[index].ending {
        Ending::Value(Value::None) if !lines(&outcomes[index]).is_empty() => None,
        Ending::Value(value) => Some(format!("returns {}", clip(&value.to_string(), 60))),
        Ending::Raised { name, .. } => Some(format!("raises {name}")),
        Ending::Exit(_) => Some("exits".into()),
        Ending::Waiting => Some("asks again".into()),
    };
    let own_line = lines(&outcomes[index])
        .into_iter()
        .find(|line| others().all(|other| !lines(other).contains(line)));
    // Where the wording is free, quoting it would mislead.
    let typed = &outcomes[index].typed;
    let is_told_by_input = matches!(mode, Mode::None | Mode::Numbers)
        && others().all(|other| other.typed.len() != typed.len());
    match (ending, own_line) {
        (Some(ending), _) if others().all(|other| other.ending != outcomes[index].ending) => ending,
        _ if is_told_by_input => format!("ends after {} of input", count(typed.len(), "line")),
        (_, Some(line)) => format!("prints “{}”", clip(&line, 80)),
        _ => "goes as shown below".into(),
    }
}
