//! Joins edges that lie on one straight line and touch or overlap.

use std::f64::consts::PI;

use super::geometry::{Edge, Point};

/// Directions are sorted from this angle, so nearly parallel edges on either side of it never join.
/// It is not 0 because many lines are level, and few point this way.
const WRAP_ANGLE: f64 = 0.123_456;
/// Bounds the work on a fan of nearly parallel edges.
const MOST_DIRECTIONS_PER_BUNDLE: usize = 8;

/// How far edges may be from one line, in radians and in pixels.
#[derive(Clone, Copy)]
pub struct Slack {
    angle: f64,
    distance: f64,
}

impl Slack {
    /// Allows only for rounding errors, so that even the tiny steps of a curve stay apart.
    pub const ROUNDING: Slack = Slack { angle: 2e-4, distance: 0.01 };
    /// Allows for what the eye cannot see, such as a length or a corner worked out by hand.
    pub const BY_EYE: Slack = Slack { angle: 0.02, distance: 0.75 };
}

pub fn merge_collinear(edges: &[Edge], slack: Slack) -> Vec<Edge> {
    merge_between_joints(edges, slack, &|_| false)
}

/// Like `merge_collinear`, but a point that `is_joint` never ends up inside a merged edge.
pub(super) fn merge_between_joints(
    edges: &[Edge],
    slack: Slack,
    is_joint: &impl Fn(Point) -> bool,
) -> Vec<Edge> {
    let by_angle =
        edges.iter().map(|&edge| ((edge.direction().angle() - WRAP_ANGLE).rem_euclid(PI), edge));
    let mut merged = Vec::new();
    for mut bundle in clusters(by_angle.collect(), slack.angle) {
        for _ in 0..MOST_DIRECTIONS_PER_BUNDLE {
            if bundle.len() < 2 {
                break;
            }
            let Some(longest) = bundle.iter().max_by(|a, b| a.length().total_cmp(&b.length()))
            else {
                break;
            };
            let along = Point::at_angle(longest.direction().angle());
            let (parallel, askew): (Vec<Edge>, Vec<Edge>) = bundle
                .iter()
                .partition(|edge| along.cross(edge.direction()).abs() <= slack.distance);
            let by_offset = parallel.iter().map(|&edge| (along.cross(edge.at(0.5)), edge));
            for on_one_line in clusters(by_offset.collect(), slack.distance) {
                merged.extend(join_overlapping(on_one_line, along, slack.distance, is_joint));
            }
            bundle = askew;
        }
        merged.extend(bundle.into_iter().map(Edge::undirected));
    }
    merged.sort_unstable_by(Edge::order);
    merged
}

/// Groups edges whose keys follow one another within `gap`. No group spans more than a few gaps.
fn clusters(mut keyed: Vec<(f64, Edge)>, gap: f64) -> Vec<Vec<Edge>> {
    keyed.sort_unstable_by(|a, b| a.0.total_cmp(&b.0).then_with(|| a.1.order(&b.1)));
    let mut groups: Vec<Vec<Edge>> = Vec::new();
    let (mut first, mut previous) = (0.0, 0.0);
    for (key, edge) in keyed {
        // A full group still takes a key that is all but equal to its last.
        let widest_span = if key - previous <= 0.01 * gap { 3.0 * gap } else { 2.0 * gap };
        match groups.last_mut() {
            Some(group) if key - previous <= gap && key - first <= widest_span => group.push(edge),
            _ => {
                groups.push(vec![edge]);
                first = key;
            }
        }
        previous = key;
    }
    groups
}

fn join_overlapping(
    mut edges: Vec<Edge>,
    along: Point,
    gap: f64,
    is_joint: &impl Fn(Point) -> bool,
) -> Vec<Edge> {
    for edge in &mut edges {
        if along.dot(edge.direction()) < 0.0 {
            *edge = edge.reversed();
        }
    }
    edges.sort_by(|a, b| along.dot(a.from).total_cmp(&along.dot(b.from)));
    let mut runs: Vec<Edge> = Vec::new();
    for next in edges {
        let Some(run) = runs.last_mut() else {
            runs.push(next);
            continue;
        };
        let end = if along.dot(next.to - run.to) > 0.0 { next.to } else { run.to };
        let stays_an_end = |point: Point| point.distance(run.from).min(point.distance(end)) <= gap;
        let may_join_at = |point: Point| stays_an_end(point) || !is_joint(point);
        let touches = along.dot(next.from - run.to) <= gap;
        if touches && [run.to, next.from, next.to].into_iter().all(may_join_at) {
            run.to = end;
        } else {
            runs.push(next);
        }
    }
    runs.into_iter().map(Edge::undirected).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn edge(x1: f64, y1: f64, x2: f64, y2: f64) -> Edge {
        Edge::new(Point::new(x1, y1), Point::new(x2, y2))
    }

    #[test]
    fn pieces_join_but_dashes_and_neighbours_do_not() {
        let edges = [
            edge(30., 0., 10., 0.),
            edge(0., 0., 20., 0.),
            edge(5., 0., 6., 0.),
            edge(33., 0., 40., 0.),
            edge(0., 2., 40., 2.),
        ];
        let expected = [edge(0., 0., 30., 0.), edge(0., 2., 40., 2.), edge(33., 0., 40., 0.)];
        assert_eq!(merge_collinear(&edges, Slack::BY_EYE), expected);
    }

    #[test]
    fn only_the_eye_forgives_a_slight_bend() {
        let edges = [edge(-35., -35.4, 0., 0.), edge(0., 0., 35., 35.)];
        assert_eq!(merge_collinear(&edges, Slack::ROUNDING).len(), 2);
        assert_eq!(merge_collinear(&edges, Slack::BY_EYE).len(), 1);
    }
}
