//! Names the shapes in a drawing, the same ones whichever way they were drawn.

mod chains;
mod circles;
mod figure;
mod graph;
mod polygons;
mod round;
#[cfg(test)]
mod tests;

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use super::color::Color;
use super::geometry::{Edge, Point, extra_decimals, ring_edges};
use super::merge::{Slack, merge_collinear};
use super::strokes::{edges_by_pen, to_pixels, visible_dots};
use super::window::{Item, Window};
pub use figure::Figure;

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Shape {
    #[serde(flatten)]
    pub figure: Figure,
    /// The pen's colour. `None` for a fill that has no outline of its own.
    pub color: Option<Color>,
    /// The pen's width in pixels, or 0 where no pen was used.
    pub width: f64,
    pub fill: Option<Color>,
}

const DECIMALS_OF_A_PIXEL: i32 = 3;

/// The shapes, sorted by kind and position. Each side of an outlined polygon is also a segment.
///
/// Only strokes of one colour and width join. Shapes that are painted over are listed all the same.
pub fn shapes(window: &Window) -> Vec<Shape> {
    // One zoom for both axes keeps round what is round in the program's coordinates.
    let zoom = window.scale().x.abs().max(window.scale().y.abs());
    let scale = Point::new(zoom, zoom);
    let mut found = Vec::new();
    for (pen, edges) in edges_by_pen(window, scale) {
        let outlined =
            |figure| Shape { figure, color: Some(pen.color), width: pen.width(), fill: None };
        found.extend(figures(&edges).into_iter().map(outlined));
    }
    add_fills(&mut found, window, scale);
    for dot in visible_dots(window, scale) {
        let figure = Figure::Dot { center: dot.at, radius: dot.diameter / 2.0 };
        found.push(Shape { figure, color: Some(dot.color), width: 0.0, fill: Some(dot.color) });
    }
    for item in window.items() {
        if let Item::Text(text) = item {
            let at = to_pixels(text.at, scale);
            let (size, anchor) = (text.size, text.anchor);
            let figure = Figure::Text { at, text: text.text.clone(), size, anchor };
            found.push(Shape { figure, color: Some(text.color), width: 0.0, fill: None });
        }
    }
    for shape in &mut found {
        shape.figure.normalize(zoom, DECIMALS_OF_A_PIXEL + extra_decimals(zoom));
    }
    found.sort_by(|a, b| {
        let paint = |shape: &Shape| (shape.color, shape.width.to_bits(), shape.fill);
        a.figure.order(&b.figure).then_with(|| paint(a).cmp(&paint(b)))
    });
    found.dedup();
    found
}

fn figures(edges: &[Edge]) -> Vec<Figure> {
    // Whole circles go first, since merging would swallow a step that lies along a tangent line.
    let (mut arcs, rest) = circles::extract(edges);
    let traced = chains::trace(&merge_collinear(&rest, Slack::ROUNDING));
    arcs.extend(traced.arcs);
    let segments = merge_collinear(&traced.straight, Slack::BY_EYE);
    let mut figures: Vec<Figure> = round::unite(arcs).into_iter().map(Figure::from).collect();
    figures.extend(traced.curves);
    figures.extend(polygons::faces(&segments).into_iter().map(|points| Figure::Polygon { points }));
    figures.extend(segments.iter().map(|edge| Figure::Segment { from: edge.from, to: edge.to }));
    figures
}

/// Gives each fill to the outline around it, or else makes it a shape of its own.
fn add_fills(found: &mut Vec<Shape>, window: &Window, scale: Point) {
    let mut fills = BTreeMap::new();
    for item in window.items() {
        if let Item::Polygon { points, fill: Some(fill), .. } = item
            && let Some(figure) =
                filled_figure(points.iter().map(|&p| to_pixels(p, scale)).collect())
        {
            fills.insert(figure.footprint(), (figure, *fill));
        }
    }
    if fills.is_empty() {
        return;
    }
    let mut outlined = BTreeSet::new();
    for shape in found.iter_mut().filter(|shape| shape.figure.is_closed()) {
        let footprint = shape.figure.footprint();
        shape.fill = fills.get(&footprint).map(|(_, fill)| *fill);
        outlined.insert(footprint);
    }
    for (footprint, (figure, fill)) in fills {
        if !outlined.contains(&footprint) {
            found.push(Shape { figure, color: None, width: 0.0, fill: Some(fill) });
        }
    }
}

fn filled_figure(ring: Vec<Point>) -> Option<Figure> {
    let ring = polygons::corners(ring);
    if ring.len() < 3 {
        return None;
    }
    let sides: Vec<Edge> = ring_edges(&ring).collect();
    let mut traced = chains::trace(&sides);
    let whole = match (traced.straight.len(), traced.arcs.len(), traced.curves.len()) {
        (0, 1, 0) => traced.arcs.pop().map(Figure::from),
        (0, 0, 1) => traced.curves.pop(),
        _ => None,
    };
    Some(whole.filter(Figure::is_closed).unwrap_or(Figure::Polygon { points: ring }))
}
