//! Finds the pairs that are alike, without scoring every pair.

use super::census::Census;
use super::score::{Profile, score};
use super::work::Work;
use crate::fault::Fault;
use crate::parallel;
use crate::sandbox::check_interrupt;

/// A pair with a lower score is not listed.
pub const LISTED: f64 = 0.25;
/// How many others are scored against each submission.
const CANDIDATES: usize = 20;
/// How many holders of a submission's fingerprints are looked at, those of the rarest first. It keeps
/// the time in proportion to the size of the class.
const EFFORT: usize = 30_000;

/// Of indexes of works, the lower first.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pair {
    pub a: usize,
    pub b: usize,
    pub score: f64,
}

pub struct Scores<'a> {
    pub works: &'a [Work],
    pub profiles: &'a [Profile],
    pub census: &'a Census,
}

impl Scores<'_> {
    /// The most alike first.
    pub fn all(&self) -> Result<Vec<Pair>, Fault> {
        self.ranked(|_, a| {
            let others = a + 1..self.works.len();
            let others = others.filter(|b| self.works[a].may_pair_with(&self.works[*b]));
            others.map(|b| self.pair(a, b)).collect()
        })
    }

    /// The most alike first.
    pub fn listed(&self) -> Result<Vec<Pair>, Fault> {
        let mut holders = vec![Vec::new(); self.census.shared.len()];
        for (work, profile) in self.profiles.iter().enumerate() {
            for (index, _) in &profile.shared {
                holders[*index as usize].push(work as u32);
            }
        }
        self.ranked(|sums, a| {
            let candidates = self.candidates(a, &holders, sums).into_iter();
            let pairs = candidates.map(|b| self.pair(a.min(b), a.max(b)));
            pairs.filter(|pair| pair.score >= LISTED).collect()
        })
    }

    fn pair(&self, a: usize, b: usize) -> Pair {
        Pair { a, b, score: score(&self.profiles[a], &self.profiles[b], self.census) }
    }

    fn ranked(
        &self,
        pairs_of: impl Fn(&mut Vec<f32>, usize) -> Vec<Pair> + Sync,
    ) -> Result<Vec<Pair>, Fault> {
        let found = parallel::map(self.works.len(), parallel::usual_jobs(), |sums, work| {
            check_interrupt().map(|()| pairs_of(sums, work))
        })?;
        let mut pairs = Vec::from_iter(found.into_iter().flatten());
        // Of equal scores, that of longer work is the less likely to be chance.
        let size =
            |pair: &Pair| self.profiles[pair.a].structure() + self.profiles[pair.b].structure();
        pairs.sort_unstable_by(|one, other| {
            (other.score.total_cmp(&one.score))
                .then_with(|| size(other).total_cmp(&size(one)))
                .then_with(|| (one.a, one.b).cmp(&(other.a, other.b)))
        });
        pairs.dedup();
        Ok(pairs)
    }

    /// Those that share the most with `work`. `sums` holds only zeros, before and after.
    fn candidates(&self, work: usize, holders: &[Vec<u32>], sums: &mut Vec<f32>) -> Vec<usize> {
        sums.resize(self.works.len(), 0.0);
        let indexes = self.profiles[work].shared.iter().map(|(index, _)| *index as usize);
        let mut rare = Vec::from_iter(indexes.filter(|it| !self.census.shared[*it].is_common));
        rare.sort_unstable_by_key(|index| (self.census.shared[*index].holders, *index));
        let (mut met, mut effort) = (Vec::new(), 0);
        for index in rare {
            for other in holders[index].iter().map(|other| *other as usize) {
                met.extend((sums[other] == 0.0).then_some(other));
                sums[other] += self.census.shared[index].weight;
            }
            effort += holders[index].len();
            if effort > EFFORT {
                break;
            }
        }
        let guess = |other: usize| {
            let sum = f64::from(std::mem::take(&mut sums[other]));
            (sum / (self.profiles[other].structure() + 1.0).sqrt(), other)
        };
        let mut guesses = Vec::from_iter(met.into_iter().map(guess));
        guesses.retain(|(_, it)| *it != work && self.works[work].may_pair_with(&self.works[*it]));
        if guesses.len() > CANDIDATES {
            guesses.select_nth_unstable_by(CANDIDATES, |one, other| {
                other.0.total_cmp(&one.0).then(one.1.cmp(&other.1))
            });
        }
        guesses.into_iter().take(CANDIDATES).map(|(_, other)| other).collect()
    }
}
