//! The rules of the game, with no input or output.

use rand::{Rng, RngExt};

pub type Door = u8;

pub const DOORS: [Door; 3] = [1, 2, 3];

pub fn random_door(rng: &mut impl Rng) -> Door {
    DOORS[rng.random_range(0..DOORS.len())]
}

/// A door that is neither the guess nor the prize; either one, when there are two.
pub fn reveal_door(guess: Door, prize: Door, rng: &mut impl Rng) -> Door {
    let goats: Vec<Door> =
        DOORS.into_iter().filter(|&door| door != guess && door != prize).collect();
    goats[rng.random_range(0..goats.len())]
}

pub fn swap_guess(guess: Door, revealed: Door) -> Door {
    DOORS
        .into_iter()
        .find(|&door| door != guess && door != revealed)
        .expect("there are three doors")
}

/// Whether a random guess wins.
pub fn simulate_game(always_swap: bool, rng: &mut impl Rng) -> bool {
    let prize = random_door(rng);
    let guess = random_door(rng);
    let revealed = reveal_door(guess, prize, rng);
    prize == if always_swap { swap_guess(guess, revealed) } else { guess }
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    use rand::SeedableRng;
    use rand::rngs::ChaCha8Rng;

    use super::*;

    #[test]
    fn the_host_opens_every_door_he_may_and_no_other() {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let mut opened = |guess, prize| {
            (0..50).map(|_| reveal_door(guess, prize, &mut rng)).collect::<BTreeSet<_>>()
        };
        assert_eq!(opened(1, 1), [2, 3].into());
        assert_eq!(opened(1, 2), [3].into());
        assert_eq!(opened(2, 3), [1].into());
    }

    #[test]
    fn swapping_takes_the_third_door() {
        assert_eq!(
            [swap_guess(1, 2), swap_guess(2, 1), swap_guess(1, 3), swap_guess(2, 3)],
            [3, 3, 2, 1]
        );
    }

    #[test]
    fn swapping_wins_two_games_in_three() {
        let mut rng = ChaCha8Rng::seed_from_u64(0);
        let mut wins =
            |always_swap| (0..9000).filter(|_| simulate_game(always_swap, &mut rng)).count();
        assert!(wins(true).abs_diff(6000) < 200);
        assert!(wins(false).abs_diff(3000) < 200);
    }
}
