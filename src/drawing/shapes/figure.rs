//! The geometry of a shape, and its one standard form.

use std::cmp::Ordering;
use std::mem;

use serde::Serialize;

use super::round::Arc;
use crate::drawing::geometry::{Point, rounded};
use crate::drawing::window::Anchor;

/// Lengths are in the program's own units.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Figure {
    /// `from` is the left end, or the lower one. Python cannot name an attribute `from`.
    Segment {
        #[serde(rename = "start")]
        from: Point,
        #[serde(rename = "end")]
        to: Point,
    },
    Circle {
        center: Point,
        radius: f64,
    },
    /// Counterclockwise, in degrees from the positive x axis.
    Arc {
        center: Point,
        radius: f64,
        start_angle: f64,
        extent: f64,
    },
    Polygon {
        points: Vec<Point>,
    },
    Curve {
        points: Vec<Point>,
        closed: bool,
    },
    Dot {
        center: Point,
        radius: f64,
    },
    Text {
        at: Point,
        text: String,
        size: f64,
        anchor: Anchor,
    },
}

impl From<Arc> for Figure {
    fn from(arc: Arc) -> Self {
        let (center, radius) = (arc.circle.center, arc.circle.radius);
        if arc.is_full() {
            return Figure::Circle { center, radius };
        }
        let start_angle = rounded(arc.start.to_degrees(), 2).rem_euclid(360.0);
        Figure::Arc { center, radius, start_angle, extent: rounded(arc.extent.to_degrees(), 2) }
    }
}

impl Figure {
    pub(super) fn is_closed(&self) -> bool {
        matches!(
            self,
            Figure::Circle { .. } | Figure::Polygon { .. } | Figure::Curve { closed: true, .. }
        )
    }

    /// Divides by `zoom`, rounds, and settles where a path starts and which way it runs.
    pub(super) fn normalize(&mut self, zoom: f64, decimals: i32) {
        let convert = |point: &mut Point| *point = (*point * zoom.recip()).rounded(decimals);
        match self {
            Figure::Segment { from, to } => {
                convert(from);
                convert(to);
                if from.order(to).is_gt() {
                    mem::swap(from, to);
                }
            }
            Figure::Circle { center, radius }
            | Figure::Arc { center, radius, .. }
            | Figure::Dot { center, radius } => {
                convert(center);
                *radius = rounded(*radius / zoom, decimals);
            }
            Figure::Polygon { points } | Figure::Curve { points, closed: true } => {
                points.iter_mut().for_each(convert);
                let leftmost = (0..points.len()).min_by(|&a, &b| points[a].order(&points[b]));
                points.rotate_left(leftmost.unwrap_or(0));
                if let [first, second, .., last] = points[..]
                    && (second - first).cross(last - first) < 0.0
                {
                    points[1..].reverse();
                }
            }
            Figure::Curve { points, closed: false } => {
                points.iter_mut().for_each(convert);
                if let [first, .., last] = points[..]
                    && first.order(&last).is_gt()
                {
                    points.reverse();
                }
            }
            Figure::Text { at, .. } => convert(at),
        }
    }

    /// A key that is the same for an outline and the fill inside it. The figure must be in pixels.
    pub(super) fn footprint(&self) -> Vec<(i64, i64)> {
        // The odd offset keeps round numbers away from the borders between cells.
        let cell = |value: f64| (value + 0.382).floor() as i64;
        let mut cells: Vec<_> = self.landmarks().iter().map(|p| (cell(p.x), cell(p.y))).collect();
        if !matches!(self, Figure::Circle { .. }) {
            cells.sort_unstable();
        }
        cells
    }

    pub(super) fn order(&self, other: &Figure) -> Ordering {
        self.rank().cmp(&other.rank()).then_with(|| match (self, other) {
            (
                Figure::Polygon { points: a } | Figure::Curve { points: a, .. },
                Figure::Polygon { points: b } | Figure::Curve { points: b, .. },
            ) => order_of_paths(a, b),
            (Figure::Text { at: a, text: first, .. }, Figure::Text { at: b, text: second, .. }) => {
                a.order(b).then_with(|| first.cmp(second))
            }
            _ => order_of_paths(&self.landmarks(), &other.landmarks()),
        })
    }

    fn rank(&self) -> u8 {
        match self {
            Figure::Segment { .. } => 0,
            Figure::Circle { .. } => 1,
            Figure::Arc { .. } => 2,
            Figure::Polygon { .. } => 3,
            Figure::Curve { .. } => 4,
            Figure::Dot { .. } => 5,
            Figure::Text { .. } => 6,
        }
    }

    /// The numbers that fix the figure, in pairs.
    fn landmarks(&self) -> Vec<Point> {
        match *self {
            Figure::Segment { from, to } => vec![from, to],
            Figure::Circle { center, radius } | Figure::Dot { center, radius } => {
                vec![center, Point::new(radius, 0.0)]
            }
            Figure::Arc { center, radius, start_angle, .. } => {
                vec![center, Point::new(radius, start_angle)]
            }
            Figure::Polygon { ref points } | Figure::Curve { ref points, .. } => points.clone(),
            Figure::Text { at, .. } => vec![at],
        }
    }
}

fn order_of_paths(a: &[Point], b: &[Point]) -> Ordering {
    let first_difference = a.iter().zip(b).map(|(a, b)| a.order(b)).find(|order| order.is_ne());
    first_difference.unwrap_or(a.len().cmp(&b.len()))
}
