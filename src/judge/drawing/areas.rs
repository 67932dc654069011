//! Checks that both drawings show the same fills and dots.

use super::raster::{Cell, cells_around};
use super::scene::{Outline, Patch};
use super::{Comparison, DifferenceKind, Finding, Side};
use crate::drawing::color::Color;
use crate::drawing::geometry::Point;

const NEIGHBORS: [Cell; 4] = [(1, 0), (-1, 0), (0, 1), (0, -1)];
/// A turtle leaves a dot no larger than this when it merely moves to where it stands.
const SPECK: f64 = 1.0;
const MOST_STRAY_SPECKS: usize = 10;

pub(super) fn difference(comparison: &Comparison) -> Finding {
    for (own, other, kind) in comparison.both_ways() {
        if let Some(pixel) = unmatched_spot(comparison, own, other) {
            return describe(comparison, pixel);
        }
        if !comparison.options.colors
            && let Some((center, diameter)) = unmatched_dot_on_a_fill(comparison, own, other)
        {
            return comparison.report_unmatched(kind, center, &dot(comparison, center, diameter));
        }
    }
    Ok(None)
}

/// What counts of a cell: its colour, or only whether it is painted.
fn appearance(comparison: &Comparison, side: &Side, cell: Cell) -> (bool, Option<Color>) {
    let color = side.raster.color(cell);
    (color != side.scene.background, comparison.options.colors.then_some(color))
}

/// A pixel in the middle of the first area that the other drawing has nowhere near.
fn unmatched_spot(comparison: &Comparison, own: &Side, other: &Side) -> Option<Point> {
    let grid = own.raster.grid;
    let reach = (comparison.options.tolerance / grid.cell_size).round() as i32;
    let appearance = |side, cell| appearance(comparison, side, cell);
    // Specks count where they are the point of the drawing, as in a plot.
    let specks = comparison.expected.scene.patches.iter().filter(|patch| is_speck(patch)).count();
    let do_specks_matter = specks > MOST_STRAY_SPECKS;
    let is_stray_speck =
        |side: &Side, cell| !do_specks_matter && side.raster.patch(cell).is_some_and(is_speck);
    // Whether a sliver catches a cell is luck, so only cells inside an area count.
    let is_inside_area = |cell: Cell| {
        let neighbors = NEIGHBORS.map(|(right, up)| (cell.0 + right, cell.1 + up));
        neighbors.into_iter().all(|near| appearance(own, near) == appearance(own, cell))
    };
    let mut unmatched = grid.cells().filter(|&cell| {
        let wanted = appearance(own, cell);
        wanted != appearance(other, cell)
            && is_inside_area(cell)
            && !cells_around(cell, reach).any(|near| appearance(other, near) == wanted)
            && !is_stray_speck(own, cell)
            && !is_stray_speck(other, cell)
    });
    let first = unmatched.next()?;
    let patches = |cell| [own, other].map(|side| side.raster.patch(cell).map(std::ptr::from_ref));
    let mut area = vec![first];
    area.extend(unmatched.filter(|&cell| patches(cell) == patches(first)));
    let sum = area.iter().fold(Point::default(), |sum, &cell| sum + grid.middle_of(cell));
    let middle = sum * (area.len() as f64).recip();
    if area.contains(&grid.cell_at(middle)) {
        return Some(middle);
    }
    let pixels = area.into_iter().map(|cell| grid.middle_of(cell));
    pixels.min_by(|a, b| a.distance(middle).total_cmp(&b.distance(middle)))
}

fn is_speck(patch: &Patch) -> bool {
    matches!(patch.outline, Outline::Disc { diameter, .. } if diameter <= SPECK)
}

/// With colours ignored, a dot on a fill is just more paint, so it needs a check of its own.
fn unmatched_dot_on_a_fill(
    comparison: &Comparison,
    own: &Side,
    other: &Side,
) -> Option<(Point, f64)> {
    let grid = own.raster.grid;
    let stands_out = |side: &Side, center: Point, radius: f64| {
        let color_at = |pixel| side.raster.color(grid.cell_at(pixel));
        let offsets = NEIGHBORS.map(|(right, up)| Point::new(f64::from(right), f64::from(up)));
        offsets.map(|offset| color_at(center + offset * radius) != color_at(center))
    };
    own.scene.patches.iter().filter(|patch| !is_speck(patch)).find_map(|patch| {
        let Outline::Disc { center, diameter } = patch.outline else {
            return None;
        };
        let is_on_top =
            own.raster.patch(grid.cell_at(center)).is_some_and(|top| std::ptr::eq(top, patch));
        let outside = diameter / 2.0 + comparison.options.tolerance + 2.0 * grid.cell_size;
        let is_unmatched = is_on_top
            && diameter / 2.0 > comparison.options.tolerance
            && stands_out(own, center, outside) == [true; 4]
            && stands_out(other, center, outside) == [false; 4];
        is_unmatched.then_some((center, diameter))
    })
}

fn describe(comparison: &Comparison, pixel: Point) -> Finding {
    let Comparison { expected, actual, .. } = comparison;
    let cell = expected.raster.grid.cell_at(pixel);
    let [wanted, found] = [expected, actual]
        .map(|side| side.raster.patch(cell).filter(|patch| patch.color != side.scene.background));
    let name = |patch: &Patch| match patch.outline {
        Outline::Disc { center, diameter } => dot(comparison, center, diameter),
        Outline::Ring(_) if comparison.options.colors => {
            format!("the {} filling around {}", patch.color.name(), comparison.place(pixel))
        }
        Outline::Ring(_) => format!("the filling around {}", comparison.place(pixel)),
    };
    match (wanted, found) {
        (Some(patch), None) => {
            comparison.report_unmatched(DifferenceKind::Missing, pixel, &name(patch))
        }
        (None, Some(patch)) => {
            comparison.report_unmatched(DifferenceKind::Extra, pixel, &name(patch))
        }
        _ => {
            let [wanted, found] = [expected, actual].map(|side| side.raster.color(cell).name());
            let place = comparison.place(pixel);
            let message = format!("the area around {place} should be {wanted}, but is {found}");
            comparison.report(DifferenceKind::Changed, pixel, message)
        }
    }
}

fn dot(comparison: &Comparison, center: Point, diameter: f64) -> String {
    format!("a dot of size {} at {}", diameter.round(), comparison.place(center))
}
