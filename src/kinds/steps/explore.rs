//! Drives many runs of one test: first the walk over its draws, then samples of what is left.

use std::collections::BTreeSet;

use num_rational::BigRational;
use num_traits::Zero;
use rand::Rng;

use crate::fault::Fault;
use crate::judge::{FALSE_FAILURE, Sampling, Walk, approximately};
use crate::kinds::Test;
use crate::observation::Draws;
use crate::random::{RandomSource, generator};
use crate::result::{Method, Randomness};
use crate::spec::Random;
use crate::text::percent;

/// A walk that cannot end goes on while its next branch is this much of what is unexplored.
const WORTH_A_RUN: f64 = 0.01;

/// A run with its draws, or why to stop.
pub type Tried<Run, Failure> = Result<Result<(Run, Draws), Failure>, Fault>;

/// What a walk or a round of sampling asks for.
pub trait Trial {
    type Run;
    /// Why to stop.
    type Failure;
    fn run(&mut self, random: &RandomSource) -> Tried<Self::Run, Self::Failure>;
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
    /// How many draws its runs have had.
    lengths: BTreeSet<usize>,
    /// The program has randomness that the grader does not decide, so the walk is void.
    pub has_diverged: bool,
}

impl<'t> Exploration<'t> {
    pub fn new(test: &'t Test, first_step: Option<usize>, comparisons: usize) -> Self {
        Self {
            test,
            first_step,
            comparisons,
            walk: Walk::default(),
            runs: 0,
            lengths: BTreeSet::new(),
            has_diverged: false,
        }
    }

    /// Walks until the end, the budget, or the point from which samples tell more.
    pub fn walk<T: Trial>(&mut self, trial: &mut T) -> Result<Option<T::Failure>, Fault> {
        while self.is_worth_walking() {
            let Some(script) = self.walk.next_script() else { break };
            self.runs += 1;
            let (run, draws) = match trial.run(&RandomSource::scripted(
                &self.test.run,
                0,
                script,
                self.first_step,
            ))? {
                Ok(run) => run,
                Err(failure) => return Ok(Some(failure)),
            };
            self.lengths.insert(draws.listed.len());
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
        // A loop that draws until it likes the result opens branches faster than they are closed.
        let is_retrying = self.lengths.len() >= 8
            && self.runs >= 50
            && self.walk.open_branches() > 2 * self.runs as u64;
        let may_end =
            self.walk.open_branches() <= left && !self.walk.has_unlistable() && !is_retrying;
        let is_productive = self.walk.next_probability() > unexplored * WORTH_A_RUN;
        let has_only_guesses = self.walk.has_unlistable() && self.runs >= 50 && unexplored > 0.99;
        let is_settled = self.has_diverged || unexplored < FALSE_FAILURE / 1000.0;
        left > 0 && !is_settled && (may_end || is_productive && !has_only_guesses)
    }

    pub fn is_exact(&self) -> bool {
        self.walk.unexplored().is_zero()
    }

    pub fn needs_samples(&self) -> bool {
        approximately(self.walk.unexplored()) > FALSE_FAILURE
    }

    pub fn sampling(&self) -> Sampling {
        let (unexplored, most) = (approximately(self.walk.unexplored()), self.test.budget.samples);
        match self.test.random {
            Random::Odds => Sampling::for_odds(unexplored, self.comparisons, most),
            // Finding an outcome that is not listed takes far fewer runs than measuring one.
            _ => Sampling::for_outcomes(unexplored, most.div_ceil(10)),
        }
    }

    /// What each sample draws, which is the same every time.
    pub fn samples(&self) -> impl Iterator<Item = RandomSource> {
        let sampler = self.walk.sampler();
        let mut generator = generator(self.test.run.seed.unwrap_or_default(), u64::MAX);
        (1..=self.sampling().samples as u64).map(move |number| {
            let uniform = (generator.next_u64() >> 11) as f64 / (1_u64 << 53) as f64;
            RandomSource::scripted(&self.test.run, number, sampler(uniform), self.first_step)
        })
    }

    /// How sure a pass is.
    pub fn summary(&self) -> Randomness {
        let sampling = self.sampling();
        let (method, samples, error) = if self.is_exact() {
            (Method::Exact, 0, 0.0)
        } else if !self.needs_samples() {
            (Method::Bounds, 0, approximately(self.walk.unexplored()))
        } else if self.test.random == Random::Odds {
            (Method::Sampled, sampling.samples, sampling.smallest_error())
        } else {
            (Method::Sampled, sampling.samples, sampling.rarest_outcome())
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
