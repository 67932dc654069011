//! The snapshot of a window. It comes from the student's process, so reading it checks everything.

use serde::{Deserialize, Serialize};

use super::color::Color;
use super::geometry::Point;
use crate::diagnostic::Diagnostic;

const MOST_ITEMS: usize = 200_000;
const MOST_POINTS: usize = 500_000;
const MOST_TEXT_BYTES: usize = 2_000_000;
const LARGEST_SIZE: u32 = 100_000;
const FARTHEST_PIXEL: f64 = 1e9;
const MOST_ZOOM: f64 = 1e30;

/// Only deserializing and [`super::parse`] make one, so its numbers are always in range.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(try_from = "Snapshot", into = "Snapshot")]
pub struct Window(pub(super) Snapshot);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Snapshot {
    pub title: String,
    pub cursor: String,
    pub width: u32,
    pub height: u32,
    pub background: Color,
    pub closed: bool,
    pub listening: bool,
    /// Pixels to a unit, rightward and upward. Negative if the program flipped an axis.
    pub scale: Point,
    /// The point in the middle of the window.
    pub center: Point,
    pub items: Vec<Item>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Item {
    Line { points: Vec<Point>, color: Color, width: f64 },
    Polygon { points: Vec<Point>, fill: Option<Color>, outline: Option<Color>, width: f64 },
    Dot { at: Point, diameter: f64, color: Color },
    Text(Text),
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Text {
    pub at: Point,
    pub text: String,
    pub color: Color,
    pub font: String,
    /// In points.
    pub size: f64,
    pub bold: bool,
    pub italic: bool,
    pub anchor: Anchor,
}

/// The part of a text's box that lies at its position.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Anchor {
    Nw,
    N,
    Ne,
    W,
    Center,
    E,
    Sw,
    S,
    Se,
}

impl Anchor {
    pub(super) const ALL: [Anchor; 9] = {
        use Anchor::*;
        [Nw, N, Ne, W, Center, E, Sw, S, Se]
    };

    pub(super) fn name(self) -> &'static str {
        ["nw", "n", "ne", "w", "center", "e", "sw", "s", "se"][self as usize]
    }

    /// 0 on the left, 1 in the middle and 2 on the right.
    pub fn column(self) -> usize {
        self as usize % 3
    }

    /// 0 at the top, 1 in the middle and 2 at the bottom.
    pub fn row(self) -> usize {
        self as usize / 3
    }
}

impl Text {
    pub fn size_in_pixels(&self) -> f64 {
        self.size * 96.0 / 72.0
    }
}

impl Window {
    pub fn title(&self) -> &str {
        &self.0.title
    }

    /// Tk's name for the mouse cursor, or "" for the usual one.
    pub fn cursor(&self) -> &str {
        &self.0.cursor
    }

    /// The width and the height in pixels.
    pub fn size(&self) -> (u32, u32) {
        (self.0.width, self.0.height)
    }

    pub fn background(&self) -> Color {
        self.0.background
    }

    pub fn is_closed(&self) -> bool {
        self.0.closed
    }

    pub fn is_listening(&self) -> bool {
        self.0.listening
    }

    /// Pixels to a unit, rightward and upward.
    pub fn scale(&self) -> Point {
        self.0.scale
    }

    pub fn center(&self) -> Point {
        self.0.center
    }

    /// From the bottom of the picture to its top.
    pub fn items(&self) -> &[Item] {
        &self.0.items
    }
}

impl From<Window> for Snapshot {
    fn from(window: Window) -> Self {
        window.0
    }
}

impl TryFrom<Snapshot> for Window {
    type Error = Diagnostic;

