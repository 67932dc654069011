//! Finds the cycles of a directed graph, in time linear in its size.

/// For each node, a number that it shares with just those nodes that lie on a cycle with it.
/// `targets` lists where each node's edges lead. This is Kosaraju's algorithm.
pub fn components(targets: &[Vec<usize>]) -> Vec<usize> {
    let mut sources = vec![Vec::new(); targets.len()];
    for (node, targets) in targets.iter().enumerate() {
        targets.iter().for_each(|&target| sources[target].push(node));
    }
    let mut component = vec![None; targets.len()];
    for first in finishing_order(targets).into_iter().rev() {
        let mut pending = vec![first];
        while let Some(node) = pending.pop() {
            if component[node].is_none() {
                component[node] = Some(first);
                pending.extend(&sources[node]);
            }
        }
    }
    component.into_iter().flatten().collect()
}

/// The order in which a depth-first search is done with the nodes.
fn finishing_order(targets: &[Vec<usize>]) -> Vec<usize> {
    let (mut order, mut is_seen) = (Vec::new(), vec![false; targets.len()]);
    let mut path = Vec::new();
    for start in 0..targets.len() {
        if !std::mem::replace(&mut is_seen[start], true) {
            path.push((start, targets[start].iter()));
        }
        while let Some((node, untried)) = path.last_mut() {
            if let Some(&next) = untried.find(|&&next| !is_seen[next]) {
                is_seen[next] = true;
                path.push((next, targets[next].iter()));
            } else {
                order.push(*node);
                path.pop();
            }
        }
    }
    order
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn leads_to(targets: &[Vec<usize>], from: usize, to: usize) -> bool {
        let mut reached = vec![from];
        for _ in targets {
            reached.extend(reached.clone().into_iter().flat_map(|node| targets[node].clone()));
            reached.sort();
            reached.dedup();
        }
        reached.contains(&to)
    }

    proptest! {
        #![proptest_config(crate::testing::seeded())]

        #[test]
        fn nodes_share_a_number_if_each_leads_to_the_other(targets in prop::collection::vec(prop::collection::vec(0..7_usize, 0..3), 7), a in 0..7_usize, b in 0..7_usize) {
            let found = components(&targets);
            prop_assert_eq!(found[a] == found[b], leads_to(&targets, a, b) && leads_to(&targets, b, a));
        }
    }
}
