//! Compares how often a step had each outcome with how often it should.
//!
//! The evidence is of two kinds. Runs that a `Walk` explored have exact probabilities, and are
//! called walked. What the walk left unexplored is estimated from random samples.

use num_rational::BigRational;
use num_traits::Zero;

use super::walk::approximately;

/// The most often that sampling may fail a right program, in one test.
pub const FALSE_FAILURE: f64 = 1e-6;
/// The counts are tested after 1/25, 1/5 and all of the samples, so that a gross error ends early.
const CHECKPOINTS: [usize; 3] = [25, 5, 1];
/// No more samples are taken than are needed to find an error of this size in a probability.
const TARGET_ERROR: f64 = 0.02;
const FEWEST_SAMPLES: usize = 50;

/// What is known about the outcomes of one step.
#[derive(Clone, Debug)]
pub struct Tally {
    expected: Vec<BigRational>,
    walked: Vec<BigRational>,
    sampled: Vec<usize>,
    /// Outcomes that one run can satisfy together count as one, under the lowest index.
    merged_into: Vec<usize>,
}

/// The totals of the outcomes that were merged into one.
struct Group {
    /// The lowest index among them.
    outcome: usize,
    expected: BigRational,
    walked: BigRational,
    sampled: usize,
}

#[derive(Debug, PartialEq)]
pub struct WrongOdds {
    pub outcome: usize,
    pub expected: BigRational,
    pub found: Found,
}

#[derive(Debug, PartialEq)]
pub enum Found {
    Exactly(BigRational),
    AtLeast(f64),
    AtMost(f64),
    About(f64),
}

/// A plan for sampling whose chance of failing a right program is below `FALSE_FAILURE`.
///
/// By the Chernoff bound, a count strays to a divergence above `threshold` on one side with a
/// probability of at most `exp(-threshold)`. The threshold covers both sides, every checkpoint and
/// every outcome of the test.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    pub samples: usize,
    threshold: f64,
    unexplored: f64,
}

impl Sampling {
    pub fn for_odds(unexplored: f64, comparisons: usize, most: usize) -> Self {
        let threshold = ((2 * CHECKPOINTS.len() * comparisons.max(1)) as f64 / FALSE_FAILURE).ln();
        let enough = (threshold / 2.0 * (unexplored / TARGET_ERROR).powi(2)).ceil() as usize;
        Self { samples: enough.max(FEWEST_SAMPLES).min(most), threshold, unexplored }
    }

    /// For a test that only looks for outcomes that are not listed, and so never fails a right program.
    pub fn for_outcomes(unexplored: f64, most: usize) -> Self {
        let enough = (-FALSE_FAILURE.ln() * unexplored / TARGET_ERROR).ceil() as usize;
        Self { samples: enough.max(FEWEST_SAMPLES).min(most), threshold: f64::INFINITY, unexplored }
    }

    pub fn looks_after(&self, samples: usize) -> bool {
        CHECKPOINTS.iter().any(|share| samples == self.samples / share)
    }

    /// An observed share that is further than this from the expected one always fails (Pinsker).
    pub fn smallest_error(&self) -> f64 {
        self.unexplored * (self.threshold / (2.0 * self.samples as f64)).sqrt().min(1.0)
    }

    /// The share of runs at which an outcome would almost surely have come up once.
    pub fn rarest_outcome(&self) -> f64 {
        self.unexplored * (1.0 - FALSE_FAILURE.powf(1.0 / self.samples as f64))
    }

    fn rejects(&self, count: usize, samples: usize, probability: f64) -> bool {
        let term = |seen: f64, expected: f64| {
            if seen == 0.0 { 0.0 } else { seen * (seen / expected).ln() }
        };
        let share = count as f64 / samples as f64;
        samples as f64 * (term(share, probability) + term(1.0 - share, 1.0 - probability))
            > self.threshold
    }
}

impl Tally {
    pub fn new(expected: Vec<BigRational>) -> Self {
        let count = expected.len();
        Self {
            expected,
            walked: vec![BigRational::zero(); count],
            sampled: vec![0; count],
            merged_into: (0..count).collect(),
        }
    }

    /// Counts a run that satisfies the outcomes `matched`: with its probability, or as a sample.
    pub fn add(&mut self, matched: &[usize], probability: Option<&BigRational>) {
        let groups: Vec<usize> = matched.iter().map(|&outcome| self.merged_into[outcome]).collect();
        let Some(&first) = groups.iter().min() else { return };
        for group in &mut self.merged_into {
            if groups.contains(group) {
                *group = first;
            }
        }
        match probability {
            Some(probability) => self.walked[first] += probability,
            None => self.sampled[first] += 1,
        }
    }

    fn groups(&self) -> impl Iterator<Item = Group> {
        let firsts = (0..self.expected.len()).filter(|&index| self.merged_into[index] == index);
        firsts.map(|outcome| self.group(outcome))
    }

