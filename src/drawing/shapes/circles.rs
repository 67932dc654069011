//! Finds whole circles, following each through the places where other strokes touch it.

use std::collections::HashSet;

use super::graph::Graph;
use super::round::{Arc, Circle, is_gentle};
use crate::drawing::geometry::{Edge, Point};
use crate::drawing::merge::{Slack, merge_between_joints};

/// How far apart, in pixels, two points may be through rounding alone.
const EXACT: f64 = 0.01;
/// A turn whose sine is at most this is no bend.
const STRAIGHT: f64 = 1e-4;
/// Bounds the work at a vertex that very many strokes share.
const MOST_CHOICES: usize = 256;

/// The circles, and the edges that are part of none.
pub(super) fn extract(edges: &[Edge]) -> (Vec<Arc>, Vec<Edge>) {
    let edges = whole_steps(edges);
    let graph = Graph::new(&edges, EXACT);
    let mut tried = HashSet::new();
    let mut used = HashSet::new();
    let mut circles = Vec::new();
    // Only where no stroke branches off do two edges surely belong together.
    for (middle, neighbors) in graph.neighbors.iter().enumerate() {
        let [before, after] = neighbors[..] else {
            continue;
        };
        if !used.contains(&pair(before, middle))
            && let Some(ring) = follow(&graph, [before, middle, after], &mut tried)
            && let Some(arc) = Arc::along(&graph.path(&ring)).filter(|arc| arc.is_full())
        {
            used.extend(ring.windows(2).map(|ends| pair(ends[0], ends[1])));
            circles.push(arc);
        }
    }
    let unused = edges.iter().zip(&graph.ends).filter(|&(_, &(a, b))| !used.contains(&pair(a, b)));
    (circles, unused.map(|(edge, _)| *edge).collect())
}

/// Mends steps that were drawn in pieces, without merging a step into a line that it lies along.
fn whole_steps(edges: &[Edge]) -> Vec<Edge> {
    let graph = Graph::new(edges, EXACT);
    let bends_at = |here: usize| {
        let neighbors = &graph.neighbors[here];
        neighbors.iter().any(|&other| graph.turn(neighbors[0], here, other).sin().abs() > STRAIGHT)
    };
    let bends: Vec<bool> = (0..graph.points.len()).map(bends_at).collect();
    let key = |point: Point| (point.x.to_bits(), point.y.to_bits());
    let ends =
        edges.iter().zip(&graph.ends).flat_map(|(edge, &(a, b))| [(edge.from, a), (edge.to, b)]);
    let joints: HashSet<_> =
        ends.filter(|&(_, vertex)| bends[vertex]).map(|(point, _)| key(point)).collect();
    merge_between_joints(edges, Slack::ROUNDING, &|point| joints.contains(&key(point)))
}

fn pair(a: usize, b: usize) -> (usize, usize) {
    (a.min(b), a.max(b))
}

/// Walks along the circle through three vertices until it is back at the first.
fn follow(graph: &Graph, start: [usize; 3], tried: &mut HashSet<[usize; 3]>) -> Option<Vec<usize>> {
    let mut ring = start.to_vec();
    while let [first, .., before, here] = ring[..] {
        let corner = [ring[ring.len() - 3], before, here];
        // Three vertices fix the circle, so a corner that was tried before leads nowhere new.
        if !is_gentle(graph.turn(corner[0], before, here)) || !tried.insert(corner) {
            return None;
        }
        if here == first {
            return Some(ring);
        }
        let spread_out = [first, ring[ring.len() / 3], ring[2 * ring.len() / 3], here];
        let circle = Circle::fit(&spread_out.map(|vertex| graph.points[vertex]))?;
        let error = |vertex: usize| circle.distance_to(graph.points[vertex]);
        let choices = graph.neighbors[here].iter().copied().take(MOST_CHOICES);
        let next = choices
            .filter(|&next| error(next) <= EXACT && is_gentle(graph.turn(before, here, next)))
            .min_by(|&a, &b| error(a).total_cmp(&error(b)))?;
        ring.push(next);
    }
    None
}
