//! What a turtle program drew: its data, its stored notation, its shapes and its SVG picture.
//!
//! Positions are in the program's own coordinates. Widths, diameters and tolerances are in pixels.
//! `judge::drawing` compares two drawings.

pub mod color;
pub mod geometry;
pub mod merge;
mod notation;
mod shapes;
pub mod strokes;
mod svg;
#[cfg(test)]
pub mod testing;
pub mod window;

pub use notation::{parse, print};
pub use shapes::{Figure, shapes};
pub use svg::svg;
pub use window::Window;

/// How closely a drawing must match the recorded one.
///
/// A spec holds these options, so they are defined here, where `spec` can use them without `judge`.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CompareOptions {
    /// In pixels.
    pub tolerance: f64,
    pub colors: bool,
}

impl Default for CompareOptions {
    fn default() -> Self {
        CompareOptions { tolerance: 2.0, colors: true }
    }
}
