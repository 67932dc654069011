//! The tree of a program's draws, explored one run at a time with exact probabilities.
//!
//! A draw is one call for a random value, and its pick is the index of the choice that it gave.
//! A script is the list of picks that a run is made to begin with.

use std::cmp::Ordering;
use std::collections::BinaryHeap;
use std::ops::Range;
use std::rc::Rc;

use num_bigint::BigInt;
use num_rational::BigRational;
use num_traits::{One, ToPrimitive, Zero};

use crate::observation::{Choices, Draw, Draws};

/// A path less likely than this is not followed further: it stays part of what is unexplored.
const NEGLIGIBLE: f64 = 1e-15;

pub struct Walk {
    frontier: BinaryHeap<Branches>,
    /// Paths that go on to a draw whose choices cannot be listed. Only sampling can follow them.
    unlistable: Vec<Branches>,
    current: Option<Branches>,
    unexplored: BigRational,
    open_branches: u64,
}

/// Equally likely continuations of a path that are yet to be run.
#[derive(Clone)]
struct Branches {
    /// They share all of `path[..depth]` but the pick of its last draw.
    path: Rc<[Draw]>,
    depth: usize,
    picks: Range<u64>,
    /// The probability of each one of them.
    each: BigRational,
    /// `each` as a float, which is faster to compare.
    priority: f64,
}

/// A run did not draw as an earlier one did after the same picks, so it has other randomness.
#[derive(Debug)]
pub struct Diverged;

impl Default for Walk {
    fn default() -> Self {
        let root = Branches::new(Rc::new([]), 0, 0..1, BigRational::one());
        Self {
            frontier: [root].into(),
            unlistable: Vec::new(),
            current: None,
            unexplored: BigRational::one(),
            open_branches: 1,
        }
    }
}

impl Walk {
    /// The picks of the likeliest branch that has not been run. `record` must follow.
    pub fn next_script(&mut self) -> Option<Vec<u64>> {
        let mut branches = self.frontier.pop()?;
        let pick = branches.picks.next()?;
        self.open_branches -= 1;
        let script = branches.script(pick);
        if !branches.picks.is_empty() {
            self.frontier.push(branches.clone());
        }
        self.current = Some(Branches { picks: pick..pick + 1, ..branches });
        Some(script)
    }

    /// The exact probability of the run that drew `draws`, unless that cannot be known.
    pub fn record(&mut self, draws: &Draws) -> Result<Option<BigRational>, Diverged> {
        let branch = self.current.take().ok_or(Diverged)?;
        let script = branch.script(branch.picks.start);
        let replayed = draws.listed.get(..branch.depth).ok_or(Diverged)?;
        if replayed
            .iter()
            .zip(branch.path.iter().zip(script))
            .any(|(draw, (planned, pick))| draw.0 != planned.0 || draw.1 != pick)
        {
            return Err(Diverged);
        }
        let path: Rc<[Draw]> = draws.listed.as_slice().into();
        let (mut probability, mut depth) = (branch.each, branch.depth);
        while let Some(Draw(choices, pick)) = path.get(depth)
            && approximately(&probability) > NEGLIGIBLE
        {
            depth += 1;
            let mut taken = BigRational::zero();
            for (picks, share) in shares(choices) {
                let each = &probability * share;
                if picks.contains(pick) {
                    self.open(&path, depth, picks.start..*pick, &each);
                    self.open(&path, depth, pick + 1..picks.end, &each);
                    taken = each;
                } else {
                    self.open(&path, depth, picks, &each);
                }
            }
            probability = taken;
        }
        if draws.unlisted || depth < path.len() {
            let pick = path[..depth].last().map_or(0, |draw| draw.1);
            self.unlistable.push(Branches::new(path, depth, pick..pick + 1, probability));
            return Ok(None);
        }
        self.unexplored -= &probability;
        Ok(Some(probability))
    }

    /// Adds to the frontier some picks that a run could have made, but did not.
    fn open(&mut self, path: &Rc<[Draw]>, depth: usize, picks: Range<u64>, each: &BigRational) {
        if picks.is_empty() || each.is_zero() {
            return;
        }
        self.open_branches = self.open_branches.saturating_add(picks.end - picks.start);
        self.frontier.push(Branches::new(Rc::clone(path), depth, picks, each.clone()));
    }

    pub fn unexplored(&self) -> &BigRational {
        &self.unexplored
    }

    /// At least this many more runs are needed to reach the end.
    pub fn open_branches(&self) -> u64 {
        self.open_branches
    }

    pub fn has_unlistable(&self) -> bool {
        !self.unlistable.is_empty()
    }

    /// The most that the next run could take from what is unexplored.
    pub fn next_probability(&self) -> f64 {
        self.frontier.peek().map_or(0.0, |branches| branches.priority)
    }

    /// Maps a number from 0 to 1 to a script, so that runs fall on what is unexplored in proportion.
    pub fn sampler(&self) -> impl Fn(f64) -> Vec<u64> {
        let all: Vec<&Branches> = self.frontier.iter().chain(&self.unlistable).collect();
        // The branches are laid end to end on a line, each as long as it is likely.
        let mut ends = Vec::with_capacity(all.len());
        let mut total = 0.0;
        for branches in &all {
            total += branches.priority * (branches.picks.end - branches.picks.start) as f64;
            ends.push(total);
        }
        move |uniform| {
            let point = uniform * total;
            let index = ends.partition_point(|end| *end <= point).min(all.len().saturating_sub(1));
            let Some(branches) = all.get(index) else { return Vec::new() };
            let from_end = ((ends[index] - point) / branches.priority) as u64;
            let pick = (branches.picks.end - 1).saturating_sub(from_end);
            branches.script(pick.max(branches.picks.start))
        }
    }
}

