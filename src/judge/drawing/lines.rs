//! Checks that every stroke of each drawing lies along strokes of the other.

use super::index::Index;
use super::{Budget, Comparison, DifferenceKind, Finding, OutOfSteps, Side};
use crate::drawing::geometry::{Edge, Point, path_edges};
use crate::drawing::strokes::Pen;
use crate::drawing::{Figure, shapes};

/// A part of an edge, as fractions of its length.
type Interval = (f64, f64);

/// How far the steps of a circle may lie from the circle itself, in pixels.
const ON_THE_CURVE: f64 = 2.0;

pub(super) fn difference(comparison: &Comparison) -> Finding {
    let options = comparison.options;
    let mut wrong_pen = None;
    for (own, other, kind) in comparison.both_ways() {
        let coverage = Coverage::new(other, options.tolerance, comparison.budget);
        let widest = own.scene.strokes.iter().map(|(_, pen)| pen.width()).fold(0.0, f64::max);
        for &(edge, pen) in &own.scene.strokes {
            let shows = |found: Pen| found.color != other.scene.background;
            let is_alike = |found: Pen| {
                let same_color = found.color == pen.color;
                let same_width = (found.width() - pen.width()).abs() <= options.tolerance;
                same_width && (same_color || !options.colors && shows(found))
            };
            let Some(gap) = coverage.gap(edge, is_alike)? else {
                continue;
            };
            // A stroke in the background colour does show on top of a wider one.
            let may_blend = pen.color != own.scene.background || pen.width() >= widest;
            if may_blend && blends_in(own, gap, pen, comparison.budget)? {
                continue;
            }
            if let Some(gap) = coverage.gap(edge, shows)? {
                return comparison.report_unmatched(kind, gap.at(0.5), &name(comparison, own, gap));
            }
            if wrong_pen.is_none() {
                let found =
                    coverage.pen_at(gap.at(0.5), |found| shows(found) && !is_alike(found))?;
                wrong_pen = Some((own, gap, kind, pen, found));
            }
        }
    }
    match wrong_pen {
        None => Ok(None),
        Some((own, gap, DifferenceKind::Missing, wanted, Some(found))) => {
            let (wanted, found) = if options.colors && wanted.color != found.color {
                (wanted.color.name(), found.color.name())
            } else {
                (format!("{} wide", wanted.width()), format!("{} wide", found.width()))
            };
            let message =
                format!("{} should be {wanted}, but is {found}", name(comparison, own, gap));
            comparison.report(DifferenceKind::Changed, gap.at(0.5), message)
        }
        Some((own, gap, kind, pen, _)) => {
            let (color, width) = (pen.color.name(), pen.width());
            let thing = format!("{} ({color}, {width} wide)", name(comparison, own, gap));
            comparison.report_unmatched(kind, gap.at(0.5), &thing)
        }
    }
}

/// Whether a stroke cannot be seen, as it lies on or along an area of its own colour.
fn blends_in(side: &Side, edge: Edge, pen: Pen, budget: &Budget) -> Result<bool, OutOfSteps> {
    const MOST_SAMPLES: f64 = 500.0;
    let across = Point::at_angle(edge.direction().angle() + std::f64::consts::FRAC_PI_2);
    let to_flank = across * (pen.width() / 2.0 - 1.0).max(0.0);
    let samples = (edge.length() / 2.0).ceil().clamp(1.0, MOST_SAMPLES) as usize;
    budget.spend(samples)?;
    let mut points = (0..samples).map(|i| edge.at((i as f64 + 0.5) / samples as f64));
    let has_color = |point| side.raster.has_color_beside(point, pen.color);
    Ok(points.all(|point| has_color(point + to_flank) && has_color(point - to_flank)))
}

/// Names the circle, arc or curve that an edge is a step of, or else the edge itself.
fn name(comparison: &Comparison, side: &Side, edge: Edge) -> String {
    let scene = side.scene;
    let place = |point| comparison.place(scene.pixel(point));
    let middle = edge.at(0.5);
    let lies_on_rim = |center: Point, radius: f64| {
        [edge.from, middle, edge.to].into_iter().all(|pixel| {
            let nearest = center + Point::at_angle((scene.units(pixel) - center).angle()) * radius;
            scene.pixel(nearest).distance(pixel) <= ON_THE_CURVE
        })
    };
    let lies_on_path = |points: &[Point]| {
        let in_pixels = |step: Edge| Edge::new(scene.pixel(step.from), scene.pixel(step.to));
        path_edges(points).any(|step| in_pixels(step).distance_to_point(middle) <= 0.1)
    };
    let near = comparison.place(middle);
    for shape in shapes(scene.window) {
        if shape.color.is_none() {
            continue;
        }
        match shape.figure {
            Figure::Segment { from, to } if lies_on_path(&[from, to]) => break,
            Figure::Circle { center, radius } | Figure::Arc { center, radius, .. }
                if lies_on_rim(center, radius) =>
            {
                let is_whole = matches!(shape.figure, Figure::Circle { .. });
                let figure = if is_whole { "a circle" } else { "an arc" };
                let (radius, center) = (scene.length(radius), place(center));
                return format!("{figure} of radius {radius} around {center}, passing {near},");
            }
            Figure::Curve { ref points, .. } if lies_on_path(points) => {
                return format!("a curve through {near}");
            }
            _ => {}
        }
    }
    format!("a line from {} to {}", comparison.place(edge.from), comparison.place(edge.to))
}

