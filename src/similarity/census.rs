//! Counts who has each fingerprint, and weighs it by how rare it is.

use std::collections::{BTreeMap, HashMap};

use super::fingerprints::{Fingerprint, Trait};
use super::work::Work;

/// Those of one submission, as `fingerprints::all` gives them.
pub type Prints = Vec<(Fingerprint, bool)>;

/// The fingerprints that more than one submission has. A team counts as one.
pub struct Census {
    /// In the order of the fingerprints.
    pub shared: Vec<Shared>,
    indexes: HashMap<Fingerprint, u32>,
}

#[derive(Clone, Copy)]
pub struct Shared {
    pub kind: Trait,
    pub holders: u32,
    /// 1 if only two have it, and near 0 if everyone has.
    pub weight: f32,
    /// Whether most of the class has it.
    pub is_common: bool,
}

impl Census {
    pub fn take(works: &[Work], prints: &[Prints]) -> Self {
        let (total, counts) = count(works, prints, |_| true);
        let has_past = works.iter().any(|work| work.is_archived);
        let of_class = has_past.then(|| count(works, prints, |work| !work.is_archived));
        // Past classes do not outvote this one: what many of them wrote may be just what was copied.
        let is_common = |fingerprint: Fingerprint, holders: usize| {
            let Some((class, counts)) = &of_class else { return is_most(holders, total) };
            let found = counts.binary_search_by_key(&fingerprint, |(own, _)| *own);
            found.map(|index| counts[index].1).is_ok_and(|here| {
                is_most(here, *class) || is_most(holders, total) && here * 2 > *class
            })
        };
        let describe = |&(fingerprint, holders): &(Fingerprint, usize)| Shared {
            kind: fingerprint.kind(),
            holders: holders as u32,
            weight: (surprise(holders, total) / surprise(2, total)) as f32,
            is_common: is_common(fingerprint, holders),
        };
        Self {
            shared: counts.iter().map(describe).collect(),
            indexes: counts.iter().map(|(fingerprint, _)| *fingerprint).zip(0..).collect(),
        }
    }

    /// Its index in `shared`.
    pub fn index_of(&self, fingerprint: Fingerprint) -> Option<u32> {
        self.indexes.get(&fingerprint).copied()
    }

    /// How many have it beside a pair that shares it. `None` if it does not count.
    pub fn others_with(&self, fingerprint: Fingerprint) -> Option<usize> {
        let shared = self.shared[self.index_of(fingerprint)? as usize];
        (!shared.is_common).then_some(shared.holders as usize - 2)
    }
}

/// Whether most of the others have it, apart from any pair that does. One other is not enough.
fn is_most(holders: usize, total: usize) -> bool {
    holders >= 4 && (holders - 2) * 2 > total - 2
}

/// How unlikely someone else is to have it. The added amounts stand for a few unseen students, so
/// that a small class proves no more than it can.
fn surprise(holders: usize, total: usize) -> f64 {
    -((holders as f64 - 2.0 + 0.5) / (total as f64 - 2.0 + 5.0)).ln()
}

/// How many teams there are among these works, and how many have each fingerprint, if several do.
fn count(
    works: &[Work],
    prints: &[Prints],
    is_counted: fn(&Work) -> bool,
) -> (usize, Vec<(Fingerprint, usize)>) {
    let mut teams: BTreeMap<Result<&String, usize>, Vec<&Prints>> = BTreeMap::new();
    for (index, work) in works.iter().enumerate().filter(|(_, work)| is_counted(work)) {
        teams.entry(work.team.as_ref().ok_or(index)).or_default().push(&prints[index]);
    }
    let mut all = Vec::with_capacity(prints.iter().map(Vec::len).sum());
    for members in teams.values() {
        let mut own = Vec::from_iter(members.iter().copied().flatten().map(|(print, _)| *print));
        own.sort_unstable();
        own.dedup();
        all.append(&mut own);
    }
    all.sort_unstable();
    let runs = all.chunk_by(|one, other| one == other).filter(|run| run.len() > 1);
    (teams.len(), runs.map(|run| (run[0], run.len())).collect())
}
