//! Points and straight edges in the plane.

use std::cmp::Ordering;
use std::ops::{Add, Mul, Sub};

use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "[f64; 2]", into = "[f64; 2]")]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

impl Point {
    pub const fn new(x: f64, y: f64) -> Self {
        Point { x, y }
    }

    pub fn at_angle(radians: f64) -> Self {
        Point::new(radians.cos(), radians.sin())
    }

    pub fn dot(self, other: Point) -> f64 {
        self.x * other.x + self.y * other.y
    }

    pub fn cross(self, other: Point) -> f64 {
        self.x * other.y - self.y * other.x
    }

    pub fn length(self) -> f64 {
        self.dot(self).sqrt()
    }

    pub fn distance(self, other: Point) -> f64 {
        (self - other).length()
    }

    pub fn angle(self) -> f64 {
        self.y.atan2(self.x)
    }

    /// The signed angle from this direction to another, counterclockwise.
    pub fn turn_to(self, other: Point) -> f64 {
        self.cross(other).atan2(self.dot(other))
    }

    pub fn scaled(self, scale: Point) -> Point {
        Point::new(self.x * scale.x, self.y * scale.y)
    }

    pub fn unscaled(self, scale: Point) -> Point {
        Point::new(self.x / scale.x, self.y / scale.y)
    }

    pub fn rounded(self, decimals: i32) -> Point {
        Point::new(rounded(self.x, decimals), rounded(self.y, decimals))
    }

    /// Left to right, then upward.
    pub fn order(&self, other: &Point) -> Ordering {
        self.x.total_cmp(&other.x).then(self.y.total_cmp(&other.y))
    }
}

pub fn rounded(value: f64, decimals: i32) -> f64 {
    let factor = 10f64.powi(decimals.max(0));
    // Adding zero turns -0.0 into 0.0.
    (value * factor).round() / factor + 0.0
}

/// How many more decimals than a pixel a coordinate needs at this scale.
pub fn extra_decimals(pixels_per_unit: f64) -> i32 {
    pixels_per_unit.abs().log10().ceil() as i32
}

impl From<[f64; 2]> for Point {
    fn from([x, y]: [f64; 2]) -> Self {
        Point { x, y }
    }
}

impl From<Point> for [f64; 2] {
    fn from(point: Point) -> Self {
        [point.x, point.y]
    }
}

impl Add for Point {
    type Output = Point;

    fn add(self, other: Point) -> Point {
        Point::new(self.x + other.x, self.y + other.y)
    }
}

impl Sub for Point {
    type Output = Point;

    fn sub(self, other: Point) -> Point {
        Point::new(self.x - other.x, self.y - other.y)
    }
}

impl Mul<f64> for Point {
    type Output = Point;

    fn mul(self, factor: f64) -> Point {
        Point::new(self.x * factor, self.y * factor)
    }
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Edge {
    pub from: Point,
    pub to: Point,
}

impl Edge {
    pub fn new(from: Point, to: Point) -> Self {
        Edge { from, to }
    }

    pub fn reversed(self) -> Edge {
        Edge::new(self.to, self.from)
    }

    /// The same edge, whichever way it was drawn.
    pub fn undirected(self) -> Edge {
        if self.from.order(&self.to).is_gt() { self.reversed() } else { self }
    }

    pub fn order(&self, other: &Edge) -> Ordering {
        self.from.order(&other.from).then(self.to.order(&other.to))
    }

    pub fn direction(self) -> Point {
        self.to - self.from
    }

    pub fn length(self) -> f64 {
        self.direction().length()
    }

    pub fn at(self, fraction: f64) -> Point {
        self.from + self.direction() * fraction
    }

    pub fn distance_to_point(self, point: Point) -> f64 {
        let direction = self.direction();
        let squared = direction.dot(direction).max(f64::MIN_POSITIVE);
        let fraction = (point - self.from).dot(direction) / squared;
        self.at(fraction.clamp(0.0, 1.0)).distance(point)
    }

    pub fn distance_to_edge(self, other: Edge) -> f64 {
        if self.separates(other) && other.separates(self) {
            return 0.0;
        }
        let ends = |a: Edge, b: Edge| a.distance_to_point(b.from).min(a.distance_to_point(b.to));
        ends(self, other).min(ends(other, self))
    }

    fn separates(self, other: Edge) -> bool {
        let side = |point: Point| self.direction().cross(point - self.from);
        side(other.from) * side(other.to) < 0.0
    }
}

pub fn path_edges(points: &[Point]) -> impl Iterator<Item = Edge> + '_ {
    points.windows(2).map(|pair| Edge::new(pair[0], pair[1]))
}

pub fn ring_edges(points: &[Point]) -> impl Iterator<Item = Edge> + '_ {
    let next = points.iter().cycle().skip(1);
    points.iter().zip(next).map(|(&from, &to)| Edge::new(from, to))
}

/// The lower left and the upper right corner of the box around some points.
pub fn bounds(points: impl IntoIterator<Item = Point>) -> Option<(Point, Point)> {
    points.into_iter().fold(None, |corners, point| {
        let (low, high) = corners.unwrap_or((point, point));
        Some((
            Point::new(low.x.min(point.x), low.y.min(point.y)),
            Point::new(high.x.max(point.x), high.y.max(point.y)),
        ))
    })
}