    /// A turtle that runs far away has drawn a wrong picture, not an unreadable one, so huge
    /// positions and sizes are clamped and not refused.
    fn try_from(mut snapshot: Snapshot) -> Result<Self, Diagnostic> {
        let scale = snapshot.scale;
        check_scale(scale)?;
        snapshot.width = snapshot.width.clamp(1, LARGEST_SIZE);
        snapshot.height = snapshot.height.clamp(1, LARGEST_SIZE);
        clamp_point(&mut snapshot.center, scale)?;
        let mut point_count = 0;
        let mut text_bytes = snapshot.title.len() + snapshot.cursor.len();
        for item in &mut snapshot.items {
            let (points, size) = match item {
                Item::Line { points, width, .. } | Item::Polygon { points, width, .. } => {
                    (points.as_mut_slice(), width)
                }
                Item::Dot { at, diameter, .. } => (std::slice::from_mut(at), diameter),
                Item::Text(text) => {
                    text_bytes += text.text.len() + text.font.len();
                    (std::slice::from_mut(&mut text.at), &mut text.size)
                }
            };
            if points.is_empty() || !size.is_finite() || *size < 0.0 {
                return Err("an item needs a position, and a size that is not negative".into());
            }
            *size = size.min(f64::from(LARGEST_SIZE));
            point_count += points.len();
            points.iter_mut().try_for_each(|point| clamp_point(point, scale))?;
        }
        at_most(snapshot.items.len(), MOST_ITEMS, "items")?;
        at_most(point_count, MOST_POINTS, "points")?;
        at_most(text_bytes, MOST_TEXT_BYTES, "bytes of text")?;
        Ok(Window(snapshot))
    }
}

pub(super) fn check_scale(scale: Point) -> Result<(), Diagnostic> {
    let is_usable = |zoom: f64| (1.0 / MOST_ZOOM..=MOST_ZOOM).contains(&zoom.abs());
    if is_usable(scale.x) && is_usable(scale.y) {
        Ok(())
    } else {
        Err("the scale of the window is out of range".into())
    }
}

fn clamp_point(point: &mut Point, scale: Point) -> Result<(), Diagnostic> {
    for (value, zoom) in [(&mut point.x, scale.x), (&mut point.y, scale.y)] {
        if !value.is_finite() {
            return Err("a coordinate is not a finite number".into());
        }
        let limit = FARTHEST_PIXEL / zoom.abs();
        // Adding zero turns -0.0 into 0.0.
        *value = value.clamp(-limit, limit) + 0.0;
    }
    Ok(())
}

fn at_most(count: usize, limit: usize, things: &str) -> Result<(), Diagnostic> {
    if count > limit {
        return Err(
            format!("the drawing has {count} {things}, and at most {limit} can be read").into()
        );
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use serde_json::{Value, json};

    use super::*;
    use crate::drawing::testing::{line, window};

    fn read_with(pointer: &str, value: Value) -> serde_json::Result<Window> {
        let mut json = serde_json::to_value(window(vec![line(&[(0., 0.), (5., 5.)])])).unwrap();
        *json.pointer_mut(pointer).unwrap() = value;
        serde_json::from_value(json)
    }

    #[test]
    fn nonsense_is_refused() {
        for (pointer, value) in [
            ("/scale", json!([0, 1])),
            ("/background", json!("\"/><script>")),
            ("/width", json!(-1)),
            ("/items/0/kind", json!("blob")),
            ("/items/0/width", json!(-2)),
            ("/items/0/points", json!([])),
            ("/items/0/points/0", json!([1])),
            ("/items/0/points/0", json!([1, null])),
            ("/title", json!("x".repeat(MOST_TEXT_BYTES + 1))),
        ] {
            assert!(read_with(pointer, value).is_err(), "{pointer}");
        }
    }

    #[test]
    fn too_many_points_are_refused() {
        let mut snapshot = window(vec![]).0;
        snapshot.items.push(line(&vec![(0., 0.); MOST_POINTS + 1]));
        assert!(Window::try_from(snapshot).unwrap_err().message.contains("500001 points"));
    }

    #[test]
    fn a_runaway_turtle_is_clamped() {
        let read = read_with("/items/0/points/1", json!([1e300, 5])).unwrap();
        assert_eq!(read.items(), [line(&[(0., 0.), (FARTHEST_PIXEL, 5.)])]);
    }
}
