//! Finds the outcomes of the reference and their odds, for `random = "odds"` and `"any"`.

use num_rational::BigRational;
use num_traits::One;

use super::fill::{Fill, can_go_on, refusal};
use crate::engine::explore::{Exploration, Trial};
use crate::engine::{Dice, Runner, odds, steps};
use crate::fault::Fault;
use crate::judge;
use crate::observation::{Draws, Observation};
use crate::result::Status;
use crate::spec::{Mode, Random, Test};
use crate::transcript::{Outcome, Step, Transcript, write};

const MAX_OUTCOMES: usize = 500;

pub fn fill(runner: &mut Runner, test: &Test, steps: &[Step]) -> Result<Vec<Fill>, Fault> {
    let mut fills = Vec::new();
    for index in 0..steps.len() {
        let verdict = odds::judge_range(runner, test, steps, index..index + 1)?;
        let fill = if verdict.status == Status::Pass {
            Fill::Keep
        } else {
            discover(runner, test, &steps[..=index])?
                .map_or_else(|refusal| refusal, |lines| Fill::Write(lines, Box::new(verdict)))
        };
        let is_refused = matches!(fill, Fill::Refuse(..));
        fills.push(fill);
        if is_refused {
            break;
        }
    }
    Ok(fills)
}

/// The lines for the last of `steps`.
fn discover(
    runner: &mut Runner,
    test: &Test,
    steps: &[Step],
) -> Result<Result<Vec<String>, Fill>, Fault> {
    let (_, dice) = steps::run(
        runner,
        test,
        steps,
        &Dice::scripted(&test.run, 0, Vec::new(), None),
        can_go_on,
    )?;
    let mut walk = |first_step, context| {
        let mut census = Census { runner, test, steps, context, found: Vec::new() };
        let mut exploration = Exploration::new(test, first_step, 1);
        Ok::<_, Fault>(match exploration.walk(&mut census)? {
            Some(refusal) => Err(refusal),
            None if exploration.is_exact() && census.found.len() <= MAX_OUTCOMES => {
                Ok(Some(census.lines()))
            }
            None => Ok(None),
        })
    };
    // Walking the step alone is enough if the draws before it make no difference.
    if odds::is_too_wide(&dice) {
        let alone = (0..8)
            .map(|context| walk(Some(steps.len() - 1), context))
            .collect::<Result<Vec<_>, _>>()?;
        if let Ok(Some(first)) = &alone[0]
            && alone.iter().all(|other| matches!(other, Ok(Some(lines)) if lines == first))
        {
            return Ok(Ok(first.clone()));
        }
    }
    Ok(walk(None, 0)?.and_then(|lines| {
        lines.ok_or(Fill::Refuse(
            "the reference has too many ways to draw here, or draws a float, so its outcomes cannot be listed exactly".into(),
            "write the outcomes yourself, with holes if they are many; or raise `runs`; or use a checker",
        ))
    }))
}

struct Census<'s, 'a> {
    runner: &'s mut Runner<'a>,
    test: &'s Test,
    steps: &'s [Step],
    /// Chooses the draws that are not walked.
    context: u64,
    found: Vec<Found>,
}

struct Found {
    lines: Vec<String>,
    outcome: Outcome,
    probability: BigRational,
}

impl Trial for Census<'_, '_> {
    type Run = Observation;
    type Failure = Fill;

    fn run(&mut self, dice: &Dice) -> Result<Result<(Observation, Draws), Fill>, Fault> {
        let dice = dice.clone().reseeded(self.context);
        let (mut runs, dice) = steps::run(self.runner, self.test, self.steps, &dice, can_go_on)?;
        let steps = &self.steps[..runs.len()];
        let run = runs.swap_remove(runs.len() - 1);
        let refused =
            run.difference.and_then(|_| refusal(self.runner, self.test, steps, &run, false));
        Ok(refused.map_or(Ok((run.seen, dice.draws)), Err))
    }

    fn weigh(&mut self, seen: Observation, probability: &BigRational) {
        let lines = write::outcome(&seen, self.test.matching.mode == Mode::Exact);
        let same = self
            .found
            .iter_mut()
            .find(|found| judge::difference(&found.outcome, &seen, &self.test.matching).is_none());
        if let Some(found) = same {
            found.probability += probability;
            // Of texts that `match` makes equal, the same one is written whichever came first.
            found.lines = lines.min(std::mem::take(&mut found.lines));
        } else if let Ok(mut read) = Transcript::parse(&format!(
            ">>> _\n{}",
            lines.iter().map(|line| format!("{line}\n")).collect::<String>()
        )) {
            let outcome = read.steps.swap_remove(0).outcomes.swap_remove(0);
            self.found.push(Found { lines, outcome, probability: probability.clone() });
        }
    }
}

impl Census<'_, '_> {
    /// The likeliest outcome first.
    fn lines(mut self) -> Vec<String> {
        let has_odds = self.test.random == Random::Odds;
        let length = |found: &Found| found.lines.iter().map(String::len).sum::<usize>();
        let likelier = |a: &Found, b: &Found| {
            if has_odds { b.probability.cmp(&a.probability) } else { std::cmp::Ordering::Equal }
        };
        self.found.sort_by(|a, b| {
            likelier(a, b).then(length(a).cmp(&length(b))).then_with(|| a.lines.cmp(&b.lines))
        });
        let with_header = |found: Found| {
            let header = if has_odds { format!("--- {}", found.probability) } else { "---".into() };
            (!found.probability.is_one()).then_some(header).into_iter().chain(found.lines)
        };
        self.found.into_iter().flat_map(with_header).collect()
    }
}