    fn group(&self, outcome: usize) -> Group {
        let mut group = Group {
            outcome,
            expected: BigRational::zero(),
            walked: BigRational::zero(),
            sampled: 0,
        };
        for member in outcome..self.expected.len() {
            if self.merged_into[member] == outcome {
                group.expected += &self.expected[member];
                group.walked += &self.walked[member];
                group.sampled += self.sampled[member];
            }
        }
        group
    }

    /// What is wrong whatever the `unexplored` runs do. An outcome that never came up is named first.
    pub fn out_of_bounds(&self, unexplored: &BigRational) -> Option<WrongOdds> {
        let wrong = self.groups().filter(|group| {
            group.walked > group.expected || &group.walked + unexplored < group.expected
        });
        let Group { outcome, expected, walked, .. } =
            wrong.min_by_key(|group| !group.walked.is_zero())?;
        let found = if unexplored.is_zero() {
            Found::Exactly(walked)
        } else if walked > expected {
            Found::AtLeast(approximately(&walked))
        } else {
            Found::AtMost(approximately(&(walked + unexplored)))
        };
        Some(WrongOdds { outcome, expected, found })
    }

    /// An outcome whose count of samples is too unlikely for a right program. The samples come from
    /// the unexplored runs alone, so they are tested against the probability that the walk left.
    pub fn implausible(&self, sampling: &Sampling, samples: usize) -> Option<WrongOdds> {
        let wrong = self.groups().filter(|group| {
            let needed = approximately(&(&group.expected - &group.walked)) / sampling.unexplored;
            sampling.rejects(group.sampled, samples, needed.clamp(0.0, 1.0))
        });
        let Group { outcome, expected, walked, sampled } =
            wrong.min_by_key(|group| group.sampled > 0 || !group.walked.is_zero())?;
        let share = approximately(&walked) + sampling.unexplored * sampled as f64 / samples as f64;
        Some(WrongOdds { outcome, expected, found: Found::About(share) })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn fraction(top: i32, bottom: i32) -> BigRational {
        BigRational::new(top.into(), bottom.into())
    }

    /// The exact binomial probability that `rejects` is true.
    fn rejection_chance(sampling: &Sampling, samples: usize, expected: f64, actual: f64) -> f64 {
        let mut log_chance = samples as f64 * (1.0 - actual).ln();
        let mut total = 0.0;
        for count in 0..=samples {
            total +=
                if sampling.rejects(count, samples, expected) { log_chance.exp() } else { 0.0 };
            log_chance +=
                ((samples - count) as f64 / (count + 1) as f64 * actual / (1.0 - actual)).ln();
        }
        total
    }

    #[test]
    fn sampling_fails_a_right_program_less_than_once_in_a_million() {
        for (outcomes, most) in [(2, 100), (2, 5000), (6, 5000), (100, 20_000)] {
            let sampling = Sampling::for_odds(1.0, outcomes, most);
            for probability in [0.0001, 0.01, 1.0 / 6.0, 1.0 / 3.0, 0.5, 2.0 / 3.0, 0.999] {
                let looks = (1..=most).filter(|samples| sampling.looks_after(*samples));
                let chance: f64 = looks
                    .map(|samples| rejection_chance(&sampling, samples, probability, probability))
                    .sum();
                assert!(chance * (outcomes as f64) < FALSE_FAILURE, "{chance} at {probability}");
            }
        }
    }

    #[test]
    fn sampling_sees_the_error_that_it_states() {
        let sampling = Sampling::for_odds(1.0, 2, 5000);
        for expected in [0.1, 0.5, 2.0 / 3.0] {
            let chance = |factor: f64| {
                rejection_chance(
                    &sampling,
                    5000,
                    expected,
                    expected + sampling.smallest_error() * factor,
                )
            };
            assert!(chance(1.0) > 0.49 && chance(2.0) > 1.0 - FALSE_FAILURE);
        }
    }

    #[test]
    fn bounds_refute_only_what_the_unexplored_runs_cannot_mend() {
        let mut tally = Tally::new(vec![fraction(2, 3), fraction(1, 3)]);
        tally.add(&[0], Some(&fraction(1, 2)));
        tally.add(&[1], Some(&fraction(1, 4)));
        assert_eq!(tally.out_of_bounds(&fraction(1, 4)), None);
        tally.add(&[1], Some(&fraction(1, 4)));
        let wrong = tally.out_of_bounds(&fraction(0, 1)).unwrap();
        assert_eq!((wrong.outcome, wrong.found), (0, Found::Exactly(fraction(1, 2))));
    }

    #[test]
    fn outcomes_that_match_alike_are_merged() {
        let mut tally = Tally::new(vec![fraction(1, 3); 3]);
        tally.add(&[0, 2], Some(&fraction(2, 3)));
        tally.add(&[1], Some(&fraction(1, 3)));
        assert_eq!(tally.out_of_bounds(&fraction(0, 1)), None);
    }
}
