//! A set of cards, as bit masks.

use std::str::FromStr;

/// One bit for each rank, from the two (lowest) to the ace.
pub type Ranks = u16;

pub const RANK_NAMES: [&str; 13] =
    ["2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K", "A"];
const SUIT_NAMES: [char; 4] = ['C', 'D', 'H', 'S'];

#[derive(Clone, Copy)]
pub struct Card {
    suit: usize,
    rank: usize,
}

pub fn deck() -> Vec<Card> {
    (0..SUIT_NAMES.len())
        .flat_map(|suit| (0..RANK_NAMES.len()).map(move |rank| Card { suit, rank }))
        .collect()
}

impl FromStr for Card {
    type Err = String;

    fn from_str(name: &str) -> Result<Self, String> {
        let in_suit = |(suit, letter)| {
            let rank_name = name.strip_suffix(letter)?;
            Some(Card { suit, rank: RANK_NAMES.iter().position(|&known| known == rank_name)? })
        };
        SUIT_NAMES
            .into_iter()
            .enumerate()
            .find_map(in_suit)
            .ok_or_else(|| format!("{name} is not a card like AS or 10C"))
    }
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Hand {
    pub suits: [Ranks; 4],
}

impl Hand {
    pub fn of(cards: &[Card]) -> Self {
        let mut hand = Self::default();
        for card in cards {
            hand.suits[card.suit] |= 1 << card.rank;
        }
        hand
    }

    fn size(self) -> usize {
        self.suits.iter().map(|ranks| ranks.count_ones() as usize).sum()
    }
}

impl FromStr for Hand {
    type Err = String;

    fn from_str(names: &str) -> Result<Self, String> {
        let cards: Vec<Card> =
            names.split_whitespace().map(str::parse).collect::<Result<_, _>>()?;
        let hand = Self::of(&cards);
        if hand.size() < cards.len() {
            Err(format!("\"{names}\" repeats a card"))
        } else if !(5..=7).contains(&cards.len()) {
            Err(format!("\"{names}\" is not 5 to 7 cards"))
        } else {
            Ok(hand)
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_deck_has_52_different_cards() {
        assert_eq!((deck().len(), Hand::of(&deck()).size()), (52, 52));
    }

    #[test]
    fn impossible_hands_are_refused() {
        for names in [
            "",
            "AS 2D 3C 4H",
            "AS AS 2D 3C 4H 5H",
            "1S 2D 3C 4H 5H",
            "A♠ 2D 3C 4H 5H",
            "2S 3S 4S 5S 6S 7S 8S 9S",
        ] {
            assert!(names.parse::<Hand>().is_err(), "{names}");
        }
    }
}
