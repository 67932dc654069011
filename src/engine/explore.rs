//! Drives many runs of one test: first the walk over its draws, then samples of what is left.

use num_rational::BigRational;
use num_traits::Zero;
use rand::Rng;

use super::dice::{Dice, generator};
use crate::fault::Fault;
use crate::judge::{FALSE_FAILURE, Sampling, Walk, approximately};
use crate::observation::Draws;
use crate::result::{Method, Randomness};
use crate::spec::{Random, Test};
use crate::text::percent;

/// What a walk or a round of sampling asks for.
pub trait Trial {
    type Run;
    /// Why to stop.
    type Failure;
    fn run(&mut self, dice: &Dice) -> Result<Result<(Self::Run, Draws), Self::Failure>, Fault>;
    /// A run of the walk, with its exact probability.
    fn weigh(&mut self, _run: Self::Run, _probability: &BigRational) {}
}

pub struct Exploration<'t> {
    test: &'t Test,
    /// Earlier draws are not walked. `None` walks them all.
    first_step: Option<usize>,
    /// How many outcomes share the test's chance of a false failure.
    comparisons: usize,
    pub walk: Walk,
    pub runs: usize,
    /// The program has randomness that the grader does not decide, so the walk is void.
    pub has_diverged: bool,
}

impl<'t> Exploration<'t> {
    pub fn new(test: &'t Test, first_step: Option<usize>, comparisons: usize) -> Self {
        Self { test, first_step, comparisons, walk: Walk::default(), runs: 0, has_diverged: false }
    }

    /// Walks until the end, the budget, or the point from which samples tell more.
    pub fn walk<T: Trial>(&mut self, trial: &mut T) -> Result<Option<T::Failure>, Fault> {
        while self.is_worth_walking() {
            let Some(script) = self.walk.next_script() else { break };
            self.runs += 1;
            let (run, draws) =
                match trial.run(&Dice::scripted(&self.test.run, 0, script, self.first_step))? {
                    Ok(run) => run,
                    Err(failure) => return Ok(Some(failure)),
                };
            match self.walk.record(&draws) {
                Ok(Some(probability)) => trial.weigh(run, &probability),
                Ok(None) => {}
                Err(_) => self.diverge(),
            }
        }
        Ok(None)
    }

    pub fn diverge(&mut self) {
        (self.walk, self.has_diverged) = (Walk::default(), true);
    }

    fn is_worth_walking(&self) -> bool {
        let left = self.test.budget.runs.saturating_sub(self.runs) as u64;
        let unexplored = approximately(self.walk.unexplored());
        let may_end = self.walk.open_branches() <= left && !self.walk.has_unlistable();
        // The samples that are needed go with the square of what is unexplored.
        let samples_saved =
            2.0 * self.sampling().samples as f64 * self.walk.next_probability() / unexplored;
        let has_only_guesses = self.walk.has_unlistable() && self.runs >= 50 && unexplored > 0.99;
        left > 0
            && !self.has_diverged
            && unexplored > FALSE_FAILURE / 1000.0
            && (may_end || samples_saved > 1.0 && !has_only_guesses)
    }

    pub fn is_exact(&self) -> bool {
        self.walk.unexplored().is_zero()
    }

    pub fn needs_samples(&self) -> bool {
        approximately(self.walk.unexplored()) > FALSE_FAILURE
    }

    pub fn sampling(&self) -> Sampling {
        // Finding an outcome that is not listed takes far fewer runs than measuring one.
        let most =
            self.test.budget.samples.div_ceil(if self.test.random == Random::Odds { 1 } else { 5 });
        Sampling::new(approximately(self.walk.unexplored()), self.comparisons, most)
    }

    /// The dice of each sample, which are the same every time.
    pub fn samples(&self) -> impl Iterator<Item = Dice> {
        let sampler = self.walk.sampler();
        let mut generator = generator(self.test.run.seed.unwrap_or_default(), u64::MAX);
        (1..=self.sampling().samples as u64).map(move |number| {
            let uniform = (generator.next_u64() >> 11) as f64 / (1_u64 << 53) as f64;
            Dice::scripted(&self.test.run, number, sampler(uniform), self.first_step)
        })
    }

    /// How sure a pass is.
    pub fn summary(&self) -> Randomness {
        let sampling = self.sampling();
        let (method, samples, error) = match self.test.random {
            _ if self.is_exact() => (Method::Exact, 0, 0.0),
            _ if !self.needs_samples() => {
                (Method::Bounds, 0, approximately(self.walk.unexplored()))
            }
            Random::Odds => (Method::Sampled, sampling.samples, sampling.smallest_error()),
            _ => (Method::Sampled, sampling.samples, sampling.rarest_outcome()),
        };
        Randomness { method, runs: self.runs + samples, smallest_error: error }
    }
}

/// What a student is told about a pass that is not exact.
pub fn caveat(test: &Test, summary: &Randomness) -> String {
    let (runs, error) = (summary.runs, percent(summary.smallest_error));
    match (summary.method, test.random) {
        (Method::Exact, _) => String::new(),
        (Method::Bounds, _) => {
            "Its draws have no end, but all except one run in a million were checked exactly."
                .into()
        }
        (Method::Sampled, Random::Odds) => {
            format!(
                "Not every draw could be tried, so it was sampled ({runs} runs). The smallest error in the odds that this could see is {error}."
            )
        }
        (Method::Sampled, _) => {
            format!(
                "Not every draw could be tried, so it was sampled ({runs} runs). A mistake in fewer than {error} of runs could go unseen."
            )
        }
    }
}
