//! How often each label comes up in seven cards, by sampling or exactly.

use rand::Rng;
use rand::seq::SliceRandom;

use crate::classify::{LABELS, classify};
use crate::hand::{self, Hand, RANK_NAMES, Ranks};

const HAND_SIZE: usize = 7;

#[derive(Default)]
pub struct Tally {
    pub hands: u64,
    /// In the order of `LABELS`.
    pub counts: [u64; LABELS.len()],
}

impl Tally {
    fn add(&mut self, hand: Hand, times: u64) {
        self.hands += times;
        for (count, applies) in self.counts.iter_mut().zip(classify(hand)) {
            *count += times * u64::from(applies);
        }
    }
}

/// Deals seven hands from each of so many shuffled decks, as the handout does.
pub fn simulate(decks: u32, rng: &mut impl Rng) -> Tally {
    let mut tally = Tally::default();
    let mut deck = hand::deck();
    for _ in 0..decks {
        deck.shuffle(rng);
        for cards in deck.chunks_exact(HAND_SIZE) {
            tally.add(Hand::of(cards), 1);
        }
    }
    tally
}

/// Counts every hand. Exchanging suits changes no label, so only the hands whose suits ascend,
/// by length and then by mask, are classified, each standing for all its rearrangements.
pub fn exact() -> Tally {
    let mut by_length = vec![Vec::new(); RANK_NAMES.len() + 1];
    for ranks in 0..(1 as Ranks) << RANK_NAMES.len() {
        by_length[ranks.count_ones() as usize].push(ranks);
    }
    let mut tally = Tally::default();
    fill_suits(Hand::default(), 0, HAND_SIZE, &by_length, &mut tally);
    tally
}

/// Tallies each ascending way to put `cards_left` cards in `suit` and the suits after it.
fn fill_suits(
    mut hand: Hand,
    suit: usize,
    cards_left: usize,
    by_length: &[Vec<Ranks>],
    tally: &mut Tally,
) {
    let suits_left = hand.suits.len() - suit;
    if suits_left == 0 {
        return tally.add(hand, rearrangements(hand));
    }
    let previous =
        hand.suits[..suit].last().map_or((0, 0), |&ranks| (ranks.count_ones() as usize, ranks));
    let shortest = if suits_left == 1 { cards_left } else { previous.0 };
    for length in shortest..=cards_left / suits_left {
        for &ranks in by_length[length].iter().filter(|&&ranks| (length, ranks) >= previous) {
            hand.suits[suit] = ranks;
            fill_suits(hand, suit + 1, cards_left - length, by_length, tally);
        }
    }
}

/// How many different hands come of reordering the suits, given that equal ones are adjacent.
fn rearrangements(hand: Hand) -> u64 {
    const FACTORIALS: [u64; 5] = [1, 1, 2, 6, 24];
    hand.suits
        .chunk_by(PartialEq::eq)
        .fold(FACTORIALS[4], |orders, equal| orders / FACTORIALS[equal.len()])
}

#[cfg(test)]
mod tests {
    use rand::SeedableRng;
    use rand::rngs::ChaCha8Rng;

    use super::*;

    const ALL_HANDS: u64 = 133_784_560;
    const KNOWN_COUNTS: [u64; 9] = [
        41_584,
        224_848,
        3_514_992,
        4_089_228,
        6_454_272,
        10_287_472,
        35_638_512,
        105_669_616,
        ALL_HANDS,
    ];

    #[test]
    fn the_exact_counts_are_the_known_ones() {
        let tally = exact();
        assert_eq!((tally.hands, tally.counts), (ALL_HANDS, KNOWN_COUNTS));
    }

    #[test]
    fn a_simulation_comes_close_to_them() {
        let tally = simulate(10_000, &mut ChaCha8Rng::seed_from_u64(0));
        assert_eq!(tally.hands, 70_000);
        for (count, known) in tally.counts.into_iter().zip(KNOWN_COUNTS) {
            let expected = known * tally.hands / ALL_HANDS;
            assert!(count.abs_diff(expected) <= 5 * expected.isqrt(), "{count} against {expected}");
        }
    }
}
