//! Pairs the items of two collections that have no order.

use std::collections::{HashMap, VecDeque};

use crate::value::Value;

/// Whether each expected item has a partner of its own. Equal keys pair first, which keeps large
/// collections fast.
pub fn pair_off<T>(
    expected: &[T],
    got: &[T],
    key: fn(&T) -> &Value,
    same: impl Fn(&T, &T) -> bool,
) -> bool {
    if expected.len() != got.len() {
        return false;
    }
    let mut by_key: HashMap<String, Vec<usize>> = HashMap::new();
    for (index, item) in got.iter().enumerate() {
        by_key.entry(key(item).literal()).or_default().push(index);
    }
    let fits = |wanted: usize, index: usize| same(&expected[wanted], &got[index]);
    let mut partners = vec![None; got.len()];
    let mut unpaired = Vec::new();
    for (wanted, item) in expected.iter().enumerate() {
        let mut with_equal_key = by_key.get(&key(item).literal()).into_iter().flatten();
        match with_equal_key.find(|&&index| partners[index].is_none() && fits(wanted, index)) {
            Some(&index) => partners[index] = Some(wanted),
            None => unpaired.push(wanted),
        }
    }
    unpaired.into_iter().all(|wanted| find_partner(wanted, &mut partners, &fits))
}

/// A wildcard or a tolerance may have taken the only item that fits `wanted`, so those that have a
/// partner are moved on to another where they can be. `partners` holds the owner of each item.
fn find_partner(
    wanted: usize,
    partners: &mut [Option<usize>],
    fits: &impl Fn(usize, usize) -> bool,
) -> bool {
    // For each item that has been reached: who would take it, and the item that they would give up.
    let mut takers: HashMap<usize, (usize, Option<usize>)> = HashMap::new();
    let mut seekers = VecDeque::from([(wanted, None)]);
    while let Some((seeker, given_up)) = seekers.pop_front() {
        let free = (0..partners.len()).find(|&item| partners[item].is_none() && fits(seeker, item));
        if let Some(mut item) = free {
            takers.insert(item, (seeker, given_up));
            loop {
                let (taker, given_up) = takers[&item];
                partners[item] = Some(taker);
                let Some(next) = given_up else { return true };
                item = next;
            }
        }
        for (item, owner) in partners.iter().enumerate() {
            if let Some(owner) = *owner
                && !takers.contains_key(&item)
                && fits(seeker, item)
            {
                takers.insert(item, (seeker, given_up));
                seekers.push_back((owner, Some(item)));
            }
        }
    }
    false
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    /// Tries every order.
    fn can_pair(table: &[Vec<bool>], free: &[usize]) -> bool {
        let Some((row, rest)) = table.split_first() else { return true };
        let without =
            |item| free.iter().copied().filter(|other| *other != item).collect::<Vec<_>>();
        free.iter().any(|&item| row[item] && can_pair(rest, &without(item)))
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn a_pairing_is_found_whenever_there_is_one(table in prop::collection::vec(prop::collection::vec(any::<bool>(), 5), 5)) {
            let items: Vec<(Value, usize)> = (0..5).map(|index| (Value::Int(index.into()), index)).collect();
            let found = pair_off(&items, &items, |item| &item.0, |a, b| table[a.1][b.1]);
            prop_assert_eq!(found, can_pair(&table, &[0, 1, 2, 3, 4]));
        }
    }
}