/// The strokes of one drawing, each widened by the tolerance.
struct Coverage<'a> {
    strokes: &'a [(Edge, Pen)],
    index: Index,
    tolerance: f64,
    budget: &'a Budget,
}

impl<'a> Coverage<'a> {
    fn new(side: &Side<'a>, tolerance: f64, budget: &'a Budget) -> Self {
        let strokes = &side.scene.strokes;
        Coverage {
            strokes,
            index: Index::new(strokes.iter().map(|(edge, _)| *edge)),
            tolerance,
            budget,
        }
    }

    fn pen_at(
        &self,
        point: Point,
        counts: impl Fn(Pen) -> bool,
    ) -> Result<Option<Pen>, OutOfSteps> {
        let spot = Edge::new(point, point);
        let found = self
            .index
            .find_near(spot, self.tolerance, self.budget, |at| counts(self.strokes[at].1))?;
        Ok(found.map(|at| self.strokes[at].1))
    }

    /// The first part of an edge that no stroke which `counts` comes close to.
    fn gap(&self, edge: Edge, counts: impl Fn(Pen) -> bool) -> Result<Option<Edge>, OutOfSteps> {
        let Coverage { strokes, ref index, tolerance, budget } = *self;
        if index.find_by_ends(edge, tolerance, budget, |at| counts(strokes[at].1))?.is_some() {
            return Ok(None);
        }
        let mut covered = Vec::new();
        let covers_all = index.find_near(edge, tolerance, budget, |at| {
            let (stroke, pen) = strokes[at];
            if !counts(pen) {
                return false;
            }
            let interval = interval_near(edge, stroke, tolerance);
            covered.extend(interval);
            interval == Some((0.0, 1.0))
        })?;
        if covers_all.is_some() {
            return Ok(None);
        }
        budget.spend(2 * covered.len())?;
        let gap = first_gap(covered, tolerance / edge.length());
        Ok(gap.map(|(start, end)| Edge::new(edge.at(start), edge.at(end))))
    }
}

/// The first gap as a person sees it: it runs on through lines that only cross or touch it.
fn first_gap(mut covered: Vec<Interval>, tolerance: f64) -> Option<Interval> {
    covered.sort_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let crossing = 4.0 * tolerance;
    let mut gap: Option<Interval> = None;
    let mut reached = 0.0;
    for (start, end) in covered.into_iter().chain([(1.0, 1.0)]) {
        if start > reached + 1e-9 {
            match gap {
                Some((_, last)) if reached - last > crossing => break,
                Some((first, _)) => gap = Some((first, start)),
                None => gap = Some((reached, start)),
            }
        }
        reached = end.max(reached);
    }
    let (start, end) = gap?;
    Some((
        if start <= crossing { 0.0 } else { start - tolerance },
        if end >= 1.0 - crossing { 1.0 } else { end + tolerance },
    ))
}

/// The interval of `edge` within `reach` of `stroke`: near one of its ends, or beside it.
fn interval_near(edge: Edge, stroke: Edge, reach: f64) -> Option<Interval> {
    let direction = edge.direction();
    let near_end = |end: Point| {
        let offset = end - edge.from;
        let spare = reach * reach - (direction.cross(offset) / edge.length()).powi(2);
        let closest = direction.dot(offset) / direction.dot(direction);
        let half = spare.sqrt() / edge.length();
        (spare >= 0.0).then_some((closest - half, closest + half))
    };
    let along = stroke.direction() * stroke.length().recip();
    let offset = edge.from - stroke.from;
    let lengthwise =
        interval_between(along.dot(offset), along.dot(direction), 0.0, stroke.length());
    let sideways = interval_between(along.cross(offset), along.cross(direction), -reach, reach);
    let beside = lengthwise.zip(sideways).and_then(|(a, b)| overlap(a, b));
    let parts = [near_end(stroke.from), near_end(stroke.to), beside].into_iter().flatten();
    overlap(parts.reduce(|a, b| (a.0.min(b.0), a.1.max(b.1)))?, (0.0, 1.0))
}

/// Where `start + rate * fraction` lies between two limits.
fn interval_between(start: f64, rate: f64, low: f64, high: f64) -> Option<Interval> {
    if rate == 0.0 {
        return (low..=high).contains(&start).then_some((0.0, 1.0));
    }
    let (a, b) = ((low - start) / rate, (high - start) / rate);
    Some((a.min(b), a.max(b)))
}

fn overlap(a: Interval, b: Interval) -> Option<Interval> {
    let (start, end) = (a.0.max(b.0), a.1.min(b.1));
    (start <= end).then_some((start, end))
}
