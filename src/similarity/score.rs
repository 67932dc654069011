//! How alike two submissions are, from 0 to 1. `docs/reference/similarity.md` gives the formula.

use std::cmp::Ordering;

use super::census::{Census, Prints, Shared};
use super::fingerprints::Trait;

/// With less rare structure than this, even the same code does not get a full score.
pub const ENOUGH_STRUCTURE: f64 = 30.0;
/// With this much, half of the structure's score depends on whether the literals agree.
const LITTLE_STRUCTURE: f64 = 20.0;
/// It makes literals agree where neither has any.
const SMOOTHING: f64 = 0.1;
/// What a match in unused code is worth. It may be a library that many paste.
const UNUSED: f64 = 0.25;
/// For each sort of detail: the most that it adds, and the weight at which it adds half of that.
const DETAILS: [(Sort, f64, f64); 4] = [
    (Sort::Constants, 0.15, 5.0),
    (Sort::Comments, 0.15, 10.0),
    (Sort::Names, 0.2, 10.0),
    (Sort::Mistakes, 0.35, 0.5),
];

/// What is added up together.
#[derive(Clone, Copy)]
enum Sort {
    Structure,
    CommonStructure,
    Literals,
    Constants,
    Comments,
    Names,
    Mistakes,
}

type Sums = [f64; 7];

/// One submission, as far as scores go.
pub struct Profile {
    /// Indexes in the census, in order, each with whether it stands only in unused code.
    pub shared: Vec<(u32, bool)>,
    /// The weight of all that it has outside unused code, which therefore dilutes no score.
    totals: Sums,
}

impl Profile {
    pub fn new(prints: &Prints, census: &Census) -> Self {
        let mut profile = Self { shared: Vec::new(), totals: Sums::default() };
        for &(fingerprint, is_unused) in prints {
            let index = census.index_of(fingerprint);
            profile.shared.extend(index.map(|index| (index, is_unused)));
            let own =
                Shared { kind: fingerprint.kind(), holders: 1, weight: 1.0, is_common: false };
            let (sort, weight) = weigh(index.map_or(own, |index| census.shared[index as usize]));
            profile.totals[sort as usize] += if is_unused { 0.0 } else { weight };
        }
        profile
    }

    /// The weight of its rare structure.
    pub fn structure(&self) -> f64 {
        self.totals[Sort::Structure as usize]
    }
}

fn weigh(Shared { kind, weight, is_common, .. }: Shared) -> (Sort, f64) {
    let weight = f64::from(weight);
    let structure = if is_common { Sort::CommonStructure } else { Sort::Structure };
    let if_rare = if is_common { 0.0 } else { weight };
    match kind {
        Trait::Shape => (structure, weight),
        // A token begins two shapes, and a name only one flow.
        Trait::Flow => (structure, 2.0 * weight),
        Trait::Literal => (Sort::Literals, weight),
        Trait::Constant => (Sort::Constants, if_rare),
        Trait::Phrase => (Sort::Comments, if_rare),
        Trait::Name => (Sort::Names, if_rare),
        Trait::Mistake => (Sort::Mistakes, if_rare),
    }
}

pub fn score(one: &Profile, other: &Profile, census: &Census) -> f64 {
    let (shared, sizes) = overlap(one, other, census);
    let of = |sort: Sort| (shared[sort as usize], sizes[sort as usize]);
    let (rare, size) = of(Sort::Structure);
    // All that is common weighs as one rare shape. It only orders pairs that share nothing else.
    let (common, common_size) = of(Sort::CommonStructure);
    let (common, common_size) = (common / common_size.max(1.0), common_size.min(1.0));
    let structure = (rare + common) / (size + common_size).max(ENOUGH_STRUCTURE);

    let (literals, literals_size) = of(Sort::Literals);
    let agreement = (literals + SMOOTHING) / (literals_size + SMOOTHING);
    let doubt = 1.0 / (1.0 + (size / LITTLE_STRUCTURE).powi(2));
    let mut unlike = 1.0 - structure * (1.0 - doubt * (1.0 - agreement));

    for (sort, most, half) in DETAILS {
        let (shared, size) = of(sort);
        unlike *= 1.0 - most * shared / (size + half);
    }
    ((1.0 - unlike).clamp(0.0, 1.0) * 1e6).round() / 1e6
}

/// The weight of what they share, and the mean weight of what they have.
fn overlap(one: &Profile, other: &Profile, census: &Census) -> (Sums, Sums) {
    let mut shared = Sums::default();
    let mut sizes: Sums = std::array::from_fn(|sort| (one.totals[sort] + other.totals[sort]) / 2.0);
    let (mut mine, mut theirs) = (0, 0);
    while let (Some(own), Some(their)) = (one.shared.get(mine), other.shared.get(theirs)) {
        let order = own.0.cmp(&their.0);
        if order == Ordering::Equal {
            let (sort, weight) = weigh(census.shared[own.0 as usize]);
            let unused = u8::from(own.1) + u8::from(their.1);
            let weight = if unused == 2 { weight * UNUSED } else { weight };
            shared[sort as usize] += weight;
            sizes[sort as usize] += weight * f64::from(unused) / 2.0;
        }
        mine += usize::from(order.is_le());
        theirs += usize::from(order.is_ge());
    }
    (shared, sizes)
}
