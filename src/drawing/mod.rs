//! What a turtle program drew: its shapes, its picture, and how it differs from another drawing.
//!
//! Positions are in the program's own coordinates. Widths, diameters and tolerances are in pixels.

mod color;
mod compare;
mod geometry;
mod merge;
mod notation;
mod shapes;
mod strokes;
mod svg;
#[cfg(test)]
mod testing;
mod window;

pub use compare::{CompareOptions, DifferenceKind, compare};
pub use notation::{parse, print};
pub use shapes::shapes;
pub use svg::svg;
pub use window::Window;
