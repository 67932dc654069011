//! Decides whether a path of straight steps stands for a circle or a part of one.

use std::f64::consts::TAU;

use super::graph::Snapper;
use crate::drawing::geometry::{Point, path_edges};

/// turtle draws a circle of few units in twelve steps, however large world coordinates make it.
const SHARPEST_TURN: f64 = 30.5f64.to_radians();
/// Allows for points that were rounded to whole pixels.
const LARGEST_DEVIATION: f64 = 0.8;
const SMALLEST_EXTENT: f64 = 10f64.to_radians();
const SAME_CIRCLE: f64 = 0.5;
const LARGEST_RADIUS: f64 = 1e6;

#[derive(Clone, Copy, Debug)]
pub(super) struct Circle {
    pub center: Point,
    pub radius: f64,
}

/// Counterclockwise, in radians.
#[derive(Clone, Copy, Debug)]
pub(super) struct Arc {
    pub circle: Circle,
    pub start: f64,
    pub extent: f64,
}

pub(super) fn is_gentle(turn: f64) -> bool {
    turn.abs() <= SHARPEST_TURN
}

impl Circle {
    /// The least-squares circle. `None` if the points lie on a line.
    pub fn fit(points: &[Point]) -> Option<Circle> {
        let count = points.len() as f64;
        let mean = points.iter().fold(Point::default(), |sum, &p| sum + p) * count.recip();
        let (mut xx, mut xy, mut yy, mut pull) = (0.0, 0.0, 0.0, Point::default());
        for offset in points.iter().map(|&point| point - mean) {
            xx += offset.x * offset.x;
            xy += offset.x * offset.y;
            yy += offset.y * offset.y;
            pull = pull + offset * (offset.dot(offset) / 2.0);
        }
        let shift = Point::new(pull.x * yy - pull.y * xy, pull.y * xx - pull.x * xy)
            * (xx * yy - xy * xy).recip();
        let radius = (shift.dot(shift) + (xx + yy) / count).sqrt();
        (radius <= LARGEST_RADIUS).then_some(Circle { center: mean + shift, radius })
    }

    pub fn distance_to(self, point: Point) -> f64 {
        (point.distance(self.center) - self.radius).abs()
    }
}

impl Arc {
    /// The arc that a path follows. A closed path repeats its first point.
    pub fn along(path: &[Point]) -> Option<Arc> {
        // Any three points lie on a circle, so they prove nothing.
        if path.len() <= 3 {
            return None;
        }
        let circle = Circle::fit(path)?;
        let deviation = LARGEST_DEVIATION.min(circle.radius / 10.0);
        let (mut swept, mut travelled) = (0.0, 0.0);
        for step in path_edges(path) {
            let angle = (step.from - circle.center).turn_to(step.to - circle.center);
            let strays = circle.distance_to(step.from).max(circle.distance_to(step.to)) > deviation;
            if strays || !is_gentle(angle) {
                return None;
            }
            swept += angle;
            travelled += angle.abs();
        }
        let extent = f64::abs(swept);
        let first = if swept > 0.0 { path.first() } else { path.last() }?;
        let start = (*first - circle.center).angle().rem_euclid(TAU);
        let goes_one_way = travelled <= 1.1 * extent;
        (goes_one_way && extent >= SMALLEST_EXTENT).then_some(Arc { circle, start, extent })
    }

    /// The smallest angle that counts as a gap. The pen's width hides anything smaller.
    fn smallest_gap(self) -> f64 {
        (1.5 / self.circle.radius).min(SMALLEST_EXTENT)
    }

    pub fn is_full(self) -> bool {
        self.extent >= TAU - self.smallest_gap()
    }

    /// Extends this arc over `next`, which starts no earlier, if they touch. Says whether they did.
    fn absorb(&mut self, next: Arc) -> bool {
        let touches = next.start <= self.start + self.extent + self.smallest_gap();
        if touches {
            self.extent = self.extent.max(next.start + next.extent - self.start);
        }
        touches
    }
}

/// Joins the arcs that touch or overlap on one circle.
pub(super) fn unite(arcs: Vec<Arc>) -> Vec<Arc> {
    let mut centers = Snapper::new(SAME_CIRCLE);
    let mut numbered: Vec<_> =
        arcs.into_iter().map(|arc| (centers.number(arc.circle.center), arc)).collect();
    numbered.sort_by(|a, b| a.0.cmp(&b.0).then(a.1.circle.radius.total_cmp(&b.1.circle.radius)));
    numbered
        .chunk_by(|a, b| a.0 == b.0 && b.1.circle.radius - a.1.circle.radius <= SAME_CIRCLE)
        .flat_map(|group| unite_on_one_circle(group.iter().map(|(_, arc)| *arc).collect()))
        .collect()
}

fn unite_on_one_circle(mut arcs: Vec<Arc>) -> Vec<Arc> {
    arcs.sort_by(|a, b| a.start.total_cmp(&b.start));
    let mut joined: Vec<Arc> = Vec::new();
    for arc in arcs {
        if let Some(last) = joined.last_mut()
            && last.absorb(arc)
        {
            continue;
        }
        joined.push(arc);
    }
    // The last arc may run on past a full turn, into the first ones.
    let Some(mut last) = joined.pop() else { return Vec::new() };
    let mut united = Vec::new();
    for arc in joined {
        if !last.absorb(Arc { start: arc.start + TAU, ..arc }) {
            united.push(arc);
        }
    }
    united.push(last);
    united
}