impl Branches {
    fn new(path: Rc<[Draw]>, depth: usize, picks: Range<u64>, each: BigRational) -> Self {
        Self { path, depth, picks, priority: approximately(&each), each }
    }

    fn script(&self, pick: u64) -> Vec<u64> {
        let mut script: Vec<u64> = self.path[..self.depth].iter().map(|draw| draw.1).collect();
        if let Some(last) = script.last_mut() {
            *last = pick;
        }
        script
    }
}

impl Ord for Branches {
    fn cmp(&self, other: &Self) -> Ordering {
        self.priority.total_cmp(&other.priority)
    }
}

impl PartialOrd for Branches {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Branches {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other) == Ordering::Equal
    }
}

impl Eq for Branches {}

pub fn approximately(fraction: &BigRational) -> f64 {
    fraction.to_f64().unwrap_or_default()
}

/// The picks of a draw, in ranges of equal probability.
fn shares(choices: &Choices) -> Vec<(Range<u64>, BigRational)> {
    match choices {
        Choices::Equal(count) => vec![(0..*count, BigRational::new(1.into(), (*count).into()))],
        Choices::Weighted(totals) => {
            let whole = totals.last().unwrap_or(&1.0);
            let mut below = BigRational::zero();
            let mut shares = Vec::with_capacity(totals.len());
            for (pick, total) in (0..).zip(totals) {
                let up_to = simplest_fraction(total / whole).max(below.clone());
                shares.push((pick..pick + 1, &up_to - below));
                below = up_to;
            }
            shares
        }
    }
}

/// What a float from 0 to 1 was meant to be: a student who writes the weight `1 - 2 / 3` means 1/3.
///
/// This is the first convergent of its continued fraction that is within rounding error of it.
fn simplest_fraction(number: f64) -> BigRational {
    let exact = BigRational::from_float(number).unwrap_or_default();
    let mut rest = exact.clone();
    // The last two convergents, as numerator and denominator.
    let mut last = (BigInt::one(), BigInt::zero());
    let mut before = (BigInt::zero(), BigInt::one());
    loop {
        let whole = rest.to_integer();
        let next = (&whole * &last.0 + &before.0, &whole * &last.1 + &before.1);
        let fraction = BigRational::new(next.0.clone(), next.1.clone());
        if approximately(&(&fraction - &exact)).abs() <= number * 1e-14 {
            return fraction;
        }
        (rest, before, last) = (rest.fract().recip(), last, next);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::testing::seeded;

    /// A program whose next draw has as many choices as `sizes` says at the sum of its picks so far.
    fn run(sizes: &[u64], script: &[u64]) -> Draws {
        let mut listed: Vec<Draw> = Vec::new();
        while let Some(&size) =
            sizes.get(listed.iter().map(|draw| draw.1 as usize + 1).sum::<usize>())
        {
            listed.push(Draw(
                Choices::Equal(size),
                script.get(listed.len()).copied().unwrap_or(size / 2),
            ));
        }
        Draws { listed, ..Draws::default() }
    }

    proptest! {
        #![proptest_config(seeded())]

        #[test]
        fn every_path_is_run_once_with_its_exact_probability(sizes in prop::collection::vec(1..5_u64, 0..6)) {
            let (mut walk, mut paths, mut total) = (Walk::default(), Vec::new(), BigRational::zero());
            while let Some(script) = walk.next_script() {
                let draws = run(&sizes, &script);
                let probability = walk.record(&draws).unwrap().unwrap();
                let product = draws.listed.iter().map(|draw| shares(&draw.0).remove(0).1).product();
                prop_assert_eq!(&probability, &product);
                prop_assert!(!paths.contains(&draws));
                paths.push(draws);
                total += probability;
            }
            prop_assert!(total.is_one() && walk.unexplored().is_zero() && walk.open_branches() == 0);
        }
    }

    #[test]
    fn float_weights_mean_the_fractions_that_they_round() {
        let shares = shares(&Choices::Weighted(vec![
            1.0 - 2.0 / 3.0,
            1.0 - 2.0 / 3.0,
            0.1 + 0.2 + 0.2,
            1.0,
        ]));
        let written: Vec<String> = shares.iter().map(|share| share.1.to_string()).collect();
        assert_eq!(written, ["1/3", "0", "1/6", "1/2"]);
    }

    #[test]
    fn a_replay_that_draws_otherwise_is_noticed() {
        let mut walk = Walk::default();
        let first = walk.next_script().unwrap();
        walk.record(&run(&[3], &first)).unwrap();
        let second = walk.next_script().unwrap();
        assert!(walk.record(&run(&[4], &second)).is_err());
    }

    #[test]
    fn samples_fall_evenly_on_what_is_unexplored() {
        let mut walk = Walk::default();
        let script = walk.next_script().unwrap();
        walk.record(&run(&[5], &script)).unwrap();
        let sampler = walk.sampler();
        let mut picks: Vec<u64> =
            [0.125, 0.375, 0.625, 0.875].iter().map(|point| sampler(*point)[0]).collect();
        picks.sort();
        assert_eq!(picks, [0, 1, 3, 4]);
    }
}
