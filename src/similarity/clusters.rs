//! Joins pairs that have a submission in common.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use super::pairs::Pair;

/// A pair with a lower score joins nobody.
const JOINED: f64 = 0.6;

/// Works that have been linked, directly or through others.
pub struct Links {
    leaders: Vec<usize>,
}

impl Links {
    pub fn new(works: usize) -> Self {
        Self { leaders: (0..works).collect() }
    }

    /// False if they were linked already.
    pub fn add(&mut self, pair: &Pair) -> bool {
        let (one, other) = (self.leader(pair.a), self.leader(pair.b));
        self.leaders[one.max(other)] = one.min(other);
        one != other
    }

    fn leader(&mut self, mut work: usize) -> usize {
        while self.leaders[work] != work {
            self.leaders[work] = self.leaders[self.leaders[work]];
            work = self.leaders[work];
        }
        work
    }
}

/// Those of three works or more, the largest first. `pairs` has the most alike first.
pub fn find(works: usize, pairs: &[Pair]) -> Vec<Vec<usize>> {
    let mut links = Links::new(works);
    for pair in pairs.iter().take_while(|pair| pair.score >= JOINED) {
        links.add(pair);
    }
    let mut clusters: BTreeMap<usize, Vec<usize>> = BTreeMap::new();
    for work in 0..works {
        clusters.entry(links.leader(work)).or_default().push(work);
    }
    let mut clusters = Vec::from_iter(clusters.into_values().filter(|members| members.len() > 2));
    clusters.sort_by_key(|members| Reverse(members.len()));
    clusters
}
