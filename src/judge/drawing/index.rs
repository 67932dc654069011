//! Finds the edges near a given one without looking at them all.
//!
//! The index is a bounding volume hierarchy. A box around long slanting lines is mostly empty, so
//! each group is bounded by a capsule instead: all the points within some distance of a segment.

use super::{Budget, OutOfSteps};
use crate::drawing::geometry::{Edge, bounds};

pub(super) struct Index {
    /// A subtree is a run of this list, with its root first.
    nodes: Vec<Node>,
}

/// Each edge of the subtree has its ends within `spread` of those of `axis`.
struct Node {
    axis: Edge,
    spread: f64,
    leaves: usize,
    /// For a leaf, its place in the list that was indexed.
    number: usize,
}

impl Index {
    pub fn new(edges: impl Iterator<Item = Edge>) -> Self {
        let mut numbered: Vec<(usize, Edge)> = edges.enumerate().collect();
        let mut index = Index { nodes: Vec::with_capacity(2 * numbered.len()) };
        index.add(&mut numbered);
        index
    }

    fn add(&mut self, edges: &mut [(usize, Edge)]) {
        let starts = bounds(edges.iter().map(|(_, edge)| edge.from));
        let ends = bounds(edges.iter().map(|(_, edge)| edge.to));
        let Some((starts, ends)) = starts.zip(ends) else {
            return;
        };
        let (starts, ends) = (Edge::new(starts.0, starts.1), Edge::new(ends.0, ends.1));
        self.nodes.push(Node {
            axis: Edge::new(starts.at(0.5), ends.at(0.5)),
            spread: starts.length().max(ends.length()) / 2.0,
            leaves: edges.len(),
            number: edges[0].0,
        });
        if edges.len() > 1 {
            let numbers = |edge: Edge| [edge.from.x, edge.from.y, edge.to.x, edge.to.y];
            let ranges = numbers(Edge::new(starts.direction(), ends.direction()));
            let widest = (0..4).max_by(|&a, &b| ranges[a].total_cmp(&ranges[b])).unwrap_or(0);
            let half = edges.len() / 2;
            edges.select_nth_unstable_by(half, |a, b| {
                numbers(a.1)[widest].total_cmp(&numbers(b.1)[widest])
            });
            let (low, high) = edges.split_at_mut(half);
            self.add(low);
            self.add(high);
        }
    }

    /// The first edge that `accept` takes, among those with both ends within `reach` of this one's.
    pub fn find_by_ends(
        &self,
        edge: Edge,
        reach: f64,
        budget: &Budget,
        accept: impl FnMut(usize) -> bool,
    ) -> Result<Option<usize>, OutOfSteps> {
        let apart = |a: Edge, b: Edge| a.from.distance(b.from).max(a.to.distance(b.to));
        let distance = |axis| apart(axis, edge).min(apart(axis, edge.reversed()));
        self.find(distance, reach, budget, accept)
    }

    /// Calls `visit` for each edge that comes within `reach` of this one, until it returns true.
    pub fn find_near(
        &self,
        edge: Edge,
        reach: f64,
        budget: &Budget,
        visit: impl FnMut(usize) -> bool,
    ) -> Result<Option<usize>, OutOfSteps> {
        self.find(|axis| edge.distance_to_edge(axis), reach, budget, visit)
    }

    fn find(
        &self,
        distance: impl Fn(Edge) -> f64,
        reach: f64,
        budget: &Budget,
        mut accept: impl FnMut(usize) -> bool,
    ) -> Result<Option<usize>, OutOfSteps> {
        let mut at = 0;
        while let Some(node) = self.nodes.get(at) {
            budget.spend(1)?;
            if distance(node.axis) > reach + node.spread {
                at += 2 * node.leaves - 1;
            } else if node.leaves == 1 && accept(node.number) {
                return Ok(Some(node.number));
            } else {
                at += 1;
            }
        }
        Ok(None)
    }
}
