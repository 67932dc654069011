//! Which labels apply to a hand.

use crate::hand::{Hand, RANK_NAMES, Ranks};

/// Best first.
pub const LABELS: [&str; 9] = [
    "straightflush",
    "fourkind",
    "fullhouse",
    "flush",
    "straight",
    "threekind",
    "twopair",
    "pair",
    "highcard",
];

/// Whether each of `LABELS` applies. As in the handout, four of a kind holds a pair, but not two.
pub fn classify(hand: Hand) -> [bool; LABELS.len()] {
    // The ranks held at least so many times.
    let (mut once, mut twice, mut thrice, mut four_times) = (0, 0, 0, 0);
    let (mut flush, mut straight_flush) = (false, false);
    for ranks in hand.suits {
        four_times |= thrice & ranks;
        thrice |= twice & ranks;
        twice |= once & ranks;
        once |= ranks;
        flush |= ranks.count_ones() >= 5;
        straight_flush |= has_straight(ranks);
    }
    let two_pair = twice.count_ones() >= 2;
    let full_house = thrice != 0 && two_pair;
    [
        straight_flush,
        four_times != 0,
        full_house,
        flush,
        has_straight(once),
        thrice != 0,
        two_pair,
        twice != 0,
        true,
    ]
}

pub fn labels(hand: Hand) -> Vec<&'static str> {
    LABELS
        .into_iter()
        .zip(classify(hand))
        .filter_map(|(label, applies)| applies.then_some(label))
        .collect()
}

fn has_straight(ranks: Ranks) -> bool {
    // The ace also stands below the two.
    let line = (ranks << 1) | (ranks >> (RANK_NAMES.len() - 1));
    line & (line >> 1) & (line >> 2) & (line >> 3) & (line >> 4) != 0
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_label_that_applies_is_given_best_first() {
        for (hand, expected) in [
            ("AS 2D 10C KH 5S", "highcard"),
            ("AS 2D 3C 4H 5S", "straight highcard"),
            ("10S JD QC KH AS", "straight highcard"),
            ("10S JD QC KH 2S", "highcard"),
            ("QS KD AC 2H 3S", "highcard"),
            ("2S 3D 4C 4H 5S 6D", "straight pair highcard"),
            ("2S 2D 5C 5H 9S 9D", "twopair pair highcard"),
            ("2S 2D 2C 9H 9S 9D", "fullhouse threekind twopair pair highcard"),
            ("7S 7D 7C 7H 9S", "fourkind threekind pair highcard"),
            ("2H 3H 4H 5H 6S 9H", "flush straight highcard"),
            ("AH 2H 3H 4H 5H", "straightflush flush straight highcard"),
        ] {
            assert_eq!(labels(hand.parse().unwrap()).join(" "), expected, "{hand}");
        }
    }
}
