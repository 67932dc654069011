//! Paints fills and dots on a grid, so that neither their splitting nor hidden parts matter.

use std::ops::Range;

use super::scene::{Outline, Patch, Scene};
use super::{Budget, OutOfSteps};
use crate::drawing::color::Color;
use crate::drawing::geometry::{Point, bounds, ring_edges};

/// Areas farther than this from the middle of the window are not compared.
const FARTHEST_PIXEL: f64 = 1024.0;
const CELLS_PER_TOLERANCE: f64 = 4.0;
const CELLS_PAINTED_PER_STEP: usize = 64;
/// A smaller disc could fall between the cells.
const SMALLEST_RADIUS_IN_CELLS: f64 = 1.75;

/// A column and a row.
pub(super) type Cell = (i32, i32);

#[derive(Clone, Copy)]
pub(super) struct Grid {
    corner: Point,
    pub cell_size: f64,
    columns: i32,
    rows: i32,
}

impl Grid {
    pub fn around(expected: &Scene, actual: &Scene, tolerance: f64) -> Grid {
        let cell_size = (tolerance / CELLS_PER_TOLERANCE).max(1.0);
        let patches = expected.patches.iter().chain(&actual.patches);
        let corners = patches.flat_map(|patch| <[Point; 2]>::from(patch.bounds()));
        let (low, high) = bounds(corners).unwrap_or_default();
        let middle = expected.pixel(expected.window.center());
        let axis = |low: f64, high: f64, middle: f64| {
            let margin = 3.0 * cell_size;
            // The odd offset keeps the middles of cells off the edges that round numbers give.
            let start = (low.max(middle - FARTHEST_PIXEL) - margin).floor() - 0.382;
            let end = high.min(middle + FARTHEST_PIXEL) + margin;
            (start, ((end - start) / cell_size).ceil().max(0.0) as i32)
        };
        let ((x, columns), (y, rows)) =
            (axis(low.x, high.x, middle.x), axis(low.y, high.y, middle.y));
        Grid { corner: Point::new(x, y), cell_size, columns, rows }
    }

    pub fn cells(self) -> impl Iterator<Item = Cell> {
        (0..self.rows).flat_map(move |row| (0..self.columns).map(move |column| (column, row)))
    }

    pub fn middle_of(self, (column, row): Cell) -> Point {
        self.corner + Point::new(f64::from(column), f64::from(row)) * self.cell_size
    }

    pub fn cell_at(self, pixel: Point) -> Cell {
        let Point { x, y } = self.in_cells(pixel);
        let nearest = |value: f64| value.round().clamp(-1e6, 1e6) as i32;
        (nearest(x), nearest(y))
    }

    fn in_cells(self, pixel: Point) -> Point {
        (pixel - self.corner) * self.cell_size.recip()
    }
}

/// The cells, out of `count`, whose middles lie from `low` up to `high`.
fn between(low: f64, high: f64, count: i32) -> Range<usize> {
    let first_from = |value: f64| value.ceil().clamp(0.0, f64::from(count)) as usize;
    first_from(low)..first_from(high).max(first_from(low))
}

pub(super) struct Raster<'a> {
    pub grid: Grid,
    scene: &'a Scene<'a>,
    /// For each cell, the number of the topmost patch, counted from 1.
    top: Vec<u32>,
}

impl<'a> Raster<'a> {
    pub fn paint(scene: &'a Scene, grid: Grid, budget: &Budget) -> Result<Self, OutOfSteps> {
        let top = vec![0; grid.columns as usize * grid.rows as usize];
        let mut raster = Raster { grid, scene, top };
        let mut crossings = vec![Vec::new(); grid.rows as usize];
        for (number, patch) in (1..).zip(&scene.patches) {
            let rows = find_crossings(patch, grid, &mut crossings, budget)?;
            for row in rows {
                crossings[row].sort_unstable_by(f64::total_cmp);
                // Tk fills between every other pair of crossings, which leaves a star hollow.
                for span in crossings[row].chunks_exact(2) {
                    let columns = between(span[0], span[1], grid.columns);
                    budget.spend(columns.len() / CELLS_PAINTED_PER_STEP)?;
                    raster.top[row * grid.columns as usize..][columns].fill(number);
                }
                crossings[row].clear();
            }
        }
        Ok(raster)
    }

    pub fn patch(&self, (column, row): Cell) -> Option<&'a Patch> {
        let Grid { columns, rows, .. } = self.grid;
        if !(0..columns).contains(&column) || !(0..rows).contains(&row) {
            return None;
        }
        let number = self.top[(row * columns + column) as usize].checked_sub(1)?;
        self.scene.patches.get(number as usize)
    }

    pub fn color(&self, cell: Cell) -> Color {
        self.patch(cell).map_or(self.scene.background, |patch| patch.color)
    }

    pub fn has_color_beside(&self, pixel: Point, color: Color) -> bool {
        cells_around(self.grid.cell_at(pixel), 1).any(|cell| self.color(cell) == color)
    }
}

pub(super) fn cells_around((column, row): Cell, reach: i32) -> impl Iterator<Item = Cell> {
    (-reach..=reach)
        .flat_map(move |up| (-reach..=reach).map(move |right| (column + right, row + up)))
}

/// Adds to `crossings` where the patch's outline crosses each row, and returns those rows.
fn find_crossings(
    patch: &Patch,
    grid: Grid,
    crossings: &mut [Vec<f64>],
    budget: &Budget,
) -> Result<Range<usize>, OutOfSteps> {
    match patch.outline {
        Outline::Disc { center, diameter } => {
            let center = grid.in_cells(center);
            let radius = (diameter / 2.0 / grid.cell_size).max(SMALLEST_RADIUS_IN_CELLS);
            let rows = between(center.y - radius, center.y + radius, grid.rows);
            budget.spend(rows.len())?;
            for row in rows.clone() {
                let half = (radius.powi(2) - (row as f64 - center.y).powi(2)).max(0.0).sqrt();
                crossings[row].extend([center.x - half, center.x + half]);
            }
            Ok(rows)
        }
        Outline::Ring(ref points) => {
            for side in ring_edges(points) {
                let (from, to) = (grid.in_cells(side.from), grid.in_cells(side.to));
                let rows = between(from.y.min(to.y), from.y.max(to.y), grid.rows);
                budget.spend(rows.len())?;
                for row in rows {
                    let fraction = (row as f64 - from.y) / (to.y - from.y);
                    crossings[row].push(from.x + fraction * (to.x - from.x));
                }
            }
            let (low, high) = patch.bounds();
            Ok(between(grid.in_cells(low).y, grid.in_cells(high).y, grid.rows))
        }
    }
}
