//! Finds the stretches of tokens that two submissions both have.

use std::cmp::Reverse;
use std::collections::HashMap;

use super::census::Census;
use super::code::Piece;
use super::fingerprints::{Fingerprint, LONG_SHAPE};

/// In tokens. Long passages are found first, so that no short one takes a part of them.
pub const LONG: usize = 30;
const SHORT: usize = 12;
/// At how many places a shape is tried, in code that repeats itself.
const MOST_PLACES: usize = 16;

/// Each holds a shape that counts, and no token is in two. The longest come first.
pub fn find<'a, 'text>(
    one: &'a [Piece<'text>],
    other: &'a [Piece<'text>],
    census: &Census,
) -> Vec<[&'a [Piece<'text>]; 2]> {
    let mut places: HashMap<Fingerprint, Vec<usize>> = HashMap::new();
    for (place, shape) in shapes(other, census) {
        places.entry(shape).or_default().push(place);
    }
    let (mut is_taken, mut is_taken_there) = (vec![false; one.len()], vec![false; other.len()]);
    let (own_shapes, mut found) = (shapes(one, census), Vec::new());
    for least in [LONG, SHORT] {
        for &(start, shape) in &own_shapes {
            let Some(places) = places.get(&shape).filter(|_| !is_taken[start]) else { continue };
            let stretch = |&place: &usize| {
                let is_alike = |&(own, their): &(usize, usize)| {
                    !(is_taken[own] || is_taken_there[their])
                        && one[own].shape == other[their].shape
                        && one[own].is_in_unit_of(&one[start])
                        && other[their].is_in_unit_of(&other[place])
                };
                let after = (start..one.len()).zip(place..other.len()).take_while(is_alike).count();
                let before = (0..start).rev().zip((0..place).rev()).take_while(is_alike).count();
                (before + after, start - before, place - before)
            };
            let free = places.iter().filter(|place| !is_taken_there[**place]).take(MOST_PLACES);
            let longest = free.map(stretch).min_by_key(|(length, ..)| Reverse(*length));
            if let Some((length, own, their)) = longest.filter(|(length, ..)| *length >= least) {
                is_taken[own..][..length].fill(true);
                is_taken_there[their..][..length].fill(true);
                found.push([&one[own..][..length], &other[their..][..length]]);
            }
        }
    }
    found.sort_by_key(|[own, _]| Reverse(own.len()));
    found
}

/// The long shapes that count, each with where it begins.
pub fn shapes(pieces: &[Piece], census: &Census) -> Vec<(usize, Fingerprint)> {
    let all = pieces.windows(LONG_SHAPE).map(Fingerprint::of_shape).enumerate();
    let counting = |(start, shape): (usize, Option<Fingerprint>)| {
        shape.filter(|shape| census.others_with(*shape).is_some()).map(|shape| (start, shape))
    };
    all.filter_map(counting).collect()
}
