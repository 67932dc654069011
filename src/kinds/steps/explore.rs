//! Drives many runs of one test: first the walk over its draws, then samples of what is left.

use std::collections::BTreeSet;

use num_rational::BigRational;
use num_traits::Zero;
use rand::Rng;

use crate::fault::Fault;
use crate::judge::{FALSE_FAILURE, Sampling, Walk, approximately};
use crate::kinds::Test;
use crate::random::{RandomSource, generator};
use crate::result::{Method, Randomness};
use crate::spec::Random;
use crate::text::percent;

/// A walk that cannot end goes on while its next branch is this much of what is unexplored.
const WORTH_A_RUN: f64 = 0.01;

/// A run or why to stop, with what it drew.
pub type Tried<Run, Failure> = Result<(Result<Run, Failure>, RandomSource), Fault>;

/// What a walk or a round of sampling asks for.
pub trait Trial {
    type Run: PartialEq;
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
    /// All that it has taken, with its samples.
    pub runs: usize,
    /// Those of the current walk, which its budget is for.
    walked: usize,
    /// How many draws its runs have had.
    lengths: BTreeSet<usize>,
    /// The program has randomness that the grader does not decide, so the walk is void.
    pub has_diverged: bool,
}

enum Walked<T: Trial> {
    /// Each run with its probability.
    Weighed(Vec<(T::Run, BigRational)>),
    Failed(T::Failure),
    /// Following floats does not show what the program does with ordinary ones.
    LostAFloat,
}

/// For the run of a walk that takes this script.
pub fn walking(test: &Test, script: Vec<u64>, first_step: Option<usize>) -> RandomSource {
    let mut random = RandomSource::scripted(&test.run, 0, script, first_step);
    (random.follows_floats, random.watches_loops) = (true, true);
    random
}

impl<'t> Exploration<'t> {
    pub fn new(test: &'t Test, first_step: Option<usize>, comparisons: usize) -> Self {
        Self {
            test,
            first_step,
            comparisons,
            walk: Walk::default(),
            runs: 0,
            walked: 0,
            lengths: BTreeSet::new(),
            has_diverged: false,
        }
    }

    /// Walks until the end, the budget, or the point from which samples tell more.
    pub fn walk<T: Trial>(&mut self, trial: &mut T) -> Result<Option<T::Failure>, Fault> {
        let mut follows_floats = true;
        loop {
            match self.walk_once(trial, follows_floats)? {
                Walked::Failed(failure) => return Ok(Some(failure)),
                Walked::LostAFloat if follows_floats => follows_floats = false,
                Walked::LostAFloat => {
                    self.diverge();
                    return Ok(None);
                }
                Walked::Weighed(runs) => {
                    runs.into_iter().for_each(|(run, probability)| trial.weigh(run, &probability));
                    return Ok(None);
                }
            }
        }
    }

    fn walk_once<T: Trial>(
        &mut self,
        trial: &mut T,
        follows_floats: bool,
    ) -> Result<Walked<T>, Fault> {
        (self.walk, self.walked, self.lengths) = Default::default();
        let (mut ends, mut has_followed) = (Vec::new(), false);
        while self.is_worth_walking() {
            let Some(script) = self.walk.next_script() else { break };
            let mut random = walking(self.test, script, self.first_step);
            random.follows_floats = follows_floats;
            (self.runs, self.walked) = (self.runs + 1, self.walked + 1);
            let (mut run, ended) = trial.run(&random)?;
            // A followed float is only like a float, so no run with one is believed by itself.
            if let Some(ordinary) = random.with_ordinary_floats(&ended) {
                if ended.all_draws().unlisted {
                    return Ok(Walked::LostAFloat);
                }
                (self.runs, has_followed) = (self.runs + 1, true);
                let (again, ended) = trial.run(&ordinary)?;
                let is_same =
                    again.as_ref().ok().is_none_or(|again| run.as_ref().ok() == Some(again));
                let draws = ended.all_draws();
                if !is_same || draws.has_followed_float || draws.unlisted {
                    return Ok(Walked::LostAFloat);
                }
                run = again;
            }
            let run = match run {
                Ok(run) => run,
                Err(failure) => return Ok(Walked::Failed(failure)),
            };
            self.lengths.insert(ended.draws.listed.len());
            match self.walk.record(&ended.draws) {
                Ok(is_end) => ends.extend(is_end.then_some(run)),
                Err(_) => self.diverge(),
            }
        }
        let chances = self.walk.settle().inspect_err(|_| self.diverge()).unwrap_or_default();
        // Samples have ordinary floats, so they could not keep to what is unexplored.
        if has_followed && self.needs_samples() {
            return Ok(Walked::LostAFloat);
        }
        Ok(Walked::Weighed(ends.into_iter().zip(chances).collect()))
    }

    pub fn diverge(&mut self) {
        (self.walk, self.has_diverged) = (Walk::default(), true);
    }

    fn is_worth_walking(&self) -> bool {
        let left = self.test.budget.runs.saturating_sub(self.walked) as u64;
        let unexplored = approximately(self.walk.unexplored());
        // A loop that draws until it likes the result opens branches faster than they are closed.
        let is_retrying = self.lengths.len() >= 8
            && self.walked >= 50
            && self.walk.open_branches() > 2 * self.walked as u64
            && self.walk.returns() < self.walked / 4;
        let may_end =
            self.walk.open_branches() <= left && !self.walk.has_unlistable() && !is_retrying;
        let is_productive = self.walk.next_probability() > unexplored * WORTH_A_RUN;
        let has_only_guesses = self.walk.has_unlistable() && self.walked >= 50 && unexplored > 0.99;
        let is_negligible = unexplored < FALSE_FAILURE / 1000.0 && self.walk.returns() == 0;
        let is_settled = self.has_diverged || is_negligible;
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
    pub fn samples(&mut self) -> impl Iterator<Item = RandomSource> {
        let (count, sampler) = (self.sampling().samples as u64, self.walk.sampler());
        let (test, first_step, runs) = (self.test, self.first_step, &mut self.runs);
        let mut generator = generator(test.run.seed.unwrap_or_default(), u64::MAX);
        (1..=count).map(move |number| {
            *runs += 1;
            let uniform = (generator.next_u64() >> 11) as f64 / (1_u64 << 53) as f64;
            RandomSource::scripted(&test.run, number, sampler(uniform), first_step)
        })
    }

    /// How sure a pass is.
    pub fn summary(&self) -> Randomness {
        let sampling = self.sampling();
        let (method, error) = if self.is_exact() {
            (Method::Exact, 0.0)
        } else if !self.needs_samples() {
            (Method::Bounds, approximately(self.walk.unexplored()))
        } else if self.test.random == Random::Odds {
            (Method::Sampled, sampling.smallest_error())
        } else {
            (Method::Sampled, sampling.rarest_outcome())
        };
        Randomness { method, runs: self.runs, smallest_error: error }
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
