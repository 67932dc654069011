//! Edges joined where their ends meet.

use std::collections::HashMap;

use crate::drawing::geometry::{Edge, Point};

/// Gives one number to all the points that lie close to the first of them.
pub(super) struct Snapper {
    reach: f64,
    cells: HashMap<(i64, i64), Vec<usize>>,
    points: Vec<Point>,
}

impl Snapper {
    pub fn new(reach: f64) -> Self {
        Snapper { reach, cells: HashMap::new(), points: Vec::new() }
    }

    pub fn number(&mut self, point: Point) -> usize {
        // Cells are much wider than the reach, so that most points need a look at only one.
        let cell = |value: f64| (value / (8.0 * self.reach) + 0.5).floor() as i64;
        let around = |value: f64| cell(value - self.reach)..=cell(value + self.reach);
        let known = around(point.x)
            .flat_map(|x| around(point.y).map(move |y| (x, y)))
            .filter_map(|key| self.cells.get(&key))
            .flatten()
            .find(|&&known| self.points[known].distance(point) <= self.reach);
        if let Some(&known) = known {
            return known;
        }
        let home = (cell(point.x), cell(point.y));
        self.cells.entry(home).or_default().push(self.points.len());
        self.points.push(point);
        self.points.len() - 1
    }
}

pub(super) struct Graph {
    pub points: Vec<Point>,
    /// For each vertex, the others that an edge joins it to, sorted.
    pub neighbors: Vec<Vec<usize>>,
    /// For each edge given, its two vertices.
    pub ends: Vec<(usize, usize)>,
}

impl Graph {
    /// Ends within `reach` of each other are one vertex.
    pub fn new(edges: &[Edge], reach: f64) -> Self {
        let mut snapper = Snapper::new(reach);
        let ends: Vec<_> =
            edges.iter().map(|edge| (snapper.number(edge.from), snapper.number(edge.to))).collect();
        let mut neighbors = vec![Vec::new(); snapper.points.len()];
        for &(a, b) in ends.iter().filter(|(a, b)| a != b) {
            neighbors[a].push(b);
            neighbors[b].push(a);
        }
        for list in &mut neighbors {
            list.sort_unstable();
            list.dedup();
        }
        Graph { points: snapper.points, neighbors, ends }
    }

    pub fn path(&self, vertices: &[usize]) -> Vec<Point> {
        vertices.iter().map(|&vertex| self.points[vertex]).collect()
    }

    /// How far one turns left at `b` on the way from `a` to `c`.
    pub fn turn(&self, a: usize, b: usize, c: usize) -> f64 {
        (self.points[b] - self.points[a]).turn_to(self.points[c] - self.points[b])
    }
}
