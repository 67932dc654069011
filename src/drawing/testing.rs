//! Drawings for tests.

use proptest::prelude::*;

use super::color::Color;
use super::geometry::Point;
use super::window::{Anchor, Item, Snapshot, Text, Window};

pub type Xy = (f64, f64);

pub fn config() -> ProptestConfig {
    let seeded = crate::testing::seeded();
    ProptestConfig { cases: seeded.cases / 6, ..seeded }
}

pub fn black() -> Color {
    "#000000".parse().unwrap()
}

pub fn red() -> Color {
    "#ff0000".parse().unwrap()
}

pub fn window(items: Vec<Item>) -> Window {
    let snapshot = Snapshot {
        title: "Test".to_owned(),
        cursor: String::new(),
        width: 600,
        height: 400,
        background: Color::WHITE,
        closed: false,
        listening: false,
        scale: Point::new(1.0, 1.0),
        center: Point::default(),
        items,
    };
    Window::try_from(snapshot).unwrap()
}

/// A window with world coordinates: `scale` is in pixels to a unit.
pub fn scaled_window(items: Vec<Item>, (x, y): Xy) -> Window {
    Window::try_from(Snapshot { items, scale: Point::new(x, y), ..window(vec![]).0 }).unwrap()
}

pub fn points(path: &[Xy]) -> Vec<Point> {
    path.iter().map(|&(x, y)| Point::new(x, y)).collect()
}

pub fn line(path: &[Xy]) -> Item {
    stroke(path, black(), 1.0)
}

pub fn stroke(path: &[Xy], color: Color, width: f64) -> Item {
    Item::Line { points: points(path), color, width }
}

pub fn fill(path: &[Xy], color: Color) -> Item {
    Item::Polygon { points: points(path), fill: Some(color), outline: None, width: 1.0 }
}

pub fn dot((x, y): Xy, diameter: f64, color: Color) -> Item {
    Item::Dot { at: Point::new(x, y), diameter, color }
}

pub fn text(words: &str, (x, y): Xy) -> Text {
    Text {
        at: Point::new(x, y),
        text: words.to_owned(),
        color: black(),
        font: "Arial".to_owned(),
        size: 8.0,
        bold: false,
        italic: false,
        anchor: Anchor::Sw,
    }
}

pub fn square((x, y): Xy, side: f64) -> Vec<Xy> {
    vec![(x, y), (x + side, y), (x + side, y + side), (x, y + side), (x, y)]
}

pub fn arc((x, y): Xy, radius: f64, start: f64, extent: f64, steps: u32) -> Vec<Xy> {
    let angles =
        (0..=steps).map(|i| (start + extent * f64::from(i) / f64::from(steps)).to_radians());
    angles.map(|angle| (x + radius * angle.cos(), y + radius * angle.sin())).collect()
}

/// The path of `forward(step)` and `left(turn)`, repeated.
pub fn walk((x, y): Xy, step: f64, turn: f64, count: u32) -> Vec<Xy> {
    let mut at = Point::new(x, y);
    let moves = (0..count).map(|i| {
        at = at + Point::at_angle((turn * f64::from(i)).to_radians()) * step;
        (at.x, at.y)
    });
    std::iter::once((x, y)).chain(moves).collect()
}

/// Lines, boxes and circles on a coarse grid, where they often touch and overlap.
pub fn any_paths() -> impl Strategy<Value = Vec<Vec<Xy>>> {
    let spot = || (-4..=4, -4..=4).prop_map(|(x, y)| (f64::from(x) * 40.0, f64::from(y) * 40.0));
    let path = prop_oneof![
        prop::collection::vec(spot(), 2..5),
        (spot(), 1..4).prop_map(|(at, side)| square(at, f64::from(side) * 40.0)),
        (spot(), 1..4).prop_map(|(at, size)| arc(at, f64::from(size) * 20.0, -90.0, 360.0, 24)),
    ];
    prop::collection::vec(path, 1..6)
}

/// Some paths, and the same drawn edge by edge: shuffled, and some reversed, split or retraced.
pub fn any_paths_redrawn() -> impl Strategy<Value = (Vec<Item>, Vec<Item>)> {
    (any_paths(), prop::collection::vec(0..5u8, 31)).prop_flat_map(|(paths, habits)| {
        let edges = paths.iter().flat_map(|path| path.windows(2));
        let pieces = edges.zip(habits.iter().cycle()).flat_map(|(ends, habit)| {
            let (from, to) = (ends[0], ends[1]);
            let part = |f: f64| (from.0 + (to.0 - from.0) * f, from.1 + (to.1 - from.1) * f);
            match habit {
                0 => vec![line(&[to, from])],
                1 => vec![line(&[from, to, from])],
                2 => vec![line(&[from, part(0.4)]), line(&[to, part(0.4)])],
                3 => vec![line(&[from, part(0.7)]), line(&[part(0.2), to])],
                _ => vec![line(&[from, to])],
            }
        });
        let whole = paths.iter().map(|path| line(path)).collect();
        (Just(whole), Just(pieces.collect::<Vec<_>>()).prop_shuffle())
    })
}

pub fn any_window() -> impl Strategy<Value = Window> {
    window_of(|| -150.0..150.0, 1.0..12.0, Just(1.0))
}

/// Valid, but with numbers that no sensible program has.
pub fn any_extreme_window() -> impl Strategy<Value = Window> {
    let extremes = || prop::sample::select(vec![0.0, 1e-300, -1e-7, 1.0, -30.0, 1e9, -1e300]);
    let scales = prop::sample::select(vec![1.0, -1.0, 1e-30, 1e30]);
    window_of(extremes, extremes().prop_map(f64::abs), scales)
}

fn window_of<N: Strategy<Value = f64>>(
    number: impl Fn() -> N,
    size: impl Strategy<Value = f64>,
    scale: impl Strategy<Value = f64> + Clone,
) -> impl Strategy<Value = Window> {
    let path = prop::collection::vec((number(), number()), 1..6);
    let color = prop::sample::select(vec![black(), red(), Color::WHITE]);
    let item =
        (0..4, path, color, size, ".{0,6}").prop_map(
            |(kind, path, color, size, words)| match kind {
                0 => stroke(&path, color, size),
                1 => fill(&path, color),
                2 => dot(path[0], size, color),
                _ => Item::Text(Text { size, color, ..text(&words, path[0]) }),
            },
        );
    (prop::collection::vec(item, 0..8), scale.clone(), scale)
        .prop_map(|(items, x, y)| scaled_window(items, (x, y)))
}
