//! Randomness that a grader can repeat.

use std::env;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

/// Seeded from `GRADELARK_SEED` when that is set, and from the system otherwise.
pub fn generator() -> ChaCha8Rng {
    let seed = match env::var("GRADELARK_SEED") {
        Ok(text) => text.parse().expect("GRADELARK_SEED should be a decimal integer"),
        Err(_) => getrandom::u64().expect("the system should supply randomness"),
    };
    ChaCha8Rng::seed_from_u64(seed)
}
