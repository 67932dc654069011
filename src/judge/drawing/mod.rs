//! Says whether two drawings look alike, in whatever order and pieces they were drawn.

mod areas;
mod index;
mod lines;
mod raster;
mod scene;
#[cfg(test)]
mod tests;
mod texts;

use std::cell::Cell;
use std::fmt;

use crate::drawing::geometry::Point;
use crate::drawing::{Window, print};
use raster::{Grid, Raster};
use scene::Scene;

pub use crate::drawing::CompareOptions;

/// Recorded positions are rounded, so nothing finer can be asked for.
const FINEST_TOLERANCE: f64 = 0.05;
const COARSEST_TOLERANCE: f64 = 1e4;
/// About a second of work. A count of steps gives the same verdict on every machine.
const MOST_STEPS: usize = 40_000_000;

#[derive(Clone, Debug, PartialEq)]
pub struct Difference {
    pub kind: DifferenceKind,
    /// Such as "a line from (0, 0) to (100, 0) is missing".
    pub message: String,
    /// Where to look, in the coordinates of the expected drawing.
    pub at: Option<Point>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum DifferenceKind {
    Missing,
    Extra,
    /// It is there, but in another colour, width, size or wording.
    Changed,
    /// The comparison ran out of steps. This is no verdict on the drawing.
    Undecided,
}

impl fmt::Display for Difference {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

/// The first difference found, if there is one. Title, cursor and window size do not count.
///
/// Drawings match if they agree in their own coordinates, or else as they appear on the screen.
pub fn compare(expected: &Window, actual: &Window, options: CompareOptions) -> Option<Difference> {
    let wanted = Scene::new(expected, expected.scale(), Point::default());
    // A flipped axis mirrors the picture, even where the coordinates agree.
    let (zoom, own) = (expected.scale(), actual.scale());
    let same_units = Point::new(zoom.x.copysign(own.x), zoom.y.copysign(own.y));
    let difference =
        compare_scenes(&wanted, &Scene::new(actual, same_units, Point::default()), options)?;
    // However intricate a drawing is, it matches its own recording.
    if difference.kind == DifferenceKind::Undecided && print(expected) == print(actual) {
        return None;
    }
    if (expected.scale(), expected.center()) == (actual.scale(), actual.center()) {
        return Some(difference);
    }
    let shift = expected.center().scaled(zoom) - actual.center().scaled(own);
    let matches_on_screen =
        compare_scenes(&wanted, &Scene::new(actual, own, shift), options).is_none();
    if matches_on_screen { None } else { Some(difference) }
}

fn compare_scenes(expected: &Scene, actual: &Scene, options: CompareOptions) -> Option<Difference> {
    let tolerance = options.tolerance.max(FINEST_TOLERANCE);
    let options = CompareOptions { tolerance: tolerance.min(COARSEST_TOLERANCE), ..options };
    match first_difference(expected, actual, options, &Budget(Cell::new(MOST_STEPS))) {
        Ok(difference) => difference,
        Err(OutOfSteps) => {
            let message = "the drawings have too much detail to be compared".to_owned();
            Some(Difference { kind: DifferenceKind::Undecided, message, at: None })
        }
    }
}

fn first_difference(
    expected: &Scene,
    actual: &Scene,
    options: CompareOptions,
    budget: &Budget,
) -> Finding {
    if options.colors && expected.background != actual.background {
        let (wanted, found) = (expected.background.name(), actual.background.name());
        let message = format!("the background should be {wanted}, but is {found}");
        return Ok(Some(Difference { kind: DifferenceKind::Changed, message, at: None }));
    }
    let grid = Grid::around(expected, actual, options.tolerance);
    let expected = Side { scene: expected, raster: Raster::paint(expected, grid, budget)? };
    let actual = Side { scene: actual, raster: Raster::paint(actual, grid, budget)? };
    let comparison = Comparison { expected, actual, options, budget };
    for check in [lines::difference, areas::difference, texts::difference] {
        if let Some(difference) = check(&comparison)? {
            return Ok(Some(difference));
        }
    }
    Ok(None)
}

/// One of the two drawings, with its fills and dots painted on the grid that they share.
struct Side<'a> {
    scene: &'a Scene<'a>,
    raster: Raster<'a>,
}

struct Comparison<'a> {
    expected: Side<'a>,
    actual: Side<'a>,
    options: CompareOptions,
    budget: &'a Budget,
}

impl<'a> Comparison<'a> {
    /// Each side with the other, and what it means if only the first has something.
    fn both_ways(&self) -> [(&Side<'a>, &Side<'a>, DifferenceKind); 2] {
        [
            (&self.expected, &self.actual, DifferenceKind::Missing),
            (&self.actual, &self.expected, DifferenceKind::Extra),
        ]
    }

    fn place(&self, pixel: Point) -> String {
        self.expected.scene.place(pixel)
    }

    fn report(&self, kind: DifferenceKind, pixel: Point, message: String) -> Finding {
        Ok(Some(Difference { kind, message, at: Some(self.expected.scene.units(pixel)) }))
    }

    fn report_unmatched(&self, kind: DifferenceKind, pixel: Point, thing: &str) -> Finding {
        let verdict =
            if kind == DifferenceKind::Missing { "is missing" } else { "should not be there" };
        self.report(kind, pixel, format!("{thing} {verdict}"))
    }
}

struct OutOfSteps;

type Finding = Result<Option<Difference>, OutOfSteps>;

/// The steps of work that a comparison has left.
struct Budget(Cell<usize>);

impl Budget {
    fn spend(&self, steps: usize) -> Result<(), OutOfSteps> {
        self.0.set(self.0.get().checked_sub(steps).ok_or(OutOfSteps)?);
        Ok(())
    }
}
