//! Takes a window's lines apart into edges, forgetting their order and direction.

use std::collections::{BTreeMap, HashMap};

use super::color::Color;
use super::geometry::{Edge, Point, path_edges, ring_edges};
use super::window::{Item, Window};

/// Finer than any picture shows, and coarse enough to drop floating-point noise.
const DECIMALS: i32 = 6;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Pen {
    pub color: Color,
    hundredths_wide: u32,
}

impl Pen {
    fn new(color: Color, width: f64) -> Self {
        Pen { color, hundredths_wide: (width * 100.0).round() as u32 }
    }

    pub fn width(self) -> f64 {
        f64::from(self.hundredths_wide) / 100.0
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Dot {
    pub at: Point,
    pub diameter: f64,
    pub color: Color,
    /// Its place among the window's items.
    pub layer: usize,
}

pub fn to_pixels(point: Point, scale: Point) -> Point {
    point.scaled(scale).rounded(DECIMALS)
}

/// The distinct edges that each pen drew, sorted.
pub fn edges_by_pen(window: &Window, scale: Point) -> BTreeMap<Pen, Vec<Edge>> {
    let mut by_pen: BTreeMap<Pen, Vec<Edge>> = BTreeMap::new();
    for item in window.items() {
        let Some((pen, points)) = stroke_of(item) else {
            continue;
        };
        let points: Vec<Point> = points.iter().map(|&point| to_pixels(point, scale)).collect();
        let edges = by_pen.entry(pen).or_default();
        match item {
            Item::Polygon { .. } => edges.extend(ring_edges(&points).map(Edge::undirected)),
            _ => edges.extend(path_edges(&points).map(Edge::undirected)),
        }
    }
    for edges in by_pen.values_mut() {
        edges.retain(|edge| edge.from != edge.to);
        edges.sort_unstable_by(Edge::order);
        edges.dedup();
    }
    by_pen
}

/// A turtle that moves nowhere with its pen down leaves a dot, which a line from there then hides.
pub fn visible_dots(window: &Window, scale: Point) -> Vec<Dot> {
    let key = |point: Point, color: Color| (point.x.to_bits(), point.y.to_bits(), color);
    let mut dots = Vec::new();
    let mut widest_line_at = HashMap::new();
    for (layer, item) in window.items().iter().enumerate() {
        if let Item::Dot { at, diameter, color } = *item {
            let at = to_pixels(at, scale);
            dots.push(Dot { at, diameter, color, layer });
            widest_line_at.insert(key(at, color), 0.0);
        }
    }
    for (pen, points) in window.items().iter().filter_map(stroke_of) {
        for &point in points {
            if let Some(widest) = widest_line_at.get_mut(&key(to_pixels(point, scale), pen.color)) {
                *widest = pen.width().max(*widest);
            }
        }
    }
    dots.retain(|dot| dot.diameter > widest_line_at[&key(dot.at, dot.color)] + 0.01);
    dots
}

fn stroke_of(item: &Item) -> Option<(Pen, &[Point])> {
    match item {
        Item::Line { points, color, width }
        | Item::Polygon { points, outline: Some(color), width, .. } => {
            Some((Pen::new(*color, *width), points))
        }
        _ => None,
    }
}
