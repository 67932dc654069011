//! A drawing in the pixels in which it is compared.

use crate::drawing::color::Color;
use crate::drawing::geometry::{Edge, Point, bounds, extra_decimals, rounded};
use crate::drawing::merge::{Slack, merge_collinear};
use crate::drawing::strokes::{Pen, edges_by_pen, to_pixels, visible_dots};
use crate::drawing::window::{Item, Text, Window};

pub(super) struct Scene<'a> {
    pub window: &'a Window,
    pub background: Color,
    pub strokes: Vec<(Edge, Pen)>,
    /// From the bottom of the picture to its top.
    pub patches: Vec<Patch>,
    pub texts: Vec<(Point, &'a Text)>,
    scale: Point,
    shift: Point,
}

/// An area of one colour: a fill or a dot.
pub(super) struct Patch {
    pub color: Color,
    pub outline: Outline,
}

pub(super) enum Outline {
    Ring(Vec<Point>),
    Disc { center: Point, diameter: f64 },
}

impl Patch {
    pub fn bounds(&self) -> (Point, Point) {
        match self.outline {
            Outline::Ring(ref points) => bounds(points.iter().copied()).unwrap_or_default(),
            Outline::Disc { center, diameter } => {
                let corner = Point::new(diameter, diameter) * 0.5;
                (center - corner, center + corner)
            }
        }
    }
}

impl<'a> Scene<'a> {
    pub fn new(window: &'a Window, scale: Point, shift: Point) -> Self {
        let mut strokes = Vec::new();
        for (pen, edges) in edges_by_pen(window, scale) {
            let merged = merge_collinear(&edges, Slack::ROUNDING).into_iter();
            strokes.extend(merged.map(|edge| (Edge::new(edge.from + shift, edge.to + shift), pen)));
        }
        let (mut layers, mut texts) = (Vec::new(), Vec::new());
        let pixel = |point: &Point| to_pixels(*point, scale) + shift;
        for (layer, item) in window.items().iter().enumerate() {
            match item {
                Item::Polygon { points, fill: Some(color), .. } => {
                    let outline = Outline::Ring(points.iter().map(pixel).collect());
                    layers.push((layer, Patch { color: *color, outline }));
                }
                Item::Text(text) => texts.push((pixel(&text.at), text)),
                _ => {}
            }
        }
        for dot in visible_dots(window, scale) {
            let outline = Outline::Disc { center: dot.at + shift, diameter: dot.diameter };
            layers.push((dot.layer, Patch { color: dot.color, outline }));
        }
        layers.sort_by_key(|(layer, _)| *layer);
        let patches = layers.into_iter().map(|(_, patch)| patch).collect();
        Scene { window, background: window.background(), strokes, patches, texts, scale, shift }
    }

    pub fn pixel(&self, point: Point) -> Point {
        point.scaled(self.scale) + self.shift
    }

    pub fn units(&self, pixel: Point) -> Point {
        (pixel - self.shift).unscaled(self.scale)
    }

    /// A pixel in the program's coordinates, as a person would write them.
    pub fn place(&self, pixel: Point) -> String {
        let Point { x, y } = self.units(pixel);
        format!("({}, {})", brief(x, self.scale.x), brief(y, self.scale.y))
    }

    /// A length in the program's units, as a person would write it.
    pub fn length(&self, units: f64) -> f64 {
        brief(units, self.scale.x)
    }
}

fn brief(value: f64, pixels_per_unit: f64) -> f64 {
    rounded(value, extra_decimals(pixels_per_unit))
}
