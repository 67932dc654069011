//! Links edges into chains, and sorts those into arcs, other curves and straight edges.

use std::collections::{HashMap, HashSet};

use super::figure::Figure;
use super::graph::Graph;
use super::round::{Arc, is_gentle};
use crate::drawing::geometry::{Edge, Point, path_edges};

/// Ends that are this close, in pixels, meet.
const SAME_VERTEX: f64 = 0.02;
/// At a busier vertex, every chain ends.
const MOST_BRANCHES: usize = 8;
/// A much longer edge is a line that leads into the curve, not a step of it.
const MOST_UNEVEN_STEPS: f64 = 2.5;
const ALWAYS_ROUND_TURN: f64 = 18.5f64.to_radians();
/// How far a step that turns more may lie from the curve that it stands for.
const LARGEST_BULGE: f64 = 1.5;
const FEWEST_STEPS: usize = 3;
const NEARLY_STRAIGHT: f64 = 0.75;

#[derive(Default)]
pub(super) struct Traced {
    pub arcs: Vec<Arc>,
    pub curves: Vec<Figure>,
    pub straight: Vec<Edge>,
}

pub(super) fn trace(edges: &[Edge]) -> Traced {
    let graph = Graph::new(edges, SAME_VERTEX);
    let mut traced = Traced::default();
    for chain in chains(&graph) {
        let path = graph.path(&chain);
        match Arc::along(&path) {
            Some(arc) => traced.arcs.push(arc),
            None => traced.add_split_at_corners(path),
        }
    }
    traced
}

impl Traced {
    fn add_split_at_corners(&mut self, path: Vec<Point>) {
        let mut steps: Vec<Edge> = path_edges(&path).collect();
        if path.first() == path.last() {
            // A ring has no natural start, so start it at a corner.
            let before = |at: usize| &steps[(at + steps.len() - 1) % steps.len()];
            let corner = (0..steps.len()).find(|&at| !flows_into(before(at), &steps[at]));
            steps.rotate_left(corner.unwrap_or(0));
        }
        for run in steps.chunk_by(flows_into) {
            self.add_smooth(run);
        }
    }

    fn add_smooth(&mut self, run: &[Edge]) {
        if run.len() < FEWEST_STEPS {
            self.straight.extend(run);
            return;
        }
        let chord = Edge::new(run[0].from, run[run.len() - 1].to);
        let mut points: Vec<Point> = run.iter().map(|step| step.from).chain([chord.to]).collect();
        let closed = chord.from == chord.to;
        if let Some(arc) = Arc::along(&points) {
            self.arcs.push(arc);
        } else if !closed && points.iter().all(|&p| chord.distance_to_point(p) <= NEARLY_STRAIGHT) {
            self.straight.push(chord);
        } else {
            if closed {
                points.pop();
            }
            self.curves.push(Figure::Curve { points, closed });
        }
    }
}

/// Whether two consecutive edges look like steps of one curve, and not like a corner.
fn flows_into(a: &Edge, b: &Edge) -> bool {
    let (shorter, longer) = (a.length().min(b.length()), a.length().max(b.length()));
    let turn = a.direction().turn_to(b.direction()).abs();
    let bulge = longer * turn / 8.0;
    let looks_round = turn <= ALWAYS_ROUND_TURN || (is_gentle(turn) && bulge <= LARGEST_BULGE);
    looks_round && longer <= MOST_UNEVEN_STEPS * shorter
}

/// Every edge is in one chain. A closed chain repeats its first vertex.
fn chains(graph: &Graph) -> Vec<Vec<usize>> {
    let onward = continuations(graph);
    let steps = || {
        let from_each = graph.neighbors.iter().enumerate();
        from_each.flat_map(|(from, neighbors)| neighbors.iter().map(move |&to| (from, to)))
    };
    let loose_ends = steps().filter(|&(from, to)| !onward.contains_key(&(to, from)));
    let mut walked = HashSet::new();
    let mut chains = Vec::new();
    for first in loose_ends.chain(steps()) {
        let mut chain = vec![first.0];
        let mut step = Some(first);
        while let Some((from, to)) = step {
            let is_new = walked.insert((from.min(to), from.max(to)));
            if !is_new {
                break;
            }
            chain.push(to);
            step = onward.get(&(from, to)).map(|&next| (to, next));
        }
        if chain.len() > 1 {
            chains.push(chain);
        }
    }
    chains
}

/// Where a step from one vertex to another goes on to. At a branch, the straightest ways pair up.
fn continuations(graph: &Graph) -> HashMap<(usize, usize), usize> {
    let mut onward = HashMap::new();
    for (here, neighbors) in graph.neighbors.iter().enumerate() {
        if neighbors.len() > MOST_BRANCHES {
            continue;
        }
        let step = |from: usize, to: usize| Edge::new(graph.points[from], graph.points[to]);
        let mut ways = Vec::new();
        for (at, &a) in neighbors.iter().enumerate() {
            for &b in &neighbors[at + 1..] {
                if neighbors.len() == 2 || flows_into(&step(a, here), &step(here, b)) {
                    ways.push((graph.turn(a, here, b).abs(), a, b));
                }
            }
        }
        ways.sort_by(|first, second| first.0.total_cmp(&second.0));
        for (_, a, b) in ways {
            if !onward.contains_key(&(a, here)) && !onward.contains_key(&(b, here)) {
                onward.extend([((a, here), b), ((b, here), a)]);
            }
        }
    }
    onward
}
