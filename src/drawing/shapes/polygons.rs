//! Finds the polygons that segments form where they meet end to end.

use std::collections::{HashMap, HashSet};

use super::graph::Graph;
use crate::drawing::geometry::{Edge, Point, ring_edges};

/// Ends that are this close, in pixels, meet.
const SAME_VERTEX: f64 = 0.75;

/// The smallest rings: a square with a roof gives the square and the triangle.
pub(super) fn faces(segments: &[Edge]) -> Vec<Vec<Point>> {
    let graph = Graph::new(segments, SAME_VERTEX);
    let on_a_ring = without_loose_ends(&graph);
    let mut steps = Vec::new();
    let mut leftmost_turn = HashMap::new();
    for here in (0..graph.points.len()).filter(|&vertex| on_a_ring[vertex]) {
        let mut around = graph.neighbors[here].clone();
        around.retain(|&neighbor| on_a_ring[neighbor]);
        let angle = |neighbor: usize| (graph.points[neighbor] - graph.points[here]).angle();
        around.sort_by(|&a, &b| angle(a).total_cmp(&angle(b)));
        for (&to, &from) in around.iter().zip(around.iter().cycle().skip(1)) {
            steps.push((from, here));
            leftmost_turn.insert((from, here), to);
        }
    }
    let mut faces = Vec::new();
    for mut step in steps {
        let mut ring = Vec::new();
        while let Some(next) = leftmost_turn.remove(&step) {
            ring.push(step.1);
            step = (step.1, next);
        }
        let is_simple = ring.len() >= 3 && ring.iter().collect::<HashSet<_>>().len() == ring.len();
        let points = graph.path(&ring);
        // The outside of a figure is walked clockwise. A bow tie has no area either way.
        if is_simple && twice_the_area(&points) > -SAME_VERTEX {
            faces.push(points);
        }
    }
    faces
}

/// For each vertex, whether it remains after loose ends are pruned until there are none.
fn without_loose_ends(graph: &Graph) -> Vec<bool> {
    let mut degrees: Vec<usize> = graph.neighbors.iter().map(Vec::len).collect();
    let mut loose: Vec<usize> = (0..degrees.len()).filter(|&vertex| degrees[vertex] == 1).collect();
    while let Some(vertex) = loose.pop() {
        for &neighbor in &graph.neighbors[vertex] {
            degrees[neighbor] -= 1;
            if degrees[neighbor] == 1 {
                loose.push(neighbor);
            }
        }
    }
    degrees.into_iter().map(|degree| degree > 1).collect()
}

fn twice_the_area(ring: &[Point]) -> f64 {
    ring_edges(ring).map(|side| (side.from - ring[0]).cross(side.to - ring[0])).sum()
}

/// The ring without the points at which it goes straight on, or straight back.
pub(super) fn corners(ring: Vec<Point>) -> Vec<Point> {
    let mut kept: Vec<Point> = Vec::new();
    for point in ring {
        while let [.., before, last] = kept[..]
            && !is_corner(before, last, point)
        {
            kept.pop();
        }
        kept.push(point);
    }
    // A path worked out by hand may end just beside its start.
    if let [first, .., before, last] = kept[..]
        && first.distance(last) <= SAME_VERTEX.min(before.distance(last) / 4.0)
    {
        kept.pop();
    }
    let mut rest = &kept[..];
    while let [first, second, .., before, last] = *rest {
        if !is_corner(before, last, first) {
            rest = &rest[..rest.len() - 1];
        } else if !is_corner(last, first, second) {
            rest = &rest[1..];
        } else {
            break;
        }
    }
    rest.to_vec()
}

fn is_corner(before: Point, here: Point, after: Point) -> bool {
    let (arriving, leaving) = (here - before, after - here);
    arriving.cross(leaving).abs() > 1e-4 * arriving.length() * leaving.length()
}
